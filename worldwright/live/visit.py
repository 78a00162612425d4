"""One connection's dealings with a room, whatever carries its messages."""

from collections.abc import Callable

from worldwright.live.feed import Feed
from worldwright.live.protocol import Act, Join, Look
from worldwright.live.room import News, Room


class Visit:
    def __init__(self, room: Room, join: Join, wake: Callable[[], None]) -> None:
        """`wake` is called, from any thread, whenever there is news. It must return at once."""
        self._room, self._wake = room, wake
        self._seat, self.welcome = room.admit(join, wake)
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
