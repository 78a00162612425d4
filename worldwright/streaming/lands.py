"""The land of all the worlds in one store: their shared caches, their deciders and their accepted plans."""

import json
from dataclasses import dataclass

from assistant.gateway import Gateway
from compiler.tile import Tile
from compiler.warm_up import warm_up
from planner.choosing import PRIORS, PRIORS_NAME, Decider
from planner.model_decider import ModelDecider
from planner.plans import RegionPlan
from world_record.edits import PlanEdit
from world_record.features import FeatureSource, WorldObject
from world_record.geometry import REGION_TILES, Cell
from world_record.plan_edits import Fixture
from world_record.recipe import Recipe
from world_record.store.store import Store
from world_record.store.worlds import WorldRow
from worldwright.streaming.caches import LandCaches
from worldwright.streaming.land import Land


@dataclass(frozen=True)
class LandMaker:
    """A world's generator: it makes land from any set of features."""

    recipe: Recipe
    caches: LandCaches

    def land(self, features: FeatureSource) -> Land:
        return Land(self.recipe, features, self.caches)

    def find(self, features: FeatureSource, object_id: str) -> WorldObject | None:
        return self.land(features).find(object_id)

    def accept(self, features: FeatureSource, edit: PlanEdit) -> tuple[tuple[Fixture, ...], str]:
        standing = [item for item in features.touching(edit.reach(), {"object"}) if isinstance(item, WorldObject)]
        accepted = self.land(features).planner.accept(edit, standing)
        return accepted.fixtures, accepted.remark


class Lands:
    def __init__(self, store: Store, budget_bytes: int) -> None:
        self.caches = LandCaches(budget_bytes, self._decider)
        self._store = store
        self._deciders: dict[str, Decider] = {PRIORS_NAME: PRIORS}

    def warm_up(self) -> None:
        warm_up()

    def maker(self, world: WorldRow) -> LandMaker:
        return LandMaker(world.recipe, self.caches)

    def at(self, world: WorldRow, version: int | None = None) -> Land:
        return self.maker(world).land(self._store.features(world, version))

    def tile(self, land: Land, tile: Cell) -> Tile:
        """Handing out a tile accepts the plan of its region."""
        self.plan(land, (tile[0] // REGION_TILES, tile[1] // REGION_TILES))
        return land.tile(*tile)

    def plan(self, land: Land, region: Cell) -> RegionPlan:
        """The plan as it was first accepted. Its choices and commitments are stored; its objects follow from them."""
        plan, shelf = land.region_plan(*region), self._store.plans
        stored = shelf.get(plan.key) or shelf.put(plan.key, plan.model_dump_json(exclude={"objects"}))
        return RegionPlan.model_validate(json.loads(stored) | {"objects": plan.objects})

    def _decider(self, name: str) -> Decider:
        """One for each model, since it counts that model's calls."""
        if name not in self._deciders:
            self._deciders.setdefault(name, ModelDecider(name, Gateway(name).ask, self._store.answers))
        return self._deciders[name]
