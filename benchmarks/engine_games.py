"""Teaches six more small games through the command line, and scores `predict` on play from another seed.

python -m benchmarks.engine_games [GAME ...] [--minutes M] [--ticks N]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.games import TRIALS
from examples.games import record
from examples.games.grid import Entity, Line
from logic_engine.training.report import Score

ENGINE = [sys.executable, "-c", "from api.cli import main; main()", "engine"]
TEST_TICKS = 1_500


def score(lines: list[Line], predictions: Iterable[Line]) -> dict[str, Score]:
    """From the files alone. An entity is exact if its whole entry is, or if it is rightly missing."""
    scores: dict[str, Score] = defaultdict(Score)
    rows: Line = {}
    for line, following, guess in zip(lines, lines[1:], predictions, strict=False):
        rows = line.get("map") or rows
        if line["episode"] != following["episode"]:
            continue
        before, after, guessed = _by_id(line), _by_id(following), _by_id(guess)
        exact = np.array([guessed.get(name) == after.get(name) for name in before], bool)
        scores["entities"].count(exact)
        scores["that changed"].count(exact[[before[name] != after.get(name) for name in before]])
        if rows:
            maps = (rows, following.get("map") or rows, guess["map"])
            old, new, said = (np.array([layers[name] for name in rows]) for layers in maps)
            scores["cells that changed or were said to"].count(
                (said == new).all(0)[((old != new) | (old != said)).any(0)]
            )
    return scores


def _by_id(line: Line) -> dict[object, Entity]:
    return {entity["id"]: entity for entity in line["entities"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", default=TRIALS, metavar="GAME", help=", ".join(TRIALS))
    parser.add_argument("--minutes", default="5")
    parser.add_argument("--ticks", type=int, default=10_000, help="of the recording to learn from")
    options = parser.parse_args()
    for game in options.games:
        with tempfile.TemporaryDirectory() as folder:
            lessons, test = Path(folder, "lessons.jsonl"), Path(folder, "test.jsonl")
            record(f"benchmarks.games.{game}", lessons, options.ticks, seed=0)
            record(f"benchmarks.games.{game}", test, TEST_TICKS, seed=1)
            subprocess.check_output([*ENGINE, "train", str(lessons), "--out", folder, "--minutes", options.minutes])
            printed = subprocess.check_output([*ENGINE, "predict", folder, str(test)])
            _, *lines = map(json.loads, test.read_bytes().splitlines())
        scores = score(lines, map(json.loads, printed.splitlines())).items()
        shares = [f"{name} {found.share:.2%} of {found.records:,}" for name, found in scores if found.records]
        print(f"{game}: {', '.join(shares)} (target: 99% of entities)", flush=True)


if __name__ == "__main__":
    main()
