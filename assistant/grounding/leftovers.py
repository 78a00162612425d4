"""What the words that a reading leaves out still say about it."""

import re
from collections.abc import Collection
from typing import get_args

from assistant.decision import Comparison, Compass, Decision, Dimension, Extreme, OrderVerb
from assistant.phrases.looks import read_look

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
    return min(_MOST_DETAILS, count + len(names_in(unused, names)))


def names_in(words: str, names: Collection[str]) -> list[re.Match[str]]:
    held = (name for name in names if name.lower() in words.lower())
    return [match for name in held if (match := re.search(rf"\b{re.escape(name)}\b", words, re.IGNORECASE))]
