"""The worlds of one database that are being played or watched. Nothing heavy is imported until one is."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from worldwright.live.lookout import Lookout

if TYPE_CHECKING:
    from worldwright.live.room import Room
    from worldwright.services import Services


class Rooms:
    def __init__(self, services: "Services") -> None:
        self._services = services
        self._rooms: dict[str, Room] = {}
        self._in_use: list[str] = []
        self._lookout: Lookout | None = None
        self._lock = threading.Lock()

    def is_open(self, world_id: str) -> bool:
        return world_id in self._rooms

    def stand_by(self) -> None:
        """Until `close`, this process takes over the play of any that dies or stops."""
        with self._lock:
            self._lookout = self._lookout or Lookout(self._services)

    def attend_from_outside(self, world_id: str, *, leaving: bool = False) -> None:
        """Tells the others that this process could take the world over. An open room speaks for itself."""
        with self._lock:
            if not self.is_open(world_id):
                self._services.store.attendance.attend(world_id, leaving=leaving)

    @contextmanager
    def entered(self, world_id: str) -> Iterator["Room"]:
        """The world's room, which stays open for this long, and afterwards while it is played or has a seat."""
        from worldwright.live.room import Room

        # Restoring a simulation may take a while, so it is not done under the lock.
        living = self._services.lives.living(self._services.store.world(world_id))
        if not self.is_open(world_id):
            living.refresh()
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
        """Stores every world, and pauses those that no other process can play on."""
        with self._lock:
            lookout, self._lookout = self._lookout, None
        if lookout:
            lookout.stop()
        with self._lock:
            rooms, self._rooms = self._rooms, {}
            atexit.unregister(self.close)
        for room in rooms.values():
            room.close(stopping=True)

    def _retire(self, world_id: str) -> None:
        with self._lock:
            room = self._rooms.get(world_id)
            if room and room.is_idle and world_id not in self._in_use:
                self._rooms.pop(world_id).close()
                if not self._rooms:
                    atexit.unregister(self.close)
