"""Orders to creatures, stored as their `order` attribute."""

from typing import Any

from assistant import wording
from assistant.decision import Action, Argument
from assistant.grounding import moving
from assistant.grounding.outlines import gap_to, heading_of, tidy
from assistant.grounding.places import anchor_of, displacement, locate
from assistant.grounding.references import AROUND_M, MOST_OPTIONS, option_for, targets
from assistant.grounding.scene import Scene, ask, refuse
from world_record.attributes import DESIGNER, Attributes, Order
from world_record.catalogue import KINDS
from world_record.edits import Update
from world_record.features import WorldObject
from world_record.geometry import Box, Point, step

BEAT_M = 12
"""How far from a thing a patrol around it walks."""
_UNSAID = "them"


def order(scene: Scene, action: Action) -> None:
    said = action.having("target")
    if len(said) == 2 and not action.first("place") and action.verb in ("follow", "attack", "flee", "guard"):
        action = action.with_arguments(
            [
                each.model_copy(update={"role": "place", "choice": "at"}) if each is said[1] else each
                for each in action.arguments
            ]
        )
    ordered = _ordered(scene, action)
    things = [item for item in ordered if item.family != "creature"]
    if len(things) == len(ordered):
        if action.verb != "go_to":
            raise refuse(f"Only creatures take orders, and {wording.the(things[0])} is not one.")
        moving.move(scene, action)
        return
    creatures = [item for item in ordered if item not in things]
    scene.apply(
        [Update(id=item.id, attributes=Attributes(order=_order_for(scene, action, item))) for item in creatures]
    )


def _ordered(scene: Scene, action: Action) -> list[WorldObject]:
    if action.first("target") and action.phrase("target") not in ("you", "u"):
        return targets(scene, action)
    for ids in (scene.chosen.get(_UNSAID, ()), scene.focus, scene.context.selection, scene.memory.focus):
        if creatures := [item for item in scene.existing(ids) if item.family == "creature"]:
            return creatures
    kinds = [kind.name for kind in KINDS.values() if kind.family == "creature"]
    near = sorted(
        scene.view.objects(Box.around(scene.designer, AROUND_M), kinds), key=lambda item: gap_to(item, scene.designer)
    )
    if not near:
        raise refuse("There is no creature around here to give that order to.")
    raise ask(
        "Who should do that? Select a creature or name one.",
        [option_for(item, scene.designer) for item in near[:MOST_OPTIONS]],
        _UNSAID,
    )


def _order_for(scene: Scene, action: Action, creature: WorldObject) -> Order:
    fields: dict[str, Any] = {"action": action.verb, "target": None, "at": None}
    places = action.having("place")
    places = [place for place in places if place.choice != "through"] or places
    if action.verb == "patrol":
        stops = _beat(scene, action, creature)
        return Order.model_validate(fields | {"at": stops[0], "path": stops[1:]} | _patrolled(scene, action))
    if not places:
        if action.verb == "go_to":
            raise ask(f"Where should {wording.the(creature)} go?")
        if action.verb == "attack":
            raise ask(f"Whom should {wording.the(creature)} attack?")
        fields |= (
            {"target": DESIGNER}
            if action.verb in ("follow", "flee")
            else {"at": creature.at}
            if action.verb == "guard"
            else {}
        )
    elif all(not place.phrase for place in places):
        ways = [place for place in places if heading_of(place.choice, 0) is not None]
        x, y = displacement(scene, action, ways, 20) if ways else (0.0, 0.0)
        fields |= {"at": tidy((creature.at[0] + x, creature.at[1] + y))} if ways else {"target": DESIGNER}
        fields |= {"action": "flee"} if places[0].choice == "away" and action.verb == "go_to" else {}
    elif action.verb != "stop":
        fields |= _goal(scene, action, next(place for place in reversed(places) if place.phrase), creature)
    return Order.model_validate(fields)


def _goal(scene: Scene, action: Action, place: Argument, creature: WorldObject) -> dict[str, Any]:
    anchor = anchor_of(scene, action, place)
    others = [item for item in anchor.items if item.id != creature.id]
    if anchor.items and not others:
        raise refuse(f"That order would be for {wording.the(creature)} about itself. Say who is to do it, and to whom.")
    item = min(others, key=lambda other: gap_to(other, creature.at), default=None)
    target = DESIGNER if anchor.is_designer else item.id if item else None
    if action.verb in ("follow", "attack", "flee") and target:
        return {"target": target}
    if place.choice in ("at", "to", "near", "in", "on", "toward", "through", "around") and len(
        action.having("place")
    ) == 1 + bool(action.first("place") is not place and action.first("place").choice == "through"):  # type: ignore[union-attr]
        return {"target": target, "at": tidy(anchor.nearest(creature.at) if item is None or anchor.item else item.at)}
    return {"at": tidy(locate(scene, action, 0.5).at)}


def _patrolled(scene: Scene, action: Action) -> dict[str, str]:
    places = [place for place in action.having("place") if place.phrase]
    item = anchor_of(scene, action, places[0]).item if len(places) == 1 else None
    return {"target": item.id} if item else {}


def _beat(scene: Scene, action: Action, creature: WorldObject) -> list[Point]:
    anchors = [anchor_of(scene, action, place) for place in action.having("place") if place.phrase]
    if len(anchors) > 1:
        return [tidy(anchor.nearest(creature.at)) for anchor in anchors]
    if anchors and len(anchors[0].items) > 1:
        return [item.at for item in anchors[0].items][:20]
    if anchors and anchors[0].line and (path := anchors[0].line.path):
        return [*path[: -1 : max(1, len(path) // 20)], path[-1]]
    centre, radius_m = (anchors[0].at, anchors[0].radius_m) if anchors else (creature.at, 0.0)
    reach_m = radius_m * 0.7 if radius_m > 2 * BEAT_M else radius_m + BEAT_M / 2
    return [tidy(step(centre, heading, reach_m)) for heading in (0, 90, 180, 270)]
