"""Where a person can stand. A cell is 1 m square, and any two walkable cells that share a side are joined."""

from collections.abc import Sequence

import numpy as np

from compiler.bars import Bars
from compiler.flora import Plant
from compiler.points import Points
from compiler.scene import Scene
from compiler.terrain import LEAST_HALF_M
from compiler.traits import gateway_m, is_overhead
from planner.noise import Floats, Mask
from world_record.catalogue import KINDS
from world_record.features import WorldObject

WADING_DEPTH_M = 0.7
STEEPEST_STEP_M = 1.0
"""The greatest rise along one side of a cell."""
DECK_EDGE_M = 0.2
DECK_DROP_M = 1.2
"""Beside a deck that is higher than this, the ground is closed, so that nobody steps up or down there."""
TRUNK_SHARE = 0.06


def walkable(scene: Scene, plants: Sequence[Plant], centres: Points, heights_m: Floats, depths_m: Floats) -> Mask:
    """For cells, given the ground at their south-west, south-east, north-west and north-east corners as four rows."""
    south_west, south_east, north_west, north_east = heights_m
    sides = (south_east - south_west, north_east - north_west, north_west - south_west, north_east - south_east)
    free = depths_m.max(axis=0) <= WADING_DEPTH_M
    for rise_m in sides:
        free &= np.abs(rise_m) <= STEEPEST_STEP_M
    decks = Bars.joined(deck.bars for deck in scene.terrain.decks).near(centres, DECK_EDGE_M + 1.5)
    in_step = np.abs(decks.z_m - heights_m[:, decks.points].mean(axis=0)) <= DECK_DROP_M
    free[decks.points] = (decks.gap_m <= DECK_EDGE_M) | (free[decks.points] & in_step)
    solid = [item for item in scene.things if KINDS[item.kind].solid and not is_overhead(item)]
    return np.asarray(free & ~_bodies(solid, plants).covers(centres) & ~_walled(scene, solid, centres))


def _bodies(solid: Sequence[WorldObject], plants: Sequence[Plant]) -> Bars:
    """Footprints. Of a tree only the trunk, which takes the cell that it stands in however thin it is."""
    placed = [item for item in solid if item.family == "placed"]
    trees = [(*item.at, item.size("width")) for item in placed if item.kind == "tree"]
    trees += [(*plant.at, plant.width) for plant in plants if plant.kind == "tree"]
    xs, ys, crowns_m = np.array(trees).reshape(-1, 3).T
    trunks = Bars.discs(np.floor(xs) + 0.5, np.floor(ys) + 0.5, crowns_m * TRUNK_SHARE)
    xs, ys, widths_m = np.array([(*plant.at, plant.width) for plant in plants if plant.kind == "rock"]).reshape(-1, 3).T
    stones = Bars.discs(xs, ys, np.maximum(widths_m / 2, LEAST_HALF_M))
    return Bars.joined([trunks, stones, Bars.under([item for item in placed if item.kind != "tree"], LEAST_HALF_M)])


def _walled(scene: Scene, solid: Sequence[WorldObject], centres: Points) -> Mask:
    """A gate opens any wall or fence. A generated wall also opens for the roads that cross it."""
    walled = np.zeros(len(centres), bool)
    gates = [item for item in scene.things if KINDS[item.kind].look.shape == "gate"]
    xs, ys = np.array([gate.at for gate in gates]).reshape(-1, 2).T
    for wall in (item for item in solid if item.family == "line"):
        closed = Bars.of_lines([wall], LEAST_HALF_M).covers(centres)
        closed &= ~Bars.discs(xs, ys, np.array([gateway_m(gate, wall) for gate in gates])).covers(centres)
        walled |= closed & ~scene.terrain.road_bars.covers(centres) if wall.origin else closed
    return walled
