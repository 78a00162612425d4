"""A world's present, as threads and processes step and play it in turn."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from logic_engine.world import TICKS_A_SECOND, Action
from world_record.errors import NotFoundError, StorageError
from world_record.geometry import Point
from world_record.store.receipts import Ticket
from world_record.store.store import Store
from world_record.store.worlds import WorldRow
from worldwright.metrics import TICK_SECONDS
from worldwright.simulation.frame import Frame
from worldwright.simulation.journal import Inputs
from worldwright.simulation.present import Present

if TYPE_CHECKING:
    from worldwright.streaming.lands import Lands

CHECKPOINT_TICKS = 30 * TICKS_A_SECOND
"""Counting only ticks in which something happened."""
SLICE_S = 0.05
"""How long a step keeps edits waiting."""
SAVE_S = 1.0
ASK_AGAIN_S = 0.01


class Living(Present):
    """Safe to share between threads. Reading never waits for a tick."""

    def __init__(self, store: Store, lands: "Lands", world: WorldRow, engine: str) -> None:
        self._lock, self._queue, self._stepping = threading.Lock(), threading.Lock(), threading.Lock()
        self._closed = self._is_behind = False
        super().__init__(store, lands, world, engine)

    @property
    def is_keeper(self) -> bool:
        return self.row.tenure.keeper == self._store.process

    @property
    def is_playing(self) -> bool:
        return self.row.tenure.is_playing or (self.is_keeper and self.row.tenure.plays_until_ms > 0)

    def present(self, world: WorldRow) -> Frame:
        """A frame at least as new as the row."""
        if self.is_abreast_of(world):
            frame = self.frame
            if frame.version >= world.version:
                return frame
            if self._lock.locked():
                return Frame(*self._past(world).caught_up(frame.moment, frame.habitat, world.version))
        return self.refresh()

    def refresh(self) -> Frame:
        """Takes in what other processes have edited or stepped."""
        with self._turn():
            self._take_in()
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
        while True:
            with self._own_turn():
                avatar_id = self._simulation.join(name, at, kind, designer=designer, attributes=attributes)
                if self._visit(Inputs(joined=self._simulation.frame.creatures[avatar_id].item)):
                    return avatar_id

    def leave(self, avatar_id: str) -> None:
        while avatar_id in self.frame.avatars:
            with self._own_turn():
                self._simulation.leave(avatar_id)
                self._visit(Inputs(left=avatar_id))

    def tick(self, actions: Mapping[str, int] | None = None) -> Frame:
        """One tick, with an Action for each avatar that does something. Ticks are stored once a second."""
        with self._turn():
            if self._is_behind or self._is_lost:
                self._take_in()
            self._tick(actions or {})
            return self.frame

    def beat(self) -> None:
        """A fifteenth of a second of live play: it runs a tick, follows the process that does, or takes over."""
        with self._turn():
            tenure = self._take_in().tenure
            if not self.is_keeper:
                if tenure.is_playing and not tenure.is_kept_from(self._store.process):
                    self._save(always=True)
            elif not self._owed and (tenure.wanted_by or not self.is_playing):
                self._save(checkpoint=True, always=True)
            elif self._is_due:  # first, so that time stands still while it cannot be stored
                self._save(always=True)
            if self.is_keeper and self.is_playing:
                with TICK_SECONDS.time():
                    self._tick({})

    def step(self, ticks: int, ticket: Ticket | None = None, progress: Callable[[int], None] | None = None) -> WorldRow:
        """Returns once the ticks are stored. Edits, live ticks and other processes take their turns in between."""
        with self._stepping, self._owing(ticks, ticket):
            while True:
                with self._own_turn():
                    if ticket and not self._unsaved:
                        # The same request may be under way in another process, or have been cut short by a crash.
                        if answer := self._store.first_answer(ticket):
                            return replace(self.row, **answer)
                        self._owed = self._store.ticks_left(ticket) or self._owed
                    self._slice()
                    if not self._owed:
                        if self._save(checkpoint=True):
                            return self.row
                    elif self._is_due or not self.is_keeper:
                        self._save()
                if progress:
                    progress(ticks - self._owed)

    def take_over(self) -> None:
        """Returns once every tick so far is stored, by whichever process ran it. If the world plays, it plays here."""
        is_saved = False
        while not is_saved:
            with self._own_turn():
                is_saved = self._save(checkpoint=True, always=True)

    def save(self) -> None:
        """Without a host, it also gives up the tick."""
        with self._turn():
            self._save(checkpoint=True, always=self.is_keeper)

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
                with suppress(StorageError):  # the write stands, and viewers hear of it on a later beat
                    self._take_in()

    @property
    def _is_due(self) -> bool:
        return time.monotonic() > self._saved_at + SAVE_S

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
    def _own_turn(self) -> Iterator[None]:
        """A turn in which no other process keeps the tick. One that does hands it over, or else its lease runs out."""
        while True:
            with self._turn():
                if self._closed:
                    raise StorageError("the database was closed meanwhile; the ticks so far are kept")
                world = self._take_in()
                if not world.tenure.is_kept_from(self._store.process):
                    yield
                    return
            if world.tenure.wanted_by is None:
                self._store.ask_for_tick(world)
            time.sleep(ASK_AGAIN_S)

    @contextmanager
    def _owing(self, ticks: int, ticket: Ticket | None) -> Iterator[None]:
        """A step that fails keeps the ticks that it had stored, and no others."""
        with self._turn():
            self._owed, self._ticket = ticks, ticket
        try:
            yield
        finally:
            with self._turn():
                self._is_lost |= self._unsaved > 0
                self._owed, self._unsaved, self._ticket = 0, 0, None
                if self.is_keeper and not self.host:
                    with suppress(StorageError, NotFoundError):  # the lease runs out by itself
                        self._save(always=True)

    @contextmanager
    def _running(self) -> Iterator[None]:
        """A tick that fails leaves the world at the tick before it."""
        self._unedited = None
        try:
            yield
        except BaseException:
            if (broken := self._simulation.frame) is not self.frame:
                self._journal.reports += [each for each in broken.reports if each.tick <= self._journal.last]
            self._arrived = None
            try:
                self._save()
            finally:
                self._is_lost = True
            self._take_in()
            raise
        self._publish()
        self._arrived = self.frame.moment

    def _take_in(self) -> WorldRow:
        world = super()._take_in()
        self._is_behind = False
        return world

    def _tick(self, actions: Mapping[str, int]) -> None:
        with self._running():
            self._stride(1, actions)
        if self._journal.last - self._journal.first >= TICKS_A_SECOND or (self.host and self.host.has_guests):
            self._save()

    def _slice(self) -> None:
        ends_at = time.monotonic() + SLICE_S
        with self._running():
            while self._owed:
                ticks = self._stride(self._owed, {})
                self._owed, self._unsaved = self._owed - ticks, self._unsaved + ticks
                if time.monotonic() > ends_at:
                    break

    def _stride(self, most: int, actions: Mapping[str, int]) -> int:
        simulation, host = self._simulation, self.host
        if host and self.frame.avatars:
            self._publish()
            most, actions = 1, {**host.steer(self.frame), **actions}
        actions = {avatar_id: int(Action(action)) for avatar_id, action in actions.items() if action}
        stride = simulation.stride(most, actions)
        self._journal.note_stride(
            stride, self.frame.version, simulation.rules.signature if stride.worked else "", actions
        )
        if stride.worked and simulation.worked % CHECKPOINT_TICKS == 0:
            self._checkpoint(simulation.moment, kept=True)
        return stride.last - stride.first

    def _visit(self, visit: Inputs) -> bool:
        """Stored at once, so that every process sees it or none does."""
        self._journal.note_visit(self.frame.version, visit)
        self._publish()
        try:
            return self._save()
        except StorageError:
            self._is_lost = True
            raise
