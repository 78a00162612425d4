"""A world's past."""

from typing import TYPE_CHECKING, Annotated

import typer

import worldwright
from api.cli import terminal
from api.cli.options import AsJson, Db, WorldArgument

if TYPE_CHECKING:
    pass

app = typer.Typer()


@app.command()
def history(
    world: WorldArgument,
    last: Annotated[int | None, typer.Option("--last", "-n", min=1, help="Only the newest entries.")] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """List a world's changes, oldest first."""
    with worldwright.Studio(db) as studio:
        opened = studio.open(world)
        terminal.print_history(opened.history(opened.version - last + 1 if last else 1), as_json)
