"""The ground as planned: uplands, the valleys of their rivers, and the earthworks that intents call for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.chance import derive
from planner.noise import Floats, ramp, ridges
from planner.portable import hypot, power
from planner.relief import BLANK_HEIGHT_M, Nature, upland_m
from planner.rivers import valleys, waters_in
from planner.terraces import FAR_M, Terrace, Terraced, as_rows, terraced
from planner.things import bounds, within
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Box, Cell, Point

RIVER_BERTH_M = 50
"""Earthworks fade out over this distance from a flood plain, so they never dam a river."""
SPUR_M = 300
"""The farthest that a wished-for mountain's spurs may run past its radius."""


class Peak(NamedTuple):
    at: Point
    radius_m: float
    height_m: float


@dataclass(frozen=True, eq=False)
class Earthworks:
    """How one intent reshapes the ground."""

    box: Box
    terraces: tuple[Terrace, ...] = ()
    peak: Peak | None = None
    lakes: tuple[WorldObject, ...] = ()


@dataclass(frozen=True)
class Country:
    nature: Nature
    works: tuple[Earthworks, ...] = ()

    def around(self, box: Box) -> "Country":
        """The same ground within the box, and an equal cache key whatever has been wished for elsewhere."""
        return Country(self.nature, tuple(works for works in self.works if works.box.touches(box)))

    def waters(self, box: Box) -> list[WorldObject]:
        dug = [lake for works in self.works for lake in works.lakes if bounds(lake).touches(box)]
        return waters_in(self.nature, box) + dug

    def heights_m(self, xs: Floats, ys: Floats) -> Floats:
        return self.ground(xs, ys).height_m

    def height_at(self, point: Point) -> float:
        return float(self.heights_m(np.array([point[0]], float), np.array([point[1]], float))[0])

    def ground(self, xs: Floats, ys: Floats) -> Terraced:
        """For flat arrays of points. A point's value does not depend on which others are asked for with it."""
        ground = Terraced(np.full(xs.size, BLANK_HEIGHT_M), np.zeros(xs.size), np.full(xs.size, FAR_M))
        if not xs.size or (self.nature.blank and not self.works):
            return ground
        fray = ramp(self.nature.field("fray", xs, ys, 330, 4, 0.52), -0.6, 0.6)
        if not self.nature.blank:
            uplands_m = upland_m(self.nature, xs, ys)
            for region, held in _by_region(xs, ys):
                part = terraced(valleys(self.nature, region), xs[held], ys[held], uplands_m[held], fray[held])
                for whole, values in zip(ground, part, strict=True):
                    whole[held] = values
        for works in self.works:
            if (held := np.flatnonzero(within(works.box, xs, ys))).size:
                ground.height_m[held] = self._reshaped(
                    works, xs[held], ys[held], ground.height_m[held], ground.gap_m[held], fray[held]
                )
        return ground

    def _reshaped(
        self, works: Earthworks, xs: Floats, ys: Floats, height_m: Floats, gap_m: Floats, fray: Floats
    ) -> Floats:
        levelled_m = terraced(as_rows(list(works.terraces)), xs, ys, height_m, fray).height_m
        height_m = height_m + (levelled_m - height_m) * ramp(gap_m, 0, RIVER_BERTH_M)
        if peak := works.peak:
            crests = ridges(derive(self.nature.seed, "wished peak"), xs, ys, 1.1 * peak.radius_m, 4)
            # Spurs run out along the crests, and the foot draws in between them.
            foot_m = np.minimum(peak.radius_m * (0.7 + 0.7 * crests), peak.radius_m + SPUR_M)
            shape = power(np.maximum(1 - hypot(xs - peak.at[0], ys - peak.at[1]) / foot_m, 0), 1.5)
            height_m = height_m + peak.height_m * shape * ramp(gap_m, 0, 3 * RIVER_BERTH_M)
        return height_m


def _by_region(xs: Floats, ys: Floats) -> Iterator[tuple[Cell, NDArray[np.intp]]]:
    columns, rows = np.floor(xs / REGION_M).astype(np.int64), np.floor(ys / REGION_M).astype(np.int64)
    keys = (rows << 24) + columns
    order = np.argsort(keys, kind="stable")
    for held in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        yield (int(columns[held[0]]), int(rows[held[0]])), held
