"""A patch: the compiler's ground, sampled on a grid over one tile or one block of tiles."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property
from scipy import ndimage

from compiler.ground import quantised
from compiler.points import Points
from compiler.scene import Scene
from compiler.sources import Sources
from compiler.surface import SEA_LEVEL_M, Surface
from planner.noise import Floats
from planner.planner import MAIN_LAKE
from world_record.geometry import TILE_M, Box, Cell

COARSEST_PLANNED = 3
FAR_CELLS = 64
MARGIN = 3
"""Cells sampled beyond the edge, so that slopes and blurs there are the same as the neighbour's."""
SHORE_CELLS = 2
"""How far the level of a water is carried on under its banks."""


@dataclass(frozen=True)
class Patch:
    """Grids are indexed [row, column] and include the margin. Local places count from the box's south-west corner."""

    scene: Scene
    box: Box
    level: int

    @classmethod
    def of(cls, sources: Sources, tile: Cell, level: int = 0) -> Self:
        """The block that holds the tile."""
        box = Box.of_cell((tile[0] >> level, tile[1] >> level), TILE_M << level)
        planned = None if level <= COARSEST_PLANNED else ["river", MAIN_LAKE]
        return cls(Scene.of(sources, box.grown(MARGIN * _pitch_m(level)), creatures=False, planned=planned), box, level)

    @property
    def is_near(self) -> bool:
        return self.level == 0

    @property
    def side_m(self) -> int:
        return TILE_M << self.level

    @property
    def pitch_m(self) -> int:
        return _pitch_m(self.level)

    @property
    def cells(self) -> int:
        return self.side_m // self.pitch_m

    @property
    def origin(self) -> Floats:
        return np.array(self.box[:2], float)

    @cached_property
    def ground(self) -> Surface:
        marks_m = self.pitch_m * np.arange(-MARGIN, self.cells + MARGIN + 1.0)
        return self.scene.terrain.sample(Points.grid(self.box.x0 + marks_m, self.box.y0 + marks_m, self.pitch_m))

    @cached_property
    def heights_m(self) -> Floats:
        """From afar, rivers and lakes are filled in and drawn on top: the grid is too coarse for their banks."""
        heights_m, depths_m = quantised(self.ground)
        return self.grid(heights_m if self.is_near else heights_m + depths_m * (self.ground.level_m > SEA_LEVEL_M))

    @cached_property
    def depths_m(self) -> Floats:
        """The height of the water above the ground. It goes on, below 0, under the banks, and beyond them is -1."""
        level_m = self.grid(self.ground.level_m).round(3)
        level_m = level_m if self.is_near else np.where(level_m > SEA_LEVEL_M, -np.inf, level_m)
        is_wet = np.isfinite(level_m)
        for _ in range(SHORE_CELLS if is_wet.any() else 0):
            level_m = np.where(np.isfinite(level_m), level_m, ndimage.maximum_filter(level_m, 3))
        depths_m = np.where(np.isfinite(level_m), level_m - self.heights_m, -1)
        return np.where(is_wet, depths_m, np.minimum(depths_m, -0.001))

    @cached_property
    def steepness(self) -> Floats:
        return np.asarray(np.hypot(*np.gradient(self.heights_m, self.pitch_m)))

    def grid(self, values: NDArray[Any]) -> NDArray[Any]:
        side = self.cells + 2 * MARGIN + 1
        return values.reshape(side, side, *values.shape[1:])

    def inner(self, grid: NDArray[Any]) -> NDArray[Any]:
        return grid[MARGIN:-MARGIN, MARGIN:-MARGIN]

    def nearest(self, grid: NDArray[Any], places: Floats) -> NDArray[Any]:
        columns, rows = np.moveaxis(np.rint(places[..., :2] / self.pitch_m).astype(np.int64) + MARGIN, -1, 0)
        return np.asarray(grid[rows.clip(0, len(grid) - 1), columns.clip(0, len(grid) - 1)])

    def heights_at(self, places: Floats) -> Floats:
        """At local places. Those beyond the grid are asked of the terrain."""
        marks = places / self.pitch_m + MARGIN
        heights_m: Floats = ndimage.map_coordinates(self.heights_m, marks.T[::-1], order=1, mode="nearest")
        beyond = ((marks < 0) | (marks > self.cells + 2 * MARGIN)).any(axis=1)
        if beyond.any():
            heights_m[beyond] = self.scene.terrain.sample(Points.of(places[beyond] + self.origin)).height_m
        return heights_m

    def owns(self, places: Floats) -> NDArray[np.bool_]:
        """Whether each local place is this patch's, and no neighbour's."""
        return np.asarray(((places >= 0) & (places < self.side_m)).all(axis=-1))


def _pitch_m(level: int) -> int:
    return (TILE_M << level) // FAR_CELLS if level else 1
