"""What all the worlds of one database share within a process."""

import threading
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.gateway import EMBEDDED_MODEL, Gateway
from world_record.geometry import Cell
from world_record.store.store import Store
from world_record.store.worlds import WorldRow
from worldwright.live.rooms import Rooms
from worldwright.simulation.lives import EngineName, Lives
from worldwright.streaming.streamer import Streamer
from worldwright.writer import Writer

if TYPE_CHECKING:
    from worldwright.streaming.lands import Lands


class Services:
    def __init__(
        self, db: str | Path, model: str | None, adapter: Path | None, cache_bytes: int, engine: EngineName
    ) -> None:
        self.store = Store(db)
        self.lives = Lives(self.store, lambda: self.lands, engine)
        self.rooms = Rooms(self)
        self.writer = Writer(self.store, self.lives)
        self.gateway = Gateway(model or EMBEDDED_MODEL, adapter)
        self.streamer = Streamer(compile_tile=self._compile_ahead, plan_region=self._plan_ahead, release=self._release)
        self.cache_bytes = cache_bytes
        self._lands: Lands | None = None
        self._loading = threading.Lock()

    def close(self) -> None:
        self.streamer.close()
        self.rooms.close()
        self.lives.close()
        self.store.close()

    def world(self, world_id: str) -> WorldRow:
        return self.as_running(self.store.world(world_id))

    def as_running(self, world: WorldRow) -> WorldRow:
        return replace(self.lives.up_to_date(world), playing=self.rooms.is_playing(world.id))

    @property
    def lands(self) -> "Lands":
        """Loaded on first use: numba and scipy take seconds to import, which a server's start need not wait for."""
        with self._loading:
            if self._lands is None:
                from worldwright.streaming.lands import Lands

                self._lands = Lands(self.store, self.cache_bytes)
            return self._lands

    def _compile_ahead(self, world_id: str, tile: Cell) -> list[Hashable]:
        land = self.lands.at(self.store.world(world_id))
        self.lands.tile(land, tile)
        return land.tile_keys(*tile)

    def _release(self, key: Hashable) -> None:
        self.lands.caches.release(key)

    def _plan_ahead(self, world_id: str, region: Cell) -> None:
        self.lands.plan(self.lands.at(self.store.world(world_id)), region)
