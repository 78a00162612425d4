"""Creatures as viewers are sent them. However many look, each is described once for each change."""

from operator import attrgetter
from typing import Any

from logic_engine.world.schema import Field
from world_record.geometry import Box
from worldwright.live.protocol import BODY_FIELDS, CreatureRecord
from worldwright.live.tables import Record, Table, without_nulls
from worldwright.simulation.creature import Creature
from worldwright.simulation.frame import Frame

CREATURES_KEPT = 50_000
_shown_parts = attrgetter("at", "heading", "health", "task.status", "task.reason")
_SHOWN_FIELDS = set(CreatureRecord.model_fields)


class Census:
    """It only remembers answers, so threads may share it without a lock."""

    def __init__(self) -> None:
        self._described: dict[str, tuple[Creature, Record]] = {}
        self._latest: tuple[Frame | None, dict[Box, Table]] = None, {}

    def within(self, frame: Frame, area: Box) -> Table:
        of_frame, tables = self._latest
        if of_frame is not frame:
            self._latest = _, tables = frame, {}
        if area not in tables:
            tables[area] = Table({creature.id: self._record(creature) for creature in frame.within(area)})
        return tables[area]

    def _record(self, creature: Creature) -> Record:
        known = self._described.get(creature.id)
        if known and known[0] is creature:
            return known[1]
        shown = known[1].value if known and _looks_the_same(known[0], creature) else _shown(creature)
        body = {"number": creature.number, **dict(zip(BODY_FIELDS, creature.fields, strict=True))}
        record = Record(creature.id, shown | {"body": body} if creature.alive else shown)
        if len(self._described) >= CREATURES_KEPT:
            self._described.clear()
        self._described[creature.id] = creature, record
        return record


def _looks_the_same(before: Creature, now: Creature) -> bool:
    """True on most ticks of a stride, when only the engine's countdown moves."""
    return (
        before.item is now.item
        and before.fields[Field.MODE] == now.fields[Field.MODE]
        and _shown_parts(before) == _shown_parts(now)
    )


def _shown(creature: Creature) -> dict[str, Any]:
    shown: dict[str, Any] = without_nulls(creature.shown().model_dump(mode="json", include=_SHOWN_FIELDS))
    return shown
