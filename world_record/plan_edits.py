"""Edits to the plan: wishes that the planner meets, rather than things put down by hand."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from world_record.catalogue import KINDS, Biome
from world_record.geometry import REGION_M, TILE_M, Box, Point, cell_of
from world_record.values import Name, Position, Radius

Trade = Literal["farming", "fishing", "forestry", "mining", "market"]
WishedLandUse = Literal["farmland", "pasture", "meadow", "woodland", "wilderness"]

LEEWAY_M = 250
"""How far from `at` an intent may be met, to find ground that suits it."""
SURROUNDINGS_M = 450
"""How far past its own rim an intent may reshape the ground or put what it asks for beside it."""


def _whole_regions(box: Box) -> Box:
    south_west = Box.of_cell(cell_of((box.x0, box.y0), REGION_M), REGION_M)
    north_east = Box.of_cell(cell_of((box.x1, box.y1), REGION_M), REGION_M)
    return Box(south_west.x0, south_west.y0, north_east.x1, north_east.y1)


class Intend(BaseModel, frozen=True, extra="forbid"):
    """A wish for a place, near or far, met when that land is planned."""

    op: Literal["intend"] = "intend"
    kind: Literal["village", "town", "forest", "lake", "mountain"]
    at: Position
    name: Name | None = None
    radius: Radius | None = None
    trade: Trade | None = None
    walled: bool | None = None
    inside: Annotated[tuple[Literal["park", "pond"], ...], Field(max_length=2)] = ()
    beside: Annotated[tuple[Literal["forest", "lake", "field"], ...], Field(max_length=3)] = ()

    @model_validator(mode="after")
    def _only_settlements_have_parts(self) -> Self:
        if not self.is_settlement and (self.trade or self.walled or self.inside or self.beside):
            raise ValueError(f"`trade`, `walled`, `inside` and `beside` describe a village or town, not a {self.kind}")
        return self

    @property
    def is_settlement(self) -> bool:
        return self.kind in ("village", "town")

    @property
    def radius_m(self) -> float:
        return self.radius or KINDS[self.kind].radius

    @property
    def leeway_m(self) -> float:
        """A settlement lies wholly in one region, so a large one named at a corner must move further."""
        return max(LEEWAY_M, 1.5 * self.radius_m + 125) if self.is_settlement else LEEWAY_M

    @property
    def ground(self) -> Box:
        """All that it may reshape or build on."""
        return Box.around(self.at, self.leeway_m + self.radius_m + SURROUNDINGS_M)

    def reach(self) -> Box:
        """The regions whose ground it may reshape, and their neighbours, whose roads lead there."""
        return _whole_regions(self.ground).grown(REGION_M + TILE_M)


class PlanRegion(BaseModel, frozen=True, extra="forbid"):
    """Sets what the region that holds `at` is like or, with `radius`, the land that near to `at`."""

    op: Literal["plan_region"] = "plan_region"
    at: Position
    radius: Radius | None = None
    biome: Biome | None = None
    land_use: WishedLandUse | None = None

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if self.biome is None and self.land_use is None:
            raise ValueError("say what the region is to be: give `biome`, `land_use` or both")
        return self

    @property
    def area(self) -> Box:
        if self.radius:
            return Box.around(self.at, self.radius)
        return Box.of_cell(cell_of(self.at, REGION_M), REGION_M)

    def reach(self) -> Box:
        """The regions that it plans afresh, and the band where it fades into their neighbours."""
        regions = _whole_regions(self.area) if self.radius else self.area
        return regions.grown(2 * TILE_M)


class Reroll(BaseModel, frozen=True, extra="forbid"):
    """Plans the region that holds `at` afresh. Hand edits and locked objects stay."""

    op: Literal["reroll"] = "reroll"
    at: Position

    def reach(self) -> Box:
        """The region, and the tiles beyond it that its roads' verges touch."""
        return Box.of_cell(cell_of(self.at, REGION_M), REGION_M).grown(TILE_M)


class Fixture(BaseModel, frozen=True):
    """Where a hand-made, pinned or locked object stood when the plan was edited.

    The planner builds around this copy and never reads the object itself, so a later hand edit re-plans nothing.
    """

    id: str
    kind: str
    at: Point
    radius: float
    """Of the ground that it takes; for a line, half its width."""
    path: tuple[Point, ...] | None = None
    name: str | None = None
    trade: Trade | None = None
    entrances: tuple[float, ...] = ()
    street_pattern: Literal["linear", "radial", "grid"] = "radial"
    walled: bool = False
    planned: bool = False
    """Whether it is a settlement that the record does not hold, and that is to stay since its members were edited."""
    wished: bool = False
    """Whether it only stands for ground that an earlier intent, or the world's start, has taken."""

    @property
    def is_area(self) -> bool:
        return KINDS[self.kind].family == "area"
