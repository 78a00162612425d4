"""Where a road must leave the ground to cross a river."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from planner.noise import Floats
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
    road = shapely.LineString(points)
    rivers = [(shapely.LineString(river.path), max(river.attributes["widths"]) / 2) for river in waters if river.path]
    banks = [course.buffer(half_m + FOOTING_M) for course, half_m in rivers if road.dwithin(course, half_m + FOOTING_M)]
    if not banks:
        return Crossing(points, [])
    along_m = distances_m(points)
    marks_m = set(along_m.tolist())
    firsts_m: list[float] = []
    for piece in shapely.get_parts(shapely.line_merge(road.intersection(shapely.union_all(banks)))):
        if not any(piece.dwithin(course, half_m + FOOTING_M / 2) for course, half_m in rivers):
            continue
        first_m, last_m = sorted(road.project(shapely.Point(piece.coords[end])) for end in (0, -1))
        kept_m = {mark_m for mark_m in marks_m if not first_m - 2 < mark_m < last_m + 2}
        marks_m = kept_m | {0.0, float(along_m[-1]), first_m, last_m, *firsts_m}
        firsts_m.append(first_m)
    ordered_m = sorted(marks_m)
    straightened = np.column_stack([np.interp(ordered_m, along_m, axis) for axis in points.T])
    return Crossing(straightened, sorted(ordered_m.index(first_m) for first_m in firsts_m))
