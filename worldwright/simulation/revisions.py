"""Edits as outside inputs: what one entry of the log does to the creatures that have woken."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from propcache.api import cached_property

from compiler.traits import heading_of
from world_record.features import Change, FeatureSource, WorldObject
from world_record.geometry import Cell, cell_of
from world_record.reach import is_creature, tiles_changed, tiles_reached
from world_record.store.log import Entry
from worldwright.simulation.creature import Creature, Memento, Task, health_of
from worldwright.streaming.land import Land

MEMENTOS_KEPT = 32


@dataclass(frozen=True)
class Revision:
    version: int
    changes: Sequence[Change]
    edits: Sequence[Mapping[str, Any]]
    reverts: int | None
    features: FeatureSource
    """The world after it, as `land` is."""
    land: Land

    @classmethod
    def of_entry(cls, entry: Entry, features: FeatureSource, land: Land) -> "Revision":
        changes = []
        for patch in entry.changes:
            after = features.get(patch.id) if patch.before is not None and patch.after is not None else None
            after = after or patch.applied_to(None)
            changes.append(Change(patch.inverse().applied_to(after), after))
        return cls(entry.version, changes, entry.edits, entry.reverts, features, land)

    @cached_property
    def reshaped(self) -> set[Cell]:
        return tiles_changed(self.changes, self.features)

    @cached_property
    def entered(self) -> set[Cell]:
        sides = (side for change in self.changes for side in change if side and is_creature(side))
        return {tile for side in sides for tile in tiles_reached(side)}

    @cached_property
    def reverted(self) -> set[int | None]:
        return {self.reverts, *(edit["version"] for edit in self.edits if edit["op"] == "revert")}

    @cached_property
    def named(self) -> set[tuple[str, str]]:
        """By id. To be put back where it was made changes nothing in the record, and yet moves a creature."""
        updates = (edit for edit in self.edits if edit["op"] == "update")
        return {(edit["id"], name) for edit in updates for name in _names(edit)}


def revised(residents: Mapping[str, Creature], revision: Revision) -> Mapping[str, Creature]:
    touched: dict[str, Creature] = {}
    for change in revision.changes:
        item = change.after if isinstance(change.after, WorldObject) else None
        if resident := residents.get(change.id):
            touched[change.id] = _amended(resident, item or revision.land.find(change.id), revision)
        elif item and is_creature(item) and item.attributes.get("order"):
            touched[change.id] = Creature.of(item)
    # A generated creature comes, goes and moves with what made it.
    for resident in residents.values():
        item = resident.item
        may_be_generated = (item.parent or not item.rank) and item.id not in touched
        if may_be_generated and cell_of(item.at) in revision.reshaped:
            made = revision.land.find(item.id)
            if resident.removed != (made is None) or (made and made.at != item.at):
                touched[item.id] = _amended(resident, made, revision)
    return {**residents, **touched} if touched else residents


def _names(update: Mapping[str, Any]) -> Iterable[str]:
    return [*(["at"] if update.get("at") else []), *(update.get("attributes") or ())]


def _amended(creature: Creature, item: WorldObject | None, revision: Revision) -> Creature:
    if item is None:
        return creature._replace(removed=True)
    old = creature.item

    def is_set(name: str) -> bool:
        differs = old.at != item.at if name == "at" else old.attributes.get(name) != item.attributes.get(name)
        return differs or (item.id, name) in revision.named

    undone = next((each for each in creature.mementos if each.version in revision.reverted), Memento(0, None, None))
    at = undone.at or (item.at if is_set("at") else None)
    health = health_of(item) if undone.health is None and is_set("health") else undone.health
    amended = creature._replace(item=item, removed=False)
    if at or health is not None:
        memento = Memento(revision.version, at and creature.at, None if health is None else creature.health)
        amended = amended._replace(mementos=(*creature.mementos[1 - MEMENTOS_KEPT :], memento))
    if health is not None:
        amended = amended._replace(health=health)
    if is_set("heading"):
        amended = amended._replace(heading=heading_of(item))
    if at:
        amended = amended.put_at(at)
    if is_set("order") or (at and not item.attributes.get("order")):
        amended = amended._replace(task=Task.of(item, amended.at))
    return amended.at_rest()
