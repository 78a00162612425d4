"""What the words that a reading leaves out still say about it."""

import re
from collections.abc import Collection
from typing import get_args

from assistant.decision import Act, Comparison, Compass, Decision, Dimension, Extreme, OrderVerb
from assistant.phrases.looks import read_look
from assistant.phrases.nouns import read_noun

_POINTS_BACK = re.compile(r"it|its|them|their|him|his|her|the (?:whole|damn|entire) (?:thing|lot)", re.IGNORECASE)
_DEFINITE = re.compile(r"\b(?:the|that|this|those|these)(?= (\w+)(?: (\w+))?(?: (\w+))?)", re.IGNORECASE)
_MOST_DETAILS = 2


def unused_details(text: str, decision: Decision, names: Collection[str]) -> int:
    """How many numbers, looks, directions, superlatives and names of things the Decision leaves out."""
    if not (actions := decision.actions):
        return 0
    arguments, unused = [each for action in actions for each in action.arguments], text
    for each in arguments:
        unused = re.sub(rf"(?<!\w){re.escape(each.phrase)}(?!\w)", ",", unused, count=1) if each.phrase else unused
    choices = " ".join(each.choice for each in arguments)
    picks = any(each.role == "which" for each in arguments)
    sizes = any(each.role in ("compare", *get_args(Dimension)) for each in arguments)
    is_order = actions[-1].verb in get_args(OrderVerb)
    count = sum(
        word[0].isdecimal()
        or (word == "me" and is_order)
        or bool(read_look(word))
        or (word in get_args(Compass) and word not in choices)
        or (word in get_args(Extreme) and not picks)
        or (word in get_args(Comparison) and not (picks or sizes))
        for word in re.findall(r"\w+", unused.lower())
    )
    return min(_MOST_DETAILS, count + len(_names_in(unused, names)))


def _names_in(words: str, names: Collection[str]) -> list[re.Match[str]]:
    held = (name for name in names if name.lower() in words.lower())
    return [match for name in held if (match := re.search(rf"\b{re.escape(name)}\b", words, re.IGNORECASE))]


def with_antecedents(text: str, decision: Decision, names: Collection[str]) -> Decision:
    """In "the mill is in the way, move it", "it" is the mill, whatever the conversation spoke of before."""
    actions = decision.actions
    referring = actions[0].having("target", "place") if actions else []
    pronoun = next((each for each in referring if _POINTS_BACK.fullmatch(each.phrase)), None)
    if pronoun is None:
        return decision
    before = re.split(rf"\b{re.escape(pronoun.phrase)}\b(?!')", text)[0]
    for each in actions[0].arguments:
        before = before.replace(each.phrase, ",") if each.phrase and each is not pronoun else before
    if not (antecedent := _first_thing_in(before, names)):
        return decision
    meant = pronoun.model_copy(update={"phrase": antecedent})
    first = actions[0].with_arguments(meant if each is pronoun else each for each in actions[0].arguments)
    return Decision(meaning=Act(type="act", actions=[first, *actions[1:]]))


def _first_thing_in(words: str, names: Collection[str]) -> str | None:
    """The name or the definite noun phrase that comes first."""
    if len(words.split()) < 2:
        return None
    found = [(match.start(), match[0]) for match in _names_in(words, names)]
    for match in _DEFINITE.finditer(words):
        runs = (words[match.start() : match.end(index)] for index in (3, 2, 1) if match[index])
        for run in runs:
            noun = read_noun(run)
            if noun.kinds and not noun.unknown and read_noun(run.split()[-1]).kinds:
                found.append((match.start(), run))
                break
    return min(found)[1] if found else None
