"""Blobs: the outlines of lakes, woods and hills, which wander inside their circle."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from compiler.points import Indexes, Points
from compiler.traits import radius_of, seed_of
from planner.chance import between
from planner.noise import Floats
from world_record.features import WorldObject
from world_record.geometry import Box, Point

HAND_MADE_WANDER = 0.13
"""The share of its radius by which an outline may fall short. A designer's circle stays nearly full."""
PLANNED_WANDER = 0.36
_ANGLES = np.linspace(-np.pi, np.pi, 129)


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
        distance_m, rim_m = np.sqrt(dx * dx + dy * dy), np.interp(np.arctan2(dy, dx), _ANGLES, self._radii_m())
        found = distance_m <= rim_m + margin_m
        return Inside(nearby[found], (distance_m - rim_m)[found], (distance_m / rim_m)[found])

    def outline(self, margin_m: float = 0) -> Floats:
        radii_m = self._radii_m() + margin_m
        return np.asarray(self.centre + np.column_stack([radii_m * np.cos(_ANGLES), radii_m * np.sin(_ANGLES)]))

    def _radii_m(self) -> Floats:
        return self.radius_m * (1 - self.wander * _lobes(self.seed))


@lru_cache(maxsize=1024)
def _lobes(seed: int) -> Floats:
    """A smooth closed curve that ranges from 0 to 1."""
    waves = np.zeros(_ANGLES.size)
    for lobes in (2, 3, 4, 5, 7, 11):
        waves += between(0.4, 1, seed, "lobe", lobes) / lobes * np.sin(lobes * _ANGLES + between(0, 7, seed, lobes))
    return np.asarray((waves - waves.min()) / np.ptp(waves))
