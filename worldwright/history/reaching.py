"""Which ground in a box can be reached on foot from one place."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from propcache.api import cached_property
from scipy import ndimage

from compiler.walking import LONGEST_WALK_M, STANDING_ROOM_M
from planner.noise import Floats, Mask
from world_record.geometry import TILE_M, Box, Point, cell_of
from worldwright.streaming.land import Land

MOST_DETOURS = 20
LARGE_PARTS = 5


class Reach:
    """The open ground falls into connected parts, numbered from 1. `progress` is told the share of tiles done."""

    def __init__(self, land: Land, box: Box, start: Point, progress: Callable[[float], None] | None) -> None:
        self._land, self._box, self._start = land, box, start
        tiles = list(box.grown(STANDING_ROOM_M).cells())
        self._corner = np.multiply(tiles[0], TILE_M)
        free = np.empty((np.subtract(tiles[-1], tiles[0])[::-1] + 1) * TILE_M, bool)
        for done, tile in enumerate(tiles, start=1):
            x, y = np.multiply(tile, TILE_M) - self._corner
            free[y : y + TILE_M, x : x + TILE_M] = land.tile(*tile).walkable
            if progress:
                progress(done / len(tiles))
        self._parts: NDArray[np.int32] = ndimage.label(free)[0]
        self._on_rim = set(np.concatenate([*self._parts[[0, -1]], *self._parts.T[[0, -1]]]).tolist()) - {0}
        parts, xs, ys = self._window(Box.around(start, STANDING_ROOM_M))
        self._home = int(parts.flat[np.where(parts > 0, np.hypot(xs - start[0], ys - start[1]), np.inf).argmin()])
        self._detours: dict[int, bool] = {}

    def way_to(self, goal: Point) -> list[Point] | None:
        return self._land.walk(self._start, goal) if math.dist(self._start, goal) <= LONGEST_WALK_M else None

    def gets_into(self, area: Any) -> bool:
        """Whether any ground in a shapely polygon can be reached."""
        parts, xs, ys = self._window(Box(*area.bounds))
        near = set(parts[shapely.contains_xy(area, *np.broadcast_arrays(xs, ys))].tolist()) - {0}
        return self._home in near or any(map(self._is_joined, near))

    @property
    def share(self) -> float:
        return round(float(self._cells[self._reached].sum() / max(self._cells.sum(), 1)), 3)

    def is_cut_off(self, xs: Floats, ys: Floats) -> Mask:
        """For points: whether they are open ground in the box, and cannot be reached."""
        inside = (self._box.x0 <= xs) & (xs <= self._box.x1) & (self._box.y0 <= ys) & (ys <= self._box.y1)
        columns, rows = (np.floor([xs[inside], ys[inside]]).astype(int).T - self._corner).T
        inside[inside] = ~np.isin(self._parts[rows, columns], [0, *self._reached])
        return np.asarray(inside)

    @cached_property
    def _cells(self) -> NDArray[np.int64]:
        """By part, how many of its cells lie in the box."""
        cells = np.bincount(self._window(self._box)[0].ravel(), minlength=self._parts.max() + 1)
        cells[0] = 0
        return cells

    @cached_property
    def _reached(self) -> list[int]:
        large = (part for part in np.argsort(-self._cells)[:LARGE_PARTS].tolist() if self._cells[part])
        found = (part for part, is_joined in self._detours.items() if is_joined)
        return sorted({self._home, *found, *filter(self._is_joined, large)})

    def _is_joined(self, part: int) -> bool:
        """A part that runs out of the box may be joined to the start by a way round outside it."""
        is_open = part != self._home and part not in self._detours and {part, self._home} <= self._on_rim
        if is_open and len(self._detours) < MOST_DETOURS:
            cells = np.argwhere(self._parts == part)[:, ::-1] + self._corner + 0.5
            x, y = cells[np.hypot(*(cells - self._start).T).argmin()].tolist()
            self._detours[part] = self.way_to((x, y)) is not None
        return part == self._home or self._detours.get(part, False)

    def _window(self, box: Box) -> tuple[NDArray[np.int32], Floats, Floats]:
        """The parts in a box, and the middles of its cells."""
        (west, south), (east, north) = (np.maximum(cell_of(end, 1) - self._corner, 0) for end in (box[:2], box[2:]))
        parts = self._parts[south : north + 1, west : east + 1]
        ys, xs = np.ogrid[: parts.shape[0], : parts.shape[1]]
        return parts, xs + west + self._corner[0] + 0.5, ys + south + self._corner[1] + 0.5
