"""All that bears on one region's plan: the world's start and the intents whose reach covers the region."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from planner.chance import derive, digest
from planner.country import Country
from planner.network import Border
from planner.start import Start, start_of
from planner.wishes import Wish, meet
from world_record.features import Intent
from world_record.geometry import REGION_M, TILE_M, Box, Cell, Point, cell_of
from world_record.plan_edits import Fixture, Intend, PlanRegion, Reroll
from world_record.recipe import Recipe


def bearing_on(box: Box, intents: Iterable[Intent]) -> tuple[Intent, ...]:
    return tuple(intent for intent in intents if intent.edit.reach().touches(box))


@dataclass(frozen=True)
class Wishes:
    """Some intents of a world, oldest first."""

    recipe: Recipe
    intents: tuple[Intent, ...]

    @cached_property
    def key(self) -> str:
        """Leaves out ids and ranks, so that forks and replays with the same intents share their plans."""
        made_from = [intent.model_dump_json(include={"edit", "fixtures"}) for intent in self.intents]
        return digest(self.recipe.model_dump_json(), made_from, size=16)

    @cached_property
    def start(self) -> Start:
        return start_of(self.recipe)

    @cached_property
    def met(self) -> tuple[Wish, ...]:
        return tuple(
            meet(self.start.nature, intent.edit, intent.fixtures)
            for intent in self.intents
            if isinstance(intent.edit, Intend)
        )

    @cached_property
    def paints(self) -> tuple[PlanRegion, ...]:
        return tuple(intent.edit for intent in self.intents if isinstance(intent.edit, PlanRegion))

    @cached_property
    def country(self) -> Country:
        return Country(self.start.nature, tuple(wish.works for wish in self.met))

    @property
    def lanes(self) -> set[Border]:
        return {*self.start.lanes, *(lane for wish in self.met for lane in wish.lanes)}


@dataclass(frozen=True)
class Situation(Wishes):
    region: Cell

    @classmethod
    def of(cls, recipe: Recipe, intents: Iterable[Intent], region: Cell) -> "Situation":
        # A reach runs some tiles into the next regions, for what overhangs them. It does not re-plan those.
        heart = Box.of_cell(region, REGION_M).grown(-3 * TILE_M)
        return cls(recipe, bearing_on(heart, intents), region)

    @property
    def box(self) -> Box:
        return Box.of_cell(self.region, REGION_M)

    @cached_property
    def seed(self) -> int:
        """Of the region's own choices. Only a reroll changes it."""
        rerolls = sum(isinstance(intent.edit, Reroll) for intent in self.intents)
        return derive(self.recipe.seed, "region", self.region, rerolls)

    @cached_property
    def fixtures(self) -> tuple[Fixture, ...]:
        """What stood in and around the region when its plan was last edited."""
        if not self.intents:
            return ()
        return tuple(
            fixture
            for fixture in self.intents[-1].fixtures
            if not fixture.wished and Box.holding(fixture.path or [fixture.at]).grown(fixture.radius).touches(self.box)
        )

    def holds(self, point: Point) -> bool:
        return cell_of(point, REGION_M) == self.region
