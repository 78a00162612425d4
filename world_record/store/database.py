"""Opens a database, brings its schema up to date, and gives out transactions."""

import json
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, DBAPIError, InterfaceError, OperationalError
from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

from world_record.errors import StorageError

BUSY_TIMEOUT_S = 30
CONNECT_TIMEOUT_S = 10
POOL_SIZE = 8
POOL_OVERFLOW = 56
ADVISORY_LOCK = 0x776F726C64
"""Any number will do for PostgreSQL's advisory lock, so long as every process uses the same."""

compact_json = partial(json.dumps, separators=(",", ":"))


class Database:
    """SQLite or PostgreSQL, named by a SQLAlchemy URL or by the path of a SQLite file."""

    def __init__(self, location: str | Path) -> None:
        self._cleanup = ExitStack()
        self.url = self._resolve(str(location))
        self._is_sqlite = self.url.get_backend_name() == "sqlite"
        # SQLite's own lock makes waiting writers poll; this one lets the threads of a process queue.
        self._write_queue: AbstractContextManager[Any] = threading.Lock() if self._is_sqlite else nullcontext()
        self.engine = _engine(self.url)
        self._cleanup.callback(self.engine.dispose)
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def __str__(self) -> str:
        return self.url.render_as_string(hide_password=True)

    def close(self) -> None:
        self._cleanup.close()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection outside any transaction: what a committed version holds never changes."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            if not isinstance(error, OperationalError | InterfaceError) and type(error) is not DatabaseError:
                raise
            cause = str(error.orig).strip().partition("\n")[0]
            raise StorageError(f"the database {self} cannot be used: {cause}") from error

    @contextmanager
    def writing(self, *, alone: bool = False) -> Iterator[Connection]:
        """One transaction, durable once the block has ended. Those that ask to be `alone` run one at a time."""
        with self._write_queue, self.reading() as connection:
            # A deferred SQLite transaction that reads and then writes fails at once if another process wrote between.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self._is_sqlite else "BEGIN")
            if alone and not self._is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
            yield connection
            connection.commit()

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that can say what to do on a conflict."""
        return sqlite.insert(table) if self._is_sqlite else postgresql.insert(table)

    def _resolve(self, location: str) -> URL:
        try:
            url = make_url(location) if "://" in location else URL.create("sqlite", database=location)
        except (ArgumentError, ValueError) as error:
            raise StorageError("the database must be a SQLAlchemy URL or the path of a SQLite file") from error
        if url.drivername in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "postgresql":
            return url
        if url.get_backend_name() != "sqlite":
            raise StorageError(f"worlds are kept in SQLite or PostgreSQL, not in {url.get_backend_name()}")
        if url.database in (None, "", ":memory:"):
            # Threads cannot share a database in memory, so a throwaway file stands in for it.
            return url.set(database=f"{self._cleanup.enter_context(tempfile.TemporaryDirectory())}/worlds.db")
        path = Path(str(url.database)).expanduser()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"cannot make the folder {path.parent}: {error.strerror}") from error
        return url.set(database=str(path))

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "migrations:")
        revisions = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        with self.reading() as connection:
            found = MigrationContext.configure(connection).get_current_revision()
            if found is not None and found not in revisions:
                raise StorageError(
                    f"the database {self} is from a newer release (schema {found}); upgrade Worldwright to open it"
                )
            if self._is_sqlite:
                _use_write_ahead_log(connection)
        if found == revisions[0]:
            return
        with self.writing(alone=True) as connection:
            config.attributes["connection"] = connection
            with _ALEMBIC:
                command.upgrade(config, "head")


_ALEMBIC = threading.Lock()  # it keeps the running migration in module globals


def _engine(url: URL) -> Engine:
    options: dict[str, Any] = {"json_serializer": compact_json, "pool_size": POOL_SIZE, "max_overflow": POOL_OVERFLOW}
    # Transactions are begun by hand: SQLite's driver would leave DDL outside them, and psycopg forgets its prepared
    # statements at the rollback that would end every read.
    options["isolation_level"] = "AUTOCOMMIT"
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": BUSY_TIMEOUT_S}, **options)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    try:
        return create_engine(url, connect_args={"connect_timeout": CONNECT_TIMEOUT_S}, pool_pre_ping=True, **options)
    except (ImportError, ArgumentError) as error:
        raise StorageError('PostgreSQL needs its driver: pip install "psycopg[binary]"') from error


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")


@retry(
    retry=retry_if_exception(lambda error: "locked" in str(error)),
    stop=stop_after_delay(BUSY_TIMEOUT_S),
    wait=wait_random(0, 0.05),
    reraise=True,
)
def _use_write_ahead_log(connection: Connection) -> None:
    """Readers then never wait for a writer. The switch ignores the busy timeout, hence the retries."""
    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
