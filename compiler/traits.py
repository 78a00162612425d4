"""Reading an object's attributes. Free attributes can hold anything, so each is checked as it is read."""

import math

from planner.chance import derive
from world_record.catalogue import KINDS
from world_record.features import Feature, WorldObject
from world_record.reach import SETTLEMENT_KINDS, is_water, stands_as_generated

ROUND_SHAPES = frozenset({"turret", "mill", "well", "fire", "crown", "blossom", "stone", "dome", "drum", "cone"})
WOOD_KINDS = frozenset({"forest", "park"})
AREA_KINDS = WOOD_KINDS | SETTLEMENT_KINDS | {"field"}
"""The areas that have a ground cover."""
HEADROOM_M = 2
WIDEST_GATEWAY_M = 24


def seed_of(item: WorldObject) -> int:
    """The seed of its outline and its members. A thing made again, with a `~` suffix, comes out the same."""
    return derive(0, item.id.partition("~")[0])


def number(item: WorldObject, name: str, default: float, low: float, high: float) -> float:
    value = item.attributes.get(name)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return default
    return float(min(max(value, low), high))


def planned_list(item: WorldObject, name: str) -> list[float] | None:
    """A planned line's value at each point of its path, which holds only while the line is where it was planned."""
    values = item.attributes.get(name)
    fits = isinstance(values, list | tuple) and item.path is not None and len(values) == len(item.path)
    return list(values or ()) if fits and stands_as_generated(item) else None


def planned_level_m(item: WorldObject) -> float | None:
    level = number(item, "level", math.nan, -math.inf, math.inf) if stands_as_generated(item) else math.nan
    return None if math.isnan(level) else level


def heading_of(item: WorldObject) -> float:
    return float(item.attributes.get("heading") or 0)


def radius_of(item: WorldObject) -> float:
    return item.radius or KINDS[item.kind].radius


def is_round(item: WorldObject) -> bool:
    """Round things are `width` across. One given a length of its own is laid out as an oblong."""
    return KINDS[item.kind].look.shape in ROUND_SHAPES and item.attributes.get("length") in (None, item.size("width"))


def extent_m(item: WorldObject) -> tuple[float, float]:
    """A placed object's width and length."""
    return item.size("width"), item.size("width" if is_round(item) else "length")


def gateway_m(gate: WorldObject, wall: WorldObject) -> float:
    """The radius within which a gate opens a wall: its own half width, or enough to get through a thick one."""
    return max(gate.size("width") / 2, min(wall.size("width") / 2 + 1.5, WIDEST_GATEWAY_M))


def is_park(area: WorldObject) -> bool:
    return area.kind == "park" or area.attributes.get("park") is True


def is_bare(area: WorldObject) -> bool:
    return area.attributes.get("bare") is True


def covers_ground(item: WorldObject) -> bool:
    """An untouched field amid planned farmland only names some of that land's parcels."""
    is_open_field = item.attributes == {"open_field": True} and stands_as_generated(item)
    return item.kind in AREA_KINDS and not is_open_field


def is_overhead(item: WorldObject) -> bool:
    """Whether it is raised so far that a person walks under it."""
    return number(item, "elevation", 0, 0, math.inf) >= HEADROOM_M


def is_building(item: WorldObject) -> bool:
    return "building" in KINDS[item.kind].groups and not is_overhead(item)


def is_built(feature: Feature) -> bool:
    """Whether it is a building, a prop, a wall or the like that a designer has put where it is."""
    if not isinstance(feature, WorldObject) or is_water(feature):
        return False
    return feature.family in ("placed", "line") and not stands_as_generated(feature)


def is_greenery(item: WorldObject) -> bool:
    """A plant or a stone: what the land scatters by itself."""
    return "plant" in KINDS[item.kind].groups or item.kind == "rock"


def precedence(area: WorldObject) -> tuple[int, float, str]:
    """Of two areas that overlap, the later one lies on top, and of two planned ones the smaller."""
    return area.rank, -radius_of(area), area.id
