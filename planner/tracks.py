"""Tracks: the narrow roads that lead off the network to a landmark's door or down to a dock."""

from collections.abc import Sequence

import numpy as np

from planner.country import Country
from planner.noise import Floats
from planner.portable import hypot
from planner.routing import MAX_GRADE, distances_m, graded, least_grade, resampled
from planner.sites import Charter
from planner.things import centimetres, gap_m, line
from world_record.features import WorldObject
from world_record.geometry import Cell, heading_to, step
from world_record.plan_edits import Fixture

TRACK_WIDTH_M = 2.5
LONGEST_TRACK_M = 500
SHORTEST_TRACK_M = 3
HIGHEST_QUAY_M = 2.5
"""How far above the shore a track may end. The dock slopes down from there."""


def track(region: Cell, points: Floats, heights_m: Floats) -> WorldObject:
    return line(
        "road", region, points, width=TRACK_WIDTH_M, material="dirt", heights=centimetres(heights_m), track=True
    )


def is_clear(country: Country, points: Floats, things: Sequence[WorldObject | Fixture]) -> bool:
    xs, ys = resampled(points, TRACK_WIDTH_M).T.copy()
    return bool(gap_m(things, xs, ys, 2 * TRACK_WIDTH_M).min() > TRACK_WIDTH_M and country.heights_m(xs, ys).min() > 0)


def heading_of_dock(charter: Charter, dock: WorldObject) -> int:
    return round(heading_to(charter.at, dock.at)) % 360


def track_to_dock(
    country: Country, region: Cell, charter: Charter, dock: WorldObject, others: Sequence[WorldObject | Fixture]
) -> WorldObject | None:
    """Straight from the settlement's rim, unless that is steep or runs through one of the others."""
    ends = np.array([step(charter.at, heading_of_dock(charter, dock), charter.radius_m), (dock.path or ())[0]])
    if hypot(*(ends[1] - charter.at)) < charter.radius_m + SHORTEST_TRACK_M:
        return None
    points = resampled(ends)
    ground_m = country.heights_m(*points.T.copy())
    ground_m[-1] += np.clip(ground_m[0] - ground_m[-1] - 0.9 * MAX_GRADE * distances_m(ends)[-1], 0, HIGHEST_QUAY_M)
    if least_grade(points, ground_m) > MAX_GRADE or not is_clear(country, points, others):
        return None
    return track(region, points, graded(points, ground_m))
