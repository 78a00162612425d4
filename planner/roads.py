"""A region's roads. Its settlements and its committed crossings are joined one by one into a single network."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from planner.bridges import bridged
from planner.country import Country
from planner.network import LANE_WIDTH_M, SIDES
from planner.noise import Floats, ramp
from planner.plans import RoadCrossing, Transport
from planner.routing import FORBIDDEN, Router, distances_m, graded, ground_toil, resampled, smoothed
from planner.sites import Charter, least_turn, whim
from planner.start import MEADOW_M, ORIGIN, UNBRIDGED_M
from planner.survey import DRY_M, RIM, SIDE, STEP_M, Survey
from planner.things import centimetres, line
from world_record.features import WorldObject
from world_record.geometry import Point, step

APPROACH_M = 30
"""A road runs straight for this long as it leaves a settlement or a border."""
VERGE_M = 14
"""Roads keep this far from a settlement that they are not entering, and from anything made by hand."""
ENTRANCES_APART = 65
JUNCTION_BERTH_M = 26
"""No junction lies this near to a river or to the end of a road."""
FORK_TOIL = 1.5
"""The cost of joining a road, for each metre still to go to a settlement. It draws roads into villages."""
WANDER = 2.2
"""The most that whim adds to the cost of a metre. It stands for whatever bends a real road on level land."""
_HEADING_STEP = 15


class _Port(NamedTuple):
    """A place where a new road may begin or end."""

    tail: tuple[Point, ...]
    """The points from the grid's sample outward; the last is the road's very end."""
    charter: Charter | None = None
    heading: float = 0
    height_m: float | None = None
    toil: float = 0


@dataclass(frozen=True)
class Roads:
    objects: list[WorldObject]
    """Roads and their bridges."""
    entrances: dict[str, list[float]]
    """By settlement's id."""
    forks: list[Point]


def lay_roads(
    country: Country,
    ground: Survey,
    crossings: Sequence[RoadCrossing],
    charters: Sequence[Charter],
    clear_m: Floats,
    surface: Transport,
) -> Roads:
    """`clear_m` is the gap to things that the roads should go around."""
    reachable = [charter for charter in charters if is_reachable(ground, charter)]
    stops: list[Charter | RoadCrossing] = [*reachable, *sorted(crossings, key=lambda crossing: -crossing.width)]
    roads = Roads([], {charter.id: [] for charter in charters}, [])
    if len(stops) > 1:
        layer = _RoadLayer(country, ground, Router(ground, _toil(country, ground, charters, clear_m)), surface, roads)
        for index, stop in enumerate(stops[1:], start=1):
            layer.join(stop, stops[:index])
    return roads


def is_reachable(ground: Survey, charter: Charter) -> bool:
    """Whether a road can come to the settlement from the region's heartland."""
    return any(_is_open(ground, charter, heading) for heading in _headings(charter))


def _headings(charter: Charter) -> Sequence[float]:
    return charter.entrances or range(0, 360, _HEADING_STEP)


def _is_open(ground: Survey, charter: Charter, heading: float) -> bool:
    approach = step(charter.at, heading, charter.radius_m + APPROACH_M)
    return ground.box.grown(-STEP_M).holds(approach) and bool(ground.mainland.flat[ground.index_of(approach)])


def _toil(country: Country, ground: Survey, charters: Sequence[Charter], clear_m: Floats) -> Floats:
    toil = ground_toil(ground) + WANDER * ramp(whim(ground, country.nature.seed, "roads"), -0.6, 0.6)
    toil += WANDER / 2 * ramp(whim(ground, country.nature.seed, "bends", wavelength_m=130), -0.7, 0.7)
    shunned = clear_m < VERGE_M
    if not country.nature.blank:
        from_origin_m = ground.distance_m(ORIGIN)
        shunned |= (from_origin_m < MEADOW_M) | ((from_origin_m < UNBRIDGED_M) & (ground.river_gap_m < VERGE_M))
    for charter in charters:
        toil += FORBIDDEN * (ground.distance_m(charter.at) < charter.radius_m + VERGE_M)
    return np.asarray(toil + FORBIDDEN / 10 * shunned)


class _RoadLayer:
    def __init__(self, country: Country, ground: Survey, router: Router, surface: Transport, roads: Roads) -> None:
        self._country, self._ground, self._router, self._surface, self._roads = country, ground, router, surface, roads
        self._junctions: dict[int, _Port] = {}

    def join(self, stop: Charter | RoadCrossing, joined: Sequence[Charter | RoadCrossing]) -> None:
        starts = self._ports(stop)
        goals = dict(self._junctions)
        for other in joined:
            if isinstance(other, Charter) or not self._roads.objects:
                goals |= self._ports(other)
        goals = goals or self._ports(joined[0], crowded=True)
        way = self._router.way(list(starts), {index: port.toil for index, port in goals.items()})
        # A road that would brush an earlier one on its way joins it there instead.
        for length, index in enumerate(way, start=1):
            if touched := [near for near in _around(index) if near in self._junctions]:
                way = [*way[:length], touched[0]]
                goals = self._junctions
                break
        width_m = stop.width if isinstance(stop, RoadCrossing) else LANE_WIDTH_M
        self._lay(starts[way[0]], way, goals[way[-1]], width_m)

    def _ports(self, stop: Charter | RoadCrossing, *, crowded: bool = False) -> dict[int, _Port]:
        ground = self._ground
        if isinstance(stop, RoadCrossing):
            dx, dy = SIDES[stop.side]
            inside = (stop.at[0] - RIM * STEP_M * dx, stop.at[1] - RIM * STEP_M * dy)
            return {ground.index_of(inside): _Port((inside, stop.at), height_m=stop.height)}
        taken = [] if crowded else self._roads.entrances[stop.id]
        apart = 1 if stop.entrances else ENTRANCES_APART
        ports = {}
        for heading in _headings(stop):
            if _is_open(ground, stop, heading) and least_turn(heading, taken) >= apart:
                tail = tuple(step(stop.at, heading, stop.radius_m + out_m) for out_m in (APPROACH_M, 0))
                ports[ground.index_of(tail[0])] = _Port(tail, stop, heading)
        dry = {index: port for index, port in ports.items() if ground.river_gap_m.flat[index] > JUNCTION_BERTH_M}
        return ports if stop.entrances else dry or ports

    def _lay(self, start: _Port, way: list[int], end: _Port, width_m: float) -> None:
        corners = [*start.tail[::-1], *(self._ground.point(index) for index in way[1:-1]), *end.tail]
        if math.dist(corners[0], corners[-1]) < 1:
            return
        points, spans = bridged(resampled(smoothed(resampled(np.array(corners)), 2.0)), self._ground.waters)
        ground_m = np.maximum(self._country.heights_m(*points.T.copy()), DRY_M)
        for port, index in ((start, 0), (end, -1)):
            if port.height_m is not None:
                ground_m[index] = port.height_m
            if port.charter:
                self._roads.entrances[port.charter.id].append(port.heading)
        heights_m = centimetres(graded(points, ground_m))
        region = self._ground.region
        road = line("road", region, points, width=width_m, material=self._surface, heights=heights_m)
        self._roads.objects.append(road)
        material = "wood" if self._surface == "dirt" else "stone"
        for first in spans:
            level_m = max(heights_m[first : first + 2])
            ends = points[first : first + 2]
            self._roads.objects.append(line("bridge", region, ends, width=width_m, material=material, level=level_m))
        if len(end.tail) == 1:
            self._roads.forks.append(end.tail[0])
        self._offer_junctions(road, start, end)

    def _offer_junctions(self, road: WorldObject, start: _Port, end: _Port) -> None:
        path = road.path or ()
        along_m = distances_m(np.array(path))
        for point, height_m, done_m in zip(path, road.attributes["heights"], along_m, strict=True):
            index, left_m = self._ground.index_of(point), along_m[-1] - done_m
            if min(done_m, left_m, self._ground.river_gap_m.flat[index]) > JUNCTION_BERTH_M:
                to_go_m = min(done_m, left_m) if start.charter else left_m
                toil = end.toil + FORK_TOIL * to_go_m if end.charter or end.toil else 0
                self._junctions.setdefault(index, _Port((point,), height_m=height_m, toil=toil))


def _around(index: int) -> list[int]:
    return [index + dx + dy * SIDE for dy in (0, -1, 1) for dx in (0, -1, 1)]
