"""Trains the engine that ships, on the exact rules.

python -m logic_engine.world.train [--minutes M] [--seed N] [--work DIR] [--resume] [--out DIR]
"""

import argparse
import shutil
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from logic_engine.learned import WEIGHTS_FILE
from logic_engine.state import Transition
from logic_engine.training import Progress, TrainingPlan, train
from logic_engine.world import WEIGHTS
from logic_engine.world.drills import Drills
from logic_engine.world.grounds import HELD_OUT_SEEDS, make_grounds, patchwork
from logic_engine.world.recordings import play
from logic_engine.world.slots import RECORD_SCHEMA

WORLDS = 10
WIDTH = 64
PLAYED_SHARE, PATCHWORK_SHARE = 0.15, 0.4


def lessons(worlds: Sequence[int], rng: np.random.Generator) -> Iterator[Transition]:
    grounds = [make_grounds(seed) for seed in worlds]
    drills, games = [Drills(ground, rng) for ground in grounds], [play(ground, 700, rng) for ground in grounds]
    patched = Drills(patchwork(rng), rng)
    while True:
        world, roll = rng.integers(len(worlds)), rng.random()
        if roll < PLAYED_SHARE:
            yield next(games[world])
        else:
            yield (patched if roll < PLAYED_SHARE + PATCHWORK_SHARE else drills[world]).lesson()


def _show(progress: Progress) -> None:
    print(f"{progress.seconds:.0f} s: {progress.records_studied:,} records, {progress.exact:.3%} exact", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=5, help="of processor time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=Path, default=Path("build/engine"), help="for the checkpoint and the report")
    parser.add_argument("--resume", action="store_true", help="go on from the checkpoint, at a gentler pace")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    *worlds, watched = rng.choice(HELD_OUT_SEEDS, WORLDS + 1, replace=False).tolist()
    held_out = list(islice(lessons([watched], rng), 60))
    pace = 0.4 if options.resume else 1
    plan = TrainingPlan(options.minutes, options.seed, WIDTH, resume=options.resume, pace=pace, clock=time.process_time)
    report = train(RECORD_SCHEMA, lessons(worlds, rng), options.work, plan, held_out, _show)
    print(f"{report.entities.right:,} of {report.entities.records:,} held-out records exact; wrong: {report.mistakes}")
    options.out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(options.work / WEIGHTS_FILE, options.out / WEIGHTS_FILE)


if __name__ == "__main__":
    main()
