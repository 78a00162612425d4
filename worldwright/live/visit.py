"""One connection's dealings with a room, whatever carries its messages."""

from worldwright.live.feed import Feed
from worldwright.live.protocol import Act, Join, Look
from worldwright.live.seating import Guest, News, Seating


class Visit:
    def __init__(self, room: Seating, join: Join, guest: Guest) -> None:
        self._room, self._wake = room, guest.wake
        self._seat, self.welcome = room.admit(join, guest)
        self.feed = Feed(room, self._seat, join)

    @property
    def news(self) -> News:
        return self._room.news

    @property
    def is_replaced(self) -> bool:
        return self._seat.wake is not self._wake

    def act(self, act: Act) -> None:
        self._room.act(self._seat, act)

    def look(self, look: Look) -> None:
        self._room.look(self._seat, look)

    def drop(self) -> None:
        self._room.hold(self._seat, self._wake)

    def leave(self) -> None:
        self._room.leave(self._seat)
