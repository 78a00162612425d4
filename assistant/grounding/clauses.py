"""Joins a clause that only goes on with the one before to it."""

import re
from collections.abc import Sequence
from typing import get_args

from assistant.decision import Action, OrderVerb
from assistant.phrases.nouns import read_noun

_SAME_PLACE = re.compile(r"(its|their|the same) (place|spot)")


def joined(actions: Sequence[Action]) -> list[Action]:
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
        case "remove", "create" if _takes_its_place(second):  # "tear it down and build a stone one in its place"
            return first.with_arguments([*first.arguments, *second.without("place").arguments]).with_verb("replace")
        case _, verb if verb == first.verb and verb in get_args(OrderVerb) and first.phrase("place"):
            return first if all(each.phrase.lower() in ("it", "them") for each in second.arguments) else None
    return None


def _takes_its_place(action: Action) -> bool:
    noun = read_noun(action.phrase("thing") or "")
    return noun.anything and bool(_SAME_PLACE.fullmatch((action.phrase("place") or "its place").lower()))
