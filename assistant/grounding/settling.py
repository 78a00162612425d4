"""Settles what labels leave open, by what the phrases themselves are.

A model sees only the sentence. The catalogue knows that "stone" is a look and "a statue" a thing.
"""

import re
from collections.abc import Sequence
from typing import get_args

from assistant.decision import Action, Argument, Compass
from assistant.grounding import terrain
from assistant.grounding.clauses import joined
from assistant.phrases.looks import read_cover, read_look
from assistant.phrases.nouns import Noun, read_noun
from assistant.phrases.quantities import is_measure, read_resize, read_sides
from world_record.catalogue import KINDS

_COORDINATE_PAIR = re.compile(r"-?\d+(?:\.\d+)? ?, ?-?\d+(?:\.\d+)?")
_WHERE_IT_IS = re.compile(r"where (the (?!cursor|mouse|pointer).+) (?:is|are|stands?)", re.IGNORECASE)
_BOTH_ENDS = re.compile(r"(?:each|both|either) ends? of ((?!it$).+)", re.IGNORECASE)
_SHORE = re.compile(r"(?:the )?(\w+?)(?:ern)? (?:shore|bank) of (?P<whole>.+)", re.IGNORECASE)


def settled(actions: Sequence[Action]) -> list[Action]:
    clauses = (part for action in _with_shared_places(joined(actions)) for part in _at_each_end(action))
    return [_with_fitting_verb(_with_fitting_roles(action)) for action in clauses]


def _at_each_end(action: Action) -> list[Action]:
    ends = _BOTH_ENDS.fullmatch(action.phrase("place") or "")
    if action.verb != "create" or not ends or len(action.having("place")) > 1:
        return [action]
    return [action.without("place").plus("place", f"the {end} end of {ends[1]}", "near") for end in ("near", "far")]


def _with_shared_places(actions: Sequence[Action]) -> list[Action]:
    """In "a house and a barn by the well", the place is said once for both."""
    shared = list(actions)
    backwards = [(index, index - 1) for index in range(len(shared) - 1, 0, -1)]
    for giver, taker in [*backwards, *((taker, giver) for giver, taker in reversed(backwards))]:
        where = shared[giver].having("place", "which", "distance")
        about_each_other = any(each.phrase.lower() in ("it", "them") for each in where)
        if (
            shared[giver].verb == shared[taker].verb == "create"
            and not shared[taker].first("place")
            and not about_each_other
        ):
            shared[taker] = shared[taker].with_arguments([*shared[taker].arguments, *where])
    return shared


def _with_fitting_roles(action: Action) -> Action:
    action = action.with_arguments(part for each in action.arguments for part in _places_in(each))
    for role in ("radius", "height", "width", "depth"):  # said twice, the second is a correction
        action = action.without(*action.having(role)[:-1]) if len(set(action.having(role))) > 1 else action
    match action.verb:
        case "create":
            if [place.choice for place in action.having("place")] == ["from"] and _stands(action.phrase("thing")):
                action = action.recast("place", "place", "near" if action.first("distance") else "at")
            if len(action.having("thing")) > 1:  # "80 m of road", "a 3x3 grid of pines"
                for measure in [thing for thing in action.having("thing") if is_measure(thing.phrase)]:
                    action = action.recast(measure, "count" if len(read_sides(measure.phrase)) > 1 else "length")
            if action.first("thing") and not action.first("place"):
                action = action.recast("target", "place", "at")
        case "change":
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
        case "move" if not action.first("distance"):
            action = action.recast("count", "distance")
        case "tally" if action.choice("which", "place") == "around" and action.phrase("which", "place") == "here":
            action = action if action.first("radius") else action.without("which", "place")  # hereabouts
        case "level" | "reroll" if not action.first("target", "place"):
            action = action.recast("thing", "target")
        case "raise" | "lower" if (thing := action.first("thing")) and not action.first("target"):
            action = action if read_noun(thing.phrase).indefinite else action.recast(thing, "target")
    return action


def _stands(phrase: str | None) -> bool:
    noun = read_noun(phrase or "")
    return bool(noun.kinds) and not noun.several and KINDS[noun.kinds[0]].family != "line"


def _places_in(argument: Argument) -> list[Argument]:
    """A list of coordinates is one place for each, and "the north shore of the lake" a side and a shore."""
    if argument.role != "place":
        return [argument]
    if shore := _SHORE.fullmatch(argument.phrase):
        sides = [Argument(role="place", choice=way, phrase="") for way in get_args(Compass) if way == shore[1].lower()]
        return [*sides, Argument(role="place", choice="shore", phrase=shore["whole"])] if sides else [argument]
    if where := _WHERE_IT_IS.fullmatch(argument.phrase):
        return [argument.model_copy(update={"phrase": where[1]})]
    pairs = _COORDINATE_PAIR.findall(argument.phrase)
    return [argument.model_copy(update={"phrase": pair}) for pair in pairs] if len(pairs) > 1 else [argument]


def _with_fitting_verb(action: Action) -> Action:
    """ "Turn it into X" may name a look, a kind or a ground cover."""
    if action.verb == "replace" and action.first("place") and not action.first("thing", "look"):
        return action.with_verb("move")
    if action.verb in ("describe", "locate") and action.first("target") and action.choice("place") == "to":
        return action.with_verb("measure")
    said = action.first("thing", "look")
    if said is None or action.verb not in ("create", "change", "replace", "raise"):
        return action
    noun, is_cover = read_noun(said.phrase), read_cover(said.phrase) is not None
    if action.verb == "raise":
        return action.recast("amount", "height").with_verb("create") if noun.kinds and noun.indefinite else action
    if action.verb == "create":
        if noun.word in ("trench", "ditch"):
            return action.with_verb("dig")
        paints = is_cover and not (noun.kinds or noun.part_of or noun.anything) and said.role == "thing"
        return action.with_verb("cover") if paints else action
    subject = action.phrase("target")
    if is_cover and (terrain.is_ground(subject) if subject else action.first("place")):
        return action.with_verb("cover")
    if _is_look(noun, subject or "") or (action.verb == "change" and not noun.kinds):
        return action.recast(said, "look").with_verb("change")
    return action.recast(said, "thing").with_verb("replace")


def _is_look(noun: Noun, subject: str) -> bool:
    """ "Stone" is a look and "a stone" a rock; "a pine" is a look for a tree, and a new thing in a rock's place."""
    if not read_look(noun.phrase) or noun.phrase.lower().startswith("the "):
        return False
    if "species" in noun.look:
        return not noun.indefinite or read_noun(subject).kinds[:1] in ((), ("tree",), ("forest",))
    return not noun.kinds or not (noun.indefinite or (noun.plural and noun.word != "block"))
