"""The course of a road over a surveyed region: found on the grid, then smoothed and graded."""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from planner.noise import Floats, ramp
from planner.portable import blurred, hypot, interp, power
from planner.survey import BORDER_GAP_M, DRY_M, RIM, SIDE, STEP_M, WATERSIDE_M, Survey

EASY_GRADE = 0.055
"""A climb this steep doubles the cost of a metre."""
MAX_GRADE = 0.14
POINT_SPACING_M = 8
FORBIDDEN = 3_000.0
"""The cost of a metre where no road should go. It is finite, so that a committed road is always laid."""
RIVER_BERTH_M = 15
BRIDGE_TOIL = 9.0
TURN_TOIL = 200
"""The cost of turning by a sixteenth of a circle on a mountain road. It draws the legs between hairpins out."""

_MOVES = ((1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (-1, 2), (-1, 1), (-2, 1))
"""Half of the compass, in order. The other half are these, backwards."""
_FACINGS = 2 * len(_MOVES)
_Indexes = NDArray[np.intp]


def _grid_edges() -> tuple[_Indexes, _Indexes, _Indexes, _Indexes, _Indexes, Floats]:
    """Every move's start, its end, the two samples that it passes between, its facing and its length; by start."""
    rows, columns = np.divmod(np.arange(SIDE * SIDE)[:, None], SIDE)
    dx, dy = np.array(_MOVES).T
    start, move = np.nonzero((columns + dx >= 0) & (columns + dx < SIDE) & (rows + dy < SIDE))
    dx, dy = dx[move], dy[move]
    half = dx // 2 + dy // 2 * SIDE
    end = start + dx + dy * SIDE
    return start, end, start + half, end - half, move, hypot(dx, dy) * STEP_M


_STARTS, _ENDS, _LEFTS, _RIGHTS, _FORWARDS, _LENGTHS_M = _grid_edges()
_FIRST_EDGES = np.searchsorted(_STARTS, np.arange(SIDE * SIDE + 1))


def ground_toil(ground: Survey) -> Floats:
    """The cost of a level metre at each sample."""
    wet = (ground.height_m < DRY_M) | (ground.lake_gap_m < WATERSIDE_M)
    toil = 1 + 25 * ground.slope**2 + BRIDGE_TOIL * (ground.river_gap_m < RIVER_BERTH_M)
    toil += 2 * ramp(np.minimum(ground.shore_gap_m, ground.river_gap_m + 10), 45, 10)
    toil += 3 * ramp(BORDER_GAP_M, 4 * STEP_M, 0)
    return np.asarray(toil + FORBIDDEN * (wet | (BORDER_GAP_M < RIM * STEP_M)))


class Router:
    """Finds the cheapest run of samples from any start to any goal, each goal adding a cost of its own."""

    def __init__(self, ground: Survey, toil: Floats) -> None:
        height_m, toil = ground.height_m.ravel(), toil.ravel()
        self._grade = (height_m[_ENDS] - height_m[_STARTS]) / _LENGTHS_M
        self._toil = (toil[_STARTS] + toil[_ENDS] + toil[_LEFTS] + toil[_RIGHTS]) / 4
        costs = self._costs(0.7 * MAX_GRADE, FORBIDDEN / 10)
        self._graph = sparse.csr_array((costs, _ENDS, _FIRST_EDGES), shape=(SIDE * SIDE, SIDE * SIDE))

    def way(self, starts: Sequence[int], goals: dict[int, float]) -> list[int]:
        return _cheapest(self._graph, starts, goals, directed=False)

    def winding_way(self, hard_grade: float, starts: Sequence[int], goals: dict[int, float]) -> list[int]:
        """Climbs in switchbacks. It must know which way the road faces, so its search is 16 times as large."""
        nodes = np.arange(SIDE * SIDE * _FACINGS)
        turned = nodes - nodes % _FACINGS + (nodes + 1) % _FACINGS
        backwards = _FORWARDS + len(_MOVES)
        origins = np.concatenate([_STARTS * _FACINGS + _FORWARDS, _ENDS * _FACINGS + backwards, nodes, turned])
        targets = np.concatenate([_ENDS * _FACINGS + _FORWARDS, _STARTS * _FACINGS + backwards, turned, nodes])
        moves = self._costs(hard_grade, FORBIDDEN / 2)
        costs = np.concatenate([moves, moves, np.full(2 * nodes.size, 16.0 * TURN_TOIL)])
        way = _cheapest(
            sparse.csr_array((costs, (origins, targets))),
            [start * _FACINGS + facing for start in starts for facing in range(_FACINGS)],
            {goal * _FACINGS + facing: toil for goal, toil in goals.items() for facing in range(_FACINGS)},
            directed=True,
        )
        return [sample for sample, _ in groupby(node // _FACINGS for node in way)]

    def _costs(self, hard_grade: float, dearest_climb: float) -> Floats:
        """In whole sixteenths. Whole numbers add exactly, so ties break alike on every machine."""
        climb = np.minimum((self._grade / EASY_GRADE) ** 2 + power(self._grade / hard_grade, 4), dearest_climb)
        return np.asarray(np.rint(_LENGTHS_M * (self._toil + climb) * 16))


def _cheapest(graph: sparse.csr_array, starts: Sequence[int], goals: dict[int, float], *, directed: bool) -> list[int]:
    cost, before, _ = dijkstra(graph, directed=directed, indices=starts, return_predecessors=True, min_only=True)
    way = [min(goals, key=lambda goal: cost[goal] / 16 + goals[goal])]
    while before[way[-1]] >= 0:
        way.append(int(before[way[-1]]))
    return way[::-1]


def distances_m(points: Floats) -> Floats:
    """Along a path, to each of its points."""
    return np.concatenate([[0], np.cumsum(hypot(*np.diff(points, axis=0).T))])


def resampled(points: Floats, spacing_m: float = POINT_SPACING_M) -> Floats:
    along_m = distances_m(points)
    marks_m = np.linspace(0, along_m[-1], max(2, math.ceil(along_m[-1] / spacing_m) + 1))
    return np.column_stack([interp(marks_m, along_m, axis) for axis in points.T])


def smoothed(values: Floats, sigma: float) -> Floats:
    """Blurred along the first axis. Mirroring through the ends keeps them where they are."""
    margin = round(2 * sigma * sigma)
    padded = np.pad(values, [(margin, margin)] + [(0, 0)] * (values.ndim - 1), mode="reflect", reflect_type="odd")
    smooth = blurred(padded, margin)
    smooth[[0, -1]] = values[[0, -1]]
    return smooth


def least_grade(points: Floats, ground_m: Floats) -> float:
    """That of a road which climbs evenly from one end to the other."""
    return float(abs(ground_m[-1] - ground_m[0]) / distances_m(points)[-1])


def graded(points: Floats, ground_m: Floats) -> Floats:
    """Heights for a road between two fixed ends: the ground's, cut and filled wherever it is too steep."""
    along_m = distances_m(points)
    grade = max(MAX_GRADE, least_grade(points, ground_m))
    slack_m = grade * np.abs(along_m[:, None] - along_m[None, :])
    wanted_m = smoothed(ground_m, 1.5)
    height_m = ((wanted_m + slack_m).min(axis=1) + (wanted_m - slack_m).max(axis=1)) / 2
    for end in (0, -1):
        height_m = np.clip(height_m, ground_m[end] - slack_m[end], ground_m[end] + slack_m[end])
    return np.asarray(height_m)
