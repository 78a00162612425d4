"""Where a world starts: the endless fields are slid until (0, 0) lies in a meadow by a river, near a village's site."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from planner.climate import BIOMES, natural_terrain
from planner.commitments import gate, lane_to_network
from planner.country import Country
from planner.drainage import NEIGHBOURS, node
from planner.network import Border, border_between, natural_road_width_m
from planner.reaches import river_width_m
from planner.relief import Nature
from planner.rivers import waters
from planner.sites import RADIUS_M
from planner.survey import survey
from world_record.catalogue import Biome
from world_record.geometry import Box, Cell, Point, heading_to, project_on_path, step
from world_record.recipe import Recipe

ORIGIN = (0.0, 0.0)
RIVER_DISTANCE_M = 74
RIVER_WIDTHS_M = (10.5, 16)
VILLAGE_DISTANCES_M = (150, 290)
MEADOW_M = 45
"""No tree, field or road stands this near to the origin."""
UNBRIDGED_M = 190
"""No road crosses the river this near to the origin, if it can go another way."""
_GENTLE_M = 6.0
"""How much the ground may rise and fall across the meadow."""
_LOWEST_M = 5
_WELCOMING: dict[str, tuple[set[Biome], tuple[float, float]]] = {  # with the temperatures that keep others away
    "temperate": ({"grassland"}, (8, 17)),
    "cold": ({"taiga", "tundra"}, (-2, 5)),
    "hot": ({"savanna", "jungle"}, (21, 50)),
    "dry": ({"savanna", "desert"}, (10, 50)),
    "wet": ({"grassland", "forest"}, (8, 18)),
}
_IN_THE_MOUNTAINS = 0.8
_SEASIDE_M = 16
"""On coasts and islands the river at the start runs no higher than this, and so is near its mouth."""


class Start(NamedTuple):
    nature: Nature
    village: Point | None = None
    lanes: tuple[Border, ...] = ()


@lru_cache(maxsize=128)
def start_of(recipe: Recipe) -> Start:
    unshifted = Nature(recipe.seed, recipe.brief, blank=recipe.preset == "blank")
    if unshifted.blank:
        return Start(unshifted)
    shifted = (Nature(recipe.seed, recipe.brief, shift=shift) for shift in _riverside_meadows(unshifted))
    return next(start for nature in shifted if (start := _with_village(nature)))


def _spiral() -> Iterator[Cell]:
    for ring in count():
        span = range(-ring, ring + 1)
        yield from ((x, y) for y in span for x in (span if abs(y) == ring else (-ring, ring)))


def _riverside_meadows(nature: Nature) -> Iterator[Point]:
    for cell in filter(partial(_suits, nature), _spiral()):
        river, *lake = reversed(waters(nature, cell))
        path = river.path or ()
        for turn in () if lake else (90, -90):
            heading = heading_to(path[0], path[-1]) + turn
            bank = project_on_path(step(river.at, heading, RIVER_DISTANCE_M), path)[0]
            x, y = step(bank, heading, RIVER_DISTANCE_M)
            if _is_meadow(nature, meadow := (float(round(x)), float(round(y)))):
                yield meadow


def _suits(nature: Nature, cell: Cell) -> bool:
    """Whether a river of the right width flows from a node, in sight of what the brief asks for."""
    here, relief = node(nature, cell), nature.brief.relief
    highest_m = _SEASIDE_M if relief in ("coastal", "islands") else math.inf
    if not (here.receiver and _LOWEST_M < here.height_m < highest_m):
        return False
    around = (node(nature, (cell[0] + 2 * dx, cell[1] + 2 * dy)) for dx, dy in NEIGHBOURS)
    if relief == "mountainous" and max(other.mountains for other in around) < _IN_THE_MOUNTAINS:
        return False
    return RIVER_WIDTHS_M[0] <= river_width_m(nature, cell) <= RIVER_WIDTHS_M[1]


def _is_meadow(nature: Nature, centre: Point) -> bool:
    xs, ys = np.array([centre] + [step(centre, heading, MEADOW_M) for heading in range(0, 360, 45)]).T.copy()
    ground = Country(nature).ground(xs, ys)
    terrain = natural_terrain(nature, xs, ys, ground.height_m, ground.lowness)
    biomes, (coldest_c, warmest_c) = _WELCOMING[nature.brief.climate]
    gentle = np.ptp(ground.height_m) < _GENTLE_M and ground.height_m.min() > _LOWEST_M / 2
    return bool(gentle and BIOMES[terrain.biome[0]] in biomes and coldest_c < terrain.temperature_c[0] < warmest_c)


def _with_village(nature: Nature) -> Start | None:
    country = Country(nature)
    if not _river_is_nearest(country):
        return None
    for region in ((0, 0), (-1, 0), (0, -1), (-1, -1)):
        ground = survey(country, region)
        distance_m = ground.distance_m(ORIGIN)
        fits = ground.heartland & (ground.room_m >= RADIUS_M["village"])
        fits &= (distance_m > VILLAGE_DISTANCES_M[0]) & (distance_m < VILLAGE_DISTANCES_M[1])
        village = ground.best(-distance_m - ground.river_gap_m - 500 * ground.slope, fits)
        if village and (lanes := lane_to_network(country, region)) is not None:
            return Start(nature, village, lanes + _onward_lane(country, region, lanes))
    return None


def _onward_lane(country: Country, region: Cell, lanes: tuple[Border, ...]) -> tuple[Border, ...]:
    """A way out past the origin, so that the first village that a designer sees is not at the end of a spur."""
    x, y = region
    near_sides = [border_between(region, other) for other in ((x, -1 - y), (-1 - x, y))]
    if any(border in lanes or natural_road_width_m(country.nature, border) for border in near_sides):
        return ()
    return tuple(islice((border for border in near_sides if gate(country, border)), 1))


def _river_is_nearest(country: Country) -> bool:
    """Whether the water near the origin is one river of the right width, with no tributary or lake to confuse it."""
    names = set()
    for water in country.waters(Box.around(ORIGIN, 2 * RIVER_DISTANCE_M)):
        distance_m = math.dist(ORIGIN, project_on_path(ORIGIN, water.path)[0] if water.path else water.at)
        if distance_m - (water.radius or 0) < 2 * RIVER_DISTANCE_M:
            names.add(water.name)
            widths_m = water.attributes.get("widths", [0])
            if distance_m < RIVER_DISTANCE_M - 8 or min(widths_m) < RIVER_WIDTHS_M[0] or max(widths_m) > 20:
                return False
    return len(names) == 1
