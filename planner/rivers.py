"""Rivers, lakes and their valleys, drawn along the drainage lattice. They depend on the seed and the brief alone."""

from functools import lru_cache

import numpy as np

from planner.drainage import (
    JITTER_M,
    RIVER_FLOW,
    SPACING_M,
    cells_in,
    flow,
    node,
)
from planner.names import feature_name
from planner.noise import Floats
from planner.reaches import BANK_M, MOUTH_M, STRAY_M, VALLEY_SIDE_M, Reach, lake_radius_m
from planner.relief import Nature
from planner.terraces import Terrace, as_rows
from planner.things import bounds, placed
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Box, Cell

_LONGEST_EDGE_M = SPACING_M + 3 * JITTER_M
_WIDEST_FLAT_M = STRAY_M + 75
"""How far a flood plain or a lake may lie from the straight line between two nodes."""


def waters_in(nature: Nature, box: Box) -> list[WorldObject]:
    """The rivers and lakes whose bounds touch the box."""
    cells = {cell: None for region in box.cells(REGION_M) for cell, span in _spans(nature, region) if span.touches(box)}
    return [item for cell in cells for item, item_box in _bounded_waters(nature, cell) if item_box.touches(box)]


def waters(nature: Nature, cell: Cell) -> list[WorldObject]:
    """What one node of the lattice owns: its lake, then the river down to the next node."""
    return [item for item, _ in _bounded_waters(nature, cell)]


@lru_cache(maxsize=256)
def valleys(nature: Nature, region: Cell) -> Floats:
    """Every terrace that may shape a region's ground."""
    return np.vstack([as_rows([]), *(_valley(nature, cell) for cell, _ in _spans(nature, region))])


@lru_cache(maxsize=256)
def _spans(nature: Nature, region: Cell) -> list[tuple[Cell, Box]]:
    """The nodes whose valley may reach a region, each with a box that holds its water."""
    if nature.blank:
        return []
    near = Box.of_cell(region, REGION_M).grown(VALLEY_SIDE_M)
    found = []
    for cell in cells_in(nature, near.grown(_WIDEST_FLAT_M + _LONGEST_EDGE_M)):
        if flow(nature, cell) >= RIVER_FLOW:
            here = node(nature, cell)
            span = Box.holding([here.at, node(nature, here.receiver or cell).at]).grown(_WIDEST_FLAT_M)
            if span.touches(near):
                found.append((cell, span))
    return found


@lru_cache(maxsize=512)
def _bounded_waters(nature: Nature, cell: Cell) -> list[tuple[WorldObject, Box]]:
    here = node(nature, cell)
    objects = []
    if radius_m := lake_radius_m(nature, cell):
        name, level_m = feature_name("lake", nature.seed, cell), round(max(here.height_m, 0), 2)
        objects.append(placed("lake", cell, here.at, name, radius_m, level=level_m, depth=round(3 + radius_m / 30, 1)))
    if here.receiver and flow(nature, cell) >= RIVER_FLOW and here.height_m > MOUTH_M:
        objects.append(Reach(nature, cell, here.receiver).river())
    return [(item, bounds(item)) for item in objects]


@lru_cache(maxsize=1024)
def _valley(nature: Nature, cell: Cell) -> Floats:
    here = node(nature, cell)
    terraces = Reach(nature, cell, here.receiver).valley() if here.receiver else []
    if radius_m := lake_radius_m(nature, cell):
        floor_m = here.height_m + BANK_M
        terraces.append(Terrace(*here.at, *here.at, floor_m, floor_m, radius_m, radius_m, VALLEY_SIDE_M))
    return as_rows(terraces)
