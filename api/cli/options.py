"""What several commands take, and how they end."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from api.cli import terminal

if TYPE_CHECKING:
    from worldwright.facets.handle import Terms
    from worldwright.outcome import Outcome


def _use_settings_file(context: typer.Context, file: Path | None) -> None:
    """A command with a --config of its own is left to read the file, so that no other file counts before it."""
    if file or context.parent or not any(word.startswith("--config") for word in sys.argv[1:]):
        from api.operating.settings_file import apply_settings_file

        apply_settings_file(file)


Config = Annotated[
    Path | None,
    typer.Option(
        callback=_use_settings_file, is_eager=True, metavar="FILE", help="Settings, as TOML; also WORLDWRIGHT_CONFIG."
    ),
]
WorldArgument = Annotated[str, typer.Argument(metavar="WORLD", help="A world's id or name.")]
Db = Annotated[
    str | None,
    typer.Option(
        envvar="WORLDWRIGHT_DB",
        metavar="URL",
        help="A SQLAlchemy URL or a SQLite file; by default worlds.db in your data folder.",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(envvar="WORLDWRIGHT_MODEL", metavar="NAME", help="Any litellm model; by default the embedded one."),
]
Adapter = Annotated[
    Path | None,
    typer.Option(envvar="WORLDWRIGHT_ADAPTER", metavar="FOLDER", help="Your own tuning of the embedded model."),
]
PlannerModel = Annotated[
    str | None,
    typer.Option(
        envvar="WORLDWRIGHT_PLANNER_MODEL",
        metavar="NAME",
        help="A litellm model that plans new worlds; by default seeded priors do.",
    ),
]
Engine = Annotated[
    Literal["learned", "reference"],
    typer.Option(envvar="WORLDWRIGHT_ENGINE", help="What moves the creatures: the networks, or their exact teachers."),
]
Steps = Annotated[int, typer.Option("--steps", "-n", help="How many changes.")]
Author = Annotated[
    str | None,
    typer.Option(envvar="WORLDWRIGHT_AUTHOR", metavar="NAME", help="For the history, and an undo stack of your own."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one document a line.")]


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


def signed(author: str | None) -> "Terms":
    return {"author": author, "account": terminal.user_name()}


def finish(outcome: "Outcome", as_json: bool) -> None:
    terminal.print_outcome(outcome, as_json)
    if outcome.status in ("refused", "needs_clarification"):
        raise typer.Exit(1)
