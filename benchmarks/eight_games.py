"""Trains one Logic Engine and one U-Net on each of the eight games, from files alone, and scores them on another seed.

python -m benchmarks.eight_games [GAME ...] [--work DIR] [--engine-minutes M] [--renderer-minutes M]

Minutes are of processor time, on one core. What the work folder holds already is not trained again.
"""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch

from examples.games import GAMES, record
from logic_engine.learned import LearnedEngine
from logic_engine.lessons import read_lessons
from logic_engine.recording import Name, Recording
from logic_engine.schema import Schema
from logic_engine.training import Report, TrainingPlan, evaluate, train
from logic_engine.training.run import REPORT_FILE
from renderer.learned import weights
from renderer.learned.frames import Shown, read_frames
from renderer.learned.look import LOOK_FILE, LookShape
from renderer.learned.study import Plan
from renderer.learned.train_look import judge, train_look
from renderer.learned.unet import UNet

LESSON_TICKS = {"world": 4_000, "rooms": 40_000, "warehouse": 10_000}
MINUTES = {"world": (3, 2), "snake": (3, 0.5), "tanks": (3, 0.5)}
USUAL_MINUTES = 1, 0.5
"""For the engine, and for the U-Net."""
USUAL_LESSON_TICKS, TEST_TICKS = 20_000, 3_000
FILMED_TICKS, TICKS_A_FRAME = 6_000, 7
HEADER = (
    "game", "records exact", "of those that change", "ticks to the first divergence", "minutes", "PSNR", "on entities",
    "minutes",
)  # fmt: skip


def recorded(game: str, folder: Path, name: str, ticks: int, seed: int, frames: Path | None = None) -> Path:
    if not (path := folder / f"{name}.jsonl").exists():
        record(game, folder / "unfinished", ticks, seed, frames, TICKS_A_FRAME)
        (folder / "unfinished").replace(path)
    return path


def engine_columns(game: str, folder: Path, minutes: float) -> list[str]:
    if not (folder / "engine" / REPORT_FILE).exists():
        source = Recording(recorded(game, folder, "lessons", LESSON_TICKS.get(game, USUAL_LESSON_TICKS), seed=0))
        plan = TrainingPlan(minutes, listing_matters=True, clock=time.process_time, started=time.process_time())
        lessons, held_out = read_lessons(source, 0, float("inf"))
        train(source.schema, lessons, folder / "engine", plan, held_out)
    engine = LearnedEngine.load(folder / "engine")
    episodes: dict[Name, list[Report]] = defaultdict(list)
    for line, lesson in Recording(recorded(game, folder, "test", TEST_TICKS, seed=1)).transitions():
        episodes[line.episode].append(evaluate(engine, [lesson]))
    ticks = [tick for episode in episodes.values() for tick in episode]
    records, wrong = sum(tick.entities.records + tick.cells.records for tick in ticks), sum(map(_wrong, ticks))
    changed = [score for tick in ticks for score in (tick.changed_entities, tick.changed_cells)]
    # The engine keeps nothing between ticks, so running freely it first departs where its first single step is wrong.
    lasted = [next((at for at, tick in enumerate(each) if _wrong(tick)), len(each)) for each in episodes.values()]
    whole = sum(not any(map(_wrong, each)) for each in episodes.values())
    return [
        f"{1 - wrong / records:.3%} of {records:,}",
        f"{sum(score.right for score in changed) / sum(score.records for score in changed):.2%}",
        f"{np.median(lasted):.0f}; never in {whole} of {len(episodes)}",
        f"{json.loads((folder / 'engine' / REPORT_FILE).read_bytes())['seconds'] / 60:.1f}",
    ]


def _wrong(tick: Report) -> int:
    return sum(score.records - score.right for score in (tick.entities, tick.cells))


def renderer_columns(game: str, folder: Path, minutes: float) -> list[str]:
    if not (folder / "look" / LOOK_FILE).exists():
        (folder / "look").mkdir(exist_ok=True)
        schema, frames = filmed(game, folder, "film", FILMED_TICKS, seed=0)
        plan = Plan(minutes, folder / "look" / "checkpoint.safetensors", resume=True, clock=time.process_time)
        train_look(schema, frames, folder / "look", plan, np.random.default_rng(0))
    shape, network, seconds = weights.load(folder / "look" / LOOK_FILE, LookShape, lambda shape: UNet(shape.unet))
    _, overall, on_entities = judge(shape, network, filmed(game, folder, "test_film", TEST_TICKS, seed=1)[1])
    return [f"{overall:.1f}", f"{on_entities:.1f}", f"{seconds / 60:.1f}"]


def filmed(game: str, folder: Path, name: str, ticks: int, seed: int) -> tuple[Schema, list[Shown]]:
    source = Recording(recorded(game, folder, name, ticks, seed, frames=folder / name))
    return source.schema, list(read_frames(source, folder / name, None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", default=GAMES, metavar="GAME", help=", ".join(GAMES))
    parser.add_argument("--work", type=Path, default=Path("build/games"))
    parser.add_argument("--engine-minutes", type=float)
    parser.add_argument("--renderer-minutes", type=float)
    options = parser.parse_args()
    torch.set_num_threads(1)
    print("|", " | ".join(HEADER), "|")
    for game in options.games:
        (folder := options.work / game).mkdir(parents=True, exist_ok=True)
        engine_minutes, renderer_minutes = MINUTES.get(game, USUAL_MINUTES)
        rules = engine_columns(game, folder, options.engine_minutes or engine_minutes)
        art = renderer_columns(game, folder, options.renderer_minutes or renderer_minutes)
        print("|", " | ".join([game, *rules, *art]), "|", flush=True)


if __name__ == "__main__":
    main()
