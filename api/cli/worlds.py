"""Making, listing, editing and stepping worlds."""

from typing import Annotated, Literal

import typer

import worldwright
from api.cli import terminal
from api.cli.options import (
    Adapter,
    AsJson,
    Author,
    Db,
    Engine,
    Model,
    PlannerModel,
    Steps,
    WorldArgument,
    finish,
    given,
    signed,
)

app = typer.Typer()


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
    brief = given(climate=climate, relief=relief, settled=settled)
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
    author: Author = None,
    as_json: AsJson = False,
    db: Db = None,
    model: Model = None,
    adapter: Adapter = None,
) -> None:
    """Edit a world, or ask about it, in plain language."""
    settings = given(cursor=cursor and terminal.read_point(cursor), selection=select, **signed(author))
    settings |= {"position": terminal.read_point(position), "heading": heading}
    settings |= {"conversation": conversation, "dry_run": dry_run}
    with worldwright.Studio(db, model=model, adapter=adapter) as studio:
        if text:
            finish(studio.open(world).say(" ".join(text), **settings), as_json)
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


@app.command()
def undo(world: WorldArgument, steps: Steps = 1, author: Author = None, as_json: AsJson = False, db: Db = None) -> None:
    """Take back the last change."""
    with worldwright.Studio(db) as studio:
        finish(studio.open(world).undo(steps, **signed(author)), as_json)


@app.command()
def redo(world: WorldArgument, steps: Steps = 1, author: Author = None, as_json: AsJson = False, db: Db = None) -> None:
    """Take back the last undo."""
    with worldwright.Studio(db) as studio:
        finish(studio.open(world).redo(steps, **signed(author)), as_json)


@app.command()
def accept(world: WorldArgument, preview: str, author: Author = None, as_json: AsJson = False, db: Db = None) -> None:
    """Commit what `say --dry-run` previewed."""
    with worldwright.Studio(db) as studio:
        finish(studio.open(world).accept(preview, **signed(author)), as_json)
