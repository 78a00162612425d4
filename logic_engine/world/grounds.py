"""Where lessons are played: generated land, with the walls, gates, streams and bridges that a designer might add."""

from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from compiler.sources import Kept, Sources
from compiler.tile import compile_tile, tile_scene
from logic_engine.state import CellMap, GridMap, Ints, cells_of
from logic_engine.world.schema import Ground, Structure
from logic_engine.world.terrain import Cells, TileMap
from planner.planner import Planner
from world_record.features import Feature, FeatureType, Intent, WorldObject
from world_record.geometry import TILE_M, Box, Point, blend, step
from world_record.reach import reach
from world_record.recipe import Brief, Recipe

HELD_OUT_SEEDS = 1_000_000
"""Worlds from this seed up are never trained on."""
_BRIEFS = (Brief(), Brief(relief="hilly", climate="wet"), Brief(settled="dense"), Brief(relief="mountainous"))
_OBSTACLES = ("house", "tower", "barn", "well", "stall", "tree", "rock", "crate", "cart", "log", "ruin")


@dataclass(frozen=True)
class Grounds:
    """A square of a world, from (0, 0)."""

    terrain: CellMap
    side: int

    @property
    def cells(self) -> Ints:
        """[side * side, 2], row by row."""
        return cells_of((self.side, self.side))

    @property
    def layers(self) -> Cells:
        return self.terrain.read(self.cells)


def make_grounds(seed: int, tiles_a_side: int = 1) -> Grounds:
    rng, side = np.random.default_rng(seed), tiles_a_side * TILE_M
    drafts = [draft for _ in range(tiles_a_side**2) for draft in _works(rng, side)]
    sources = sources_of(Recipe(seed=seed, brief=_BRIEFS[seed % len(_BRIEFS)]), drafts)
    return Grounds(TileMap.of_tiles(lambda tx, ty: compile_tile(tile_scene(sources, (tx, ty)))), side)


def sources_of(recipe: Recipe, drafts: list[dict[str, Any]], planner: Planner | None = None) -> Sources:
    """A world that needs no database. Each draft has the fields of an object, but for its id."""
    works = _Works([WorldObject(id=f"work{rank}", rank=rank, **draft) for rank, draft in enumerate(drafts)])
    return Sources(recipe, planner or Planner(recipe), works, _Memo())


def patchwork(rng: np.random.Generator) -> Grounds:
    """Every sort of cell beside every other, since land has too few of some, such as a bridge over a cliff."""
    layers = np.array([rng.integers(len(layer), size=(TILE_M, TILE_M)) for layer in (Ground, Structure)])
    return Grounds(GridMap(layers * (rng.random((TILE_M, TILE_M)) < 0.7)), TILE_M)


def _works(rng: np.random.Generator, side: int) -> Iterator[dict[str, Any]]:
    """What a busy designer adds to one tile."""

    def somewhere() -> tuple[Point, float]:
        x, y = rng.uniform(0, side, 2).tolist()
        return (x, y), float(rng.choice([90.0 * int(rng.integers(4)), rng.uniform(0, 360)]))

    def line(kind: str, middle: Point, heading: float, length_m: float, **attributes: float) -> dict[str, Any]:
        path = (step(middle, heading, -length_m / 2), step(middle, heading, length_m / 2))
        return {"kind": kind, "at": middle, "path": path, "attributes": attributes}

    for depth_m in (2.5, 2.5, 0.5):
        width_m = rng.uniform(3, 10)
        middle, heading = somewhere()
        yield (river := line("river", middle, heading, 110, width=width_m, depth=depth_m))
        source, mouth = river["path"]
        for share in (0.3, 0.7):
            yield line("bridge", blend(source, mouth, share), heading + 90, width_m + 10, width=rng.uniform(0.8, 3.5))
    for _ in range(10):
        middle, heading = somewhere()
        yield line(str(rng.choice(["wall", "fence"])), middle, heading, rng.uniform(8, 70))
        yield {"kind": "gate", "at": middle, "attributes": {"width": rng.uniform(1, 5), "heading": heading + 90}}
    for _ in range(3):
        middle, heading = somewhere()
        length_m, half_m = rng.uniform(6, 20), rng.uniform(1.3, 2.2)
        yield from (line("wall", step(middle, heading + 90, aside), heading, length_m) for aside in (-half_m, half_m))
        yield {"kind": "pit", "at": somewhere()[0], "radius": rng.uniform(3, 7)}
    for _ in range(6):
        (x, y), heading = somewhere()
        for kind, (east, north) in zip(rng.choice(_OBSTACLES, 10), rng.normal(0, 6, (10, 2)).tolist(), strict=True):
            yield {"kind": str(kind), "at": (x + east, y + north), "attributes": {"heading": heading}}


class _Works:
    """A FeatureSource without a database."""

    def __init__(self, items: list[WorldObject]) -> None:
        self._items = {item.id: item for item in items}
        self._reaches = [(item, reach(item)) for item in items]

    def touching(self, box: Box, types: Collection[FeatureType] | None = None) -> list[Feature]:
        wanted = self._reaches if types is None or "object" in types else []
        return [item for item, boxes in wanted if any(map(box.touches, boxes))]

    def get(self, feature_id: str) -> Feature | None:
        return self._items.get(feature_id)

    def children(self, parent_id: str) -> list[Feature]:
        return []

    def objects(
        self, *, kinds: Collection[str] | None = None, named: bool = False, limit: int = 1000
    ) -> list[WorldObject]:
        return [item for item in self._items.values() if not named and (kinds is None or item.kind in kinds)][-limit:]

    def intents(self) -> list[Intent]:
        return []


class _Memo(dict[Hashable, object]):
    def remembered(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        if key not in self:
            self[key] = make()
        return cast(Kept, self[key])
