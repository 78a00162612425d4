"""The command line. Heavy libraries are imported inside the commands, so that --help answers at once."""

import io
import os
import sys
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import worldwright
from api import assistant_cli, engine_cli, terminal
from world_record.errors import InputError, WorldwrightError

if TYPE_CHECKING:
    from worldwright.outcome import Outcome

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
kinds_app = typer.Typer(no_args_is_help=True, help="List the kinds of object, or add your own.")
app.add_typer(kinds_app, name="kinds")
app.add_typer(assistant_cli.app, name="assistant")
app.add_typer(engine_cli.app, name="engine")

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


def _print_version(asked: bool) -> None:
    if asked:
        print(installed_version("worldwright"))
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Edit endless game worlds in plain language."""


@app.command()
def serve(
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    db: Db = None,
    model: Model = None,
    adapter: Adapter = None,
    planner_model: PlannerModel = None,
    kinds: Annotated[Path | None, typer.Option(metavar="FILE", help="Kinds to add first, as YAML.")] = None,
    cache_mb: Annotated[int | None, typer.Option(min=16, help="Memory for compiled land.", show_default="128")] = None,
    engine: Engine = "learned",
) -> None:
    """Serve the REST API. An empty database gets a first world."""
    # Before numpy loads. Between two live ticks its spare threads would spin, at a cost of half a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from api import server

    with worldwright.Studio(
        db, model=model, adapter=adapter, planner_model=planner_model, cache_mb=cache_mb, engine=engine
    ) as studio:
        if kinds:
            studio.add_kinds(kinds.read_bytes())
        server.serve(studio, host, port)


@app.command()
def new(
    name: str,
    seed: Annotated[int | None, typer.Option(help="Random if left out.")] = None,
    preset: Annotated[Literal["natural", "blank"], typer.Option(help="blank is flat, empty grassland.")] = "natural",
    prompt: Annotated[str | None, typer.Option(help='Such as "a cold coast with a few villages".')] = None,
    climate: Annotated[str | None, typer.Option(help="temperate, cold, hot, dry or wet.")] = None,
    relief: Annotated[str | None, typer.Option(help="varied, flat, hilly, mountainous, coastal or islands.")] = None,
    settled: Annotated[str | None, typer.Option(help="wild, sparse, settled or dense.")] = None,
    db: Db = None,
    model: Model = None,
    planner_model: PlannerModel = None,
) -> None:
    """Make a world and print its id."""
    brief = _given(climate=climate, relief=relief, settled=settled)
    with worldwright.Studio(db, model=model, planner_model=planner_model) as studio:
        world = studio.create(name, seed=seed, preset=preset, brief=brief, prompt=prompt)
    print(world.id)
    terminal.remark(f"Made {name!r} from seed {world.seed}. Look at it with: worldwright map {world.id}")


@app.command()
def worlds(db: Db = None) -> None:
    """List the worlds."""
    with worldwright.Studio(db) as studio:
        rows = [
            (world.id, world.opened.version, world.opened.tick, world.seed, world.name) for world in studio.worlds()
        ]
    terminal.print_table(
        ("id", "version", "tick", "seed", "name"), rows, "No worlds yet. Make one with: worldwright new NAME"
    )


@app.command()
def say(
    world: WorldArgument,
    text: Annotated[list[str] | None, typer.Argument(help="The command. Leave it out for a prompt.")] = None,
    cursor: Annotated[str | None, typer.Option(metavar="X,Y", help='What "here" means.')] = None,
    position: Annotated[str, typer.Option(metavar="X,Y", help='What "me" means.')] = "0,0",
    heading: Annotated[float, typer.Option(help="Where you face, in degrees clockwise from north.")] = 0,
    select: Annotated[list[str] | None, typer.Option(metavar="ID", help='What "this" means; may be repeated.')] = None,
    conversation: Annotated[str, typer.Option(help="Commands that share it can refer to each other.")] = "terminal",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Preview, and change nothing.")] = False,
    as_json: AsJson = False,
    db: Db = None,
    model: Model = None,
    adapter: Adapter = None,
) -> None:
    """Edit a world, or ask about it, in plain language."""
    settings = _given(cursor=cursor and terminal.read_point(cursor), selection=select, author=terminal.user_name())
    settings |= {"position": terminal.read_point(position), "heading": heading}
    settings |= {"conversation": conversation, "dry_run": dry_run}
    with worldwright.Studio(db, model=model, adapter=adapter) as studio:
        if text:
            _finish(studio.open(world).say(" ".join(text), **settings), as_json)
        else:
            terminal.converse(studio.open(world), settings, as_json)


@app.command()
def step(
    world: WorldArgument,
    ticks: Annotated[int, typer.Argument(help="15 make a second.")] = 150,
    as_json: AsJson = False,
    db: Db = None,
    engine: Engine = "learned",
) -> None:
    """Let time pass, and print what the creatures report."""
    with worldwright.Studio(db, engine=engine) as studio:
        opened = studio.open(world)
        with terminal.counting("Ticks", ticks) as progress:
            tick = opened.step(ticks, progress=progress).tick
        terminal.print_reports(opened.reports(since=tick - ticks + 1), as_json)
    terminal.remark(f"{opened.name!r} is at tick {tick:,}.")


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


@app.command()
def undo(world: WorldArgument, steps: Steps = 1, as_json: AsJson = False, db: Db = None) -> None:
    """Take back the last change."""
    with worldwright.Studio(db) as studio:
        _finish(studio.open(world).undo(steps, author=terminal.user_name()), as_json)


@app.command()
def redo(world: WorldArgument, steps: Steps = 1, as_json: AsJson = False, db: Db = None) -> None:
    """Take back the last undo."""
    with worldwright.Studio(db) as studio:
        _finish(studio.open(world).redo(steps, author=terminal.user_name()), as_json)


@app.command()
def accept(world: WorldArgument, preview: str, as_json: AsJson = False, db: Db = None) -> None:
    """Commit what `say --dry-run` previewed."""
    with worldwright.Studio(db) as studio:
        _finish(studio.open(world).accept(preview), as_json)


@kinds_app.command("list")
def list_kinds(db: Db = None) -> None:
    """List every kind, with the other words for it."""
    with worldwright.Studio(db) as studio:
        terminal.print_kinds(studio.kinds())


@kinds_app.command("add")
def add_kinds(file: Path, db: Db = None) -> None:
    """Add kinds, or words for existing ones, from a YAML file. A running server knows them at once."""
    with worldwright.Studio(db) as studio:
        terminal.print_kinds(studio.add_kinds(file.read_bytes()))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


def _finish(outcome: "Outcome", as_json: bool) -> None:
    terminal.print_outcome(outcome, as_json)
    if outcome.status in ("refused", "needs_clarification"):
        raise typer.Exit(1)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may hold letters that the terminal's encoding lacks
    try:
        app()
    except (WorldwrightError, OSError) as error:
        terminal.print_error(error)
        sys.exit(1)
