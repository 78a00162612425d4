"""Creatures as viewers are sent them. However many look, each is described once for each change."""

from functools import lru_cache
from operator import attrgetter
from typing import Any

from logic_engine.world.schema import Field
from world_record.geometry import Box
from worldwright.live.protocol import BODY_FIELDS, CreatureRecord
from worldwright.live.tables import Record, Table, difference, encode, without_nulls
from worldwright.simulation.creature import Creature
from worldwright.simulation.frame import Frame

CREATURES_KEPT = 50_000
POSES_KEPT = 16
_MODE = int(Field.MODE)
_pose_parts = attrgetter("heading", "health", "task.status", "task.reason")
_SHOWN_FIELDS = set(CreatureRecord.model_fields)


class Census:
    """It only remembers answers, so threads may share it without a lock."""

    def __init__(self) -> None:
        self._described: dict[str, _Description] = {}
        self._latest: tuple[Frame | None, dict[Box, Table]] = None, {}

    def within(self, frame: Frame, area: Box) -> Table:
        of_frame, tables = self._latest
        if of_frame is not frame:
            self._latest = _, tables = frame, {}
        if area not in tables:
            if len(self._described) >= CREATURES_KEPT:
                self._described = {}
            described, records = self._described, {}
            for creature in frame.within(area):
                known = described.get(creature_id := creature.item.id)
                if known is None or known.creature is not creature:
                    known = described[creature_id] = _Description(creature, known)
                records[creature_id] = known
            tables[area] = Table(records)
        return tables[area]


class _Description(Record):
    """On most ticks of a stride only the engine's countdown moves, so the rest is shared with the one before."""

    __slots__ = ("_pose", "_poses", "_shown", "creature")

    def __init__(self, creature: Creature, before: "_Description | None") -> None:
        super().__init__(creature.item.id, None)
        self.creature = creature
        self._pose = creature.fields[_MODE], creature.at == creature.item.at, _pose_parts(creature)
        before = before if before and before.creature.item is creature.item else None
        self._poses: dict[Any, dict[str, Any]] = before._poses if before and len(before._poses) < POSES_KEPT else {}
        if before and before._pose == self._pose and before.creature.at == creature.at:
            self._shown: dict[str, Any] = before._shown
            return
        if self._pose not in self._poses:
            self._poses[self._pose] = without_nulls(creature.shown().model_dump(mode="json", include=_SHOWN_FIELDS))
        self._shown = self._poses[self._pose] | {"at": list(map(float, creature.at))}

    @property
    def value(self) -> dict[str, Any]:
        creature = self.creature
        return (
            self._shown | {"body": {"number": creature.number, **_body(creature.fields)}}
            if creature.alive
            else self._shown
        )

    def _patch(self, old: Record | None) -> str:
        if isinstance(old, _Description) and old._shown is self._shown and self.creature.alive:
            return _body_patch(old.creature.fields, self.creature.fields)
        return super()._patch(old)


def _body(fields: tuple[int, ...]) -> dict[str, int]:
    return dict(zip(BODY_FIELDS, fields, strict=True))


@lru_cache(maxsize=8_192)
def _body_patch(old: tuple[int, ...], new: tuple[int, ...]) -> str:
    return "" if old == new else encode({"body": difference(_body(old), _body(new))})
