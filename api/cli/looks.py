"""`worldwright renderer`: teach the U-Net a game's art from a recording and its frames, and draw with it."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli import terminal
from api.cli.engine import READING_SHARE, RecordingFile, print_warnings
from api.cli.terminal import printable, remark
from world_record.errors import InputError

if TYPE_CHECKING:
    from renderer.learned.study import Progress

app = typer.Typer(
    help="Teach the U-Net a game's art from a recording and its frames, and draw with it.", no_args_is_help=True
)


@app.command()
def train(
    recording: RecordingFile,
    frames: Annotated[Path, typer.Argument(help="A folder of pictures of the whole map, named EPISODE_TICK.png.")],
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The folder for the look.")],
    minutes: Annotated[float, typer.Option(help="Of training, counting what a resumed checkpoint has had.")] = 3,
    cell: Annotated[int | None, typer.Option(min=1, help="Pixels to a cell's side, for a game without a map.")] = None,
    resume: Annotated[bool, typer.Option(help="Go on from the checkpoint in DIR.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
) -> None:
    """Learn a look, and report on episodes that were held out."""
    if not 0 < minutes < math.inf:
        raise InputError(f"--minutes must be more than 0, not {minutes:g}")
    from logic_engine.recording import Recording

    source = Recording(recording)
    remark(f"Reading {printable(recording)} and its frames")

    import numpy as np
    import torch

    from renderer.learned.frames import read_frames
    from renderer.learned.study import Plan, decibels
    from renderer.learned.train_look import judge, split, train_look

    def show(progress: "Progress") -> None:
        clock = f"{progress.seconds:4.0f} s of {60 * minutes:.0f}"
        remark(f"{clock}  {progress.steps:>7,} steps  {decibels(progress.error):5.1f} dB")

    torch.set_num_threads(1)
    rng, deadline = np.random.default_rng(seed), time.monotonic() + max(30, 60 * minutes * READING_SHARE)
    lessons, held_out = split(list(read_frames(source, frames, cell, lambda: time.monotonic() > deadline)), rng)
    print_warnings(source)
    remark(f"Learning from {len(lessons):,} frames, with {len(held_out):,} held out")
    out.mkdir(parents=True, exist_ok=True)
    plan = Plan(minutes, out / "look_checkpoint.safetensors", resume, on_progress=show)
    shape, network = train_look(source.schema, lessons, out, plan, rng)
    if held_out:
        count, overall, on_entities = judge(shape, network, held_out)
        entities = f", and {on_entities:.1f} dB on entities' cells" if on_entities else ""
        print(f"PSNR on {count:,} held-out frames: {overall:.1f} dB{entities}")
    else:
        remark("There are too few frames to hold any out.")
    remark(f"The look is in {printable(out)}")


@app.command()
def draw(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `train` wrote.")],
    recording: RecordingFile,
    out: Annotated[Path, typer.Option(metavar="FRAMES", file_okay=False, help="The folder for the pictures.")],
) -> None:
    """Draw each tick line of a recording, as EPISODE_TICK.png."""
    import torch

    from logic_engine.recording import Recording
    from renderer.learned.frames import frame_name
    from renderer.learned.look import Look

    torch.set_num_threads(1)
    look = Look.load(folder)
    source = Recording(recording, look.shape.game)
    lines = list(source)  # a bad file draws nothing
    print_warnings(source)
    out.mkdir(parents=True, exist_ok=True)
    with terminal.counting("Drawing", len(lines)) as count:
        for done, line in enumerate(lines, 1):
            look.draw(line.state).save(out / f"{frame_name(line)}.png")
            count(done)
    remark(f"Drew {len(lines):,} frames into {printable(out)}")
