"""The planner's entry point: one world's plans, as pure functions of its recipe, its intents and its decider."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from planner.accepting import Accepted, accept
from planner.choosing import PRIORS, Decider
from planner.climate import Terrain
from planner.country import Country
from planner.noise import Floats
from planner.plans import RegionPlan, TilePlan
from planner.region import plan_region
from planner.relief import Nature
from planner.rivers import waters, waters_in
from planner.situation import Situation, Wishes, bearing_on
from planner.terrain import planned_terrain
from planner.things import bounds, owner_of
from planner.tiles import plan_tile
from world_record.edits import PlanEdit
from world_record.features import Intent, WorldObject
from world_record.geometry import REGION_M, REGION_TILES, Box, Cell
from world_record.recipe import Brief, Recipe

OVERHANG_M = 8
"""How far a region's roads and docks may reach over its border."""


class Planner:
    """Cheap to make and safe to share between threads: its results are cached, within bounds, for the process."""

    def __init__(self, recipe: Recipe, intents: Sequence[Intent] = (), decider: Decider = PRIORS) -> None:
        self._recipe, self._intents, self._decider = recipe, tuple(intents), decider

    def heights(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """The ground with its valleys and earthworks, before channels, lake beds and roads are cut into it."""
        shape, east, north, wishes = self._points(xs, ys)
        return wishes.country.heights_m(east, north).reshape(shape)

    def terrain(self, xs: ArrayLike, ys: ArrayLike) -> Terrain:
        """Heights, climate and cover. Like `heights`, it plans no region."""
        shape, east, north, wishes = self._points(xs, ys)
        flat = planned_terrain(wishes.country, wishes.paints, east, north)
        return Terrain(**{name: values.reshape(shape) for name, values in vars(flat).items()})

    def objects(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        """The planned things whose bounds touch the box. Asking for rivers alone plans no region."""
        wishes = self._wishes(box)
        if wishes.start.nature.blank and not wishes.intents:
            return []
        found = waters_in(wishes.start.nature, box)
        planned = [item for wish in wishes.met for item in wish.objects]
        if kinds is None or set(kinds) - {"river"}:
            for region in box.grown(OVERHANG_M).cells(REGION_M):
                planned += self.region_plan(region).objects
        wanted = {item.id: item for item in found if kinds is None or item.kind in kinds}
        wanted |= {
            item.id: item for item in planned if (kinds is None or item.kind in kinds) and bounds(item).touches(box)
        }
        return list(wanted.values())

    def find(self, object_id: str) -> WorldObject | None:
        if not (owner := owner_of(object_id)):
            return None
        kind, cell = owner
        nature = Wishes(self._recipe, ()).start.nature
        if kind in ("river", "lake") and not nature.blank:
            for item in waters(nature, cell):
                if item.id == object_id:
                    return item
        return next((item for item in self.region_plan(cell).objects if item.id == object_id), None)

    def region_plan(self, region: Cell) -> RegionPlan:
        return plan_region(Situation.of(self._recipe, self._intents, region), self._decider)

    def tile_plan(self, tile: Cell) -> TilePlan:
        situation = Situation.of(self._recipe, self._intents, (tile[0] // REGION_TILES, tile[1] // REGION_TILES))
        return plan_tile(situation, self._wishes(Box.of_cell(tile).grown(-1)), tile, self._decider)

    def key(self, box: Box) -> str:
        """A digest of all that the plans in the box are made from. It plans nothing."""
        return self._wishes(box).key

    def accept(self, edit: PlanEdit, stored: Iterable[WorldObject] = ()) -> Accepted:
        """Prepares a new intent, given the stored objects within its reach. Raises EditError if it cannot be met."""
        return accept(self._wishes(edit.reach()), edit, stored)

    def _wishes(self, box: Box) -> Wishes:
        return Wishes(self._recipe, bearing_on(box, self._intents))

    def _points(self, xs: ArrayLike, ys: ArrayLike) -> tuple[tuple[int, ...], Floats, Floats, Wishes]:
        east, north = np.broadcast_arrays(np.asarray(xs, float), np.asarray(ys, float))
        if not (east.size and self._intents):
            return east.shape, east.flatten(), north.flatten(), Wishes(self._recipe, ())
        box = Box(east.min(), north.min(), east.max(), north.max())
        return east.shape, east.flatten(), north.flatten(), self._wishes(box)


def warm_up() -> None:
    """Compiles the kernels, or loads them from numba's cache."""
    Country(Nature(0, Brief())).height_at((0, 0))
