"""The features of a GeoJSON file. Each part of a multiple geometry becomes an object of its own."""

import math
from collections.abc import Iterator
from typing import Any

from renderer.exports.globe import MEMBER
from world_record.errors import InputError
from world_record.geometry import Point
from worldwright.exchange.numbers import Numbers
from worldwright.exchange.options import Units
from worldwright.exchange.records import (
    NUMERIC_FIELDS,
    SORTS,
    Record,
    Records,
    Shape,
    check_count,
    check_points,
    field_names,
)
from worldwright.exchange.text import folded, parsed

_IN_DEGREES = ("crs84", "4326")
MAX_PROPERTIES = 256


def read_features(text: str) -> Records:
    check_points(text.count("["))  # each position opens one, and counting is far quicker than parsing
    content = parsed(text, "the file")
    document = folded(content)
    features = content if isinstance(content, list) else document.get("features", [content])
    if not isinstance(features, list) or not (isinstance(content, list) or document.keys() & {"features", "type"}):
        raise InputError("the file is JSON, but not GeoJSON: it needs a list of `features`")
    check_count(len(features))
    records = []
    for number, feature in enumerate(map(folded, features), start=1):
        properties = feature.get("properties") or {}
        if not isinstance(properties, dict) or len(properties) > MAX_PROPERTIES:
            raise InputError(f"feature {number}: `properties` must be an object of at most {MAX_PROPERTIES} fields")
        named = zip(field_names(list(properties), keep_case=True), properties.values(), strict=True)
        values = (
            (name, value.strip() if isinstance(value, str) and name != "name" else value) for name, value in named
        )
        fields = {"id": feature.get("id")} | {name: value for name, value in values if value not in (None, "")}
        try:
            for shape in _shapes(folded(feature["geometry"]) if "geometry" in feature else feature):
                records.append(Record(f"feature {number}", fields, shape))
                check_count(len(records))
        except (ValueError, RecursionError) as error:
            raise InputError(f"feature {number}: {error}") from None
    measures = (value for record in records for name, value in record.fields.items() if name in NUMERIC_FIELDS)
    return Records(records, Numbers.judging(measures, point_is_usual=True), _units(document))


def _units(document: dict[str, Any]) -> Units | None:
    """GIS programs still write the old `crs` member for coordinates that are projected."""
    crs = folded(folded(document.get("crs")).get("properties")).get("name")
    if isinstance(crs, str) and not crs.casefold().endswith(_IN_DEGREES):
        return "metres"
    return "degrees" if MEMBER in document else None


def _shapes(geometry: dict[str, Any]) -> Iterator[Shape]:
    name = str(geometry.get("type")).strip().casefold()
    if name == "geometrycollection":
        for part in _list(geometry.get("geometries")):
            yield from _shapes(folded(part))
        return
    if (sort := SORTS.get(name.removeprefix("multi"))) is None:
        raise ValueError("it needs a `geometry`: a Point, a LineString or a Polygon")
    coordinates = _list(geometry.get("coordinates"))
    for part in coordinates if name.startswith("multi") else [coordinates]:
        positions = [part] if sort == "point" else part if sort == "line" else _list(part)[0]
        yield Shape(sort, [_point(position) for position in _list(positions)])


def _list(value: Any) -> list[Any]:
    if not (isinstance(value, list) and value):
        raise ValueError("its coordinates are missing, or not nested as its type needs")
    return value


def _point(position: Any) -> Point:
    """A third number, the altitude, is left out: objects stand on the ground."""
    try:
        x, y = (float(number) for number in _list(position)[:2] if not isinstance(number, bool))
    except (TypeError, ValueError, OverflowError):
        x = y = math.nan
    if not (math.isfinite(x) and math.isfinite(y)):
        raise ValueError(f"{str(position)[:40]} is not a position: two numbers, as in [20.5, 80]")
    return x, y
