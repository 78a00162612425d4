"""All of a place that only an edit can change: its ground, its roads and crops, its parts and their shadows."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
import shapely

from compiler.fields import Parcels, Patchwork
from compiler.points import Points
from compiler.traits import radius_of
from planner.kernels import kernel
from planner.noise import Floats
from renderer import palette
from renderer.canvas import SHADOW_LENGTH
from renderer.frame import SUN
from renderer.ground import CROP_COLORS, FURROW_M
from renderer.stage import parts as part
from renderer.stage.shapes import dashes_round, parts_along, parts_of
from renderer.stage.sheet import Grid, clamp, within
from renderer.stage.terrain import SOWN, Singles, Terrain, TileGround
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box

ROAD_GAP, ROAD_HALF, PAVED, CROP_GAP, FURROW, COVER_TRAITS = range(3, 9)
"""After the three of its colour."""
FAR_M = 4.0
"""Gaps are held to this."""
LONGEST_SHADOW_M = 9.0
REACH_M = 16
"""How far outside a box a thing can stand and still show in it."""
SQUARE_M = 16
_SUN_X, _SUN_Y = SUN.tolist()


def box_around(seen: Box) -> Box:
    """The box of the Scenery for a view, in whole squares, so that cameras near each other ask for the same one."""
    squares = *(math.floor(edge / SQUARE_M) for edge in seen[:2]), *(math.ceil(edge / SQUARE_M) for edge in seen[2:])
    return Box(*(SQUARE_M * edge for edge in squares))


class Scenery:
    """`things` are the objects that touch the box grown by REACH_M, in any order. Creatures among them are ignored."""

    def __init__(self, tile: Callable[[int, int], TileGround], things: Iterable[WorldObject], box: Box) -> None:
        self.box = box
        things = sorted((item for item in things if item.family != "creature"), key=lambda item: item.id)
        shaped: dict[str, list[WorldObject]] = {}
        for item in things:
            shaped.setdefault(KINDS[item.kind].look.shape, []).append(item)
        self.terrain, self.fires = Terrain(tile, box, shaped.get("water", [])), shaped.get("fire", [])
        self._roads = [road for road in shaped.get("track", []) if road.path]
        legs = [(*start, *end, *_surface_of(road)) for road in self._roads for start, end in pairwise(road.path or ())]
        self._legs = np.array(sorted(legs, key=lambda leg: leg[5]), float).reshape(-1, 9)  # the paved ones last
        sown = (item for item in things if item.kind == "field" and item.attributes != {"open_field": True})
        self._fields = sorted(sown, key=lambda field: -radius_of(field))
        rows = [row for item in things if item.family == "placed" for row in parts_of(item)]
        for line in (item for shape in ("deck", "rampart", "rails") for item in shaped.get(shape, []) if item.path):
            rows += parts_along(line, shaped.get("gate", []), self._crossings)
        rows += (row for area in shaped.get("ring", []) for row in dashes_round(area))
        table = np.array(rows, float).reshape(-1, part.PART_COLUMNS)
        self.parts: Floats = table[np.argsort(table[:, part.TOP], kind="stable")]
        """The lowest first."""

    @property
    def nbytes(self) -> int:
        return self.terrain.nbytes + self.parts.nbytes + self._legs.nbytes

    def cover_at(self, grid: Grid, terrain: Singles) -> Floats:
        """Roads and crops: [rows, columns, COVER_TRAITS]. `terrain` is that of the same points."""
        cover = np.zeros((grid.rows, grid.columns, COVER_TRAITS))
        cover[..., ROAD_GAP] = cover[..., CROP_GAP] = FAR_M
        if terrain[..., SOWN].any():
            points, flat = Points.grid(*grid.axes()), cover.reshape(-1, COVER_TRAITS)
            _sow(flat, Patchwork.endless().parcels(points, np.flatnonzero(self.terrain.is_farmland(points))), None)
            for field in self._fields:
                _sow(flat, Patchwork.of(field).parcels(points), field)
            # The parcels give true edges, and the tiles say where roads, water and houses have taken the ground.
            cover[..., CROP_GAP] = np.maximum(cover[..., CROP_GAP], 1 - 5 * terrain[..., SOWN])
        _lay_roads(cover, grid, self._legs)
        return cover

    def shadow_gaps(self, grid: Grid, pixel_m: float) -> Floats:
        """Metres to the nearest ground from which a part hides the sun, below 0 on it; and how leafy that part is."""
        return _shadow_gaps(self.parts, grid, pixel_m)

    def _crossings(self, barrier: WorldObject) -> shapely.Geometry:
        """A planned barrier lets roads through and a hand-made one does not, which shows in where one can walk."""
        line, openings = shapely.LineString(barrier.path), []
        for road in self._roads:
            course = shapely.LineString(road.path)
            crossings = shapely.get_coordinates(line.intersection(course))
            if self.terrain.is_walkable(*crossings.T).any():
                openings.append(course.buffer(road.size("width") / 2))
        return shapely.union_all(openings) if openings else shapely.Polygon()


def _surface_of(road: WorldObject) -> tuple[float, ...]:
    is_paved = road.attributes.get("material") in ("cobblestone", "stone", "brick", "granite", "marble")
    return max(road.size("width") / 2, 0.4), is_paved, *palette.color_of(road)


def _sow(cover: Floats, parcels: Parcels, field: WorldObject | None) -> None:
    given = field.attributes if field else {}
    colors = CROP_COLORS[(parcels.lot * len(CROP_COLORS)).astype(np.int64)]
    if color := given.get("color") or palette.CROPS.get(str(given.get("crop"))):
        colors[:] = palette.rgb(color)
    cover[parcels.points, :3] = colors * (0.95 + 0.1 * (parcels.lot * 31 % 1))[:, None]
    cover[parcels.points, CROP_GAP] = np.maximum(-parcels.inset_m, -FAR_M)
    cover[parcels.points, FURROW] = parcels.across_m * (math.tau / FURROW_M)


@kernel
def _lay_roads(cover: Floats, grid: Grid, legs: Floats) -> None:
    for leg in legs:
        x0, y0, run_x, run_y, half_m = leg[0], leg[1], leg[2] - leg[0], leg[3] - leg[1], leg[4]
        reach_x, reach_y = abs(run_x) / 2 + half_m + FAR_M, abs(run_y) / 2 + half_m + FAR_M
        west, east, south, north = within(grid, x0 + run_x / 2, y0 + run_y / 2, reach_x, reach_y)
        for row in range(south, north):
            for column in range(west, east):
                dx, dy = grid.x + column * grid.step_m - x0, grid.y + row * grid.step_m - y0
                share = clamp((dx * run_x + dy * run_y) / (run_x * run_x + run_y * run_y + 1e-12), 0.0, 1.0)
                gap = math.sqrt((dx - share * run_x) ** 2 + (dy - share * run_y) ** 2) - half_m
                here = cover[row, column]
                is_on_top = gap < here[ROAD_GAP] or (leg[5] and gap < 0)
                if is_on_top and (gap < here[CROP_GAP] or gap < 0.3):
                    here[PAVED], here[0], here[1], here[2] = leg[5], leg[6], leg[7], leg[8]
                if gap < here[ROAD_GAP]:
                    here[ROAD_GAP], here[ROAD_HALF] = gap, half_m


@kernel
def _shadow_gaps(parts: Floats, grid: Grid, pixel_m: float) -> Floats:
    found = np.zeros((grid.rows, grid.columns, 2))
    found[:, :, 0] = FAR_M
    margin_m = max(1.2, 6 * pixel_m)
    for row_of_part in parts:
        stop = min(row_of_part[part.TOP] * SHADOW_LENGTH * (0.8 if row_of_part[part.RELIEF] else 1), LONGEST_SHADOW_M)
        start = min(row_of_part[part.BASE] * SHADOW_LENGTH, stop)
        reach_x, reach_y = part.reaches(row_of_part, margin_m + (stop - start) / 2)
        x, y = row_of_part[part.X] - _SUN_X * (start + stop) / 2, row_of_part[part.Y] - _SUN_Y * (start + stop) / 2
        west, east, south, north = within(grid, x, y, reach_x, reach_y)
        for row in range(south, north if stop > 0 else south):
            for column in range(west, east):
                x, y = grid.x + column * grid.step_m, grid.y + row * grid.step_m
                gap = _sunward_gap(row_of_part, x, y, start, stop, pixel_m)
                if gap < min(found[row, column, 0], margin_m):
                    found[row, column, 0], found[row, column, 1] = gap, part.fray_m(row_of_part)
    return found


@kernel
def _sunward_gap(row: Floats, x: float, y: float, start: float, stop: float, pixel_m: float) -> float:
    """The least gap to a part along a stretch of the way to the sun. A part is convex, so it has only one."""
    if row[part.IS_ROUND] and row[part.HALF_WIDTH] == row[part.HALF_LENGTH]:
        start = stop = clamp((row[part.X] - x) * _SUN_X + (row[part.Y] - y) * _SUN_Y, start, stop)
    while stop - start > 0.5 * pixel_m:
        middle = (start + stop) / 2
        here = part.gap_to(row, x + middle * _SUN_X, y + middle * _SUN_Y, pixel_m)
        if part.gap_to(row, x + (middle + 1e-3) * _SUN_X, y + (middle + 1e-3) * _SUN_Y, pixel_m) < here:
            start = middle
        else:
            stop = middle
    return part.gap_to(row, x + (start + stop) / 2 * _SUN_X, y + (start + stop) / 2 * _SUN_Y, pixel_m)
