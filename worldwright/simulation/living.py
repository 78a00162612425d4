"""A world's present: the one simulation of it that this process steps, plays and stores."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from logic_engine.world import TICKS_A_SECOND, Action
from world_record.errors import StorageError
from world_record.geometry import Point
from world_record.store.receipts import AlreadyAnsweredError, Ticket
from world_record.store.store import StaleError, Store
from world_record.store.timeline import Checkpoint
from world_record.store.worlds import WorldRow
from worldwright.simulation.frame import Frame
from worldwright.simulation.journal import Inputs, Journal
from worldwright.simulation.moment import Moment
from worldwright.simulation.past import Past
from worldwright.simulation.rules import Rules
from worldwright.simulation.simulation import Simulation

if TYPE_CHECKING:
    from worldwright.streaming.lands import Lands

CHECKPOINT_TICKS = 30 * TICKS_A_SECOND
"""Counting only ticks in which something happened."""
SLICE_S = 0.05
"""How long a step keeps edits waiting."""
SAVE_S = 1.0

Listener = Callable[[Frame], None]
Steer = Callable[[Frame], Mapping[str, int]]


class Living:
    """Safe to share between threads. Reading never waits for a tick."""

    frame: Frame
    _simulation: Simulation
    _journal: Journal
    _arrived: Moment | None
    """The moment that the last tick led to, before any edit or visit."""
    _checkpointed: tuple[int, int]
    """The work done and the version at the last checkpoint. Until one of them changes, no other is needed."""

    def __init__(self, store: Store, lands: "Lands", world: WorldRow, engine: str) -> None:
        self.engine = engine
        self.steer: Steer | None = None
        """Asked before every tick, of a step too, what the avatars do."""
        self._store, self._lands, self._id = store, lands, world.id
        self._listeners: list[Listener] = []
        self._lock, self._queue, self._stepping = threading.Lock(), threading.Lock(), threading.Lock()
        self._closed = False
        self._restore(world)

    def listen(self, listener: Listener) -> Callable[[], None]:
        """It is given every new frame, and must return at once. Returns the function that ends this."""
        self._listeners = [*self._listeners, listener]

        def stop() -> None:
            self._listeners = [each for each in self._listeners if each is not listener]

        return stop

    def present(self, world: WorldRow) -> Frame:
        """A frame at least as new as the row."""
        frame = self.frame
        if frame.tick >= world.tick and frame.version >= world.version:
            return frame
        if frame.tick >= world.tick and self._lock.locked():
            return Frame(*self._past(world).caught_up(frame.moment, frame.habitat, world.version))
        return self.refresh()

    def refresh(self) -> Frame:
        """Takes in what other processes have edited or stepped."""
        with self._turn():
            self._follow(self._store.world(self._id))
            return self.frame

    def join(
        self,
        name: str | None,
        at: Point,
        kind: str = "villager",
        *,
        designer: bool = False,
        attributes: Mapping[str, Any] | None = None,
    ) -> str:
        """Puts an avatar on the nearest free ground, and returns its id."""
        with self._turn():
            self._follow(self._store.world(self._id))
            avatar_id = self._simulation.join(name, at, kind, designer=designer, attributes=attributes)
            self._visit(Inputs(joined=self._simulation.frame.creatures[avatar_id].item))
            return avatar_id

    def leave(self, avatar_id: str) -> None:
        with self._turn():
            if avatar_id in self.frame.avatars:
                self._simulation.leave(avatar_id)
                self._visit(Inputs(left=avatar_id))

    def tick(self, actions: Mapping[str, int] | None = None) -> Frame:
        """One tick, with an Action for each avatar that does something. Ticks are stored once a second."""
        with self._turn():
            with self._running():
                self._stride(1, actions or {})
            if self._journal.last - self._journal.first >= TICKS_A_SECOND:
                self._save()
            return self.frame

    def step(self, ticks: int, ticket: Ticket | None = None, progress: Callable[[int], None] | None = None) -> WorldRow:
        """Returns once the ticks are stored. Edits and live ticks take their turns in between."""
        with self._stepping:
            stored, unsaved, saved_at = 0, 0, time.monotonic()
            while not (answer := self._store.first_answer(ticket)):
                with self._turn():
                    if self._closed:
                        raise StorageError("the database was closed during the step; the ticks so far are kept")
                    if not unsaved:
                        self._follow(self._store.world(self._id))
                    unsaved += self._slice(ticks - stored - unsaved)
                    is_done = stored + unsaved == ticks
                    if is_done or time.monotonic() > saved_at + SAVE_S:
                        world = self._save(checkpoint=is_done, ticket=ticket if is_done else None)
                        if world and is_done:
                            return world
                        stored, unsaved, saved_at = stored + (unsaved if world else 0), 0, time.monotonic()
                if progress:
                    progress(stored + unsaved)
            return replace(self._store.world(self._id), **answer)

    def save(self) -> None:
        with self._turn():
            self._save(checkpoint=True)

    def close(self) -> None:
        self._closed = True
        self.save()

    @contextmanager
    def standing_still(self, *, checkpoint: bool = False) -> Iterator[None]:
        """Stores the ticks so far and holds the next, so that what is written meanwhile belongs to the present tick."""
        with self._turn():
            self._save(checkpoint=checkpoint)
            yield
            self._is_behind = True
            if self._listeners:
                self._follow(self._store.world(self._id))

    @contextmanager
    def _turn(self) -> Iterator[None]:
        # Whoever waits for the lock holds the queue, so a step cannot take the lock straight back.
        with self._queue:
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def _running(self) -> Iterator[None]:
        """A tick that fails leaves the world at the tick before it."""
        if self._is_behind:
            self._follow(self._store.world(self._id))
        try:
            yield
        except BaseException:
            if (broken := self._simulation.frame) is not self.frame:
                self._journal.reports += [each for each in broken.reports if each.tick <= self._journal.last]
            self._arrived = None
            self._save()
            self._restore(self._store.world(self._id))
            raise
        self._publish()
        self._arrived = self.frame.moment

    def _slice(self, most: int) -> int:
        first, ends_at = self._simulation.now, time.monotonic() + SLICE_S
        with self._running():
            while self._simulation.now < first + most and (self._simulation.now == first or time.monotonic() < ends_at):
                self._stride(first + most - self._simulation.now, {})
        return self._simulation.now - first

    def _stride(self, most: int, actions: Mapping[str, int]) -> None:
        simulation = self._simulation
        if self.steer and self.frame.avatars:
            self._publish()
            most, actions = 1, {**self.steer(self.frame), **actions}
        actions = {avatar_id: int(Action(action)) for avatar_id, action in actions.items() if action}
        stride = simulation.stride(most, actions)
        self._journal.note_stride(
            stride, self.frame.version, simulation.rules.signature if stride.worked else "", actions
        )
        if stride.worked and simulation.worked % CHECKPOINT_TICKS == 0:
            self._checkpoint(simulation.moment, kept=True)

    def _checkpoint(self, moment: Moment, *, kept: bool) -> None:
        engine = self._simulation.rules.signature if moment.worked != self._checkpointed[0] else ""
        self._journal.checkpoints.append(Checkpoint(moment.tick, engine, moment.encoded(), kept))
        self._checkpointed = moment.worked, moment.version

    def _visit(self, visit: Inputs) -> None:
        self._journal.note_visit(self.frame.version, visit)
        self._publish()

    def _save(self, *, checkpoint: bool = False, ticket: Ticket | None = None) -> WorldRow | None:
        """None if there was nothing to store, or if another process stepped first, whose ticks then count."""
        arrived = self._arrived
        if checkpoint and arrived and (arrived.worked, arrived.version) != self._checkpointed:
            self._checkpoint(arrived, kept=False)
        if not (self._journal or ticket):
            return None
        try:
            world = self._store.pass_time(self._id, self._journal.passage(), ticket)
        except (StaleError, AlreadyAnsweredError):
            self._restore(self._store.world(self._id))
            return None
        self._journal = Journal(world.tick)
        self._follow(world)
        return world

    def _follow(self, world: WorldRow) -> None:
        self._is_behind = False
        if world.tick != self._journal.first:
            self._restore(world)
        elif world.version > self.frame.version:
            self._past(world).catch_up(self._simulation, world.version)
            self._publish()

    def _restore(self, world: WorldRow) -> None:
        self._simulation = (
            self._past(world).restore(world.version, world.tick, Rules(self.engine), exactly=False).copy()
        )
        self._journal, self._is_behind = Journal(world.tick), False
        self._arrived = None
        self._checkpointed = self._simulation.worked, -1
        self._publish()

    def _publish(self) -> None:
        if self._simulation.frame is vars(self).get("frame"):
            return
        self.frame = self._simulation.frame
        self._journal.reports += self.frame.reports
        for listener in self._listeners:
            listener(self.frame)

    def _past(self, world: WorldRow) -> Past:
        return Past(self._store, self._lands, world)
