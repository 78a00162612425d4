"""Who does the pieces: this process, or Dask's workers. The results are the same."""

import logging
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from itertools import islice
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from world_record.errors import InputError
from worldwright.errors import BakeError

if TYPE_CHECKING:
    from distributed import Client

LOOPBACK = "127.0.0.1"
CONNECT_S = 10
WAITING_PER_THREAD = 2
"""Pieces are handed out a few at a time, so that results cannot pile up in the cluster."""
_LOCAL_SETTINGS = {
    "distributed.worker.profile.enabled": False,
    "distributed.worker.use-file-locking": False,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}

Result = TypeVar("Result")


class Crew(Protocol):
    def do(self, tasks: Mapping[str, Callable[[], Result]]) -> Iterator[tuple[str, Result]]:
        """Each task's name and result, in any order. A task may be run more than once."""


class Alone:
    def do(self, tasks: Mapping[str, Callable[[], Result]]) -> Iterator[tuple[str, Result]]:
        return ((name, task()) for name, task in tasks.items())


class Cluster:
    def __init__(self, client: "Client") -> None:
        self.client: Any = client

    def do(self, tasks: Mapping[str, Callable[[], Result]]) -> Iterator[tuple[str, Result]]:
        from distributed import KilledWorker, as_completed

        waiting, names = iter(tasks.items()), dict[Any, str]()
        running: Any = as_completed(loop=self.client.loop)  # type: ignore[no-untyped-call]
        try:
            while True:
                room = WAITING_PER_THREAD * max(1, sum(self.client.nthreads().values())) - len(names)
                for name, task in islice(waiting, max(room, 0)):
                    names[future := self.client.submit(task, pure=False)] = name
                    running.add(future)
                if not names:
                    return
                future = next(running)
                yield names[future], future.result()
                del names[future]
        except KilledWorker:
            raise BakeError(f"every worker that tried the piece {names[future]} died; try smaller pieces") from None
        except (OSError, CancelledError) as error:
            raise BakeError(f"the cluster failed ({error}); the same command goes on from here") from error


def has_dask() -> bool:
    return find_spec("distributed") is not None


@contextmanager
def hired(workers: int = 0, scheduler: str | None = None) -> Iterator[Crew]:
    """A running scheduler's cluster, or so many worker processes on this machine, or with neither this process."""
    if not (workers or scheduler):
        yield Alone()
        return
    if not has_dask():
        raise InputError('workers need Dask: pip install "worldwright[dask]", or bake in this process with --workers 0')
    with ExitStack() as stack:
        yield Cluster(stack.enter_context(_joined(scheduler) if scheduler else _started(workers)))


def _joined(scheduler: str) -> Any:
    from distributed import Client

    try:
        client: Any = Client(scheduler, timeout=CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise BakeError(f"no Dask scheduler answers at {scheduler[:200]}: {error}") from None
    if not client.nthreads():
        logging.getLogger(__name__).warning("The scheduler has no workers yet; waiting for one")
    return client


@contextmanager
def _started(workers: int) -> Iterator[Any]:
    """Dask's defaults would listen on every interface. These keep all of it on loopback."""
    import dask
    from distributed import Client, LocalCluster

    with tempfile.TemporaryDirectory() as folder, dask.config.set({**_LOCAL_SETTINGS, "temporary-directory": folder}):
        cluster = LocalCluster(  # type: ignore[no-untyped-call]
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            host=LOOPBACK,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},
            silence_logs=logging.CRITICAL,
        )
        with cluster, Client(cluster, set_as_default=False) as client:  # type: ignore[no-untyped-call]
            yield client
