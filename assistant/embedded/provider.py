"""The embedded model as a litellm provider, so that it and hosted models take one path."""

import threading
from pathlib import Path
from typing import Any

import litellm
from litellm.llms.custom_llm import CustomLLM
from litellm.types.utils import ModelResponse, Usage

from assistant.embedded.reader import Reader
from assistant.prompt import Turn

PROVIDER = "embedded"


class EmbeddedProvider(CustomLLM):  # type: ignore[misc]
    """Serves each folder of weights as a model. They were tuned on commands alone, so it skips the system prompt."""

    def __init__(self) -> None:
        super().__init__()
        self._readers: dict[str, Reader] = {}
        self._lock = threading.Lock()

    def load(self, weights: Path) -> str:
        """The litellm name for those weights. Callers wait while they load; a failed load is tried anew."""
        name = weights.resolve().as_uri()
        with self._lock:
            if name not in self._readers:
                self._readers[name] = Reader(weights)
        return f"{PROVIDER}/{name}"

    def completion(self, model: str, messages: list[Any], *args: Any, **kwargs: Any) -> ModelResponse:
        turn = Turn.model_validate_json(next(message["content"] for message in messages if message["role"] == "user"))
        with self._lock:  # one command at a time: two would fight over the same cores
            readings = self._readers[model].read(turn.command, answer_expected=turn.open_question is not None)
            read, written = self._readers[model].last_tokens
        choices = [
            {"message": {"role": "assistant", "content": decision.model_dump_json()}, "probability": probability}
            for decision, probability in readings
        ]
        usage = Usage(prompt_tokens=read, completion_tokens=written, total_tokens=read + written)
        return ModelResponse(model=model, choices=choices, usage=usage)


EMBEDDED = EmbeddedProvider()
litellm.custom_provider_map.append({"provider": PROVIDER, "custom_handler": EMBEDDED})
