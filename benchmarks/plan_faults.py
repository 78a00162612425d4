"""Looks for what must never be in a plan. It reads only what the planner hands out, and each fault is a sentence."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import shapely

from compiler.outlines import footprints
from planner.network import SIDES, neighbour
from planner.planner import Planner
from planner.plans import RegionPlan, Side
from planner.routing import MAX_GRADE, distances_m
from planner.things import extent_m
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Box, Point

SAME_M = 0.02
DOORSTEP_M = 3
SETTLEMENTS = ("village", "town")
CONFLUENCE_M = 90
"""Two rivers may touch this near to where one of them ends."""
_OPPOSITE: dict[Side, Side] = {"north": "south", "east": "west", "south": "north", "west": "east"}


def border_faults(planner: Planner, first: RegionPlan, second: RegionPlan) -> Iterator[str]:
    """Between two neighbouring regions."""
    side = next(side for side in SIDES if neighbour(first.region, side) == second.region)
    views = []
    for plan, facing in ((first, side), (second, _OPPOSITE[side])):
        roads = [crossing for crossing in plan.commitments.roads if crossing.side == facing]
        rivers = [crossing for crossing in plan.commitments.rivers if crossing.side == facing]
        views.append(
            (
                [(road.at, road.height, road.width) for road in roads],
                {(river.at, river.level, river.width, (river.flows == "out") == (plan is first)) for river in rivers},
            )
        )
        for crossing in roads:
            if not any(
                math.dist(at, crossing.at) < SAME_M and height_m == crossing.height for at, height_m in _ends(plan)
            ):
                yield f"seam: no road of region {plan.region} meets its crossing at {crossing.at}"
    if views[0] != views[1]:
        yield f"seam: regions {first.region} and {second.region} disagree on what crosses between them"
    if (step_m := _step_across_m(planner, first, side)) > SAME_M:
        yield f"seam: the ground steps {step_m:.2f} m on the {side} border of region {first.region}"


def river_faults(planner: Planner, box: Box) -> Iterator[str]:
    rivers = [river for river in planner.objects(box, ["river"]) if box.holds(river.at)]
    for river in rivers:
        if (np.diff(river.attributes["levels"]) > 0).any():
            yield f"uphill river: {river.id}"
        if downstream(planner, river) is None:
            yield f"broken river: {river.id} ends on dry land, or higher or wider water does not go on from it"
    for first, second in combinations(rivers, 2):
        joints = shapely.MultiPoint([_path(river)[end] for river in (first, second) for end in (0, -1)])
        if not _shape(first).intersection(_shape(second)).difference(joints.buffer(CONFLUENCE_M)).is_empty:
            yield f"broken river: {first.id} crosses {second.id}"


def downstream(planner: Planner, river: WorldObject) -> WorldObject | str | None:
    """The next reach, "sea" or "lake"; None where the river is broken."""
    end, level_m, width_m = _path(river)[-1], river.attributes["levels"][-1], river.attributes["widths"][-1]
    for onward in planner.objects(Box.around(end, 1), ["river"]):
        if math.dist(_path(onward)[0], end) < SAME_M:
            goes_on = onward.attributes["levels"][0] == level_m and onward.attributes["widths"][0] >= width_m
            return onward if goes_on else None
    if level_m == 0 and planner.heights(*end) < 0:
        return "sea"
    lakes = planner.objects(Box.around(end, 1), ["lake"])
    return "lake" if any(abs(lake.attributes["level"] - level_m) < SAME_M for lake in lakes) else None


def road_faults(planner: Planner, plan: RegionPlan, stored: Sequence[WorldObject] = ()) -> Iterator[str]:
    """`stored` are the pinned settlements that roads may lead to."""
    roads = _of_kind(plan.objects, "road")
    settlements = [*_of_kind(plan.objects, *SETTLEMENTS), *stored]
    waters = planner.objects(Box.of_cell(plan.region, REGION_M).grown(-10), ["river", "lake"])
    decks = shapely.union_all([_shape(bridge).buffer(0.5) for bridge in _of_kind(plan.objects, "bridge")])
    for road in roads:
        path, heights_m = _path(road), road.attributes["heights"]
        for end in (path[0], path[-1]):
            at_border = any(math.dist(end, crossing.at) < SAME_M for crossing in plan.commitments.roads)
            at_fork = any(end in _path(other) for other in roads if other is not road)
            at_door = "track" in road.attributes and any(_is_at_door(item, end) for item in plan.objects)
            if not (at_border or at_fork or at_door or any(ends_at(settlement, end) for settlement in settlements)):
                yield f"road to nowhere: {road.id} ends at {end}"
        if (np.abs(np.diff(heights_m)) > MAX_GRADE * np.diff(distances_m(np.array(path))) + 2 * SAME_M).any():
            yield f"steep road: {road.id}"
        on_ground = _shape(road).difference(decks)
        if any(_overlaps(on_ground, water) for water in waters) or planner.heights(*np.array(path).T).min() < 0:
            yield f"road in water: {road.id}"
        for item in plan.objects:
            passable = item.path or item.kind == "mountain" or (item.kind == "forest" and "park" not in item.attributes)
            if not passable and _overlaps(_shape(road), item):
                yield f"blocked road: {road.id} runs through {item.id}"


def settlement_faults(planner: Planner, plan: RegionPlan) -> Iterator[str]:
    for settlement in _of_kind(plan.objects, *SETTLEMENTS):
        if not is_on_a_road(settlement, plan):
            yield f"settlement with no road: {settlement.id}"
        if not is_dry(planner, settlement):
            yield f"settlement in water: {settlement.id}"


def is_on_a_road(settlement: WorldObject, plan: RegionPlan) -> bool:
    return any(ends_at(settlement, at) for at, _ in _ends(plan))


def ends_at(settlement: WorldObject, end: Point) -> bool:
    return abs(math.dist(settlement.at, end) - extent_m(settlement)) < SAME_M


def is_dry(planner: Planner, area: WorldObject) -> bool:
    """Clear of the sea and of any lake but its own pond."""
    rim = shapely.get_coordinates(_shape(area).buffer(extent_m(area)))
    lakes = planner.objects(Box.around(area.at, extent_m(area)), ["lake"])
    return bool(planner.heights(*np.vstack([rim, area.at]).T).min() > 0) and not any(
        abs(math.dist(lake.at, area.at) - extent_m(area)) < extent_m(lake) - 1 for lake in lakes
    )


def _step_across_m(planner: Planner, plan: RegionPlan, side: Side) -> float:
    """The most that the ground differs over the two millimetres astride a border."""
    (dx, dy), (x, y) = SIDES[side], Box.of_cell(plan.region, REGION_M).centre
    along_m = np.linspace(-REGION_M / 2, REGION_M / 2, 65)
    inside, outside = (
        planner.heights(x + dx * out_m + dy * along_m, y + dy * out_m + dx * along_m)
        for out_m in (REGION_M / 2 - 0.001, REGION_M / 2 + 0.001)
    )
    return float(np.abs(inside - outside).max())


def _is_at_door(item: WorldObject, end: Point) -> bool:
    if item.kind == "dock":
        return math.dist(_path(item)[0], end) < SAME_M
    return item.family == "placed" and footprints([item])[0].dwithin(shapely.Point(end), DOORSTEP_M)


def _ends(plan: RegionPlan) -> list[tuple[Point, float]]:
    """Of the roads proper: a track to its own dock joins a settlement to nothing."""
    roads = [road for road in _of_kind(plan.objects, "road") if "track" not in road.attributes]
    return [(_path(road)[end], road.attributes["heights"][end]) for road in roads for end in (0, -1)]


def _overlaps(line: shapely.Geometry, item: WorldObject) -> bool:
    if item.family == "placed":
        return bool(shapely.dwithin(line, footprints([item])[0], 1))
    extent = min(item.attributes["widths"]) / 2 if item.kind == "river" else extent_m(item)
    return bool(shapely.dwithin(line, _shape(item), extent - 1))


def _of_kind(objects: Sequence[WorldObject], *kinds: str) -> list[WorldObject]:
    return [item for item in objects if item.kind in kinds]


def _path(item: WorldObject) -> tuple[Point, ...]:
    return item.path or (item.at,)


def _shape(item: WorldObject) -> shapely.Geometry:
    return shapely.LineString(item.path) if item.path else shapely.Point(item.at)
