"""Repairs from the words of the sentence that a reading left out."""

import re
from collections.abc import Collection, Iterator
from typing import get_args

from assistant.decision import Act, Action, Argument, Compass, Decision
from assistant.grounding.leftovers import names_in
from assistant.grounding.repairs.recoveries import with_recovery
from assistant.phrases.nouns import read_noun

_POINTS_BACK = re.compile(r"it|its|them|their|him|his|her|the (?:whole|damn|entire) (?:thing|lot)", re.IGNORECASE)
_DEFINITE = re.compile(r"\b(?:the|that|this|those|these)(?= (\w+)(?: (\w+))?(?: (\w+))?)", re.IGNORECASE)
_PART_BEFORE = re.compile(
    r"\b(?:(?:each|either|both) (?:side|end|bank)s?|one|the start|the beginning) of $", re.IGNORECASE
)
_PART_AFTER = re.compile(r"['\u2019]s [a-z]+")
_ONLY_AND = re.compile(r",? (?:and|&|plus) |, ", re.IGNORECASE)
_INSTEAD = re.compile(r"\binstead\b(?! of)", re.IGNORECASE)
_FAR = re.compile(
    r"\b(?:far(?: off| away)?|faraway|(?:a long )?way (?:off|out|away)|miles (?:off|away))"
    r"(?:,| to| in| out| up| down| the)* (?P<way>\w+)"
    r"|\b(?:an?|some) (?:distant|faraway|far-off)\b|\b(?:in the (?:far )?distance|far (?:off|away))\W*$",
    re.IGNORECASE,
)
_THIS_SIDE = re.compile(r"\b(?:this|my|our|the near) (?:side|bank|shore) of $", re.IGNORECASE)


def as_worded(text: str, decision: Decision, names: Collection[str]) -> Decision:
    if not (read := with_recovery(text, decision.actions)):
        return decision
    first, *rest = _in_their_words(text, read)
    actions = _with_remoteness(text, [_with_antecedent(text, first, names), *rest])
    verbs = [action.verb for action in actions[-2:]]
    if verbs == ["remove", "create"] and _INSTEAD.search(text) and not actions[-1].first("place"):
        actions[-1] = actions[-1].plus("place", "its place", "at")
    return Decision(meaning=Act(type="act", actions=actions))


def _with_remoteness(text: str, actions: list[Action]) -> list[Action]:
    """ "Far off to the north" is a distance, and "in the distance" a place."""
    for far in _FAR.finditer(text):
        way = (far["way"] or "").lower()
        for index, action in enumerate(actions):
            is_bare = all(not place.phrase and place.choice in get_args(Compass) for place in action.having("place"))
            if action.verb not in ("create", "move") or action.first("distance", "amount") or not is_bare:
                continue
            if action.first("place") and (action.choice("place") == way or not way):
                actions[index] = action.plus("distance", "far")
            elif not way and action.verb == "create" and len(actions) == 1:
                actions[index] = action.plus("place", "the distance", "at")
    return actions


def _in_their_words(text: str, actions: list[Action]) -> Iterator[Action]:
    """Looks at what stands on either side of each phrase, as far as they follow the sentence's order."""
    read_to = 0
    for action in actions:
        arguments: list[Argument] = []
        for argument in action.arguments:
            match = re.compile(rf"(?<!\w){re.escape(argument.phrase)}(?!\w)").search(text, read_to)
            if argument.phrase and match:
                before, after, read_to = text[read_to : match.start()], text[match.end() :], match.end()
                argument = _whole(action, argument, before, after)
                if argument.choice == "except" and _ONLY_AND.fullmatch(before) and _ends_in_a_target(arguments):
                    argument = Argument(role="target", choice="none", phrase=argument.phrase)
            arguments.append(argument)
        yield action.with_arguments(arguments)


def _ends_in_a_target(arguments: list[Argument]) -> bool:
    return bool(arguments) and arguments[-1].role == "target"


def _whole(action: Action, argument: Argument, before: str, after: str) -> Argument:
    """ "Either side of the gate" is not the gate, and to remove "the mill's sails" is not to remove the mill."""
    if argument.role == "place" and (part := _PART_BEFORE.search(before)):
        return argument.model_copy(update={"phrase": part[0] + argument.phrase})
    if argument.choice == "across" and action.verb != "remove" and _THIS_SIDE.search(before):
        return argument.model_copy(update={"choice": "shore"})
    owned = _PART_AFTER.match(after) if argument.role == "target" and action.verb == "remove" else None
    if owned and re.fullmatch(r"\W*(?:(?:and|then|please)\b.*)?", after[owned.end() :]):  # not "it's ugly, lose it"
        return argument.model_copy(update={"phrase": argument.phrase + owned[0]})
    return argument


def _with_antecedent(text: str, action: Action, names: Collection[str]) -> Action:
    """In "the mill is in the way, move it", "it" is the mill, whatever the conversation spoke of before."""
    pronoun = next((each for each in action.having("target", "place") if _POINTS_BACK.fullmatch(each.phrase)), None)
    if pronoun is None:
        return action
    before = re.split(rf"\b{re.escape(pronoun.phrase)}\b(?!')", text)[0]
    for each in action.arguments:
        before = before.replace(each.phrase, ",") if each.phrase and each is not pronoun else before
    if not (antecedent := _first_thing_in(before, names)):
        return action
    meant = pronoun.model_copy(update={"phrase": antecedent})
    return action.with_arguments(meant if each is pronoun else each for each in action.arguments)


def _first_thing_in(words: str, names: Collection[str]) -> str | None:
    """The name or the definite noun phrase that comes first."""
    if len(words.split()) < 2:
        return None
    found = [(match.start(), match[0]) for match in names_in(words, names)]
    for match in _DEFINITE.finditer(words):
        runs = (words[match.start() : match.end(index)] for index in (3, 2, 1) if match[index])
        for run in runs:
            noun = read_noun(run)
            if noun.kinds and not noun.unknown and read_noun(run.split()[-1]).kinds:
                found.append((match.start(), run))
                break
    return min(found)[1] if found else None
