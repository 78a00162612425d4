"""Answers to questions, worked out from the world."""

import math
from typing import Literal

from assistant import wording
from assistant.decision import Action, Argument
from assistant.grounding import references
from assistant.grounding.outlines import gap_to, nearest_point
from assistant.grounding.places import Anchor, anchor_of, locate
from assistant.grounding.scene import HaltError, Scene, ask
from assistant.phrases.nouns import read_noun
from assistant.replies import attribute
from assistant.wording import metres, position, sentence
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box, path_length

SURVEY_M = 40
WALKING_M_S = 1.4
_MOST_DESCRIBED = 5
_SIZES: dict[Literal["height", "width", "length", "depth"], str] = {
    "height": "tall",
    "width": "wide",
    "length": "long",
    "depth": "deep",
}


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
        survey(scene, action.with_arguments([Argument(role="place", choice="at", phrase="me")]))
        return
    items = _asked_about(scene, action)
    for item in items[:_MOST_DESCRIBED]:
        at = nearest_point(item, scene.designer)
        scene.said.append(
            sentence(f"{wording.the(item)} is at {position(at)}, {wording.bearing(scene.designer, at)} of you")
        )
    _say_rest(scene, items)


def _say_rest(scene: Scene, items: list[WorldObject]) -> None:
    if len(items) > _MOST_DESCRIBED:
        scene.said.append(f"There are {len(items) - _MOST_DESCRIBED} more.")


def tally(scene: Scene, action: Action) -> None:
    said = action.first("target", "thing")
    phrase = said.phrase if said else "things"
    noun = read_noun(phrase)
    noun.every, noun.count = not noun.pointing, None
    mention = references.narrowed_mentions(
        action.with_arguments(
            [
                Argument(role="target", choice="none", phrase=phrase),
                *action.having("which", "place", "radius", "distance"),
            ]
        )
    )[0]
    items = references.candidates(scene, noun, mention)
    scene.focus = tuple(item.id for item in items)
    where = "there" if mention.narrowed_by else "around you"
    if not items:
        scene.said.append(f"There are none {where}: I count 0.")
        return
    breakdown = (
        f" in all: {wording.counted(items)}"
        if len({item.kind for item in items}) > 1
        else f" {wording.kind_word(items[0].kind, len(items))} {where}"
    )
    scene.said.append(f"There {'is' if len(items) == 1 else 'are'} {len(items)}{breakdown}.")


def describe(scene: Scene, action: Action) -> None:
    items = _asked_about(scene, action)
    scene.said += [_description(item) for item in items[:_MOST_DESCRIBED]]
    _say_rest(scene, items)


def _description(item: WorldObject) -> str:
    sizes = {dimension: item.size(dimension) for dimension in _SIZES}
    if item.path:
        sizes["length"] = path_length(item.path)
    if item.radius:
        sizes["width"] = 2 * item.radius
    facts = [f"{metres(size_m)} {_SIZES[dimension]}" for dimension, size_m in sizes.items() if size_m]
    traits = {"material": KINDS[item.kind].material} | item.attributes
    rest = [
        attribute(name, value)
        for name, value in traits.items()
        if value and name not in sizes and (name in ("order", "tags") or not isinstance(value, list | dict))
    ]
    what = f"{item.name} is {wording.a(wording.sort_of(item))}" if item.name else f"{wording.the(item)} is"
    return sentence(
        f"{what} at {position(item.at)}, {wording.listed(facts)}" + (f"; {', '.join(rest)}" if rest else "")
    )


def _ends(scene: Scene, action: Action) -> tuple[Anchor, Anchor]:
    said = sorted(
        (each for each in action.having("target", "place") if each.phrase), key=lambda each: each.choice == "to"
    )
    anchors = [anchor_of(scene, action, each) for each in said]
    if len(anchors) == 1 and len(anchors[0].items) == 2:
        first, second = anchors[0].items
        return Anchor(first.at, (first,)), Anchor(second.at, (second,))
    if not anchors:
        raise ask("From where to where?")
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
    way = wording.bearing(origin, end) + (f" ({distance_m:.0f} m)" if distance_m >= 2000 else "")
    scene.said.append(sentence(f"{_label(goal)} is {way} of {_label(start)}, in a straight line"))


def route(scene: Scene, action: Action) -> None:
    start, goal = _ends(scene, action)
    way = scene.view.walk(start.at, goal.nearest(start.at))
    if way is None:
        scene.said.append(f"No: I found no way on foot from {_label(start)} to {_label(goal)}.")
        return
    length_m = path_length(way)
    minutes = max(1, round(length_m / WALKING_M_S / 60))
    scene.said.append(
        f"Yes: it is a walk of {metres(length_m)} from {_label(start)} to {_label(goal)}, about {minutes} min."
    )


def survey(scene: Scene, action: Action) -> None:
    site = locate(scene, action, 0)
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
