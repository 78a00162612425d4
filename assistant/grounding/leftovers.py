"""What the words that a reading leaves out still say about it."""

import re

from assistant.decision import Act, Action, Argument, Decision
from assistant.phrases.looks import read_look
from assistant.phrases.nouns import read_noun
from assistant.view import WorldView

_POINTS_BACK = re.compile(r"it|its|them|their|him|his|her|the (?:whole|damn|entire) (?:thing|lot)", re.IGNORECASE)
_DEFINITE = re.compile(r"\b(?:the|that|this|those|these)(?= (\w+)(?: (\w+))?(?: (\w+))?)", re.IGNORECASE)
_MOST_DETAILS = 2


def _actions(decision: Decision) -> list[Action]:
    return decision.meaning.actions if isinstance(decision.meaning, Act) else []


def unused_details(text: str, decision: Decision) -> int:
    """How many numbers, colours and materials no phrase holds."""
    used = {
        word for action in _actions(decision) for each in action.arguments for word in re.findall(r"\w+", each.phrase)
    }
    unused = [word for word in re.findall(r"\w+", text) if word not in used] if _actions(decision) else []
    return min(_MOST_DETAILS, sum(word[0].isdecimal() or bool(read_look(word)) for word in unused))


def with_antecedents(text: str, decision: Decision, view: WorldView) -> Decision:
    """In "the mill is in the way, move it", "it" is the mill, whatever the conversation spoke of before."""
    actions = _actions(decision)
    pronoun = (
        next((each for each in actions[0].having("target", "place") if _is_pronoun(each)), None) if actions else None
    )
    if pronoun is None:
        return decision
    before = re.split(rf"\b{re.escape(pronoun.phrase)}\b(?!')", text)[0]
    for each in actions[0].arguments:
        before = before.replace(each.phrase, ",") if each.phrase and each is not pronoun else before
    if not (antecedent := _first_thing_in(before, view)):
        return decision
    meant = pronoun.model_copy(update={"phrase": antecedent})
    first = actions[0].with_arguments(meant if each is pronoun else each for each in actions[0].arguments)
    return Decision(meaning=Act(type="act", actions=[first, *actions[1:]]))


def _is_pronoun(argument: Argument) -> bool:
    return bool(_POINTS_BACK.fullmatch(argument.phrase))


def _first_thing_in(words: str, view: WorldView) -> str | None:
    """The name or the definite noun phrase that comes first."""
    if len(words.split()) < 2:
        return None
    names = (re.search(rf"\b{re.escape(item.name or '')}\b", words, re.IGNORECASE) for item in view.stored(named=True))
    found = [(match.start(), match[0]) for match in names if match]
    for match in _DEFINITE.finditer(words):
        runs = (words[match.start() : match.end(index)] for index in (3, 2, 1) if match[index])
        for run in runs:
            noun = read_noun(run)
            if noun.kinds and not noun.unknown and read_noun(run.split()[-1]).kinds:
                found.append((match.start(), run))
                break
    return min(found)[1] if found else None
