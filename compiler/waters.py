"""The sea, lakes and rivers. They are carved after every other change of height, so their levels always hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from compiler.bars import Bars
from compiler.blobs import Blob
from compiler.points import Indexes, Points, rows_of
from compiler.surface import SEA_LEVEL_M, Cover, Surface
from planner.noise import Floats, ramp
from planner.portable import power

BANK_M = 16
"""How far from the water's edge its bank meets the land."""
BANK_SLOPE = 0.4
LEVEE_M = 0.25
"""The least height of a bank above its water."""
LAKE_SHELF_M = 22
"""How far from the shore a large lake reaches its full depth."""


class Reach(NamedTuple):
    """The points in one body of water or on its banks."""

    points: Indexes
    gap_m: Floats
    level_m: Floats
    depth_m: Floats
    centrality: Floats
    """Where waters overlap, the one with the most sets the level: a river over a lake, mid-stream over a margin."""


@dataclass(frozen=True)
class River:
    bars: Bars
    """Their heights are the water's level."""
    depth_m: float
    color: str | None
    is_drawn: bool = False
    """By hand. Where it cuts across a planned river at another level, its own level holds."""

    @property
    def nbytes(self) -> int:
        return self.bars.table.nbytes

    def reach(self, points: Points) -> Reach:
        near = self.bars.near(points, BANK_M)
        outward = np.minimum(1 + near.gap_m / near.half_m, 1)
        return Reach(
            near.points, near.gap_m, near.z_m, self.depth_m * (1 - power(outward, 4)), 2 - outward + self.is_drawn
        )


@dataclass(frozen=True)
class Lake:
    blob: Blob
    level_m: float
    depth_m: float
    color: str | None
    nbytes = 200

    def reach(self, points: Points) -> Reach:
        near = self.blob.near(points, BANK_M)
        shelf = np.minimum(-near.gap_m / min(LAKE_SHELF_M, 0.6 * self.blob.radius_m), 1)
        level_m = np.full(shelf.size, self.level_m)
        return Reach(near.points, near.gap_m, level_m, self.depth_m * shelf * (2 - shelf), np.zeros(shelf.size))


Water = River | Lake


def carve_waters(ground: Surface, waters: Sequence[Water]) -> None:
    """Each step is taken for all the waters together, so that one's bank never dams another."""
    reaches = [reach for water in waters if (reach := water.reach(ground.points)).points.size]
    for reach in reaches:
        _cut_banks(ground, reach)
    for reach in reaches:
        _raise_levees(ground, reach)
    ground.level_m[(ground.height_m < SEA_LEVEL_M) & (ground.cover != Cover.EARTH)] = SEA_LEVEL_M
    centrality = np.full(len(ground.points), -1.0)
    for reach in reaches:
        _fill(ground, rows_of(reach, reach.gap_m < 0), centrality)


def _cut_banks(ground: Surface, reach: Reach) -> None:
    ground.shore_m[reach.points] = np.minimum(ground.shore_m[reach.points], reach.gap_m)
    bank_m = np.minimum(ground.height_m[reach.points], reach.level_m + BANK_SLOPE * np.maximum(reach.gap_m, 0))
    floor = ground.cover[reach.points] == Cover.FLOOR
    ground.pull(reach.points, bank_m, ramp(reach.gap_m, BANK_M, BANK_M / 5) * ~floor)


def _raise_levees(ground: Surface, reach: Reach) -> None:
    height_m = ground.height_m[reach.points]
    levee_m = reach.level_m + np.clip(BANK_SLOPE * reach.gap_m, 0, LEVEE_M)
    out_at_sea = (height_m < SEA_LEVEL_M) & (reach.level_m < SEA_LEVEL_M + LEVEE_M)
    floor = ground.cover[reach.points] == Cover.FLOOR
    ground.pull(reach.points, np.maximum(height_m, levee_m), ramp(reach.gap_m, BANK_M, 2) * ~(out_at_sea | floor))


def _fill(ground: Surface, reach: Reach, centrality: Floats) -> None:
    bed_m = reach.level_m - reach.depth_m
    flooded = ground.wet[reach.points]
    ground.height_m[reach.points] = np.where(flooded, np.minimum(ground.height_m[reach.points], bed_m), bed_m)
    leads = reach.centrality >= centrality[reach.points]
    ground.level_m[reach.points[leads]] = reach.level_m[leads]
    centrality[reach.points[leads]] = reach.centrality[leads]
    ground.cover[reach.points] = Cover.NATURAL
