"""Copies of a whole database. A backup is a SQLite file, whichever sort it was taken from or goes into."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, Boolean, Connection, MetaData, Table, Text, cast, column, func, select, table

from world_record.errors import ConflictError, InputError, StorageError
from world_record.store.database import Database
from world_record.store.log import now_ms
from world_record.store.tables import attendance, export_parts, exports, kinds, worlds
from world_record.store.tenure import Tenure

ROWS_AT_ONCE = 500
_LEFT_OUT_TABLES = ("alembic_version", attendance.name, exports.name, export_parts.name)
_LEFT_OUT_COLUMNS = {worlds.name: set(Tenure._fields), kinds.name: {"key"}}

Progress = Callable[[int, int], None]
"""It is told how many rows are copied, and of how many."""


def back_up(location: str | Path, path: Path, *, replace: bool = False, progress: Progress | None = None) -> int:
    """Copies one moment of the database, while others go on writing. Returns how many worlds it holds."""
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"cannot write {path}: " + ("it is a folder" if path.is_dir() else "its folder is missing"))
    with closing(Database(location)) as source, tempfile.TemporaryDirectory(".part", ".", path.parent) as folder:
        if source.url.get_backend_name() == "sqlite" and Path(str(source.url.database)).resolve() == path.resolve():
            raise InputError(f"{path} is the database itself; give the backup another name")
        if path.exists() and not replace:
            raise ConflictError(f"{path} is there already; give another name, or --replace")
        draft = Path(folder, path.name)
        draft.touch(0o600)
        with closing(Database(draft)) as copy:
            with copy.reading() as writer:
                writer.exec_driver_sql("PRAGMA journal_mode = DELETE")
            with source.snapshot() as reader, copy.writing() as writer:
                if not (count := _count_worlds(reader)):
                    raise InputError(f"the database {source} holds no worlds; is it the right one?")
                _copy(_tables(writer), reader, writer, progress)
        draft.replace(path)
    return count


def restore(location: str | Path, path: Path, *, replace: bool = False, progress: Progress | None = None) -> int:
    """Makes the database what the backup holds, all or nothing, also under running servers. Returns how many worlds."""
    with _opened(path) as backup, backup.reading() as reader, closing(Database(location)) as target:
        tables = _tables(reader)
        with target.writing(alone=True) as writer:
            is_postgres = writer.dialect.name == "postgresql"
            if is_postgres:
                # Writers lock their world first, so in this order they drain rather than deadlock.
                for each in (worlds, *tables):
                    writer.exec_driver_sql(f'LOCK TABLE "{each.name}" IN EXCLUSIVE MODE')
            if (held := _count_worlds(writer)) and not replace:
                raise ConflictError(f"the database {target} holds worlds ({held:,}); to lose them, add --replace")
            # Kinds only ever add up, because running processes keep those that they have learned.
            for each in reversed([each for each in tables if each.name != kinds.name]):
                writer.execute(each.delete())
            _copy(tables, reader, writer, progress)
            writer.execute(worlds.update().values(era=now_ms(), passages=now_ms()))
            if is_postgres:
                _advance_sequences(tables, writer)
            return _count_worlds(writer)


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    """A checked copy, so that the backup stays as it is when its schema is brought up to date."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "backup.db")
        try:
            original = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
            with closing(original), closing(sqlite3.connect(draft)) as copy:
                original.backup(copy)
                (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
                copy.execute("SELECT version_num, recipe FROM alembic_version, worlds LIMIT 1")
        except sqlite3.Error as error:
            raise InputError(f"{path} is not a whole backup made by `worldwright backup`: {error}") from None
        if verdict != "ok":
            raise InputError(f"the backup {path} is damaged: {verdict.splitlines()[-1]}")
        try:
            backup = Database(draft)
        except StorageError as error:
            raise InputError(str(error).replace(f"database sqlite:///{draft}", f"backup {path}")) from None
        with closing(backup):
            yield backup


def _tables(sqlite: Connection) -> list[Table]:
    """Read from the file, so that no table can be forgotten. Parents come first."""
    found = MetaData()
    found.reflect(sqlite)
    return [each for each in found.sorted_tables if each.name not in _LEFT_OUT_TABLES]


def _copy(tables: Sequence[Table], reader: Connection, writer: Connection, progress: Progress | None) -> None:
    total, done = sum(reader.scalar(select(func.count()).select_from(each)) or 0 for each in tables), 0
    for each in tables:
        kept = [part for part in each.c if part.name not in _LEFT_OUT_COLUMNS.get(each.name, ())]
        # JSON travels as the text that it is, and only truth values differ between the two sorts of database.
        target = table(each.name, *(column(part.name, Boolean if _is(part, Boolean) else None) for part in kept))
        query = select(*(cast(part, Text).label(part.name) if _is(part, JSON) else part for part in kept))
        query = query.order_by(*each.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
        for rows in reader.execute(query).mappings().partitions():
            writer.execute(target.insert(), [dict(row) for row in rows])
            done += len(rows)
            if progress:
                progress(done, total)


def _is(part: Any, sort: type) -> bool:
    return isinstance(part.type, sort)


def _count_worlds(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(worlds).where(~worlds.c.hidden)) or 0


def _advance_sequences(tables: Sequence[Table], postgres: Connection) -> None:
    for each in tables:
        if (key := each.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(each.name, key.name)
            postgres.execute(select(func.setval(sequence, func.greatest(func.max(key), func.nextval(sequence)))))
