"""How connections to each sort of database are set up."""

import json
import sqlite3
from functools import partial
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import ArgumentError

from world_record.errors import StorageError
from world_record.store import write_ahead

BUSY_TIMEOUT_S = 30
STALLED_S = 20
"""PostgreSQL ends a transaction that has been left open for this long, so that a frozen process blocks nobody."""
_SQLITE_POOL = {"pool_size": 32, "max_overflow": 32}
# Four processes fit in PostgreSQL's usual hundred connections.
_POSTGRES_POOL = {"pool_size": 20, "max_overflow": 4}
_POSTGRES_PATIENCE = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}

compact_json = partial(json.dumps, separators=(",", ":"))


def make_engine(url: URL) -> Engine:
    options: dict[str, Any] = {"json_serializer": compact_json, "pool_use_lifo": True, "pool_timeout": BUSY_TIMEOUT_S}
    # Transactions are begun by hand: SQLite's driver would leave DDL outside them, and psycopg forgets its prepared
    # statements at the rollback that would end every read.
    options["isolation_level"] = "AUTOCOMMIT"
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": BUSY_TIMEOUT_S}, **_SQLITE_POOL, **options)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    patience = {name: value for name, value in _POSTGRES_PATIENCE.items() if name not in url.query}
    try:
        engine = create_engine(url, connect_args=patience, pool_pre_ping=True, **_POSTGRES_POOL, **options)
    except (ImportError, ArgumentError) as error:
        raise StorageError('PostgreSQL needs its driver: pip install "worldwright[postgres]"') from error
    event.listen(engine, "connect", _prepare_postgres)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("foreign_keys = ON", "synchronous = FULL", *write_ahead.PRAGMAS):
        connection.execute(f"PRAGMA {pragma}")


def _prepare_postgres(connection: Any, _record: object) -> None:
    limits = f"SET lock_timeout = '{BUSY_TIMEOUT_S}s'; SET idle_in_transaction_session_timeout = '{STALLED_S}s'"
    connection.cursor().execute(limits)
    connection.commit()
