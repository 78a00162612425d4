"""Narrows candidates by relation ("by the well") and by extreme ("the tallest")."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from assistant.grounding.outlines import advance, enclosing_circle, extent, gap_to, heading_of, nearest_point
from assistant.grounding.scene import Scene
from assistant.grounding.sketches import Sketch
from assistant.phrases.nouns import Noun
from world_record.features import WorldObject
from world_record.geometry import Box, Point, heading_to, path_middle

NEAR_M = 30
SEARCH_M = 150
LONGEST_SEARCH_M = 1_000
_ORDERINGS = ("nearest", "farthest", "tallest", "shortest", "biggest", "smallest", "newest")
_SECTOR = math.cos(math.radians(60))


@dataclass(frozen=True)
class Limit:
    """A relation to some objects or to a point, or an extreme."""

    choice: str
    items: tuple[WorldObject, ...] = ()
    point: Point | None = None
    sketch: Sketch | None = None

    @property
    def anchored(self) -> bool:
        return self.choice != "except" and bool(self.items or self.point)

    @property
    def is_extreme(self) -> bool:
        return self.choice in _ORDERINGS or not (self.items or self.point)

    def origin(self, seen_from: Point) -> Point:
        return self.point or nearest_point(min(self.items, key=lambda item: gap_to(item, seen_from)), seen_from)

    def gap(self, item: WorldObject) -> float:
        point = nearest_point(item, self.origin(item.at))
        return math.dist(point, self.point) if self.point else min(gap_to(anchor, point) for anchor in self.items)


def implied_limits(noun: Noun, limits: Sequence[Limit]) -> list[Limit]:
    """ "The tall oak" is the tallest of them."""
    if noun.several or noun.indefinite or any(limit.choice in _ORDERINGS for limit in limits):
        return []
    ends = {"height": ("shortest", "tallest")}
    return [Limit(ends.get(way, ("smallest", "biggest"))[factor > 1]) for way, factor in noun.scales.items()]


def search_box(limits: Sequence[Limit], within_m: float | None) -> Box | None:
    """Where a relation says to look. A direction or an ordering from a point says nothing of how far."""
    for limit in limits:
        if limit.sketch:
            return limit.sketch.box
        if limit.anchored and (
            within_m or limit.items or not (limit.is_extreme or heading_of(limit.choice, 0) is not None)
        ):
            centre, radius_m = (limit.point, 0.0) if limit.point else enclosing_circle(limit.items)
            return Box.around(centre, min(LONGEST_SEARCH_M, radius_m + (within_m or SEARCH_M)))
    return None


def narrow(
    scene: Scene, items: list[WorldObject], limits: Sequence[Limit], noun: Noun, within_m: float | None = None
) -> list[WorldObject]:
    items = [item for item in items if all(item not in limit.items for limit in limits)]
    relations = [limit for limit in limits if limit.anchored and not limit.is_extreme]
    extremes = [limit for limit in limits if limit.is_extreme]
    if between := [limit for limit in relations if limit.choice == "between"]:
        ends = [point for limit in between for point in [item.at for item in limit.items] or [limit.origin((0, 0))]]
        within_m = within_m or math.dist(path_middle(ends), ends[0])
        relations = [Limit("near", point=path_middle(ends)), *(limit for limit in relations if limit not in between)]
    # Relations first, so that "the tallest tree by the well" is the tallest of those by the well.
    for limit in relations:
        items = _related(scene, items, limit, within_m, noun.count or 0)
        if not (noun.several or extremes or _is_inside(limit)):
            items = items[:1]
    for limit in extremes:
        # "The three tallest" are three, but "the tallest of the three" is one.
        items = _extreme(
            scene,
            items,
            limit,
            several=noun.several and (limit.choice == noun.extreme or limit.choice not in _ORDERINGS),
        )
    return items


def _is_inside(limit: Limit) -> bool:
    is_area = any(item.radius for item in limit.items)
    return limit.sketch is not None or (limit.choice in ("in", "on", "at", "from") and is_area)


def _related(
    scene: Scene, items: list[WorldObject], limit: Limit, within_m: float | None, count: int
) -> list[WorldObject]:
    """Those that stand in the relation, nearest to its anchor first."""
    items = sorted(items, key=limit.gap)
    if limit.sketch:
        return [item for item in items if limit.sketch.holds(item, along=limit.choice == "along")]
    if _is_inside(limit):
        ids = {anchor.id for anchor in limit.items}
        return [item for item in items if item.parent in ids or (limit.gap(item) <= 0 and item.family != "area")]
    heading = heading_of(limit.choice, scene.heading)
    if limit.items and limit.choice in ("front", "behind", "across"):  # as the designer sees it
        heading = heading_to(scene.designer, limit.origin(scene.designer)) + (180 if limit.choice == "front" else 0)
        if limit.choice == "across" and (spanning := [item for item in items if item.path and limit.gap(item) < 0]):
            return spanning
    if heading is not None:
        return [item for item in items if _lies_toward(limit.origin(item.at), item.at, heading)]
    # "Near" stretches to take in a whole clump that lies a little way off.
    nearest_m = limit.gap(items[0]) if items else 0
    reach_m = within_m or (SEARCH_M if count else max(NEAR_M, min(1.6 * nearest_m, 3 * NEAR_M)))
    return [item for item in items if limit.gap(item) <= reach_m]


def _lies_toward(origin: Point, point: Point, heading: float) -> bool:
    return advance(origin, point, heading) > _SECTOR * math.dist(origin, point)


def _extreme(scene: Scene, items: list[WorldObject], limit: Limit, *, several: bool) -> list[WorldObject]:
    """The one that is most so (more if they tie), or for several, all in that order."""
    designer = scene.designer

    def distance(item: WorldObject) -> float:
        return limit.gap(item) if limit.anchored else gap_to(item, designer)

    if (heading := heading_of(limit.choice, scene.heading)) is not None:
        ahead = [item for item in items if advance(designer, item.at, heading) > 0]
        if several:
            return ahead
        if limit.choice in ("front", "behind"):
            return [item for item in ahead if _lies_toward(designer, item.at, heading)][:1] or ahead[:1]
        return sorted(items, key=lambda item: -advance(designer, item.at, heading))[:1]
    if limit.choice == "middle":  # of a few, and an odd number; otherwise the designer is asked
        if several or len(items) not in (3, 5, 7):
            return items
        return [min(items, key=lambda item: sum(math.dist(item.at, other.at) for other in items))]
    scores: dict[str, Callable[[WorldObject], float]] = {
        "farthest": lambda item: -distance(item),
        "tallest": lambda item: -item.size("height"),
        "shortest": lambda item: item.size("height"),
        "biggest": lambda item: -extent(item),
        "smallest": extent,
        "newest": lambda item: -item.rank,
    }
    score = scores.get(limit.choice, distance)
    ordered = sorted(items, key=score)
    if score is distance:  # of two equally near, either is "the nearest"
        return ordered if several else ordered[:1]
    return ordered if several else [item for item in ordered if math.isclose(score(item), score(ordered[0]))]
