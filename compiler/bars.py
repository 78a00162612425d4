"""Bars: thick line segments with a height at each end. Roads, rivers, walls, decks and footprints are made of them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from compiler.points import Indexes, Points
from compiler.traits import heading_of, is_round
from planner.kernels import kernel
from planner.noise import Floats, Mask
from planner.portable import hypot
from world_record.features import WorldObject
from world_record.geometry import Box, Point, step

X0, Y0, HALF0, Z0, X1, Y1, HALF1, Z1, SQUARE = range(9)


class Near(NamedTuple):
    """The points within some margin of the bars, each with what holds at the nearest bar."""

    points: Indexes
    gap_m: Floats
    """To the bar's edge; below 0 inside it."""
    half_m: Floats
    z_m: Floats


@dataclass(frozen=True)
class Bars:
    table: Floats
    """One row a bar: x, y, half width and height of each end, and whether the ends are square instead of round."""

    @classmethod
    def along(cls, line: Floats, half_m: Floats | float, z_m: Floats | float = 0, *, square: bool = False) -> Self:
        ends = np.empty((len(line), 4))
        ends[:, :2], ends[:, HALF0], ends[:, Z0] = line, half_m, z_m
        return cls(np.column_stack([ends[:-1], ends[1:], np.full(len(line) - 1, float(square))]))

    @classmethod
    def discs(cls, xs: Floats, ys: Floats, radius_m: Floats | float, z_m: Floats | float = 0) -> Self:
        end = np.column_stack(np.broadcast_arrays(xs, ys, radius_m, z_m))
        return cls(np.column_stack([end, end, np.zeros(xs.size)]))

    @classmethod
    def under(cls, items: Sequence[WorldObject], least_half_m: float = 0) -> Self:
        """One bar for each placed object's footprint."""
        return cls(np.array([_footprint(item, least_half_m) for item in items]).reshape(-1, 9))

    @classmethod
    def of_lines(cls, items: Iterable[WorldObject], least_half_m: float = 0) -> Self:
        halves = ((item, max(item.size("width") / 2, least_half_m)) for item in items)
        rows = [
            (*start, half, 0, *end, half, 0, 0) for item, half in halves for start, end in pairwise(item.path or ())
        ]
        return cls(np.array(rows, float).reshape(-1, 9))

    @classmethod
    def joined(cls, parts: Iterable["Bars"]) -> Self:
        return cls(np.concatenate([np.empty((0, 9)), *(part.table for part in parts)]))

    def __len__(self) -> int:
        return len(self.table)

    def at_heights(self, start_m: Floats, end_m: Floats) -> "Bars":
        table = self.table.copy()
        table[:, Z0], table[:, Z1] = start_m, end_m
        return Bars(table)

    def split(self, longest_m: float) -> "Bars":
        starts, ends = self.table[:, :X1], self.table[:, X1:SQUARE]
        bar, piece, pieces = _pieces(hypot(*(ends - starts)[:, :2].T), longest_m)
        marks = (starts[bar] + (ends - starts)[bar] * (mark / pieces)[:, None] for mark in (piece, piece + 1))
        return Bars(np.column_stack([*marks, self.table[bar, SQUARE]]))

    def touching(self, box: Box) -> "Bars":
        west, south, east, north = self._extents()
        return Bars(self.table[(west <= box.x1) & (east >= box.x0) & (south <= box.y1) & (north >= box.y0)])

    def near(self, points: Points, margin_m: float = 0) -> Near:
        nearby = np.empty(0, np.int64)
        if len(self):
            west, south, east, north = self._extents()
            nearby = points.within(Box(west.min(), south.min(), east.max(), north.max()).grown(margin_m))
        gap_m, half_m, z_m = _nearest(points.xs[nearby], points.ys[nearby], self.table, float(margin_m))
        found = gap_m <= margin_m
        return Near(nearby[found], gap_m[found], half_m[found], z_m[found])

    def covers(self, points: Points, margin_m: float = 0) -> Mask:
        covered = np.zeros(len(points), bool)
        if len(self):
            covered[self.near(points, margin_m).points] = True
        return covered

    def _extents(self) -> tuple[Floats, Floats, Floats, Floats]:
        x0, y0, half0, _, x1, y1, half1, _, _ = self.table.T
        half = np.maximum(half0, half1)
        return (
            np.minimum(x0, x1) - half,
            np.minimum(y0, y1) - half,
            np.maximum(x0, x1) + half,
            np.maximum(y0, y1) + half,
        )


def subdivided(path: Sequence[Point] | Floats, longest_m: float) -> tuple[Floats, Floats]:
    """The path with points added so that no leg is longer than asked, and each point's distance along it."""
    corners = np.array(path, dtype=float)
    corners = corners[np.append(True, np.diff(corners, axis=0).any(axis=1))]
    legs_m = hypot(*np.diff(corners, axis=0).T)
    leg, piece, pieces = _pieces(legs_m, longest_m)
    share = piece / pieces
    line = np.vstack([corners[leg] + (corners[leg + 1] - corners[leg]) * share[:, None], corners[-1]])
    return line, np.append((np.cumsum(legs_m) - legs_m)[leg] + legs_m[leg] * share, legs_m.sum())


def _pieces(lengths_m: Floats, longest_m: float) -> tuple[Indexes, Indexes, Indexes]:
    """For each piece of the lengths cut evenly: which length it is of, its place in that, and how many that has."""
    counts = np.maximum(np.ceil(lengths_m / longest_m), 1).astype(np.int64)
    whole = np.repeat(np.arange(counts.size), counts)
    return whole, np.arange(whole.size) - (np.cumsum(counts) - counts)[whole], counts[whole]


def directions(line: Floats) -> Floats:
    """The unit vector along a line at each of its points."""
    steps = np.gradient(line, axis=0)
    return np.asarray(steps / np.maximum(hypot(*steps.T), 1e-9)[:, None])


def _footprint(item: WorldObject, least_half_m: float) -> tuple[float, ...]:
    (x, y), half_m = item.at, max(item.size("width") / 2, least_half_m)
    if is_round(item):
        return x, y, half_m, 0, x, y, half_m, 0, False
    dx, dy = step((0, 0), heading_of(item), max(item.size("length") / 2, least_half_m, 0.01))
    return x - dx, y - dy, half_m, 0, x + dx, y + dy, half_m, 0, True


@kernel
def _nearest(xs: Floats, ys: Floats, table: Floats, margin_m: float) -> tuple[Floats, Floats, Floats]:
    """For points in order of y, so that each bar scans only its own band of them."""
    gaps, halves, heights = np.full(xs.size, np.inf), np.zeros(xs.size), np.zeros(xs.size)
    for bar in table:
        x0, y0, dx, dy = bar[X0], bar[Y0], bar[X1] - bar[X0], bar[Y1] - bar[Y0]
        length = math.sqrt(dx * dx + dy * dy)
        east, north, per_metre = (dx / length, dy / length, 1 / length) if length > 0 else (1.0, 0.0, 0.0)
        reach = max(bar[HALF0], bar[HALF1]) + margin_m
        west_edge, east_edge = x0 + min(dx, 0.0) - reach, x0 + max(dx, 0.0) + reach
        first, last, south_edge, north_edge = 0, xs.size, y0 + min(dy, 0.0) - reach, y0 + max(dy, 0.0) + reach
        while first < last:
            middle = (first + last) // 2
            first, last = (middle + 1, last) if ys[middle] < south_edge else (first, middle)
        for i in range(first, xs.size):
            if ys[i] > north_edge:
                break
            if xs[i] < west_edge or xs[i] > east_edge:
                continue
            along = (xs[i] - x0) * east + (ys[i] - y0) * north
            across = abs((xs[i] - x0) * north - (ys[i] - y0) * east)
            beyond = max(-along, along - length)
            share = min(max(along * per_metre, 0.0), 1.0)
            half = bar[HALF0] + (bar[HALF1] - bar[HALF0]) * share
            if beyond <= 0:
                gap = max(across - half, beyond) if bar[SQUARE] else across - half
            elif bar[SQUARE]:
                gap = math.sqrt(max(across - half, 0.0) ** 2 + beyond * beyond)
            else:
                gap = math.sqrt(across * across + beyond * beyond) - half
            if gap < gaps[i]:
                gaps[i], halves[i], heights[i] = gap, half, bar[Z0] + (bar[Z1] - bar[Z0]) * share
    return gaps, halves, heights
