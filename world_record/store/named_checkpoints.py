"""Names that designers give to moments of a world."""

from typing import Any

from sqlalchemy import Connection, select

from world_record.errors import ConflictError, LimitError, NotFoundError
from world_record.store.database import Database
from world_record.store.tables import named_checkpoints as table

MAX_CHECKPOINTS = 2_000

Row = dict[str, Any]


def folded(name: str) -> str:
    return " ".join(name.casefold().split())


class NamedCheckpoints:
    """Of one world. Names that differ only in letter case or spacing are the same."""

    def __init__(self, database: Database, world_key: int) -> None:
        self._database, self._key = database, world_key

    def rows(self) -> list[Row]:
        """In the order of their moments."""
        query = select(table).where(table.c.world == self._key).order_by(*table.c["version", "tick", "created_ms"])
        with self._database.reading() as connection:
            return [dict(row) for row in connection.execute(query).mappings()]

    def get(self, name: str) -> Row:
        rows = self.rows()
        if found := next((row for row in rows if row["folded"] == folded(name)), None):
            return found
        known = ", ".join(repr(row["name"]) for row in rows[-10:]) or "none"
        raise NotFoundError(f"no checkpoint is named {name[:80]!r}; this world has {known}")

    def add(self, row: Row, *, replace: bool) -> None:
        if len(self.rows()) >= MAX_CHECKPOINTS:
            raise LimitError(f"a world has at most {MAX_CHECKPOINTS:,} checkpoints; delete some")
        insert = self._database.insert(table).values(world=self._key, folded=folded(row["name"]), **row)
        if replace:
            insert = insert.on_conflict_do_update(index_elements=["world", "folded"], set_=row)
        else:
            insert = insert.on_conflict_do_nothing()
        with self._database.writing() as connection:
            is_added = connection.execute(insert.returning(table.c.name)).first()
        if not is_added:
            taken = self.get(row["name"])
            raise ConflictError(f"version {taken['version']} is already named {taken['name']!r}; ask to replace it")

    def delete(self, name: str) -> None:
        named = table.c.folded == self.get(name)["folded"]
        with self._database.writing() as connection:
            connection.execute(table.delete().where(table.c.world == self._key, named))


def hand_down(connection: Connection, parent_key: int, fork_key: int, version: int, tick: int) -> None:
    """A fork starts with the names of the moments that it has lived through."""
    query = select(table).where(table.c.world == parent_key, table.c.version <= version, table.c.tick <= tick)
    if rows := [{**row, "world": fork_key} for row in connection.execute(query).mappings()]:
        connection.execute(table.insert(), rows)
