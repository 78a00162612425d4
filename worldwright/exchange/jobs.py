"""Exports that run in the background of a server, and wait in a temporary folder to be fetched."""

import logging
import secrets
import shutil
import tempfile
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from world_record.errors import ConflictError, LimitError, NotFoundError, WorldwrightError
from worldwright.access.errors import TooManyError
from worldwright.exchange.exporting import Export
from worldwright.exchange.options import ExportJob

log = logging.getLogger(__name__)

WORKERS = 2
MAX_UNFINISHED = 8
MAX_KEPT_BYTES = 4 * 2**30
MAX_KEPT = 64
KEPT_FOR = timedelta(hours=1)
MAX_SIDE_OF_AREA_M = 8_192
MAX_CELLS = 8_192**2
RETRY_AFTER_S = 5


class _CancelledError(Exception):
    pass


@dataclass
class _Job:
    owner: str
    key: str | None
    state: ExportJob
    finished: Future[None] = field(init=False)
    download: Path | None = None
    cancelled: bool = False


class ExportJobs:
    """A job is found only under its `owner`, which stands for one person in one world."""

    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}
        self._lock = threading.RLock()
        self._workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="export")
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def close(self) -> None:
        with self._lock:
            for job in list(self._jobs.values()):
                self._drop(job)
        self._workers.shutdown()
        if self._folder:
            self._folder.cleanup()

    def start(self, owner: str, export: Export, idempotency_key: str | None = None) -> ExportJob:
        _check_size(export)
        key = idempotency_key and repr((idempotency_key, export.name, export.options))
        with self._lock:
            self._make_room()
            for job in self._jobs.values():
                if key and (job.owner, job.key) == (owner, key):
                    return job.state
            if sum(job.state.finished_at is None for job in self._jobs.values()) >= MAX_UNFINISHED:
                raise TooManyError(f"{MAX_UNFINISHED} exports are under way; try again shortly", RETRY_AFTER_S)
            self._folder = self._folder or tempfile.TemporaryDirectory(prefix="worldwright-exports-")
            job = _Job(owner, key, ExportJob(id=secrets.token_hex(12), version=export.frame.version))
            job.finished = self._workers.submit(self._run, job, export, Path(self._folder.name, job.state.id))
            self._jobs[job.state.id] = job
            return job.state

    def state(self, owner: str, job_id: str) -> ExportJob:
        return self._job(owner, job_id).state

    def finished(self, owner: str, job_id: str) -> Future[None]:
        return self._job(owner, job_id).finished

    def download(self, owner: str, job_id: str) -> tuple[str, Path]:
        job = self._job(owner, job_id)
        if not (job.state.file_name and job.download):
            raise ConflictError(job.state.error or f"the export is not done yet: {job.state.progress:.0%} so far")
        return job.state.file_name, job.download

    def forget(self, owner: str, job_id: str) -> None:
        """Stops it, if it still runs."""
        with self._lock:
            self._drop(self._job(owner, job_id))

    def _job(self, owner: str, job_id: str) -> _Job:
        with self._lock:
            self._make_room()
            job = self._jobs.get(job_id)
        if job is None or job.owner != owner:
            raise NotFoundError(f"there is no export {job_id[:40]!r}; a finished one is kept for an hour at most")
        return job

    def _run(self, job: _Job, export: Export, folder: Path) -> None:
        def tell(share: float) -> None:
            if job.cancelled:
                raise _CancelledError
            job.state = job.state.model_copy(update={"status": "running", "progress": round(min(share, 0.99), 3)})

        result: dict[str, object] = {"status": "failed"}
        try:
            tell(0)
            folder.mkdir()
            output = export.write(folder, tell)
            name, job.download = output.as_one_file()
            result = {"status": "done", "progress": 1, "file_name": name, "size": job.download.stat().st_size}
            result |= {"files": list(output.files), "notes": output.notes}
        except _CancelledError:
            pass
        except WorldwrightError as error:
            result["error"] = str(error)
        except Exception:
            log.exception("An export failed")
            result["error"] = "the server failed on this export; its log has the cause"
        with self._lock:
            job.state = job.state.model_copy(update=result | {"finished_at": datetime.now(UTC)})
            if job.cancelled or job.state.status == "failed":
                shutil.rmtree(folder, ignore_errors=True)

    def _make_room(self) -> None:
        kept_bytes, oldest = 0, datetime.now(UTC) - KEPT_FOR
        for count, job in enumerate(reversed(list(self._jobs.values()))):
            kept_bytes += job.state.size or 0
            finished_at = job.state.finished_at
            if finished_at and (finished_at < oldest or kept_bytes > MAX_KEPT_BYTES or count >= MAX_KEPT):
                self._drop(job)

    def _drop(self, job: _Job) -> None:
        job.cancelled = True
        del self._jobs[job.state.id]
        if job.state.finished_at and job.download:
            shutil.rmtree(job.download.parent, ignore_errors=True)


def _check_size(export: Export) -> None:
    """A server shares its cores and its disk, so it takes less than the command line does."""
    width_m, length_m = export.options.extent_m
    if width_m * length_m > MAX_SIDE_OF_AREA_M**2 or width_m * length_m / export.options.spacing_m**2 > MAX_CELLS:
        raise LimitError(
            f"a server exports as much as a square of {MAX_SIDE_OF_AREA_M:,} m, or of as many samples; "
            "`worldwright export` and `worldwright bake` take more"
        )
