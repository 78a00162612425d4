"""Repairs of where one action ends and the next begins, and of what one takes over from another."""

import re
from collections.abc import Sequence
from typing import get_args

from assistant.decision import Action, Argument, Compass, OrderVerb
from assistant.grounding.points import is_designer
from assistant.phrases.nouns import Noun, read_noun
from world_record.catalogue import KINDS

_SAME_PLACE = re.compile(r"(its|their|the same) (place|spot)|where (it|they) (was|were|stood)")


def regrouped(actions: Sequence[Action]) -> list[Action]:
    clauses = [part for action in _joined(actions) for part in _setting_first(action)]
    return _with_ways_from_the_last_place(_with_sides_of_it(_with_shared_places(clauses)))


def _joined(actions: Sequence[Action]) -> list[Action]:
    clauses: list[Action] = []
    for action in actions:
        if clauses and (both := _as_one(clauses[-1], action)):
            clauses[-1] = both
        else:
            clauses.append(action)
    return clauses


def _as_one(first: Action, second: Action) -> Action | None:
    subject, news = (second.phrase("thing", "target") or "it").lower(), second.without("thing", "target")
    both = first.with_arguments([*first.arguments, *news.arguments])
    goes_on = subject in ("it", "the copy") and not (first.first("place") and second.first("place"))
    match first.verb, second.verb:
        case ("create", "create") | ("copy", "copy") | ("move", "move") if goes_on:
            return both
        case "copy", "move" if goes_on and subject == "the copy":  # "copy this and put the copy there"
            return both
        case "create", "change" if goes_on and not first.first("name") and not news.without("name").arguments:
            return both
        case "remove", "move" if subject in ("it", "them"):  # "dig it up and put it by the well"
            return both.with_verb("move")
        case "remove", "create" if _takes_its_place(first, second):  # "tear it down and build a stone one in its place"
            return first.with_arguments([*first.arguments, *second.without("place").arguments]).with_verb("replace")
        case _, verb if verb == first.verb and verb in get_args(OrderVerb) and first.phrase("place"):
            return first if all(each.phrase.lower() in ("it", "them") for each in second.arguments) else None
    return None


def _takes_its_place(removal: Action, action: Action) -> bool:
    """A new line follows the old one's course. Anything else is simply put on the spot."""
    old, new = read_noun(removal.phrase("target") or ""), read_noun(action.phrase("thing") or "")
    if _family(old) == _family(new) == "line":
        return bool(_SAME_PLACE.fullmatch((action.phrase("place") or "").lower()))
    return new.anything and bool(_SAME_PLACE.fullmatch((action.phrase("place") or "its place").lower()))


def _family(noun: Noun) -> str | None:
    return KINDS[noun.kinds[0]].family if noun.kinds else None


def _setting_first(action: Action) -> list[Action]:
    """ "A tower on a hill 900 m north" asks for the hill too."""
    places = action.having("place")
    settings = [place for place in places if place.choice in ("on", "in", "near") and re.match("an? ", place.phrase)]
    if action.verb != "create" or len(places) < 2 or not settings or _family(read_noun(settings[0].phrase)) != "area":
        return [action]
    where = action.without(settings[0]).having("place", "distance")
    setting = Action(verb="create", arguments=where).plus("thing", settings[0].phrase)
    return [setting, action.without("place", "distance").plus("place", "it", settings[0].choice)]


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


def _with_sides_of_it(actions: Sequence[Action]) -> list[Action]:
    """In "an inn by the well and a sign in front", that is in front of the inn."""

    def bare_side(action: Action) -> Argument | None:
        places = action.having("place") if action.verb == "create" else []
        is_bare = len(places) == 1 and not places[0].phrase and places[0].choice in ("front", "behind")
        return places[0] if is_bare else None

    if not actions or actions[0].verb != "create" or bare_side(actions[0]):
        return list(actions)
    return [
        each.without(side).plus("place", "it", side.choice) if (side := bare_side(each)) else each for each in actions
    ]


def _with_ways_from_the_last_place(actions: Sequence[Action]) -> list[Action]:
    """In "a tower here and another 50 m north", north is counted from here, and not from the designer."""
    counted: list[Action] = []
    origin: Argument | None = None
    for action in actions:
        places = action.having("place") if action.verb == "create" else []
        is_a_way = bool(places) and all(not place.phrase and place.choice in get_args(Compass) for place in places)
        noun = read_noun(action.phrase("thing") or "") if is_a_way else None
        if origin and noun and _family(noun) != "line" and noun.kinds[:1] != ("gate",):
            action = action.with_arguments([*action.arguments, origin])
        elif origin is None and len(places) == 1 and places[0].choice == "at" and places[0].phrase:
            origin = None if is_designer(places[0].phrase) else places[0]
        counted.append(action)
    return counted
