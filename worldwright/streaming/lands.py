"""The land of all the worlds in one store: their shared caches, their deciders and their accepted plans."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from assistant.gateway import Gateway
from compiler.tile import Tile
from compiler.warm_up import warm_up
from planner.chance import digest
from planner.choosing import PRIORS, PRIORS_NAME, Decider
from planner.model_decider import ModelDecider
from planner.plans import RegionPlan, TilePlan
from renderer.meshes.packed import Colors, PackedMesh
from world_record.edits import PlanEdit
from world_record.features import FeatureSource, Removal, WorldObject
from world_record.geometry import REGION_TILES, Box, Cell
from world_record.height_grid import block_key
from world_record.plan_edits import Fixture
from world_record.recipe import Recipe
from world_record.store.height_grids import HeightGrids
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

    def holds_grid(self, grid: str) -> bool:
        return self.caches.height_block(block_key(grid, (0, 0))) is not None

    def accept(self, features: FeatureSource, edit: PlanEdit) -> tuple[tuple[Fixture, ...], str]:
        near = features.touching(edit.reach(), {"object", "removal"})
        parents = {item.parent for item in near if isinstance(item, WorldObject | Removal) and item.parent}
        accepted = self.land(features).planner.accept(
            edit,
            stored=[item for item in near if isinstance(item, WorldObject)],
            parent_ids=[parent for parent in parents if not features.get(parent)],
        )
        return accepted.fixtures, accepted.remark


class Lands:
    def __init__(self, store: Store, budget_bytes: int, gateway_for: Callable[[str], Gateway] = Gateway) -> None:
        self.caches = LandCaches(budget_bytes, self._decider, HeightGrids(store.database).get)
        self._store, self._gateway_for = store, gateway_for
        self._deciders: dict[str, Decider] = {PRIORS_NAME: PRIORS}

    def warm_up(self) -> None:
        from renderer.meshes.samples import kind_glb

        warm_up()
        kind_glb("road")  # which runs all the mesher's kernels

    def maker(self, world: WorldRow) -> LandMaker:
        return LandMaker(world.recipe, self.caches)

    def at(self, world: WorldRow, version: int | None = None) -> Land:
        return self.maker(world).land(self._store.features(world, version))

    def tile(self, land: Land, tile: Cell) -> Tile:
        """Handing out a tile accepts the plan of its region."""
        self._accept_region_of(land, tile)
        return land.tile(*tile)

    def mesh(self, land: Land, tile: Cell, level: int, colors: Colors) -> PackedMesh:
        if level == 0:
            self._accept_region_of(land, tile)
        return land.mesh(*tile, level, colors)

    def tile_plan(self, land: Land, tile: Cell) -> TilePlan:
        """Micro's plan as it was first accepted."""
        self._accept_region_of(land, tile)
        made_from = digest("tile", land.planner.key(Box.of_cell(tile).grown(-1)), tile, size=16)
        key, shelf = f"{land.sources.recipe.digest}:{made_from}", self._store.plans
        stored = shelf.get(key) or shelf.put(key, land.planner.tile_plan(tile).model_dump_json())
        return TilePlan.model_validate_json(stored)

    def plan(self, land: Land, region: Cell) -> RegionPlan:
        """The plan as it was first accepted. Its choices and commitments are stored; its objects follow from them."""
        plan, shelf = land.region_plan(*region), self._store.plans
        key = f"{land.sources.recipe.digest}:{plan.key}"
        stored = shelf.get(key) or shelf.put(key, plan.model_dump_json(exclude={"objects"}))
        return RegionPlan.model_validate(json.loads(stored) | {"objects": plan.objects})

    def _accept_region_of(self, land: Land, tile: Cell) -> None:
        if land.planner.has_plans(region := (tile[0] // REGION_TILES, tile[1] // REGION_TILES)):
            self.plan(land, region)

    def _decider(self, name: str) -> Decider:
        """One for each model, since it counts that model's calls."""
        if name not in self._deciders:
            self._deciders.setdefault(name, ModelDecider(name, self._gateway_for(name).ask, self._store.answers))
        return self._deciders[name]
