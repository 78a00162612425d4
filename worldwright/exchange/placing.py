"""Where an imported object goes: its file's coordinates as metres, and its shape as `at`, `path` and `radius`."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import shapely

from renderer.exports.globe import METRES_PER_DEGREE
from world_record.catalogue import Kind
from world_record.errors import InputError
from world_record.geometry import Box, Point
from worldwright.exchange.numbers import Numbers
from worldwright.exchange.options import ObjectOptions, Units
from worldwright.exchange.records import SORTS, Shape

DECIMALS = 3
GLOBE = Box(-180, -90, 180, 90)
NEAR_ORIGIN = Box(-0.9, -0.9, 0.9, 0.9)
"""Coordinates so small are no layout in metres; in degrees they reach 100 km."""
_WELL_KNOWN_TEXT = re.compile(r"(point|linestring|polygon)\s*z?\s*\((.*)\)", re.IGNORECASE | re.DOTALL)

ToMetres = Callable[[Point], Point]


def shape_in_row(fields: dict[str, Any], units: Units | None, numbers: Numbers) -> Shape:
    if path := fields.get("path"):
        return _written_shape(path)
    place = []
    for axis in ("longitude", "latitude") if units == "degrees" else ("x", "y"):
        try:
            place.append(numbers.read(fields[axis]))
        except KeyError:
            raise ValueError(f"`{axis}` is empty") from None
        except ValueError as error:
            raise ValueError(f"{axis}: {error}") from None
    return Shape("point", [(place[0], place[1])])


def _written_shape(text: str) -> Shape:
    """Well-known text, or just its points: `0 0, 10 5`. JSON's `[[0, 0], [10, 5]]` is read too."""
    sort, body = "linestring", text
    if known := _WELL_KNOWN_TEXT.fullmatch(text):
        sort, body = known[1].casefold(), known[2].strip().removeprefix("(").partition(")")[0]
    parts = [part.replace(",", " ") for part in re.findall(r"\[([^][]*)]", body)] or re.split("[,;|]", body)
    try:
        points = [(float(x), float(y)) for x, y in (part.split()[: 2 if known else 3] for part in parts)]
    except ValueError:
        points = []
    if not points or not all(math.isfinite(x + y) for x, y in points):
        raise ValueError(f"path: {text[:40]!r} is not a list of points such as `0 0, 10.5 20`")
    return Shape(SORTS[sort], points)


def projection(shapes: Sequence[Shape], stated: Units | None, options: ObjectOptions) -> ToMetres:
    extent = Box.holding(point for shape in shapes for point in shape.points)
    on_the_globe, near_origin = (box.holds(extent[:2]) and box.holds(extent[2:]) for box in (GLOBE, NEAR_ORIGIN))
    units = options.units or stated or ("degrees" if near_origin else None if on_the_globe else "metres")
    if units is None:
        x, y = shapes[0].points[0]
        raise InputError(
            f"coordinates such as [{x:g}, {y:g}] could be metres or degrees; give `units`, "
            "and for a real place also the `origin` where its middle is to go"
        )
    if units == "degrees" and not on_the_globe:
        raise InputError("the coordinates go beyond ±180 and ±90, so they are not degrees; give `units` as metres")
    middle, (east_m, north_m) = (0.0, 0.0), (1.0, 1.0) if units == "metres" else (METRES_PER_DEGREE,) * 2
    if units == "degrees" and options.origin and not near_origin:
        middle = extent.centre
        east_m *= math.cos(math.radians(middle[1]))
    x0, y0 = options.origin or (0, 0)
    return lambda point: (
        round(x0 + (point[0] - middle[0]) * east_m, DECIMALS) + 0.0,
        round(y0 + (point[1] - middle[1]) * north_m, DECIMALS) + 0.0,
    )


def placement(kind: Kind, shape: Shape, circle: tuple[Point, float] | None) -> dict[str, Any]:
    """`circle` is what an export wrote of an area. It counts while the outline still lies in it."""
    if kind.family == "line":
        if shape.sort == "point":
            raise ValueError(f"a {kind.name} is a line, so it needs a `path` or a LineString")
        return {"path": shape.points}
    if shape.sort == "point":
        return {"at": shape.points[0]}
    if shape.sort == "line":
        raise ValueError(f"a {kind.name} is no line; give it one place")
    if len(shape.points) < 3 or not (polygon := shapely.Polygon(shape.points)).area > 0:
        raise ValueError("its polygon has no area")
    if circle and 0.9 < max(math.dist(circle[0], point) for point in shape.points) / circle[1] < 1.01:
        return {"at": circle[0], "radius": circle[1]}
    at = round(polygon.centroid.x, DECIMALS), round(polygon.centroid.y, DECIMALS)
    return {"at": at} | ({"radius": round(math.sqrt(polygon.area / math.pi), 1)} if kind.family == "area" else {})
