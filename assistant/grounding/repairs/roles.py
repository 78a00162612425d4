"""Repairs of an argument's role, by what its phrase is: the catalogue knows that "stone" is a look."""

import re
from typing import get_args

from assistant.decision import Action, Argument, Compass, Side
from assistant.phrases.looks import read_look
from assistant.phrases.nouns import read_noun
from assistant.phrases.quantities import is_measure, read_resize, read_sides
from world_record.catalogue import KINDS

_COORDINATE_PAIR = re.compile(r"-?\d+(?:\.\d+)? ?, ?-?\d+(?:\.\d+)?")
_WHERE_IT_IS = re.compile(r"where (the (?!cursor|mouse|pointer).+) (?:is|are|stands?)", re.IGNORECASE)
_SHORE = re.compile(r"(?:the )?(\w+?)(?:ern)? (?:shore|bank) of (?P<whole>.+)", re.IGNORECASE)
_THIS_SHORE = re.compile(r"(?:this|that) (?:river ?)?(?:bank|shore)", re.IGNORECASE)
_OTHER_SHORE = re.compile(r"the (?:other|far|opposite) (?:river ?)?bank", re.IGNORECASE)


def with_fitting_roles(action: Action) -> Action:
    action = action.with_arguments(part for each in action.arguments for part in _places_in(each))
    for role in ("radius", "height", "width", "depth"):  # said twice, the second is a correction
        action = action.without(*action.having(role)[:-1]) if len(set(action.having(role))) > 1 else action
    match action.verb:
        case "create":
            return _of_creating(action)
        case "change":
            return _of_changing(action)
        case "move":
            return _of_moving(action)
        case "tally" if action.choice("which", "place") == "around" and action.phrase("which", "place") == "here":
            return action if action.first("radius") else action.without("which", "place")  # hereabouts
        case "level" | "reroll" if not action.first("target", "place"):
            return action.recast("thing", "target")
        case "raise" | "lower" if (thing := action.first("thing")) and not action.first("target"):
            return action if read_noun(thing.phrase).indefinite else action.recast(thing, "target")
    return action


def _of_creating(action: Action) -> Action:
    places = action.having("place")
    choices = [place.choice for place in places]
    if choices == ["from"] and _stands(action.phrase("thing")):
        action = action.recast("place", "place", "near" if action.first("distance") else "at")
    if choices == ["along", "to"] and places[1].phrase:  # "along the road to Alder" says which road
        action = action.recast(places[1], "which", "near")
    if len(places) > 2 and _is_road(action.phrase("thing")):  # "from Alder to Brookby over the bridge"
        for over in [place for place in places if place.choice == "across" and "bridge" in place.phrase.lower()]:
            action = action.recast(over, "place", "through")
    if len(action.having("thing")) > 1:  # "80 m of road", "a 3x3 grid of pines"
        for measure in [thing for thing in action.having("thing") if is_measure(thing.phrase)]:
            action = action.recast(measure, "count" if len(read_sides(measure.phrase)) > 1 else "length")
    return action.recast("target", "place", "at") if action.first("thing") and not places else action


def _of_changing(action: Action) -> Action:
    if not action.first("property"):
        action = action.recast("value", "look")
    for measure in [target for target in action.having("target") if is_measure(target.phrase)]:
        action = action.recast(measure, "amount")
    factor = read_resize(action.phrase("amount"), grow=True).factor
    if factor in (0.5, 2, 3) and not action.first("compare", "property", "facing", "spin"):  # "halve it"
        action = action.plus("compare", choice="bigger" if factor > 1 else "smaller")
    look = action.first("look")
    if look and not action.first("target") and len(action.arguments) > 1 and not read_look(look.phrase):
        action = action.recast(look, "target")  # a name that sounds like a timber
    return action


def _of_moving(action: Action) -> Action:
    action = action if action.first("distance") else action.recast("count", "distance")
    if [each.role for each in action.arguments[:2]] == ["target", "place"] and len(action.having("place")) > 1:
        first, goal = action.having("place")[:2]
        says_where_it_is = first.phrase and first.choice in (*get_args(Compass), *get_args(Side), "near")
        is_a_shift = not goal.phrase and action.first("distance")
        if says_where_it_is and (is_a_shift or (goal.choice == "to" and goal.phrase)):  # "the hut by the lake 5 m east"
            return action.recast(first, "which", first.choice)
    return action


def _is_road(phrase: str | None) -> bool:
    return read_noun(phrase or "").kinds[:1] == ("road",)


def _stands(phrase: str | None) -> bool:
    noun = read_noun(phrase or "")
    return bool(noun.kinds) and not noun.several and KINDS[noun.kinds[0]].family != "line"


def _places_in(argument: Argument) -> list[Argument]:
    """A list of coordinates is one place for each, and "the north shore of the lake" a side and a shore."""
    if argument.role != "place":
        return [argument]
    if _THIS_SHORE.fullmatch(argument.phrase) and argument.choice in ("shore", "on", "at"):
        return [Argument(role="place", choice="in", phrase="here")]
    if _OTHER_SHORE.fullmatch(argument.phrase) and argument.choice in ("across", "shore", "on", "at"):
        return [Argument(role="place", choice="across", phrase="the river")]
    if shore := _SHORE.fullmatch(argument.phrase):
        sides = [Argument(role="place", choice=way, phrase="") for way in get_args(Compass) if way == shore[1].lower()]
        return [*sides, Argument(role="place", choice="shore", phrase=shore["whole"])] if sides else [argument]
    if where := _WHERE_IT_IS.fullmatch(argument.phrase):
        return [argument.model_copy(update={"phrase": where[1]})]
    pairs = _COORDINATE_PAIR.findall(argument.phrase)
    return [argument.model_copy(update={"phrase": pair}) for pair in pairs] if len(pairs) > 1 else [argument]
