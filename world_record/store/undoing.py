"""Works out an author's undos and redos, and stops short of anything that a colleague has changed since."""

from typing import Literal, NamedTuple

from sqlalchemy import bindparam, select

from world_record.draft import Draft
from world_record.features import Change, Feature, WorldObject
from world_record.motion import Motion
from world_record.patches import Patch
from world_record.store import log
from world_record.store.database import Database
from world_record.store.lineage import IN_LINEAGE, up_to
from world_record.store.log import Cause, Entry, Stacks, Step
from world_record.store.projection import StoredFeatures
from world_record.store.tables import features, lineage
from world_record.store.worlds import WorldRow

CHANGES_SEARCHED = 50

_CHANGED_AT = (
    select(features.c.since)
    .where(IN_LINEAGE, features.c.world == lineage.c.source, features.c.id == bindparam("id"))
    .where(features.c.since.between(bindparam("first"), up_to(bindparam("last"))))
    .order_by(features.c.since.desc())
    .limit(CHANGES_SEARCHED)
)


class Obstacle(NamedTuple):
    version: int
    """The one that cannot be taken back."""
    feature: Feature | None
    change: Entry | None
    """The later one that is in the way."""


class Reverts(NamedTuple):
    steps: list[Step]
    obstacle: Obstacle | None = None


class Undoing:
    def __init__(self, database: Database, world: WorldRow, cause: Cause) -> None:
        self._database, self._world, self._cause = database, world, cause
        with database.reading() as connection:
            self._hand = log.next_hand(connection, world.key, world.version, cause)

    def reverts(self, draft: Draft, action: Literal["undo", "redo"], count: int) -> Reverts:
        """Up to `count` of them, in a fresh draft of the world. Writes nothing to the database."""
        steps: list[Step] = []
        stacks = self._stacks(self._world.version)
        while len(steps) < count and (target := stacks.next_undo if action == "undo" else stacks.next_redo):
            patches = draft.base.patches(target)
            if self._hand.shared and (obstacle := self._obstacle(draft, target, patches)):
                return Reverts(steps, obstacle)
            changes = []
            for patch in patches:
                present = draft.get(patch.id)
                changes.append(Change(present, patch.inverse().applied_to(present)))
                draft.write(patch.id, changes[-1].after)
            steps.append(Step(action, self._cause, changes, reverts=target))
            stacks = self._stacks(target - 1)
        return Reverts(steps)

    def _stacks(self, version: int) -> Stacks:
        with self._database.reading() as connection:
            return log.read_stacks(connection, self._world.key, self._hand.hand, version)

    def _obstacle(self, draft: Draft, target: int, patches: list[Patch]) -> Obstacle | None:
        then, patched = StoredFeatures(self._database, self._world.key, target), {patch.id for patch in patches}
        for patch in patches:
            present = draft.get(patch.id)
            if not patch.still_holds(present):
                return Obstacle(target, present or then.get(patch.id), self._last_change(patch, target))
            if _takes_members_along(present, patch):
                members = (member for member in draft.children(patch.id) if member.id not in patched)
                if member := next((each for each in members if then.get(each.id) is None), None):
                    return Obstacle(target, member, self._last_change(Patch(id=member.id), target))
        return None

    def _last_change(self, patch: Patch, target: int) -> Entry | None:
        """The newest entry of somebody else's that changed what the patch did."""
        key, span = self._world.key, {"first": target + 1, "last": self._world.version}
        with self._database.reading() as connection:
            for version in connection.scalars(_CHANGED_AT, {"reader": key, "id": patch.id, **span}).all():
                (entry,) = log.read_entries(connection, key, version, version)
                is_own = log.read_hand(connection, key, version).hand == self._hand.hand
                if not is_own and any(_overlap(patch, later) for later in entry.changes):
                    return entry
        return None


def _takes_members_along(area: Feature | None, patch: Patch) -> bool:
    if not (isinstance(area, WorldObject) and area.family == "area"):
        return False
    restored = patch.inverse().applied_to(area)
    return not (isinstance(restored, WorldObject) and Motion.of_members(area, restored).is_still)


def _overlap(one: Patch, other: Patch) -> bool:
    if one.id != other.id:
        return False
    if one.before is None or one.after is None or other.before is None or other.after is None:
        return True
    return not (one.before | one.after).keys().isdisjoint(other.before | other.after)
