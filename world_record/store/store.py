"""Everything that can be read from the record or written to it. Each write is one short transaction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection, select

from world_record.draft import Draft
from world_record.errors import ConflictError
from world_record.features import Change
from world_record.geometry import Point
from world_record.recipe import Recipe
from world_record.store import log, receipts, tables, timeline, worlds
from world_record.store.database import Database
from world_record.store.kind_log import KindLog
from world_record.store.log import Cause, Entry, Json, Stacks, Step
from world_record.store.previews import Previews
from world_record.store.projection import StoredFeatures, project
from world_record.store.receipts import AlreadyAnsweredError, Ticket
from world_record.store.shelf import Shelf
from world_record.store.timeline import Passage, Timeline
from world_record.store.worlds import WorldRow


class StaleError(ConflictError):
    """The world changed after a write was worked out."""


class Store:
    def __init__(self, location: str | Path) -> None:
        self.database = Database(location)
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

    def reverts(
        self, world: WorldRow, draft: Draft, action: Literal["undo", "redo"], count: int, cause: Cause
    ) -> list[Step]:
        """Works out up to `count` undos or redos in a fresh draft of the world. Writes nothing to the database."""
        steps: list[Step] = []
        stacks = self._stacks(world, world.version)
        while len(steps) < count and (target := stacks.next_undo if action == "undo" else stacks.next_redo):
            changes = []
            for patch in draft.base.patches(target):
                present = draft.get(patch.id)
                changes.append(Change(present, patch.inverse().applied_to(present)))
                draft.write(patch.id, changes[-1].after)
            steps.append(Step(action, cause, changes, reverts=target))
            stacks = self._stacks(world, target - 1)
        return steps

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
        steps and the world is no longer at `world.version`.
        """

        def write(connection: Connection) -> Json:
            present = worlds.read_world(connection, world.id, lock=True)
            receipts.keep_answer(self.database, connection, ticket, answer)
            if steps and present.version != world.version:
                raise StaleError(f"the world moved on from version {world.version} to {present.version}")
            for version, step in enumerate(steps, start=world.version + 1):
                log.append(connection, world.key, version, present.tick, step)
                project(connection, world.key, version, step.changes)
                worlds.update_world(connection, world.key, version=version)
            if memory:
                self._remember(connection, world, *memory)
            return answer

        return self._write_once(write) if steps or ticket or memory else answer

    def pass_time(self, world_id: str, passage: Passage, ticket: Ticket | None = None) -> WorldRow:
        """Stores ticks, all or nothing. Raises StaleError if the world is no longer at the first of them."""
        with self.database.writing() as connection:
            present = worlds.read_world(connection, world_id, lock=True)
            if present.tick != passage.first:
                raise StaleError(f"the world was stepped from tick {passage.first} to {present.tick} meanwhile")
            receipts.keep_answer(self.database, connection, ticket, {"version": present.version, "tick": passage.last})
            timeline.append(self.database, connection, present.key, passage)
            worlds.update_world(connection, present.key, tick=passage.last)
        return replace(present, tick=passage.last)

    def _stacks(self, world: WorldRow, version: int) -> Stacks:
        with self.database.reading() as connection:
            return log.read_stacks(connection, world.key, version)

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
