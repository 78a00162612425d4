"""What the command line prints and reads."""

import getpass
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from api.operating.secrecy import without_secrets
from world_record.errors import InputError, WorldwrightError
from world_record.geometry import Point

if TYPE_CHECKING:
    from world_record.catalogue import Kind
    from world_record.creatures import Report
    from world_record.store.log import Entry
    from worldwright.outcome import Outcome
    from worldwright.world import World

PROMPT_HELP = """Type a command, such as "build a tower here" or "undo". To point:
  /cursor X,Y    what "here" means      /position X,Y   where you stand
  /select ID...  what "this" means      /heading N      where you face
  /quit or Ctrl+D leaves."""


def printable(text: object) -> str:
    """Names are users' text: an escape sequence in one must not reach the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(text))


def remark(text: str) -> None:
    """To standard error, which leaves standard output to what a script would read."""
    print(text, file=sys.stderr)


def print_error(error: Exception) -> None:
    remark(f"Error: {printable(without_secrets(str(error)))}")


def print_outcome(outcome: "Outcome", as_json: bool) -> None:
    if as_json:
        print(outcome.model_dump_json())
        return
    for line in (*outcome.message.split("\n"), *(f"  - {option.label}" for option in outcome.options)):
        print(printable(line))
    if outcome.preview:
        remark(f"The preview's id, for `map --preview` and `accept`, is {outcome.preview}")


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], if_empty: str) -> None:
    if not rows:
        remark(if_empty)
        return
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_kinds(kinds: Iterable["Kind"]) -> None:
    rows = [
        (
            kind.name,
            kind.family,
            f"radius {kind.radius:g}" if kind.radius else f"{kind.width:g} x {kind.length:g} x {kind.height:g}",
            ", ".join(kind.words),
        )
        for kind in kinds
    ]
    print_table(("kind", "family", "metres", "also called"), rows, "No kinds.")


def print_history(entries: Iterable["Entry"], as_json: bool) -> None:
    if as_json:
        for entry in entries:
            print(entry.model_dump_json())
        return
    rows = [
        (
            entry.version,
            f"{entry.created_at.astimezone():%Y-%m-%d %H:%M}",
            entry.author or "",
            f"{entry.text} (reverts {entry.reverts})" if entry.reverts else entry.text,
        )
        for entry in entries
    ]
    print_table(("version", "when", "author", "change"), rows, "Nothing has been changed yet.")


def print_reports(reports: Iterable["Report"], as_json: bool) -> None:
    for report in reports:
        print(report.model_dump_json() if as_json else f"Tick {report.tick:,}: {printable(report.message)}")


@contextmanager
def counting(things: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar, and the function that is told how many are done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(things, total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def busy(activity: str) -> Iterator[None]:
    from rich.console import Console

    with Console(stderr=True).status(activity):
        yield


def user_name() -> str | None:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return None


def read_point(text: str) -> Point:
    with suppress(ValueError):
        x, y = map(float, text.strip("()[] ").replace(",", " ").split())
        if math.isfinite(x) and math.isfinite(y):
            return x, y
    raise InputError(f"{text[:40]!r} is not a point; give metres east and north, such as 30,-10")


def converse(world: "World", settings: dict[str, Any], as_json: bool) -> None:
    """Takes commands until the input ends. An error ends only its own command."""
    for line in _lines(world):
        try:
            if line.startswith("/"):
                settings = settings | _pointing(line)
            else:
                print_outcome(world.say(line, **settings), as_json)
        except WorldwrightError as error:
            print_error(error)


def _lines(world: "World") -> Iterator[str]:
    at_keyboard = sys.stdin.isatty()
    if at_keyboard:
        with suppress(ImportError):
            import readline  # noqa: F401  importing it gives input() editing and history
        remark(PROMPT_HELP)
    with suppress(EOFError):
        while (line := input(f"{printable(world.name)}> " if at_keyboard else "").strip()) not in (
            "/quit",
            "quit",
            "exit",
        ):
            if line:
                yield line


def _pointing(line: str) -> dict[str, Any]:
    word, _, rest = line.removeprefix("/").partition(" ")
    if word in ("cursor", "position"):
        return {word: read_point(rest)}
    if word == "select":
        return {"selection": rest.split()}
    if word == "heading":
        with suppress(ValueError):
            return {"heading": float(rest)}
    remark(PROMPT_HELP)
    return {}
