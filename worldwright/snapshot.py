"""One version of one world, stored or drafted: what grounding sees, and what edits are tried on."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from world_record.draft import Draft
from world_record.editing import Edited, apply_edits
from world_record.edits import Edit
from world_record.features import Change, Feature, Prefab, Removal, WorldObject
from world_record.geometry import Box, Point
from world_record.ground import Ground

if TYPE_CHECKING:
    from worldwright.streaming.lands import LandMaker


class Snapshot:
    """Implements assistant.view.WorldView."""

    def __init__(self, maker: "LandMaker", draft: Draft) -> None:
        self.draft = draft
        self._maker = maker
        self._land = maker.land(draft)

    @property
    def version(self) -> int:
        return self.draft.base.version

    def prefabs(self) -> list[Prefab]:
        return self.draft.prefabs()

    def find(self, object_id: str) -> WorldObject | None:
        return self._land.find(object_id)

    def objects(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        return self._land.objects(box, kinds)

    def landmarks(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        return self._land.landmarks(box, kinds)

    def stored(self, *, kinds: Collection[str] | None = None, named: bool = False) -> list[WorldObject]:
        return self.draft.objects(kinds=kinds, named=named)

    def ground(self, points: Sequence[Point]) -> list[Ground]:
        return self._land.ground(points)

    def walk(self, start: Point, goal: Point) -> list[Point] | None:
        return self._land.walk(start, goal)

    def road_between(self, start: Point, goal: Point) -> list[Point]:
        return self._land.road_between(start, goal)

    def after(self, edits: Sequence[Edit]) -> tuple["Snapshot", list[Change]]:
        edited = self.edited(edits)
        later = self.of(edited.draft)
        return later, self.changes_until(later, edited.changed_ids)

    def edited(self, edits: Sequence[Edit]) -> Edited:
        return apply_edits(self.draft, edits, self._maker)

    def of(self, draft: Draft) -> "Snapshot":
        return Snapshot(self._maker, draft)

    def changes_until(self, later: "Snapshot", feature_ids: Iterable[str]) -> list[Change]:
        """The changes as a designer sees them: to pin a generated object is to change it, and not to make it."""
        changes = []
        for feature_id in feature_ids:
            before, after = self.draft.get(feature_id), later.draft.get(feature_id)
            changes.append(Change(self._seen(before, after), later._seen(after, before)))
        return [change for change in changes if change.before or change.after]

    def _seen(self, stored: Feature | None, other_side: Feature | None) -> Feature | None:
        if stored is None and other_side and getattr(other_side, "origin", None):
            return self.find(other_side.id)
        return None if isinstance(stored, Removal) else stored
