"""The worlds of one database that are being played or watched. Nothing heavy is imported until one is."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from worldwright.live.room import Room
    from worldwright.services import Services


class Rooms:
    def __init__(self, services: "Services") -> None:
        self._services = services
        self._rooms: dict[str, Room] = {}
        self._in_use: list[str] = []
        self._lock = threading.Lock()

    def is_playing(self, world_id: str) -> bool:
        room = self._rooms.get(world_id)
        return room is not None and room.news.playing

    @contextmanager
    def entered(self, world_id: str) -> Iterator["Room"]:
        """The world's room, which stays open for this long, and afterwards while it is played or has a seat."""
        from worldwright.live.room import Room

        # Restoring a simulation may take a while, so it is not done under the lock.
        living = self._services.lives.living(self._services.store.world(world_id))
        with self._lock:
            if world_id not in self._rooms:
                if not self._rooms:
                    atexit.register(self.close)  # a script may end while its world plays
                self._rooms[world_id] = Room(self._services, world_id, living, lambda: self._retire(world_id))
            room = self._rooms[world_id]
            self._in_use.append(world_id)
        try:
            yield room
        finally:
            with self._lock:
                self._in_use.remove(world_id)

    def close(self) -> None:
        """Pauses and stores every world."""
        with self._lock:
            rooms, self._rooms = self._rooms, {}
            atexit.unregister(self.close)
        for room in rooms.values():
            room.close()

    def _retire(self, world_id: str) -> None:
        with self._lock:
            room = self._rooms.get(world_id)
            if room and room.is_idle and world_id not in self._in_use:
                self._rooms.pop(world_id).close()
                if not self._rooms:
                    atexit.unregister(self.close)
