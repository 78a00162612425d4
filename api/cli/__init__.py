"""The command line. Heavy libraries are imported inside the commands, so that --help answers at once."""

import io
import sys
from importlib.metadata import version as installed_version
from typing import Annotated

import typer

from api.cli import (
    assistant,
    backups,
    baking,
    engine,
    exchange,
    history,
    kinds,
    mcp,
    pictures,
    serving,
    terminal,
    tokens,
    worlds,
)
from api.cli.help import GroupedCommands
from api.cli.options import Config
from world_record.errors import WorldwrightError

app = typer.Typer(cls=GroupedCommands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(worlds.app)
app.add_typer(pictures.app)
app.add_typer(history.app)
app.add_typer(exchange.app)
app.add_typer(baking.app)
app.add_typer(serving.app)
app.add_typer(backups.app)
app.add_typer(mcp.app)
app.add_typer(tokens.app, name="tokens")
app.add_typer(kinds.app, name="kinds")
app.add_typer(assistant.app, name="assistant")
app.add_typer(engine.app, name="engine")


def _print_version(asked: bool) -> None:
    if asked:
        print(installed_version("worldwright"))
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
    config: Config = None,
) -> None:
    """Edit endless game worlds in plain language."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may hold letters that the terminal's encoding lacks
    try:
        app()
    except (WorldwrightError, OSError) as error:
        terminal.print_error(error)
        sys.exit(1)
