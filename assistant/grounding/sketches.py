"""A stroke or an outline that the designer drew, as ground to build on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from assistant.grounding.outlines import tidy
from world_record.features import WorldObject
from world_record.geometry import Box, Point, path_length, walk_path

DRAWN = "the drawing"
"""The phrase that stands for every way of speaking of the sketch."""
VERGE_M = 6
"""How far to each side of a stroke "along this" picks things."""
MOST_CIRCLES = 12
COVERED_SHARE = 0.75
_SMALLEST_M = 1.0
_DAB_REACH = 1.5
"""A dab's radius, in steps of their grid: any less, and raised ground is dimpled."""
DAB_OVERLAP = 2.075
"""What the falloffs of those dabs add up to under one of them."""
_PLASTIC_NUMBER = 1.324717957


@dataclass(frozen=True)
class Sketch:
    points: Sequence[Point]

    @cached_property
    def _inside(self) -> BaseGeometry:
        if len(self.points) < 4 or self.points[0] != self.points[-1]:
            return shapely.Polygon()
        return shapely.make_valid(shapely.Polygon(self.points)).buffer(0)  # a hand-drawn loop may cross itself

    @property
    def is_outline(self) -> bool:
        return not self._inside.is_empty

    @property
    def length_m(self) -> float:
        return path_length(self.points)

    @cached_property
    def ground(self) -> BaseGeometry:
        """What an outline holds, or a stroke with its verges."""
        return self._inside if self.is_outline else self._verges

    @cached_property
    def _verges(self) -> BaseGeometry:
        return shapely.LineString(self.points).buffer(VERGE_M)

    @property
    def box(self) -> Box:
        return Box.holding(self.points).grown(VERGE_M)

    @cached_property
    def circle(self) -> tuple[Point, float]:
        """The largest that fits in an outline, or one on a stroke's middle."""
        return _inscribed(self.ground) if self.is_outline else (walk_path(self.points, self.length_m / 2)[0], VERGE_M)

    def holds(self, item: WorldObject, *, along: bool) -> bool:
        """A long road or a wide wood that only passes through is not in it."""
        ground = self._verges if along else self.ground
        shape = shapely.LineString(item.path) if item.path else shapely.Point(item.at)
        if item.radius:
            disc = shape.buffer(item.radius)
            return bool(ground.intersection(disc).area >= COVERED_SHARE * disc.area)
        return bool(ground.intersects(shape) and ground.intersection(shape).length >= COVERED_SHARE * shape.length)

    def leaves_out(self, point: Point) -> bool:
        return self.is_outline and not shapely.contains_xy(self.ground, *point)

    def marks(self, count: int) -> list[Point]:
        """Evenly spaced along it, from end to end."""
        gaps = max(1, count if self.is_outline else count - 1)
        return [walk_path(self.points, self.length_m * index / gaps)[0] for index in range(count)]

    def strewn(self, count: int, margin_m: float) -> list[Point]:
        """Points inside an outline, of which any first few are spread evenly and in no rows."""
        inner = self.ground.buffer(-margin_m)
        inner = self.ground if inner.is_empty else inner
        x0, y0, x1, y1 = inner.bounds
        side_m = max(x1 - x0, y1 - y0)
        tries = range(min(50_000, math.ceil(count * side_m**2 / inner.area)))
        xs = [x0 + side_m * ((0.5 + index / _PLASTIC_NUMBER) % 1) for index in tries]
        ys = [y0 + side_m * ((0.5 + index / _PLASTIC_NUMBER**2) % 1) for index in tries]
        return [(x, y) for x, y, inside in zip(xs, ys, shapely.contains_xy(inner, xs, ys), strict=True) if inside]

    def dabs(self, most: int) -> tuple[list[Point], float]:
        """Brush dabs that fill an outline, and their radius."""
        (x, y), inner_m = self.circle
        pitch_m = max(inner_m / 6, math.sqrt(self.ground.area / most), _SMALLEST_M)
        radius_m = round(_DAB_REACH * pitch_m, 2)
        inner = self.ground.buffer(-0.7 * min(radius_m, inner_m))
        cells = Box(*shapely.transform(self.ground, lambda at: at - (x, y)).bounds).cells(pitch_m)
        grid = [(x + column * pitch_m, y + row * pitch_m) for column, row in cells]
        inside = shapely.contains_xy(inner, grid)
        return [tidy(at) for at, kept in zip(grid, inside, strict=True) if kept] or [tidy((x, y))], radius_m

    def circles(self, stroke_radius_m: float) -> list[tuple[Point, float]]:
        """Circles that together cover most of an outline without leaving it, or that follow a stroke."""
        if not self.is_outline:
            count = min(MOST_CIRCLES, math.ceil(self.length_m / (1.5 * stroke_radius_m)) + 1)
            return [(at, stroke_radius_m) for at in self.marks(count)]
        circles: list[tuple[Point, float]] = []
        left = self.ground
        while len(circles) < MOST_CIRCLES and left.area > (1 - COVERED_SHARE) * self.ground.area:
            centre = shapely.Point(_inscribed(left)[0])
            radius_m = max(_SMALLEST_M, round(self.ground.boundary.distance(centre), 1))
            circles.append(((centre.x, centre.y), radius_m))
            left = left.difference(centre.buffer(radius_m))
        return circles


def _inscribed(ground: BaseGeometry) -> tuple[Point, float]:
    spoke = shapely.maximum_inscribed_circle(ground)
    centre = ground.centroid  # of the many equal circles in a long shape, the middle one
    if ground.contains(centre) and (middle_m := ground.boundary.distance(centre)) > 0.95 * spoke.length:
        return (centre.x, centre.y), max(_SMALLEST_M, round(middle_m, 1))
    x, y = spoke.coords[0]
    return (x, y), max(_SMALLEST_M, round(spoke.length, 1))
