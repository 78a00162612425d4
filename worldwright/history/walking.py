"""Where a walk to an object ends."""

import math

from world_record.features import WorldObject
from world_record.geometry import Point, project_on_path


def approach(item: WorldObject, start: Point) -> Point:
    """Where someone who walks to it is heading: a line's nearest point, or the near side of a large building."""
    if item.path:
        return project_on_path(start, item.path)[0]
    away_m = math.dist(start, item.at)
    half_m = min(item.size("width"), item.size("length")) / 2 if item.family == "placed" else 0
    share = min(half_m / away_m, 1) if away_m else 0
    return item.at[0] + (start[0] - item.at[0]) * share, item.at[1] + (start[1] - item.at[1]) * share
