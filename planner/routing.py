"""The course of a road over a surveyed region: found on the grid, then smoothed and graded."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from planner.noise import Floats, ramp
from planner.survey import BORDER_GAP_M, DRY_M, RIM, SIDE, STEP_M, WATERSIDE_M, Survey

EASY_GRADE = 0.055
"""A climb this steep doubles the cost of a metre."""
MAX_GRADE = 0.14
POINT_SPACING_M = 8
FORBIDDEN = 3_000.0
"""The cost of a metre where no road should go. It is finite, so that a committed road is always laid."""
RIVER_BERTH_M = 15
BRIDGE_TOIL = 9.0

_MOVES = ((1, 0), (0, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (-1, 2), (-2, 1))


def _grid_edges() -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp], NDArray[np.intp], Floats]:
    """Every move's start, its end, the two samples that it passes between, and its length; ordered by start."""
    rows, columns = np.divmod(np.arange(SIDE * SIDE)[:, None], SIDE)
    dx, dy = np.array(_MOVES).T
    start, move = np.nonzero((columns + dx >= 0) & (columns + dx < SIDE) & (rows + dy < SIDE))
    dx, dy = dx[move], dy[move]
    half = dx // 2 + dy // 2 * SIDE
    end = start + dx + dy * SIDE
    return start, end, start + half, end - half, np.hypot(dx, dy) * STEP_M


_STARTS, _ENDS, _LEFTS, _RIGHTS, _LENGTHS_M = _grid_edges()
_FIRST_EDGES = np.searchsorted(_STARTS, np.arange(SIDE * SIDE + 1))


def ground_toil(ground: Survey) -> Floats:
    """The cost of a level metre at each sample."""
    wet = (ground.height_m < DRY_M) | (ground.lake_gap_m < WATERSIDE_M)
    toil = 1 + 25 * ground.slope**2 + BRIDGE_TOIL * (ground.river_gap_m < RIVER_BERTH_M)
    toil += 2 * ramp(np.minimum(ground.shore_gap_m, ground.river_gap_m + 10), 45, 10)
    toil += 3 * ramp(BORDER_GAP_M, 4 * STEP_M, 0)
    return np.asarray(toil + FORBIDDEN * (wet | (BORDER_GAP_M < RIM * STEP_M)))


class Router:
    def __init__(self, ground: Survey, toil: Floats) -> None:
        height_m, toil = ground.height_m.ravel(), toil.ravel()
        grade = (height_m[_ENDS] - height_m[_STARTS]) / _LENGTHS_M
        climb = np.minimum((grade / EASY_GRADE) ** 2 + (grade / (0.7 * MAX_GRADE)) ** 4, FORBIDDEN / 10)
        cost = _LENGTHS_M * ((toil[_STARTS] + toil[_ENDS] + toil[_LEFTS] + toil[_RIGHTS]) / 4 + climb)
        # Whole numbers add exactly, so ties break alike on every machine.
        self._graph = sparse.csr_array((np.rint(cost * 16), _ENDS, _FIRST_EDGES), shape=(SIDE * SIDE, SIDE * SIDE))

    def way(self, starts: Sequence[int], goals: dict[int, float]) -> list[int]:
        """The cheapest run of samples from any start to any goal, each goal adding a cost of its own."""
        cost, before, _ = dijkstra(self._graph, directed=False, indices=starts, return_predecessors=True, min_only=True)
        way = [min(goals, key=lambda goal: cost[goal] / 16 + goals[goal])]
        while before[way[-1]] >= 0:
            way.append(int(before[way[-1]]))
        return way[::-1]


def distances_m(points: Floats) -> Floats:
    """Along a path, to each of its points."""
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])


def resampled(points: Floats, spacing_m: float = POINT_SPACING_M) -> Floats:
    along_m = distances_m(points)
    marks_m = np.linspace(0, along_m[-1], max(2, math.ceil(along_m[-1] / spacing_m) + 1))
    return np.column_stack([np.interp(marks_m, along_m, axis) for axis in points.T])


def smoothed(values: Floats, sigma: float) -> Floats:
    """Blurred along the first axis. Mirroring through the ends keeps them where they are."""
    margin = math.ceil(4 * sigma)
    padded = np.pad(values, [(margin, margin)] + [(0, 0)] * (values.ndim - 1), mode="reflect", reflect_type="odd")
    blurred: Floats = ndimage.gaussian_filter1d(padded, sigma, axis=0)[margin:-margin]
    blurred[[0, -1]] = values[[0, -1]]
    return blurred


def graded(points: Floats, ground_m: Floats) -> Floats:
    """Heights for a road between two fixed ends: the ground's, cut and filled wherever it is too steep."""
    along_m = distances_m(points)
    grade = max(MAX_GRADE, abs(ground_m[-1] - ground_m[0]) / along_m[-1])
    slack_m = grade * np.abs(along_m[:, None] - along_m[None, :])
    wanted_m = smoothed(ground_m, 1.5)
    height_m = ((wanted_m + slack_m).min(axis=1) + (wanted_m - slack_m).max(axis=1)) / 2
    for end in (0, -1):
        height_m = np.clip(height_m, ground_m[end] - slack_m[end], ground_m[end] + slack_m[end])
    return np.asarray(height_m)
