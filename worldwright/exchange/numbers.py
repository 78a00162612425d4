"""Numbers as people and spreadsheets write them. Where one could mean two things, the rest of its file decides."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Self

_MINUS_SIGNS = dict.fromkeys(map(ord, "\u2212\u2013"), "-")
_UNIT = re.compile(r" ?(m|metres?|meters?|°|deg|degrees?)$", re.IGNORECASE)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[ '\u2019{other}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d{1,3})?"
    )
    for mark, other in (".,", ",.")
}
LONGEST = 64


class Numbers:
    def __init__(self, mark: str | None, *, point_is_usual: bool = False) -> None:
        """`mark` is the decimal mark, if it is known. Without it, 1.234 is a fraction where the point is usual."""
        self._mark, self._point_is_usual = mark, point_is_usual

    @classmethod
    def judging(cls, values: Iterable[object], *, point_is_usual: bool) -> Self:
        """Takes the mark from the values that can be read in only one way."""
        readings = (_marks(_bare(value)) for value in values if isinstance(value, str))
        shown = {marks[0] for marks in readings if len(marks) == 1}
        return cls(min(shown) if len(shown) == 1 else None, point_is_usual=point_is_usual and "," not in shown)

    def read(self, written: str) -> float:
        text = _bare(written)
        if not (marks := _marks(text)):
            raise ValueError(f"{written[:40]!r} is not a number")
        mark = marks[0]
        if _EITHER.fullmatch(text):
            if self._mark is None and not (self._point_is_usual and "." in text):
                whole, fraction = re.split("[.,]", text)
                raise ValueError(
                    f"{written!r} could be {whole}{fraction} or {whole} and a fraction; "
                    "say whether the file's `decimal` mark is the point or the comma"
                )
            mark = self._mark or "."
        return float(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(",", "."))


def _bare(written: str) -> str:
    if len(written) > LONGEST:
        return ""
    return _UNIT.sub("", unicodedata.normalize("NFKC", written).translate(_MINUS_SIGNS).strip().removeprefix("'"))


def _marks(text: str) -> list[str]:
    return [mark for mark, pattern in _WRITTEN_WITH.items() if pattern.fullmatch(text)]
