"""`worldwright engine`: teach the Logic Engine a game from a recording, and predict with it."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli.terminal import print_table, printable, remark
from world_record.errors import InputError

if TYPE_CHECKING:
    from logic_engine.recording import Recording
    from logic_engine.training import Progress, Report

app = typer.Typer(help="Teach the Logic Engine a game from a recording, and predict with it.", no_args_is_help=True)

RecordingFile = Annotated[
    Path, typer.Argument(metavar="RECORDING", help="JSON Lines: the schema, then a line a tick (see docs/engine.md).")
]
READING_SHARE = 0.3  # of the minutes, at most


@app.command()
def train(
    recording: RecordingFile,
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The folder for the engine.")],
    minutes: Annotated[float, typer.Option(help="How long the whole command takes.")] = 5,
    resume: Annotated[bool, typer.Option(help="Go on from the checkpoint in DIR.")] = False,
    width: Annotated[int, typer.Option(min=16, max=512, help="Of the network; a multiple of 16.")] = 64,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
) -> None:
    """Learn a game's rules, and report on episodes that were held out."""
    started = time.monotonic() - time.process_time()  # starting Python counts too
    if not 0 < minutes < math.inf:
        raise InputError(f"--minutes must be more than 0, not {minutes:g}")
    if width % 16:
        raise InputError(f"--width must be a multiple of 16, not {width}")
    from logic_engine.lessons import read_lessons
    from logic_engine.recording import Recording

    source = Recording(recording)
    remark(f"Reading {printable(recording)}")
    lessons, held_out = read_lessons(source, seed, max(time.monotonic() + 5, started + 60 * minutes * READING_SHARE))
    print_warnings(source)
    remark(f"Learning from {len(lessons):,} steps, with {len(held_out):,} held out")

    from logic_engine import training

    def show(progress: "Progress") -> None:
        clock = f"{progress.seconds:4.0f} s of {60 * minutes:.0f}"
        remark(f"{clock}  {progress.records_studied:>11,} records studied  {progress.exact:8.2%} exact")

    plan = training.TrainingPlan(minutes, seed, width, resume=resume, listing_matters=True, started=started)
    _print_report(training.train(source.schema, lessons, out, plan, held_out, show))
    remark(f"The engine is in {printable(out)}")


@app.command()
def predict(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `train` wrote.")],
    recording: RecordingFile,
) -> None:
    """Print the predicted next state for each tick line, as such a line."""
    import torch

    from logic_engine.learned import LearnedEngine
    from logic_engine.recorder import as_line, state_document
    from logic_engine.recording import Recording

    torch.set_num_threads(1)
    engine = LearnedEngine.load(folder)
    source = Recording(recording, engine.schema)
    lines, overruled = list(source), 0  # a bad file prints no predictions
    print_warnings(source)
    for line in lines:
        step = engine.step(line.state, line.actions)
        names = dict(zip(line.state.ids.tolist(), line.names, strict=True))
        body = state_document(engine.schema, step.state, [names[entity] for entity in step.state.ids.tolist()])
        print(as_line({"episode": line.episode, "tick": line.tick + 1, **body, "actions": {}}))
        overruled += step.overruled
    remark(f"Predicted {len(lines):,} ticks; the selector overruled {overruled:,} records")


def print_warnings(source: "Recording") -> None:
    for warning, line in source.warnings.items():
        remark(f"Warning: {printable(source.path)}, line {line}: {warning}")


def _print_report(report: "Report") -> None:
    scores = {
        "entities": report.entities,
        "  that changed": report.changed_entities,
        **{f"  {kind}": score for kind, score in report.kinds.items() if len(report.kinds) > 1},
        "entities, after the selector": report.selected,
        "map cells that can change": report.cells,
        "  that did": report.changed_cells,
    }
    rows = [
        (name, f"{score.share:.3%}", f"{score.records - score.right:,}", f"{score.records:,}")
        for name, score in scores.items()
        if score.records
    ]
    print_table(("held-out records", "exact", "wrong", "of"), rows, "The recording is too short to hold any of it out.")
    if report.mistakes:
        print("Mistakes:", printable(", ".join(f"{what} {count:,}" for what, count in report.mistakes.items())))
    if rows:
        print(f"The selector overruled {report.overruled:,} records in {report.ticks:,} ticks.")
