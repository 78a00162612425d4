"""Reads sentences that carry their own labels; `sentences/README.md` describes the markup."""

import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from assistant.decision import Decision
from world_record.errors import WorldwrightError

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
        (mark["bare"] or mark["label"], " ".join((mark["phrase"] or "").split())) for mark in _MARK.finditer(line)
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


def read_lines(path: Path) -> list[str]:
    """The file's marked-up lines, each checked; an error names every bad line."""
    lines, faults = [], []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                parse_line(line)
                lines.append(line.strip())
            except MarkupError as error:
                faults.append(f"{path.name}, line {number}: {error}")
    if faults:
        raise MarkupError("\n".join(faults))
    return lines
