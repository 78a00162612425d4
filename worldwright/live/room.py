"""One world while this process plays or watches it: its clock, and its dealings with other processes."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from world_record.errors import NotFoundError, StorageError, WorldwrightError
from world_record.store.attendance import HEARTBEAT_S
from worldwright.live.clock import Clock
from worldwright.live.seating import Seating
from worldwright.simulation.living import Living
from worldwright.simulation.warm_up import warm_up

if TYPE_CHECKING:
    from worldwright.services import Services

log = logging.getLogger(__name__)

GRACE_S = 30.0
"""How long a seat and its avatar wait for a connection to come back."""


class Room(Seating):
    def __init__(self, services: "Services", world_id: str, living: Living, on_idle: Callable[[], None]) -> None:
        super().__init__(services, world_id, living)
        self._store, self._on_idle = services.store, on_idle
        self._published: tuple[str, float] = "", -HEARTBEAT_S
        self._roster.follow(living.row.tenure.acks)
        self._stop_listening = living.listen(self._hear)
        living.host = self
        self._clock = Clock(f"live-{world_id}", self._beat)

    @property
    def is_idle(self) -> bool:
        is_needed = any(not seat.is_elsewhere for seat in list(self._roster.seats.values()))
        return isinstance(self.news.failure, NotFoundError) or not (is_needed or self.news.playing)

    def play(self) -> None:
        warm_up(self._living.engine)
        self._store.set_playing(self._world_id, True)
        self.look_around()
        if not self._living.row.tenure.is_kept_from(self._store.process):
            self._living.take_over()
        self._announce(failure=None)

    def pause(self) -> None:
        """Once it returns, no tick is under way in any process and all are stored."""
        self._store.set_playing(self._world_id, False)
        self._living.take_over()
        self._announce()

    def close(self, *, stopping: bool = False) -> None:
        """Avatars stay, for their players to resume. When the process is `stopping`, play goes on if another can."""
        self._clock.stop()
        self._stop_listening()
        try:
            with suppress(NotFoundError):
                self._sign_off(stopping)
        except StorageError as error:
            log.warning("The last moments of world %s could not be stored: %s", self._world_id, error)
        finally:
            self._living.host = None

    def _sign_off(self, stopping: bool) -> None:
        self._living.save()
        self._living.host = None
        attendance = self._store.attendance
        with self._lock:
            seats = self._roster.published()
        attendance.attend(self._world_id, seats, leaving=True)
        if stopping and self._living.is_keeper and not any(each.is_alive for each in attendance.others(self._world_id)):
            self._store.set_playing(self._world_id, False)
        self._living.save()
        self._announce()

    def _beat(self) -> None:
        try:
            self._advance()
        except Exception as error:
            self._fail(error)
        if self.is_idle:
            self._on_idle()

    def _advance(self) -> None:
        if self._living.is_playing:
            warm_up(self._living.engine)  # before it may take the tick
        self._meet(self._store.attendance.others(self._world_id))
        self._living.beat()
        with self._lock:
            abandoned = self._roster.abandoned(GRACE_S)
        for seat in abandoned:
            self.leave(seat)
        self._publish_seats()
        news = self.news
        if isinstance(news.failure, StorageError) or (news.failure and self._living.is_playing):
            log.info("World %s goes on", self._world_id)
            self._announce(failure=None)
        elif self._roster.has_changed or news.playing != self._living.is_playing:
            self._announce()

    def _publish_seats(self) -> None:
        """At once if another process may need them: one that has viewers, owns the tick, or could step the world."""
        published, at = self._published
        is_due = time.monotonic() > at + HEARTBEAT_S
        with self._lock:
            may_be_stepped = not self._living.is_playing and any(seat.avatar for seat in self._roster.own)
            is_needed = self.has_guests or self._living.row.tenure.is_kept_from(self._store.process) or may_be_stepped
            seats = self._roster.published() if is_due or is_needed or published in ("", "[]") else published
        if is_due or seats != published:
            self._store.attendance.attend(self._world_id, seats)
            self._published = seats, time.monotonic()

    def _fail(self, error: Exception) -> None:
        """A database that fails is tried again on each beat. Anything else pauses the world."""
        if isinstance(error, NotFoundError):
            self._announce(failure=error)
        elif isinstance(error, StorageError):
            if not isinstance(self.news.failure, StorageError):
                log.error("World %s waits for its database: %s", self._world_id, error)
                self._announce(failure=error)
        elif self._living.is_playing or not self.news.failure:
            log.error("World %s is paused, because a tick failed", self._world_id, exc_info=error)
            with suppress(Exception):  # most likely the same fault again
                self.pause()
            if not isinstance(error, WorldwrightError):
                error = WorldwrightError("a tick failed, so the world is paused; the server's log has the cause")
            self._announce(failure=error)
