"""Keeps SQLite's write-ahead log short.

SQLite's own checkpoints never wait, so under readers that overlap they never finish and the log grows without end.
Ours hold the write lock, which also keeps clear of the checkpoint race in releases before 3.51.3.
"""

import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError
from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

LIMIT_BYTES = 4 * 2**20
PRAGMAS = ("wal_autocheckpoint = 0", f"journal_size_limit = {LIMIT_BYTES}")
READERS_WAIT_MS = 250
RETRY_S = 1.0
"""While a long read such as a backup holds the log, writers wait for it only this often."""
SWITCH_WAIT_S = 30


class WriteAheadLog:
    def __init__(self, database_path: str) -> None:
        self._path = Path(f"{Path(database_path).resolve()}-wal")
        self._retry_at = 0.0

    @retry(
        retry=retry_if_exception(lambda error: "locked" in str(error)),
        stop=stop_after_delay(SWITCH_WAIT_S),
        wait=wait_random(0, 0.05),
        reraise=True,
    )
    def begin(self, connection: Connection) -> None:
        """Readers then never wait for a writer. The switch ignores the busy timeout, hence the retries."""
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def trim(self, connection: Connection) -> None:
        """After a commit, which stands whatever happens here."""
        with suppress(OSError, DBAPIError):
            if self._path.stat().st_size > LIMIT_BYTES and time.monotonic() >= self._retry_at:
                self._retry_at = time.monotonic() + RETRY_S
                patience_ms = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {READERS_WAIT_MS}")
                try:
                    if not connection.exec_driver_sql("PRAGMA wal_checkpoint(RESTART)").scalar():
                        self._retry_at = 0
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience_ms}")
