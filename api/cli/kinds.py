"""`worldwright kinds`: the catalogue."""

from pathlib import Path

import typer

import worldwright
from api.cli import terminal
from api.cli.options import Db

app = typer.Typer(no_args_is_help=True, help="List the kinds of object, or add your own.")


@app.command("list")
def list_kinds(db: Db = None) -> None:
    """List every kind, with the other words for it."""
    with worldwright.Studio(db) as studio:
        terminal.print_kinds(studio.kinds())


@app.command("add")
def add_kinds(file: Path, db: Db = None) -> None:
    """Add kinds, or words for existing ones, from a YAML file. A running server knows them at once."""
    with worldwright.Studio(db) as studio:
        terminal.print_kinds(studio.add_kinds(file.read_bytes()))
