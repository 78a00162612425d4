"""What a place is counted from: a point, some objects, or one part of an object."""

import math
import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import shapely

from assistant.decision import Action, Argument
from assistant.grounding.mentions import mention_of
from assistant.grounding.outlines import advance, enclosing_circle, heading_of, nearest_point, radius_of
from assistant.grounding.points import is_designer, read_point
from assistant.grounding.references import resolve_place
from assistant.grounding.scene import HaltError, Scene
from assistant.grounding.sketches import DRAWN, Sketch
from assistant.grounding.water import nearest_water
from assistant.phrases.nouns import read_noun
from world_record.features import WorldObject
from world_record.geometry import Box, Point, heading_to, step

WATER_SEARCH_M = 300
SEA_SEARCH_M = 1_500
JUNCTION_SEARCH_M = 600
_WATERSIDE = re.compile(r"\b(waters?|shore|shoreline|bank|riverbank|riverside|lakeside|waterfront|ford)\b")
_SEASIDE = re.compile(r"\b(sea|ocean|coast|coastline|beach|seaside|bay)\b")
_JUNCTION = re.compile(r"\b(crossroads?|junction|intersection|fork)\b")
_THAT_SPOT = re.compile(
    r"^(there|it|its|their|them)$|\b(its|their|same|that) (old )?(place|spot|shore)|^where (it|they|the)"
)
_PART = re.compile(
    r"(?:the |its )?(?:(?P<way>(?!this|that)\w+?)(?:ern)? )?"
    r"(?P<part>end|start|beginning|middle|centre|center|heart|edge|side|corner|base|foot|door|doorstep|entrance)"
    r"(?: of (?P<whole>.+))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Anchor:
    at: Point
    items: tuple[WorldObject, ...] = ()
    radius_m: float = 0
    is_designer: bool = False
    sketch: Sketch | None = None
    is_a_passage: bool = False
    """The end of a bridge, which is not to be built shut."""

    @classmethod
    def of(cls, *items: WorldObject) -> "Anchor":
        centre, radius_m = enclosing_circle(items) if len(items) > 1 else (items[0].at, radius_of(items[0]))
        return cls(centre, items, radius_m)

    @property
    def item(self) -> WorldObject | None:
        return self.items[0] if len(self.items) == 1 else None

    @property
    def line(self) -> WorldObject | None:
        return self.item if self.item and self.item.path else None

    def nearest(self, point: Point) -> Point:
        return nearest_point(self.item, point) if self.item else self.at


def anchor_of(scene: Scene, action: Action, place: Argument, subject: Point | None = None) -> Anchor:
    """`subject` is where the thing to be moved or ordered stands."""
    said, mention = place.phrase.lower(), mention_of(action, place)
    if said == DRAWN and (sketch := scene.sketch):
        return _drawn(scene, sketch, is_beside=action.verb == "create" and place.choice == "along")
    if scene.spot and _THAT_SPOT.search(said):
        return Anchor(scene.spot[0], radius_m=scene.spot[1])
    if place.phrase not in scene.chosen and (point := read_point(scene, said)):
        return Anchor(point, is_designer=is_designer(said))
    part = _PART.fullmatch(place.phrase)
    try:
        whole = Anchor.of(
            *resolve_place(scene, replace(mention, phrase=part["whole"] or "it") if part else mention, subject)
        )
    except HaltError as halt:
        if halt.options or (point := _unlisted(scene, said)) is None:
            raise
        return Anchor(point)
    return part_of(scene, whole, part["part"].lower(), (part["way"] or "").lower()) if part else whole


def _drawn(scene: Scene, sketch: Sketch, *, is_beside: bool) -> Anchor:
    """Once a road follows the stroke, "lamps along this" go beside that road and not on it."""
    courses = tuple(sketch.points), tuple(reversed(sketch.points))
    built = [item for item in scene.view.stored() if item.path in courses] if is_beside else []
    return Anchor.of(built[-1]) if built else Anchor(sketch.circle[0], radius_m=sketch.circle[1], sketch=sketch)


def part_of(scene: Scene, whole: Anchor, part: str, way: str) -> Anchor:
    """ "The east end of the road", "the middle of the field"."""
    if part in ("middle", "centre", "center", "heart"):
        return Anchor(whole.at) if whole.line else whole
    heading = heading_of(way, scene.heading)
    if heading is None:
        heading = heading_to(whole.at, scene.designer) + (180 if way in ("far", "other", "opposite") else 0)
    if whole.line and whole.line.path and part in ("start", "beginning"):
        return Anchor(whole.line.path[0])
    if whole.line and whole.line.path and part == "end":
        ends, is_a_passage = (whole.line.path[0], whole.line.path[-1]), whole.line.kind == "bridge"
        if way in ("near", "far"):  # two different ends also where the designer stands level with its middle
            near, far = sorted(ends, key=lambda end: (math.dist(end, scene.designer), end))
            return Anchor(far if way == "far" else near, is_a_passage=is_a_passage)
        return Anchor(sorted(ends, key=lambda end: advance(whole.at, end, heading))[-1], is_a_passage=is_a_passage)
    return Anchor(step(whole.nearest(scene.pointer), heading, whole.radius_m + 2), radius_m=0)


def _unlisted(scene: Scene, said: str) -> Point | None:
    """Places that are no object: open water, and "this" with only bare ground under the cursor."""
    if _SEASIDE.search(said):
        return nearest_water(scene, scene.pointer, SEA_SEARCH_M, sea=True)
    if _WATERSIDE.search(said):
        return nearest_water(scene, scene.pointer, WATER_SEARCH_M)
    if _JUNCTION.search(said):
        return _nearest_junction(scene)
    noun = read_noun(said)
    is_ground = (noun.pointing and not (noun.kinds or noun.part_of)) or said in (
        "the middle",
        "the centre",
        "the center",
    )
    return scene.here() if is_ground or noun.word == "clearing" else None


def _nearest_junction(scene: Scene) -> Point | None:
    """Where one road meets another on its way, rather than end to end."""
    roads = scene.view.landmarks(Box.around(scene.pointer, JUNCTION_SEARCH_M), ["road"])
    lines = [shapely.LineString(road.path) for road in roads]
    joints = []
    for one, other in combinations(lines, 2):
        if one.distance(other) < 1:
            joint = shapely.Point(shapely.shortest_line(one, other).coords[0])
            joints += [joint] if max(joint.distance(line.boundary) for line in (one, other)) > 2 else []
    return min(((joint.x, joint.y) for joint in joints), key=partial(math.dist, scene.pointer), default=None)
