"""Where a feature can change a tile. The one answer drives the store's index, recompiling and an Outcome's tiles."""

import math

from world_record.features import Feature, Intent, Removal, Stroke, WorldObject
from world_record.geometry import REGION_M, Box, Cell, cell_of, path_boxes

BLEND_M = 16
"""How far past its outline a feature may shape the ground or clear plants."""


def reach(feature: Feature) -> list[Box]:
    match feature:
        case WorldObject():
            return outline_boxes(feature, BLEND_M) + ([feature.origin] if feature.origin else [])
        case Removal():
            return [feature.origin]
        case Stroke():
            return [Box.around(feature.edit.at, feature.edit.radius + BLEND_M)]
        case Intent():
            return [Box.of_cell(cell_of(feature.edit.at, REGION_M), REGION_M).grown(REGION_M)]


def outline_boxes(item: WorldObject, margin_m: float = 0) -> list[Box]:
    if item.path:
        return path_boxes(item.path, item.size("width") / 2 + margin_m)
    radius_m = item.radius or math.hypot(item.size("width"), item.size("length")) / 2
    return [Box.around(item.at, radius_m + margin_m)]


def tiles_reached(feature: Feature) -> set[Cell]:
    return {tile for box in reach(feature) for tile in box.cells()}
