"""One world while it is played or watched: its clock, its seats, and the latest news for all of them."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from logic_engine.world import TICKS_A_SECOND, Action, load_engine
from world_record.creatures import Report
from world_record.errors import ConflictError, InputError, LimitError, NotFoundError, WorldwrightError
from worldwright.live.census import Census
from worldwright.live.clock import Clock
from worldwright.live.protocol import Act, Join, Look, Welcome
from worldwright.live.scenery import Scenery
from worldwright.live.seat import Seat
from worldwright.live.tables import Table
from worldwright.simulation.frame import Frame
from worldwright.simulation.living import Living
from worldwright.simulation.warm_up import warm_up

if TYPE_CHECKING:
    from worldwright.services import Services

log = logging.getLogger(__name__)

GRACE_S = 30.0
"""How long a seat and its avatar wait for a connection to come back."""
MAX_SEATS = 256
REPORTS_KEPT = 1_000


class News(NamedTuple):
    """All that viewers are told of one moment. It never changes."""

    frame: Frame
    playing: bool
    acks: Mapping[str, tuple[int, int]]
    """By seat, the `ack` and `left` that belong to this frame."""
    viewers: Table
    reports: tuple[Report, ...] = ()
    reports_made: int = 0
    """How many there have ever been; `reports` are the last of them."""
    failure: WorldwrightError | None = None
    """Why play stopped by itself."""


class Room:
    """The simulation calls in while it holds its own lock, so this one is never held around a call to it."""

    def __init__(self, services: "Services", world_id: str, living: Living, on_idle: Callable[[], None]) -> None:
        self.scenery, self.census = Scenery(services, world_id), Census()
        self._living = living
        self._world_id, self._on_idle = world_id, on_idle
        self._lock, self._beating = threading.RLock(), threading.Lock()
        self._seats = {seat.id: seat for seat in _left_behind(self._living.frame)}
        self._seats_changed = False
        self.news = News(self._living.frame, False, {}, self._viewers())
        self._stop_listening = self._living.listen(self._hear)
        self._living.steer = self._steer
        self._clock = Clock(f"live-{world_id}", self._beat)

    @property
    def is_idle(self) -> bool:
        return not (self._seats or self.news.playing)

    def play(self) -> None:
        warm_up(self._living.engine)
        self._announce(playing=True, failure=None)

    def pause(self) -> None:
        """Once it returns, no tick is under way and all are stored."""
        with self._beating:
            self._announce(playing=False)
        self._living.save()

    def close(self) -> None:
        """Avatars stay in the world, for their players to resume."""
        self._clock.stop()
        self._stop_listening()
        self._living.steer = None
        with suppress(NotFoundError):
            self.pause()

    def admit(self, join: Join, wake: Callable[[], None]) -> tuple[Seat, Welcome]:
        """A connection that held the seat before is woken, and finds that it has been replaced."""
        self._living.refresh()
        seat = self._resume(join, wake)
        resumed, seat = seat is not None, seat or self._new_seat(join, wake)
        self._announce(viewers=self._viewers())
        return seat, Welcome(
            viewer=seat.id,
            avatar=seat.avatar,
            resumed=resumed,
            received=seat.controls.received,
            ticks_a_second=TICKS_A_SECOND,
            engine=self._living.engine,
            weights=load_engine(self._living.engine).digest if seat.avatar else None,
        )

    def act(self, seat: Seat, act: Act) -> None:
        if seat.avatar is None:
            raise InputError('a spectator cannot act; join with "role": "player"')
        avatar = self.news.frame.creatures.get(seat.avatar)
        if not (avatar and avatar.alive):
            raise ConflictError("your avatar is dead; leave, and join again for a new one")
        with self._lock:
            seat.controls.add(act)

    def look(self, seat: Seat, look: Look) -> None:
        """It is announced on the next beat, so that no viewer can make the others be sent more than that."""
        seat.look = seat.look.model_copy(update={name: getattr(look, name) for name in look.model_fields_set})
        self._seats_changed = True

    def hold(self, seat: Seat, wake: Callable[[], None]) -> None:
        """Keeps the seat of a connection that has dropped."""
        with self._lock:
            if seat.wake is wake:
                seat.wake, seat.away_since, self._seats_changed = None, time.monotonic(), True

    def leave(self, seat: Seat) -> None:
        with self._lock:
            self._seats.pop(seat.id, None)
        self._see_off(seat)

    def _resume(self, join: Join, wake: Callable[[], None]) -> Seat | None:
        with self._lock:
            seat = self._seats.get(join.resume or "")
            if seat:
                replaced, seat.wake = seat.wake, wake
                self.look(seat, Look(**join.model_dump(include={"at", "radius"}, exclude_unset=True)))
                if replaced:
                    replaced()
            return seat

    def _new_seat(self, join: Join, wake: Callable[[], None]) -> Seat:
        if len(self._seats) >= MAX_SEATS:
            raise LimitError(f"this world has {MAX_SEATS} viewers, which is the limit")
        seat = Seat(join.name, Look(at=join.at, radius=join.radius), wake=wake)
        if join.role == "player":
            attributes = {"viewer": seat.id, "ranged": True}
            seat.avatar = self._living.join(
                join.name, join.at, join.kind, designer=join.designer, attributes=attributes
            )
        with self._lock:
            self._seats[seat.id] = seat
        return seat

    def _see_off(self, seat: Seat) -> None:
        self._seats_changed = True
        if seat.avatar:
            self._living.leave(seat.avatar)
            if not self.news.playing:
                self._living.save()

    def _steer(self, frame: Frame) -> dict[str, Action]:
        with self._lock:
            bodies = ((seat, frame.creatures.get(seat.avatar)) for seat in self._seats.values() if seat.avatar)
            return {
                body.id: seat.controls.take(holding=seat.wake is not None)
                for seat, body in bodies
                if body and body.alive and body.is_ready
            }

    def _hear(self, frame: Frame) -> None:
        with self._lock:
            news = self.news
            self._announce(
                frame=frame,
                acks={seat.id: (seat.controls.ack, seat.controls.left) for seat in self._seats.values()},
                reports=(*news.reports, *frame.reports)[-REPORTS_KEPT:] if frame.reports else news.reports,
                reports_made=news.reports_made + len(frame.reports),
            )

    def _announce(self, **changes: object) -> None:
        with self._lock:
            if self._seats_changed:
                changes["viewers"] = self._viewers()
            self.news = self.news._replace(**changes)  # type: ignore[arg-type]
            for seat in self._seats.values():
                if seat.wake:
                    seat.wake()

    def _viewers(self) -> Table:
        with self._lock:
            self._seats_changed = False
            return Table({seat.id: seat.record() for seat in self._seats.values()})

    def _beat(self) -> None:
        try:
            self._advance()
        except Exception as error:
            self._fail(error)
        if self.is_idle:
            self._on_idle()

    def _advance(self) -> None:
        with self._lock:
            late = time.monotonic() - GRACE_S
            gone = [seat for seat in self._seats.values() if seat.wake is None and seat.away_since < late]
            self._seats = {key: seat for key, seat in self._seats.items() if seat not in gone}
        for seat in gone:
            self._see_off(seat)
        self._living.refresh()
        with self._beating:
            if self.news.playing:
                self._living.tick()
        if self._seats_changed:
            self._announce()

    def _fail(self, error: Exception) -> None:
        if self.news.failure and not (self.news.playing or isinstance(error, NotFoundError)):
            return
        if not isinstance(error, NotFoundError):
            log.error("World %s is paused, because a tick failed", self._world_id, exc_info=error)
        if not isinstance(error, WorldwrightError):
            error = WorldwrightError("a tick failed, so the world is paused; the server's log has the cause")
        self._announce(playing=False, failure=error)


def _left_behind(frame: Frame) -> list[Seat]:
    """Seats for the avatars of players who were here when the server last stopped."""
    avatars = (frame.creatures[avatar_id] for avatar_id in frame.avatars)
    return [
        Seat(avatar.item.name, Look(at=avatar.at), avatar.id, id=viewer)
        for avatar in avatars
        if (viewer := avatar.item.attributes.get("viewer"))
    ]
