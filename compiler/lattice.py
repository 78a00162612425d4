"""A jittered lattice: at most one plant to each cell, in a place that depends on that cell alone."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from compiler.points import Indexes, rows_of
from planner.chance import derive
from planner.noise import Floats, white
from planner.portable import hypot
from world_record.geometry import TILE_M, Box, Point

SPACING_M = TILE_M / 20
JITTER = 0.74
"""The share of its cell in which a plant may stand. What it blocks never leaves the cell."""
BLOCKS_WITHIN_M = (1 - JITTER) * SPACING_M / 2


class Spots(NamedTuple):
    columns: Indexes
    rows: Indexes
    xs: Floats
    ys: Floats


@dataclass(frozen=True)
class Lattice:
    seed: int
    centre: Point
    """Of cell (0, 0). A forest's lattice moves with it."""

    def roll(self, purpose: str, spots: Spots) -> Floats:
        return white(derive(self.seed, purpose), spots.columns, spots.rows)

    def spots(self, columns: Indexes, rows: Indexes) -> Spots:
        east_m = np.round((columns + JITTER * (white(self.seed, columns, rows) - 0.5)) * SPACING_M, 2)
        north_m = np.round((rows + JITTER * (white(derive(self.seed), columns, rows) - 0.5)) * SPACING_M, 2)
        return Spots(columns, rows, np.round(self.centre[0] + east_m, 6), np.round(self.centre[1] + north_m, 6))

    def within(self, box: Box) -> Spots:
        (west, south), (east, north) = self._cell(np.array(box[:2])), self._cell(np.array(box[2:]))
        columns, rows = np.meshgrid(np.arange(west, east + 1), np.arange(south, north + 1))
        spots = self.spots(columns.ravel(), rows.ravel())
        return rows_of(spots, (spots.xs >= box.x0) & (spots.xs < box.x1) & (spots.ys >= box.y0) & (spots.ys < box.y1))

    def beside(self, places: Floats) -> Spots:
        """The spots from which a plant could block one of the places."""
        spots = self.spots(*self._cell(places).T)
        return rows_of(spots, hypot(spots.xs - places[:, 0], spots.ys - places[:, 1]) <= BLOCKS_WITHIN_M)

    def _cell(self, places: Floats) -> Indexes:
        return np.floor((places - self.centre) / SPACING_M + 0.5).astype(np.int64)
