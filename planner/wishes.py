"""How a wish for a place is met: where it goes, the earthworks that it needs and the lanes that reach it.

The answer depends on the natural world and on that one intent, never on another, so intents cannot set off a chain.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal

import numpy as np

from planner.chance import between, derive, roll
from planner.climate import native_trees
from planner.commitments import lane_to_network
from planner.country import Country, Earthworks, Peak
from planner.names import feature_name
from planner.network import Border
from planner.noise import Floats
from planner.portable import power
from planner.prospecting import LAKE_BERTH_M, candidates, obstacles
from planner.reaches import BANK_M
from planner.relief import Nature
from planner.roads import APPROACH_M, is_reachable
from planner.sites import WATERSIDE_REACH_M, Charter
from planner.survey import BUILDABLE_SLOPE, DRY_M, STEP_M, survey
from planner.terraces import Terrace
from planner.terrain import planned_terrain
from planner.things import gap_m, placed, planned_id
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Point, cell_of, step
from world_record.plan_edits import Fixture, Intend

LARGEST_SETTLEMENT_M = 300
SMALLEST_SETTLEMENT_M = 20
RAISED_M = 3.0
"""The height of land raised from the sea."""
SIDE_M = 150
"""How far the side of a wished-for terrace may spread."""
BESIDE_RADIUS_M = {"forest": 80, "lake": 80, "field": 60}
_CAUSEWAY_FLAT_M = 36
_DROWNED_SHARE = 0.3
_TRIES = 8


class UnmetError(Exception):
    """Why a wish cannot be met."""


@dataclass(frozen=True, eq=False)
class Wish:
    """An intent as it will be met."""

    at: Point
    works: Earthworks
    objects: tuple[WorldObject, ...] = ()
    """What it asks for, but for a settlement, which its region lays out."""
    charter: Charter | None = None
    lanes: tuple[Border, ...] = ()
    on_road: bool = False


@lru_cache(maxsize=1024)
def meet(nature: Nature, edit: Intend, fixtures: tuple[Fixture, ...]) -> Wish:
    """Raises UnmetError, saying why, where nothing within the leeway will do."""
    if edit.is_settlement and not SMALLEST_SETTLEMENT_M <= edit.radius_m <= LARGEST_SETTLEMENT_M:
        raise UnmetError(f"a planned {edit.kind}'s radius is from {SMALLEST_SETTLEMENT_M} to {LARGEST_SETTLEMENT_M} m")
    builder = _Builder(nature, edit, fixtures)
    attempts = map(builder.attempt, islice(candidates(builder.natural, edit, fixtures), _TRIES))
    fallback = None
    for wish in filter(None, attempts):
        if wish.on_road or not edit.is_settlement or nature.blank:
            return wish
        fallback = fallback or wish
    if fallback:
        return fallback
    raise UnmetError(
        f"rivers, lakes or things already there leave no room for one of radius {edit.radius_m:g} m "
        f"within {edit.leeway_m:.0f} m"
    )


def _disc(at: Point, radius_m: float) -> tuple[Floats, Floats]:
    """The centre, then rings out to the rim."""
    rings = [step(at, heading, radius_m * share) for share in (0.35, 0.7, 1) for heading in range(0, 360, 20)]
    xs, ys = np.array([at, *rings]).T.copy()
    return xs, ys


def _level(at: Point, radius_m: float, floor_m: float) -> Terrace:
    return Terrace(*at, *at, floor_m, floor_m, radius_m, radius_m, SIDE_M)


class _Builder:
    """Tries to meet a wish at a given place."""

    def __init__(self, nature: Nature, edit: Intend, fixtures: Sequence[Fixture]) -> None:
        self.nature, self.edit, self.radius_m, self.box = nature, edit, edit.radius_m, edit.ground
        self.natural = Country(nature)
        self.waters = self.natural.waters(self.box)
        self.obstacles = obstacles(edit, fixtures)

    def attempt(self, at: Point) -> Wish | None:
        kind = self.edit.kind
        if kind == "village" or kind == "town":
            return self._settlement(kind, at)
        name = self.edit.name or feature_name(kind, self.nature.seed, at)
        if kind == "mountain":
            return self._mountain(at, name)
        terraces, item = self._area(kind, at, self.radius_m, name)
        return Wish(at, Earthworks(self.box, terraces, lakes=(item,) if kind == "lake" else ()), (item,))

    def _mountain(self, at: Point, name: str) -> Wish | None:
        rise_m = round(KINDS["mountain"].height * float(power(self.radius_m / KINDS["mountain"].radius, 0.75)), 1)
        foot_m = self.natural.height_at(at)
        works = Earthworks(self.box, peak=Peak(at, self.radius_m, rise_m + max(0, -foot_m)))
        risen_m = Country(self.nature, (works,)).heights_m(*_disc(at, self.radius_m)).max() - max(0, foot_m)
        if risen_m < rise_m / 2:
            return None
        peak = placed("mountain", cell_of(at, REGION_M), at, name, self.radius_m, height=rise_m, natural=True)
        return Wish(at, works, (peak,))

    def _area(self, kind: str, at: Point, radius_m: float, name: str | None) -> tuple[tuple[Terrace, ...], WorldObject]:
        """A lake, forest or field, and the ground that it needs."""
        heights_m = self.natural.heights_m(*_disc(at, radius_m))
        floor_m = max(RAISED_M, round(float(np.median(heights_m)), 2))
        owner = cell_of(at, REGION_M)
        if kind == "lake":
            lake = placed(kind, owner, at, name, radius_m, level=round(floor_m - BANK_M, 2))
            return (_level(at, radius_m + STEP_M, floor_m),), lake
        drowned = heights_m[0] < DRY_M or np.mean(heights_m < DRY_M) > _DROWNED_SHARE
        island = (_level(at, radius_m, floor_m), *(self._headlands(at, radius_m) if kind == self.edit.kind else ()))
        biome = planned_terrain(self.natural, (), *_disc(at, 0)).biome[0]
        trees = native_trees(biome) if kind == "forest" else {}
        return island if drowned else (), placed(kind, owner, at, name, radius_m, **trees)

    def _settlement(self, kind: Literal["village", "town"], at: Point) -> Wish | None:
        edit, region = self.edit, cell_of(at, REGION_M)
        terraces = self._footing(at)
        beside = list(dict.fromkeys(edit.beside))
        if edit.trade == "fishing" and "lake" not in beside and not self._is_by_the_sea(at, terraces):
            beside.insert(0, "lake")
        objects: list[WorldObject] = []
        for part in beside:
            if not (where := self._beside(part, at, objects)):
                return None
            name = None if part == "field" else feature_name(part, self.nature.seed, where)
            ground, item = self._area(part, where, BESIDE_RADIUS_M[part], name)
            terraces += ground
            objects.append(item)
        works = Earthworks(self.box, terraces, lakes=tuple(item for item in objects if item.kind == "lake"))
        country = Country(self.nature, (works,))
        if country.heights_m(*_disc(at, self.radius_m)).min() < DRY_M / 2:
            return None
        identity = planned_id(kind, region, "wished", at, self.radius_m, edit.name)
        charter = Charter(
            identity, kind, at, self.radius_m, edit.name, edit.trade or ("market" if kind == "town" else "farming"),
            walled=kind == "town" if edit.walled is None else edit.walled, inside=tuple(dict.fromkeys(edit.inside)),
        )  # fmt: skip
        reachable = not self.nature.blank and is_reachable(survey(country, region), charter)
        lanes = lane_to_network(country, region) if reachable else None
        return Wish(at, works, tuple(objects), charter, lanes or (), on_road=lanes is not None)

    def _footing(self, at: Point) -> tuple[Terrace, ...]:
        """Nothing where the ground suits as it is; else a terrace, with a causeway to the land if it stands at sea."""
        heights_m = self.natural.heights_m(*_disc(at, self.radius_m))
        if heights_m.min() > DRY_M and np.ptp(heights_m) < 1.5 * self.radius_m * BUILDABLE_SLOPE:
            return ()
        floor_m = max(RAISED_M, round(float(np.median(heights_m)), 2))
        terrace = _level(at, self.radius_m + APPROACH_M, floor_m)
        if heights_m[0] >= DRY_M:
            return (terrace,)
        if not (shore := self._nearest_land(at)):
            return terrace, *self._headlands(at, self.radius_m)
        shore_m = self.natural.height_at(shore)
        causeway = Terrace(*at, *shore, floor_m, shore_m, _CAUSEWAY_FLAT_M, _CAUSEWAY_FLAT_M, SIDE_M)
        return terrace, causeway, *self._headlands(at, self.radius_m)

    def _headlands(self, at: Point, radius_m: float) -> list[Terrace]:
        """Spurs that give raised land a coast of its own. They leave one side open, for a harbour."""
        seed = derive(self.nature.seed, "headlands", at)
        spurs = []
        for turn in (0, 75, 170):
            heading = 360 * roll(seed) + turn + between(-25, 25, seed, "turn", turn)
            flat_m = between(25, 70, seed, "width", turn)
            tip = step(at, heading, radius_m + between(50, 190, seed, "length", turn))
            if self.natural.height_at(tip) < 0:
                spurs.append(Terrace(*step(at, heading, radius_m), *tip, RAISED_M, RAISED_M, flat_m, 0, SIDE_M))
        return spurs

    def _nearest_land(self, at: Point) -> Point | None:
        inner = self.box.grown(-SIDE_M - _CAUSEWAY_FLAT_M)
        shores = []
        for region in inner.cells(REGION_M):
            ground = survey(self.natural, region)
            shores.append(ground.best(-ground.distance_m(at), ground.heartland & (ground.height_m > RAISED_M / 2)))
        within_reach = (shore for shore in shores if shore and inner.holds(shore))
        return min(within_reach, key=lambda shore: math.dist(shore, at), default=None)

    def _is_by_the_sea(self, at: Point, terraces: tuple[Terrace, ...]) -> bool:
        """Or by a lake: by any water that boats can fish."""
        xs, ys = _disc(at, self.radius_m + (SIDE_M if terraces else 1.5 * WATERSIDE_REACH_M))
        sea = Country(self.nature, (Earthworks(self.box, terraces),)).heights_m(xs, ys) < -0.3
        lakes = [water for water in self.waters if water.kind == "lake"]
        return bool(sea.any() or gap_m(lakes, xs[:1], ys[:1])[0] < self.radius_m + WATERSIDE_REACH_M)

    def _beside(self, part: str, at: Point, taken: Sequence[WorldObject]) -> Point | None:
        """The place at the settlement's rim that is nearest to its own height and clear of everything."""
        radius_m = BESIDE_RADIUS_M[part]
        first = 360 * roll(derive(self.nature.seed, part), at)
        places = [step(at, first + turn, self.radius_m + radius_m + APPROACH_M / 2) for turn in range(0, 360, 15)]
        xs, ys = np.array(places).T.copy()
        needed_m = radius_m + LAKE_BERTH_M if part == "lake" else radius_m / 2
        clear = (gap_m(self.waters, xs, ys) > needed_m) & (gap_m([*taken, *self.obstacles], xs, ys) > radius_m + 40)
        toil = np.round(np.abs(self.natural.heights_m(xs, ys) - max(RAISED_M, self.natural.height_at(at))), 2)
        return places[int(np.where(clear, toil, np.inf).argmin())] if clear.any() else None
