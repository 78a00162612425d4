"""One version of one world, stored or drafted: what grounding sees, and what edits are tried on."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from world_record.draft import Draft
from world_record.editing import Edited, apply_edits
from world_record.edits import Edit, Update, edit_json
from world_record.features import Change, Feature, Intent, Prefab, Removal, WorldObject
from world_record.geometry import Box, Point
from world_record.ground import Ground
from world_record.store.log import Cause, Step

if TYPE_CHECKING:
    from worldwright.simulation.creature import Creature
    from worldwright.streaming.lands import LandMaker


class Snapshot:
    """Implements assistant.view.WorldView."""

    def __init__(self, maker: "LandMaker", draft: Draft, creatures: "Mapping[str, Creature] | None" = None) -> None:
        from worldwright.simulation.frame import Presence  # like the land, not before it is needed

        self.draft = draft
        self._maker = maker
        self._land = maker.land(draft)
        self.presence = Presence(self._land, creatures or {})
        self._found: dict[str, WorldObject | None] = {}

    @property
    def version(self) -> int:
        return self.draft.base.version

    def prefabs(self) -> list[Prefab]:
        return self.draft.prefabs()

    def intents(self) -> list[Intent]:
        return self.draft.intents()

    def find(self, object_id: str) -> WorldObject | None:
        if object_id not in self._found:
            self._found[object_id] = self.presence.find(object_id)
        return self._found[object_id]

    def objects(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        return self.presence.objects(box, kinds)

    def landmarks(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        return self.presence.among(self._land.landmarks(box, kinds), box, kinds)

    def stored(self, *, kinds: Collection[str] | None = None, named: bool = False) -> list[WorldObject]:
        return list(map(self.presence.shown, self.draft.objects(kinds=kinds, named=named)))

    def ground(self, points: Sequence[Point]) -> list[Ground]:
        return self._land.ground(points)

    def walk(self, start: Point, goal: Point) -> list[Point] | None:
        return self._land.walk(start, goal)

    def road_between(self, start: Point, goal: Point) -> list[Point]:
        return self._land.road_between(start, goal)

    def resets(self) -> list[Update]:
        from worldwright.simulation.resetting import resets

        return resets(self.presence.creatures.values())

    def after(self, edits: Sequence[Edit]) -> tuple["Snapshot", list[Change]]:
        edited = self.edited(edits)
        changes = (Change(self.draft.get(each), edited.draft.get(each)) for each in edited.changed_ids)
        step = Step("edit", Cause(text=""), list(filter(any, changes)), tuple(map(edit_json, edits)))
        later = self.following(edited.draft, [step])
        return later, self.changes_until(later, edited.changed_ids)

    def edited(self, edits: Sequence[Edit]) -> Edited:
        return apply_edits(self.draft, edits, self._maker)

    def following(self, draft: Draft, steps: Sequence[Step]) -> "Snapshot":
        """The world of a draft that these steps lead to."""
        from worldwright.simulation.revisions import Revision, revised

        later = Snapshot(self._maker, draft)
        creatures = self.presence.creatures
        for version, step in enumerate(steps if creatures else (), start=self.version + 1):
            creatures = revised(
                creatures, Revision(version, step.changes, step.edits, step.reverts, draft, later._land)
            )
        later.presence.creatures = creatures
        return later

    def changes_until(self, later: "Snapshot", feature_ids: Iterable[str]) -> list[Change]:
        """The changes as a designer sees them: to pin a generated object is to change it, and not to make it."""
        changes = []
        for feature_id in feature_ids:
            before, after = self.draft.get(feature_id), later.draft.get(feature_id)
            changes.append(Change(self._seen(before, after), later._seen(after, before)))
        return [change for change in changes if change.before or change.after]

    def displaced_until(self, later: "Snapshot", changes: Sequence[Change]) -> list[Change]:
        """The generated things that give way to those stored changes, or come back."""
        from compiler.displaced import displaced

        return displaced(self._land.sources, later._land.sources, changes)

    def _seen(self, stored: Feature | None, other_side: Feature | None) -> Feature | None:
        if stored is None and other_side and getattr(other_side, "origin", None):
            return self.find(other_side.id)
        if isinstance(stored, WorldObject):
            return self.presence.shown(stored)
        return None if isinstance(stored, Removal) else stored
