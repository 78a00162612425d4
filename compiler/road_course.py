"""A course for a new road: gentle, clear of buildings and lakes, and across rivers by the shortest way."""

import math

import numpy as np
import shapely

from compiler.bars import Bars
from compiler.paths import cheapest_way
from compiler.points import Points
from compiler.scene import Scene
from compiler.sources import Sources
from compiler.surface import Cover
from compiler.traits import is_greenery
from compiler.waters import River
from planner.noise import Floats
from world_record.catalogue import KINDS
from world_record.errors import LimitError
from world_record.geometry import Box, Point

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


def road_course(sources: Sources, start: Point, goal: Point) -> list[Point]:
    distance_m = math.dist(start, goal)
    if distance_m > LONGEST_COURSE_M:
        raise LimitError(f"the two places are {distance_m:,.0f} m apart; a road is routed up to {LONGEST_COURSE_M:,} m")
    step_m = max(FINEST_STEP_M, distance_m / GRID_STEPS)
    steps = round(distance_m / step_m)
    if steps < 2:
        return [start, goal]
    # The grid is turned to run from start to goal, so a road with nothing in its way comes out straight.
    spare = math.ceil(max(LEAST_DETOUR_M, DETOUR_SHARE * distance_m) / step_m)
    ahead = np.subtract(goal, start) / steps
    along, aside = np.meshgrid(np.arange(-spare // 2, steps + spare // 2), np.arange(-spare, spare + 1))
    places = start + along[..., None] * ahead + aside[..., None] * (ahead[::-1] * [-1, 1])
    costs, heights_m = (values.reshape(along.shape) for values in _survey(sources, Points.of(places), step_m))
    first = int(-along[0, 0])
    way = cheapest_way(costs, (spare, first), (spare, first + steps), heights_m / (step_m * EASY_GRADE))
    assert way is not None, "no cell is closed"
    return [start, *_smoothed(places[tuple(way.T)], step_m)[1:-1], goal]


def _survey(sources: Sources, points: Points, step_m: float) -> tuple[Floats, Floats]:
    """The cost of a metre of road at each point, and the height at which it would run."""
    scene = Scene.of(sources, points.box or Box(0, 0, 0, 0), creatures=False)
    ground = scene.terrain.sample(points)
    rivers = Bars.joined(water.bars for water in scene.terrain.waters if isinstance(water, River))
    in_river = rivers.covers(points, step_m / 2)
    on_deck = Bars.joined(deck.bars for deck in scene.terrain.decks).covers(points, step_m / 2)
    solid = [item for item in scene.things if KINDS[item.kind].solid and not (item.origin and is_greenery(item))]
    gates = Bars.under([item for item in scene.things if KINDS[item.kind].look.shape == "gate"])
    walls = Bars.of_lines(item for item in solid if item.path).covers(points, step_m) & ~gates.covers(points, step_m)
    built_on = Bars.under([item for item in solid if not item.path]).covers(points, CLEARANCE_M)
    on_road = ground.cover == Cover.ROAD
    still_water = (ground.wet | (ground.shore_m < CLEARANCE_M)) & ~rivers.covers(points, CLEARANCE_M + step_m)
    obstacle = walls | (built_on & ~on_road) | (still_water & ~on_deck) | (ground.cover == Cover.EARTH)
    costs = 1 + RIVER_COST * (in_river & ~on_deck) + CROP_COST * (ground.cover == Cover.CROP) + OBSTACLE_COST * obstacle
    return costs, np.maximum(scene.terrain.bedrock(points).height_m, 0)


def _smoothed(line: Floats, step_m: float) -> list[Point]:
    """Takes the grid's stairs out, and then the points that a straight stretch does not need."""
    for _ in range(3):
        line[1:-1] = (line[:-2] + 2 * line[1:-1] + line[2:]) / 4
    corners = shapely.get_coordinates(shapely.simplify(shapely.linestrings(line), step_m / 8))
    return [(x, y) for x, y in np.round(corners, 2).tolist()]
