"""A server's eye on the other processes: it takes over play from one that has died, and hears of their edits."""

import logging
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from world_record.errors import NotFoundError, StorageError
from world_record.store.attendance import HEARTBEAT_S

if TYPE_CHECKING:
    from worldwright.services import Services

log = logging.getLogger(__name__)

ROUND_S = 0.25


class Lookout:
    """It writes nothing unless another process is playing a world."""

    def __init__(self, services: "Services") -> None:
        self._services, self._store = services, services.store
        self._attended_at: dict[str, float] = {}
        self._versions: dict[str, int] = {}
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="lookout", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
        with suppress(StorageError):
            for world_id in self._attended_at:
                self._services.rooms.attend_from_outside(world_id, leaving=True)

    def _run(self) -> None:
        while not self._stopped.wait(ROUND_S):
            try:
                self._look_round()
            except (NotFoundError, StorageError) as error:
                log.debug("The lookout will try again: %s", error)
            except Exception:
                log.exception("The lookout failed")
                self._stopped.wait(HEARTBEAT_S)

    def _look_round(self) -> None:
        in_play = self._store.attendance.worlds_in_play()
        self._attended_at = {world_id: self._attended_at.get(world_id, -HEARTBEAT_S) for world_id in in_play}
        for world_id in in_play:
            self._stand_by(world_id)
        self._versions = {world_id: self._versions.get(world_id, 0) for world_id in self._services.streamer.watched()}
        for world_id in self._versions:
            with suppress(NotFoundError):
                self._look_ahead_again(world_id)

    def _stand_by(self, world_id: str) -> None:
        from worldwright.simulation.warm_up import warm_up

        rooms = self._services.rooms
        if time.monotonic() > self._attended_at[world_id] + HEARTBEAT_S:
            rooms.attend_from_outside(world_id)
            self._attended_at[world_id] = time.monotonic()
        if not rooms.is_open(world_id):
            warm_up(self._services.lives.engine)
            if not self._store.world(world_id).tenure.is_kept_from(self._store.process):
                with rooms.entered(world_id):  # it stays open while the world plays, and its clock takes the tick
                    pass

    def _look_ahead_again(self, world_id: str) -> None:
        """Tiles are kept by what they are made from, so those that no edit has reached cost only a look."""
        known, version = self._versions[world_id], self._store.world(world_id).version
        if known != version and not self._services.writer.has_made(world_id, known + 1, version):
            streamer = self._services.streamer
            streamer.refresh(world_id, [tile for viewer in streamer.viewers(world_id) for tile in viewer.tiles_ready])
        self._versions[world_id] = version
