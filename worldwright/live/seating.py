"""Who is in a room, what they do, and the latest news for all of them."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from logic_engine.world import TICKS_A_SECOND, Action, load_engine
from world_record.creatures import Report
from world_record.errors import ConflictError, InputError, LimitError, WorldwrightError
from world_record.store.attendance import Attendee
from worldwright.errors import ForbiddenError
from worldwright.live.census import Census
from worldwright.live.protocol import Act, Join, Look, Welcome
from worldwright.live.roster import Roster
from worldwright.live.scenery import Scenery
from worldwright.live.seat import Seat
from worldwright.live.tables import Table
from worldwright.simulation.frame import Frame
from worldwright.simulation.living import Living

if TYPE_CHECKING:
    from worldwright.services import Services

MAX_SEATS = 256
REPORTS_KEPT = 1_000


class News(NamedTuple):
    """All that viewers are told of one moment. It never changes."""

    frame: Frame
    playing: bool
    acks: Mapping[str, tuple[int, int]]
    """By seat, the `ack` and `left` that belong to this frame."""
    viewers: Table
    era: int
    reports: tuple[Report, ...] = ()
    reports_made: int = 0
    """How many there have ever been; `reports` are the last of them."""
    failure: WorldwrightError | None = None
    """Why time has stopped by itself."""


class Guest(NamedTuple):
    """A connection that asks for a seat."""

    wake: Callable[[], None]
    """Called, from any thread, whenever there is news. It must return at once."""
    person: str | None
    require_player: Callable[[], None]
    """Raises if this person may only watch."""


class Seating:
    """The simulation's Host. That calls in under its own lock, so this one is never held around a call to it."""

    def __init__(self, services: "Services", world_id: str, living: Living) -> None:
        self.scenery, self.census = Scenery(services, world_id), Census()
        self._services, self._world_id, self._living = services, world_id, living
        self._lock, self._roster = threading.RLock(), Roster()
        self.news = News(living.frame, living.is_playing, {}, self._viewers(), living.row.tenure.era)

    @property
    def has_guests(self) -> bool:
        return self._roster.has_guests

    def admit(self, join: Join, guest: Guest) -> tuple[Seat, Welcome]:
        self.look_around()
        seat = self._resume(join, guest)
        resumed, seat = seat is not None, seat or self._new_seat(join, guest)
        self._announce(viewers=self._viewers(), acks=self._acks(seat))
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
        self._roster.has_changed = True

    def hold(self, seat: Seat, wake: Callable[[], None]) -> None:
        """Keeps the seat of a connection that has dropped."""
        with self._lock:
            if seat.wake is wake:
                seat.disconnect()
                self._roster.has_changed = True

    def leave(self, seat: Seat) -> None:
        if seat.avatar:
            self._living.leave(seat.avatar)
        with self._lock:
            self._roster.forget(seat)

    def look_around(self) -> None:
        """Takes in what other processes have stored, and their seats."""
        self._living.refresh()
        self._meet(self._services.store.attendance.others(self._world_id))

    def steer(self, frame: Frame) -> dict[str, Action]:
        with self._lock:
            seats = self._roster.seats.values()
            bodies = ((seat, frame.creatures.get(seat.avatar)) for seat in seats if seat.avatar)
            return {
                body.id: seat.controls.take(holding=seat.connected)
                for seat, body in bodies
                if body and body.alive and body.is_ready
            }

    def acks(self) -> str:
        with self._lock:
            return self._roster.acks()

    def follow(self, acks: str | None) -> None:
        with self._lock:
            self._roster.follow(acks)

    def _meet(self, others: Sequence[Attendee]) -> None:
        with self._lock:
            self._roster.take_in(others, self._living.frame)

    def _resume(self, join: Join, guest: Guest) -> Seat | None:
        seat = self._roster.seats.get(join.resume or "")
        if seat is None:
            return None
        if seat.person != guest.person:
            raise ForbiddenError("that seat is somebody else's")
        if seat.avatar:
            guest.require_player()
        self.look(seat, Look(**join.model_dump(include={"at", "radius"}, exclude_unset=True)))
        return self._seat(seat, guest)

    def _new_seat(self, join: Join, guest: Guest) -> Seat:
        if len(self._roster.seats) >= MAX_SEATS:
            raise LimitError(f"this world has {MAX_SEATS} viewers, which is the limit")
        seat = Seat(join.name, Look(at=join.at, radius=join.radius), person=guest.person)
        if join.role == "player":
            guest.require_player()
            attributes = {"viewer": seat.id, "ranged": True} | ({"person": seat.person} if seat.person else {})
            seat.avatar = self._living.join(
                join.name, join.at, join.kind, designer=join.designer, attributes=attributes
            )
        return self._seat(seat, guest)

    def _seat(self, seat: Seat, guest: Guest) -> Seat:
        with self._lock:
            seat.connect(guest.wake)
            self._roster.seats[seat.id] = seat
        return seat

    def _acks(self, *seats: Seat) -> dict[str, tuple[int, int]]:
        return {seat.id: (seat.controls.ack, seat.controls.left) for seat in seats} | dict(self.news.acks)

    def _hear(self, frame: Frame) -> None:
        with self._lock:
            news, era = self.news, self._living.row.tenure.era
            if era != news.era:
                self.scenery = Scenery(self._services, self._world_id)
            self._announce(
                frame=frame,
                era=era,
                acks={seat.id: (seat.controls.ack, seat.controls.left) for seat in self._roster.own},
                reports=(*news.reports, *frame.reports)[-REPORTS_KEPT:] if frame.reports else news.reports,
                reports_made=news.reports_made + len(frame.reports),
            )

    def _announce(self, **changes: object) -> None:
        with self._lock:
            if self._roster.has_changed:
                changes["viewers"] = self._viewers()
            self.news = self.news._replace(playing=self._living.is_playing, **changes)  # type: ignore[arg-type]
            for seat in self._roster.seats.values():
                if seat.wake:
                    seat.wake()

    def _viewers(self) -> Table:
        with self._lock:
            self._roster.has_changed = False
            return Table({seat.id: seat.record() for seat in self._roster.seats.values()})
