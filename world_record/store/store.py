"""Everything that can be read from the record or written to it. Each write is one short transaction."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection, select

from world_record.errors import ConflictError
from world_record.geometry import Point
from world_record.recipe import Recipe
from world_record.store import log, receipts, tables, timeline, worlds
from world_record.store.attendance import Attendance
from world_record.store.database import Database
from world_record.store.kind_log import KindLog
from world_record.store.log import Entry, Json, Step, now_ms
from world_record.store.previews import Previews
from world_record.store.projecting import project
from world_record.store.projection import StoredFeatures
from world_record.store.receipts import AlreadyAnsweredError, Ticket
from world_record.store.shelf import Shelf
from world_record.store.tenure import LAPSE_MS, Claim
from world_record.store.timeline import Passage, Timeline
from world_record.store.worlds import WorldRow


class StaleError(ConflictError):
    """The world changed after a write was worked out."""


class Store:
    def __init__(self, location: str | Path) -> None:
        self.database = Database(location)
        self.process = secrets.token_hex(8)
        """What the others that share the database know this store by."""
        self.attendance = Attendance(self.database, self.process)
        self.plans = Shelf(self.database, tables.plans)
        self.answers = Shelf(self.database, tables.answers)
        self.previews = Previews(self.database)
        self.kinds = KindLog(self.database)
        self.timeline = Timeline(self.database)

    def close(self) -> None:
        self.database.close()

    def world(self, world_id: str) -> WorldRow:
        with self.database.reading() as connection:
            world = worlds.read_world(connection, world_id)
        self.kinds.catch_up()  # after the version is read, so that every kind in that version is known
        return world

    def worlds(self, *, after_key: int = 0, limit: int | None = None, name: str | None = None) -> list[WorldRow]:
        """Oldest first."""
        with self.database.reading() as connection:
            return worlds.list_worlds(connection, after_key, limit, name)

    def features(self, world: WorldRow, version: int | None = None) -> StoredFeatures:
        return StoredFeatures(self.database, world.key, world.checked(version))

    def history(self, world: WorldRow, first: int, last: int) -> list[Entry]:
        with self.database.reading() as connection:
            return log.read_entries(connection, world.key, min(first, world.version + 1), min(last, world.version))

    def designer_position(self, world: WorldRow, version: int) -> Point | None:
        with self.database.reading() as connection:
            return log.read_position(connection, world.key, version)

    def memory(self, world: WorldRow, conversation: str) -> Json | None:
        table = tables.conversations
        query = select(table.c.memory).where(table.c.world == world.key, table.c.name == conversation)
        with self.database.reading() as connection:
            memory: Json | None = connection.scalar(query)
        return memory

    def first_answer(self, ticket: Ticket | None) -> Json | None:
        if ticket is None:
            return None
        with self.database.reading() as connection:
            return receipts.first_answer(connection, ticket)

    def ticks_left(self, ticket: Ticket) -> int | None:
        with self.database.reading() as connection:
            return receipts.ticks_left(connection, ticket)

    def create(self, name: str, recipe: Recipe, ticket: Ticket | None = None) -> WorldRow:
        return self._add_world(lambda connection: worlds.insert_world(connection, name, recipe), ticket)

    def fork(
        self,
        parent: WorldRow,
        name: str,
        version: int | None = None,
        tick: int | None = None,
        ticket: Ticket | None = None,
    ) -> WorldRow:
        moment = self.timeline.moment(parent, version, tick)

        def insert(connection: Connection) -> WorldRow:
            fork = worlds.insert_fork(connection, parent, name, *moment)
            timeline.inherit(connection, parent.key, fork)
            return fork

        return self._add_world(insert, ticket)

    def hide(self, world_id: str, ticket: Ticket | None = None) -> None:
        """Its rows stay, because forks read them."""

        def write(connection: Connection) -> Json:
            receipts.keep_answer(self.database, connection, ticket, {})
            worlds.update_world(connection, worlds.read_world(connection, world_id, lock=True).key, hidden=True)
            return {}

        self._write_once(write)

    def commit(
        self,
        world: WorldRow,
        steps: Sequence[Step],
        answer: Json,
        *,
        ticket: Ticket | None = None,
        memory: tuple[str, Json] | None = None,
    ) -> Json:
        """Appends the steps and keeps the answer and a conversation's memory, all or nothing.

        Returns the answer that counts: the first one, if the ticket was used before. Raises StaleError if there are
        steps and the world is no longer at `world.version`, or is reserved by another process.
        """

        def write(connection: Connection) -> Json:
            present = worlds.read_world(connection, world.id, lock=True)
            receipts.keep_answer(self.database, connection, ticket, answer)
            if steps and (present.version, present.tenure.era) != (world.version, world.tenure.era):
                raise StaleError(f"the world moved on from version {world.version} to {present.version}")
            if steps and present.tenure.is_reserved_from(self.process):
                raise StaleError("another process is about to change the world")
            if steps:
                log.append(connection, world.key, world.version, present.tick, steps)
                numbered = enumerate(steps, start=world.version + 1)
                changes = [(version, change) for version, step in numbered for change in step.changes]
                project(self.database, connection, world.key, changes)
                worlds.update_world(connection, world.key, version=world.version + len(steps), reserved_by=None)
            if memory:
                self._remember(connection, world, *memory)
            return answer

        return self._write_once(write) if steps or ticket or memory else answer

    def reserve(self, world_id: str, for_s: float) -> bool:
        """Keeps other processes' commits out until this one's next. False if one of them has reserved the world."""
        with self.database.writing() as connection:
            present = worlds.read_world(connection, world_id, lock=True)
            if present.tenure.is_reserved_from(self.process):
                return False
            until_ms = now_ms() + round(1000 * for_s)
            worlds.update_world(connection, present.key, reserved_by=self.process, reserved_until_ms=until_ms)
        return True

    def pass_time(self, world_id: str, passage: Passage, claim: Claim) -> WorldRow:
        """Stores ticks, all or nothing. Raises StaleError if another process has stored any since, or owns the tick."""
        with self.database.writing() as connection:
            present = worlds.read_world(connection, world_id, lock=True)
            if (present.tick, present.tenure.passages) != (passage.first, claim.passages):
                raise StaleError(f"the world was stepped from tick {passage.first} to {present.tick} meanwhile")
            if present.tenure.is_kept_from(self.process):
                raise StaleError("another process owns the world's tick")
            if claim.ticket and claim.ticks_left:
                receipts.note_ticks_left(self.database, connection, claim.ticket, claim.ticks_left)
            else:
                answer = {"version": present.version, "tick": passage.last}
                receipts.keep_answer(self.database, connection, claim.ticket, answer)
            timeline.append(self.database, connection, present.key, passage)
            tenure = present.tenure.after(self.process, claim)
            worlds.update_world(connection, present.key, tick=passage.last, **tenure._asdict())
        return replace(present, tick=passage.last, tenure=tenure, playing=tenure.is_playing)

    def ask_for_tick(self, world: WorldRow) -> None:
        """Its keeper hands it over with the next ticks that it stores."""
        table = tables.worlds
        unasked = table.update().where(table.c.key == world.key, table.c.wanted_by.is_(None))
        with self.database.writing() as connection:
            connection.execute(unasked.values(wanted_by=self.process))

    def set_playing(self, world_id: str, playing: bool) -> None:
        with self.database.writing() as connection:
            key = worlds.read_world(connection, world_id, lock=True).key
            worlds.update_world(connection, key, plays_until_ms=now_ms() + LAPSE_MS if playing else 0)

    def _remember(self, connection: Connection, world: WorldRow, conversation: str, memory: Json) -> None:
        insert = self.database.insert(tables.conversations).values(world=world.key, name=conversation, memory=memory)
        connection.execute(insert.on_conflict_do_update(index_elements=["world", "name"], set_={"memory": memory}))

    def _add_world(self, insert: Callable[[Connection], WorldRow], ticket: Ticket | None) -> WorldRow:
        def write(connection: Connection) -> Json:
            world = insert(connection)
            answer = {"id": world.id, "version": world.version, "tick": world.tick}
            receipts.keep_answer(self.database, connection, ticket, answer)
            return answer

        as_made = self._write_once(write)
        return replace(self.world(as_made["id"]), **as_made)

    def _write_once(self, write: Callable[[Connection], Json]) -> Json:
        try:
            with self.database.writing() as connection:
                return write(connection)
        except AlreadyAnsweredError as repeat:
            return repeat.answer
