"""Measuring the level of a river, a lake or a deck from the ground on which it was made."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from compiler.bars import Bars, directions, subdivided
from compiler.blobs import Blob
from compiler.earthworks import Deck
from compiler.points import Points
from compiler.surface import SEA_LEVEL_M
from compiler.terrain import Terrain
from compiler.traits import planned_level_m, planned_list
from compiler.waters import Lake, River, Water
from planner.noise import Floats
from planner.portable import hypot, interp
from world_record.catalogue import KINDS
from world_record.features import WorldObject

FREEBOARD_M = 0.5
"""How far hand-made water lies below the ground beside it."""
RIVER_STEP_M = 6
LEAST_RIVER_HALF_M = 1.0
"""A narrower river would let a walker slip across between the points of the grid."""
LAKE_RIM_PERCENTILE = 20
"""A lake on a slope is held by a bank along this much of its rim, and is dug into the rest."""
CLEARANCE_M = 0.4
CAMBER_SLOPE = 0.2
DECK_STEP_M = 3
DECK_OVERLAP_M = 1.0
"""How far a deck runs on past the ends of its path, onto the bank."""
LEAST_DECK_HALF_M = 0.8

Beneath = Callable[[], Terrain]
"""The terrain under an object, which a planned one never needs."""


def measure_water(item: WorldObject, beneath: Beneath) -> Water:
    return _river(item, beneath) if item.path else _lake(item, beneath)


def measure_deck(item: WorldObject, beneath: Beneath) -> Deck:
    line, along_m = subdivided(item.path or (), DECK_STEP_M)
    level_m = planned_level_m(item) if item.kind == "bridge" else None
    z_m = _deck_heights(item, line, along_m, beneath()) if level_m is None else np.full(len(line), level_m)
    half_m = max(item.size("width") / 2, LEAST_DECK_HALF_M)
    outward = directions(line)[[0, -1]] * [[-1], [1]]
    landings = np.column_stack([line[[0, -1]], outward, [half_m, half_m], z_m[[0, -1]]])
    bends = hypot(*np.diff(line, 2, axis=0).T) > 1e-6
    joints = Bars.discs(line[1:-1, 0][bends], line[1:-1, 1][bends], half_m, z_m[1:-1][bends])
    line[[0, -1]] += DECK_OVERLAP_M * outward
    return Deck(Bars.joined([Bars.along(line, half_m, z_m, square=True), joints]), landings)


def _river(river: WorldObject, beneath: Beneath) -> River:
    half_m, depth_m = max(river.size("width") / 2, LEAST_RIVER_HALF_M), _depth_m(river)
    color = river.attributes.get("color")
    if levels := planned_list(river, "levels"):
        widths = planned_list(river, "widths")
        as_planned = widths and round(widths[len(widths) // 2], 1) == river.size("width")
        halves_m = np.maximum(np.array(widths) / 2, LEAST_RIVER_HALF_M) if as_planned else half_m
        return River(Bars.along(np.array(river.path), halves_m, np.array(levels)), depth_m, color)
    line, along_m = subdivided(river.path or (), RIVER_STEP_M)
    aside = directions(line)[:, ::-1] * [half_m, -half_m]
    highest_m = _highest_level_m(beneath(), np.vstack([line, line + aside, line - aside])).reshape(3, -1).min(axis=0)
    return River(Bars.along(line, half_m, _downhill(line, along_m, half_m, highest_m)), depth_m, color, is_drawn=True)


def _downhill(line: Floats, along_m: Floats, half_m: float, highest_m: Floats) -> Floats:
    """Levels that cut through any rise in the way, and are the same all round a loop, such as a moat."""
    touch_m = 2 * half_m + RIVER_STEP_M
    upper, lower = KDTree(line).query_pairs(touch_m, output_type="ndarray").T
    loops = along_m[lower] - along_m[upper] > 2 * touch_m
    in_a_loop = np.zeros(len(line) + 1, np.int64)
    np.add.at(in_a_loop, upper[loops], 1)
    np.add.at(in_a_loop, lower[loops], -1)
    free = np.flatnonzero(np.cumsum(in_a_loop)[:-1] == 0)
    # Each point of a loop takes the level of the first point after it.
    return np.asarray(np.minimum.accumulate(highest_m)[free[np.searchsorted(free, np.arange(len(line)))]])


def _lake(lake: WorldObject, beneath: Beneath) -> Lake:
    blob, level_m = Blob.of(lake), planned_level_m(lake)
    if level_m is None:
        level_m = float(np.percentile(_highest_level_m(beneath(), blob.outline()), LAKE_RIM_PERCENTILE))
    return Lake(blob, level_m, _depth_m(lake), lake.attributes.get("color"))


def _depth_m(water: WorldObject) -> float:
    return water.size("depth") or KINDS["river"].depth


def _highest_level_m(terrain: Terrain, places: Floats) -> Floats:
    """The level at which water would lie at each place: just under the ground, or with the water already there."""
    ground = terrain.sample(Points.of(places))
    dry_m = terrain.bedrock(ground.points).height_m - FREEBOARD_M
    return np.maximum(np.where(ground.wet, ground.level_m, dry_m), SEA_LEVEL_M)


def _deck_heights(deck: WorldObject, line: Floats, along_m: Floats, terrain: Terrain) -> Floats:
    ground = terrain.sample(Points.of(line))
    if deck.kind == "dock":
        ends_m = np.maximum(ground.height_m, ground.level_m + deck.size("height"))[[0, -1]]
        camber_m = np.zeros(len(line))
    else:
        # A bridge starts from the top of each bank, not from where the river has cut it down.
        ends_m = np.maximum(terrain.bedrock(ground.points).height_m, ground.level_m + CLEARANCE_M)[[0, -1]]
        camber_m = np.minimum(deck.size("height"), CAMBER_SLOPE * np.minimum(along_m, along_m[-1] - along_m))
    straight_m = interp(along_m, along_m[[0, -1]], ends_m)
    return np.asarray(np.maximum(straight_m + camber_m, ground.level_m + CLEARANCE_M / 2))
