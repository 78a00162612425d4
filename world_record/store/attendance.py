"""How the processes that watch one world know of each other, and of each other's viewers."""

from typing import NamedTuple

from sqlalchemy import bindparam, select

from world_record.store.database import Database
from world_record.store.log import now_ms
from world_record.store.tables import attendance, worlds

HEARTBEAT_S = 2.0
ABSENT_MS = 8_000
"""A process that has been silent for this long counts as dead."""
FORGOTTEN_MS = 120_000

_OTHERS = select(attendance.c.process, attendance.c.seen_ms, attendance.c.seats).where(
    attendance.c.world == bindparam("world"),
    attendance.c.process != bindparam("me"),
    attendance.c.seen_ms > bindparam("since"),
)
_IN_PLAY = select(worlds.c.id).where(worlds.c.plays_until_ms > bindparam("now"), ~worlds.c.hidden)


class Attendee(NamedTuple):
    process: str
    seen_ms: int
    seats: str | None
    """None for a server that only stands by."""

    @property
    def is_alive(self) -> bool:
        return self.seen_ms > now_ms() - ABSENT_MS


class Attendance:
    def __init__(self, database: Database, process: str) -> None:
        self._database, self._process = database, process

    def others(self, world_id: str) -> list[Attendee]:
        asked = {"world": world_id, "me": self._process, "since": now_ms() - FORGOTTEN_MS}
        with self._database.reading() as connection:
            return [Attendee(*row) for row in connection.execute(_OTHERS, asked)]

    def worlds_in_play(self) -> list[str]:
        with self._database.reading() as connection:
            return list(connection.scalars(_IN_PLAY, {"now": now_ms()}))

    def attend(self, world_id: str, seats: str | None = None, *, leaving: bool = False) -> None:
        """The seats of a process that is `leaving` stay for others to take over."""
        values = {"seen_ms": now_ms() - (ABSENT_MS if leaving else 0), "seats": seats}
        insert = self._database.insert(attendance).values(world=world_id, process=self._process, **values)
        with self._database.writing() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["world", "process"], set_=values))
            if leaving:
                connection.execute(attendance.delete().where(attendance.c.seen_ms < now_ms() - FORGOTTEN_MS))
