"""The planned ground, read at the nodes of a lattice and interpolated between them.

It has no detail finer than the lattice, and reading it at every metre would cost more than all the rest of a tile.
"""

import math
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from compiler.points import Codes, Indexes, Points
from planner.kernels import kernel
from planner.noise import Floats
from planner.planner import Planner
from world_record.geometry import Box

NODE_M = 4
PATCH_MARGIN_M = 28
"""Holds the middles of the buildings and the stretches of road that reach into a box."""
LARGEST_PATCH_M = 2_400
_EAST, _NORTH = np.array([[0], [1], [0], [1]]), np.array([[0], [0], [1], [1]])


class Natural(NamedTuple):
    height_m: Floats
    tree_cover: Floats
    moisture: Floats
    biome: Codes


class Relief:
    """Gives a point the same values however it is asked for. With a box, the nodes in it are read once and kept."""

    def __init__(self, planner: Planner, box: Box | None = None) -> None:
        self._planner = planner
        is_small = box is not None and max(box.x1 - box.x0, box.y1 - box.y0) <= LARGEST_PATCH_M
        self._kept = box.grown(PATCH_MARGIN_M) if box and is_small else None

    def at(self, points: Points) -> Natural:
        if points.pitch_m >= NODE_M or points.box is None:
            return self._read(points.xs, points.ys)  # a picture this coarse cannot show the difference
        columns, rows = np.floor(points.xs / NODE_M), np.floor(points.ys / NODE_M)
        if self._kept and self._kept.holds(points.box[:2]) and self._kept.holds(points.box[2:]):
            nodes, west, south, width = self._patch
            first, steps = ((rows - south) * width + columns - west).astype(np.int64), (1, width)
        else:
            cells, first = np.unique(columns + 1j * rows, return_inverse=True)
            nodes = self._read(NODE_M * (cells.real + _EAST).ravel(), NODE_M * (cells.imag + _NORTH).ravel())
            steps = (cells.size, 2 * cells.size)
        shares = points.xs / NODE_M - columns, points.ys / NODE_M - rows
        values, biome = _between_nodes(np.column_stack(nodes[:3]), nodes.biome, first, *steps, *shares)
        return Natural(values[0], values[1], values[2], biome)

    @cached_property
    def _patch(self) -> tuple[Natural, int, int, int]:
        west, south, east, north = (math.floor(edge / NODE_M) for edge in self._kept or ())
        grid = Points.grid(NODE_M * np.arange(west, east + 2.0), NODE_M * np.arange(south, north + 2.0))
        return self._read(grid.xs, grid.ys), west, south, east + 2 - west

    def _read(self, xs: Floats, ys: Floats) -> Natural:
        land = self._planner.terrain(xs, ys)
        return Natural(land.height_m.copy(), land.tree_cover.copy(), land.moisture, land.biome.copy())


@kernel
def _between_nodes(
    nodes: Floats, biomes: Codes, first: Indexes, to_east: int, to_north: int, east: Floats, north: Floats
) -> tuple[Floats, Codes]:
    """Bilinear values; and the biome that most of the weight is for, which rounds the lattice's corners off."""
    values, biome = np.empty((3, first.size)), np.empty(first.size, np.uint8)
    for i in range(first.size):
        corners = (first[i], first[i] + to_east, first[i] + to_north, first[i] + to_east + to_north)
        for layer in range(3):
            low = nodes[corners[0], layer] + (nodes[corners[1], layer] - nodes[corners[0], layer]) * east[i]
            high = nodes[corners[2], layer] + (nodes[corners[3], layer] - nodes[corners[2], layer]) * east[i]
            values[layer, i] = low + (high - low) * north[i]
        west, south, most = 1 - east[i], 1 - north[i], -1.0
        weights = (west * south, east[i] * south, west * north[i], east[i] * north[i])
        for corner in corners:
            share = 0.0
            for other in range(4):
                share += weights[other] * (biomes[corners[other]] == biomes[corner])
            if share > most:
                most, biome[i] = share, biomes[corner]
            if most > 0.5:
                break
    return values, biome
