"""Moving and turning things as one."""

import math
from typing import Any, NamedTuple

from world_record.errors import EditError
from world_record.features import Feature, WorldObject
from world_record.geometry import WORLD_EDGE_M, Box, Point

GROUP = "group"
"""The kind of a placed prefab."""
DECIMALS = 6
"""Turned points are rounded, so that a quarter turn is exact and the same on every machine."""


class Motion(NamedTuple):
    """Takes `start` to `end`, and turns all else clockwise about it."""

    start: Point
    end: Point
    turn: float = 0

    @classmethod
    def of_members(cls, before: WorldObject, after: WorldObject) -> "Motion":
        """How an area's stored members follow it. Only a group turns: other areas are laid out north up."""
        turn = after.attributes.get("heading", 0) - before.attributes.get("heading", 0)
        return cls(before.at, after.at, turn if after.kind == GROUP else 0)

    @property
    def is_still(self) -> bool:
        return self.start == self.end and not self.turn

    def point(self, point: Point) -> Point:
        east, north = point[0] - self.start[0], point[1] - self.start[1]
        if self.turn:
            cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
            east, north = round(east * cos + north * sin, DECIMALS), round(north * cos - east * sin, DECIMALS)
        return self.end[0] + east, self.end[1] + north

    def shape(self, item: WorldObject) -> dict[str, Any]:
        """The object's fields that the motion changes."""
        at, *path = map(self.point, (item.at, *(item.path or ())))
        if any(abs(coordinate) > WORLD_EDGE_M for point in (at, *path) for coordinate in point):
            raise EditError(f"the {item.kind} would lie past the edge of the world, {WORLD_EDGE_M:,} m out")
        fields: dict[str, Any] = {"at": at, "path": tuple(path) or None}
        if self.turn and not path:
            fields["attributes"] = item.attributes | {
                "heading": (item.attributes.get("heading", 0) + self.turn) % 360 % 360
            }
        return fields

    def member(self, member: Feature) -> Feature:
        """A member moves with the place where the generator would put it."""
        fields = self.shape(member) if isinstance(member, WorldObject) else {}
        if origin := getattr(member, "origin", None):
            slide = Motion(origin.centre, self.point(origin.centre))
            fields["origin"] = Box(*slide.point(origin[:2]), *slide.point(origin[2:]))
        return member.model_copy(update=fields)
