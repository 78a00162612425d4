"""How a wish for a place is met: where it goes, the earthworks that it needs and the lanes that reach it.

The answer depends on the natural world and on that one intent, never on another, so intents cannot set off a chain.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal

import numpy as np
import shapely

from planner.chance import derive, roll
from planner.commitments import lane_to_network
from planner.country import Country, Earthworks, Peak
from planner.names import feature_name
from planner.network import Border
from planner.noise import Floats
from planner.relief import Nature
from planner.rivers import BANK_M
from planner.roads import APPROACH_M, is_reachable
from planner.sites import WATERSIDE_REACH_M, Charter
from planner.survey import BORDER_BERTH_M, BUILDABLE_SLOPE, DRY_M, STEP_M, Survey, survey
from planner.terraces import Terrace
from planner.things import extent_m, placed, planned_id
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import REGION_M, WORLD_EDGE_M, Box, Point, cell_of, step
from world_record.plan_edits import LEEWAY_M, SURROUNDINGS_M, Fixture, Intend

LARGEST_SETTLEMENT_M = 400
SMALLEST_SETTLEMENT_M = 20
RAISED_M = 3.0
"""The height of land raised from the sea."""
SIDE_M = 150
"""How far the side of a wished-for terrace may spread."""
BESIDE_RADIUS_M = {"forest": 80, "lake": 55, "field": 60}
LAKE_BERTH_M = 75
"""A new lake's shore keeps this far from other water, beyond the flood plain of the widest river."""
_CAUSEWAY_FLAT_M = 36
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
    site = _Prospector(nature, edit, fixtures)
    attempts = (site.attempt(at) for at in islice(site.candidates(), _TRIES))
    fallback = None
    for wish in filter(None, attempts):
        if wish.on_road or not edit.is_settlement or nature.blank:
            return wish
        fallback = fallback or wish
    if fallback:
        return fallback
    obstacle = "rivers, lakes or things already there" if edit.kind != "forest" else "things already there"
    raise UnmetError(f"{obstacle} leave no room for a {edit.kind} of radius {edit.radius_m:g} m within {LEEWAY_M} m")


def gap_m(things: Sequence[WorldObject | Fixture], xs: Floats, ys: Floats) -> Floats:
    """From each point to the nearest of the things; negative inside one."""
    gaps_m = np.full(xs.shape, float(2 * REGION_M))
    for thing in things:
        if thing.path:
            distance_m = shapely.distance(shapely.points(xs, ys), shapely.LineString(thing.path))
        else:
            distance_m = np.hypot(xs - thing.at[0], ys - thing.at[1])
        gaps_m = np.minimum(gaps_m, distance_m - (thing.radius if isinstance(thing, Fixture) else extent_m(thing)))
    return gaps_m


def _disc(at: Point, radius_m: float) -> tuple[Floats, Floats]:
    """The centre, then rings out to the rim."""
    rings = [step(at, heading, radius_m * share) for share in (0.35, 0.7, 1) for heading in range(0, 360, 20)]
    xs, ys = np.array([at, *rings]).T.copy()
    return xs, ys


def _level(at: Point, radius_m: float, floor_m: float) -> Terrace:
    return Terrace(*at, *at, floor_m, floor_m, radius_m, radius_m, SIDE_M)


class _Prospector:
    def __init__(self, nature: Nature, edit: Intend, fixtures: Sequence[Fixture]) -> None:
        self.nature, self.edit, self.radius_m = nature, edit, edit.radius_m
        self.natural = Country(nature)
        self.box = Box.around(edit.at, LEEWAY_M + self.radius_m + SURROUNDINGS_M)
        self.waters = self.natural.waters(self.box)
        # Woods grow around what is there, and a settlement is laid out around single things.
        avoided = {"forest": (), "lake": KINDS, "mountain": KINDS}.get(
            edit.kind, ("village", "town", "lake", "mountain")
        )
        self.obstacles = [fixture for fixture in fixtures if fixture.kind in avoided]
        self.fixtures = fixtures

    def candidates(self) -> Iterator[Point]:
        """Places within the leeway, the best first, each well away from the last."""
        offsets_m = np.arange(-(LEEWAY_M // STEP_M), LEEWAY_M // STEP_M + 1) * float(STEP_M)
        dx, dy = (grid.ravel() for grid in np.meshgrid(offsets_m, offsets_m))
        near = np.hypot(dx, dy) <= LEEWAY_M
        xs, ys = self.edit.at[0] + dx[near], self.edit.at[1] + dy[near]
        toil = np.round(np.hypot(dx, dy)[near] + self._unsuitability(xs, ys), 3)
        toil[(gap_m(self.obstacles, xs, ys) < self.radius_m + 10) | (np.maximum(abs(xs), abs(ys)) > WORLD_EDGE_M)] = (
            np.inf
        )
        while np.isfinite(toil.min()):
            best = toil.argmin()
            yield round(float(xs[best]), 2), round(float(ys[best]), 2)
            toil[np.hypot(xs - xs[best], ys - ys[best]) < 5 * STEP_M] = np.inf

    def _unsuitability(self, xs: Floats, ys: Floats) -> Floats:
        """In metres of detour that it would be worth to avoid the fault."""
        water_gap_m = gap_m(self.waters, xs, ys) - self.radius_m
        at_sea = 300.0 * (self.natural.heights_m(xs, ys) < DRY_M)
        match self.edit.kind:
            case "forest":
                return np.asarray(at_sea + 1000.0 * (water_gap_m < -self.radius_m))
            case "mountain":
                return np.asarray(3 * np.maximum(-water_gap_m, 0))
            case "lake":
                return np.where(water_gap_m > LAKE_BERTH_M, at_sea, np.inf)
        toil = at_sea + np.where(water_gap_m < WATERSIDE_REACH_M / 4, 600 - 5 * water_gap_m, 0)
        for index, point in enumerate(zip(xs.tolist(), ys.tolist(), strict=True)):
            toil[index] += self._site_toil(survey(self.natural, cell_of(point, REGION_M)), point)
        return toil

    def _site_toil(self, ground: Survey, at: Point) -> float:
        if not ground.box.grown(-self.radius_m - BORDER_BERTH_M).holds(at):
            return math.inf
        index = ground.index_of(at)
        shore_gap_m = min(ground.sea_gap_m.flat[index], ground.lake_gap_m.flat[index]) - self.radius_m
        inland = self.edit.trade == "fishing" and not self.nature.blank and shore_gap_m > WATERSIDE_REACH_M
        cramped = ground.room_m.flat[index] < self.radius_m
        return float(130 * cramped + 200 * (not ground.heartland.flat[index]) + 260 * inland)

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
        rise_m = round(KINDS["mountain"].height * (self.radius_m / KINDS["mountain"].radius) ** 0.75, 1)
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
        drowned = heights_m[0] < DRY_M or np.mean(heights_m < DRY_M) > 0.3
        return (_level(at, radius_m, floor_m),) if drowned else (), placed(kind, owner, at, name, radius_m)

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
            walled=bool(edit.walled), inside=tuple(dict.fromkeys(edit.inside)),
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
        terrace = _level(at, max(self.radius_m, 45) + STEP_M / 2, floor_m)
        shore = self._nearest_land(at) if heights_m[0] < DRY_M else None
        if not shore:
            return (terrace,)
        shore_m = self.natural.height_at(shore)
        return terrace, Terrace(*at, *shore, floor_m, shore_m, _CAUSEWAY_FLAT_M, _CAUSEWAY_FLAT_M, SIDE_M)

    def _nearest_land(self, at: Point) -> Point | None:
        inner = self.box.grown(-SIDE_M - _CAUSEWAY_FLAT_M)
        shores = []
        for region in inner.cells(REGION_M):
            ground = survey(self.natural, region)
            shores.append(ground.best(-ground.distance_m(at), ground.heartland & (ground.height_m > RAISED_M / 2)))
        return min(
            (shore for shore in shores if shore and inner.holds(shore)),
            key=lambda shore: math.dist(shore, at),
            default=None,
        )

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
