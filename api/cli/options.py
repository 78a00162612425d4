"""What several commands take, and how they end."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from api.cli import terminal

if TYPE_CHECKING:
    from worldwright.outcome import Outcome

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
Adapter = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Your own tuning of the embedded model.")]
PlannerModel = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A litellm model that plans new worlds; by default seeded priors do."),
]
Engine = Annotated[
    Literal["learned", "reference"],
    typer.Option(envvar="WORLDWRIGHT_ENGINE", help="What moves the creatures: the networks, or their exact teachers."),
]
Steps = Annotated[int, typer.Option("--steps", "-n", help="How many changes.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one document a line.")]


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


def finish(outcome: "Outcome", as_json: bool) -> None:
    terminal.print_outcome(outcome, as_json)
    if outcome.status in ("refused", "needs_clarification"):
        raise typer.Exit(1)
