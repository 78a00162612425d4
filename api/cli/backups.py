"""Backing up and restoring a database."""

from pathlib import Path
from typing import Annotated

import typer

from api.cli import terminal
from api.cli.options import Db
from api.cli.progress import counting_up

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The SQLite file to write, whichever sort the database is.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file if it is there.")] = False,
    db: Db = None,
) -> None:
    """Copy the whole database into one file. Servers go on working."""
    from world_record.store import backups
    from worldwright.studio import default_database

    with counting_up("Rows") as progress:
        count = backups.back_up(db or default_database(), file, replace=replace, progress=progress)
    terminal.remark(f"Backed up {_worlds(count)} to {terminal.printable(file)} ({file.stat().st_size / 1e6:,.1f} MB).")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote, or any SQLite database of worlds.")],
    replace: Annotated[bool, typer.Option("--replace", help="Throw away the worlds that the database holds.")] = False,
    db: Db = None,
) -> None:
    """Make the database what a backup holds. Servers go on working."""
    from world_record.store import backups
    from worldwright.studio import default_database

    with counting_up("Rows") as progress:
        count = backups.restore(db or default_database(), file, replace=replace, progress=progress)
    terminal.remark(f"Restored {_worlds(count)} from {terminal.printable(file)}.")


def _worlds(count: int) -> str:
    return "1 world" if count == 1 else f"{count:,} worlds"
