"""Turns an action's place arguments into a site in metres."""

import math
import re
from dataclasses import dataclass, replace

from assistant.decision import Action, Argument
from assistant.grounding.anchors import Anchor, anchor_of, part_of
from assistant.grounding.outlines import gap_to, heading_of
from assistant.grounding.scene import Scene, refuse
from assistant.grounding.sketches import Sketch
from assistant.grounding.water import bank
from assistant.phrases.quantities import read_distance, read_length
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Point, heading_to, path_length, path_middle, step

GAP_M = 3
"""Left between a new thing and what it stands next to."""
USUAL_DISTANCE_M = 10
FAR_OFF_M = 2_000
"""The step that "far to the east" multiplies, for something as big as a village; a tenth of it for anything else."""
SHORT_LINE_M = 80
"""A thing put on a line this short goes in its middle; on a longer one, nearest the cursor."""
_NEXT_REGION = re.compile(r"\b(next|neighbou?ring|adjacent) (region|valley)|\bthe region$", re.IGNORECASE)
_WITHIN = ("at", "to", "in", "on", "through", "along", "around", "across")


@dataclass(frozen=True)
class Site:
    at: Point
    anchor: Anchor
    relation: str = "at"
    exact: bool = False
    """The designer gave the very spot, so a thing goes there even if the ground is taken."""
    heading: float | None = None
    """The direction from the anchor in which things must stay."""

    @property
    def sketch(self) -> Sketch | None:
        """What was drawn, if things go on or in it rather than beside it."""
        return self.anchor.sketch if self.relation in _WITHIN else None


def directions(action: Action) -> list[Argument]:
    """The places that are a direction alone, such as "north" or "to the left"."""
    return [place for place in action.having("place") if not place.phrase and heading_of(place.choice, 0) is not None]


def locate(scene: Scene, action: Action, own_radius_m: float, subject: Point | None = None) -> Site:
    """Where something of that radius goes. A direction alone counts from the other place, or else the designer."""
    ways = directions(action)
    anchored = [(place, anchor_of(scene, action, place, subject)) for place in action.having("place") if place.phrase]
    ends = [anchor for place, anchor in anchored if place.choice in ("between", "from", "to")]
    if len(ends) > 1 or any(place.choice == "between" for place, _ in anchored):
        return _between(ends)
    if not anchored and not ways:
        return Site(scene.here(), Anchor(scene.here()))
    if not anchored:
        return _offset(scene, action, Anchor(scene.me(), is_designer=True), ways, own_radius_m)
    if any(_NEXT_REGION.search(place.phrase) for place, _ in anchored) and not action.first("distance"):
        for place, anchor in anchored:  # "the region east of here"
            if (heading := heading_of(place.choice, scene.heading)) is not None:
                return Site(step(anchor.at, heading, REGION_M), anchor, exact=True)
    # "Here, by the river": the object says more than the cursor does, and is met at its point nearest the cursor.
    place, anchor = max(anchored, key=lambda pair: (bool(pair[1].items), bool(pair[1].line)))
    if anchor.line and (others := [other for _, other in anchored if other is not anchor and other.items]):
        # "On the river near Alder": it is met at its point nearest to that, and from that side.
        there = {"cursor": others[0].at} | ({} if place.choice == "across" else {"position": others[0].at})
        scene = replace(scene, context=scene.context.model_copy(update=there))
        anchor = anchor_of(scene, action, place, others[0].at)
    if heading_of(place.choice, 0) is not None:
        return _offset(scene, action, anchor, [*ways, place], own_radius_m)
    side = heading_of(ways[0].choice, scene.heading) if ways else None
    if side is None or (anchor.items and place.choice in ("shore", "along", "in", "around")):
        return _by_relation(scene, action, place.choice, anchor, side, own_radius_m)
    if _NEXT_REGION.search(place.phrase) and not action.first("distance"):
        return Site(step(anchor.at, side, REGION_M), anchor, exact=True)
    if anchor.line and place.choice == "at" and not action.first("distance"):
        end = part_of(scene, anchor, "end", ways[0].choice)
        return Site(end.at, end)
    return _offset(scene, action, anchor, ways, own_radius_m)


def _between(ends: list[Anchor]) -> Site:
    if len(ends) == 1:
        return Site(ends[0].at, ends[0], "between")
    start = ends[0].nearest(ends[-1].at)
    middle = path_middle([start, ends[-1].nearest(start)])
    return Site(middle, Anchor(middle), "between")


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
    said, way = action.phrase("distance"), ways[-1].choice
    usual_m = anchor.radius_m + own_radius_m + (GAP_M if anchor.items else 2 * GAP_M)
    if said:
        usual_m = max(usual_m, USUAL_DISTANCE_M) * 2
        if re.search(r"\b(far|miles|distant|long way)\b", said.lower()):
            usual_m = FAR_OFF_M if own_radius_m > 30 else max(usual_m, FAR_OFF_M / 10)
    offset = displacement(scene, action, ways, usual_m)
    heading = heading_to((0, 0), offset)
    if anchor.items and way in ("front", "behind"):  # a thing's front is the side that the designer sees
        heading = heading_to(scene.designer, anchor.at) + (180 if way == "front" else 0)
    origin, is_exact = anchor.at if said else met_at(scene, anchor), read_length(said) is not None
    return Site(step(origin, heading, math.hypot(*offset)), replace(anchor, at=origin), way, is_exact, heading)


def met_at(scene: Scene, anchor: Anchor) -> Point:
    line = anchor.line
    if line and path_length(line.path or ()) <= SHORT_LINE_M and gap_to(line, scene.pointer) > 2 * GAP_M:
        return anchor.nearest(anchor.at)
    return anchor.nearest(scene.pointer)


def _by_relation(scene: Scene, action: Action, relation: str, anchor: Anchor, side: float | None, own_m: float) -> Site:
    item = anchor.item
    if relation not in _WITHIN or action.first("distance"):
        return _beside(scene, action, relation, anchor, side, own_m)
    if not anchor.items:
        return Site(anchor.at, anchor, relation, exact=relation in ("at", "to", "on") and not anchor.is_designer)
    if item is None:
        return (
            _beside(scene, action, relation, anchor, side, own_m)
            if relation in ("at", "to")
            else Site(anchor.at, anchor, relation)
        )
    if item.path and item.path[0] == item.path[-1] and relation == "in":
        return Site(item.at, Anchor(item.at, radius_m=gap_to(item, item.at)), "in")
    if not _holds(item, relation):
        return _beside(scene, action, relation, anchor, side, own_m)
    at = met_at(scene, anchor) if side is None else step(met_at(scene, anchor), side, anchor.radius_m * 0.6)
    return Site(at, anchor, relation, exact=relation == "on" or bool(item.path) or item.kind in ("lake", "pit"))


def _holds(item: WorldObject, relation: str) -> bool:
    """Whether a thing so placed goes on or inside the object rather than beside it."""
    if relation in ("around", "along"):
        return relation == "around"
    if item.kind in ("lake", "river"):
        return relation in ("in", "on")
    if item.family == "area":
        return True
    return relation == "on" or (relation == "in" and item.family == "line")


def _beside(scene: Scene, action: Action, relation: str, anchor: Anchor, side: float | None, own_m: float) -> Site:
    """On the side that was said, or else the one that the designer looks from."""
    origin, said = met_at(scene, anchor), action.phrase("distance")
    is_pointed = anchor.line and gap_to(anchor.line, scene.pointer) > 0 and relation != "across"
    viewer = scene.pointer if is_pointed else scene.designer
    if anchor.line:
        outward = heading_to(anchor.nearest(viewer), viewer)
    else:
        outward = heading_to(origin, viewer) if math.dist(origin, viewer) > 0.1 else scene.heading + 90
    heading = side if side is not None else outward + (180 if relation == "across" else 0)
    clear_m = anchor.radius_m + own_m + GAP_M
    if anchor.item and anchor.item.kind in ("lake", "river") and not said:
        shore = bank(scene, origin, heading, anchor.radius_m + 40)
        if shore is None:
            raise refuse("I can't find dry ground on that shore.")
        at = step(shore, heading, own_m + 1.5)
    elif said:
        at = step(origin, heading, read_distance(said, max(clear_m, USUAL_DISTANCE_M)))
    else:
        at = step(origin, heading, clear_m * (3 if relation == "away" else 1))
    keeps_side = side is not None or anchor.line is not None or relation == "across"
    return Site(
        at,
        replace(anchor, at=origin),
        "near" if relation in ("at", "to", "in") else relation,
        heading=heading if keeps_side else None,
    )


def elevation_at(site: Site) -> dict[str, float]:
    """The attribute that puts a thing on top of a solid one."""
    under = site.anchor.item
    if site.relation == "on" and under and KINDS[under.kind].solid and under.family == "placed":
        return {"elevation": under.attributes.get("elevation", 0) + under.size("height")}
    return {}
