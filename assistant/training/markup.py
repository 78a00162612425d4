"""Reads sentences that carry their own labels; `sentences/README.md` describes the markup."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from assistant.decision import Decision
from world_record.errors import WorldwrightError

_MOST_FAULTS = 10
_MARK = re.compile(r"\{(?P<bare>[\w.]+)\}|\[(?P<label>[\w.]+) (?P<phrase>[^\[\]{}]+)\]")


class MarkupError(WorldwrightError):
    """A marked-up sentence that cannot be read."""


@dataclass(frozen=True)
class Example:
    text: str
    decision: Decision


def parse_line(line: str) -> Example:
    text = " ".join(_MARK.sub(lambda mark: mark["phrase"] or "", line).split())
    if not text or re.search(r"[\[\]{}]", text):
        raise MarkupError("a bracket is unmatched or nested, or there are no words")
    labelled = [
        ((mark["bare"] or mark["label"]).lower(), " ".join((mark["phrase"] or "").split()))
        for mark in _MARK.finditer(line)
    ]
    if not labelled:
        raise MarkupError("the line has no labels")
    try:
        return Example(text, Decision.from_labels(labelled))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"unknown label {fault['input']!r}" if fault["type"] == "literal_error" else fault["msg"]
        raise MarkupError(cause) from None
    except ValueError as error:
        raise MarkupError(str(error)) from None


def _check_whole_words(line: str) -> None:
    if re.search(r"[^\W\d]\[[\w.]+ [^\W\d]|[^\W\d]\][^\W\d]", line):
        raise MarkupError("a mark must enclose whole words")


def _text_of(path: Path) -> str:
    raw = path.read_bytes()
    try:
        return raw.decode("utf-16" if raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        raise MarkupError(f"{path.name} is not UTF-8 text; save it as UTF-8") from None


def read_lines(path: Path) -> list[str]:
    """The file's marked-up lines, each checked; an error names the bad lines."""
    lines, faults = [], []
    for number, line in enumerate(_text_of(path).splitlines(), start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                _check_whole_words(line)
                parse_line(line)
                lines.append(line.strip())
            except MarkupError as error:
                faults.append(f"{path.name}, line {number}: {error}")
    if faults:
        raise MarkupError("; ".join(faults[:_MOST_FAULTS]) + ("; and more" if len(faults) > _MOST_FAULTS else ""))
    return lines
