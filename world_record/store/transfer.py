"""Copies all the worlds of a small database into another, in one transaction."""

import secrets
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Table, select

from world_record.errors import ConflictError
from world_record.store import tables
from world_record.store.database import Database
from world_record.store.worlds import ID_BYTES

ROWS_AT_ONCE = 1_000
_LARGE_ROWS_AT_ONCE = {tables.entries: 100, tables.checkpoints: 10, tables.weights: 1, tables.height_blocks: 50}
_OF_A_WORLD = (
    tables.entries, tables.features, tables.cells, tables.runs, tables.checkpoints, tables.reports,
    tables.named_checkpoints, tables.weights,
)  # fmt: skip

Row = dict[str, Any]


def transfer(source: Database, target: Database, name: str | None, new_kinds: Sequence[Row]) -> list[str]:
    """Returns the worlds' ids, which stay as they were unless they are taken. `name` is for the first world."""
    with source.reading() as reader, target.writing(alone=True) as writer:
        if new_kinds:
            writer.execute(tables.kinds.insert(), new_kinds)
        for shelf in (tables.answers, tables.plans, tables.height_blocks):
            for rows in _batches(reader, shelf):
                writer.execute(target.insert(shelf).on_conflict_do_nothing(), rows)
                if shelf is tables.answers:
                    _check_answers(writer, rows)
        keys, ids = _copy_worlds(reader, writer, name)
        for rows in _batches(reader, tables.lineage):
            pairs = [row | {"world": keys[row["world"]], "source": keys[row["source"]]} for row in rows]
            writer.execute(tables.lineage.insert(), pairs)
        for table in _OF_A_WORLD:
            for rows in _batches(reader, table):
                writer.execute(table.insert(), _rekeyed(rows, keys))
    return ids


def _batches(reader: Connection, table: Table) -> Iterator[list[Row]]:
    """In the order of the keys, which in some tables is the order in which things happened."""
    result = reader.execute(select(table).order_by(*table.primary_key)).mappings()
    return ([dict(row) for row in rows] for rows in result.partitions(_LARGE_ROWS_AT_ONCE.get(table, ROWS_AT_ONCE)))


def _rekeyed(rows: list[Row], keys: dict[int, int]) -> list[Row]:
    for row in rows:
        row["world"] = keys[row["world"]]
        row.pop("key", None)
    return rows


def _check_answers(writer: Connection, rows: list[Row]) -> None:
    wanted = {row["key"]: row["value"] for row in rows}
    held = writer.execute(select(tables.answers).where(tables.answers.c.key.in_(wanted)))
    if {row.key: row.value for row in held} != wanted:
        raise ConflictError(
            "a world in this database has the same seed and planning model, and the model answered it differently, so "
            "the land would not come back as it was; restore the archive into another database"
        )


def _copy_worlds(reader: Connection, writer: Connection, name: str | None) -> tuple[dict[int, int], list[str]]:
    worlds, keys, ids = tables.worlds, dict[int, int](), dict[str, str]()
    for row in (row for rows in _batches(reader, worlds) for row in rows):
        is_taken = writer.scalar(select(worlds.c.key).where(worlds.c.id == row["id"]))
        ids[row["id"]] = secrets.token_hex(ID_BYTES) if is_taken else row["id"]
        row |= {
            "id": ids[row["id"]],
            "parent": ids.get(row["parent"]),
            "name": row["name"] if keys else name or row["name"],
        }
        old_key = row.pop("key")
        keys[old_key] = writer.execute(worlds.insert().returning(worlds.c.key), row).scalar_one()
    return keys, list(ids.values())
