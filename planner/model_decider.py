"""A decider that puts Macro's and Micro's questions to a language model, and remembers what it was told."""

import json
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import cache
from typing import Any, Protocol

from pydantic import BaseModel, create_model

from planner.chance import digest
from planner.choosing import PRIORS, PRIORS_NAME, Question, Verdict

MAX_CALLS_PER_HOUR = 600
FAILURES_BEFORE_REST = 3
REST_S = 60
"""How long a model that keeps failing is left alone, so that planning does not wait out one time-out after another."""
PREFERENCE = 50.0
"""Added to the score of what the model chose: more than any prior, so only feasibility overrules it."""
_HOUR_S = 3600

SYSTEM = (
    "You plan part of an endless game world, so that it looks as if people had reasons to live there. "
    "For each subject you get measured facts, and priors: the weight of each choice in such a place. "
    "The schema describes what the generators can build and what each choice needs. "
    "Pick one choice for every field, suited to the facts and consistent with your other choices."
)

Ask = Callable[[type[BaseModel], str, str], BaseModel]
"""Takes a response model, a system prompt and a user prompt."""

logger = logging.getLogger(__name__)


class AnswerStore(Protocol):
    def get(self, key: str) -> str | None: ...

    def put(self, key: str, text: str) -> str:
        """Inserts the text unless the key is taken, and returns whichever text is stored."""


class _Answer(BaseModel):
    decided_by: str = PRIORS_NAME
    choices: dict[str, dict[str, str]] = {}


class ModelDecider:
    """Asks each question once. Where the model fails or has had its calls, the priors' answer is kept instead."""

    def __init__(
        self,
        model: str,
        ask: Ask,
        answers: AnswerStore,
        max_calls_per_hour: int = MAX_CALLS_PER_HOUR,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._model, self._ask, self._answers, self._clock = model, ask, answers, clock
        self._max_calls = max_calls_per_hour
        self._lock = threading.Lock()
        self._calls: deque[float] = deque()
        self._failures = 0

    def score(self, question: Question) -> Verdict:
        key = f"{question.key}:{digest(self._model)}"
        stored = self._answers.get(key) or self._answers.put(key, self._consult(question).model_dump_json())
        answer = _Answer.model_validate_json(stored)
        scores = {
            name: {
                field: {
                    choice: score + PREFERENCE * (answer.choices.get(name, {}).get(field) == choice)
                    for choice, score in choices.items()
                }
                for field, choices in fields.items()
            }
            for name, fields in PRIORS.score(question).scores.items()
        }
        return Verdict(scores, answer.decided_by)

    def _consult(self, question: Question) -> _Answer:
        if not self._take_call():
            return _Answer()
        try:
            reply = self._ask(_response_model(question.schema, tuple(question.subjects)), SYSTEM, _prompt(question))
            answer = _Answer(decided_by=self._model, choices=reply.model_dump())
        except Exception as error:  # whatever goes wrong with a model, the land must still be planned
            logger.warning("The planner model %s failed, so the priors decide here: %s", self._model, error)
            answer = _Answer()
        with self._lock:
            self._failures = 0 if answer.choices else self._failures + 1
        return answer

    def _take_call(self) -> bool:
        now = self._clock()
        with self._lock:
            while self._calls and now - self._calls[0] >= _HOUR_S:
                self._calls.popleft()
            resting = self._failures >= FAILURES_BEFORE_REST and self._calls and now - self._calls[-1] < REST_S
            if resting or len(self._calls) >= self._max_calls:
                return False
            self._calls.append(now)
            return True


@cache
def _response_model(schema: type[BaseModel], subjects: tuple[str, ...]) -> type[BaseModel]:
    fields: dict[str, Any] = dict.fromkeys(subjects, (schema, ...))
    return create_model(f"{schema.__name__}s", **fields)


def _prompt(question: Question) -> str:
    return json.dumps(
        {
            name: {
                "facts": subject.facts,
                "priors": {
                    field: {choice: round(weight / sum(weights.values()), 2) for choice, weight in weights.items()}
                    for field, weights in subject.priors.items()
                },
            }
            for name, subject in question.subjects.items()
        }
    )
