"""The pixels that a renderer fills. They are fixed to the world, so two cameras at one zoom share every one of them."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from planner.kernels import kernel
from planner.noise import Floats
from renderer.frame import Frame
from world_record.geometry import Box

CELL = 4
"""Pixels a side. The networks are given one record for each cell."""
ZOOMS = (2, 4, 8, 16, 32)
"""Pixels a metre."""
ALIGNMENT = 4
"""A sheet starts and ends on a multiple of this many cells, as the U-Net's coarsest layer does."""
MOST_ENLARGED = 1.3
MOST_PIXELS = 1_100
BORDER_PIXELS = 3
"""How far the filter that fits a sheet to a camera reads beyond the camera's edge."""

Pixels = NDArray[np.uint8]


class Grid(NamedTuple):
    """Evenly spaced points, in rows from the south."""

    x: float
    y: float
    step_m: float
    columns: int
    rows: int

    def axes(self) -> tuple[Floats, Floats]:
        return self.x + self.step_m * np.arange(self.columns), self.y + self.step_m * np.arange(self.rows)


class Sheet(NamedTuple):
    """Counted in cells, from the world's origin."""

    zoom: int
    west: int
    south: int
    columns: int
    rows: int

    @classmethod
    def under(cls, camera: Frame) -> Self:
        """At the coarsest zoom that needs little enlarging."""
        allowed = [zoom for zoom in ZOOMS if zoom * camera.span_m <= MOST_PIXELS] or [ZOOMS[0]]
        zoom = next((zoom for zoom in allowed if zoom * MOST_ENLARGED * camera.pixel_m >= 1), allowed[-1])
        box, block_m = camera.box.grown(BORDER_PIXELS / zoom), ALIGNMENT * CELL / zoom
        west, south = (ALIGNMENT * math.floor(edge / block_m) for edge in (box.x0, box.y0))
        east, north = (ALIGNMENT * math.ceil(edge / block_m) for edge in (box.x1, box.y1))
        return cls(zoom, west, south, east - west, north - south)

    @property
    def cell_m(self) -> float:
        return CELL / self.zoom

    @property
    def box(self) -> Box:
        edges = self.west, self.south, self.west + self.columns, self.south + self.rows
        return Box(*(edge * self.cell_m for edge in edges))

    @property
    def pixels(self) -> Grid:
        box, half_m = self.box, 0.5 / self.zoom
        return Grid(box.x0 + half_m, box.y0 + half_m, 2 * half_m, CELL * self.columns, CELL * self.rows)

    @property
    def middles(self) -> Grid:
        return Grid(self.box.x0 + self.cell_m / 2, self.box.y0 + self.cell_m / 2, self.cell_m, self.columns, self.rows)

    @property
    def corners(self) -> Grid:
        return Grid(self.box.x0, self.box.y0, self.cell_m, self.columns + 1, self.rows + 1)

    def seen_by(self, camera: Frame, pixels: Pixels) -> Image.Image:
        """The camera's part of the filled sheet, north up."""
        whole, part = self.box, camera.box
        edges_m = part.x0 - whole.x0, whole.y1 - part.y1, part.x1 - whole.x0, whole.y1 - part.y0
        left, top, right, bottom = (edge_m * self.zoom for edge_m in edges_m)
        image = Image.fromarray(np.ascontiguousarray(pixels[::-1]))
        return image.resize((camera.size, camera.size), Image.Resampling.BICUBIC, (left, top, right, bottom))


@kernel
def within(grid: Grid, x: float, y: float, reach_x: float, reach_y: float) -> tuple[int, int, int, int]:
    """The first and the after-last column, and then row, of the points in a box."""
    return (
        max(math.ceil((x - reach_x - grid.x) / grid.step_m), 0),
        min(math.floor((x + reach_x - grid.x) / grid.step_m) + 1, grid.columns),
        max(math.ceil((y - reach_y - grid.y) / grid.step_m), 0),
        min(math.floor((y + reach_y - grid.y) / grid.step_m) + 1, grid.rows),
    )


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def coverage(gap: float) -> float:
    """How much of a pixel lies inside an edge, from how many pixels outside the edge its middle is."""
    return min(max(0.5 - gap, 0.0), 1.0)
