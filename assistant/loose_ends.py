"""The roads that led to a settlement, and no longer do once it has moved or shrunk."""

import math
from collections.abc import Iterator, Sequence

from assistant import wording
from assistant.view import WorldView
from world_record.features import Change, WorldObject
from world_record.geometry import Box, Point, project_on_path
from world_record.reach import SETTLEMENT_KINDS

MEETS_M = 3
"""A road that ends this near to a settlement's rim, or to another road, meets it."""


def relocated(changes: Sequence[Change]) -> Iterator[tuple[WorldObject, WorldObject]]:
    for before, after in changes:
        if not (isinstance(before, WorldObject) and isinstance(after, WorldObject)):
            continue
        if before.kind in SETTLEMENT_KINDS and (before.at, before.radius) != (after.at, after.radius):
            yield before, after


def loose_ends(view: WorldView, before: WorldObject, after: WorldObject) -> list[tuple[WorldObject, Point]]:
    """Each road with the end that is loose. A track to a dock serves the shore, and stays there."""
    near = view.landmarks(Box.around(before.at, (before.radius or 0) + MEETS_M), ["road"])
    roads = [road for road in near if road.parent is None and "track" not in road.attributes]
    serving = [road for road in roads if _holds(after, _nearest(road, after.at))]

    def is_loose(end: Point) -> bool:
        return _holds(before, end) and all(math.dist(end, _nearest(road, end)) > MEETS_M for road in serving)

    ends = ((road, road.path[index]) for road in roads if road.path and road not in serving for index in (0, -1))
    return [(road, end) for road, end in ends if is_loose(end)]


def roads_left_behind(view: WorldView, changes: Sequence[Change]) -> Iterator[str]:
    for before, after in relocated(changes):
        if ends := [wording.position(end) for _, end in loose_ends(view, before, after)]:
            roads = "A road still ends" if len(ends) == 1 else "Roads still end"
            yield f"{roads} where {wording.the(before)} stood, at {wording.listed(ends)}."


def _holds(settlement: WorldObject, point: Point) -> bool:
    return math.dist(settlement.at, point) <= (settlement.radius or 0) + MEETS_M


def _nearest(road: WorldObject, point: Point) -> Point:
    return project_on_path(point, road.path or ())[0]
