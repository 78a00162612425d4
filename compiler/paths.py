"""The cheapest way across a grid of costs."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from compiler.points import Indexes
from planner.noise import Floats
from planner.portable import hypot

GridCell = tuple[int, int]
"""Row and column."""
_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))


def cheapest_way(costs: Floats, start: GridCell, goal: GridCell, heights: Floats | None = None) -> Indexes | None:
    """The cells from start to goal, as rows of row and column; None if cells of infinite cost part them.

    A step costs its length times its cells' mean cost, and more by the square of the rise in `heights` along it.
    """
    open_cells = np.argwhere(np.isfinite(costs))
    numbers = np.full((costs.shape[0] + 1, costs.shape[1] + 1), -1, np.int32)  # the spare row and column are closed
    rows, columns = open_cells.T
    numbers[rows, columns] = np.arange(len(open_cells))
    if numbers[start] < 0 or numbers[goal] < 0:
        return None
    ends, weights = [], []
    for north, east in _STEPS:
        # A diagonal step needs both cells beside it, or it would cut through the corner of a wall.
        beside = np.minimum(numbers[rows + north, columns], numbers[rows, columns + east])
        origins = np.flatnonzero(np.minimum(numbers[rows + north, columns + east], beside) >= 0)
        here, there = (rows[origins], columns[origins]), (rows[origins] + north, columns[origins] + east)
        length = hypot(north, east)
        climb = 0 if heights is None else ((heights[there] - heights[here]) / length) ** 2
        ends.append(np.stack([origins, numbers[there]]))
        weights.append(length * ((costs[here] + costs[there]) / 2 + climb))
    graph = csr_array((np.concatenate(weights), tuple(np.hstack(ends))), shape=(len(open_cells),) * 2)
    _, onward = dijkstra(graph, directed=False, indices=numbers[goal], return_predecessors=True)
    way = [numbers[start]]
    while way[-1] != numbers[goal]:
        if onward[way[-1]] < 0:
            return None
        way.append(onward[way[-1]])
    return np.asarray(open_cells[way])


def straightened(way: Indexes, costs: Floats, longest_leg: int = 96) -> Indexes:
    """The way's corners alone: each leg is as long as can be without touching a cell dearer than the way's own."""
    corners = [0]
    while (first := corners[-1]) < len(way) - 1:
        reaches = range(min(first + longest_leg, len(way) - 1), first + 1, -3)
        corners.append(next((last for last in reaches if _is_clear(way[first : last + 1], costs)), first + 1))
    return way[corners]


def _is_clear(part: Indexes, costs: Floats) -> bool:
    line = np.linspace(part[0], part[-1], 3 * len(part))
    rows, columns = np.rint(line[:, None] + 0.3 * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])).astype(np.int64).T
    return bool(costs[rows, columns].max() <= costs[tuple(part.T)].max())
