"""What all the worlds of one database share within a process."""

import json
from pathlib import Path

from assistant.gateway import EMBEDDED_MODEL, Gateway
from compiler.tile import Tile
from planner.choosing import PRIORS, PRIORS_NAME, Decider
from planner.model_decider import ModelDecider
from planner.plans import RegionPlan
from world_record.geometry import REGION_TILES, Cell
from world_record.store.store import Store
from world_record.store.worlds import WorldRow
from worldwright.snapshot import LandMaker
from worldwright.streaming.caches import LandCaches
from worldwright.streaming.land import Land
from worldwright.streaming.streamer import Streamer
from worldwright.writer import Writer


class Services:
    def __init__(self, db: str | Path, model: str | None, adapter: Path | None, cache_bytes: int) -> None:
        self.store = Store(db)
        self.writer = Writer(self.store)
        self.gateway = Gateway(model or EMBEDDED_MODEL, adapter)
        self.cache_bytes = cache_bytes
        self.caches = LandCaches(cache_bytes, self._decider)
        self.streamer = Streamer(
            compile_tile=lambda world_id, tile: self.tile(self.land(self.store.world(world_id)), tile),
            plan_region=lambda world_id, region: self.plan(self.land(self.store.world(world_id)), region),
        )
        self._deciders: dict[str, Decider] = {PRIORS_NAME: PRIORS}

    def close(self) -> None:
        self.streamer.close()
        self.store.close()

    def maker(self, world: WorldRow) -> LandMaker:
        return LandMaker(world.recipe, self.caches)

    def land(self, world: WorldRow, version: int | None = None) -> Land:
        return self.maker(world).land(self.store.features(world, version))

    def tile(self, land: Land, tile: Cell) -> Tile:
        """Handing out a tile accepts the plan of its region."""
        self.plan(land, (tile[0] // REGION_TILES, tile[1] // REGION_TILES))
        return land.tile(*tile)

    def plan(self, land: Land, region: Cell) -> RegionPlan:
        """The plan as it was first accepted. Its choices and commitments are stored; its objects follow from them."""
        plan, shelf = land.region_plan(*region), self.store.plans
        stored = shelf.get(plan.key) or shelf.put(plan.key, plan.model_dump_json(exclude={"objects"}))
        return RegionPlan.model_validate(json.loads(stored) | {"objects": plan.objects})

    def _decider(self, name: str) -> Decider:
        """One for each model, since it counts that model's calls."""
        if name not in self._deciders:
            self._deciders.setdefault(name, ModelDecider(name, Gateway(name).ask, self.store.answers))
        return self._deciders[name]
