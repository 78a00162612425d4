"""Where water goes: the nodes of a jittered hexagonal lattice, each draining to a lower neighbour on the smooth base.

Every step is downhill, so a river cannot climb or loop, and it ends in the sea or in a hollow that holds a lake.
The lattice's edges never cross, so neither do rivers.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from planner.chance import derive
from planner.climate import rainfall
from planner.noise import white
from planner.relief import Nature, base
from world_record.geometry import Box, Cell, Point

SPACING_M = 500
ROW_M = SPACING_M * 0.866
JITTER_M = 105
NEIGHBOURS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
OPEN_SEA_M = -10
"""Valleys run on under the sea to this depth, which opens each estuary to deep water."""
AVERAGE_RAIN = 10
RIVER_FLOW = 5 * AVERAGE_RAIN
FULL_FLOW = 180 * AVERAGE_RAIN
"""Flow is counted no further than this, which bounds the work and still never lets it fall downstream."""
_BLOCK = 12


class Node(NamedTuple):
    at: Point
    height_m: float
    mountains: float
    rain: int
    receiver: Cell | None
    """None in the open sea and in a hollow."""


@lru_cache(maxsize=4096)
def node(nature: Nature, cell: Cell) -> Node:
    block_x, column = divmod(cell[0], _BLOCK)
    block_y, row = divmod(cell[1], _BLOCK)
    return _block(nature, block_x, block_y)[row * _BLOCK + column]


def donors(nature: Nature, cell: Cell) -> list[Cell]:
    around = ((cell[0] + dx, cell[1] + dy) for dx, dy in NEIGHBOURS)
    return [neighbour for neighbour in around if node(nature, neighbour).receiver == cell]


@lru_cache(maxsize=4096)
def flow(nature: Nature, cell: Cell) -> int:
    """The rain of all the land that drains through a node."""
    total = node(nature, cell).rain
    for donor in donors(nature, cell):
        total += flow(nature, donor)
        if total >= FULL_FLOW:
            return FULL_FLOW
    return total


@lru_cache(maxsize=2048)
def main_donor(nature: Nature, cell: Cell) -> Cell | None:
    """The node upstream on the same river, rather than on a tributary; None at a river's source."""
    largest = max(donors(nature, cell), key=lambda donor: flow(nature, donor), default=None)
    return largest if largest is not None and flow(nature, largest) >= RIVER_FLOW else None


def cells_in(nature: Nature, box: Box) -> Iterator[Cell]:
    """Every node that may lie in the box, in one fixed order."""
    x0, y0, x1, y1 = box.grown(JITTER_M)
    east_m, north_m = nature.shift
    for row in range(math.ceil((y0 + north_m) / ROW_M), math.floor((y1 + north_m) / ROW_M) + 1):
        first, last = (x0 + east_m) / SPACING_M - row / 2, (x1 + east_m) / SPACING_M - row / 2
        yield from ((column, row) for column in range(math.ceil(first), math.floor(last) + 1))


@lru_cache(maxsize=64)
def _block(nature: Nature, block_x: int, block_y: int) -> list[Node]:
    span = np.arange(-1, _BLOCK + 1)
    columns, rows = (grid.ravel() for grid in np.meshgrid(span + block_x * _BLOCK, span + block_y * _BLOCK))
    east, north, pull = (white(derive(nature.seed, "lattice", part), columns, rows) for part in range(3))
    xs = (columns + rows / 2) * SPACING_M + (2 * east - 1) * JITTER_M - nature.shift[0]
    ys = rows * ROW_M + (2 * north - 1) * JITTER_M - nature.shift[1]
    height_m, mountains = base(nature, xs, ys)
    wetness = np.clip(2 * rainfall(nature, xs, ys), 0.4, 1.3)
    rain = np.rint(AVERAGE_RAIN * nature.landform.runoff * wetness).astype(int)

    own = np.arange(xs.size).reshape(span.size, span.size)[1:-1, 1:-1].ravel()
    around = own[:, None] + np.array([dx + dy * span.size for dx, dy in NEIGHBOURS])
    # On a smooth slope steepest descent gives parallel streams. Nodes that pull harder gather them into trees.
    appeal = (height_m[own, None] - height_m[around]) * (0.35 + pull[around] ** 2)
    lowest = around[np.arange(own.size), appeal.argmax(axis=1)]
    drains = (appeal.max(axis=1) > 0) & (height_m[own] > OPEN_SEA_M)
    return [
        Node(
            (float(xs[index]), float(ys[index])),
            float(height_m[index]),
            float(mountains[index]),
            int(rain[index]),
            (int(columns[target]), int(rows[target])) if has_outlet else None,
        )
        for index, target, has_outlet in zip(own, lowest, drains, strict=True)
    ]
