"""Keeps a team's kinds in the database, so that its worlds open anywhere, and in this process's catalogue."""

import threading
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import bindparam, select

from world_record.catalogue import KINDS, Kind
from world_record.errors import InputError
from world_record.store.database import Database
from world_record.store.tables import features, kinds
from world_record.team_kinds import as_entry, define_kinds

_SINCE = select(kinds).where(kinds.c.key > bindparam("seen")).order_by(kinds.c.key)
_WORDING = {"words", "groups"}


class KindLog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._seen = 0
        self._stored: dict[str, Any] = {}
        self._guard = threading.Lock()
        self.catch_up()

    def catch_up(self) -> None:
        """Learns what has been added since the last call, by any process."""
        with self._database.reading() as connection:
            rows = connection.execute(_SINCE, {"seen": self._seen}).all()
        with self._guard:
            for row in rows:
                if row.key > self._seen:
                    (KINDS[row.name],) = define_kinds({row.name: row.entry})
                    self._seen, self._stored[row.name] = row.key, row.entry

    def add(self, entries: Mapping[str, Any]) -> list[Kind]:
        """All or nothing. Adding what is already there changes nothing."""
        self.catch_up()
        defined = define_kinds(entries)
        for kind in defined:
            self._check_unused_if_reshaped(kind)
        if rows := self.news(defined):
            with self._database.writing(alone=True) as connection:
                connection.execute(kinds.insert(), rows)
            self.catch_up()
        return defined

    def entries(self) -> dict[str, Any]:
        """All that the database holds, by name."""
        self.catch_up()
        return dict(self._stored)

    def news(self, defined: Iterable[Kind]) -> list[dict[str, Any]]:
        """The rows that it would take to hold these too."""
        rows = [{"name": kind.name, "entry": as_entry(kind)} for kind in defined]
        return [row for row in rows if self._stored.get(str(row["name"])) != row["entry"]]

    def _check_unused_if_reshaped(self, kind: Kind) -> None:
        if not is_reshaped(kind):
            return
        with self._database.reading() as connection:
            if connection.scalar(select(features.c.key).where(features.c.kind == kind.name).limit(1)):
                raise InputError(
                    f"the entry {kind.name!r}: worlds already hold this kind and must stay as they are, so only its "
                    "`words` can change; give the new shape a new name"
                )


def is_reshaped(kind: Kind) -> bool:
    """Whether the catalogue has a kind of this name that differs in more than words."""
    known = KINDS.get(kind.name, kind)
    return known.model_dump(exclude=_WORDING) != kind.model_dump(exclude=_WORDING)
