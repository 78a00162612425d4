"""The one way to a language model: instructor over litellm, with bounded retries and plain errors."""

import logging
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from assistant.decision import Decision, Reading
from assistant.errors import BAD_ANSWER, TIMED_OUT, UNAVAILABLE, ModelError
from assistant.prompt import Turn, system_prompt
from assistant.results import Memory
from world_record.errors import WorldwrightError
from world_record.recipe import Brief

EMBEDDED_MODEL = "embedded/SmolLM2-135M-Instruct"
TIMEOUT_S = 30.0
PAUSES_S = (0.5, 1.5)
"""The waits before the second and the last attempt."""
MAX_ANSWER_TOKENS = 4096

# Without these litellm fetches a price list when imported, and loads any .env above its own folder.
_LITELLM_SETTINGS = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "True",
    "LITELLM_MODE": "PRODUCTION",
}
_BRIEF_FIELDS = {
    **dict.fromkeys(("cold", "hot", "dry", "wet"), "climate"),
    **dict.fromkeys(("flat", "hilly", "mountainous", "coastal", "islands"), "relief"),
    **dict.fromkeys(("wild", "sparse", "dense"), "settled"),
}
Answer = TypeVar("Answer", bound=BaseModel)


class Meter(Protocol):
    """Hears of every single request to a model."""

    def admit(self, model: str, *, hosted: bool) -> None:
        """Raises a WorldwrightError if the request must not be made."""

    def record(self, model: str, read: int, written: int, *, hosted: bool) -> None:
        """The tokens of a request that was answered."""


class Gateway:
    """`model` is the embedded one or any litellm name; a hosted one finds its key and address as litellm does."""

    def __init__(
        self,
        model: str = EMBEDDED_MODEL,
        adapter: Path | None = None,
        timeout_s: float = TIMEOUT_S,
        meter: Meter | None = None,
    ) -> None:
        self.model = EMBEDDED_MODEL if model == "embedded" else model
        self.has_answered = False
        self._adapter, self._timeout_s, self._meter = adapter, timeout_s, meter

    def warm_up(self) -> None:
        """Pays for imports and loading now rather than in the first command. Never calls a hosted model."""
        _client(self._request)
        if self.model == EMBEDDED_MODEL:
            self.decide("build a bridge here")

    def fault_in_setup(self) -> str | None:
        """What can be told of a hosted model without calling it."""
        _client(self._request)
        import litellm

        if self.model.partition("/")[0] not in litellm.provider_list and self.model not in litellm.model_list_set:
            return "is not a litellm name; write it as provider/model"
        missing = [
            name for name in litellm.validate_environment(self.model)["missing_keys"] if name.endswith("_API_KEY")
        ]
        return f"needs {' or '.join(missing)} in the environment" if missing else None

    def decide(self, text: str, memory: Memory | None = None) -> Decision:
        return self.read(text, memory)[0].decision

    def read(self, text: str, memory: Memory | None = None) -> list[Reading]:
        """The likeliest first. Only the embedded model gives more than one, and says how likely each is."""
        if memory and any(option.label == text for option in memory.options):  # a click on an option, not a sentence
            labels = [("amend", ""), ("target", text)] if memory.waiting == "answer" else _YES_OR_NO[text]
            return [Reading(Decision.from_labels(labels))]
        decision, response = self._complete(Decision, system_prompt(), Turn.of(text, memory).model_dump_json())
        if self.model != EMBEDDED_MODEL:
            return [Reading(decision)]
        return [
            Reading(Decision.model_validate_json(each.message.content), each.probability) for each in response.choices
        ]

    def imagine(self, prompt: str) -> Brief:
        """The brief of a world described in a sentence."""
        actions = self.decide(f"new world: {prompt}").actions
        traits = [argument.choice for action in actions for argument in action.having("brief")]
        return Brief.model_validate({_BRIEF_FIELDS[trait]: trait for trait in reversed(traits)})

    def ask(self, response_model: type[Answer], system: str, user: str) -> Answer:
        return self._complete(response_model, system, user)[0]

    def _complete(self, response_model: type[Answer], system: str, user: str) -> tuple[Answer, Any]:
        """At most three attempts, each of which may ask once more after an answer that breaks the schema."""
        client, model = _client(self._request), self._litellm_name(response_model)
        pauses = list(PAUSES_S)
        while True:
            try:
                # No `context=`: with it, instructor would run the designer's text as a Jinja template.
                answer, response = client.create_with_completion(
                    model=model,
                    messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                    response_model=response_model,
                    max_retries=1,
                    num_retries=0,
                    timeout=self._timeout_s,
                    max_tokens=MAX_ANSWER_TOKENS,
                    temperature=0,
                    drop_params=True,
                )
                return response_model.model_validate(answer.model_dump()), response  # not instructor's subclass
            except Exception as error:  # providers, instructor and pydantic share no base class
                if isinstance(root := _root_of(error), WorldwrightError):
                    raise root from None
                cause, status, passing = _diagnose(root, self._timeout_s)
                if not (passing and pauses):  # the provider's own words stay out of tracebacks: they may quote a key
                    raise ModelError(f"The model {self.model} {cause}. Nothing was changed.", status) from None
                time.sleep(pauses.pop(0))

    def _request(self, *arguments: Any, **options: Any) -> Any:
        """Beneath instructor, so that its second askings are metered too."""
        import litellm

        hosted = self.model != EMBEDDED_MODEL
        if self._meter:
            self._meter.admit(self.model, hosted=hosted)
        response = litellm.completion(*arguments, **options)
        self.has_answered = True
        if self._meter and (usage := getattr(response, "usage", None)):
            self._meter.record(self.model, usage.prompt_tokens, usage.completion_tokens, hosted=hosted)
        return response

    def _litellm_name(self, response_model: type[BaseModel]) -> str:
        if self.model != EMBEDDED_MODEL:
            return self.model
        if response_model is not Decision:
            raise ModelError("The embedded model only reads commands; name a hosted model for planning.", UNAVAILABLE)
        from assistant.embedded.provider import EMBEDDED
        from assistant.embedded.reader import SHIPPED_WEIGHTS

        return EMBEDDED.load(self._adapter or SHIPPED_WEIGHTS)


_YES_OR_NO = {"yes": [("confirm", "")], "no": [("negated", "")]}


def _client(request: Callable[..., Any]) -> Any:
    for name, value in _LITELLM_SETTINGS.items():
        os.environ.setdefault(name, value)
    import instructor
    import litellm

    litellm.suppress_debug_info = True
    logging.getLogger("instructor").setLevel(logging.CRITICAL)  # it logs whole provider errors, which may quote a key
    return instructor.from_litellm(request, mode=instructor.Mode.JSON_SCHEMA)


def _root_of(error: BaseException) -> BaseException:
    from instructor.core import InstructorRetryException

    while isinstance(error, InstructorRetryException) and error.__cause__:
        error = error.__cause__
    return error


def _diagnose(error: BaseException, timeout_s: float) -> tuple[str, int, bool]:
    """What went wrong, in our own words; the HTTP status that fits; and whether another attempt may do better."""
    import openai
    from instructor.core import IncompleteOutputException

    match error:
        case IncompleteOutputException():
            return "cut its answer off before the end", BAD_ANSWER, False
        case openai.APITimeoutError():
            return f"timed out: it did not answer within {timeout_s:g} s", TIMED_OUT, True
        case openai.AuthenticationError() | openai.PermissionDeniedError():
            return "refused the request (401 or 403): check its API key", BAD_ANSWER, False
        case openai.RateLimitError():
            return "is over its rate limit or quota (429): try again shortly", UNAVAILABLE, True
        case openai.NotFoundError() | openai.BadRequestError():
            return "rejected the request: check that its name is a litellm name, provider/model", BAD_ANSWER, False
        case openai.APIError():
            return "could not be reached or failed: check its address and that its API key is set", UNAVAILABLE, True
    return "gave a malformed answer that does not fit the schema", BAD_ANSWER, False
