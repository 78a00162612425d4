"""Blobs: the outlines of lakes, woods and hills, which wander inside their circle."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from compiler.points import Indexes, Points
from compiler.traits import radius_of, seed_of
from planner.chance import between
from planner.noise import Floats
from planner.portable import hypot, interp
from world_record.angles import bearing, sin_cos
from world_record.features import WorldObject
from world_record.geometry import Box, Point

HAND_MADE_WANDER = 0.13
"""The share of its radius by which an outline may fall short. A designer's circle stays nearly full."""
PLANNED_WANDER = 0.36
_ANGLES = np.linspace(-180, 180, 129)
"""Anticlockwise from east."""
_SINES, _COSINES = sin_cos(_ANGLES)


class Inside(NamedTuple):
    points: Indexes
    gap_m: Floats
    """To the outline; below 0 inside it."""
    outward: Floats
    """0 at the centre and 1 on the outline."""


@dataclass(frozen=True)
class Blob:
    centre: Point
    radius_m: float
    seed: int
    wander: float

    @classmethod
    def of(cls, area: WorldObject) -> Self:
        return cls(area.at, max(radius_of(area), 1), seed_of(area), PLANNED_WANDER if area.origin else HAND_MADE_WANDER)

    def near(self, points: Points, margin_m: float = 0) -> Inside:
        nearby = points.within(Box.around(self.centre, self.radius_m + margin_m))
        dx, dy = points.xs[nearby] - self.centre[0], points.ys[nearby] - self.centre[1]
        distance_m = hypot(dx, dy)
        rim_m = interp(bearing(dy, dx), _ANGLES, self._radii_m()) if self.wander else self.radius_m
        found = distance_m <= rim_m + margin_m
        return Inside(nearby[found], (distance_m - rim_m)[found], (distance_m / rim_m)[found])

    def outline(self, margin_m: float = 0) -> Floats:
        radii_m = self._radii_m() + margin_m
        return np.asarray(self.centre + np.column_stack([radii_m * _COSINES, radii_m * _SINES]))

    def _radii_m(self) -> Floats:
        return self.radius_m * (1 - self.wander * _lobes(self.seed))


@lru_cache(maxsize=1024)
def _lobes(seed: int) -> Floats:
    """A smooth closed curve that ranges from 0 to 1."""
    waves = np.zeros(_ANGLES.size)
    for lobes in (2, 3, 4, 5, 7, 11):
        wave = sin_cos(lobes * _ANGLES + np.degrees(between(0, 7, seed, lobes)))[0]
        waves += between(0.4, 1, seed, "lobe", lobes) / lobes * wave
    return np.asarray((waves - waves.min()) / np.ptp(waves))
