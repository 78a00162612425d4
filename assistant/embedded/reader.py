"""Reads one command with the embedded model, decoding under the Decision's grammar."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from llguidance import LLMatcher
from safetensors import SafetensorError
from safetensors.torch import load_file

from assistant.decision import Decision
from assistant.embedded.download import base_model_files
from assistant.embedded.network import Cache, Network
from assistant.embedded.short_form import ShortForm
from assistant.errors import UNAVAILABLE, ModelError

SHIPPED_ADAPTER = Path(__file__).with_name("adapter.safetensors")
MAX_WORDS = 120
UNSURE = Decision.from_labels([("unsure", "")])


@dataclass(frozen=True)
class Reading:
    decision: Decision
    confidence: float
    """The probability of the least certain token."""


def allowed_tokens(matcher: LLMatcher) -> list[int]:
    bits = np.unpackbits(np.frombuffer(matcher.compute_bitmask(), np.uint8), bitorder="little")
    return [int(token) for token in np.flatnonzero(bits)]


def load_base() -> tuple[ShortForm, Network]:
    files = base_model_files()
    form = ShortForm(files["tokenizer.json"])
    return form, Network(files, form.encode)


class Reader:
    def __init__(self, adapter: Path = SHIPPED_ADAPTER) -> None:
        try:
            weights = load_file(adapter)
            self._form, self._network = load_base()
            self._network.load_state_dict(weights)
        except (OSError, SafetensorError, RuntimeError) as error:
            cause = str(error).splitlines()[0]
            raise ModelError(f"The embedded model could not be loaded with {adapter.name}: {cause}", UNAVAILABLE) from error
        self._network.merge_adapter()

    @torch.inference_mode()
    def read(self, text: str) -> Reading:
        form, command = self._form, self._form.split(text)
        if not 0 < len(command.words) <= MAX_WORDS:
            return Reading(UNSURE, 0.0)
        matcher, confidence = form.matcher(command), 1.0
        cache: Cache = {}
        sequence = [*form.opening, *command.tokens, *form.separator]
        prompt_length, seen = len(sequence), 0
        while sequence[-1] != form.end:
            if len(sequence) > 3 * prompt_length + 8:  # only a loop of bare marks runs this long
                return Reading(UNSURE, 0.0)
            candidates, best = allowed_tokens(matcher), 0
            if len(candidates) > 1:  # a forced token joins the next forward pass instead of costing its own
                state = self._advance(sequence, seen, cache)
                odds = self._network.score(state, torch.tensor(candidates)).log_softmax(-1)
                seen, best = len(sequence), int(odds.argmax())
                confidence = min(confidence, math.exp(odds[best]))
            matcher.consume_token(candidates[best])
            sequence.append(candidates[best])
        try:
            return Reading(form.read(command, sequence[prompt_length:]), confidence)
        except ValueError:  # more actions or arguments than a Decision holds
            return Reading(UNSURE, 0.0)

    def _advance(self, sequence: list[int], seen: int, cache: Cache) -> torch.Tensor:
        positions = torch.arange(len(sequence))
        visible = positions[seen:, None] >= positions
        return self._network.forward(torch.tensor(sequence[seen:]), positions[seen:], visible, cache)[-1]
