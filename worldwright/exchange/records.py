"""One row or feature of an imported file, and the names that its fields go by."""

import re
import unicodedata
from typing import Any, Literal, NamedTuple

from renderer.exports.properties import ATTRIBUTE_PREFIX, OWN_FIELDS
from world_record.attributes import Attributes
from world_record.errors import LimitError
from world_record.geometry import Point
from worldwright.exchange.numbers import Numbers
from worldwright.exchange.options import Units
from worldwright.inputs import MAX_EDITS

MAX_POINTS = 250_000
NUMERIC_FIELDS = frozenset({
    "x", "y", "longitude", "latitude", "radius", "height", "width", "length", "depth", "elevation", "heading", "health",
})  # fmt: skip
KNOWN_FIELDS = OWN_FIELDS | NUMERIC_FIELDS | Attributes.model_fields.keys() | {"path"}
_OTHER_NAMES = {
    "kind": ("type", "class", "object_type", "category"),
    "name": ("label", "title"),
    "x": ("east", "easting", "pos_x", "position_x", "x_m"),
    "y": ("north", "northing", "pos_y", "position_y", "y_m"),
    "longitude": ("lon", "lng", "long"),
    "latitude": ("lat",),
    "path": ("wkt", "geometry"),
    "color": ("colour",),
}
_MEANINGS = {other: field for field, others in _OTHER_NAMES.items() for other in others}
_OUR_UNITS = re.compile(r"[(\[](m|metres|meters|°|deg|degrees)[)\]]$")

Sort = Literal["point", "line", "polygon"]
SORTS: dict[str, Sort] = {"point": "point", "linestring": "line", "polygon": "polygon"}


class Shape(NamedTuple):
    sort: Sort
    points: list[Point]
    """In the file's own units; of a polygon, its outer ring."""


class Record(NamedTuple):
    place: str
    """Where it is in its file, for messages."""
    fields: dict[str, Any]
    shape: Shape | None = None
    """A table's row has none: its place is among its fields."""


class Records(NamedTuple):
    records: list[Record]
    numbers: Numbers
    units: Units | None
    """If the file says which."""
    is_table: bool = False


def field_names(written: list[str], *, keep_case: bool = False) -> list[str]:
    """Our name for each. A synonym counts only where the field is not there under its own name too."""
    plain = [_plain(name) for name in written]
    taken = set(plain)
    names = []
    for original, name in zip(written, plain, strict=True):
        if (meant := _MEANINGS.get(name)) and meant not in taken:
            taken.add(name := meant)
        is_free = name not in KNOWN_FIELDS
        names.append(original.strip() if is_free and (keep_case or original.startswith(ATTRIBUTE_PREFIX)) else name)
    return names


def check_count(count: int) -> None:
    if count > MAX_EDITS:
        raise LimitError(f"the file has more than {MAX_EDITS:,} objects, the most for one import; split it")


def check_points(count: int) -> None:
    if count > MAX_POINTS:
        raise LimitError(f"the file has more than {MAX_POINTS:,} points, the most for one import; simplify or split it")


def _plain(name: str) -> str:
    words = _OUR_UNITS.sub("", unicodedata.normalize("NFKC", name[:200]).casefold().strip().strip("#*:\ufeff "))
    return "_".join(words.replace("-", " ").split())
