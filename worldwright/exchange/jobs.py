"""Exports that run in the background of a server. Any process that shares its database can be asked about them."""

import logging
import secrets
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from world_record.errors import ConflictError, LimitError, NotFoundError, StorageError, WorldwrightError
from world_record.store.database import Database
from world_record.store.export_shelf import ExportShelf, ShelvedExport
from world_record.store.log import now_ms
from worldwright.errors import TooManyError
from worldwright.exchange.exporting import Export
from worldwright.exchange.options import ExportJob

log = logging.getLogger(__name__)

WORKERS = 2
MAX_UNFINISHED = 8
MAX_KEPT_BYTES = 4 * 2**30
MAX_KEPT = 64
KEPT_FOR_MS = 3_600_000
HEARTBEAT_S = 0.5
ABANDONED_MS = 60_000
MAX_SIDE_OF_AREA_M = 8_192
MAX_CELLS = 8_192**2
RETRY_AFTER_S = 5
_STOPPED = {"status": "failed", "error": "the server that ran this export has stopped; start it again"}


class _CancelledError(Exception):
    pass


@dataclass
class _Running:
    state: ExportJob
    finished: Future[None] = field(init=False)
    cancelled: bool = False


class ExportJobs:
    """A job is found only under its `owner`, which stands for one person in one world."""

    def __init__(self, database: Database) -> None:
        self._shelf = ExportShelf(database)
        self._running: dict[str, _Running] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="export")
        self._heart = threading.Thread(target=self._beat, name="export-heartbeat", daemon=True)

    def close(self) -> None:
        self._closed.set()
        self._workers.shutdown()
        if self._heart.is_alive():
            self._heart.join()

    def start(self, owner: str, export: Export, idempotency_key: str | None = None) -> ExportJob:
        _check_size(export)
        request = idempotency_key and repr((idempotency_key, export.name, export.options))
        job = _Running(ExportJob(id=secrets.token_hex(12), version=export.frame.version))
        with self._lock:
            is_repeat = any((each.owner, each.request) == (owner, request or "") for each in self._kept())
            if not is_repeat and sum(not each.cancelled for each in self._running.values()) >= MAX_UNFINISHED:
                raise TooManyError(f"{MAX_UNFINISHED} exports are under way; try again shortly", RETRY_AFTER_S)
            state = job.state.model_dump(mode="json")
            shelved = self._shelf.add(ShelvedExport(job.state.id, owner, request, state, now_ms(), finished=False))
            if shelved.id == job.state.id:
                self._running[shelved.id] = job
                job.finished = self._workers.submit(self._run, job, export)
                if self._heart.ident is None:
                    self._heart.start()
        return _state(shelved)

    def state(self, owner: str, job_id: str) -> ExportJob:
        for each in self._kept():
            if (each.id, each.owner) == (job_id, owner):
                return _state(each)
        raise NotFoundError(f"there is no export {job_id[:40]!r}; a finished one is kept for an hour at most")

    def finishing(self, job_id: str) -> Future[None] | None:
        """Of a job that this process is still at."""
        with self._lock:
            return job.finished if (job := self._running.get(job_id)) else None

    def download(self, owner: str, job_id: str) -> tuple[ExportJob, Iterator[bytes]]:
        state = self.state(owner, job_id)
        if state.status != "done":
            raise ConflictError(state.error or f"the export is not done yet: {state.progress:.0%} so far")
        return state, self._shelf.file(job_id)

    def forget(self, owner: str, job_id: str) -> None:
        """Stops it, if it still runs."""
        self._shelf.delete(self.state(owner, job_id).id)
        with self._lock:
            if job := self._running.get(job_id):
                job.cancelled = True

    def _run(self, job: _Running, export: Export) -> None:
        result: dict[str, object] = {"status": "failed"}
        try:
            result = self._written(job, export)
        except _CancelledError:
            result |= _STOPPED
        except WorldwrightError as error:
            result["error"] = str(error)
        except Exception:
            log.exception("An export failed")
            result["error"] = "the server failed on this export; its log has the cause"
        last = job.state.model_copy(update=result | {"finished_at": datetime.now(UTC)})
        try:
            self._shelf.tell(last.id, last.model_dump(mode="json"), finished=True)
        finally:
            with self._lock:
                del self._running[last.id]

    def _written(self, job: _Running, export: Export) -> dict[str, object]:
        def tell(share: float) -> None:
            if job.cancelled or self._closed.is_set():
                raise _CancelledError
            job.state = job.state.model_copy(update={"status": "running", "progress": round(min(share, 0.99), 3)})

        tell(0)
        with tempfile.TemporaryDirectory(prefix="worldwright-export-") as folder:
            output = export.write(Path(folder), tell)
            name, path = output.as_one_file()
            with path.open("rb") as file:
                self._shelf.keep_file(job.state.id, file)
            told = {"file_name": name, "size": path.stat().st_size, "files": list(output.files), "notes": output.notes}
        return {"status": "done", "progress": 1, **told}

    def _beat(self) -> None:
        """Tells the other processes how far each job is, and learns whether one of them has deleted it."""
        while not self._closed.wait(HEARTBEAT_S):
            with self._lock:
                jobs = list(self._running.values())
            for job in jobs:
                with suppress(StorageError):
                    job.cancelled |= not self._shelf.tell(job.state.id, job.state.model_dump(mode="json"))

    def _kept(self) -> list[ShelvedExport]:
        """Deletes the others."""
        kept, kept_bytes = [], 0
        for count, each in enumerate(self._shelf.all()):
            kept_bytes += each.state["size"] or 0
            is_crowded_out = each.finished and count and (kept_bytes > MAX_KEPT_BYTES or count >= MAX_KEPT)
            if is_crowded_out or each.seen_ms < now_ms() - KEPT_FOR_MS:
                self._shelf.delete(each.id)
            else:
                kept.append(each)
        return kept


def _state(shelved: ShelvedExport) -> ExportJob:
    is_abandoned = not shelved.finished and shelved.seen_ms < now_ms() - ABANDONED_MS
    return ExportJob.model_validate(shelved.state | (_STOPPED if is_abandoned else {}))


def _check_size(export: Export) -> None:
    """A server shares its cores and its disk, so it takes less than the command line does."""
    width_m, length_m = export.options.extent_m
    if width_m * length_m > MAX_SIDE_OF_AREA_M**2 or width_m * length_m / export.options.spacing_m**2 > MAX_CELLS:
        raise LimitError(
            f"a server exports as much as a square of {MAX_SIDE_OF_AREA_M:,} m, or of as many samples; "
            "`worldwright export` and `worldwright bake` take more"
        )
