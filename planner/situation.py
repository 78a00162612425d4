"""All that bears on one region's plan: the world's start and the intents whose reach covers the region."""

from collections.abc import Sequence
from dataclasses import dataclass

from propcache.api import cached_property

from planner.chance import derive, digest
from planner.country import Country
from planner.network import Border
from planner.start import Start, start_of
from planner.wishes import Wish, meet
from world_record.features import Intent
from world_record.geometry import REGION_M, TILE_M, Box, Cell, Point, cell_of
from world_record.plan_edits import Fixture, Intend, PlanRegion, Reroll
from world_record.recipe import Recipe


def heart_of(region: Cell) -> Box:
    """What an intent must reach to re-plan the region. A reach runs some tiles further, for what overhangs."""
    return Box.of_cell(region, REGION_M).grown(-3 * TILE_M)


@dataclass(frozen=True, eq=False)
class Wishes:
    """Some intents of a world, oldest first. They key the caches by their digest, for an intent can be large."""

    recipe: Recipe
    intents: tuple[Intent, ...]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wishes) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> object:
        return self.key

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


@dataclass(frozen=True, eq=False)
class Situation(Wishes):
    region: Cell

    @property
    def _identity(self) -> object:
        return self.key, self.region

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
        return self._standing_at_last(self.intents)

    @cached_property
    def kept_by_reroll(self) -> tuple[Fixture, ...]:
        """What stood there at its last reroll."""
        return self._standing_at_last([intent for intent in self.intents if isinstance(intent.edit, Reroll)])

    def holds(self, point: Point) -> bool:
        return cell_of(point, REGION_M) == self.region

    def _standing_at_last(self, intents: Sequence[Intent]) -> tuple[Fixture, ...]:
        return tuple(
            fixture
            for fixture in (intents[-1].fixtures if intents else ())
            if not fixture.wished and Box.holding(fixture.path or [fixture.at]).grown(fixture.radius).touches(self.box)
        )
