"""The planner's entry point."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike

from planner.chance import digest
from planner.climate import Terrain, blank_terrain, natural_terrain
from planner.noise import Floats
from planner.plans import Commitments, MacroChoice, RegionPlan, TilePlan, ZoneChoice
from planner.relief import BLANK_HEIGHT_M, Nature, upland_m
from world_record.features import Intent, WorldObject
from world_record.geometry import Box, Cell
from world_record.recipe import Recipe


class Planner:
    def __init__(self, recipe: Recipe, intents: Sequence[Intent] = (), decider: object = None) -> None:
        self._recipe = recipe
        self._nature = Nature(recipe.seed, recipe.brief, recipe.preset == "blank")

    def heights(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        return self.terrain(xs, ys).height_m

    def terrain(self, xs: ArrayLike, ys: ArrayLike) -> Terrain:
        east, north = np.broadcast_arrays(np.asarray(xs, float), np.asarray(ys, float))
        x, y = east.flatten(), north.flatten()
        if self._nature.blank:
            flat = blank_terrain(np.full(x.shape, BLANK_HEIGHT_M))
        else:
            flat = natural_terrain(self._nature, x, y, upland_m(self._nature, x, y), np.zeros_like(x))
        return Terrain(**{name: values.reshape(east.shape) for name, values in vars(flat).items()})

    def objects(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        return []

    def find(self, object_id: str) -> WorldObject | None:
        return None

    def key(self, box: Box) -> str:
        return digest(self._recipe)

    def tile_plan(self, tile: Cell) -> TilePlan:
        zone = ZoneChoice(land_use="wilderness", density="medium", street_pattern="none", plants="broadleaf")
        return TilePlan(tile=tile, digest=digest(tile), decided_by="priors", zones=(zone,) * 4)

    def region_plan(self, region: Cell) -> RegionPlan:
        choice = MacroChoice(
            settlement="none", setting="plain", trade="farming", street_pattern="none", defence="open",
            ecology="open", transport="none", hydrology="natural", landmark="none",
        )  # fmt: skip
        return RegionPlan(region=region, key="", decided_by="priors", choice=choice, commitments=Commitments(), objects=())
