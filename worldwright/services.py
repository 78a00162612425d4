"""What all the worlds of one database share within a process."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from planner.plans import RegionPlan
from world_record.geometry import Cell
from world_record.store.store import Store
from world_record.store.worlds import WorldRow
from worldwright.snapshot import LandMaker
from worldwright.streaming.caches import LandCaches
from worldwright.streaming.land import Land
from worldwright.streaming.streamer import Streamer
from worldwright.writer import Writer

if TYPE_CHECKING:
    from assistant.gateway import Gateway


class Services:
    def __init__(self, db: str | Path, model: str | None, adapter: Path | None, cache_bytes: int) -> None:
        self.store = Store(db)
        self.writer = Writer(self.store)
        self.caches = LandCaches(cache_bytes, self.store.answers)
        self.cache_bytes = cache_bytes
        self.streamer = Streamer(
            compile_tile=lambda world_id, tile: self.land(self.store.world(world_id)).tile(*tile),
            plan_region=lambda world_id, region: self.plan(self.land(self.store.world(world_id)), region),
        )
        self._model, self._adapter = model, adapter
        self._gateways: dict[str | None, Gateway] = {}
        self._gateways_guard = threading.Lock()

    def close(self) -> None:
        self.streamer.close()
        self.store.close()

    def gateway(self, model: str | None = None) -> "Gateway":
        """The way to a model, by default the one for commands. Typed edits never come here."""
        from assistant.gateway import EMBEDDED_MODEL, Gateway

        with self._gateways_guard:
            if model not in self._gateways:
                self._gateways[model] = (
                    Gateway(model) if model else Gateway(self._model or EMBEDDED_MODEL, self._adapter)
                )
            return self._gateways[model]

    def maker(self, world: WorldRow) -> LandMaker:
        return LandMaker(world.recipe, self.caches)

    def land(self, world: WorldRow, version: int | None = None) -> Land:
        return self.maker(world).land(self.store.features(world, version))

    def plan(self, land: Land, region: Cell) -> RegionPlan:
        return land.region_plan(*region)
