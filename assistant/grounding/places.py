"""Turns an action's place arguments into a site in metres."""

import math
import re
from dataclasses import dataclass, replace

from assistant.decision import Action, Argument
from assistant.grounding.outlines import enclosing_circle, gap_to, heading_of, nearest_point, radius_of
from assistant.grounding.points import is_designer, read_point
from assistant.grounding.references import mention_of, resolve
from assistant.grounding.scene import HaltError, Scene, refuse
from assistant.grounding.water import bank, nearest_water
from assistant.phrases.quantities import read_distance
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Point, heading_to, path_middle, step

GAP_M = 3
"""Left between a new thing and what it stands next to."""
USUAL_DISTANCE_M = 10
FAR_M = 5_000
_WATERSIDE = re.compile(
    r"\b(water|waters|shore|shoreline|bank|riverbank|riverside|lakeside|waterfront|ford)\b", re.IGNORECASE
)
_SEASIDE = re.compile(r"\b(sea|ocean|coast|coastline|beach|seaside|bay)\b", re.IGNORECASE)
_NEXT_REGION = re.compile(r"\b(next|neighbou?ring|adjacent) (region|valley)|\bthe region$", re.IGNORECASE)


@dataclass(frozen=True)
class Anchor:
    """What a place is counted from: a point, or objects and the circle that holds them."""

    at: Point
    items: tuple[WorldObject, ...] = ()
    radius_m: float = 0
    is_designer: bool = False

    @property
    def item(self) -> WorldObject | None:
        return self.items[0] if len(self.items) == 1 else None

    @property
    def line(self) -> WorldObject | None:
        return self.item if self.item and self.item.path else None

    def nearest(self, point: Point) -> Point:
        return nearest_point(self.item, point) if self.item else self.at


@dataclass(frozen=True)
class Site:
    at: Point
    anchor: Anchor
    relation: str = "at"
    exact: bool = False
    """The designer gave the very spot, so a thing goes there even if the ground is taken."""
    heading: float | None = None
    """The direction from the anchor in which things must stay."""


def anchor_of(scene: Scene, action: Action, place: Argument) -> Anchor:
    if place.phrase not in scene.chosen and (point := read_point(scene, place.phrase)):
        return Anchor(point, is_designer=is_designer(place.phrase))
    focus = scene.focus
    try:
        items = tuple(resolve(scene, mention_of(action, place), as_place=True))
    except HaltError as halt:
        if halt.options:
            raise
        return _unlisted(scene, place.phrase, halt)
    finally:
        scene.focus = focus
    if len(items) == 1:
        return Anchor(items[0].at, items, radius_of(items[0]))
    centre, radius_m = enclosing_circle(items)
    return Anchor(centre, items, radius_m)


def _unlisted(scene: Scene, phrase: str, halt: HaltError) -> Anchor:
    """Places that are no object: open water, and "this" with only bare ground under the cursor."""
    sea = bool(_SEASIDE.search(phrase))
    if (sea or _WATERSIDE.search(phrase)) and (
        wet := nearest_water(scene, scene.pointer, 1500 if sea else 300, sea=sea)
    ):
        return Anchor(wet)
    if phrase.lower() in ("this", "that") or _NEXT_REGION.search(phrase):
        return Anchor(scene.here())
    raise halt


def locate(scene: Scene, action: Action, own_radius_m: float) -> Site:
    """Where something of that radius goes. A direction with no phrase counts from the other place, or else the designer."""
    places = action.having("place")
    bare = [place for place in places if not place.phrase and heading_of(place.choice, 0) is not None]
    anchored = [place for place in places if place.phrase]
    between = [place for place in anchored if place.choice in ("between", "from", "to")]
    if len(between) > 1 or any(place.choice == "between" for place in between):
        return _between(scene, action, between)
    if not anchored:
        return (
            _offset(scene, action, Anchor(scene.me(), is_designer=True), bare, own_radius_m) if bare else _cursor(scene)
        )
    # "here, by the river": the object says more than the cursor does, and is met at its point nearest the cursor.
    place, anchor = max(
        ((place, anchor_of(scene, action, place)) for place in anchored), key=lambda pair: bool(pair[1].items)
    )
    if heading_of(place.choice, 0) is not None:
        return _offset(scene, action, anchor, [*bare, place] if bare else [place], own_radius_m)
    if bare and place.choice not in ("shore", "along", "in", "around"):
        if _NEXT_REGION.search(place.phrase) and not action.first("distance"):
            return Site(step(anchor.at, heading_of(bare[0].choice, scene.heading) or 0, REGION_M), anchor, exact=True)
        return _offset(scene, action, anchor, bare, own_radius_m)
    side = heading_of(bare[0].choice, scene.heading) if bare else None
    return _by_relation(scene, action, place.choice, anchor, side, own_radius_m)


def _cursor(scene: Scene) -> Site:
    return Site(scene.here(), Anchor(scene.here()))


def _between(scene: Scene, action: Action, places: list[Argument]) -> Site:
    anchors = [anchor_of(scene, action, place) for place in places]
    if len(anchors) == 1:
        return Site(anchors[0].at, anchors[0], "between")
    first, second = anchors[0], anchors[-1]
    start = first.nearest(second.at)
    at = path_middle([start, second.nearest(start)])
    return Site(at, Anchor(at), "between")


def displacement(scene: Scene, action: Action, ways: list[Argument], usual_m: float) -> Point:
    """The sum of "10 m north and 5 m east"; "north east" with one distance is one way."""
    distances = [argument.phrase for argument in action.having("distance") or action.having("amount")]
    headings = [heading_of(way.choice, scene.heading) or 0.0 for way in ways]
    if len(distances) < len(headings):
        ends = [step((0, 0), heading, 1) for heading in headings]
        headings = [heading_to((0, 0), (sum(x for x, _ in ends), sum(y for _, y in ends)))]
    offset = (0.0, 0.0)
    for heading, distance in zip(headings, distances or [""], strict=False):
        offset = step(offset, heading, read_distance(distance, usual_m))
    return offset


def _offset(scene: Scene, action: Action, anchor: Anchor, ways: list[Argument], own_radius_m: float) -> Site:
    said = action.phrase("distance")
    clear_m = anchor.radius_m + own_radius_m + (GAP_M if anchor.items else 2 * GAP_M)
    far = bool(said and re.search(r"\b(far|miles|distant)\b", said)) and own_radius_m > 30
    x, y = displacement(
        scene, action, ways, FAR_M / 2.5 if far else max(clear_m, USUAL_DISTANCE_M) if said else clear_m
    )
    if anchor.items and ways[-1].choice in ("front", "behind"):  # a thing's front is the side that the designer sees
        x, y = step(
            (0, 0), heading_to(scene.designer, anchor.at) + (180 if ways[-1].choice == "front" else 0), math.hypot(x, y)
        )
    origin = anchor.at if said else anchor.nearest(scene.pointer)
    return Site(
        (origin[0] + x, origin[1] + y),
        replace(anchor, at=origin),
        ways[-1].choice,
        bool(said),
        heading_to((0, 0), (x, y)),
    )


def _by_relation(
    scene: Scene, action: Action, relation: str, anchor: Anchor, side: float | None, own_radius_m: float
) -> Site:
    item, said = anchor.item, action.phrase("distance")
    origin = anchor.nearest(scene.pointer)
    inside = relation in ("at", "to", "in", "on", "through", "along", "around", "across") and not said
    if not anchor.items and inside:
        return Site(anchor.at, anchor, relation, exact=relation in ("at", "to", "on") and not anchor.is_designer)
    if anchor.line and relation == "in" and anchor.line.path and anchor.line.path[0] == anchor.line.path[-1]:
        return Site(
            anchor.at, Anchor(anchor.at, radius_m=-GAP_M + math.dist(anchor.at, anchor.nearest(anchor.at))), "in"
        )
    if item is None and inside and relation not in ("at", "to"):
        return Site(anchor.at, anchor, relation)
    if item and inside and _holds(item, relation):
        at = step(origin, side, anchor.radius_m * 0.6) if side is not None else origin
        return Site(at, anchor, relation, exact=relation == "on" or item.kind in ("lake", "river", "pit"))
    outward = heading_to(origin, scene.designer) if math.dist(origin, scene.designer) > 0.1 else scene.heading + 90
    if anchor.line:
        origin = anchor.nearest(scene.pointer)
        outward = heading_to(origin, scene.pointer if gap_to(anchor.line, scene.pointer) > 0 else scene.designer)
    heading = side if side is not None else outward + (180 if relation == "across" else 0)
    if item and item.kind in ("lake", "river") and not said:
        shore = bank(scene, origin, heading, anchor.radius_m + 40)
        if shore is None:
            raise refuse("I can't find dry ground on that shore.")
        return Site(step(shore, heading, own_radius_m + 1.5), replace(anchor, at=origin), relation, heading=heading)
    clear_m = anchor.radius_m + own_radius_m + GAP_M
    at = step(
        origin,
        heading,
        read_distance(said, max(clear_m, USUAL_DISTANCE_M)) if said else clear_m * (3 if relation == "away" else 1),
    )
    return Site(
        at,
        replace(anchor, at=origin),
        "near" if relation in ("at", "to", "in") else relation,
        heading=heading if side is not None or anchor.line else None,
    )


def _holds(item: WorldObject, relation: str) -> bool:
    """Whether a thing so placed goes on or inside the object rather than beside it."""
    if relation in ("around", "along", "across"):
        return relation == "around" or (relation == "across" and item.family == "area" and item.kind != "lake")
    if item.kind in ("lake", "river"):
        return relation in ("in", "on")
    return item.family == "area" or relation == "on" or (relation == "in" and item.family == "line")


def elevation_at(site: Site) -> dict[str, float]:
    under = site.anchor.item
    if site.relation == "on" and under and KINDS[under.kind].solid and under.family in ("placed", "line"):
        return {"elevation": under.attributes.get("elevation", 0) + under.size("height")}
    return {}
