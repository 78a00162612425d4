"""Scores any model on marked-up sentences."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from assistant.decision import Act, Decision, Question, Refusal
from assistant.errors import ModelError
from assistant.training.markup import parse_line

Verdict = Literal["right", "asked", "wrong"]


@dataclass(frozen=True)
class Trial:
    text: str
    wanted: Decision
    got: Decision | ModelError
    seconds: float

    @property
    def group(self) -> str:
        meaning = self.wanted.meaning
        if not isinstance(meaning, Act):
            return "no action"
        return meaning.actions[0].verb if len(meaning.actions) == 1 else "several actions"

    @property
    def verdict(self) -> Verdict:
        if isinstance(self.got, ModelError):
            return "wrong"
        if _essence(self.got) == _essence(self.wanted):
            return "right"
        return "asked" if isinstance(self.got.meaning, Question) else "wrong"


def trials(decide: Callable[[str], Decision], lines: Iterable[str]) -> Iterator[Trial]:
    for example in map(parse_line, lines):
        start = time.perf_counter()
        got: Decision | ModelError
        try:
            got = decide(example.text)
        except ModelError as error:
            got = error
        yield Trial(example.text, example.decision, got, time.perf_counter() - start)


def _essence(decision: Decision) -> object:
    """A Decision without what grounding takes no notice of: the order of arguments, case, and a leading article."""
    meaning = decision.meaning
    if not isinstance(meaning, Act):
        return meaning
    return [
        (
            action.verb,
            sorted(
                (each.role, each.choice, re.sub(r"^(the|an?) ", "", each.phrase.lower())) for each in action.arguments
            ),
        )
        for action in meaning.actions
    ]


def notation(decision: Decision) -> str:
    """As in the prompt's examples: `create(thing "a bridge", place.at "here")`."""
    meaning = decision.meaning
    if not isinstance(meaning, Act):
        return meaning.reason if isinstance(meaning, Refusal) else meaning.about
    return ", ".join(
        f"{action.verb}({', '.join(f'{each.label} {each.phrase!r}' for each in action.arguments)})"
        for action in meaning.actions
    )
