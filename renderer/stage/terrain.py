"""The traits of the ground at every metre, from compiled tiles: its colour, its slope, its water."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from compiler.points import Codes, Points
from compiler.surface import Cover
from compiler.traits import radius_of
from planner.climate import BIOME_CODES
from planner.kernels import kernel
from planner.noise import Floats, Mask, noise, ramp
from renderer import palette
from renderer.ground import GRAIN_SEED, LUSHNESS
from renderer.stage.sheet import Grid
from world_record.features import WorldObject
from world_record.geometry import TILE_M, Box

WATER_COLOR = 3
"""The first of three traits, as the ground's own colour is before it."""
SLOPE_X, SLOPE_Y, SHORE_GAP, LUSH, ROCKY, SOWN = range(6, 12)
MARGIN_M = 12
"""No filter here reads farther, so a point's traits do not depend on which box it was read in."""
FARTHEST_SHORE_M = 4
GROUND_LAYERS = ("heights", "water", "biome", "cover", "walkable")

Singles = NDArray[np.float32]


class TileGround(Protocol):
    """As in compiler.tile.Tile."""

    @property
    def heights(self) -> Floats: ...
    @property
    def water(self) -> Floats: ...
    @property
    def biome(self) -> Codes: ...
    @property
    def cover(self) -> Codes: ...
    @property
    def walkable(self) -> Mask: ...


class Terrain:
    """Of a box whose edges are whole metres."""

    def __init__(self, tile: Callable[[int, int], TileGround], box: Box, waters: Sequence[WorldObject]) -> None:
        x0, y0, x1, y1 = map(int, box.grown(MARGIN_M))
        self.grid = Grid(float(x0), float(y0), 1.0, x1 - x0 + 1, y1 - y0 + 1)
        columns, rows = (range(low // TILE_M, high // TILE_M + 1) for low, high in ((x0, x1), (y0, y1)))
        tiles = [[tile(tx, ty) for tx in columns] for ty in rows]
        wanted = np.s_[y0 % TILE_M : y0 % TILE_M + self.grid.rows, x0 % TILE_M : x0 % TILE_M + self.grid.columns]
        heights, depths, self._biome, cover, self._walkable = (
            np.block([[getattr(each, layer)[:TILE_M, :TILE_M] for each in row] for row in tiles])[wanted].copy()
            for layer in GROUND_LAYERS
        )
        points = Points.grid(*self.grid.axes())
        north, east = np.gradient(_blurred(heights + depths, 0.9))
        earth, yard = _blurred(cover == Cover.EARTH, 0.6), 0.75 * _blurred(cover == Cover.FLOOR, 0.9)
        rocky = 0.85 * ramp(np.hypot(east, north), 0.62, 1.15)
        lush, color = _blurred(LUSHNESS[self._biome], 2), _blurred(palette.GROUND[self._biome], 2)
        patches = noise(GRAIN_SEED, points.xs, points.ys, 30, 3, 0.6).reshape(lush.shape)
        color += (np.clip(0.7 * patches - 0.1, -0.45, 0.45) * lush)[..., None] * palette.PARCHED
        for bare, share in ((palette.CLIFF, rocky), (palette.EARTH, earth), (palette.YARD, yard)):
            color, lush = color + (bare - color) * share[..., None], lush * (1 - share)
        color *= 1 + 0.05 * noise(GRAIN_SEED, points.xs, points.ys, 5.3, 2).reshape(*lush.shape, 1)
        rocky = np.maximum(rocky, 0.6 * _blurred(self._biome == BIOME_CODES["rock"], 2))
        water = _water_colors(_blurred(depths, 1.2), points, waters)
        others = east, north, _shore_gaps(heights, depths), lush, rocky, _blurred(cover == Cover.CROP, 1)
        self._traits: Singles = np.dstack([color, water, *others]).astype(np.float32)

    @property
    def nbytes(self) -> int:
        return self._traits.nbytes + self._biome.nbytes + self._walkable.nbytes

    def at(self, grid: Grid) -> Singles:
        """[rows, columns, traits]"""
        return _interpolated(self._traits, self.grid, grid)

    def is_farmland(self, points: Points) -> Mask:
        return np.asarray(self._biome[self._indexes(points.xs + 0.5, points.ys + 0.5)] == BIOME_CODES["farmland"])

    def is_walkable(self, xs: Floats, ys: Floats) -> Mask:
        return np.asarray(self._walkable[self._indexes(xs, ys)])

    def _indexes(self, xs: Floats, ys: Floats) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        grid = self.grid
        rows, columns = np.clip(ys - grid.y, 0, grid.rows - 1), np.clip(xs - grid.x, 0, grid.columns - 1)
        return rows.astype(np.int64), columns.astype(np.int64)


def _blurred(values: NDArray[np.generic], radius_m: float) -> Floats:
    return np.asarray(ndimage.gaussian_filter(values.astype(float), radius_m, truncate=2.5, axes=(0, 1)))


def _shore_gaps(heights: Floats, depths: Floats) -> Floats:
    """Metres to the water's edge, below 0 in the water. The edge lies where the bank meets the water's level."""
    if not (wet := depths > 0).any() or wet.all():
        return np.full(wet.shape, -FARTHEST_SHORE_M if wet.any() else FARTHEST_SHORE_M, float)
    levels = ndimage.maximum_filter(np.where(wet, heights + depths, -np.inf), 5)
    above = np.where(wet, -depths, np.clip(heights - levels, 0.02, 3))
    exact = above / np.maximum(np.hypot(*np.gradient(above)), 0.01)
    rough = np.where(wet, 0.5 - ndimage.distance_transform_edt(wet), ndimage.distance_transform_edt(~wet) - 0.5)
    gaps = np.where(np.abs(rough) < 1.2, np.clip(exact, rough - 0.6, rough + 0.6), rough)
    return _blurred(np.clip(gaps, -FARTHEST_SHORE_M, FARTHEST_SHORE_M), 0.7)


def _water_colors(depths: Floats, points: Points, waters: Sequence[WorldObject]) -> Floats:
    stops = np.array([palette.SHALLOWS, palette.MID_WATER, palette.DEEPS])
    colors = np.dstack([np.interp(depths, [0, 2.2, 12], channel) for channel in stops.T])
    for water in waters:
        if tint := water.attributes.get("color"):
            course = shapely.LineString(water.path) if water.path else shapely.Point(water.at)
            outline = course.buffer(2 + (water.size("width") / 2 if water.path else 1.3 * radius_of(water)))
            inside = shapely.contains_xy(outline, points.xs, points.ys).reshape(depths.shape)
            colors += (palette.rgb(tint) - colors) * 0.8 * _blurred(inside, 1)[..., None]
    return np.asarray(colors)


@kernel
def _interpolated(values: Singles, lattice: Grid, grid: Grid) -> Singles:
    found = np.empty((grid.rows, grid.columns, values.shape[2]), np.float32)
    for row in range(grid.rows):
        y = min(max(grid.y + row * grid.step_m - lattice.y, 0.0), lattice.rows - 1.001)
        south, up = int(y), np.float32(y % 1)
        for column in range(grid.columns):
            x = min(max(grid.x + column * grid.step_m - lattice.x, 0.0), lattice.columns - 1.001)
            west, along = int(x), np.float32(x % 1)
            for trait in range(values.shape[2]):
                low, high = values[south, west, trait], values[south + 1, west, trait]
                low += (values[south, west + 1, trait] - low) * along
                high += (values[south + 1, west + 1, trait] - high) * along
                found[row, column, trait] = low + (high - low) * up
    return found
