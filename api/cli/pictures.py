"""Pictures of a world."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import worldwright
from api.cli import terminal
from api.cli.options import Db, WorldArgument
from world_record.errors import InputError

if TYPE_CHECKING:
    pass

app = typer.Typer()


@app.command("map")
def draw_map(
    world: WorldArgument,
    out: Annotated[Path, typer.Option("--out", "-o", help="The PNG file to write.")] = Path("map.png"),
    at: Annotated[str, typer.Option(metavar="X,Y", help="The centre.")] = "0,0",
    span: Annotated[float, typer.Option(help="Metres from edge to edge.")] = 1024,
    size: Annotated[int, typer.Option(help="Pixels from edge to edge.")] = 1024,
    labels: Annotated[bool, typer.Option(help="Write the names of places.")] = True,
    version: Annotated[int | None, typer.Option(help="The newest if left out.")] = None,
    tick: Annotated[int | None, typer.Option(help="The present if left out.")] = None,
    preview: Annotated[str | None, typer.Option(metavar="ID", help="Draw what `say --dry-run` previewed.")] = None,
    db: Db = None,
) -> None:
    """Draw a shaded map."""
    x, y = terminal.read_point(at)
    if not out.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}")
    with worldwright.Studio(db) as studio, terminal.busy("Drawing the map"):
        out.write_bytes(
            studio.open(world).map(x, y, span, size, labels=labels, version=version, tick=tick, preview=preview)
        )
    terminal.remark(f"Wrote {out}: {span:g} m a side around ({x:g}, {y:g}), north up.")
