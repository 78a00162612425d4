"""Scripts: text files of commands, one a line. A whole script is read before any of it is carried out."""

import math
import re
import secrets
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import TypeAdapter

from assistant.results import Context
from world_record.errors import InputError, LimitError, WorldwrightError
from world_record.values import Name
from worldwright import inputs
from worldwright.exchange.text import decoded, parsed
from worldwright.facets.handle import Terms
from worldwright.history.naming import read_point
from worldwright.history.shapes import ScriptLine
from worldwright.inputs import checking
from worldwright.outcome import Outcome

if TYPE_CHECKING:
    from worldwright.facets.debugging import Debugging

MAX_SCRIPT_BYTES = 4 * 2**20
MAX_LINES = 20_000
DIRECTIVES = ("cursor", "position", "heading", "select", "step", "checkpoint", "check")

_NAME: TypeAdapter[str] = TypeAdapter(Name)
_LIST_MARK = re.compile(r"^(?:[-*•]|[0-9]{1,5}[.)])\s+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
_MINUS = {0x2212: "-", 0x2013: "-"}


class Line(NamedTuple):
    number: int
    text: str
    sort: str
    """`say`, `edit`, `point`, or the directive `step`, `checkpoint` or `check`."""
    value: Any


def read_script(script: str | bytes, most_lines: int = MAX_LINES) -> list[Line]:
    if len(script) > MAX_SCRIPT_BYTES:
        raise LimitError(f"a script is at most {MAX_SCRIPT_BYTES // 2**20} MiB")
    lines = []
    for number, written in enumerate(re.split(r"\r\n?|\n", script if isinstance(script, str) else decoded(script)), 1):
        text = _LIST_MARK.sub("", written.translate(_INVISIBLE).strip())
        if text and not text.startswith(("#", "//")):
            try:
                lines.append(Line(number, text, *_meaning(text)))
            except InputError as error:
                raise InputError(f"line {number}: {error}; nothing was run") from None
        if len(lines) > most_lines:
            raise LimitError(f"a script has at most {most_lines:,} commands here; send it in parts")
    if not lines:
        raise InputError("the script holds no commands")
    return lines


def play(world: "Debugging", lines: Sequence[Line], terms: Terms, *, keep_going: bool) -> Iterator[ScriptLine]:
    """All its commands are one conversation. A question fails its line, unless the next line is one of the options."""
    context: dict[str, Any] = {"position": (0, 0), "heading": 0, "conversation": f"script-{secrets.token_hex(4)}"}
    answer = None
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if line.sort == "point":
            context |= line.value
            continue
        try:
            if line.sort == "say":
                outcome = world.say(answer or line.value, **context, **terms)
                answer = _answer(outcome, following)
                ok, message = bool(answer) or outcome.status in ("applied", "answered"), _told(outcome)
            else:
                ok, message = _direct(world, line, terms)
        except WorldwrightError as error:
            ok, message, answer = False, str(error), None
        yield ScriptLine(line=line.number, text=line.text, ok=ok, message=message, version=world.version)
        if not (ok or keep_going):
            return


def _direct(world: "Debugging", line: Line, terms: Terms) -> tuple[bool, str]:
    match line.sort:
        case "edit":
            return True, world.edit(*line.value, **terms).message
        case "step":
            return True, f"The world is at tick {world.step(line.value).tick:,}."
        case "checkpoint":
            named = world.checkpoint(line.value, replace=True, author=terms.get("author") or terms.get("account"))
            return True, f"Version {named.version} is now called {named.name}."
    verdict = world.check(line.value)
    return verdict.holds, f"It {'holds' if verdict.holds else 'fails'}: {verdict.detail}."


def _answer(outcome: Outcome, following: Line | None) -> str | None:
    options = (option.label for option in outcome.options if outcome.status == "needs_clarification")
    return next((label for label in options if following and label.casefold() == following.text.casefold()), None)


def _told(outcome: Outcome) -> str:
    options = " | ".join(option.label for option in outcome.options)
    return f"{outcome.message} [{options}]" if outcome.status == "needs_clarification" and options else outcome.message


def _meaning(text: str) -> tuple[str, Any]:
    if text.startswith(("{", "[")):
        edits = parsed(text, "the edit")
        with checking("edit"):
            return "edit", inputs.EDITS.validate_python(edits if isinstance(edits, list) else [edits])
    if not text.startswith("/"):
        with checking("command"):
            return "say", " ".join(inputs.COMMAND_TEXT.validate_python(text).split())
    word, _, rest = " ".join(text[1:].split()).partition(" ")
    if (word := word.lower()) not in DIRECTIVES:
        raise InputError(f"there is no directive /{word[:40]}; use one of /{', /'.join(DIRECTIVES)}")
    if not rest and word != "select":
        raise InputError(f"/{word} needs a value after it")
    with checking(f"/{word}"):
        if word in ("checkpoint", "check"):
            return word, _NAME.validate_python(rest)
        if word == "step":
            return word, inputs.TICKS.validate_python(int(rest) if re.fullmatch("[0-9]{1,9}", rest) else rest)
        pointing = {"selection": rest.split()} if word == "select" else {word: _measure(word, rest.translate(_MINUS))}
        Context.model_validate(pointing)
        return "point", pointing


def _measure(word: str, text: str) -> Any:
    if word != "heading":
        if point := read_point(text):
            return point
        raise InputError(
            f"{text[:40]!r} is not a point; give metres east and north with decimal points, as in 30.5,-10"
        )
    try:
        return math.fmod(float(text.removesuffix("°")), 360)
    except ValueError:
        raise InputError(f"{text[:40]!r} is not a heading; give degrees clockwise from north, as in 90") from None
