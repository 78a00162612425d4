"""What the world's renderers learn from: squares of projected state, each with the reference's picture of it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray

from renderer.learned.batches import Lessons
from renderer.learned.prefix import RECENT_FRAMES
from renderer.learned.projection import project
from renderer.learned.sketches import crowd, earlier, places
from renderer.reference import rasterise
from renderer.stage import Stage
from renderer.stage.sheet import ALIGNMENT, CELL, ZOOMS, Sheet

LESSON_WORLDS = 40
SIDE = 24
"""In cells."""
SQUARES_A_PLACE = dict(zip(ZOOMS, (7, 10, 9, 4, 3), strict=True))
MOST_CREATURES = dict(zip(ZOOMS, (60, 30, 16, 7, 3), strict=True))


def world_lessons(seed: int, folder: Path) -> Lessons:
    """Made once, and then kept in the folder."""
    if not (path := folder / f"{seed}.safetensors").exists():
        folder.mkdir(parents=True, exist_ok=True)
        made = Lessons(*(torch.from_numpy(np.stack(column)) for column in zip(*_squares(seed), strict=True)))
        safetensors.torch.save_file(made._asdict(), path.with_suffix(".partial"))
        path.with_suffix(".partial").replace(path)
    return Lessons(**safetensors.torch.load_file(path))


def _squares(seed: int) -> Iterator[tuple[NDArray[np.generic], ...]]:
    rng = np.random.default_rng(seed)
    for scenery, sights in places(seed, rng):
        for level, zoom in enumerate(ZOOMS):
            cell_m = CELL / zoom
            for _ in range(SQUARES_A_PLACE[zoom]):
                low, high = np.array(scenery.box[:2]) / cell_m + ALIGNMENT, np.array(scenery.box[2:]) / cell_m - SIDE
                corner = rng.uniform(low, high)
                if sights and rng.random() < 0.55:
                    corner = np.clip(
                        np.array(sights[rng.integers(len(sights))]) / cell_m - rng.uniform(0, SIDE, 2), low, high
                    )
                west, south = (corner // ALIGNMENT * ALIGNMENT).astype(int).tolist()
                sheet, tick = Sheet(zoom, west, south, SIDE, SIDE), int(rng.integers(1_000))
                creatures = crowd(sheet.box, round(MOST_CREATURES[zoom] * rng.random() ** 1.5), rng)
                stages = [Stage(scenery, earlier(creatures, back), tick - back) for back in range(1 + RECENT_FRAMES)]
                pixels = np.stack([rasterise(stage, sheet) for stage in stages])
                yield project(stages[0], sheet).astype(np.float16), np.array([level, west, south]), pixels
