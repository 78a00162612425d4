"""A small piece of ground, cell by cell, and the shortest ways across it."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from planner.kernels import kernel
from planner.noise import Mask
from world_record.geometry import Cell, Point

Steps = NDArray[np.int32]
NO_WAY = np.iinfo(np.int32).max


def centre_of(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


def steps_apart(first: Cell, second: Cell) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


@dataclass(slots=True)
class Plot:
    """Cells are the world's, (x, y). Arrays are indexed [row, column] from the south-west corner."""

    west: int
    south: int
    open: Mask

    def index(self, cell: Cell) -> tuple[int, int]:
        return cell[1] - self.south, cell[0] - self.west

    def cell(self, flat_index: int | np.integer) -> Cell:
        row, column = divmod(int(flat_index), self.open.shape[1])
        return self.west + column, self.south + row

    def holds(self, cell: Cell) -> bool:
        row, column = self.index(cell)
        return bool(0 <= row < self.open.shape[0] and 0 <= column < self.open.shape[1])

    def metres_from(self, point: Point) -> NDArray[np.float64]:
        rows, columns = np.ogrid[: self.open.shape[0], : self.open.shape[1]]
        return np.hypot(columns + (self.west + 0.5 - point[0]), rows + (self.south + 0.5 - point[1]))

    def without(self, cells: Iterable[Cell]) -> "Plot":
        free = self.open.copy()
        for cell in filter(self.holds, cells):
            free[self.index(cell)] = False
        return Plot(self.west, self.south, free)

    def steps_from(self, cell: Cell) -> Steps:
        """How many steps each cell is away, or NO_WAY."""
        steps: Steps = _spread(self.open, *self.index(cell))
        return steps

    def way_between(self, start: Cell, end: Cell) -> tuple[Cell, ...] | None:
        """A shortest way, without `start`. Across open ground it looks at few cells beside those of the way."""
        steps = _aim(self.open, *self.index(start), *self.index(end))
        return None if steps[self.index(end)] == NO_WAY else self.way_to(end, steps)

    def way_to(self, cell: Cell, steps: Steps) -> tuple[Cell, ...]:
        """The cells after the one that `steps` were counted from, up to this one."""
        return tuple(
            (self.west + column, self.south + row) for row, column in _trace(steps, *self.index(cell)).tolist()
        )


@kernel
def _spread(free: Mask, row: int, column: int) -> Steps:
    rows, columns = free.shape
    steps = np.full((rows, columns), NO_WAY, np.int32)
    queue = np.empty((rows * columns, 2), np.int32)
    steps[row, column], queue[0, 0], queue[0, 1] = 0, row, column
    taken, count = 0, 1
    while taken < count:
        y, x = queue[taken, 0], queue[taken, 1]
        taken += 1
        for north, east in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            row, column = y + north, x + east
            if 0 <= row < rows and 0 <= column < columns and free[row, column] and steps[row, column] == NO_WAY:
                steps[row, column], queue[count, 0], queue[count, 1] = steps[y, x] + 1, row, column
                count += 1
    return steps


@kernel
def _aim(free: Mask, first_row: int, first_column: int, last_row: int, last_column: int) -> Steps:
    """A*. Of cells that promise equally short ways, it takes first those near the end and near the straight line."""
    rows, columns = free.shape
    rise, run = last_row - first_row, last_column - first_column
    length = max(abs(rise), abs(run), 1)
    steps = np.full((rows, columns), NO_WAY, np.int32)
    steps[first_row, first_column] = 0
    frontier = [(0, 0, first_row, first_column)]
    while frontier and steps[last_row, last_column] == NO_WAY:
        _, _, y, x = heapq.heappop(frontier)
        count = steps[y, x] + 1
        for north, east in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            row, column = y + north, x + east
            if 0 <= row < rows and 0 <= column < columns and free[row, column] and count < steps[row, column]:
                steps[row, column] = count
                left = abs(last_row - row) + abs(last_column - column)
                off_line = abs((row - first_row) * run - (column - first_column) * rise)
                heapq.heappush(frontier, (count + left, 2 * left * length + off_line, row, column))
    return steps


@kernel
def _trace(steps: Steps, row: int, column: int) -> NDArray[np.int64]:
    """Of the many equally short ways, the one that keeps closest to the straight line."""
    rows, columns = steps.shape
    first_row, first_column = divmod(int(np.argmin(steps)), columns)
    rise, run = row - first_row, column - first_column
    way = np.empty((steps[row, column], 2), np.int64)
    for count in range(len(way), 0, -1):
        way[count - 1, 0], way[count - 1, 1] = row, column
        least = NO_WAY
        for north, east in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            y, x = way[count - 1, 0] + north, way[count - 1, 1] + east
            if 0 <= y < rows and 0 <= x < columns and steps[y, x] == count - 1:
                off_line = abs((y - first_row) * run - (x - first_column) * rise)
                if off_line < least:
                    least, row, column = off_line, y, x
    return way
