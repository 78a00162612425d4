"""A world's past: its log, checkpoints, forks, differences, blame, reverts, merges and archives."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import worldwright
from api.cli import debugging, telling, terminal
from api.cli.options import AsJson, Author, Db, PlannerModel, WorldArgument, finish, signed
from api.cli.versions import FORMS, Version

if TYPE_CHECKING:
    from worldwright.outcome import Outcome

app = typer.Typer()
app.add_typer(debugging.app)

DryRun = Annotated[bool, typer.Option("--dry-run", help="Preview, and change nothing.")]
Prefer = Annotated[
    Literal["ours", "theirs"] | None,
    typer.Option(help="Settle the other conflicts: ours keeps the world as it is, theirs takes what comes in."),
]
Ours = Annotated[list[str] | None, typer.Option(metavar="KEY", help="A conflict in which the world stays as it is.")]
Theirs = Annotated[list[str] | None, typer.Option(metavar="KEY", help="A conflict in which what comes in wins.")]


@app.command()
def history(
    world: WorldArgument,
    last: Annotated[int | None, typer.Option("--last", "-n", min=1, help="Only the newest entries.")] = None,
    since: Annotated[str | None, typer.Option(metavar="VERSION", help="Only what came after it.")] = None,
    by: Annotated[str | None, typer.Option(metavar="AUTHOR", help="Only this author's.")] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """List a world's changes, oldest first."""
    with worldwright.Studio(db) as studio:
        opened = studio.open(world)
        first = opened.version_of(since or 0) + 1
        if last:
            newest = opened.history_page(None, last, newest_first=True, author=by)[0]
            terminal.print_history([entry for entry in reversed(newest) if entry.version >= first], as_json)
        else:
            terminal.print_history((entry for entry in opened.history(first) if by in (None, entry.author)), as_json)


@app.command()
def checkpoint(
    world: WorldArgument,
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the checkpoints.")] = None,
    version: Version = None,
    note: str | None = None,
    replace: Annotated[bool, typer.Option("--replace", help="Move the name if it is taken.")] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Forget the name; the version stays.")] = False,
    as_json: AsJson = False,
    author: Author = None,
    db: Db = None,
) -> None:
    """Name a version, so that the name can stand for it in any command."""
    with worldwright.Studio(db) as studio:
        opened = studio.open(world)
        if name is None:
            telling.checkpoints(opened.checkpoints(), as_json)
        elif delete:
            opened.forget_checkpoint(name)
            terminal.remark(f"Forgot the checkpoint {name!r}.")
        else:
            signer = author or terminal.user_name()
            named = opened.checkpoint(name, version=version, note=note, replace=replace, author=signer)
            telling.either(named, as_json, f"Version {named.version}, tick {named.tick:,}, is now called {named.name}.")


@app.command()
def fork(world: WorldArgument, name: str, version: Version = None, tick: int | None = None, db: Db = None) -> None:
    """Make a world that starts as another is, or was, and print its id."""
    with worldwright.Studio(db) as studio:
        made = studio.open(world).fork(name, version=version, tick=tick)
    print(made.id)
    terminal.remark(f"Forked {name!r} at version {made.opened.version}.")


@app.command()
def diff(
    world: WorldArgument,
    before: Annotated[str | None, typer.Argument(help=f"{FORMS}. By default the one before AFTER.")] = None,
    after: Annotated[str | None, typer.Argument(help="The newest if left out.")] = None,
    other: Annotated[
        str | None, typer.Option("--with", metavar="WORLD", help="A related world, of which AFTER is a version.")
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Also draw it, to this PNG file.")] = None,
    side_by_side: Annotated[bool, typer.Option("--side-by-side", help="Draw before and after as two maps.")] = False,
    at: debugging.Centre = None,
    span: debugging.Span = None,
    size: debugging.Size = 1024,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """List, and draw, what differs between two versions or forks."""
    with worldwright.Studio(db) as studio:
        opened, second = studio.open(world), None if other is None else studio.open(other)
        found = opened.diff(before, after, other=second)
        telling.diff(found, as_json)
        if out:
            layout: Any = "side_by_side" if side_by_side else "overlay"
            view = debugging.view_of(at, span, size)
            telling.draw(out, lambda: opened.diff_picture(before, after, other=second, layout=layout, **view))


@app.command(context_settings={"ignore_unknown_options": True})  # so that -20,5 is a point
def blame(
    world: WorldArgument,
    subject: Annotated[str, typer.Argument(metavar="WHAT", help="An id, a name, a kind such as bridge, or X,Y.")],
    radius: Annotated[float, typer.Option(help="Metres around a point.")] = 2,
    version: Version = None,
    limit: Annotated[int, typer.Option(help="How many entries, newest first.")] = 50,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Show which commands, by whom, made an object or a place what it is."""
    with worldwright.Studio(db) as studio:
        telling.blame(studio.open(world).blame(subject, radius=radius, version=version, limit=limit), as_json)


@app.command()
def revert(
    world: WorldArgument,
    version: Annotated[str, typer.Argument(help=f"{FORMS}.")],
    ours: Ours = None,
    theirs: Theirs = None,
    prefer: Prefer = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    author: Author = None,
    db: Db = None,
) -> None:
    """Take back one old change, and keep later work."""
    with worldwright.Studio(db) as studio:
        _finish(studio.open(world).revert(version, **_settling(ours, theirs, prefer, dry_run, author)), as_json)


@app.command()
def merge(
    world: Annotated[str, typer.Argument(metavar="WORLD", help="The world that takes the changes.")],
    source: Annotated[str, typer.Argument(help="The fork, parent or restored copy that gives them.")],
    version: Version = None,
    ours: Ours = None,
    theirs: Theirs = None,
    prefer: Prefer = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    author: Author = None,
    db: Db = None,
) -> None:
    """Bring a fork's changes into a world, attribute by attribute."""
    with worldwright.Studio(db) as studio:
        settling = _settling(ours, theirs, prefer, dry_run, author)
        _finish(studio.open(world).merge(studio.open(source), version=version, **settling), as_json)


@app.command()
def changes(
    world: WorldArgument,
    since: Annotated[str, typer.Option(metavar="VERSION", help=f"{FORMS}.")] = "latest",
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on printing changes as they come.")] = False,
    bbox: debugging.Bbox = None,
    db: Db = None,
) -> None:
    """Print, as JSON lines, the tiles and objects that have changed since a version."""
    with worldwright.Studio(db) as studio:
        opened, corners = studio.open(world), bbox.split(",") if bbox else None
        print((feed := opened.changes(since, bbox=corners)).model_dump_json(), flush=True)
        while feed.more or follow:
            feed = opened.changes(feed.version, wait_s=60, bbox=corners)
            if feed.version > feed.since:
                print(feed.model_dump_json(), flush=True)


@app.command()
def weights(
    world: WorldArgument,
    files: Annotated[list[Path] | None, typer.Argument(help="To keep with it.", exists=True, dir_okay=False)] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write those that it has to this folder.")] = None,
    db: Db = None,
) -> None:
    """Keep trained files with a world, so that its archive carries them; list them, or take them out."""
    with worldwright.Studio(db) as studio:
        opened = studio.open(world)
        for file in files or ():
            opened.keep_weights(file.name, file.read_bytes())
        for name in opened.weights():
            if out:
                out.mkdir(parents=True, exist_ok=True)
                (out / name).write_bytes(opened.read_weights(name))
            print(name)


@app.command()
def archive(
    world: WorldArgument,
    out: Annotated[Path, typer.Option("--out", "-o", help="The file to write.")] = Path("world.wwa"),
    forks: Annotated[bool, typer.Option("--forks", help="Put its forks in too.")] = False,
    db: Db = None,
) -> None:
    """Write a whole world, with its history, to one portable file."""
    with worldwright.Studio(db) as studio:
        opened = studio.open(world)
        with terminal.busy("Writing the archive"):
            opened.archive(out, forks=forks)
        left_out = "" if forks or not opened.forks() else " Its forks are not in it; --forks adds them."
    terminal.remark(f"Wrote {out}, {out.stat().st_size / 1000:,.0f} kB.{left_out}")


@app.command()
def unarchive(
    file: Path,
    name: Annotated[str | None, typer.Option(help="The archived world's if left out.")] = None,
    planner_model: PlannerModel = None,
    db: Db = None,
) -> None:
    """Make a world of an archive, and print its id."""
    with worldwright.Studio(db, planner_model=planner_model) as studio:
        with terminal.counting("Checking and restoring", 100) as progress:
            world = studio.restore(file, name=name, progress=progress)
        forks = f", with {count} of its forks" if (count := len(world.forks())) else ""
    print(world.id)
    terminal.remark(f"Restored {world.name!r} at version {world.opened.version}{forks}. Its digests are as they were.")


def _settling(
    ours: list[str] | None, theirs: list[str] | None, prefer: str | None, dry_run: bool, author: str | None
) -> dict[str, Any]:
    if both := set(ours or ()) & set(theirs or ()):
        raise typer.BadParameter(f"{min(both)} is given for both sides")
    resolutions = dict.fromkeys(ours or (), "ours") | dict.fromkeys(theirs or (), "theirs")
    return {"resolutions": resolutions, "prefer": prefer, "dry_run": dry_run, **signed(author)}


def _finish(outcome: "Outcome", as_json: bool) -> None:
    if not as_json:
        telling.conflicts(outcome.conflicts)
    finish(outcome, as_json)
