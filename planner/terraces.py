"""Strips of level ground that the land slopes down or up to: flood plains, lake shores and wished-for sites."""

import math
from typing import NamedTuple

import numpy as np

from planner.kernels import kernel
from planner.noise import Floats, ramp

SHORTEST_SIDE_M = 110.0
SIDE_M_PER_M = 8.0
"""How far a terrace's side spreads for each metre that it must climb."""
FAR_M = 200.0
TIDAL_M = 3.0
"""A flood plain lower than this dips towards its middle, so that the sea comes up it in a funnel."""
DIP, WIDEST_DIP_M = 0.035, 80.0


class Terrace(NamedTuple):
    """A strip along a segment, or a disc where the segment has no length."""

    x0: float
    y0: float
    x1: float
    y1: float
    floor0_m: float
    floor1_m: float
    flat_m: float
    """How far from the segment the ground is level."""
    core_m: float
    """How far from the segment its own floor prevails over that of any other terrace."""
    side_m: float
    """How far past the flat its side may spread."""


class Terraced(NamedTuple):
    height_m: Floats
    lowness: Floats
    """1 on a floor, 0 where the land is untouched."""
    gap_m: Floats
    """To the nearest floor above the sea, up to FAR_M."""


def as_rows(terraces: list[Terrace]) -> Floats:
    return np.array(terraces, float).reshape(-1, len(Terrace._fields))


def terraced(rows: Floats, xs: Floats, ys: Floats, height_m: Floats, fray: Floats) -> Terraced:
    """`fray`, from 0 to 1 at each point, widens floors and shortens sides, so that no edge is a ruled line."""
    climbed, floor_m, gap_m = _nearest_floors(rows, xs, ys, height_m, (xs.min(), ys.min(), xs.max(), ys.max()))
    if (drowned := floor_m < 0).any():
        floor_m[drowned] = _estuary_m(floor_m[drowned], height_m[drowned], fray[drowned])
    lowness = 1 - ramp((climbed - 0.08 * fray) / (1 - 0.5 * fray), 0, 1)
    return Terraced(height_m + (floor_m - height_m) * lowness, lowness, gap_m)


def _estuary_m(floor_m: Floats, seabed_m: Floats, fray: Floats) -> Floats:
    """A drowned valley has banks and channels, and gives way where the sea is deeper already."""
    uneven_m = floor_m * (0.7 + 0.9 * fray**2)
    return np.asarray(uneven_m + np.minimum(seabed_m - uneven_m, 0) * ramp(floor_m, 0, -3))


@kernel
def _nearest_floors(
    rows: Floats, xs: Floats, ys: Floats, height_m: Floats, box: tuple[float, float, float, float]
) -> tuple[Floats, Floats, Floats]:
    """For each point: the share of a side that it has climbed, the floor below it, and its gap to that floor."""
    sunk, floor_m, gap_m = np.zeros(xs.size), np.zeros(xs.size), np.zeros(xs.size) + FAR_M
    weights = np.zeros(xs.size)
    for row in range(rows.shape[0]):
        x0, y0, floor0_m, flat_m, side_m = rows[row, 0], rows[row, 1], rows[row, 4], rows[row, 6], rows[row, 8]
        dx, dy, fall_m = rows[row, 2] - x0, rows[row, 3] - y0, rows[row, 5] - floor0_m
        per_length, reach_m, core_m = 1 / (dx * dx + dy * dy + 1e-9), flat_m + side_m, rows[row, 7]
        if max(box[0] - x0 - max(dx, 0.0), x0 + min(dx, 0.0) - box[2]) > reach_m:
            continue
        if max(box[1] - y0 - max(dy, 0.0), y0 + min(dy, 0.0) - box[3]) > reach_m:
            continue
        for i in range(xs.size):
            along = min(1.0, max(0.0, ((xs[i] - x0) * dx + (ys[i] - y0) * dy) * per_length))
            squared = (xs[i] - x0 - along * dx) ** 2 + (ys[i] - y0 - along * dy) ** 2
            if squared >= reach_m**2:
                continue
            distance_m = math.sqrt(squared)
            here_m = floor0_m + along * fall_m
            spread_m = min(side_m, SHORTEST_SIDE_M + SIDE_M_PER_M * abs(height_m[i] - here_m))
            # A high power's sum follows the nearest side, and rounds off the crease where two valleys meet.
            sunk[i] += max(0.0, 1 - (distance_m - flat_m) / spread_m) ** 8
            if floor0_m > -1:
                gap_m[i] = min(gap_m[i], distance_m - flat_m)
            if here_m < TIDAL_M and core_m == 0:
                dip_m = DIP * min(distance_m, WIDEST_DIP_M) * min(1.0, 1 - here_m / TIDAL_M)
                here_m += min(dip_m, max(0.0, height_m[i] - here_m))
            weight = ((reach_m - distance_m) / (max(0.0, distance_m - core_m) + 12)) ** 4
            floor_m[i] += weight * here_m
            weights[i] += weight
    for i in range(xs.size):
        floor_m[i] = floor_m[i] / weights[i] if weights[i] > 0 else height_m[i]
        sunk[i] = math.sqrt(math.sqrt(math.sqrt(sunk[i])))
    return 1 - sunk, floor_m, gap_m
