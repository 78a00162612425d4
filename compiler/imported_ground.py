"""A heightmap that was imported as the ground of a box. Only the blocks under the points asked for are read."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from compiler.surface import Cover, Surface
from planner.noise import Floats, ramp
from world_record.edits import ImportGround
from world_record.geometry import Box
from world_record.height_grid import BLOCK_CELLS, TOP_SAMPLE, block_key, grid_size

STREAK_SHARE = 0.6
_ALONG_THE_EDGE = np.linspace(-STREAK_SHARE, STREAK_SHARE, 9)[:, None]


@dataclass(frozen=True)
class ImportedGround:
    edit: ImportGround
    block: Callable[[str], NDArray[np.uint16]]

    def lay(self, ground: Surface) -> None:
        """Inside its box the ground is exactly the heightmap's. It meets the land outside."""
        box, blend_m = Box(*self.edit.bbox), self.edit.blend
        near = ground.points.within(box.grown(blend_m))
        xs, ys = ground.points.xs[near], ground.points.ys[near]
        edge_xs, edge_ys = np.clip(xs, box.x0, box.x1), np.clip(ys, box.y0, box.y1)
        east_m, north_m = xs - edge_xs, ys - edge_ys
        gap_m = np.sqrt(east_m * east_m + north_m * north_m)
        inside, skirt = gap_m == 0, gap_m > 0
        ground.height_m[near[inside]] = self._heights_m(xs[inside], ys[inside])
        ground.cover[near[inside]], ground.firm[near[inside]] = Cover.NATURAL, False
        if skirt.any():
            # The further out, the longer a stretch of the edge is averaged, or each bump on it would become a rib.
            along = np.abs(north_m[skirt]) * _ALONG_THE_EDGE, np.abs(east_m[skirt]) * _ALONG_THE_EDGE
            edge_m = self._heights_m((edge_xs[skirt] + along[0]).ravel(), (edge_ys[skirt] + along[1]).ravel())
            mean_m = sum(edge_m.reshape(len(_ALONG_THE_EDGE), -1)) / len(_ALONG_THE_EDGE)
            ground.pull(near[skirt], mean_m, ramp(gap_m[skirt], blend_m, 0))

    def _heights_m(self, xs: Floats, ys: Floats) -> Floats:
        """Bilinear between the samples, the outer ones of which lie on the box's edges."""
        edit, (columns, rows) = self.edit, grid_size(self.edit.grid)
        x0, y0, x1, y1 = edit.bbox
        across = np.clip((xs - x0) / (x1 - x0), 0, 1) * (columns - 1)
        up = np.clip((ys - y0) / (y1 - y0), 0, 1) * (rows - 1)
        west, south = np.minimum(across.astype(np.int64), columns - 2), np.minimum(up.astype(np.int64), rows - 2)
        blocks, values = south // BLOCK_CELLS * columns + west // BLOCK_CELLS, np.empty(xs.size)
        for number in np.unique(blocks).tolist():
            held = np.flatnonzero(blocks == number)
            samples = self.block(block_key(edit.grid, (number % columns, number // columns)))
            row, column = south[held] % BLOCK_CELLS, west[held] % BLOCK_CELLS
            east, north = across[held] - west[held], up[held] - south[held]
            low = samples[row, column] * (1 - east) + samples[row, column + 1] * east
            high = samples[row + 1, column] * (1 - east) + samples[row + 1, column + 1] * east
            values[held] = low * (1 - north) + high * north
        return edit.min_height + values * ((edit.max_height - edit.min_height) / TOP_SAMPLE)
