"""The engine's two map layers, read from compiled tiles."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from logic_engine.state import CellMap, Ints, cell_keys
from logic_engine.world.schema import Ground, Structure
from world_record.geometry import TILE_M

if TYPE_CHECKING:
    from compiler.tile import Tile

Layers = NDArray[np.int8]
Cells = NDArray[np.integer]
"""[..., 2]: the ground and the structure of some cells."""
Mask = NDArray[np.bool_]

SHALLOWS_FROM_M = 0.2
TILES_KEPT = 1_024


def is_passable(cells: Cells) -> Mask:
    ground, structure = cells[..., 0], cells[..., 1]
    firm = (ground == Ground.DRY) | (ground == Ground.SHALLOW)
    return np.asarray((structure == Structure.DECK) | (firm & (structure != Structure.SOLID)))


def is_waded(cells: Cells) -> Mask:
    return np.asarray((cells[..., 0] == Ground.SHALLOW) & (cells[..., 1] != Structure.DECK))


def stops_missiles(cells: Cells) -> Mask:
    ground, structure = cells[..., 0], cells[..., 1]
    return np.asarray((structure == Structure.SOLID) | ((ground == Ground.STEEP) & (structure != Structure.DECK)))


def tile_layers(tile: "Tile") -> Layers:
    """[row, column, layer], passable exactly where the tile is walkable."""
    from compiler.bars import Bars
    from compiler.points import Points
    from compiler.walkability import STEEPEST_STEP_M, WADING_DEPTH_M
    from world_record.catalogue import KINDS
    from world_record.reach import is_deck

    water = tile.water
    depth_m = np.maximum.reduce([water[:-1, :-1], water[:-1, 1:], water[1:, :-1], water[1:, 1:]])
    along, across = (np.abs(np.diff(tile.heights, axis=axis)) > STEEPEST_STEP_M for axis in (1, 0))
    steep = along[:-1] | along[1:] | across[:, :-1] | across[:, 1:]
    deep = depth_m > WADING_DEPTH_M
    ground = np.select([deep, steep, depth_m > SHALLOWS_FROM_M], [Ground.DEEP, Ground.STEEP, Ground.SHALLOW])

    things = tile.contents.things
    xs, ys = (corner * TILE_M + np.arange(0.5, TILE_M) for corner in tile.cell)
    centres = Points.grid(xs, ys)
    decks = Bars.of_lines(item for item in things if is_deck(item))
    gates = Bars.under([item for item in things if KINDS[item.kind].look.shape == "gate"])
    on_deck, in_gate = (bars.covers(centres).reshape(TILE_M, TILE_M) for bars in (decks, gates))
    structure = np.where(
        tile.walkable,
        np.select([on_deck | deep | steep, in_gate], [Structure.DECK, Structure.GATE]),
        np.where((deep | steep) & ~on_deck, Structure.NONE, Structure.SOLID),
    )
    return np.stack([ground, structure], axis=-1).astype(np.int8)


class TileMap:
    """The endless map of one version of a world. Only edits change it, and they make a new one."""

    size = None

    def __init__(self, layers_at: Callable[[int, int], Layers]) -> None:
        self.layers_at = lru_cache(TILES_KEPT)(layers_at)

    @classmethod
    def of_tiles(cls, tile_at: Callable[[int, int], "Tile"]) -> "TileMap":
        return cls(lambda tx, ty: tile_layers(tile_at(tx, ty)))

    def read(self, cells: Ints) -> Layers:
        if not len(cells):
            return np.empty((0, 2), np.int8)
        tiles = cells // TILE_M
        within = cells - tiles * TILE_M
        places = within[:, 1] * TILE_M + within[:, 0]
        # Cells come window by window, so long runs of them lie in one tile.
        keys = cell_keys(tiles)
        starts = np.flatnonzero(keys[1:] != keys[:-1]) + 1
        if not starts.size:
            return np.asarray(self.layers_at(*tiles[0].tolist()).reshape(-1, 2).take(places, axis=0))
        starts = np.append(0, starts)
        _, firsts, tile_of_run = np.unique(keys[starts], return_index=True, return_inverse=True)
        stack = np.stack([self.layers_at(*tile) for tile in tiles[starts[firsts]].tolist()])
        places += np.repeat(tile_of_run * TILE_M**2, np.diff(starts, append=len(cells)))
        return np.asarray(stack.reshape(-1, 2).take(places, axis=0))

    def with_cells(self, cells: Ints, values: Ints) -> CellMap:
        raise TypeError("the land is changed by edits, never by a tick")
