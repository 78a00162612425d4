"""Pictures and videos of a world."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

import worldwright
from api.cli import looks, terminal
from api.cli.options import Db, WorldArgument
from api.cli.versions import FORMS, Version
from renderer.choices import RendererName
from world_record.errors import InputError

app = typer.Typer()
app.add_typer(looks.app, name="renderer")

Centre = Annotated[str, typer.Option(metavar="X,Y", help="The centre.")]
Span = Annotated[float, typer.Option(help="Metres from edge to edge.")]
Size = Annotated[int, typer.Option(help="Pixels from edge to edge.")]
Png = Annotated[Path, typer.Option("--out", "-o", help="The PNG file to write.")]
Tick = Annotated[int | None, typer.Option(help="The present if left out.")]
Preview = Annotated[str | None, typer.Option(metavar="ID", help="Draw what `say --dry-run` previewed.")]
Renderer = Annotated[RendererName, typer.Option(help="The rasteriser, or one of the two networks.")]


@app.command("map")
def draw_map(
    world: WorldArgument,
    out: Png = Path("map.png"),
    at: Centre = "0,0",
    span: Span = 1024,
    size: Size = 1024,
    labels: Annotated[bool, typer.Option(help="Write the names of places.")] = True,
    version: Version = None,
    tick: Tick = None,
    preview: Preview = None,
    db: Db = None,
) -> None:
    """Draw a shaded map."""
    x, y = terminal.read_point(at)
    _check_folder(out)
    with worldwright.Studio(db) as studio, terminal.busy("Drawing the map"):
        opened = studio.open(world)
        when = opened.when(version, tick)
        when["preview"] = preview
        out.write_bytes(opened.map(x, y, span, size, labels=labels, **when))
    terminal.remark(f"Wrote {out}: {span:g} m a side around ({x:g}, {y:g}), north up.")


@app.command()
def view(
    world: WorldArgument,
    out: Png = Path("view.png"),
    at: Centre = "0,0",
    span: Span = 32,
    size: Size = 512,
    renderer: Renderer = "reference",
    version: Version = None,
    tick: Tick = None,
    preview: Preview = None,
    db: Db = None,
) -> None:
    """Draw what a player sees."""
    x, y = terminal.read_point(at)
    _check_folder(out)
    with worldwright.Studio(db) as studio, terminal.busy("Drawing the view"):
        opened = studio.open(world)
        when = opened.when(version, tick)
        when["preview"] = preview
        out.write_bytes(opened.view(x, y, span, size, renderer=renderer, **when))
    terminal.remark(f"Wrote {out}: {span:g} m a side around ({x:g}, {y:g}), north up.")


@app.command()
def record(
    world: WorldArgument,
    out: Annotated[Path, typer.Option("--out", "-o", help="The MP4 file to write.")] = Path("view.mp4"),
    follow: Annotated[
        str | None, typer.Option(metavar="WHO", help="An id or a name. By default the first player.")
    ] = None,
    at: Annotated[str | None, typer.Option(metavar="X,Y", help="Keep the camera here instead.")] = None,
    from_tick: Annotated[int | None, typer.Option(help="The world's beginning if left out.")] = None,
    to_tick: Tick = None,
    from_version: Annotated[str | None, typer.Option(metavar="VERSION", help=f"{FORMS}.")] = None,
    to_version: Version = None,
    every: Annotated[int, typer.Option(min=1, metavar="N", help="Show one tick in N, for a time-lapse.")] = 1,
    span: Span = 32,
    size: Size = 512,
    renderer: Renderer = "reference",
    db: Db = None,
) -> None:
    """Write a player's view over a stretch of history to a video."""
    place = terminal.read_point(at) if at else None
    with worldwright.Studio(db) as studio, ExitStack() as stack:
        opened, bar = (
            studio.open(world),
            cache(lambda total: stack.enter_context(terminal.counting("Recording", total))),
        )
        frames = opened.record(
            out,
            follow=follow,
            at=place,
            start=opened.when(from_version, from_tick),
            end=opened.when(to_version, to_tick),
            renderer=renderer,
            span=span,
            size=size,
            every=every,
            progress=lambda done, total: bar(total)(done),
        )
    terminal.remark(f"Wrote {out}: {frames:,} frame{'s' * (frames != 1)}, at 15 a second.")


def _check_folder(out: Path) -> None:
    if not out.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}")
