"""A settlement's square and streets, and the bridges that carry them over water."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from compiler.bars import subdivided
from compiler.settlements.site import Site, heading_along, toward
from planner.noise import Floats, Mask
from planner.portable import hypot, interp
from world_record.angles import sin_cos
from world_record.features import WorldObject

WELL_ISLAND_M = 2.4
"""The radius of the middle of the square, which its paving runs round."""
MAIN_STREET_M, LANE_M = 4.5, 3.0
BLOCK_M = 39
"""Between parallel streets: room for two rows of houses, back to back."""
MOST_BLOCKS = 9
"""From the centre to the rim. A larger town has larger blocks, which bounds the work of laying it out."""
OUTSKIRTS_M = 19
STEP_M = 4
LONGEST_BRIDGE_M = 48
SHORTEST_STREET_M = 12
WIDEST_GAP = {"linear": 200, "radial": 115, "grid": 360}
"""In degrees between streets that leave the square, beyond which a lane is added."""


class Street(NamedTuple):
    role: str
    line: Floats
    width_m: float


def plan_streets(site: Site) -> list[Street]:
    """The square comes first, then the streets that lead out, then the rest."""
    spokes = []
    for index, heading in enumerate(_with_lanes(site)):
        is_main = index < len(site.entrances)
        line = _spoke(site, heading, None if is_main else 0.4 * OUTSKIRTS_M)
        spokes.append(Street(f"street-{index}", line, MAIN_STREET_M if is_main else LANE_M))
    between = (
        _grid(site) if site.pattern == "grid" else (_side_lanes if site.pattern == "linear" else _rings)(site, spokes)
    )
    streets = (
        street._replace(line=site.dented(subdivided(street.line, _block_m(site) / 3)[0]))
        for street in (*spokes, *between)
    )
    return [_square(site), *streets]


def street_members(site: Site, streets: list[Street]) -> Iterator[WorldObject]:
    material = "cobblestone" if site.is_town else "dirt"
    square = streets[0]
    if not site.is_wet(np.zeros(2))[0]:
        yield site.line(square.role, "road", square.line, width=square.width_m, material="cobblestone", square=True)
    lines = [subdivided(street.line, STEP_M)[0] for street in streets[1:]]
    wet = np.split(site.is_wet(np.vstack(lines)), np.cumsum([len(line) for line in lines])[:-1])
    for street, line, soaked in zip(streets[1:], lines, wet, strict=True):
        for start, stop in runs(soaked):
            if start > 0 and stop < len(line) and math.dist(line[start - 1], line[stop]) <= LONGEST_BRIDGE_M:
                yield _bridge(site, f"{street.role}-bridge-{start}", line[[start - 1, stop]], street.width_m)
                line[start - 1 : stop + 1] = np.linspace(line[start - 1], line[stop], stop - start + 2)
                soaked[start:stop] = False
        for role, piece in dry_pieces(street.role, line, soaked):
            yield site.line(role, "road", piece, width=street.width_m, material=material)


def runs(flags: Mask) -> list[tuple[int, int]]:
    """The start and stop of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def dry_pieces(role: str, line: Floats, wet: Mask) -> Iterator[tuple[str, Floats]]:
    """What is left of a line when the water has cut it, each piece with a role of its own."""
    for start, stop in runs(~wet):
        if stop - start > 1 and (stop - start == len(line) or (stop - start) * STEP_M > SHORTEST_STREET_M):
            piece = shapely.simplify(shapely.linestrings(line[start:stop]), 0.08)
            yield f"{role}-from-{start}" if start else role, shapely.get_coordinates(piece)


def _bridge(site: Site, role: str, ends: Floats, width_m: float) -> WorldObject:
    level_m = float(site.ground(ends).height_m.max()) + 0.2
    return site.line(role, "bridge", ends, width=width_m, material="stone" if site.is_town else "wood", level=level_m)


def _block_m(site: Site) -> float:
    return max(BLOCK_M, site.radius_m / MOST_BLOCKS)


def _built_m(site: Site, radius_m: float | None = None) -> float:
    """How far out the side streets go, at its own radius or at another."""
    return max((radius_m or site.radius_m) - OUTSKIRTS_M, site.square_m + STEP_M)


def _cuts_the_core(site: Site, distance_m: float) -> bool:
    """Whether a street so far out would be new to a grown settlement, and run through its old houses."""
    return _built_m(site, site.core_m) < distance_m < site.core_m - STEP_M


def _square(site: Site) -> Street:
    ring = toward(np.linspace(0, 360, 17), (site.square_m + WELL_ISLAND_M) / 2)
    ring[-1] = ring[0]
    return Street("square", ring, site.square_m - WELL_ISLAND_M)


def _with_lanes(site: Site) -> list[float]:
    spokes = [heading % 360 for heading in site.entrances]
    widest = WIDEST_GAP[site.pattern] * (0.7 if site.is_town and site.pattern == "radial" else 1)
    while True:
        around = sorted(spokes)
        gap, start = max((end - start, start) for start, end in pairwise([*around, around[0] + 360]))
        if gap <= widest + 1e-6:
            return spokes
        spokes.append((start + gap * site.between(0.42, 0.58, "lane", len(spokes))) % 360)


def _spoke(site: Site, heading: float, past_built_m: float | None) -> Floats:
    """It leaves the square and meets the core's rim head-on, and bends in between. A main street goes to the rim."""
    length_m, end_m = (
        radius_m if past_built_m is None else _built_m(site, radius_m) + past_built_m
        for radius_m in (site.core_m, site.radius_m)
    )
    share = np.linspace(0, 1, 13)
    distances_m = site.square_m - 1 + share * (length_m - site.square_m + 1)
    sway = 0 if site.pattern == "grid" else site.between(-0.09, 0.09, "bend", round(heading))
    aside_m = sway * length_m * sin_cos(180 * share)[0] ** 2
    marks_m = np.append(distances_m[distances_m < end_m - 0.01], end_m)
    return toward(heading, marks_m) + toward(heading + 90, interp(marks_m, distances_m, aside_m))


def _rings(site: Site, spokes: list[Street]) -> Iterator[Street]:
    """Lanes from spoke to spoke. A village has only some of them."""
    share = np.linspace(0, 1, 13)
    for ring, radius_m in enumerate(np.arange(site.square_m + _block_m(site) - 3, _built_m(site), _block_m(site))):
        crossings = sorted(_crossing(spoke.line, radius_m) for spoke in spokes)
        for index, (start, end) in enumerate(pairwise([*crossings, crossings[0] + 360])):
            if (site.is_town or site.roll("ring", ring, index) < 0.5) and not _cuts_the_core(site, radius_m):
                bulge_m = site.between(-5, 2, "bulge", ring, index) * sin_cos(180 * share)[0]
                yield Street(f"ring-{ring}-{index}", toward(start + share * (end - start), radius_m + bulge_m), LANE_M)


def _crossing(spoke: Floats, radius_m: float) -> float:
    """The heading at which a spoke crosses a ring."""
    place = np.array([interp(radius_m, hypot(*spoke.T), coordinate) for coordinate in spoke.T])
    return float(heading_along(place))


def _grid(site: Site) -> Iterator[Street]:
    block_m, built_m = _block_m(site), _built_m(site)
    count = int(built_m / block_m)
    for turn in (0, 90):
        along, across = toward(site.entrances[0] + turn), toward(site.entrances[0] + turn + 90)
        for index in range(-count, count + 1):
            half_m = math.sqrt(np.square(built_m + 8) - np.square(index * block_m))
            if index and not _cuts_the_core(site, abs(index) * block_m):
                ends = across * index * block_m + np.outer([-half_m, half_m], along)
                yield Street(f"lane-{turn}-{index + count}", ends, LANE_M)
    for turn in (90, 180, 270):
        heading = site.entrances[0] + turn
        if all(abs((heading - entrance + 180) % 360 - 180) > 30 for entrance in site.entrances):
            yield Street(f"avenue-{turn}", _spoke(site, heading, 8), LANE_M)


def _side_lanes(site: Site, spokes: list[Street]) -> Iterator[Street]:
    for number, spoke in enumerate(spokes):
        line, along_m = subdivided(spoke.line, STEP_M)
        short_m = 0 if number < len(site.entrances) else 0.6 * OUTSKIRTS_M  # a lane ends so far inside the rim
        for index, distance_m in enumerate(np.arange(26, along_m[-1] - OUTSKIRTS_M, _block_m(site))):
            start = line[np.searchsorted(along_m, distance_m)]
            room_m = math.sqrt(max(np.square(site.radius_m - 10) - np.square(start).sum(), 0))
            side = 1 if site.roll("side", spoke.role, index) < 0.5 else -1
            across = side * np.array([start[1], -start[0]]) / hypot(*start)
            is_new = site.radius_m > site.core_m and _cuts_the_core(site, site.square_m - 1 + distance_m + short_m)
            if room_m > SHORTEST_STREET_M and not is_new:
                yield Street(f"{spoke.role}-lane-{index}", start + np.outer([0, room_m], across), LANE_M)
