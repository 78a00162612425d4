"""Which generated buildings, inhabitants and garden trees give way to the other things around them."""

from collections.abc import Sequence

from compiler.outlines import Obstacles, footprints
from compiler.traits import AREA_KINDS, is_built, is_greenery, is_overhead, precedence, radius_of
from world_record.catalogue import KINDS
from world_record.features import Feature, WorldObject
from world_record.reach import SETTLEMENT_KINDS, is_deck, is_landform, is_road, is_water

CLEARANCE_M = 0.4
LONGEST_PROBE_M = 22
"""A building with a longer diagonal, such as a castle, gives way only to what covers its middle. Otherwise an edit at
one corner would change the ground at the other, beyond the edit's reach."""
CASTLE_PROBE_M = 6
SMALL_M2 = 10
"""Anything smaller can be put on or in a building without displacing it."""


def standing(generated: Sequence[WorldObject], others: Sequence[WorldObject]) -> list[WorldObject]:
    """Those of the generated, placed objects that none of the others displaces. Members of one area never do."""
    areas = {other.id: other for other in others if other.family == "area"}
    parents = {item.parent for item in generated}
    # Inside one settlement, as most tiles with members are, there is often nothing else to test against.
    kin = parents - {None} if len(parents) == 1 else set()
    strangers = [other for other in others if _takes_ground(other) and kin.isdisjoint((other.parent, other.id))]
    if not (generated and strangers):
        return list(generated)
    obstacles = Obstacles(strangers)
    hits = obstacles.hits(footprints(generated, LONGEST_PROBE_M, CASTLE_PROBE_M), CLEARANCE_M).T.tolist()
    pairs = ((obstacles.items[hit], generated[index]) for hit, index in hits)
    displaced = {item.id for obstacle, item in pairs if _displaces(obstacle, item, areas.get(item.parent or ""))}
    return [item for item in generated if item.id not in displaced]


def may_displace(feature: Feature) -> bool:
    """Whether it could make a generated building give way. A landform can, by letting the sea in."""
    if isinstance(feature, WorldObject) and feature.family == "placed":
        return _takes_ground(feature) and _is_bulky(feature)
    return is_landform(feature) or (isinstance(feature, WorldObject) and _takes_ground(feature))


def _is_bulky(item: WorldObject) -> bool:
    return item.size("width") * item.size("length") >= SMALL_M2 and not is_greenery(item)


def _takes_ground(item: WorldObject) -> bool:
    if item.family == "area":
        return item.kind in AREA_KINDS or item.kind == "pit" or is_water(item)
    return item.family != "creature" and not is_overhead(item)


def _displaces(obstacle: WorldObject, item: WorldObject, home: WorldObject | None) -> bool:
    if item.parent is not None and item.parent in (obstacle.parent, obstacle.id):
        return False
    if is_water(obstacle) or obstacle.kind == "pit":
        return True
    if obstacle.family == "area":
        # A park or a field is cut out of a town, but a wood planted over all of it leaves the houses standing.
        fits = obstacle.kind in SETTLEMENT_KINDS or (home is not None and radius_of(obstacle) < radius_of(home))
        return fits and obstacle.parent is None and (home is None or precedence(obstacle) > precedence(home))
    if item.family == "creature" and is_built(obstacle):
        return False  # it steps aside when it wakes, as one made by hand does
    if obstacle.family == "line":
        passable = is_road(obstacle) or is_deck(obstacle)
        in_a_square = item.kind == "well" and home is not None  # whose paving carries a road round it
        return not (passable and (in_a_square or item.family == "creature" or not KINDS[item.kind].solid))
    if item.family == "creature" or is_greenery(item):
        return KINDS[obstacle.kind].solid and not (obstacle.origin and is_greenery(obstacle))
    return _is_bulky(obstacle)
