"""Points, boxes and paths in metres: x east, y north, headings in degrees clockwise from north."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from world_record.angles import bearing, sin_cos

TILE_M = 128
REGION_TILES = 8
REGION_M = TILE_M * REGION_TILES
WORLD_EDGE_M = 10_000_000

Point = tuple[float, float]
Cell = tuple[int, int]
"""The index of a tile, a region or any other square of a grid."""


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, centre: Point, reach_m: float) -> Self:
        return cls(centre[0] - reach_m, centre[1] - reach_m, centre[0] + reach_m, centre[1] + reach_m)

    @classmethod
    def holding(cls, points: Iterable[Point]) -> Self:
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def of_cell(cls, cell: Cell, size_m: float = TILE_M) -> Self:
        return cls(cell[0] * size_m, cell[1] * size_m, (cell[0] + 1) * size_m, (cell[1] + 1) * size_m)

    @property
    def centre(self) -> Point:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def grown(self, margin_m: float) -> "Box":
        return Box(self.x0 - margin_m, self.y0 - margin_m, self.x1 + margin_m, self.y1 + margin_m)

    def holds(self, point: Point) -> bool:
        return self.x0 <= point[0] <= self.x1 and self.y0 <= point[1] <= self.y1

    def touches(self, other: "Box") -> bool:
        return self.x0 <= other.x1 and other.x0 <= self.x1 and self.y0 <= other.y1 and other.y0 <= self.y1

    def cells(self, size_m: float = TILE_M) -> Iterator[Cell]:
        """The grid squares that hold any point of the box."""
        west, south = cell_of((self.x0, self.y0), size_m)
        east, north = cell_of((self.x1, self.y1), size_m)
        return ((x, y) for y in range(south, north + 1) for x in range(west, east + 1))


def cell_of(point: Point, size_m: float = TILE_M) -> Cell:
    return math.floor(point[0] / size_m), math.floor(point[1] / size_m)


def step(origin: Point, heading: float, distance_m: float) -> Point:
    east, north = sin_cos(heading)
    return origin[0] + distance_m * east, origin[1] + distance_m * north


def heading_to(origin: Point, goal: Point) -> float:
    return bearing(goal[0] - origin[0], goal[1] - origin[1]) % 360


def blend(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def path_length(path: Sequence[Point]) -> float:
    return math.fsum(math.dist(start, end) for start, end in pairwise(path))  # `sum` rounds by Python's version


def walk_path(path: Sequence[Point], distance_m: float) -> tuple[Point, float]:
    """The point that far along the path, held to its ends, and the path's heading there."""
    legs = [(start, end) for start, end in pairwise(path) if start != end]
    for start, end in legs:
        leg_m = math.dist(start, end)
        if distance_m <= leg_m:
            return blend(start, end, max(distance_m, 0) / leg_m), heading_to(start, end)
        distance_m -= leg_m
    return path[-1], heading_to(*legs[-1]) if legs else 0.0


def path_middle(path: Sequence[Point]) -> Point:
    """Half-way along an open path; the centre of a closed one."""
    if len(path) > 3 and path[0] == path[-1]:
        return Box.holding(path).centre
    return walk_path(path, path_length(path) / 2)[0]


def project_on_path(point: Point, path: Sequence[Point]) -> tuple[Point, float]:
    """The path's nearest point, and how far along the path it lies."""
    nearest, nearest_along_m, along_m = path[0], 0.0, 0.0
    for start, end in pairwise(path):
        dx, dy = end[0] - start[0], end[1] - start[1]
        leg_m = math.hypot(dx, dy)
        share = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (leg_m * leg_m or 1)
        share = min(1.0, max(0.0, share))
        foot = blend(start, end, share)
        if math.dist(point, foot) < math.dist(point, nearest):
            nearest, nearest_along_m = foot, along_m + share * leg_m
        along_m += leg_m
    return nearest, nearest_along_m


def path_boxes(path: Sequence[Point], margin_m: float) -> list[Box]:
    """Small boxes that cover a path, so that a long diagonal does not claim its whole bounding box."""
    boxes = []
    for start, end in pairwise(path):
        pieces = max(1, math.ceil(math.dist(start, end) / (TILE_M / 2)))
        marks = [blend(start, end, piece / pieces) for piece in range(pieces + 1)]
        boxes += [Box.holding(pair).grown(margin_m) for pair in pairwise(marks)]
    return boxes
