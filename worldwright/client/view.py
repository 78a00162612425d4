"""A live world as one client knows it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from world_record.geometry import Box
from worldwright.live.protocol import TABLES, CreatureRecord, ObjectRecord, ViewerRecord
from worldwright.live.tables import merged

Row = TypeVar("Row", bound=BaseModel)


class Rows(Mapping[str, Row]):
    """A table whose records become models only when they are looked at."""

    def __init__(self, model: type[Row], table: Mapping[str, Any]) -> None:
        self._model, self._table = model, table

    def __getitem__(self, key: str) -> Row:
        return self._model.model_validate(self._table[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return repr(dict(self))


@dataclass(frozen=True)
class View:
    """It never changes."""

    tick: int
    version: int
    playing: bool
    area: Box
    ack: int
    left: int
    avatar: str | None
    tables: Mapping[str, Mapping[str, Any]] = field(repr=False)
    """The protocol's four tables, as JSON."""
    predicted: bool = False
    """Whether the client has worked some of it out, ahead of the server."""

    @classmethod
    def of(cls, snapshot: Mapping[str, Any], avatar: str | None) -> Self:
        return cls(**_header(snapshot), avatar=avatar, tables={name: snapshot[name] for name in TABLES})

    def after(self, delta: Mapping[str, Any]) -> Self:
        tables = {name: merged(table, delta[name]) if name in delta else table for name, table in self.tables.items()}
        return replace(self, **_header(delta), tables=tables)

    @property
    def creatures(self) -> Mapping[str, CreatureRecord]:
        return Rows(CreatureRecord, self.tables["creatures"])

    @property
    def objects(self) -> Mapping[str, ObjectRecord]:
        return Rows(ObjectRecord, self.tables["objects"])

    @property
    def viewers(self) -> Mapping[str, ViewerRecord]:
        return Rows(ViewerRecord, self.tables["viewers"])

    @property
    def me(self) -> CreatureRecord | None:
        """None for a spectator."""
        return self.creatures.get(self.avatar or "")


def _header(update: Mapping[str, Any]) -> dict[str, Any]:
    return {name: update[name] for name in ("tick", "version", "playing", "ack", "left")} | {
        "area": Box(*update["area"])
    }
