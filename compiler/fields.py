"""Fields. A small one is a single plot; a large one, like the farmland biome, is a patchwork of parcels."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from compiler.points import Indexes, Points
from compiler.traits import number, radius_of, seed_of
from planner.chance import between
from planner.noise import Floats, Mask, white
from planner.portable import hypot
from world_record.angles import sin_cos
from world_record.features import WorldObject
from world_record.geometry import Box, Point, step

SINGLE_PLOT_M = 38
"""The largest radius that is one plot."""
PARCEL_M = (30.0, 72.0)
PARCEL_SHAPE = 0.7
HEADLAND_M = 1.2
"""The strip of grass inside each parcel's edge."""
OVERHANG_M = 24
"""How far the corner of a parcel may lie outside its field's circle."""


class Parcels(NamedTuple):
    points: Indexes
    inset_m: Floats
    """How far inside the crop's edge; below 0 on the headland."""
    lot: Floats
    """A number in [0, 1) that is the same throughout one parcel."""
    across_m: Floats
    """The distance across the furrows."""


class Plot(NamedTuple):
    """The sown part of one parcel."""

    centre: Point
    heading: float
    """Of its furrows."""
    width_m: float
    length_m: float
    lot: float


@dataclass(frozen=True)
class Patchwork:
    centre: Point
    radius_m: float
    heading: float
    seed: int

    @classmethod
    def of(cls, field: WorldObject) -> Self:
        seed = seed_of(field)
        return cls(field.at, radius_of(field), number(field, "heading", between(0, 180, seed, "heading"), 0, 360), seed)

    @classmethod
    def endless(cls) -> Self:
        return cls((0.0, 0.0), math.inf, heading=24, seed=0)

    def parcels(self, points: Points, among: Indexes | None = None) -> Parcels:
        nearby = points.within(Box.around(self.centre, self.radius_m + OVERHANG_M)) if among is None else among
        along_m, across_m = self._turned(points, nearby)
        if self.radius_m > SINGLE_PLOT_M:
            return self._many(nearby, along_m, across_m)
        inset_m = np.minimum(0.85 * self.radius_m - np.abs(along_m), 0.72 * self.radius_m - np.abs(across_m))
        inside = inset_m > -HEADLAND_M
        lot = np.full(np.count_nonzero(inside), between(0, 1, self.seed, "lot"))
        return Parcels(nearby[inside], inset_m[inside], lot, across_m[inside])

    def plots(self, points: Points, among: Indexes) -> list[Plot]:
        """The parcels that hold any of the points."""
        found = self.parcels(points, among)
        lots, first = np.unique(found.lot, return_index=True)
        if self.radius_m <= SINGLE_PLOT_M:
            return [Plot(self.centre, self.heading, 1.44 * self.radius_m, 1.7 * self.radius_m, lot) for lot in lots]
        along_m, across_m = self._turned(points, found.points[first])
        row, column, middle_m, length_m = self._cells(along_m, across_m)
        plots = []
        for index, is_across in enumerate(self._is_ploughed_across(column, row)):
            centre = step(step(self.centre, self.heading, middle_m[index]), self.heading + 90, row[index] * self._row_m)
            sides_m = self._row_m - 2 * HEADLAND_M, length_m[index] - 2 * HEADLAND_M
            width_m, long_m = sides_m[::-1] if is_across else sides_m
            plots.append(Plot(centre, self.heading + 90 * is_across, width_m, long_m, lots[index]))
        return plots

    @property
    def _usual_m(self) -> float:
        return min(max(0.62 * self.radius_m, PARCEL_M[0]), PARCEL_M[1])

    @property
    def _row_m(self) -> float:
        return self._usual_m * PARCEL_SHAPE

    def _turned(self, points: Points, chosen: Indexes) -> tuple[Floats, Floats]:
        dx, dy = points.xs[chosen] - self.centre[0], points.ys[chosen] - self.centre[1]
        sin, cos = sin_cos(self.heading)
        return dx * sin + dy * cos, dx * cos - dy * sin

    def _cells(self, along_m: Floats, across_m: Floats) -> tuple[Indexes, Indexes, Floats, Floats]:
        """Parcels lie in rows, and each row has a length of parcel and a start of its own."""
        row = np.rint(across_m / self._row_m).astype(np.int64)
        length_m = self._usual_m * (0.7 + 0.45 * white(self.seed, row, row))
        start_m = np.where(row == 0, 0, length_m * white(self.seed + 1, row, row))
        column = np.rint((along_m - start_m) / length_m).astype(np.int64)
        return row, column, column * length_m + start_m, length_m

    def _is_ploughed_across(self, column: Indexes, row: Indexes) -> Mask:
        return white(self.seed + 2, column, row) < 0.35

    def _many(self, nearby: Indexes, along_m: Floats, across_m: Floats) -> Parcels:
        row, column, middle_m, length_m = self._cells(along_m, across_m)
        width_m = self._row_m
        corner_m = hypot(np.abs(middle_m) + length_m / 2, (np.abs(row) + 0.5) * width_m)
        inside = corner_m <= self.radius_m + min(0.3 * self.radius_m, OVERHANG_M)
        inset_m = np.minimum(length_m / 2 - np.abs(along_m - middle_m), width_m / 2 - np.abs(across_m - row * width_m))
        furrow_m = np.where(self._is_ploughed_across(column, row), along_m, across_m)
        lot = white(self.seed + 3, column, row)
        return Parcels(nearby[inside], inset_m[inside] - HEADLAND_M, lot[inside], furrow_m[inside])
