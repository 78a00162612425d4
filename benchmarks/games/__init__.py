"""Small games that reach the Logic Engine only through the recording format.

Each module has a `SCHEMA`, and an `episode(rng)` that yields tick lines without `episode` and `tick`.
"""

import importlib
import json
import random
from itertools import count
from pathlib import Path

GAMES = ("snake", "warehouse", "factory", "farm", "hunt", "bombs", "forage", "convoy")


def record(game: str, path: Path, ticks: int, seed: int) -> None:
    module, rng = importlib.import_module(f"{__name__}.{game}"), random.Random(seed)
    lines = (
        {"episode": episode, "tick": tick, **line}
        for episode in count()
        for tick, line in enumerate(module.episode(rng))
    )
    with path.open("w", encoding="utf-8") as file:
        print(json.dumps({"schema": module.SCHEMA}), file=file)
        for _, line in zip(range(ticks), lines, strict=False):
            print(json.dumps(line), file=file)
