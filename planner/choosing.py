"""How typed decisions are made: a decider scores every field's choices, and a search takes the best feasible whole."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from pydantic import BaseModel

from planner.chance import derive, gumbel

Weights = Mapping[str, Mapping[Any, float]]
"""A number for each choice of each field."""

PRIORS_NAME = "priors"
SEARCH_STEPS = 20_000


class Rule(NamedTuple):
    """A condition on some fields that a plan must meet before it can be built."""

    fields: tuple[str, ...]
    holds: Callable[..., object]


@dataclass(frozen=True)
class Subject:
    """One thing to decide about: a region, or a zone of a tile."""

    facts: Mapping[str, object]
    priors: Weights
    """Positive weights, by what would be likely in such a place."""
    rules: Sequence[Rule]


@dataclass(frozen=True)
class Question:
    schema: type[BaseModel]
    subjects: Mapping[str, Subject]
    seed: int
    """Of this place, rerolls included."""
    key: str
    """A digest of all that the question was made from."""


class Verdict(NamedTuple):
    scores: Mapping[str, Weights]
    """By subject. Higher is better, and the scores of different fields add up."""
    decided_by: str


class Decider(Hashable, Protocol):
    def score(self, question: Question) -> Verdict:
        """Never fails, and always answers the same question alike."""


class Priors:
    """Draws by the seeded geographic priors: instant, and offline."""

    def score(self, question: Question) -> Verdict:
        return Verdict(
            {name: _drawn(subject.priors, derive(question.seed, name)) for name, subject in question.subjects.items()},
            PRIORS_NAME,
        )


PRIORS = Priors()


def _drawn(priors: Weights, seed: int) -> Weights:
    return {
        field: {choice: round(math.log(weight) + gumbel(seed, field, choice), 6) for choice, weight in weights.items()}
        for field, weights in priors.items()
    }


def is_feasible(choices: Mapping[str, object], rules: Sequence[Rule]) -> bool:
    return all(rule.holds(*(choices[field] for field in rule.fields)) for rule in rules)


def choose_jointly(scores: Weights, rules: Sequence[Rule]) -> dict[str, Any]:
    """The feasible combination with the highest total, by branch and bound.

    After SEARCH_STEPS the best one so far is taken. The rules must leave at least one.
    """
    fields = list(scores)
    ranked = [sorted(scores[field].items(), key=lambda scored: -scored[1]) for field in fields]
    best_still_to_come = [math.fsum(choices[0][1] for choices in ranked[depth:]) for depth in range(len(fields) + 1)]
    due: list[list[Rule]] = [[] for _ in fields]
    for rule in rules:
        due[max(map(fields.index, rule.fields))].append(rule)
    chosen: dict[str, Any] = {}
    best: dict[str, Any] = {}
    best_total, steps = -math.inf, 0

    def extend(depth: int, total: float) -> None:
        nonlocal best, best_total, steps
        if depth == len(fields):
            best, best_total = dict(chosen), total
            return
        for choice, score in ranked[depth]:
            steps += 1
            if total + score + best_still_to_come[depth + 1] <= best_total or (best and steps > SEARCH_STEPS):
                return
            chosen[fields[depth]] = choice
            if is_feasible(chosen, due[depth]):
                extend(depth + 1, total + score)

    extend(0, 0)
    return best
