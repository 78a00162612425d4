"""Eight games that reach the Logic Engine and the U-Net only through the recording format.

Each module has a `SCHEMA`, an `episode(rng)` that yields tick lines without `episode` and `tick`, and a
`picture(layers, entities)` that draws one of them in the game's own art.
"""

import importlib
import json
import random
from itertools import count
from pathlib import Path

from examples.games.grid import Layers

GAMES = ("world", "snake", "maze", "tanks", "crates", "rooms", "foraging", "warehouse")


def record(game: str, path: Path, ticks: int, seed: int, frames: Path | None = None, every: int = 1) -> None:
    """`game` is one of GAMES, or any module's full name. `frames` is a folder for a picture of one tick in `every`."""
    module, rng = importlib.import_module(game if "." in game else f"{__name__}.{game}"), random.Random(seed)
    lines = (
        {"episode": episode, "tick": tick, **line}
        for episode in count()
        for tick, line in enumerate(module.episode(rng))
    )
    layers: Layers = {}
    if frames:
        frames.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        print(json.dumps({"schema": module.SCHEMA}), file=file)
        for number, line in zip(range(ticks), lines, strict=False):
            print(json.dumps(line), file=file)
            layers = line.get("map") or layers
            if frames and number % every == 0:
                picture = module.picture(layers, line["entities"])
                picture.save(frames / f"{line['episode']}_{line['tick']}.png", compress_level=1)
