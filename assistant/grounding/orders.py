"""Orders to creatures, stored as their `order` attribute."""

import math
from collections.abc import Sequence
from typing import Any

from assistant import wording
from assistant.decision import Action
from assistant.grounding import moving, search
from assistant.grounding.anchors import Anchor, anchor_of
from assistant.grounding.outlines import gap_to, heading_of, tidy
from assistant.grounding.places import directions, displacement, locate
from assistant.grounding.pronouns import is_pronoun, someone_else
from assistant.grounding.references import ask_which, targets
from assistant.grounding.scene import Scene, ask, refuse
from assistant.grounding.sketches import DRAWN
from assistant.phrases.nouns import read_noun
from world_record.attributes import DESIGNER, Attributes, Order
from world_record.edits import Update
from world_record.features import WorldObject
from world_record.geometry import Point, step
from world_record.reach import is_deck

BEAT_M = 6
"""How far from a thing a patrol around it walks."""
USUAL_WALK_M = 20
MOST_STOPS = 20
MOST_CHECKED = 3
CHECKED_M = 600
"""For a few creatures and a short way, the reply says at once if there is no way."""
_UNSAID = "whoever is ordered"
_ABOUT_SOMEONE = ("follow", "attack", "flee")


def order(scene: Scene, action: Action) -> None:
    said = action.having("target")
    # "Attack the wolf", said to a selected guard, names whom and not who.
    addressed = len(said) == 2 or (len(said) == 1 and _addressed(scene) and action.verb in ("go_to", "attack", "guard"))
    if addressed and not action.first("place") and action.verb in (*_ABOUT_SOMEONE, "guard", "go_to"):
        action = action.recast(said[-1], "place", "at")
    ordered = _ordered(scene, action)
    creatures = [item for item in ordered if item.family == "creature"]
    if creatures:
        _give(scene, action, creatures)
    elif action.verb == "go_to":
        moving.move(scene, action)
    else:
        raise refuse(f"Only creatures take orders, and {wording.the(ordered[0])} is not one.")


def _give(scene: Scene, action: Action, creatures: list[WorldObject]) -> None:
    living = [creature for creature in creatures if creature.attributes.get("health") != 0]
    if not living:
        raise refuse(wording.sentence(f"{wording.the(creatures[0])} is dead, and takes no orders until given health"))
    orders = [(each, _in_sequence(scene, each, _order_for(scene, action, each))) for each in living]
    scene.apply([Update(id=creature.id, attributes=Attributes(order=its)) for creature, its in orders])
    for creature, its in orders if len(orders) <= MOST_CHECKED else ():
        target = scene.view.find(its.target) if its.target else None
        if its.at and _is_cut_off(scene, creature, its.at, target):
            way = f"there is no way on foot to {wording.the(target) if target else wording.position(its.at)}"
            remark = wording.sentence(
                f"{wording.the(creature)} cannot get there: {way}. The order waits until there is"
            )
            scene.said += [] if remark in scene.said else [remark]


def _is_cut_off(scene: Scene, creature: WorldObject, goal: Point, target: WorldObject | None) -> bool:
    is_wide = target and (target.family == "area" or (target.path and not is_deck(target)))
    return not is_wide and math.dist(creature.at, goal) <= CHECKED_M and scene.view.walk(creature.at, goal) is None


def _in_sequence(scene: Scene, creature: WorldObject, latest: Order) -> Order:
    """In "take the bridge and guard the mill", the first order is a place on the way of the second."""
    updates = (edit for edit in reversed(scene.edits) if isinstance(edit, Update) and edit.id == creature.id)
    earlier = next((edit.attributes.order for edit in updates if edit.attributes.order), None)
    if earlier is None or earlier.at is None or earlier.action not in ("go_to", "guard"):
        return latest
    if latest.action == "stop":  # "go there and wait"
        return earlier
    if latest.action in ("guard", "wander") and latest.target is None and latest.at in (None, creature.at):
        return earlier.model_copy(update={"action": latest.action})  # "go there and keep watch"
    is_same = latest.target == earlier.target if earlier.target else latest.at == earlier.at
    passed = () if is_same else (_passing(scene.view.find(earlier.target) if earlier.target else None, earlier.at),)
    via = (*(earlier.via or ()), *passed, *(latest.via or ()))
    return latest.model_copy(update={"via": via}) if via else latest


def _passing(item: WorldObject | None, nearest: Point) -> Point:
    """To take a bridge is to pass its middle, and not only to touch its end."""
    return tidy(item.at if item and is_deck(item) else nearest)


def _addressed(scene: Scene) -> list[WorldObject]:
    """The creatures that an order with no name in it goes to."""
    for ids in (scene.chosen.get(_UNSAID, ()), scene.focus, scene.context.selection, scene.memory.focus):
        if creatures := [item for item in scene.existing(ids) if item.family == "creature"]:
            return creatures
    return []


def _ordered(scene: Scene, action: Action) -> list[WorldObject]:
    if (action.phrase("target") or "you").lower() not in ("you", "u", "bot"):
        return targets(scene, action)
    if addressed := _addressed(scene):
        return addressed
    near = search.nearest_first(scene, search.around_designer(scene, read_noun("creatures"), search.AROUND_M))
    if not near:
        raise refuse("There is no creature around here to give that order to.")
    raise ask_which(scene, near, _UNSAID, "Who should do that")


def _order_for(scene: Scene, action: Action, creature: WorldObject) -> Order:
    detours = [place for place in action.having("place") if place.choice == "through"]
    via: list[Point] = []
    if action.verb != "patrol" and len(detours) < len(action.having("place")):
        action = action.without(*detours)
        anchors = (
            anchor_of(scene, action.with_arguments([place]), place, creature.at) for place in detours if place.phrase
        )
        via = [_passing(anchor.item, anchor.nearest(creature.at)) for anchor in anchors]
    if action.verb == "stop":
        aim: dict[str, Any] = {}
    elif action.verb == "patrol":
        aim = _beat(scene, action, creature)
    elif action.verb in ("go_to", "follow") and action.phrase("place") == DRAWN and (way := _drawn_way(scene)):
        return Order(action="go_to", target=None, at=way[-1], via=tuple(way[:-1]))
    elif action.phrase("place"):
        aim = _toward(scene, action, creature)
    elif ways := directions(action):
        x, y = displacement(scene, action, ways, USUAL_WALK_M)
        aim = {"at": tidy((creature.at[0] + x, creature.at[1] + y))}
    else:
        aim = _unaimed(action, creature)
    aim |= {"via": via} if via else {}
    leaves = action.verb == "go_to" and action.choice("place") == "away"
    return Order.model_validate({"action": "flee" if leaves else action.verb, "target": None, "at": None} | aim)


def _drawn_way(scene: Scene) -> list[Point]:
    sketch = scene.sketch
    return list(map(tidy, _stops_on(sketch.points))) if sketch and not sketch.is_outline else []


def _unaimed(action: Action, creature: WorldObject) -> dict[str, Any]:
    if action.verb in ("follow", "flee") or action.choice("place") in ("back", "toward", "away"):
        return {"target": DESIGNER}
    if action.verb == "go_to":
        raise ask(f"Where should {wording.the(creature)} go?")
    if action.verb == "attack":
        raise ask(f"Whom should {wording.the(creature)} attack?")
    return {"at": creature.at} if action.verb == "guard" else {}


def _toward(scene: Scene, action: Action, creature: WorldObject) -> dict[str, Any]:
    place = [place for place in action.having("place") if place.phrase][-1]
    anchor = anchor_of(scene, action, place, creature.at)
    others = [item for item in anchor.items if item.id != creature.id]
    if anchor.items and not others and is_pronoun(place.phrase) and (others := someone_else(scene, [creature.id])):
        anchor = Anchor.of(*others)
    if anchor.items and not others:
        raise refuse(f"That order would be for {wording.the(creature)} about itself. Say who is to do it, and to whom.")
    item = min(
        others, key=lambda other: (other.attributes.get("health") == 0, gap_to(other, creature.at)), default=None
    )
    target = DESIGNER if anchor.is_designer else item.id if item else None
    if action.verb in _ABOUT_SOMEONE and target:
        is_a_pack = action.verb == "attack" and len(others) > 1
        return {"target": target, "at": tidy(item.at) if item and is_a_pack else None}
    is_offset = place.choice in ("between", "across", "shore") or heading_of(place.choice, 0) is not None
    if is_offset or directions(action) or action.first("distance"):
        return {"at": tidy(locate(scene, action, 0.5, creature.at).at)}
    return {"target": target, "at": tidy(item.at if item and not anchor.item else anchor.nearest(creature.at))}


def _stops_on(path: Sequence[Point]) -> list[Point]:
    return [*path[: -1 : len(path) // MOST_STOPS + 1], path[-1]]


def _beat(scene: Scene, action: Action, creature: WorldObject) -> dict[str, Any]:
    anchors = [anchor_of(scene, action, place, creature.at) for place in action.having("place") if place.phrase]
    only = anchors[0] if len(anchors) == 1 else None
    stops: list[Point]
    if len(anchors) > 1:
        stops = [anchor.nearest(creature.at) for anchor in anchors]
    elif only and len(only.items) > 1:
        stops = [item.at for item in only.items[:MOST_STOPS]]
    elif only and (path := only.sketch.points if only.sketch else only.line and only.line.path):
        stops = _stops_on(path)
    else:
        centre, radius_m = (only.at, only.radius_m) if only else (creature.at, 0.0)
        reach_m = radius_m * 0.7 if radius_m > 4 * BEAT_M else radius_m + BEAT_M
        stops = [step(centre, heading, reach_m) for heading in (0, 90, 180, 270)]
    target = only.item.id if only and only.item else None
    return {"target": target, "at": tidy(stops[0]), "path": [tidy(stop) for stop in stops[1:]]}
