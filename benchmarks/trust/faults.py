"""A full disk, a database restart and a hanging model: each must give a clear error, and then mend by itself.

    python -m benchmarks.trust.faults [--model-timeout 30] [--small-disk FOLDER]

The world is playing throughout. The disk is made full by a limit on the size of the server's files (Linux). With
`--small-disk`, a folder on a filesystem of under 1 GB, both databases are put there and it is really filled.
"""

import argparse
import os
import resource
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import worldwright
from assistant.decision import Decision
from benchmarks.trust.databases import SORTS, throwaway
from benchmarks.trust.servers import PATIENCE_S, Answer, Line, Server
from tests.postgres import running_postgres
from tests.stand_in import Reply, running_stand_in

SMALL_DISK_BYTES = 10**9
NOTES = {f"note{number}": os.urandom(200).hex() for number in range(20)}
Fault = Callable[[Server], AbstractContextManager[object]]


class Finding(NamedTuple):
    error: Answer
    error_after_s: float
    mended_after_s: float
    is_whole: bool
    """Whether the world holds exactly what was acknowledged."""


def _until(attempt: Callable[[], Answer], is_wanted: Callable[[Answer], bool]) -> tuple[Answer, float]:
    """The first such answer, and how long that request took."""
    deadline = time.monotonic() + 2 * PATIENCE_S
    while (started := time.monotonic()) < deadline:
        if is_wanted(answer := attempt()):
            return answer, time.monotonic() - started
        time.sleep(0.02)
    raise TimeoutError(f"the last answer was {answer}")


def endure(db: str, server: Server, fault: Fault, *, by_command: bool = False) -> Finding:
    with worldwright.Studio(db) as studio:
        world_id = studio.create("Trial", preset="blank").id
    versions: list[int] = []
    with closing(Line(server.port, world_id)) as line:

        def write() -> Answer:
            """One that failed is sent again under its key, as a client would."""
            key, at = str(len(versions)), [len(versions), 0]
            if by_command:
                answer = line.post("/commands", key, text="build a tower here", context={"cursor": at})
            else:
                answer = line.post(
                    "/edits", key, edits=[{"op": "create", "kind": "sign", "at": at, "attributes": NOTES}]
                )
            versions.extend([answer.body["version"]] if answer.status == 200 else [])
            return answer

        line.post("/play")
        _until(write, lambda answer: answer.status == 200)
        with fault(server):
            error, error_after_s = _until(write, lambda answer: answer.status != 200)
        ended = time.monotonic()
        _until(write, lambda answer: answer.status == 200)
        tick = line.get().body["tick"]
        _until(line.get, lambda answer: answer.status == 200 and answer.body["tick"] > tick)
        mended_after_s, paused = time.monotonic() - ended, line.post("/pause").body
    with worldwright.Studio(db) as studio:
        world = studio.get(world_id)
        stored = world.land().sources.features.objects(limit=10**6)
        is_whole = versions == list(range(1, len(stored) + 1)) and (world.version, world.tick) == (
            len(stored),
            paused["tick"],
        )
    return Finding(error, error_after_s, mended_after_s, is_whole)


@contextmanager
def _files_cannot_grow(server: Server) -> Iterator[None]:
    pid = server.process.pid or 0
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (2**16, before[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def _filled(folder: Path) -> Iterator[None]:
    with tempfile.TemporaryFile(dir=folder, buffering=0) as ballast:
        with suppress(OSError):
            for _ in range(SMALL_DISK_BYTES // 4096):
                ballast.write(bytes(4096))
        yield


def full_disk(db: str, small_disk: Path | None = None) -> Finding:
    with Server(db) as server:
        return endure(db, server, (lambda _: _filled(small_disk)) if small_disk else _files_cannot_grow)


def database_restart(*settings: str) -> Finding:
    with running_postgres(*settings) as postgres, Server(postgres.url) as server:

        @contextmanager
        def down(_: Server) -> Iterator[None]:
            postgres.stop()
            yield
            postgres.start()

        return endure(postgres.url, server, down)


def hanging_model(db: str, timeout_s: float) -> Finding:
    tower = Decision.from_labels([("create", ""), ("thing", "a tower"), ("place.at", "here")])
    with running_stand_in() as model:

        def answer(_: object) -> Reply:
            return Reply(tower.model_dump_json())

        @contextmanager
        def hanging(_: Server) -> Iterator[None]:
            model.answer = lambda _: model.closing.wait() and Reply(status=500)
            yield
            model.answer = answer

        model.answer = answer
        with Server(db, model.environment, model="openai/stand-in", model_timeout=timeout_s) as server:
            return endure(db, server, hanging, by_command=True)


def _report(title: str, finding: Finding) -> None:
    print(f"{title}: {finding.error.status} after {finding.error_after_s:.2f} s, {finding.error.body['detail']!r}")
    print(
        f"  edits and play went on {finding.mended_after_s:.2f} s after the fault; whole: {finding.is_whole}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model-timeout", type=float, default=30)
    parser.add_argument("--small-disk", type=Path)
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > SMALL_DISK_BYTES:
        parser.error("--small-disk is going to be filled, so it must be a filesystem of under 1 GB")
    with throwaway("sqlite") as db:
        _report("sqlite, files at their size limit", full_disk(db))
        _report("a hanging model", hanging_model(db, options.model_timeout))
    _report("postgresql, crashed and restarted", database_restart())
    for sort in SORTS if options.small_disk else ():
        tempfile.tempdir = str(options.small_disk)
        with throwaway(sort) as db:
            _report(f"{sort}, a full disk", full_disk(db, options.small_disk))


if __name__ == "__main__":
    main()
