"""Places that are several: "by each house", "at both ends of the bridge", "on either side of the road"."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from assistant.decision import Action
from assistant.grounding.anchors import Anchor
from assistant.grounding.mentions import mention_of
from assistant.grounding.outlines import advance
from assistant.grounding.places import met_at
from assistant.grounding.references import resolve_place
from assistant.grounding.scene import Scene, refuse
from world_record.features import WorldObject
from world_record.geometry import Point, heading_to, project_on_path, step, walk_path

MOST_PLACES = 100
ONLOOKER_M = 30
GATEPOST_TURN = 55
"""From straight out of a gate to where one stands beside it, clear of its wall."""

_PARTS = re.compile(r"(?:each|both|either) (?P<part>end|side|bank)s?(?: of (?P<whole>.+))?", re.IGNORECASE)
_EACH = re.compile(r"(?:each|every) ", re.IGNORECASE)
_THIS_ONE = "the one in hand"


def at_each_place(scene: Scene, action: Action, make: Callable[[Scene, Action], None]) -> None:
    """Makes what the action asks for once for each place. Afterwards "them" is all of that."""
    places = action.having("place")
    place = places[0] if len(places) == 1 and places[0].choice not in ("between", "through", "from") else None
    if place is None or not (_PARTS.fullmatch(place.phrase) or _EACH.match(place.phrase)):
        make(scene, action)
        return
    parts, mention = _PARTS.fullmatch(place.phrase), mention_of(action, place)
    items = resolve_place(scene, replace(mention, phrase=parts["whole"] or "it") if parts else mention)
    if len(items) > MOST_PLACES:
        raise refuse(f"That is {len(items):,} places, and I can do {MOST_PLACES} at once. Say which, or where.")
    unplaced, made = action.without("place", "which"), list[str]()
    there = unplaced.plus("place", _THIS_ONE, place.choice if not parts or place.choice == "along" else "near")
    for item in items:
        if parts and parts["part"].lower() == "end" and item.path:
            for x, y in sorted((item.path[0], item.path[-1]), key=partial(math.dist, scene.designer)):
                make(scene, unplaced.plus("place", f"{x:.2f}, {y:.2f}", "near"))
                made += scene.focus
            continue
        for cursor, position in _either_side(scene, item) if parts else [(scene.pointer, scene.designer)]:
            with _seen_from(scene, item, cursor, position):
                make(scene, there)
            made += scene.focus
    scene.focus = tuple(made)


def _either_side(scene: Scene, item: WorldObject) -> list[tuple[Point, Point]]:
    """A cursor and a position on each side: of a line's course, or to the left and right as the designer looks."""
    middle, anchor = met_at(scene, Anchor.of(item)), Anchor.of(item)
    if item.path:
        ahead, turn = walk_path(item.path, project_on_path(middle, item.path)[1])[1], 90
    elif item.kind == "gate":
        ahead, turn = item.attributes.get("heading", 0), GATEPOST_TURN
        ahead += 180 * (advance(item.at, scene.designer, ahead) < 0)
    else:
        ahead, turn = heading_to(scene.designer, middle), 90
    return [
        (step(middle, heading, anchor.radius_m + 1), step(middle, heading, anchor.radius_m + ONLOOKER_M))
        for heading in (ahead - turn, ahead + turn)
    ]


@contextmanager
def _seen_from(scene: Scene, item: WorldObject, cursor: Point, position: Point) -> Iterator[None]:
    context, chosen = scene.context, scene.chosen
    scene.context = context.model_copy(update={"cursor": cursor, "position": position})
    scene.chosen = chosen | {_THIS_ONE: (item.id,)}
    try:
        yield
    finally:
        scene.context, scene.chosen = context, chosen
