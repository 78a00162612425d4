"""A way on foot. The search goes from tile to tile by their connected parts, then cell by cell through those."""

import heapq
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from compiler.paths import cheapest_way, straightened
from compiler.tile import Tile
from world_record.errors import LimitError
from world_record.geometry import TILE_M, Box, Cell, Point, cell_of

LONGEST_WALK_M = 4_000
SPARE_TILES = 90
"""How many tiles a search may compile for detours, beyond those on the straight line."""
STANDING_ROOM_M = 24
"""How far from an end that is closed the way may start or stop."""
GREED = 1.4
"""Above 1, the search gives up the very shortest way to open far fewer tiles."""

Part = tuple[Cell, int]
"""A tile, and the number of one connected part of its walkable cells."""
_BORDERS: dict[Cell, tuple[Any, Any]] = {
    (1, 0): (np.s_[:, -1], np.s_[:, 0]),
    (-1, 0): (np.s_[:, 0], np.s_[:, -1]),
    (0, 1): (np.s_[-1], np.s_[0]),
    (0, -1): (np.s_[0], np.s_[-1]),
}


def find_walk(start: Point, goal: Point, tile_at: Callable[[int, int], Tile]) -> list[Point] | None:
    distance_m = math.dist(start, goal)
    if distance_m > LONGEST_WALK_M:
        raise LimitError(f"the two places are {distance_m:,.0f} m apart; a walk is searched up to {LONGEST_WALK_M:,} m")
    search = _Search(tile_at, budget=SPARE_TILES + 4 * math.ceil(distance_m / TILE_M))
    first, last = search.standing_room(start, goal), search.standing_room(goal, start)
    corridor = search.corridor(first, last) if first and last else None
    if not (first and last and corridor):
        return None
    way = search.way_through(corridor, first, last)
    way[0] = start if cell_of(start, 1) == first else way[0]
    return [*way[: max(len(way) - 1, 1)], goal if cell_of(goal, 1) == last else way[-1]]


class _Search:
    """Cells here are metres of the world: (x, y)."""

    def __init__(self, tile_at: Callable[[int, int], Tile], budget: int) -> None:
        self._tile_at, self._budget = tile_at, budget
        self._parts: dict[Cell, NDArray[np.int32]] = {}

    def standing_room(self, point: Point, other_end: Point) -> Cell | None:
        """The nearest open cell; of two as near, the one towards the other end."""
        x, y = cell_of(point, 1)
        if self._part_at((x, y))[1]:
            return x, y
        tiles = Box.around(point, STANDING_ROOM_M).cells()
        cells = np.vstack([np.argwhere(self._labels(tile))[:, ::-1] + np.multiply(tile, TILE_M) for tile in tiles])
        distances_m = np.hypot(*(cells + 0.5 - point).T)
        if not (distances_m <= STANDING_ROOM_M).any():
            return None
        x, y = cells[np.argmin(distances_m + 0.3 * np.hypot(*(cells + 0.5 - other_end).T))].tolist()
        return x, y

    def corridor(self, first: Cell, last: Cell) -> list[Part] | None:
        """Grown from both ends in turn, so that an end that is shut in is found out at once."""
        ends = (self._part_at(first), self._part_at(last))
        came_from: list[dict[Part, Part | None]] = [{end: None} for end in ends]
        frontiers = [[(0.0, 0, end)] for end in ends]
        side = 0
        while frontiers[side] and len(self._parts) <= self._budget:
            _, steps, part = heapq.heappop(frontiers[side])
            if part in came_from[1 - side]:
                return [*_trail(part, came_from[0]), *_trail(part, came_from[1])]
            for onward in self._neighbours(part):
                if onward not in came_from[side]:
                    came_from[side][onward] = part
                    estimate = steps + 1 + GREED * math.dist(onward[0], ends[1 - side][0])
                    heapq.heappush(frontiers[side], (estimate, steps + 1, onward))
            side = 1 - side
        return None

    def way_through(self, corridor: list[Part], first: Cell, last: Cell) -> list[Point]:
        tiles = {tile for tile, _ in corridor}
        # A short way may also use the tiles beside the corridor, so that it does not hug their borders.
        if len(tiles) <= 6:
            tiles |= set(Box.holding(tiles).cells(1)) & self._parts.keys()
        west, south, east, north = (int(edge) for edge in Box.holding(tiles))
        costs = np.full(((north - south + 1) * TILE_M, (east - west + 1) * TILE_M), np.inf)
        for column, row in tiles:
            patch = costs[(row - south) * TILE_M :, (column - west) * TILE_M :][:TILE_M, :TILE_M]
            patch[self._parts[column, row] > 0] = 1
        x0, y0 = west * TILE_M, south * TILE_M
        way = cheapest_way(costs, (first[1] - y0, first[0] - x0), (last[1] - y0, last[0] - x0))
        assert way is not None, "a corridor joins its two ends"
        return [(x0 + column + 0.5, y0 + row + 0.5) for row, column in straightened(way, costs).tolist()]

    def _labels(self, tile: Cell) -> NDArray[np.int32]:
        if tile not in self._parts:
            self._parts[tile] = ndimage.label(self._tile_at(*tile).walkable)[0]
        return self._parts[tile]

    def _part_at(self, cell: Cell) -> Part:
        tile = cell_of(cell)
        return tile, int(self._labels(tile)[cell[1] % TILE_M, cell[0] % TILE_M])

    def _neighbours(self, part: Part) -> Iterator[Part]:
        (tx, ty), label = part
        for (east, north), (mine, theirs) in _BORDERS.items():
            on_border = self._labels((tx, ty))[mine] == label
            if on_border.any():
                beyond = (tx + east, ty + north)
                yield from (
                    (beyond, other) for other in np.unique(self._labels(beyond)[theirs][on_border]).tolist() if other
                )


def _trail(part: Part | None, came_from: dict[Part, Part | None]) -> Iterator[Part]:
    while part:
        yield part
        part = came_from[part]
