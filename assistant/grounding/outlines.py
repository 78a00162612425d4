"""The ground that an object takes, and directions in words."""

import math
from collections.abc import Sequence
from typing import get_args

from assistant.decision import Compass
from world_record.features import WorldObject
from world_record.geometry import Box, Point, heading_to, project_on_path

COMPASS_HEADINGS: dict[str, float] = {way: 45.0 * index for index, way in enumerate(get_args(Compass))}
SIDE_TURNS: dict[str, float] = {"front": 0.0, "right": 90.0, "behind": 180.0, "left": 270.0}


def radius_of(item: WorldObject) -> float:
    """Half a line's width; for anything else, the radius of a circle that about holds it."""
    return item.size("width") / 2 if item.path else item.radius or max(item.size("width"), item.size("length")) / 2


def nearest_point(item: WorldObject, point: Point) -> Point:
    """On a line's path; for anything else, its centre."""
    return project_on_path(point, item.path)[0] if item.path else item.at


def gap_to(item: WorldObject, point: Point) -> float:
    """From the point to the object's outline; negative inside it."""
    return math.dist(point, nearest_point(item, point)) - radius_of(item)


def enclosing_circle(items: Sequence[WorldObject]) -> tuple[Point, float]:
    if len(items) == 1 and not items[0].path:
        return items[0].at, radius_of(items[0])
    outline = [(point, radius_of(item)) for item in items for point in item.path or (item.at,)]
    centre = Box.holding(point for point, _ in outline).centre
    return centre, max(math.dist(centre, point) + radius_m for point, radius_m in outline)


def extent(item: WorldObject) -> float:
    """How big it is, for comparing things of any family."""
    return enclosing_circle([item])[1] ** 2 * max(item.size("height"), 0.1)


def advance(origin: Point, point: Point, heading: float) -> float:
    """How far the point lies from the origin in that direction."""
    return math.dist(origin, point) * math.cos(math.radians(heading_to(origin, point) - heading))


def heading_of(way: str, designer_heading: float) -> float | None:
    """The heading of a compass word, or of a side as the designer faces."""
    return (designer_heading + SIDE_TURNS[way]) % 360 if way in SIDE_TURNS else COMPASS_HEADINGS.get(way)


def tidy(point: Point) -> Point:
    return round(point[0], 2) + 0.0, round(point[1], 2) + 0.0
