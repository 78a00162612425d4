"""One version's land as creatures meet it. It only remembers answers, so no result depends on what it holds."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, TypeVar, cast

import numpy as np
from propcache.api import cached_property

from logic_engine.world import TileMap, tile_layers
from planner.noise import Mask
from world_record.catalogue import KINDS, Family
from world_record.features import FeatureSource, WorldObject
from world_record.geometry import TILE_M, Box, Cell, Point, cell_of
from worldwright.simulation.creature import Creature
from worldwright.simulation.plots import Plot, centre_of
from worldwright.streaming.land import Land

Answer = TypeVar("Answer")

ANSWERS_KEPT = 2_048
NEAR_MARGIN_M = 24
EVERY_ONE = 2**31 - 1


def kinds_of(family: Family) -> frozenset[str]:
    return frozenset(name for name, kind in KINDS.items() if kind.family == family)


class Habitat:
    """Safe to share between threads."""

    def __init__(self, land: Land, features: FeatureSource, locate_designer: Callable[[], Point | None]) -> None:
        self.land, self.features = land, features
        self.terrain = TileMap(self._layers)
        self._locate_designer = locate_designer
        self._by_tile: dict[tuple[str, Cell], Any] = {}
        self._answers: dict[Hashable, Any] = {}

    def take_over(self, earlier: "Habitat", changed: Collection[Cell]) -> None:
        """Keeps what is known of the tiles that the edits since an earlier version came nowhere near."""
        for (question, (tx, ty)), answer in earlier._by_tile.copy().items():
            if not any((tx + east, ty + north) in changed for east in (-1, 0, 1) for north in (-1, 0, 1)):
                self._by_tile[question, (tx, ty)] = answer

    @cached_property
    def designer(self) -> Point | None:
        """Where the designer stood for their last command."""
        return self._locate_designer()

    @cached_property
    def wake_areas(self) -> list[WorldObject]:
        return [area for area in self.stored("area") if area.attributes.get("awake")]

    def stored(self, family: Family) -> list[WorldObject]:
        return self.features.objects(kinds=kinds_of(family), limit=EVERY_ONE)

    def find(self, object_id: str) -> WorldObject | None:
        return _remembered(self._answers, object_id, lambda: self.land.find(object_id))

    def natives(self, tile: Cell) -> list[Creature]:
        """The creatures that the record or the generator puts in a tile, wherever they have gone since."""

        def listed() -> list[Creature]:
            touching = self.land.objects(Box.of_cell(tile), kinds_of("creature"))
            return [Creature.of(item) for item in touching if cell_of(item.at) == tile]

        return _remembered(self._by_tile, ("natives", tile), listed)

    def is_open(self, cell: Cell) -> bool:
        (tx, column), (ty, row) = divmod(cell[0], TILE_M), divmod(cell[1], TILE_M)
        return bool(self._walkable((tx, ty))[row, column])

    def plot(self, cells: Sequence[Cell], margin: int) -> Plot:
        """The ground round some cells."""
        return _stitched(cells, margin, self._walkable)

    def dry_plot(self, cells: Sequence[Cell], margin: int) -> Plot:
        """The same, with only the cells open that are clear of all water."""

        def is_dry(tile: Cell) -> Mask:
            dry = self.land.tile(*tile).water == 0
            return np.asarray(self._walkable(tile) & dry[1:, 1:] & dry[1:, :-1] & dry[:-1, 1:] & dry[:-1, :-1])

        return _stitched(cells, margin, is_dry)

    def near_way(self, start: Cell, end: Cell) -> tuple[Cell, ...] | None:
        """Within the box that holds both. A failure is remembered, since it is slow and asked about again."""
        if ("cut off", start, end) in self._answers:
            return None
        way = self.plot([start, end], NEAR_MARGIN_M).way_between(start, end)
        return _remembered(self._answers, ("cut off", start, end), lambda: None) if way is None else way

    def walk(self, start: Cell, goal: Cell) -> list[Point] | None:
        return _remembered(self._answers, (start, goal), lambda: self.land.walk(centre_of(start), centre_of(goal)))

    def _walkable(self, tile: Cell) -> Mask:
        return _remembered(self._by_tile, ("walkable", tile), lambda: self.land.tile(*tile).walkable)

    def _layers(self, tx: int, ty: int) -> Any:
        return _remembered(self._by_tile, ("layers", (tx, ty)), lambda: tile_layers(self.land.tile(tx, ty)))


def _remembered(answers: dict[Any, Any], question: Hashable, work_out: Callable[[], Answer]) -> Answer:
    try:
        return cast(Answer, answers[question])
    except KeyError:
        if len(answers) >= ANSWERS_KEPT:
            answers.clear()
    answers[question] = answer = work_out()
    return answer


def _stitched(cells: Sequence[Cell], margin: int, mask_of: Callable[[Cell], Mask]) -> Plot:
    xs, ys = zip(*cells, strict=True)
    west, south, east, north = min(xs) - margin, min(ys) - margin, max(xs) + margin + 1, max(ys) + margin + 1
    whole = np.empty((north - south, east - west), bool)
    for ty in range(south // TILE_M, (north - 1) // TILE_M + 1):
        for tx in range(west // TILE_M, (east - 1) // TILE_M + 1):
            x, y = tx * TILE_M, ty * TILE_M
            part = mask_of((tx, ty))[max(south - y, 0) : north - y, max(west - x, 0) : east - x]
            whole[max(y - south, 0) :, max(x - west, 0) :][: part.shape[0], : part.shape[1]] = part
    return Plot(west, south, whole)
