"""Where a feature can change a tile. The one answer drives the store's index, recompiling and an Outcome's tiles."""

import math
from collections.abc import Callable, Iterable

from world_record.catalogue import KINDS, Family, Shape
from world_record.edits import ImportGround, LevelGround
from world_record.features import (
    Change,
    Feature,
    FeatureSource,
    Intent,
    Prefab,
    Removal,
    Stroke,
    WorldObject,
    in_rank_order,
)
from world_record.geometry import Box, Cell, path_boxes

BLEND_M = 32
"""How far past its outline a feature may matter: it can displace a generated church, and with it the church's yard."""
LEVEL_BLEND_M = 16
"""How far outside its circle levelled ground takes to meet the land."""

LANDFORM_KINDS = frozenset({"hill", "mountain", "pit"})
SETTLEMENT_KINDS = frozenset({"village", "town"})


def reach(feature: Feature) -> list[Box]:
    match feature:
        case WorldObject():
            return outline_boxes(feature, _margin_m(feature)) + ([feature.origin] if feature.origin else [])
        case Removal():
            return [feature.origin]
        case Stroke(edit=ImportGround() as imported):
            return [Box(*imported.bbox).grown(imported.blend + BLEND_M)]
        case Stroke():
            skirt_m = LEVEL_BLEND_M if isinstance(feature.edit, LevelGround) else 0
            return [Box.around(feature.edit.at, feature.edit.radius + skirt_m + BLEND_M)]
        case Intent():
            return [feature.edit.reach().grown(BLEND_M)]
        case Prefab():
            return []


def outline_boxes(item: WorldObject, margin_m: float = 0) -> list[Box]:
    if item.path:
        return path_boxes(item.path, item.size("width") / 2 + margin_m)
    return [bounds(item).grown(margin_m)]


def bounds(item: WorldObject) -> Box:
    """One box that holds the object whichever way it is turned."""
    if item.path:
        return Box.holding(item.path).grown(item.size("width") / 2)
    radius_m = item.radius or KINDS[item.kind].radius or math.hypot(item.size("width"), item.size("length")) / 2
    return Box.around(item.at, radius_m)


def origin_of(item: WorldObject) -> Box:
    """What a generated object's `origin` is: all that changes when it is left out."""
    return bounds(item).grown(_margin_m(item))


def stands_as_generated(item: WorldObject) -> bool:
    """Whether it is a generated object, pinned or not, that has not been moved."""
    return item.origin is not None and math.dist(item.origin.centre, bounds(item).centre) < 0.01


def tiles_reached(feature: Feature) -> set[Cell]:
    return {tile for box in reach(feature) for tile in box.cells()}


def tiles_changed(changes: Iterable[Change], source: FeatureSource) -> set[Cell]:
    """Every tile whose digest the changes can alter. `source` is the world after them."""
    changed = [side for change in changes for side in change if side is not None and not is_creature(side)]
    resting = _closure(changed, lambda lower: _resting_on(lower, source))
    return {tile for feature in (*changed, *resting) for tile in tiles_reached(feature)}


def supports(item: WorldObject, source: FeatureSource) -> list[Feature]:
    """The stored features from which an object's levels are measured, in order of rank."""
    return in_rank_order(_closure([item], lambda upper: _beneath(upper, source)))


def is_creature(feature: Feature) -> bool:
    return isinstance(feature, WorldObject) and feature.family == "creature"


def is_landform(feature: Feature) -> bool:
    return isinstance(feature, Stroke) or (isinstance(feature, WorldObject) and feature.kind in LANDFORM_KINDS)


def is_water(feature: Feature) -> bool:
    return _looks_like(feature, "water", "line") or _looks_like(feature, "water", "area")


def is_deck(feature: Feature) -> bool:
    return _looks_like(feature, "deck", "line")


def is_road(feature: Feature) -> bool:
    return _looks_like(feature, "track", "line")


def takes_its_level_from_the_ground(feature: Feature) -> bool:
    """A change under one end of such an object can alter all of it. BLEND_M covers that for a small building."""
    if not isinstance(feature, WorldObject):
        return False
    if "building" in KINDS[feature.kind].groups:
        return math.hypot(feature.size("width"), feature.size("length")) > 1.5 * BLEND_M
    return is_water(feature) or is_deck(feature) or feature.kind in SETTLEMENT_KINDS


def _looks_like(feature: Feature, shape: Shape, family: Family) -> bool:
    """A kind acts as it looks, so that a team's own canal holds water and its gangway can be walked."""
    return isinstance(feature, WorldObject) and KINDS[feature.kind].look.shape == shape and feature.family == family


def _margin_m(item: WorldObject) -> float:
    return 0 if is_creature(item) else BLEND_M


def _rests_on(upper: Feature, lower: Feature) -> bool:
    if not (isinstance(upper, WorldObject) and takes_its_level_from_the_ground(upper)):
        return False
    # Water and streets keep to the ground that they were made on; decks and floors follow it as it changes.
    if is_water(upper):
        bears = is_landform(lower) and lower.rank < upper.rank
    elif upper.kind in SETTLEMENT_KINDS:
        bears = (is_landform(lower) or is_water(lower)) and lower.rank < upper.rank
    else:
        bears = is_landform(lower) or (is_deck(upper) and is_water(lower))
    return (bears or isinstance(lower, Intent)) and _meet(upper, lower)


def _beneath(upper: Feature, source: FeatureSource) -> list[Feature]:
    if not takes_its_level_from_the_ground(upper):
        return []
    return [lower for lower in source.touching(hull(reach(upper))) if _rests_on(upper, lower)]


def _resting_on(lower: Feature, source: FeatureSource) -> list[Feature]:
    if not (is_landform(lower) or is_water(lower) or isinstance(lower, Intent)):
        return []
    return [upper for upper in source.touching(hull(reach(lower)), ["object"]) if _rests_on(upper, lower)]


def _closure(start: Iterable[Feature], neighbours: Callable[[Feature], list[Feature]]) -> list[Feature]:
    found: dict[str, Feature] = {}
    waiting = list(start)
    while waiting:
        new = [feature for feature in neighbours(waiting.pop()) if feature.id not in found]
        found.update((feature.id, feature) for feature in new)
        waiting += new
    return list(found.values())


def hull(boxes: Iterable[Box]) -> Box:
    return Box.holding(corner for box in boxes for corner in (box[:2], box[2:]))


def _meet(first: Feature, second: Feature) -> bool:
    others = reach(second)
    return any(box.touches(other) for box in reach(first) for other in others)
