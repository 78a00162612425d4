"""One viewer's place in a world. It outlasts a dropped connection, and the process that had it."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic import BaseModel

from worldwright.live.controls import Controls
from worldwright.live.protocol import Act, Look, ViewerRecord
from worldwright.live.tables import Record, without_nulls


class SeatState(BaseModel, frozen=True):
    """A seat as other processes are told of it."""

    id: str
    visits: int
    look: Look
    name: str | None = None
    person: str | None = None
    avatar: str | None = None
    connected: bool = True
    acts: list[Act] = []
    received: int = 0
    ack: int = 0


@dataclass(eq=False)
class Seat:
    name: str | None
    look: Look
    avatar: str | None = None
    id: str = field(default_factory=lambda: f"viewer-{secrets.token_hex(6)}")
    """An avatar carries it as an attribute, so that the seat can be made again after the server has restarted."""
    person: str | None = None
    controls: Controls = field(default_factory=Controls)
    wake: Callable[[], None] | None = None
    """Tells its connection that there is news. It never waits. None while there is no connection to this process."""
    visits: int = 0
    """How many connections it has had. The process with the latest one holds it."""
    is_own: bool = False
    is_elsewhere: bool = False
    """Whether another process holds it and is alive."""
    connected: bool = False
    away_since: float = field(default_factory=time.monotonic)
    _shown: tuple[object, Record] | None = None

    @property
    def waits_here(self) -> bool:
        """Whether it is for this process to give it up if nobody comes back."""
        return not (self.connected or self.is_elsewhere)

    def connect(self, wake: Callable[[], None]) -> None:
        self._replace_connection(wake)
        self.visits, self.is_own, self.is_elsewhere, self.connected = self.visits + 1, True, False, True

    def disconnect(self) -> None:
        self.wake, self.connected, self.away_since = None, False, time.monotonic()

    def mirror(self, state: SeatState, is_alive: bool) -> None:
        self._replace_connection(None)
        self.visits, self.look, self.person, self.is_own = state.visits, state.look, state.person, False
        if is_alive:
            self.is_elsewhere, self.connected = True, state.connected

    def orphan(self) -> None:
        if not self.waits_here:
            self.is_elsewhere = False
            self.disconnect()

    def state(self) -> SeatState:
        told = {name: getattr(self, name) for name in ("id", "visits", "look", "name", "person", "avatar", "connected")}
        controls = self.controls
        return SeatState(**told, acts=controls.unfinished(), received=controls.received, ack=controls.ack)

    def record(self) -> Record:
        look, connected, person = state = self.look, self.connected, self.person
        if self._shown is None or self._shown[0] != state:
            viewer = ViewerRecord(
                name=self.name,
                person=person,
                role="player" if self.avatar else "spectator",
                connected=connected,
                avatar=self.avatar,
                at=None if self.avatar else look.at,
                cursor=look.cursor,
                selection=look.selection,
            )
            self._shown = state, Record(self.id, without_nulls(viewer.model_dump(mode="json")))
        return self._shown[1]

    def _replace_connection(self, wake: Callable[[], None] | None) -> None:
        """The one that held the seat is woken, and finds that it has been replaced."""
        replaced, self.wake = self.wake, wake
        if replaced:
            replaced()
