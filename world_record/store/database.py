"""Opens a database, brings its schema up to date, and gives out transactions."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Table, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, DBAPIError, InterfaceError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from world_record.errors import StorageError
from world_record.store.engines import BUSY_TIMEOUT_S, make_engine
from world_record.store.engines import compact_json as compact_json
from world_record.store.write_ahead import WriteAheadLog

ADVISORY_LOCK = 0x776F726C64
"""Any number will do for PostgreSQL's advisory lock, so long as every process uses the same."""


class Database:
    """SQLite or PostgreSQL, named by a SQLAlchemy URL or by the path of a SQLite file."""

    def __init__(self, location: str | Path) -> None:
        self._cleanup = ExitStack()
        self.url = self._resolve(str(location))
        self._is_sqlite = self.url.get_backend_name() == "sqlite"
        # SQLite's own lock makes waiting writers poll; this one lets the threads of a process queue.
        self._write_queue = threading.Lock()
        self._log = WriteAheadLog(str(self.url.database))
        self.engine = make_engine(self.url)
        self._cleanup.callback(self.engine.dispose)
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def __str__(self) -> str:
        secrets = [name for name in self.url.query if "password" in name.lower()]
        return self.url.difference_update_query(secrets).render_as_string(hide_password=True)

    def close(self) -> None:
        self._cleanup.close()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection outside any transaction: what a committed version holds never changes."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            if (
                not isinstance(error, OperationalError | InterfaceError | InternalError)
                and type(error) is not DatabaseError
            ):
                raise
            cause = str(error.orig).strip().partition("\n")[0]
            cause += "; is its disk full?" if cause == "disk I/O error" else ""
            raise StorageError(f"the database {self} cannot be used: {cause}") from error
        except PoolTimeoutError as error:
            raise self._too_busy() from error

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection that sees one moment of the whole database, however long it is held. Writers go on."""
        with self.reading() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield connection

    @contextmanager
    def writing(self, *, alone: bool = False) -> Iterator[Connection]:
        """One transaction, durable once the block has ended. Those that ask to be `alone` run one at a time."""
        with self._in_the_queue(), self.reading() as connection:
            # A deferred SQLite transaction that reads and then writes fails at once if another process wrote between.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self._is_sqlite else "BEGIN")
            if alone and not self._is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
            yield connection
            connection.commit()
            if self._is_sqlite:
                self._log.trim(connection)

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that can say what to do on a conflict."""
        return sqlite.insert(table) if self._is_sqlite else postgresql.insert(table)

    @contextmanager
    def _in_the_queue(self) -> Iterator[None]:
        with ExitStack() as queue:
            if self._is_sqlite:
                if not self._write_queue.acquire(timeout=BUSY_TIMEOUT_S):
                    raise self._too_busy()
                queue.callback(self._write_queue.release)
            yield

    def _too_busy(self) -> StorageError:
        return StorageError(f"the database {self} has been too busy to answer for {BUSY_TIMEOUT_S} s")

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
                if found is None:  # so that the file shrinks again when an export's download is deleted
                    connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")
                self._log.begin(connection)
        if found == revisions[0]:
            return
        with self.writing(alone=True) as connection:
            config.attributes["connection"] = connection
            with _ALEMBIC:
                command.upgrade(config, "head")


_ALEMBIC = threading.Lock()  # it keeps the running migration in module globals
