"""Objects from CSV or GeoJSON, as typed edits: all of them, or an error that names the lines at fault."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from renderer.exports.properties import ATTRIBUTE_PREFIX, OWN_FIELDS
from world_record.attributes import DESIGNER, Attributes
from world_record.catalogue import KINDS, SPECIES, Kind, known_kind
from world_record.edits import Create
from world_record.errors import FAULTS_NAMED, InputError, describe_faults
from worldwright.exchange.csv_records import read_table
from worldwright.exchange.files import check_length
from worldwright.exchange.geojson_records import read_features
from worldwright.exchange.numbers import Numbers
from worldwright.exchange.options import MAX_OBJECTS_BYTES, ObjectOptions
from worldwright.exchange.placing import ToMetres, placement, projection, shape_in_row
from worldwright.exchange.records import KNOWN_FIELDS, NUMERIC_FIELDS, Record, Shape
from worldwright.exchange.text import decoded, some_of

MORE_LINES_NAMED = 8
_NOT_ATTRIBUTES = OWN_FIELDS | {"path", "longitude", "latitude"}
_NO_VALUE = frozenset({"-", "n/a", "#n/a", "na", "null", "none", "nan"})
_FLAGS = {"true": True, "false": False}
_LOWER_CASE = ("color", "material", "species")
_LISTS = ("tags", "inventory")
_A_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Made = TypeVar("Made")


class Imported(NamedTuple):
    edits: list[Create]
    remarks: list[str]


def read_objects(data: bytes, options: ObjectOptions) -> Imported:
    check_length(len(data), MAX_OBJECTS_BYTES)
    if data.startswith(_WORKBOOKS):
        raise InputError("the file is a workbook or a zip; save the sheet as CSV")
    text = decoded(data, options.encoding)
    if not text.strip():
        raise InputError("the file is empty")
    file = read_features(text) if re.match(r"\s*(\{|\[\s*[]{])", text) else read_table(text)
    numbers = Numbers({"point": ".", "comma": ","}[options.decimal]) if options.decimal else file.numbers
    records = file.records
    if not records:
        raise InputError("the file lists no objects")
    shapes = _each(records, lambda _, record: record.shape or shape_in_row(record.fields, file.units, numbers))
    maker = _Maker(options, numbers, projection(shapes, file.units, options), is_table=file.is_table)
    edits = _each(records, lambda index, record: maker.create(record.fields, shapes[index]))
    # An area grows its own members, so one that comes with them would have them twice.
    parents = {str(record.fields["parent"]) for record in records if "parent" in record.fields}
    areas = [index for index, record in enumerate(records) if str(record.fields.get("id") or "") in parents]
    for index in areas:
        attributes = Attributes.model_validate(edits[index].attributes.named() | {"bare": True})
        edits[index] = edits[index].model_copy(update={"attributes": attributes})
    remarks = [
        areas and f"The file lists the members of {len(areas)} of its areas one by one, so those are made `bare`.",
        maker.kept and f"Kept as attributes of your own: {some_of(maker.kept)}.",
        maker.left_out and f"Left out what no attribute can hold: {some_of(maker.left_out)}.",
    ]
    return Imported(edits, [remark for remark in remarks if isinstance(remark, str)])


def _each(records: Iterable[Record], make: Callable[[int, Record], Made]) -> list[Made]:
    """Each cause is told once, with its first line."""
    made, causes, others = [], dict[str, str](), []
    for index, record in enumerate(records):
        try:
            made.append(make(index, record))
        except ValueError as error:
            cause = describe_faults(error.errors()) if isinstance(error, ValidationError) else str(error)
            if cause in causes or len(causes) == FAULTS_NAMED:
                others.append(record.place)
            else:
                causes[cause] = f"{record.place}: {cause.replace(ATTRIBUTE_PREFIX, '')}"
            if len(others) > MORE_LINES_NAMED:
                others[-1] = "..."
                break
    if causes:
        raise InputError(". ".join([*causes.values(), *[f"Also at fault: {', '.join(others)}"] * bool(others)]))
    return made


def _word(written: str) -> str:
    return unicodedata.normalize("NFKC", written).casefold()


class _Maker:
    def __init__(self, options: ObjectOptions, numbers: Numbers, to_metres: ToMetres, *, is_table: bool) -> None:
        self.kept: dict[str, None] = {}
        self.left_out: dict[str, None] = {}
        self._options, self._numbers, self._to_metres, self._is_table = options, numbers, to_metres, is_table
        self._words = {word: kind for kind in reversed(KINDS.values()) for word in kind.words}

    def create(self, fields: dict[str, Any], shape: Shape) -> Create:
        kind, implied = self._kind(fields.get("kind") or self._options.kind)
        given = {
            name.removeprefix(ATTRIBUTE_PREFIX): self._value(name, value)
            for name, value in fields.items()
            if name not in _NOT_ATTRIBUTES
        }
        attributes = implied | {name: value for name, value in given.items() if value is not None}
        radius, circle = self._value("radius", fields.get("radius")) or attributes.pop("radius", None), None
        if radius and shape.sort == "polygon" and all(isinstance(fields.get(axis), int | float) for axis in "xy"):
            x0, y0 = self._options.origin or (0, 0)
            circle = (x0 + self._value("x", fields["x"]), y0 + self._value("y", fields["y"])), radius
        place = placement(kind, Shape(shape.sort, list(map(self._to_metres, shape.points))), circle)
        edit = {"kind": kind.name} | ({"radius": radius} if radius else {}) | place
        edit |= {"name": str(fields["name"])} if "name" in fields else {}
        return Create.model_validate(edit | ({"attributes": attributes} if attributes else {}))

    def _kind(self, written: Any) -> tuple[Kind, dict[str, Any]]:
        """By its name or by a word for it, with the attributes that the word implies."""
        if written is None:
            raise ValueError("it has no `kind`; fill that in, or give one `kind` for the whole import")
        word = " ".join(_word(str(written)).replace("_", " ").split())
        if kind := KINDS.get(word.replace(" ", "_")) or self._words.get(word):
            return kind, dict(kind.words.get(word, {}))
        return (KINDS["tree"], {"species": word}) if word in SPECIES else (KINDS[known_kind(word)], {})

    def _value(self, name: str, value: Any) -> Any:
        if name not in KNOWN_FIELDS:
            return self._free_value(name, value)
        if isinstance(value, str) and value.casefold() in _NO_VALUE:
            return None
        if name in NUMERIC_FIELDS and value is not None:
            try:
                return self._numbers.read(value) if isinstance(value, str) else float(value)
            except (ValueError, TypeError, OverflowError) as error:
                raise ValueError(f"{name}: {error if isinstance(error, ValueError) else 'give a number'}") from None
        if name == "order" and not (isinstance(value, dict) and value.get("target") in (None, DESIGNER)):
            self.left_out["order"] = None  # its target has another id in this world
            return None
        if name in _LISTS and isinstance(value, str):
            return [part.strip() for part in re.split("[,;|]", value) if part.strip()]
        return _word(value) if name in _LOWER_CASE and isinstance(value, str) else value

    def _free_value(self, name: str, value: Any) -> Any:
        if isinstance(value, list | dict):
            self.left_out[name] = None
            return None
        self.kept[name.removeprefix(ATTRIBUTE_PREFIX)] = None
        if not self._is_table:
            return value
        if _A_PLAIN_NUMBER.fullmatch(value):
            with suppress(ValueError):
                number = self._numbers.read(value)
                return int(number) if number.is_integer() else number
        return _FLAGS.get(value.casefold(), value)
