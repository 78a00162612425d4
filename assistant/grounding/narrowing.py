"""Narrows candidates by relation ("by the well") and by extreme ("the tallest")."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from assistant.grounding.outlines import (
    SIDE_TURNS,
    advance,
    enclosing_circle,
    extent,
    gap_to,
    heading_of,
    nearest_point,
)
from assistant.grounding.scene import Scene
from assistant.phrases.nouns import Noun
from world_record.features import WorldObject
from world_record.geometry import Box, Point, path_middle

NEAR_M = 30
SEARCH_M = 150
LONGEST_SEARCH_M = 1_000
_ORDERINGS = ("nearest", "farthest", "tallest", "shortest", "biggest", "smallest", "newest")


@dataclass(frozen=True)
class Limit:
    """A relation to some objects or to a point, or an extreme."""

    choice: str
    items: tuple[WorldObject, ...] = ()
    point: Point | None = None

    @property
    def anchored(self) -> bool:
        return self.choice != "except" and bool(self.items or self.point)

    def gap(self, point: Point) -> float:
        return math.dist(point, self.point) if self.point else min(gap_to(item, point) for item in self.items)

    def origin(self, seen_from: Point) -> Point:
        return self.point or nearest_point(min(self.items, key=lambda item: gap_to(item, seen_from)), seen_from)


def implied_limits(noun: Noun, limits: Sequence[Limit]) -> list[Limit]:
    """ "The tall oak" is the tallest of them."""
    if noun.several or noun.indefinite or any(limit.choice in _ORDERINGS for limit in limits):
        return []
    ends = {"height": ("shortest", "tallest")}
    return [Limit(ends.get(way, ("smallest", "biggest"))[factor > 1]) for way, factor in noun.scales.items()]


def looks_far(limits: Sequence[Limit], noun: Noun) -> bool:
    """Whether a match close by may still lose to one further off."""
    return (
        bool(limits)
        and not noun.several
        and bool({"village", "town", "lake", "hill", "mountain", "forest"} & set(noun.kinds))
    )


def search_box(limits: Sequence[Limit], within_m: float | None) -> Box | None:
    limit = next((limit for limit in limits if limit.anchored), None)
    if limit is None:
        return None
    centre, radius_m = (limit.point, 0.0) if limit.point else enclosing_circle(limit.items)
    return Box.around(centre, min(LONGEST_SEARCH_M, radius_m + (within_m or SEARCH_M)))


def narrow(
    scene: Scene, items: list[WorldObject], limits: Sequence[Limit], several: bool, within_m: float | None
) -> list[WorldObject]:
    between = [limit for limit in limits if limit.choice == "between" and limit.anchored]
    if between:
        ends = [
            point
            for limit in between
            for point in ([limit.point] if limit.point else [item.at for item in limit.items])
        ]
        middle = path_middle(ends)
        within_m = within_m or math.dist(middle, ends[0])
        spared = Limit("except", tuple(item for limit in between for item in limit.items))
        limits = [spared, Limit("near", point=middle), *(limit for limit in limits if limit not in between)]
    # Relations first, so that "the tallest tree by the well" is the tallest of those by the well.
    extremes = [limit for limit in limits if limit.choice in _ORDERINGS or not (limit.items or limit.point)]
    for limit in (limit for limit in limits if limit not in extremes):
        items = _related(
            scene, [item for item in items if item not in limit.items], limit, several or bool(extremes), within_m
        )
    for limit in extremes:
        items = _extreme(scene, [item for item in items if item not in limit.items], limit, several)
    return items


def _related(
    scene: Scene, items: list[WorldObject], limit: Limit, several: bool, within_m: float | None
) -> list[WorldObject]:
    if limit.choice == "except":
        return items

    def gap(item: WorldObject) -> float:
        return limit.gap(nearest_point(item, limit.origin(item.at)))

    heading = heading_of(limit.choice, scene.heading)
    if heading is not None:
        if limit.items and limit.choice in ("front", "behind"):
            heading += SIDE_TURNS["behind"]  # a thing's front is the side that the designer sees
        fitting = [
            item
            for item in items
            if advance(limit.origin(item.at), item.at, heading) > 0.5 * math.dist(limit.origin(item.at), item.at)
        ]
    elif limit.choice == "across" and limit.items and limit.items[0].path:
        far_side = [item for item in items if _across(limit.origin(item.at), item.at, scene.designer)]
        fitting = [item for item in items if item.path and gap(item) < NEAR_M] or far_side
    elif limit.choice in ("in", "on", "at", "from") and any(item.radius for item in limit.items):
        ids = {item.id for item in limit.items}
        return [item for item in items if item.parent in ids or (gap(item) <= 0 and item.family != "area")]
    else:
        nearest_m = min(map(gap, items), default=0.0)
        reach_m = within_m or (
            max(NEAR_M, 1.3 * nearest_m) if nearest_m < 2 * NEAR_M else NEAR_M if several else SEARCH_M
        )
        fitting = [item for item in items if gap(item) <= reach_m]
    fitting.sort(key=gap)
    return fitting if several else fitting[:1]


def _across(line: Point, point: Point, designer: Point) -> bool:
    return (point[0] - line[0]) * (designer[0] - line[0]) + (point[1] - line[1]) * (designer[1] - line[1]) < 0


def _extreme(scene: Scene, items: list[WorldObject], limit: Limit, several: bool) -> list[WorldObject]:
    def distance(item: WorldObject) -> float:
        return limit.gap(item.at) if limit.anchored else gap_to(item, scene.designer)

    heading = heading_of(limit.choice, scene.heading)
    scores: dict[str, Callable[[WorldObject], float]] = {
        "nearest": distance,
        "farthest": lambda item: -distance(item),
        "tallest": lambda item: -item.size("height"),
        "shortest": lambda item: item.size("height"),
        "biggest": lambda item: -extent(item),
        "smallest": extent,
        "newest": lambda item: -item.rank,
    }
    if heading is not None:
        ahead = [item for item in items if advance(scene.designer, item.at, heading) > 0]
        if several or limit.choice in ("front", "behind") or len(ahead) == 1:
            return ahead if several else ahead[:1]
        return sorted(items, key=lambda item: -advance(scene.designer, item.at, heading))[:1]
    score = scores.get(limit.choice, distance)
    ordered = sorted(items, key=score)
    if several:
        return [
            item
            for item in ordered
            if score is not distance or distance(item) <= max(NEAR_M, 1.3 * distance(ordered[0]))
        ]
    return [item for item in ordered if math.isclose(score(item), score(ordered[0]))]
