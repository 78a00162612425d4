"""Planned objects: making them, the ids that they can be found again by, and the ground that they take."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from planner.chance import digest
from planner.noise import Floats, Mask
from planner.portable import hypot
from world_record.features import WorldObject
from world_record.geometry import WORLD_EDGE_M, Box, Cell, Point, path_middle
from world_record.plan_edits import Fixture

_ID = re.compile(r"([a-z]+)_(-?[0-9]{1,6})_(-?[0-9]{1,6})_[0-9a-f]{8}")
_FARTHEST_CELL = WORLD_EDGE_M // 200


def planned_id(kind: str, owner: Cell, *identity: object) -> str:
    """`owner` is the region, or the node of the drainage lattice, that plans the object."""
    return f"{kind}_{owner[0]}_{owner[1]}_{digest(*identity, size=4)}"


def owner_of(object_id: str) -> tuple[str, Cell] | None:
    """The kind and owner that an id names; None unless it is a planned object's."""
    match = _ID.fullmatch(object_id)
    if not match or max(abs(int(match[2])), abs(int(match[3]))) > _FARTHEST_CELL:
        return None
    return match[1], (int(match[2]), int(match[3]))


def centimetres(values: ArrayLike) -> list[Any]:
    """Rounded, so that digests do not depend on a machine's last bits."""
    return list((np.round(np.asarray(values, float), 2) + 0.0).tolist())


def spot(point: Point) -> Point:
    x, y = centimetres(point)
    return x, y


def placed(
    kind: str, owner: Cell, at: Point, name: str | None = None, radius: float | None = None, **attributes: Any
) -> WorldObject:
    at, radius = spot(at), radius and round(float(radius), 1)
    return WorldObject(
        id=planned_id(kind, owner, at, name, radius), kind=kind, name=name, at=at, radius=radius, attributes=attributes
    )


def line(kind: str, owner: Cell, points: ArrayLike, name: str | None = None, **attributes: Any) -> WorldObject:
    path = tuple((x, y) for x, y in centimetres(points))
    at = spot(path_middle(path))
    return WorldObject(id=planned_id(kind, owner, path), kind=kind, name=name, at=at, path=path, attributes=attributes)


def extent_m(item: WorldObject) -> float:
    """The radius of the ground that an object takes; for a line, half its width."""
    if item.path:
        return item.size("width") / 2
    return item.radius or math.hypot(item.size("width"), item.size("length")) / 2


def bounds(item: WorldObject) -> Box:
    return Box.holding(item.path or [item.at]).grown(extent_m(item))


def gap_m(things: Iterable[WorldObject | Fixture], xs: Floats, ys: Floats, sight_m: float = 200) -> Floats:
    """From each point to the nearest of the things, up to `sight_m`; negative inside one."""
    gaps_m = np.full(xs.shape, float(sight_m))
    for thing in things:
        radius_m = thing.radius if isinstance(thing, Fixture) else extent_m(thing)
        near = within(Box.holding(thing.path or [thing.at]).grown(radius_m + sight_m), xs, ys)
        if thing.path:
            distance_m = shapely.distance(shapely.points(xs[near], ys[near]), shapely.LineString(thing.path))
        else:
            distance_m = hypot(xs[near] - thing.at[0], ys[near] - thing.at[1])
        gaps_m[near] = np.minimum(gaps_m[near], distance_m - radius_m)
    return gaps_m


def within(box: Box, xs: Floats, ys: Floats) -> Mask:
    return (xs >= box.x0) & (xs <= box.x1) & (ys >= box.y0) & (ys <= box.y1)
