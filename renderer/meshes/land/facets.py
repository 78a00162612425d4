"""Irregular triangles for a grid: large where the land is even, and small along banks, roads and changes of colour."""

import numpy as np

from compiler.points import Indexes
from planner.kernels import kernel
from planner.noise import Floats, white
from renderer.meshes.land.delaunay import Net

WIDEST_CELLS = 8
ROUNDS = 5


def facets(values: Floats, tolerance: Floats, seed: int) -> tuple[Indexes, Indexes]:
    """The columns and rows of some points, and triangles of them that follow the values within about the tolerance.

    Both grids are [row, column, channel]. The points along an edge depend on that edge alone, so neighbours agree.
    """
    cells = len(values) - 1
    marks = np.arange(WIDEST_CELLS, cells, WIDEST_CELLS)
    columns, rows = (each.ravel() for each in np.meshgrid(marks, marks))
    jitter = [(WIDEST_CELLS - 1) * (white(seed + axis, columns, rows) - 0.5) for axis in range(2)]
    chosen = [np.column_stack([columns, rows]) + np.rint(jitter).T.astype(np.int64)]
    for edge in (0, cells):
        along_row, along_column = _along(values[edge], tolerance[edge]), _along(values[:, edge], tolerance[:, edge])
        chosen.append(np.column_stack([along_row, np.full(len(along_row), edge)]))
        chosen.append(np.column_stack([np.full(len(along_column), edge), along_column])[1:-1])
    net = Net(cells)
    net.add(np.concatenate(chosen))
    for _ in range(ROUNDS):
        worst = np.unique(_worst_cells(net.points, net.triangles, values, tolerance))[1:]
        if not worst.size:
            break
        net.add(np.column_stack(np.divmod(worst, cells + 1)[::-1]))
    return net.points, net.triangles


@kernel
def _along(values: Floats, tolerance: Floats) -> Indexes:
    kept = np.arange(len(values)) % WIDEST_CELLS == 0
    start = 0
    while start < len(values) - 1:
        end = start + 1
        while not kept[end]:
            end += 1
        worst, most = -1, 1.0
        for index in range(start + 1, end):
            for channel in range(values.shape[1]):
                first, last = values[start, channel], values[end, channel]
                miss = abs(first + (last - first) * (index - start) / (end - start) - values[index, channel])
                if miss > most * tolerance[index, channel]:
                    worst, most = index, miss / tolerance[index, channel]
        if worst < 0:
            start = end
        else:
            kept[worst] = True
    return np.flatnonzero(kept)


@kernel
def _worst_cells(points: Indexes, triangles: Indexes, values: Floats, tolerance: Floats) -> Indexes:
    """For each triangle, the inner cell that it misses by the most, or -1; and one more -1."""
    side = len(values)
    worst = np.full(len(triangles) + 1, -1)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        ax, ay, bx, by, cx, cy = points[a, 0], points[a, 1], points[b, 0], points[b, 1], points[c, 0], points[c, 1]
        area, most = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax), 1.0
        for y in range(max(min(ay, by, cy), 1), min(max(ay, by, cy) + 1, side - 1)):
            for x in range(max(min(ax, bx, cx), 1), min(max(ax, bx, cx) + 1, side - 1)):
                of_a, of_b = (bx - x) * (cy - y) - (by - y) * (cx - x), (cx - x) * (ay - y) - (cy - y) * (ax - x)
                of_c = area - of_a - of_b
                if area <= 0 or min(of_a, of_b, of_c) < 0:
                    continue
                for k in range(values.shape[2]):
                    blend = (of_a * values[ay, ax, k] + of_b * values[by, bx, k] + of_c * values[cy, cx, k]) / area
                    miss = abs(blend - values[y, x, k])
                    if miss > most * tolerance[y, x, k]:
                        worst[index], most = y * side + x, miss / tolerance[y, x, k]
    return worst
