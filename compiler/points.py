"""The points at which the ground is asked for: a tile's grid, a map's pixels or any scattered few."""

from collections.abc import Sequence
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from planner.noise import Floats, Mask
from world_record.geometry import Box, Point

Indexes = NDArray[np.int64]
Codes = NDArray[np.uint8]
Table = TypeVar("Table", bound=tuple[Any, ...])


class Points:
    """Flat arrays of coordinates, indexed so that a shape visits only the points near it."""

    def __init__(self, xs: Floats, ys: Floats, pitch_m: float = 0) -> None:
        self.xs, self.ys = xs, ys
        self.pitch_m = pitch_m
        """Between the pixels of a picture; 0 for points whose ground must be exact."""
        self._south_to_north = np.argsort(ys, kind="stable")
        self._sorted_xs, self._sorted_ys = xs[self._south_to_north], ys[self._south_to_north]
        self.box = Box(xs.min(), ys.min(), xs.max(), ys.max()) if xs.size else None

    @classmethod
    def grid(cls, columns: Floats, rows: Floats, pitch_m: float = 0) -> Self:
        return cls(np.tile(columns, rows.size), np.repeat(rows, columns.size), pitch_m)

    @classmethod
    def of(cls, points: Sequence[Point] | Floats) -> Self:
        xs, ys = np.array(points, dtype=float).reshape(-1, 2).T.copy()
        return cls(xs, ys)

    def __len__(self) -> int:
        return self.xs.size

    def within(self, box: Box) -> Indexes:
        """The indexes of the points in the box, from south to north."""
        if self.box is None or not self.box.touches(box):
            return self._south_to_north[:0]
        band = slice(self._sorted_ys.searchsorted(box.y0), self._sorted_ys.searchsorted(box.y1, "right"))
        xs = self._sorted_xs[band]
        return self._south_to_north[band][(xs >= box.x0) & (xs <= box.x1)]


def rows_of(table: Table, chosen: Mask | Indexes | slice) -> Table:
    """Some rows of a named tuple of equally long arrays."""
    return type(table)(*(column[chosen] for column in table))
