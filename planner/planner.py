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
from planner.region import REGION_KINDS, plan_region
from planner.relief import Nature
from planner.rivers import waters, waters_in
from planner.situation import Situation, Wishes, heart_of
from planner.survey import survey
from planner.terrain import planned_terrain
from planner.things import bounds, owner_of
from planner.tiles import plan_tile
from world_record.edits import PlanEdit
from world_record.errors import StorageError
from world_record.features import Intent, WorldObject
from world_record.geometry import REGION_M, REGION_TILES, Box, Cell
from world_record.reach import SETTLEMENT_KINDS
from world_record.recipe import GENERATOR_VERSION, Brief, Recipe

OVERHANG_M = 8
"""How far a region's roads and docks may reach over its border."""
MAIN_LAKE = "main lake"
"""As a kind, it asks for the lakes that rivers end in, without the ponds for which regions must be planned."""
MOST_REGIONS_FOR_PONDS = 36
"""A wider search for nothing but water plans no region, and so passes over their ponds."""


class Planner:
    """Cheap to make and safe to share between threads: its results are cached, within bounds, for the process."""

    def __init__(self, recipe: Recipe, intents: Sequence[Intent] = (), decider: Decider = PRIORS) -> None:
        if recipe.generator > GENERATOR_VERSION:
            raise StorageError(
                f"this world's land is made by generator {recipe.generator}, and this release has "
                f"{GENERATOR_VERSION}; upgrade Worldwright to open it"
            )
        self._recipe, self._intents, self._decider = recipe, tuple(intents), decider
        self._reaches = [intent.edit.reach() for intent in intents]
        self._known_wishes: dict[tuple[int, ...], Wishes] = {}
        self._situations: dict[Cell, Situation] = {}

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
        """The planned things whose bounds touch the box. Only regions that may hold one of the kinds are planned."""
        wishes = self._wishes(box)
        if wishes.start.nature.blank and not wishes.intents:
            return []
        found = waters_in(wishes.start.nature, box)
        planned = [item for wish in wishes.met for item in wish.objects]
        regions = list(box.grown(OVERHANG_M).cells(REGION_M))
        sought = REGION_KINDS if kinds is None else REGION_KINDS.intersection(kinds)
        if sought and not (sought == {"lake"} and len(regions) > MOST_REGIONS_FOR_PONDS):
            for region in filter(self.has_plans, regions):
                planned += self.region_plan(region).objects
        found_kinds = kinds and {"lake" if kind == MAIN_LAKE else kind for kind in kinds}
        wanted = {item.id: item for item in found if found_kinds is None or item.kind in found_kinds}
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
        planned = self.region_plan(cell).objects if self.has_plans(cell) else ()
        return next((item for item in planned if item.id == object_id), None)

    def has_plans(self, region: Cell) -> bool:
        """False on blank land that no edit of the plan bears on."""
        return self._recipe.preset != "blank" or bool(self._situation(region).intents)

    def region_plan(self, region: Cell) -> RegionPlan:
        return plan_region(self._situation(region), self._decider)

    def tile_plan(self, tile: Cell) -> TilePlan:
        situation = self._situation((tile[0] // REGION_TILES, tile[1] // REGION_TILES))
        return plan_tile(situation, self._wishes(Box.of_cell(tile).grown(-1)), tile, self._decider)

    def key(self, box: Box) -> str:
        """A digest of all that the plans in the box are made from. It plans nothing."""
        return self._wishes(box).key

    def accept(self, edit: PlanEdit, stored: Iterable[WorldObject] = (), parent_ids: Iterable[str] = ()) -> Accepted:
        """Prepares a new intent. Raises EditError if it cannot be met.

        `stored` are the objects within its reach, and `parent_ids` name the unstored areas whose members were edited.
        """
        homes = (home for home in map(self.find, sorted(parent_ids)) if home and home.kind in SETTLEMENT_KINDS)
        return accept(self._wishes(edit.reach()), edit, stored, homes)

    def _wishes(self, box: Box) -> Wishes:
        bearing = tuple(index for index, reach in enumerate(self._reaches) if reach.touches(box))
        if bearing not in self._known_wishes:
            self._known_wishes[bearing] = Wishes(self._recipe, tuple(self._intents[index] for index in bearing))
        return self._known_wishes[bearing]

    def _situation(self, region: Cell) -> Situation:
        if region not in self._situations:
            self._situations[region] = Situation(self._recipe, self._wishes(heart_of(region)).intents, region)
        return self._situations[region]

    def _points(self, xs: ArrayLike, ys: ArrayLike) -> tuple[tuple[int, ...], Floats, Floats, Wishes]:
        east, north = np.broadcast_arrays(np.asarray(xs, float), np.asarray(ys, float))
        if not (east.size and self._intents):
            return east.shape, east.flatten(), north.flatten(), Wishes(self._recipe, ())
        box = Box(east.min(), north.min(), east.max(), north.max())
        return east.shape, east.flatten(), north.flatten(), self._wishes(box)


def warm_up() -> None:
    """Compiles the kernels, or loads them from numba's cache."""
    survey(Country(Nature(0, Brief())), (0, 0))
