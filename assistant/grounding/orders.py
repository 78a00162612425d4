"""Orders to creatures, stored as their `order` attribute."""

from typing import Any

from assistant import wording
from assistant.decision import Action
from assistant.grounding import moving, search
from assistant.grounding.anchors import anchor_of
from assistant.grounding.outlines import gap_to, heading_of, tidy
from assistant.grounding.places import directions, displacement, locate
from assistant.grounding.references import ask_which, targets
from assistant.grounding.scene import Scene, ask, refuse
from assistant.phrases.nouns import read_noun
from world_record.attributes import DESIGNER, Attributes, Order
from world_record.edits import Update
from world_record.features import WorldObject
from world_record.geometry import Point, step

BEAT_M = 6
"""How far from a thing a patrol around it walks."""
USUAL_WALK_M = 20
MOST_STOPS = 20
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
        orders = [_order_for(scene, action, creature) for creature in creatures]
        scene.apply(
            [Update(id=each.id, attributes=Attributes(order=its)) for each, its in zip(creatures, orders, strict=True)]
        )
    elif action.verb == "go_to":
        moving.move(scene, action)
    else:
        raise refuse(f"Only creatures take orders, and {wording.the(ordered[0])} is not one.")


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
    if action.verb != "patrol" and len(detours) < len(action.having("place")):
        action = action.without(*detours)
    if action.verb == "stop":
        aim = {}
    elif action.verb == "patrol":
        aim = _beat(scene, action, creature)
    elif action.phrase("place"):
        aim = _toward(scene, action, creature)
    elif ways := directions(action):
        x, y = displacement(scene, action, ways, USUAL_WALK_M)
        aim = {"at": tidy((creature.at[0] + x, creature.at[1] + y))}
    else:
        aim = _unaimed(action, creature)
    leaves = action.verb == "go_to" and action.choice("place") == "away"
    return Order.model_validate({"action": "flee" if leaves else action.verb, "target": None, "at": None} | aim)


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
    if anchor.items and not others:
        raise refuse(f"That order would be for {wording.the(creature)} about itself. Say who is to do it, and to whom.")
    item = min(others, key=lambda other: gap_to(other, creature.at), default=None)
    target = DESIGNER if anchor.is_designer else item.id if item else None
    if action.verb in _ABOUT_SOMEONE and target:
        return {"target": target}
    is_offset = place.choice in ("between", "across", "shore") or heading_of(place.choice, 0) is not None
    if is_offset or directions(action) or action.first("distance"):
        return {"at": tidy(locate(scene, action, 0.5, creature.at).at)}
    return {"target": target, "at": tidy(item.at if item and not anchor.item else anchor.nearest(creature.at))}


def _beat(scene: Scene, action: Action, creature: WorldObject) -> dict[str, Any]:
    anchors = [anchor_of(scene, action, place, creature.at) for place in action.having("place") if place.phrase]
    only = anchors[0] if len(anchors) == 1 else None
    stops: list[Point]
    if len(anchors) > 1:
        stops = [anchor.nearest(creature.at) for anchor in anchors]
    elif only and len(only.items) > 1:
        stops = [item.at for item in only.items[:MOST_STOPS]]
    elif only and only.line and (path := only.line.path):
        stops = [*path[: -1 : len(path) // MOST_STOPS + 1], path[-1]]
    else:
        centre, radius_m = (only.at, only.radius_m) if only else (creature.at, 0.0)
        reach_m = radius_m * 0.7 if radius_m > 4 * BEAT_M else radius_m + BEAT_M
        stops = [step(centre, heading, reach_m) for heading in (0, 90, 180, 270)]
    target = only.item.id if only and only.item else None
    return {"target": target, "at": tidy(stops[0]), "path": [tidy(stop) for stop in stops[1:]]}
