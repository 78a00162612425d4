"""A table of objects. Its header is the first row that names a place, and it shows which delimiter is in use."""

import csv
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from world_record.errors import InputError
from worldwright.exchange.numbers import Numbers
from worldwright.exchange.records import NUMERIC_FIELDS, Record, Records, check_count, check_points, field_names
from worldwright.exchange.text import some_of

DELIMITERS = (",", ";", "\t", "|")
HEADER_WITHIN = 50
MAX_COLUMNS = 256
MAX_LINES = 200_000
_PLACES = ({"x", "y"}, {"longitude", "latitude"}, {"path"})


def read_table(text: str) -> Records:
    lines = list(islice(StringIO(text, newline=None), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        check_count(len(lines))
    header_line, delimiter, header = _find_header(lines)
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise InputError(f"line {header_line}: more than one column is named {some_of(repeated)}")
    records = []
    for line, cells in _rows(lines, header_line, delimiter):
        if not any(cells) or (cells[0].startswith("#") and not any(cells[2:])) or _repeats(cells, header):
            continue
        # One empty cell too many is a trailing delimiter. More may be decimal commas that split their numbers.
        if any(cells[len(header) :]) or (delimiter == "," and len(cells) > len(header) + 1):
            raise InputError(
                f"line {line} has {len(cells)} values, and the header {len(header)}; "
                f"put quotes round a value that holds {delimiter!r}"
            )
        fields = {name: cell for name, cell in zip(header, cells, strict=False) if name and cell}
        records.append(Record(f"line {line}", fields))
        check_count(len(records))
    check_points(sum(record.fields.get("path", "").count(mark) for record in records for mark in ",;|"))
    measures = (value for record in records for name, value in record.fields.items() if name in NUMERIC_FIELDS)
    numbers = Numbers.judging(measures, point_is_usual=delimiter != ";")
    in_degrees = "longitude" in header and not {"x", "y"} <= set(header)
    return Records(records, numbers, "degrees" if in_degrees else "metres", is_table=True)


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:HEADER_WITHIN], start=1):
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            try:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            except csv.Error:
                continue
            names = field_names(cells[:MAX_COLUMNS])
            if any(place <= set(names) for place in _PLACES) and (len(names) > 1 or number == 1):
                return number, delimiter, names
    first = next((line.strip() for line in lines if line.strip()), "")
    raise InputError(
        f"no header was found: a line must name the columns, such as kind,name,x,y; the file starts {first[:60]!r}"
    )


def _rows(lines: list[str], after: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the line on which it starts."""
    ended = False

    def rest() -> Iterator[str]:
        nonlocal ended
        yield from lines[after:]
        ended = True

    reader, line = csv.reader(rest(), delimiter=delimiter, skipinitialspace=True), after + 1
    try:
        for cells in reader:
            if ended:  # the reader ran off the end within a row, and so has swallowed all the rows after it
                raise InputError(f"line {line}: a quote is opened and never closed")
            if len(cells) > MAX_COLUMNS and any(cells):
                raise InputError(f"line {line} has more than {MAX_COLUMNS} columns")
            yield line, [cell.strip() for cell in cells[:MAX_COLUMNS]]
            line = after + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None


def _repeats(cells: list[str], header: list[str]) -> bool:
    """Tables that were pasted together have a header each."""
    return field_names(cells[:1]) == header[:1] and field_names(cells[: len(header)]) == header
