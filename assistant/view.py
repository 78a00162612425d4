"""What grounding may know of a world."""

from collections.abc import Collection, Sequence
from typing import Protocol, Self

from world_record.edits import Edit, Update
from world_record.features import Change, Intent, Prefab, WorldObject
from world_record.geometry import Box, Point
from world_record.ground import Ground


class WorldView(Protocol):
    """One version of one world, read-only. Generated objects appear beside stored ones.

    Each creature is an `Inhabitant`, at its present place.
    """

    @property
    def version(self) -> int: ...

    def prefabs(self) -> list[Prefab]: ...

    def intents(self) -> list[Intent]: ...

    def find(self, object_id: str) -> WorldObject | None: ...

    def objects(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        """Whatever touches the box."""

    def landmarks(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        """Planned settlements, rivers, roads, lakes and the like in a box some kilometres wide; compiles no tile."""

    def stored(self, *, kinds: Collection[str] | None = None, named: bool = False) -> list[WorldObject]:
        """Objects made or edited by hand, anywhere in the world, oldest first."""

    def ground(self, points: Sequence[Point]) -> list[Ground]: ...

    def walk(self, start: Point, goal: Point) -> list[Point] | None:
        """A way on foot to the goal or the nearest standing room beside it; None if the search finds none."""

    def road_between(self, start: Point, goal: Point) -> list[Point]:
        """A course for a road that keeps to gentle slopes and clear of buildings and lakes; it may cross rivers."""

    def resets(self) -> list[Update]:
        """What would put back, as it was placed, each creature that play has moved or hurt."""

    def after(self, edits: Sequence[Edit]) -> tuple[Self, list[Change]]:
        """The world as it would be, with the ids that a commit would give. Raises EditError for an impossible edit."""
