"""A Delaunay triangulation of a square that takes further points cheaply, which Qhull's does not.

Points are whole numbers, so every test is exact. Triangle t has the edges 3t to 3t + 2, counter-clockwise. Edge e
starts at the point `starts[e]`, and `twins[e]` is the same edge in the next triangle, or -1 on the rim.
"""

import numpy as np

from compiler.points import Indexes
from planner.kernels import kernel


class Net:
    def __init__(self, side: int) -> None:
        self.points: Indexes = np.array([(0, 0), (side, 0), (side, side), (0, side)])
        self._starts: Indexes = np.array([0, 1, 2, 0, 2, 3])
        self._twins: Indexes = np.array([-1, -1, 3, 2, -1, -1])

    @property
    def triangles(self) -> Indexes:
        return self._starts.reshape(-1, 3)

    def add(self, points: Indexes) -> None:
        """It is quickest when each lies near the one before."""
        first, edges, room = len(self.points), len(self._starts), (0, 6 * len(points))
        self.points = np.concatenate([self.points, points])
        starts, twins = np.pad(self._starts, room), np.pad(self._twins, room)
        edges = _insert(self.points, first, starts, twins, edges)
        self._starts, self._twins = starts[:edges], twins[:edges]


@kernel
def _insert(points: Indexes, first: int, starts: Indexes, twins: Indexes, edges: int) -> int:
    """Joins each new point to the corners of the triangle that holds it. Returns the number of edges."""
    home, doubtful = edges - 3, np.empty(len(points) + 3, np.int64)
    corners, outer, fan = np.empty(3, np.int64), np.empty(3, np.int64), np.empty(3, np.int64)
    for point in range(first, len(points)):
        home = _holder(points, starts, twins, home, point)
        count = on_edges = 0
        for side in range(3):
            corners[side], outer[side] = starts[home + side], twins[home + side]
            is_on_edge = _area(points, corners[side], starts[home + (side + 1) % 3], point) == 0
            on_edges += is_on_edge
            fan[side] = -1
            if outer[side] >= 0 or not is_on_edge:  # a point on the rim makes only two triangles
                fan[side] = doubtful[count] = edges + 3 * (count - 1) if count else home
                count += 1
        if on_edges == 2:
            continue  # it is one of the corners
        edges += 3 * (count - 1)
        for side in range(3):
            if fan[side] >= 0:
                after = fan[(side + 1) % 3]
                _set(starts, twins, fan[side], corners[side], corners[(side + 1) % 3], point, outer[side])
                _join(twins, fan[side] + 1, after + 2 if after >= 0 else -1)
                if fan[(side + 2) % 3] < 0:
                    twins[fan[side] + 2] = -1
        _flip(points, starts, twins, doubtful, count)
    return edges


@kernel
def _holder(points: Indexes, starts: Indexes, twins: Indexes, home: int, point: int) -> int:
    """The first edge of the triangle that holds the point, found by walking toward it."""
    side = 0
    while side < 3:
        if _area(points, starts[home + side], starts[home + (side + 1) % 3], point) < 0:
            home, side = twins[home + side] // 3 * 3, 0
        else:
            side += 1
    return home


@kernel
def _flip(points: Indexes, starts: Indexes, twins: Indexes, doubtful: Indexes, count: int) -> None:
    """Flips edges opposite the new point until no triangle's circle holds it."""
    while count:
        count -= 1
        edge = doubtful[count]
        if twins[edge] < 0:
            continue
        other, side = twins[edge] // 3, twins[edge] % 3
        after, before = 3 * other + (side + 1) % 3, 3 * other + (side + 2) % 3
        a, b, point, far = starts[edge], starts[edge + 1], starts[edge + 2], starts[before]
        if not _is_in_circle(points, b, a, far, point):
            continue
        beyond_a, beyond_b, beside_b = twins[after], twins[before], twins[edge + 1]
        _set(starts, twins, edge, a, far, point, beyond_a)
        _set(starts, twins, 3 * other, far, b, point, beyond_b)
        _join(twins, 3 * other + 1, beside_b)
        _join(twins, 3 * other + 2, edge + 1)
        doubtful[count + 1] = 3 * other
        count += 2


@kernel
def _set(starts: Indexes, twins: Indexes, edge: int, a: int, b: int, c: int, twin: int) -> None:
    starts[edge], starts[edge + 1], starts[edge + 2] = a, b, c
    _join(twins, edge, twin)


@kernel
def _join(twins: Indexes, edge: int, twin: int) -> None:
    twins[edge] = twin
    if twin >= 0:
        twins[twin] = edge


@kernel
def _area(points: Indexes, a: int, b: int, c: int) -> int:
    """Doubled, and below 0 for a clockwise triangle."""
    x, y = points[a, 0], points[a, 1]
    return int((points[b, 0] - x) * (points[c, 1] - y) - (points[b, 1] - y) * (points[c, 0] - x))


@kernel
def _is_in_circle(points: Indexes, a: int, b: int, c: int, point: int) -> bool:
    lifted = 0
    for corner, second, third in ((a, b, c), (b, c, a), (c, a, b)):
        east, north = points[corner, 0] - points[point, 0], points[corner, 1] - points[point, 1]
        lifted += (east * east + north * north) * _area(points, point, second, third)
    return lifted > 0
