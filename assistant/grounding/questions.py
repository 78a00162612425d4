"""Answers to questions, worked out from the world."""

import math
from collections import Counter
from dataclasses import replace
from typing import Literal

from assistant import wording
from assistant.decision import Action
from assistant.grounding import references
from assistant.grounding.anchors import Anchor, anchor_of
from assistant.grounding.bridges import nearest_spanned
from assistant.grounding.mentions import target_mentions
from assistant.grounding.outlines import gap_to, nearest_point
from assistant.grounding.places import locate
from assistant.grounding.scene import HaltError, Scene, ask
from assistant.grounding.sketches import Sketch
from assistant.phrases.nouns import read_noun
from assistant.phrases.quantities import read_unit
from assistant.replies import attribute
from assistant.walking_time import duration, walking_seconds
from assistant.wording import metres, position, sentence
from world_record.attributes import DESIGNER
from world_record.catalogue import KINDS
from world_record.creatures import Inhabitant
from world_record.features import WorldObject
from world_record.geometry import Box, heading_to, path_length

SURVEY_M = 40
_MOST_DESCRIBED = 5
_SIZES: dict[Literal["height", "width", "length", "depth"], str] = {
    "height": "tall",
    "width": "wide",
    "length": "long",
    "depth": "deep",
}
_TOLD_APART = ("order", "health", "faction", "inventory")
_ERRANDS = {
    "go_to": ("on the way to", "has arrived at", "get to"),
    "follow": ("following", "is keeping up with", "follow"),
    "guard": ("on the way to guard", "is guarding", "guard"),
    "patrol": ("patrolling by", "", "finish the patrol by"),
    "attack": ("attacking", "has won the fight with", "attack"),
    "flee": ("fleeing from", "has got away from", "get away from"),
    "wander": ("wandering near", "", "wander near"),
    "stop": ("", "has stopped at", ""),
}
"""How each order is told of while it is under way, once it is met, and when it cannot be."""


def _asked_about(scene: Scene, action: Action) -> list[WorldObject]:
    """A question changes nothing, so where several things fit it is answered for them all."""
    try:
        return references.targets(scene, action, places_narrow=True)
    except HaltError as halt:
        if fitting := scene.existing([option.id for option in halt.options if option.id]):
            return fitting
        raise


def locate_things(scene: Scene, action: Action) -> None:
    if (action.phrase("target", "place") or "").lower() in ("i", "me", "we"):
        survey(scene, action.without("target", "place").plus("place", "me", "at"))
        return
    items = _asked_about(scene, action)
    # In "Mira, where is the mill?" she is the one who is asked.
    asked = items[0] if len(action.having("target")) > 1 and items[0].family == "creature" else None
    for item in items[:_MOST_DESCRIBED]:
        at = nearest_point(item, scene.designer)
        where = f"{wording.the(item)} is at {position(at)}, {wording.bearing(scene.designer, at)} of you"
        if asked and item is not asked:
            where += f" and {wording.bearing(asked.at, nearest_point(item, asked.at))} of {wording.the(asked)}"
        scene.said += [sentence(where), *([] if item is asked else _doings(scene, item))]
    _say_rest(scene, items)


def _doings(scene: Scene, item: WorldObject) -> list[str]:
    """A sentence on how a creature's order is going, if there is anything to tell."""
    if not isinstance(item, Inhabitant):
        return []
    if not item.attributes["health"]:
        return [sentence(f"{wording.the(item)} is dead")]
    if item.progress is None:
        return []
    order = item.attributes["order"]
    target = scene.view.find(order["target"]) if order.get("target") else None
    about = wording.the(target) if target else position(order.get("at") or item.at)
    about = "you" if order.get("target") == DESIGNER else about
    doing, met, deed = _ERRANDS[order["action"]]
    told = {"under_way": f"is {doing} {about}", "blocked": f"cannot {deed} {about}: {item.progress.reason}"}
    return [sentence(f"{wording.the(item)} {told.get(item.progress.status, f'{met} {about}')}")]


def _condition(scene: Scene, item: WorldObject) -> list[str]:
    if not isinstance(item, Inhabitant):
        return []
    health, faction, inventory = (item.attributes[name] for name in ("health", "faction", "inventory"))
    carried = f"carries {wording.listed(inventory) or 'nothing'}"
    state = f"{wording.the(item)} has {health:g} health, is of the faction {faction}, and {carried}"
    return [sentence(state), *_doings(scene, item)]


def _say_rest(scene: Scene, items: list[WorldObject]) -> None:
    if len(items) > _MOST_DESCRIBED:
        scene.said.append(f"There are {len(items) - _MOST_DESCRIBED} more.")


def tally(scene: Scene, action: Action) -> None:
    action = action.recast("thing", "target")
    counted = action if action.first("target") else action.plus("target", "things")
    for mention in target_mentions(counted, places_narrow=True):
        noun = read_noun(mention.phrase)
        items = references.candidates(scene, replace(noun, every=not noun.pointing, plural=True, count=None), mention)
        scene.focus = tuple(item.id for item in items)
        where = "there" if mention.narrowed_by else "around you"
        if not items:
            scene.said.append(f"None: there are no {wording.kind_word(noun.word or 'such thing', 0)} {where}.")
        elif len({item.kind for item in items}) > 1:
            scene.said.append(f"There are {len(items)} {where}: {wording.counted(items)}.")
        elif 1 < len(sorts := Counter(map(wording.sort_of, items))) <= _MOST_DESCRIBED:
            each = wording.listed([f"{count} {sort.rpartition(' ')[0] or 'plain'}" for sort, count in sorts.items()])
            scene.said.append(f"There are {wording.counted(items)} {where}: {each}.")
        else:
            scene.said.append(f"There {'is' if len(items) == 1 else 'are'} {wording.counted(items)} {where}.")
        if len(items) > 1 and (dead := sum(item.attributes.get("health") == 0 for item in items)):
            scene.said.append(f"{dead} of them {'is' if dead == 1 else 'are'} dead.")
        if len(items) == 1 and not (noun.plural or noun.indefinite):  # "has Mira arrived?", "is the wolf dead?"
            scene.said += _condition(scene, items[0])


def _in_asked_unit(action: Action, length_m: float) -> str:
    unit = read_unit(action.phrase("amount"))
    return metres(length_m) + (f" ({length_m / unit[1]:.4g} {unit[0]})" if unit and unit[1] != 1 else "")


def describe(scene: Scene, action: Action) -> None:
    items = _asked_about(scene, action)
    for item in items[:_MOST_DESCRIBED]:
        scene.said += [*reversed(_condition(scene, item)), _description(scene, action, item)]
    _say_rest(scene, items)


def _description(scene: Scene, action: Action, item: WorldObject) -> str:
    sizes = {dimension: item.size(dimension) for dimension in _SIZES}
    if item.path:
        sizes["length"] = path_length(item.path)
    if item.radius:
        sizes["width"] = 2 * item.radius
    measures = [f"{_in_asked_unit(action, size_m)} {_SIZES[way]}" for way, size_m in sizes.items() if size_m]
    # Lists other than tags are the generator's own notes, such as a river's levels.
    traits = [
        attribute(name, value)
        for name, value in ({"material": KINDS[item.kind].material} | item.attributes).items()
        if value is not None
        and name not in sizes
        and (name == "tags" or not isinstance(value, list | tuple))
        and not (isinstance(item, Inhabitant) and name in _TOLD_APART)
    ]
    if item.kind in ("bridge", "dock") and (spanned := nearest_spanned(scene, item.at, 0)):
        traits.append(f"it is over {'the water of ' if spanned.kind != 'pit' else ''}{wording.the(spanned)}")
    what = f"{item.name} is {wording.a(wording.sort_of(item))}" if item.name else f"{wording.the(item)} is"
    way = wording.bearing(scene.designer, nearest_point(item, scene.designer))
    return sentence("; ".join([f"{what} at {position(item.at)}, {wording.listed(measures)}", *traits, f"{way} of you"]))


def _ends(scene: Scene, action: Action) -> tuple[Anchor, Anchor]:
    said = sorted(
        (each for each in action.having("target", "place") if each.phrase), key=lambda each: each.choice == "to"
    )
    if len(said) > 2:  # the "it" of "how far is it" is nothing
        said = [each for each in said if each.phrase.lower() != "it"]
    anchors = [anchor_of(scene, action, each) for each in said]
    if len(anchors) == 1 and len(anchors[0].items) == 2:
        first, second = anchors[0].items
        return Anchor.of(first), Anchor.of(second)
    if not anchors:
        raise ask("From where to where?")
    if len(anchors) == 1 and (changed := scene.existing(scene.antecedent if scene.edits else ())):
        anchors.insert(0, Anchor.of(*changed))  # "build a tower and tell me how far it is from Alder"
    if said[-1].choice == "across":
        anchors[-1] = Anchor(locate(scene, action.with_arguments([said[-1]]), 1).at)
    return (anchors[-2] if len(anchors) > 1 else Anchor(scene.me(), is_designer=True)), anchors[-1]


def _label(anchor: Anchor) -> str:
    return (
        "you" if anchor.is_designer else wording.named_or_counted(anchor.items) if anchor.items else position(anchor.at)
    )


def measure(scene: Scene, action: Action) -> None:
    start, goal = _ends(scene, action)
    if goal.is_designer:
        start, goal = goal, start
    origin = start.nearest(goal.at)
    end = goal.nearest(origin)
    distance_m = math.dist(origin, end)
    way = f"{_in_asked_unit(action, distance_m)} {wording.compass(heading_to(origin, end))}"
    scene.said.append(sentence(f"{_label(goal)} is {way} of {_label(start)}, in a straight line"))


def route(scene: Scene, action: Action) -> None:
    start, goal = _ends(scene, action)
    way = scene.view.walk(start.at, goal.nearest(start.at))
    if way is None:
        scene.said.append(f"No: I found no way on foot from {_label(start)} to {_label(goal)}.")
        return
    walk = f"a walk of {metres(path_length(way))} from {_label(start)} to {_label(goal)}"
    scene.said.append(f"Yes: it is {walk}, {duration(walking_seconds(way))} for a villager.")


def _survey_sketch(scene: Scene, sketch: Sketch) -> None:
    held = wording.counted([item for item in scene.view.objects(sketch.box) if sketch.holds(item, along=False)])
    if sketch.is_outline:
        size = f"{sketch.ground.area:,.0f} m\u00b2 and is {metres(sketch.length_m)} round"
        scene.said.append(f"The outline holds {size}. In it: {held or 'nothing'}.")
    else:
        scene.said.append(f"The stroke is {metres(sketch.length_m)} long. Along it: {held or 'nothing'}.")


def survey(scene: Scene, action: Action) -> None:
    site = locate(scene, action, 0)
    if site.sketch:
        _survey_sketch(scene, site.sketch)
        return
    at = site.at if site.heading is not None and site.relation != "near" else site.anchor.at
    ground, reach_m = scene.view.ground([at])[0], max(SURVEY_M, site.anchor.radius_m)
    water = f", under {metres(ground.water)} of water" if ground.water else ""
    scene.said.append(f"At {position(at)} the ground is {ground.biome} at a height of {metres(ground.height)}{water}.")
    near = [
        item
        for item in scene.view.objects(Box.around(at, reach_m))
        if gap_to(item, at) <= reach_m and item not in site.anchor.items
    ]
    near.sort(key=lambda item: gap_to(item, at))
    names = list(dict.fromkeys(item.name for item in near if item.name))[:_MOST_DESCRIBED]
    among = f", among them {wording.listed(names)}" if names else ""
    scene.said.append(f"Within {metres(reach_m)}: {wording.counted(near) or 'nothing'}{among}.")
