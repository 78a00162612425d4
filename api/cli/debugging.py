"""Replays, checks, bisection and scripts."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import worldwright
from api.cli import telling, terminal
from api.cli.options import Adapter, AsJson, Author, Db, Engine, Model, WorldArgument, signed
from api.cli.versions import Version
from world_record.errors import InputError

if TYPE_CHECKING:
    from worldwright.history.asking import View
    from worldwright.history.replay.replaying import Replay
    from worldwright.world import World

app = typer.Typer()

Centre = Annotated[
    str | None, typer.Option(metavar="X,Y", help="The picture's centre; by default that of the changes.")
]
Span = Annotated[float | None, typer.Option(help="Metres from edge to edge; by default enough for the changes.")]
Size = Annotated[int, typer.Option(help="Pixels from edge to edge.")]
Bbox = Annotated[str | None, typer.Option(metavar="X0,Y0,X1,Y1")]
_CHECKS = 'Such as "one can walk from Alder to Brook" or "Old Bridge exists".'
_CANNOT_BE_RUN = (126, 127)


@app.command()
def replay(
    world: WorldArgument,
    until: Annotated[str | None, typer.Option("--until", "--version", metavar="VERSION", help="Stop there.")] = None,
    step: Annotated[bool, typer.Option("--step", help="Print each step and, at a keyboard, wait after it.")] = False,
    time_lapse: Annotated[
        Path | None, typer.Option("--time-lapse", "--timelapse", metavar="FILE", help="A .gif, .webp, .png or .mp4.")
    ] = None,
    frames: Annotated[int, typer.Option(help="The most that the time-lapse has.")] = 60,
    at: Centre = None,
    span: Span = None,
    size: Size = 640,
    reinterpret: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Also show where this model reads the sentences differently.")
    ] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Rebuild a world from its log, ticks included, check its digests, and name the first divergence."""
    if step and time_lapse:
        raise typer.BadParameter("give --step or --time-lapse, not both")
    with worldwright.Studio(db) as studio:
        opened = studio.open(world)
        replaying = opened.replaying(until)
        if step:
            _step_through(replaying, as_json)
            replayed = replaying.so_far()
        else:
            with terminal.counting("Replaying", 1000) as progress:

                def advance(stop: Any) -> None:
                    progress(round(1000 * replaying.share_done(stop)))

                if time_lapse:
                    view = view_of(at, span, size)
                    replayed = opened.time_lapse(time_lapse, until, frames=frames, progress=advance, **view)
                else:
                    for stop in replaying:
                        advance(stop)
                    replayed = replaying.so_far()
        telling.either(replayed, as_json, replayed.message)
        if time_lapse:
            terminal.remark(f"Wrote {time_lapse}.")
        if reinterpret:
            telling.rereadings(opened.reinterpret(reinterpret, until), reinterpret, as_json)
    raise typer.Exit(1 if replayed.divergence else 0)


@app.command()
def bisect(
    world: WorldArgument,
    check: Annotated[list[str] | None, typer.Argument(help=_CHECKS)] = None,
    command: Annotated[
        str | None,
        typer.Option(
            "--run",
            metavar="COMMAND",
            help="Your own check: a shell command, told $WORLDWRIGHT_WORLD and $WORLDWRIGHT_VERSION. 0 is good.",
        ),
    ] = None,
    good: Annotated[
        str | None, typer.Option(metavar="VERSION", help="One in which it holds; else it is sought.")
    ] = None,
    bad: Version = None,
    first: Annotated[bool, typer.Option("--first", help="Its earliest failure, and not the one that lasts.")] = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Find the command after which a check fails."""
    if bool(check) == bool(command):
        raise typer.BadParameter(f"give either a check or --run. {_CHECKS}")
    with worldwright.Studio(db) as studio:
        opened = studio.open(world)
        asked = _shell_check(command, opened, db) if command else " ".join(check or ())
        found = opened.bisect(asked, good=good, bad=bad, first=first, progress=None if as_json else telling.verdict)
    telling.bisection(found, as_json)
    raise typer.Exit(1 if found.status == "never_holds" else 0)


@app.command()
def check(
    world: WorldArgument,
    words: Annotated[list[str] | None, typer.Argument(metavar="[CHECK]", help=f"Only this check. {_CHECKS}")] = None,
    bbox: Bbox = None,
    start: Annotated[str | None, typer.Option(metavar="X,Y", help="Where the walks begin.")] = None,
    version: Version = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Also draw it, to this PNG file.")] = None,
    size: Size = 1024,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """List what is unreachable, too steep, overlapping or in water, with walking times."""
    corners, where = bbox.split(",") if bbox else None, terminal.read_point(start) if start else None
    with worldwright.Studio(db) as studio:
        opened = studio.open(world)
        if words:
            verdict = opened.check(" ".join(words), version=version)
            telling.either(verdict, as_json, f"It {'holds' if verdict.holds else 'fails'}: {verdict.detail}.")
            raise typer.Exit(0 if verdict.holds else 1)
        with terminal.counting("Surveying", 100) as progress:
            report = opened.check_level(
                corners, start=where, version=version, progress=lambda done: progress(int(100 * done))
            )
        telling.level(report, as_json)
        if out:
            telling.draw(out, lambda: opened.level_picture(corners, start=where, version=version, size=size))
    raise typer.Exit(1 if report.findings else 0)


@app.command()
def run(
    world: WorldArgument,
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="One command a line; - for standard input.")],
    keep_going: Annotated[bool, typer.Option("--keep-going", help="Do not stop at a line that fails.")] = False,
    as_json: AsJson = False,
    author: Author = None,
    db: Db = None,
    model: Model = None,
    adapter: Adapter = None,
    engine: Engine = "learned",
) -> None:
    """Play a text file of commands."""
    from worldwright.history.scripts import MAX_SCRIPT_BYTES

    failed, terms = [], signed(author)
    with worldwright.Studio(db, model=model, adapter=adapter, engine=engine) as studio:
        script, opened = file.read(MAX_SCRIPT_BYTES + 1), studio.open(world)
        for line in opened.running(script, keep_going=keep_going, author=terms["author"], account=terms["account"]):
            telling.either(
                line, as_json, f"{line.line}: {line.text}", f"   {'' if line.ok else 'FAILED: '}{line.message}"
            )
            failed += [] if line.ok else [str(line.line)]
    if failed:
        stopped = "" if keep_going else " The lines before it stand, and those after it were not run."
        terminal.remark(f"{'Lines' if failed[1:] else 'Line'} {', '.join(failed)} failed.{stopped}")
        raise typer.Exit(1)


def view_of(at: str | None, span: float | None, size: int) -> "View":
    x, y = terminal.read_point(at) if at else (None, None)
    return {"x": x, "y": y, "span": span, "size": size}


def _step_through(replaying: "Replay", as_json: bool) -> None:
    pausing = sys.stdin.isatty()
    if pausing:
        terminal.remark("Enter takes a step; c goes on to the end; q stops; `map FILE` draws what has been rebuilt.")
    for stop in replaying:
        telling.stop(stop, replaying.so_far().digest, as_json)
        while pausing and (answer := input("replay> ").strip()):
            if answer == "q":
                return
            pausing = answer != "c"
            if answer.startswith("map"):
                telling.draw(
                    Path(answer[3:].strip() or "replay.png"), lambda: replaying.seen().picture(0, 0, 1024, 1024)
                )


def _shell_check(command: str, world: "World", db: str | None) -> Callable[[Any], bool]:
    def holds(seen: Any) -> bool:
        told = {"WORLDWRIGHT_WORLD": world.id, "WORLDWRIGHT_VERSION": str(seen.version)}
        told |= {"WORLDWRIGHT_DB": db} if db else {}
        ended = subprocess.run(command, shell=True, env=os.environ | told, stdout=subprocess.PIPE, check=False)
        if ended.returncode in _CANNOT_BE_RUN:
            raise InputError(f"the shell cannot run {command[:80]!r}")
        return ended.returncode == 0

    return holds
