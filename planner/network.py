"""Which neighbouring regions a road should join, decided from the seed alone.

Each district of 4 x 4 regions has a market. Highways join the markets of neighbouring districts around sea and
mountains, and lanes join the outlying regions to them.
"""

import heapq
from collections.abc import Callable, Container, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from planner.chance import between, roll
from planner.climate import DESERT_MOISTURE, TUNDRA_C, rainfall, temperature_c
from planner.noise import ramp
from planner.plans import Side
from planner.relief import Nature, upland_m
from world_record.geometry import REGION_M, Cell

Border = tuple[Cell, Cell]
"""Two neighbouring regions, the western or southern one first."""

SIDES: dict[Side, Cell] = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
DISTRICT = 4
HIGHWAY_WIDTH_M, LANE_WIDTH_M = 5.0, 3.5
_SAMPLES = 4
_LEAST_LAND = 0.2
_ROUGH_M = 45
"""A region whose heights spread this much is as hard to cross as three level ones."""


class Settling(NamedTuple):
    highway_chance: float
    lane_chance: float
    settlement_odds: float
    """Multiplies the weight of having a settlement where the roads do not demand one."""


SETTLING = {
    "wild": Settling(0.6, 0.0, 0.1),
    "sparse": Settling(0.8, 0.12, 0.4),
    "settled": Settling(0.95, 0.42, 1.0),
    "dense": Settling(1.0, 0.95, 4.0),
}


class _Prospect(NamedTuple):
    toil: float
    """The cost of taking a road through a region."""
    appeal: float
    """From 0 to 1, how good a living it offers."""


def neighbour(region: Cell, side: Side) -> Cell:
    return region[0] + SIDES[side][0], region[1] + SIDES[side][1]


def border_between(first: Cell, second: Cell) -> Border:
    return min(first, second), max(first, second)


def is_market(nature: Nature, region: Cell) -> bool:
    return not nature.blank and _market(nature, _district_of(region)) == region


def natural_road_width_m(nature: Nature, border: Border) -> float:
    """0 where no road is wanted."""
    return 0 if nature.blank else _district_roads(nature, _district_of(border[0])).get(border, 0)


def cheapest_way(start: Cell, goals: Container[Cell], toil: Callable[[Border, Cell], float | None]) -> list[Border]:
    """The borders crossed on the way to the nearest goal, or none. `toil` prices entering a region; None forbids it."""
    frontier: list[tuple[float, tuple[Cell, ...]]] = [(0, (start,))]
    seen = set()
    while frontier:
        spent, way = heapq.heappop(frontier)
        if way[-1] in goals:
            return [border_between(*step) for step in pairwise(way)]
        if way[-1] not in seen:
            seen.add(way[-1])
            for onward in {neighbour(way[-1], side) for side in SIDES} - seen:
                if (cost := toil(border_between(way[-1], onward), onward)) is not None:
                    heapq.heappush(frontier, (spent + cost, (*way, onward)))
    return []


def _district_of(region: Cell) -> Cell:
    return region[0] // DISTRICT, region[1] // DISTRICT


@lru_cache(maxsize=256)
def _prospects(nature: Nature, district: Cell) -> dict[Cell, _Prospect]:
    """A first look at each region of a district that holds land."""
    marks_m = (np.arange(DISTRICT * _SAMPLES) + 0.5) * REGION_M / _SAMPLES
    xs, ys = (grid.ravel() for grid in np.meshgrid(*(marks_m + index * DISTRICT * REGION_M for index in district)))
    height_m = upland_m(nature, xs, ys)
    mild = ramp(temperature_c(nature, xs, ys, height_m), TUNDRA_C - 5, TUNDRA_C + 4)
    watered = 0.3 + 0.7 * ramp(rainfall(nature, xs, ys), DESERT_MOISTURE - 0.1, DESERT_MOISTURE + 0.1)
    shape = (DISTRICT, _SAMPLES, DISTRICT, _SAMPLES)
    land = (height_m > 1).reshape(shape).mean(axis=(1, 3))
    rough = np.maximum(height_m, 0).reshape(shape).std(axis=(1, 3)) / _ROUGH_M
    toil = 1 + 2 * rough**2 + 5 * (1 - land) ** 2
    appeal = (0.1 + 0.9 * mild * watered).reshape(shape).mean(axis=(1, 3)) * np.minimum(1, 2 * land) / (1 + rough**2)
    return {
        (district[0] * DISTRICT + int(column), district[1] * DISTRICT + int(row)): _Prospect(
            round(float(toil[row, column]), 4), round(float(appeal[row, column]), 4)
        )
        for row, column in np.argwhere(land >= _LEAST_LAND)
    }


@lru_cache(maxsize=256)
def _market(nature: Nature, district: Cell) -> Cell | None:
    def merit(region: Cell) -> float:
        central = all(0 < index % DISTRICT < DISTRICT - 1 for index in region)
        return prospects[region].appeal * between(0.7, 1, nature.seed, "market", region) * (1 if central else 0.75)

    prospects = _prospects(nature, district)
    return max(prospects, key=merit, default=None)


def _way_through(nature: Nature, districts: Iterable[Cell], start: Cell, goals: Container[Cell]) -> list[Border]:
    def toil(border: Border, region: Cell) -> float | None:
        prospect = prospects.get(region)
        return prospect.toil * between(1, 1.5, nature.seed, "toil", border) if prospect else None

    prospects = {region: found for district in districts for region, found in _prospects(nature, district).items()}
    return cheapest_way(start, goals, toil)


@lru_cache(maxsize=256)
def _highway(nature: Nature, districts: Border) -> list[Border]:
    start, goal = (_market(nature, district) for district in districts)
    wanted = roll(nature.seed, "highway", districts) < SETTLING[nature.brief.settled].highway_chance
    return _way_through(nature, districts, start, {goal}) if start and goal and wanted else []


@lru_cache(maxsize=128)
def _district_roads(nature: Nature, district: Cell) -> dict[Border, float]:
    pairs = (border_between(district, neighbour(district, side)) for side in SIDES)
    roads = {border: HIGHWAY_WIDTH_M for pair in pairs for border in _highway(nature, pair)}
    served = {region for border in roads for region in border} | set(filter(None, [_market(nature, district)]))
    for region, prospect in _prospects(nature, district).items():
        if roll(nature.seed, "lane", region) < SETTLING[nature.brief.settled].lane_chance * prospect.appeal:
            for border in _way_through(nature, [district], region, served):
                roads[border] = LANE_WIDTH_M
                served.update(border)
    return roads
