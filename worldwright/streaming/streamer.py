"""Plans and compiles ahead of every viewer, in the background. What falls far behind is released."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from world_record.errors import LimitError, NotFoundError
from world_record.geometry import Cell
from worldwright.streaming.horizons import Viewer, regions_wanted, tiles_wanted

log = logging.getLogger(__name__)

MAX_VIEWERS = 256
VIEWER_LIFETIME_S = 60
MAX_PAUSE_S = 0.5
"""Background work stands back for this long at a time, so that a slow hosted model cannot stop the stream."""
TILES_KEPT_BEHIND = 128
"""Of those that no viewer wants any longer, so that one who turns back finds some kilometres ready."""

Work = Literal["tile", "plan"]
Prepare = Callable[[str, Cell], Collection[Hashable] | None]
"""Makes one tile, or one region's plan, of a world's newest version. It returns the keys that release a tile."""

_HORIZONS = {"tile": tiles_wanted, "plan": regions_wanted}


class ViewerState(Viewer, frozen=True):
    name: str
    tiles_ready: list[Cell]
    tiles_pending: list[Cell] = Field(description="Most urgent first.")
    regions_ready: list[Cell]
    regions_pending: list[Cell]


class StreamingState(BaseModel, frozen=True):
    viewers: list[ViewerState]
    cache_bytes: int = Field(description="Held by the land of all worlds.")
    budget_bytes: int


@dataclass
class _Horizon:
    distances_m: dict[Cell, float] = field(default_factory=dict)
    pending: set[Cell] = field(default_factory=set)

    def move(self, distances_m: dict[Cell, float]) -> None:
        # What was made stays done even if the cache has dropped it: a corridor over budget must not churn for ever.
        self.pending = distances_m.keys() - (self.distances_m.keys() - self.pending)
        self.distances_m = distances_m

    def ready(self) -> list[Cell]:
        return sorted(self.distances_m.keys() - self.pending)

    def queue(self) -> list[Cell]:
        return sorted(self.pending, key=self.distances_m.__getitem__)


@dataclass
class _Watch:
    viewer: Viewer
    seen_at_s: float = 0
    horizons: dict[str, _Horizon] = field(default_factory=lambda: {work: _Horizon() for work in _HORIZONS})

    def state(self, name: str) -> ViewerState:
        tiles, plans = self.horizons["tile"], self.horizons["plan"]
        return ViewerState(
            **self.viewer.model_dump(),
            name=name,
            tiles_ready=tiles.ready(),
            tiles_pending=tiles.queue(),
            regions_ready=plans.ready(),
            regions_pending=plans.queue(),
        )


class Streamer:
    """One thread for each horizon, so that a slow planning model never delays a tile whose plan is there."""

    def __init__(self, *, compile_tile: Prepare, plan_region: Prepare, release: Callable[[Hashable], None]) -> None:
        self._prepare: dict[Work, Prepare] = {"tile": compile_tile, "plan": plan_region}
        self._release = release
        self._held: dict[tuple[str, Cell], Collection[Hashable]] = {}
        self._watches: dict[tuple[str, str], _Watch] = {}
        self._changed = threading.Condition()
        self._workers: list[threading.Thread] = []
        self._running: dict[Work, tuple[str, Cell]] = {}
        self._commands = 0
        self._closed = False

    def watch(self, world_id: str, name: str, viewer: Viewer) -> ViewerState:
        """Adds a viewer or moves it. One that is not heard from for a minute is forgotten."""
        wanted = {work: horizon(viewer) for work, horizon in _HORIZONS.items()}
        with self._changed:
            self._forget_silent()
            if (world_id, name) not in self._watches and len(self._watches) >= MAX_VIEWERS:
                raise LimitError(f"there are already {MAX_VIEWERS} viewers")
            watch = self._watches.setdefault((world_id, name), _Watch(viewer))
            watch.viewer, watch.seen_at_s = viewer, time.monotonic()
            for work, distances_m in wanted.items():
                watch.horizons[work].move(distances_m)
            self._start_workers()
            self._changed.notify_all()
            return watch.state(name)

    def leave(self, world_id: str, name: str) -> None:
        with self._changed:
            self._watches.pop((world_id, name), None)
            self._changed.notify_all()

    def viewers(self, world_id: str) -> list[ViewerState]:
        with self._changed:
            self._forget_silent()
            return [watch.state(name) for (world, name), watch in self._watches.items() if world == world_id]

    def watched(self) -> set[str]:
        """The ids of the worlds that have viewers."""
        with self._changed:
            self._forget_silent()
            return {world_id for world_id, _ in self._watches}

    def refresh(self, world_id: str, tiles: list[Cell]) -> None:
        """After an edit, makes again those of its tiles that a viewer wants, and looks over the plans."""
        with self._changed:
            for horizon in self._horizons(world_id, "tile"):
                horizon.pending |= horizon.distances_m.keys() & tiles
            for horizon in self._horizons(world_id, "plan"):
                horizon.pending = set(horizon.distances_m)
            self._running = {work: job for work, job in self._running.items() if job[0] != world_id}
            self._changed.notify_all()

    @contextmanager
    def standing_back(self) -> Iterator[None]:
        """Leaves the processor to a command while the block runs. The command never waits to enter it."""
        with self._changed:
            self._commands += 1
        try:
            yield
        finally:
            with self._changed:
                self._commands -= 1
                self._changed.notify_all()

    def settle(self, timeout_s: float | None = None) -> bool:
        """Waits until every viewer has all that it wants. False if the time ran out."""
        with self._changed:
            return self._changed.wait_for(lambda: not any(map(self._most_urgent, self._prepare)), timeout_s)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.join()

    def _start_workers(self) -> None:
        if not self._workers:
            for work in self._prepare:
                self._workers.append(threading.Thread(target=self._serve, args=(work,), name=f"{work}s", daemon=True))
                self._workers[-1].start()

    def _serve(self, work: Work) -> None:
        while job := self._take(work):
            try:
                if keys := self._prepare[work](*job):
                    self._hold(job, keys)
            except NotFoundError:
                log.debug("The world %s was deleted under its viewers", job[0])
            except Exception:
                log.exception("Could not make the %s %s of world %s ahead of time", work, job[1], job[0])
            self._finish(work)

    def _hold(self, job: tuple[str, Cell], keys: Collection[Hashable]) -> None:
        """Releases the tile as it was before an edit, and those that were left behind the longest ago."""
        with self._changed:
            wanted = {
                (world_id, cell)
                for (world_id, _), watch in self._watches.items()
                for cell in watch.horizons["tile"].distances_m
            }
            spent = set(self._held.pop(job, ()))
            self._held[job] = keys
            behind = [held for held in self._held if held not in wanted]
            spent.update(*(self._held.pop(held) for held in behind[:-TILES_KEPT_BEHIND]))
            spent.difference_update(*self._held.values())  # forks share tiles, and tiles share a village's layout
        for stale in spent:
            self._release(stale)

    def _take(self, work: Work) -> tuple[str, Cell] | None:
        with self._changed:
            while not self._closed:
                self._changed.wait_for(lambda: not self._commands, MAX_PAUSE_S)
                if job := self._most_urgent(work):
                    self._running[work] = job
                    return job
                self._changed.wait_for(lambda: self._closed or self._most_urgent(work))
            return None

    def _finish(self, work: Work) -> None:
        """Serves every viewer that wanted it, unless an edit came meanwhile."""
        with self._changed:
            if job := self._running.pop(work, None):
                for horizon in self._horizons(job[0], work):
                    horizon.pending.discard(job[1])
            self._changed.notify_all()

    def _most_urgent(self, work: Work) -> tuple[str, Cell] | None:
        needs = [
            (watch.horizons[work].distances_m[cell], world_id, cell)
            for (world_id, _), watch in self._watches.items()
            for cell in watch.horizons[work].pending
        ]
        return min(needs)[1:] if needs else None

    def _horizons(self, world_id: str, work: Work) -> list[_Horizon]:
        return [watch.horizons[work] for (world, _), watch in self._watches.items() if world == world_id]

    def _forget_silent(self) -> None:
        oldest_s = time.monotonic() - VIEWER_LIFETIME_S
        self._watches = {key: watch for key, watch in self._watches.items() if watch.seen_at_s >= oldest_s}
