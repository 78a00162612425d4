"""A region's roads. Its settlements and its committed crossings are joined one by one into a single network."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from planner.bridges import bridged
from planner.country import Country
from planner.network import LANE_WIDTH_M, SIDES
from planner.noise import Floats, ramp
from planner.plans import RoadCrossing, Transport
from planner.portable import hypot
from planner.routing import (
    FORBIDDEN,
    MAX_GRADE,
    Router,
    distances_m,
    graded,
    ground_toil,
    least_grade,
    resampled,
    smoothed,
)
from planner.sites import Charter, least_turn, whim
from planner.start import MEADOW_M, ORIGIN, UNBRIDGED_M
from planner.survey import DRY_M, RIM, SIDE, STEP_M, Survey
from planner.things import centimetres, extent_m, line
from planner.tracks import LONGEST_TRACK_M, TRACK_WIDTH_M, is_clear, track
from world_record.features import WorldObject
from world_record.geometry import Point, step
from world_record.plan_edits import Fixture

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
DEEPEST_CUT_M = 10
"""A road that needs a deeper cut or fill is routed again, in switchbacks."""
WINDING_GRADES = (0.07, 0.045)
"""Above which a climb grows very dear, on the first such try and on the second."""
_HEADING_STEP = 15
_Search = Callable[[Sequence[int], dict[int, float]], list[int]]


class _Port(NamedTuple):
    """A place where a new road may begin or end."""

    tail: tuple[Point, ...]
    """The points from the grid's sample outward; the last is the road's very end."""
    charter: Charter | None = None
    heading: float = 0
    height_m: float | None = None
    toil: float = 0


class _Course(NamedTuple):
    start: _Port
    end: _Port
    points: Floats
    spans: list[int]
    ground_m: Floats
    heights_m: Floats

    @property
    def strain(self) -> tuple[float, float]:
        """By how much it is too steep, then by how much its deepest cut or fill is too deep."""
        earthwork_m = float(np.abs(self.heights_m - self.ground_m).max())
        steepness = least_grade(self.points, self.ground_m)
        return round(max(steepness - MAX_GRADE, 0), 4), round(max(earthwork_m - DEEPEST_CUT_M, 0), 2)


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


class Roads:
    """`clear_m` is the gap to things that the roads should go around."""

    def __init__(
        self, country: Country, ground: Survey, charters: Sequence[Charter], clear_m: Floats, surface: Transport
    ) -> None:
        self.objects: list[WorldObject] = []
        """Roads and their bridges."""
        self.entrances: dict[str, list[float]] = {charter.id: [] for charter in charters}
        self.forks: list[Point] = []
        self._country, self._ground, self._surface = country, ground, surface
        self._charters, self._clear_m = charters, clear_m
        self._junctions: dict[int, _Port] = {}

    def connect(self, crossings: Sequence[RoadCrossing]) -> None:
        reachable = [charter for charter in self._charters if is_reachable(self._ground, charter)]
        stops: list[Charter | RoadCrossing] = [*reachable, *sorted(crossings, key=lambda crossing: -crossing.width)]
        for index, stop in enumerate(stops[1:], start=1):
            self._join(stop, stops[:index])

    def track_to(self, landmark: WorldObject, others: Sequence[WorldObject | Fixture]) -> WorldObject | None:
        """From its door to a road, if that is a short, dry and gentle way that runs through none of the others."""
        door_m = landmark.size("length") / 2 + TRACK_WIDTH_M
        tail = tuple(step(landmark.at, landmark.attributes["heading"], door_m + out_m) for out_m in (STEP_M, 0))
        start = _Port(tail, height_m=self._country.height_at(landmark.at))
        goals = {index: port._replace(toil=0) for index, port in self._junctions.items()}
        course = self._course({self._ground.index_of(tail[0]): start}, goals, self._router.way) if goals else None
        if not course or course.spans or any(course.strain) or distances_m(course.points)[-1] > LONGEST_TRACK_M:
            return None
        if not is_clear(self._country, course.points, [*others, *self._ground.waters]):
            return None
        if hypot(*(course.points[2:] - landmark.at).T).min(initial=np.inf) < extent_m(landmark) + TRACK_WIDTH_M:
            return None
        return track(self._ground.region, course.points, course.heights_m)

    @cached_property
    def _router(self) -> Router:
        return Router(self._ground, _toil(self._country, self._ground, self._charters, self._clear_m))

    def _join(self, stop: Charter | RoadCrossing, joined: Sequence[Charter | RoadCrossing]) -> None:
        starts = self._ports(stop)
        goals = dict(self._junctions)
        for other in joined:
            if isinstance(other, Charter) or not self.objects:
                goals |= self._ports(other)
        goals = goals or self._ports(joined[0], crowded=True)
        if not (course := self._course(starts, goals, self._router.way)):
            return
        for hard_grade in WINDING_GRADES:
            if any(course.strain):
                winding = self._course(starts, goals, partial(self._router.winding_way, hard_grade))
                course = winding if winding and winding.strain < course.strain else course
        self._lay(course, stop.width if isinstance(stop, RoadCrossing) else LANE_WIDTH_M)

    def _course(self, starts: dict[int, _Port], goals: dict[int, _Port], search: _Search) -> _Course | None:
        way = search(list(starts), {index: port.toil for index, port in goals.items()})
        # A road that would brush an earlier one on its way joins it there instead.
        for length, index in enumerate(way, start=1):
            if touched := [near for near in _around(index) if near in self._junctions]:
                way = [*way[:length], touched[0]]
                goals = self._junctions
                break
        start, end = starts[way[0]], goals[way[-1]]
        corners = [*start.tail[::-1], *(self._ground.point(index) for index in way[1:-1]), *end.tail]
        if math.dist(corners[0], corners[-1]) < 1:
            return None
        points, spans = bridged(resampled(smoothed(resampled(np.array(corners)), 2.0)), self._ground.waters)
        ground_m = np.maximum(self._country.heights_m(*points.T.copy()), DRY_M)
        for port, index in ((start, 0), (end, -1)):
            if port.height_m is not None:
                ground_m[index] = port.height_m
        return _Course(start, end, points, spans, ground_m, graded(points, ground_m))

    def _ports(self, stop: Charter | RoadCrossing, *, crowded: bool = False) -> dict[int, _Port]:
        ground = self._ground
        if isinstance(stop, RoadCrossing):
            dx, dy = SIDES[stop.side]
            inside = (stop.at[0] - RIM * STEP_M * dx, stop.at[1] - RIM * STEP_M * dy)
            return {ground.index_of(inside): _Port((inside, stop.at), height_m=stop.height)}
        taken = [] if crowded else self.entrances[stop.id]
        apart = 1 if stop.entrances else ENTRANCES_APART
        ports = {}
        for heading in _headings(stop):
            if _is_open(ground, stop, heading) and least_turn(heading, taken) >= apart:
                tail = tuple(step(stop.at, heading, stop.radius_m + out_m) for out_m in (APPROACH_M, 0))
                ports[ground.index_of(tail[0])] = _Port(tail, stop, heading)
        dry = {index: port for index, port in ports.items() if ground.river_gap_m.flat[index] > JUNCTION_BERTH_M}
        return ports if stop.entrances else dry or ports

    def _lay(self, course: _Course, width_m: float) -> None:
        start, end, points, spans, *_ = course
        for port in (start, end):
            if port.charter:
                self.entrances[port.charter.id].append(port.heading)
        heights_m, region = centimetres(course.heights_m), self._ground.region
        road = line("road", region, points, width=width_m, material=self._surface, heights=heights_m)
        self.objects.append(road)
        material = "wood" if self._surface == "dirt" else "stone"
        for first in spans:
            level_m = max(heights_m[first : first + 2])
            ends = points[first : first + 2]
            self.objects.append(line("bridge", region, ends, width=width_m, material=material, level=level_m))
        if len(end.tail) == 1:
            self.forks.append(end.tail[0])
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
