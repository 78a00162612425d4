"""Grids of samples too large to hold: read from the world a band of rows at a time, and kept on disk."""

import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from compiler.ground import quantised
from compiler.points import Points
from compiler.scene import CELL_MARGIN_M, Scene
from planner.noise import Floats
from renderer.exports.options import MAX_SAMPLES, MAX_SAMPLES_A_SIDE
from renderer.exports.subject import Subject
from world_record.errors import LimitError
from world_record.geometry import REGION_M, Box

WINDOW_SAMPLES = 224
STRIP_SAMPLES = 2**18

Grid = NDArray[Any]
Reader = Callable[[Scene, Floats, Floats], Sequence[Grid]]
"""Takes a scene and the places of some columns and rows in it, and gives a grid for each layer."""


def check_size(columns: int, rows: int) -> None:
    if columns * rows > MAX_SAMPLES or max(columns, rows) > MAX_SAMPLES_A_SIDE:
        raise LimitError(
            f"that would be {columns:,} by {rows:,} samples, and the limit is {math.isqrt(MAX_SAMPLES):,} squared and "
            f"{MAX_SAMPLES_A_SIDE:,} a side; choose a coarser resolution or a smaller box"
        )


class Corners:
    """The ground at the whole metres round a grid's points. Tiles hold the same, so an export agrees with them."""

    def __init__(self, scene: Scene, xs: Floats, ys: Floats) -> None:
        columns, rows = (np.unique([np.floor(axis), np.ceil(axis)]) for axis in (xs, ys))
        self._ground = scene.terrain.sample(Points.grid(columns, rows))
        self._shape = rows.size, columns.size
        self._west, self._east = columns.searchsorted(np.floor(xs)), columns.searchsorted(np.ceil(xs))
        self._south, self._north = rows.searchsorted(np.floor(ys)), rows.searchsorted(np.ceil(ys))
        self._to_east, self._to_north = xs - np.floor(xs), (ys - np.floor(ys))[:, None]
        self.height_m, self.depth_m = quantised(self._ground)
        self.biome, self.cover = self._ground.biome, self._ground.cover

    def around(self, values: Grid) -> Grid:
        """South-west, south-east, north-west and north-east of each point."""
        grid = values.reshape(self._shape)
        return np.array([grid[rows][:, columns] for rows in (self._south, self._north) for columns in self._sides])

    def between(self, values: Floats) -> Floats:
        grid = values.reshape(self._shape)
        along = grid[:, self._west] * (1 - self._to_east) + grid[:, self._east] * self._to_east
        return np.asarray(along[self._south] * (1 - self._to_north) + along[self._north] * self._to_north)

    def nearest(self, values: Grid) -> Grid:
        rows = np.where(self._to_north[:, 0] > 0.5, self._north, self._south)
        return np.asarray(values.reshape(self._shape)[rows][:, np.where(self._to_east > 0.5, self._east, self._west)])

    @property
    def _sides(self) -> tuple[Grid, Grid]:
        return self._west, self._east


def bands(subject: Subject, xs: Floats, ys: Floats, read: Reader) -> Iterator[list[Grid]]:
    """Whole rows of each layer, in the order of `ys`."""
    across, down = _runs(xs), _runs(ys)
    for band, rows in enumerate(down):
        windows = []
        for done, columns in enumerate(across, start=band * len(across) + 1):
            box = Box.holding([(columns[0], rows[0]), (columns[-1], rows[-1])]).grown(CELL_MARGIN_M)
            windows.append(read(Scene.of(subject.sources, box, creatures=False), columns, rows))
            subject.progress(done / (len(across) * len(down)))
        yield [np.hstack(layer) for layer in zip(*windows, strict=True)]


def _runs(axis: Floats) -> list[Floats]:
    count = max(axis.size / WINDOW_SAMPLES, abs(axis[-1] - axis[0]) / REGION_M)
    return np.array_split(axis, min(math.ceil(count), axis.size))


class Raster:
    """One layer in a file that has no name."""

    def __init__(self, file: IO[bytes], like: Grid) -> None:
        self._file, self._dtype, self._columns = file, like.dtype, like.shape[1]

    def append(self, band: Grid) -> None:
        self._file.write(band.tobytes())

    def strips(self, rows: range, columns: slice = slice(None), *, backwards: bool = False) -> Iterator[Grid]:
        """A part of it, a few rows at a time."""
        height, row_bytes = max(1, STRIP_SAMPLES // self._columns), self._columns * self._dtype.itemsize
        order = -1 if backwards else 1
        for first in rows[::height][::order]:
            self._file.seek(first * row_bytes)
            strip = np.frombuffer(self._file.read(min(height, rows.stop - first) * row_bytes), self._dtype)
            yield strip.reshape(-1, self._columns)[::order, columns]


@contextmanager
def spooled(layers: Iterator[list[Grid]], folder: Path) -> Iterator[list[Raster]]:
    with ExitStack() as files:
        rasters: list[Raster] = []
        for band in layers:
            rasters = rasters or [
                Raster(files.enter_context(tempfile.TemporaryFile(dir=folder)), like) for like in band
            ]
            for raster, grid in zip(rasters, band, strict=True):
                raster.append(grid)
        yield rasters
