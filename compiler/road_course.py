"""A course for a new road: gentle, clear of buildings and lakes, and across rivers by the shortest way."""

import math

import numpy as np
import shapely
from scipy.ndimage import binary_dilation

from compiler.bars import Bars, subdivided
from compiler.outlines import Obstacles, footprints
from compiler.paths import cheapest_way
from compiler.points import Points
from compiler.scene import Scene
from compiler.settlements.streets import runs
from compiler.sources import Sources
from compiler.surface import Cover
from compiler.traits import is_greenery
from compiler.waters import River
from planner.noise import Floats, Mask
from planner.portable import hypot
from world_record.catalogue import KINDS
from world_record.errors import LimitError
from world_record.features import WorldObject
from world_record.geometry import Box, Point
from world_record.reach import SETTLEMENT_KINDS

LONGEST_COURSE_M = 8_000
GRID_STEPS = 150
"""From one end to the other. A longer road is searched on a coarser grid, so that every search costs the same."""
FINEST_STEP_M = 2.0
LEAST_DETOUR_M, DETOUR_SHARE = 90, 0.3
EASY_GRADE = 0.09
"""At this grade a metre of road costs as much as two on the level."""
CLEARANCE_M = 3.2
RIVER_COST, CROP_COST, OBSTACLE_COST = 7, 1.5, 400
"""Added to the cost of a metre. Obstacles are dear rather than closed, since an end may lie inside one."""
STREET_COST = 0.5
"""Of a metre along a settlement's street, in place of 1."""
APPROACH_M = 50
"""How far before a building or a settlement a long road is searched again, finely."""


def road_course(sources: Sources, start: Point, goal: Point) -> list[Point]:
    distance_m = math.dist(start, goal)
    if distance_m > LONGEST_COURSE_M:
        raise LimitError(f"the two places are {distance_m:,.0f} m apart; a road is routed up to {LONGEST_COURSE_M:,} m")
    if distance_m < 2 * FINEST_STEP_M:
        return [start, goal]
    line, things = _search(sources, start, goal)
    if distance_m > GRID_STEPS * FINEST_STEP_M:
        line = _refined(sources, line, things)
    line = _short_of_wells(line, things)
    corners = shapely.get_coordinates(shapely.simplify(shapely.linestrings(line), FINEST_STEP_M / 8))
    rounded = [(x, y) for x, y in np.round(corners, 2).tolist()]
    first, last = (end if math.dist(end, at) < 0.01 else at for end, at in ((start, rounded[0]), (goal, rounded[-1])))
    return [first, *rounded[1:-1], last]


def _search(sources: Sources, start: Point, goal: Point) -> tuple[Floats, list[WorldObject]]:
    """The best line on one grid, and the things around it."""
    distance_m = math.dist(start, goal)
    step_m = max(FINEST_STEP_M, distance_m / GRID_STEPS)
    steps = max(round(distance_m / step_m), 2)
    # The grid is turned to run from start to goal, so a road with nothing in its way comes out straight.
    spare = math.ceil(max(LEAST_DETOUR_M, DETOUR_SHARE * distance_m) / step_m)
    ahead = np.subtract(goal, start) / steps
    along, aside = np.meshgrid(np.arange(-spare // 2, steps + spare // 2), np.arange(-spare, spare + 1))
    places = start + along[..., None] * ahead + aside[..., None] * (ahead[::-1] * [-1, 1])
    points = Points.of(places)
    scene = Scene.of(sources, points.box or Box(0, 0, 0, 0), creatures=False)
    costs, heights_m = (values.reshape(along.shape) for values in _survey(scene, points, step_m))
    first = int(-along[0, 0])
    way = cheapest_way(costs, (spare, first), (spare, first + steps), heights_m / (step_m * EASY_GRADE))
    assert way is not None, "no cell is closed"
    in_the_open = ~binary_dilation(costs != 1, iterations=3)[tuple(way.T)]
    line = _smoothed(places[tuple(way.T)], in_the_open)
    if step_m < CLEARANCE_M:
        line = _kept_clear(line, [item for item in _solid(scene.things) if not item.path])
    return shapely.get_coordinates(shapely.simplify(shapely.linestrings(line), step_m / 16)), scene.things


def _refined(sources: Sources, coarse: Floats, things: list[WorldObject]) -> Floats:
    """A coarse grid sees neither houses nor streets, so each stretch among them is searched again."""
    line, _ = subdivided(coarse, FINEST_STEP_M)
    obstacles = Obstacles([*_solid(things), *(item for item in things if item.kind in SETTLEMENT_KINDS)])
    built_up = ~obstacles.clear(np.asarray(shapely.points(line)), CLEARANCE_M)
    for start, stop in reversed(runs(binary_dilation(built_up, iterations=round(APPROACH_M / FINEST_STEP_M)))):
        stretch, _ = _search(sources, tuple(line[start]), tuple(line[stop - 1]))
        line = np.vstack([line[:start], stretch, line[stop:]])
    return line


def _short_of_wells(line: Floats, things: list[WorldObject]) -> Floats:
    """A road to the middle of a settlement ends on the paving of its square."""
    line, _ = subdivided(line, FINEST_STEP_M / 2)
    wells = Obstacles([item for item in things if item.kind == "well" and item.parent])
    clear = np.flatnonzero(wells.clear(np.asarray(shapely.points(line)), CLEARANCE_M))
    return line[clear[0] : clear[-1] + 1] if len(clear) > 1 else line


def _solid(things: list[WorldObject]) -> list[WorldObject]:
    return [item for item in things if KINDS[item.kind].solid and not (item.origin and is_greenery(item))]


def _survey(scene: Scene, points: Points, step_m: float) -> tuple[Floats, Floats]:
    """The cost of a metre of road at each point, and the height at which it would run."""
    ground = scene.terrain.sample(points)
    rivers = Bars.joined(water.bars for water in scene.terrain.waters if isinstance(water, River))
    in_river = rivers.covers(points, step_m / 2)
    on_deck = Bars.joined(deck.bars for deck in scene.terrain.decks).covers(points, step_m / 2)
    solid = _solid(scene.things)
    gates = Bars.under([item for item in scene.things if KINDS[item.kind].look.shape == "gate"])
    walls = Bars.of_lines(item for item in solid if item.path).covers(points, step_m) & ~gates.covers(points, step_m)
    buildings = Bars.under([item for item in solid if not item.path])
    built_on, grazing = buildings.covers(points, CLEARANCE_M), buildings.covers(points, CLEARANCE_M - 1)
    on_street = Bars.of_lines(item for item in scene.terrain.roads if item.parent).covers(points)
    on_road = ground.cover == Cover.ROAD
    still_water = (ground.wet | (ground.shore_m < CLEARANCE_M)) & ~rivers.covers(points, CLEARANCE_M + step_m)
    obstacle = walls | grazing | (built_on & ~on_road) | (still_water & ~on_deck) | (ground.cover == Cover.EARTH)
    costs = np.where(on_street & ~built_on, STREET_COST, 1) + OBSTACLE_COST * obstacle
    costs += RIVER_COST * (in_river & ~on_deck) + CROP_COST * (ground.cover == Cover.CROP)
    return costs, np.maximum(scene.terrain.bedrock(points).height_m, 0)


def _smoothed(line: Floats, in_the_open: Mask) -> Floats:
    """Takes the grid's stairs out, and where there is room also the zigzags with which it climbs a slope."""
    for turn in range(24):
        moves = (in_the_open | (turn < 3))[1:-1, None]
        line[1:-1] += moves * (line[:-2] - 2 * line[1:-1] + line[2:]) / 4
    return line


def _kept_clear(line: Floats, buildings: list[WorldObject]) -> Floats:
    """Pushes the line back from the corners that smoothing has cut. Its ends stay."""
    line, _ = subdivided(line, FINEST_STEP_M / 2)
    outlines = footprints(buildings)
    tree = shapely.STRtree(outlines)
    for _ in range(12):
        line[1:-1] = (line[:-2] + 2 * line[1:-1] + line[2:]) / 4
        spots = np.asarray(shapely.points(line[1:-1]))
        near, building = tree.query(spots, "dwithin", CLEARANCE_M)
        ends = shapely.get_coordinates(shapely.shortest_line(outlines[building], spots[near]))
        away = ends[1::2] - ends[::2]
        gaps_m = hypot(*away.T)[:, None]
        np.add.at(line, near + 1, away / np.maximum(gaps_m, 1e-6) * (CLEARANCE_M - gaps_m) / 2)
    return line
