"""`worldwright bake`: long work, in pieces, on this machine or a Dask cluster."""

import os
import signal
import sys
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from api.cli.options import Db, WorldArgument
from api.cli.progress import counting_up
from api.cli.terminal import printable, remark
from api.cli.versions import Version

if TYPE_CHECKING:
    from worldwright.baking.crews import Crew

app = typer.Typer()
bake = typer.Typer(help="Export a large area or make a recording, on many processes. It resumes.", no_args_is_help=True)
app.add_typer(bake, name="bake")

Workers = Annotated[
    int | None,
    typer.Option(min=0, max=256, help="Processes to start; 0 works in this one.", show_default="one a core, with Dask"),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, such as tcp://HOST:8786.")]
Replace = Annotated[bool, typer.Option("--replace", help="Throw away another bake that is in the way.")]


@bake.command()
def area(
    world: WorldArgument,
    bbox: Annotated[str, typer.Option(metavar="X0,Y0,X1,Y1", help="From south-west to north-east, in metres.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FOLDER", help="For the pieces and bake.json.")],
    format: Annotated[str, typer.Option(metavar="NAME", help="glb, png, r16, tmj, geojson or map.")] = "glb",
    piece: Annotated[float, typer.Option(metavar="METRES", help="The side of one piece.")] = 1024,
    version: Version = None,
    resolution: Annotated[float | None, typer.Option(help="Metres a sample, or a Tiled tile; 1 if left out.")] = None,
    preset: Annotated[Literal["unity", "unreal"] | None, typer.Option(help="A heightmap's size and row order.")] = None,
    height_range: Annotated[
        str | None, typer.Option(metavar="LOW,HIGH", help="The heights of 0 and 65535, which saves measuring them.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
    db: Db = None,
) -> None:
    """Compile a box of any size, and export it as a grid of pieces."""
    from worldwright.baking.areas import AreaJob, bake_area
    from worldwright.inputs import checking
    from worldwright.studio import default_database

    asked: dict[str, Any] = {"bbox": bbox.split(","), "height_range": height_range and height_range.split(",")}
    with checking("bake"):
        job = AreaJob(**asked, format=format, piece=piece, resolution=resolution, preset=preset)
    hiring = _hired(workers, scheduler, len(job.boxes()))
    with ExitStack() as stack, counting_up("Baking") as progress:
        baked = bake_area(
            db or default_database(),
            world,
            out,
            job,
            lambda: stack.enter_context(hiring),
            version=version,
            replace=replace,
            progress=progress,
        )
    kept = f" ({baked.pieces - baked.made:,} there already)" if baked.made < baked.pieces else ""
    pieces = "1 piece" if baked.pieces == 1 else f"{baked.pieces:,} pieces"
    print(f"Baked {pieces} of version {baked.version} into {printable(out)}{kept}.")


@bake.command()
def recording(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="JSON Lines, for `engine train`.")],
    episodes: Annotated[int, typer.Option(help="Each is one tile of another world.")] = 16,
    ticks: Annotated[int, typer.Option(help="In each episode.")] = 200,
    creatures: Annotated[int, typer.Option(help="In each episode.")] = 300,
    seed: int = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
) -> None:
    """Record crowds under the exact rules, for the Logic Engine to learn from."""
    from worldwright.baking.recordings import RecordingJob, bake_recording
    from worldwright.inputs import checking

    with checking("bake"):
        job = RecordingJob(episodes=episodes, ticks=ticks, creatures=creatures, seed=seed)
    with _hired(workers, scheduler, episodes) as crew, counting_up("Episodes") as progress:
        bake_recording(out, job, crew, replace=replace, progress=progress)
    print(f"Recorded {episodes * ticks:,} ticks in {printable(out)} ({out.stat().st_size / 1e6:,.1f} MB).")


def _hired(workers: int | None, scheduler: str | None, pieces: int) -> AbstractContextManager["Crew"]:
    from world_record.errors import InputError
    from worldwright.baking.crews import has_dask, hired

    if scheduler and workers is not None:
        raise InputError("a scheduler brings its own workers; give --scheduler or --workers, not both")
    if workers is None and not scheduler and min(pieces, os.cpu_count() or 1) > 1:
        if has_dask():
            workers = min(pieces, os.cpu_count() or 1)
        else:
            remark('Baking in one process. To use every core: pip install "worldwright[dask]"')
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))  # so that the workers are ended too
    return hired(workers or 0, scheduler)
