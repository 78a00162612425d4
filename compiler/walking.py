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
from planner.portable import hypot
from world_record.errors import LimitError
from world_record.geometry import TILE_M, Box, Cell, Point, cell_of

LONGEST_WALK_M = 4_000
SPARE_TILES = 50
"""How many tiles a search may compile for detours, beyond those on the straight line."""
SKIRTING_TILES = 80
"""And how many more as it then follows the rivers and walls that stopped it: some 3 km each way along one."""
BARRIER_CELLS = 3
"""So many cells in a row that a part lacks on its tile's edge are more than a tree or a stone."""
STANDING_ROOM_M = 24
"""How far from an end that is closed the way may start or stop."""
GREED = 1.4
"""Above 1, the search gives up the very shortest way to open far fewer tiles."""

Part = tuple[Cell, int]
"""A tile, and the number of one connected part of its walkable cells."""
Trails = dict[Part, Part | None]
"""The parts reached from one end, each with the one before it."""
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
        distances_m = hypot(*(cells + 0.5 - point).T)
        if not (distances_m <= STANDING_ROOM_M).any():
            return None
        x, y = cells[np.argmin(distances_m + 0.3 * hypot(*(cells + 0.5 - other_end).T))].tolist()
        return x, y

    def corridor(self, first: Cell, last: Cell) -> list[Part] | None:
        """Grown from both ends in turn, so that an end that is shut in is found out at once."""
        ends = (self._part_at(first), self._part_at(last))
        came_from: list[Trails] = [{end: None} for end in ends]
        frontiers = [[(0.0, 0, end)] for end in ends]
        side = 0
        while frontiers[side] and len(self._parts) <= self._budget:
            _, steps, part = heapq.heappop(frontiers[side])
            if part in came_from[1 - side]:
                return _joined(part, came_from)
            for onward in (onward for border in _BORDERS for onward in self._beyond(part, border)):
                if onward not in came_from[side]:
                    came_from[side][onward] = part
                    estimate = steps + 1 + GREED * math.dist(onward[0], ends[1 - side][0])
                    heapq.heappush(frontiers[side], (estimate, steps + 1, onward))
            side = 1 - side
        if met := min(came_from[0].keys() & came_from[1].keys(), default=None):
            return _joined(met, came_from)
        return self._round_barriers(ends, came_from) if all(frontiers) else None

    def _round_barriers(self, ends: tuple[Part, Part], came_from: list[Trails]) -> list[Part] | None:
        """Spreading out costs the square of a detour's length. Following what is in the way costs its length."""
        leads: list[tuple[float, int, Part, Cell]] = []

        def look_round(side: int, part: Part) -> None:
            detour = sum(math.dist(part[0], end[0]) for end in ends)
            for border in self._barred_borders(part):
                heapq.heappush(leads, (detour, side, part, border))

        for side, trails in enumerate(came_from):
            for part in trails:
                look_round(side, part)
        while leads and len(self._parts) <= self._budget + SKIRTING_TILES:
            _, side, part, border = heapq.heappop(leads)
            for onward in self._beyond(part, border):
                if onward not in came_from[side]:
                    came_from[side][onward] = part
                    if onward in came_from[1 - side]:
                        return _joined(onward, came_from)
                    look_round(side, onward)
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

    def _beyond(self, part: Part, border: Cell) -> list[Part]:
        """The parts of the next tile that this one joins."""
        (tx, ty), label = part
        mine, theirs = _BORDERS[border]
        on_border, beyond = self._labels((tx, ty))[mine] == label, (tx + border[0], ty + border[1])
        others = np.unique(self._labels(beyond)[theirs][on_border]).tolist() if on_border.any() else []
        return [(beyond, other) for other in others if other]

    def _barred_borders(self, part: Part) -> Iterator[Cell]:
        """Those over which something that bounds the part runs on into the next tile."""
        lacking = {border: self._labels(part[0])[mine] != part[1] for border, (mine, _) in _BORDERS.items()}
        for (east, north), cells in lacking.items():
            at_a_corner = cells[0] or cells[-1]
            is_crossed = at_a_corner or np.convolve(cells, np.ones(BARRIER_CELLS, int)).max() == BARRIER_CELLS
            if is_crossed or any(self._is_shut(part, aside) for aside in ((north, east), (-north, -east))):
                yield east, north

    def _is_shut(self, part: Part, border: Cell) -> bool:
        """For most of its length, by a barrier that runs along the border itself, on either side of it."""
        (tx, ty), label = part
        mine, theirs = _BORDERS[border]
        crossable = self._parts[tx, ty][mine] == label
        if (beyond := self._parts.get((tx + border[0], ty + border[1]))) is not None:
            crossable &= beyond[theirs] > 0
        return bool(crossable.mean() < 0.5)


def _joined(middle: Part, came_from: list[Trails]) -> list[Part]:
    return [*_trail(middle, came_from[0]), *_trail(middle, came_from[1])]


def _trail(part: Part | None, came_from: Trails) -> Iterator[Part]:
    while part:
        yield part
        part = came_from[part]
