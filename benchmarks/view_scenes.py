"""Places in worlds that no renderer has learned from, with creatures that the real engine has been moving."""

import tempfile
from collections.abc import Generator
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from logic_engine.world.grounds import HELD_OUT_SEEDS
from renderer.choices import RendererName
from renderer.stage.sheet import Pixels
from world_record.catalogue import KINDS
from world_record.geometry import Box, Point
from worldwright import Studio, World

ROAMED_M = 700
CROWD, CROWD_M, TICKS = 24, 14, 45


class Scene(NamedTuple):
    world: World
    at: Point


def scenes(worlds: int, first: int = HELD_OUT_SEEDS) -> Generator[Scene]:
    """Four a world: a settlement with a crowd and a fight in it, a wood, a river, and anywhere."""
    with tempfile.TemporaryDirectory() as folder, Studio(Path(folder) / "worlds.db") as studio:
        for seed in range(first, first + worlds):
            world, rng = studio.create("unseen", seed=seed), np.random.default_rng(seed)
            places: list[Point] = []
            for kinds in (["village", "town"], ["forest"], ["river"], []):
                found = world.land().landmarks(Box.around((0, 0), ROAMED_M), kinds) if kinds else []
                middle = found[rng.integers(len(found))].at if found else rng.uniform(-ROAMED_M, ROAMED_M, 2)
                x, y = (middle + rng.uniform(-8, 8, 2)).tolist()
                places.append((x, y))
            stir(world, places[0], CROWD, CROWD_M, rng)
            world.step(TICKS)
            yield from (Scene(world, at) for at in places)


def stir(world: World, at: Point, count: int, reach_m: float, rng: np.random.Generator) -> None:
    """Adds creatures of every kind, who patrol or attack each other."""

    def somewhere() -> list[float]:
        return list((at + rng.uniform(-reach_m, reach_m, 2)).tolist())

    kinds = rng.choice([name for name, kind in KINDS.items() if kind.family == "creature"], count).tolist()
    ids = world.edit(*({"op": "create", "kind": kind, "at": somewhere()} for kind in kinds)).created
    orders: list[dict[str, Any]] = [
        {"action": "patrol", "at": somewhere()} if number % 4 else {"action": "attack", "target": ids[number - 1]}
        for number in range(count)
    ]
    changes = ({"id": each, "attributes": {"order": order}} for each, order in zip(ids, orders, strict=True))
    world.edit(*({"op": "update"} | change for change in changes))


def served(world: World, at: Point, span: float, size: int, renderer: RendererName) -> Pixels:
    """Exactly what `view.png` answers."""
    return np.asarray(Image.open(BytesIO(world.view(*at, span, size, renderer=renderer))))
