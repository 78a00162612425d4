"""Every seat in one world: those of this process's connections, and a copy of those in other processes."""

import json
import time
from collections.abc import Iterable, Sequence

from pydantic import TypeAdapter

from world_record.store.attendance import Attendee
from worldwright.live.protocol import Look
from worldwright.live.seat import Seat, SeatState
from worldwright.live.tables import encode
from worldwright.simulation.frame import Frame

_STATES = TypeAdapter(list[SeatState])


class Roster:
    """The room's lock guards it."""

    def __init__(self) -> None:
        self.seats: dict[str, Seat] = {}
        self.has_changed = False
        """In anything that viewers are shown."""
        self.has_guests = False
        self._parsed: dict[str, list[SeatState]] = {}
        self._acks: dict[str, list[int]] = {}

    @property
    def own(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if seat.is_own]

    def published(self) -> str:
        return _STATES.dump_json([seat.state() for seat in self.own], exclude_defaults=True).decode()

    def acks(self) -> str:
        controls = {key: seat.controls for key, seat in self.seats.items()}
        return encode({key: (each.ack, each.left) for key, each in controls.items() if each.ack})

    def follow(self, acks: str | None) -> None:
        self._acks = json.loads(acks or "{}")
        for key in self._acks.keys() & self.seats.keys():
            self.seats[key].controls.follow(*self._acks[key])

    def forget(self, seat: Seat) -> None:
        self.seats.pop(seat.id, None)
        self.has_changed = True

    def abandoned(self, grace_s: float) -> list[Seat]:
        late = time.monotonic() - grace_s
        return [seat for seat in self.seats.values() if seat.waits_here and seat.away_since < late]

    def take_in(self, others: Sequence[Attendee], frame: Frame) -> None:
        """An avatar whose process has gone keeps its seat, for its player to resume in any other."""
        self._parsed = {
            each.seats: self._parsed.get(each.seats) or _STATES.validate_json(each.seats)
            for each in others
            if each.seats
        }
        told = [(state, each.is_alive) for each in others for state in self._parsed.get(each.seats or "", ())]
        newest = {state.id: (state, is_alive) for state, is_alive in sorted(told, key=lambda pair: pair[0].visits)}
        avatars = {seat.id: seat for seat in _left_behind(frame, unknown_to=self.seats)}
        self.has_guests = any(is_alive for _, is_alive in told)
        before = self._shown()
        self.seats |= avatars
        for state, is_alive in newest.values():
            if is_alive and not state.avatar:
                self.seats.setdefault(state.id, Seat(state.name, state.look, id=state.id))
            if (seat := self.seats.get(state.id)) and state.visits >= seat.visits + seat.is_own:
                self._copy(seat, state, is_alive)
        for seat in [seat for seat in self.seats.values() if not seat.is_own]:
            if not newest.get(seat.id, (None, False))[1]:
                seat.orphan()
            if not (seat.avatar in frame.creatures if seat.avatar else seat.is_elsewhere):
                del self.seats[seat.id]
        self.has_changed |= before != self._shown()

    def _copy(self, seat: Seat, state: SeatState, is_alive: bool) -> None:
        seat.mirror(state, is_alive)
        ack, left = self._acks.get(seat.id, (0, 0))
        if seat.controls.extend(state.acts, state.received, state.ack) <= ack:
            seat.controls.follow(ack, left)

    def _shown(self) -> list[object]:
        return [seat.record() for seat in self.seats.values() if not seat.is_own]


def _left_behind(frame: Frame, unknown_to: dict[str, Seat]) -> Iterable[Seat]:
    for avatar in (frame.creatures[avatar_id] for avatar_id in frame.avatars):
        viewer, person = (avatar.item.attributes.get(name) for name in ("viewer", "person"))
        if viewer and viewer not in unknown_to:
            yield Seat(avatar.item.name, Look(at=avatar.at), avatar.id, id=viewer, person=person)
