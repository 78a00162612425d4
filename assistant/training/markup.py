"""Reads sentences that carry their own labels; `sentences/README.md` describes the markup."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError

from assistant.decision import Decision, Question, Refusal

_MARK = re.compile(r"\{(?P<bare>[\w.]+)\}|\[(?P<label>[\w.]+) (?P<phrase>[^\[\]{}]+)\]")
_WITHOUT_ACTIONS = {
    **{reason: {"type": "refusal", "reason": reason} for reason in get_args(Refusal.model_fields["reason"].annotation)},
    **{about: {"type": "question", "about": about} for about in get_args(Question.model_fields["about"].annotation)},
}


class MarkupError(ValueError):
    """A marked-up sentence that cannot be read."""


@dataclass(frozen=True)
class Example:
    text: str
    decision: Decision


def parse_line(line: str) -> Example:
    text = " ".join(_MARK.sub(lambda mark: mark["phrase"] or "", line).split())
    if not text or re.search(r"[\[\]{}]", text):
        raise MarkupError("a bracket is unmatched or nested, or there are no words")
    try:
        return Example(text, Decision.model_validate({"meaning": _meaning(line)}))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"unknown label {fault['input']!r}" if fault["type"] == "literal_error" else fault["msg"]
        raise MarkupError(cause) from None


def _meaning(line: str) -> dict[str, Any]:
    marks = [(mark["bare"] or mark["label"], mark["phrase"] or "") for mark in _MARK.finditer(line)]
    if len(marks) == 1 and marks[0][0] in _WITHOUT_ACTIONS:
        return _WITHOUT_ACTIONS[marks[0][0]]
    actions: list[dict[str, Any]] = []
    for label, phrase in marks:
        role, _, choice = label.partition(".")
        if not phrase and not choice:
            actions.append({"verb": label, "arguments": []})
        elif actions:
            actions[-1]["arguments"].append({"role": role, "choice": choice or "none", "phrase": phrase.strip()})
        else:
            break
    if not actions:
        raise MarkupError("a {verb} must come before the first argument")
    return {"type": "act", "actions": actions}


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
