"""Where a road must leave the ground to cross a river."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from planner.noise import Floats
from planner.portable import interp
from planner.routing import distances_m
from world_record.features import WorldObject

FOOTING_M = 5
"""How far a bridge reaches onto each bank."""


class Crossing(NamedTuple):
    points: Floats
    """The road, made straight over each bridge."""
    spans: list[int]
    """The index of each bridge's first point. It ends at the next."""


def bridged(points: Floats, waters: Sequence[WorldObject]) -> Crossing:
    road = shapely.linestrings(points)
    shapely.prepare(road)
    legs, halves_m = _legs_beside(road, [water for water in waters if water.path])
    if not legs.size:
        return Crossing(points, [])
    banks = shapely.buffer(legs, halves_m + FOOTING_M)
    along_m = distances_m(points)
    marks_m = set(along_m.tolist())
    firsts_m: list[float] = []
    for piece in shapely.get_parts(shapely.line_merge(road.intersection(shapely.union_all(banks)))):
        if not shapely.dwithin(piece, legs, halves_m + FOOTING_M / 2).any():
            continue
        first_m, last_m = sorted(road.project(shapely.Point(piece.coords[end])) for end in (0, -1))
        kept_m = {mark_m for mark_m in marks_m if not first_m - 2 < mark_m < last_m + 2}
        marks_m = kept_m | {0.0, float(along_m[-1]), first_m, last_m, *firsts_m}
        firsts_m.append(first_m)
    ordered_m = sorted(marks_m)
    straightened = np.column_stack([interp(ordered_m, along_m, axis) for axis in points.T])
    return Crossing(straightened, sorted(ordered_m.index(first_m) for first_m in firsts_m))


def _legs_beside(road: shapely.LineString, rivers: Sequence[WorldObject]) -> tuple[NDArray[Any], Floats]:
    """The legs of the rivers that the road comes near, and half the width of each."""
    ends, halves_m = [np.empty((0, 2, 2))], [np.empty(0)]
    for river in rivers:
        course, widths_m = np.array(river.path), np.array(river.attributes["widths"])
        if road.dwithin(shapely.linestrings(course), widths_m.max() / 2 + FOOTING_M):
            ends.append(np.stack([course[:-1], course[1:]], axis=1))
            halves_m.append(widths_m[1:] / 2)
    legs, half_m = shapely.linestrings(np.concatenate(ends)), np.concatenate(halves_m)
    near = shapely.dwithin(road, legs, half_m + FOOTING_M)
    return legs[near], half_m[near]
