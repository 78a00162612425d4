"""Reads one command: the tagger drafts, and the language model checks each step under the Decision's grammar.

Each step is the best by the two models' mean log-probability. Where that is not the drafted one, the tagger drafts on
from there.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from llguidance import LLMatcher
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from assistant.decision import Decision
from assistant.embedded import short_form
from assistant.embedded.download import ENCODER_MODEL, LANGUAGE_MODEL, model_files
from assistant.embedded.network import Cache, Network
from assistant.embedded.short_form import END, FIRST_WORD, MARKS, Command, ShortForm, Step
from assistant.embedded.tagger import IMPOSSIBLE, Tagger
from assistant.errors import UNAVAILABLE, ModelError

SHIPPED_WEIGHTS = Path(__file__).with_name("weights")
ADAPTER_FILE = "adapter.safetensors"
TAGGER_FILE = "tagger.safetensors"
WORDS_FILE = "words.txt"

MAX_WORDS = 120
LANGUAGE_MODEL_SHARE = 0.5
ANSWER_PRIOR = 2.5
"""The log-odds by which an answer is likelier just after a question than in the training sentences."""
UNSURE = Decision.from_labels([("unsure", "")])


@dataclass(frozen=True)
class Reading:
    decision: Decision
    confidence: float
    """The probability of the least certain step."""


def allowed_tokens(matcher: LLMatcher) -> list[int]:
    bits = np.unpackbits(np.frombuffer(matcher.compute_bitmask(), np.uint8), bitorder="little")
    return [int(token) for token in np.flatnonzero(bits)]


def load_form() -> ShortForm:
    return ShortForm(model_files(LANGUAGE_MODEL)["tokenizer.json"])


class _Transcript:
    """The language model's states over a sequence whose tail keeps being redrafted."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._cache: Cache = {}
        self.states: list[Tensor] = []

    def redraft(self, tokens: list[int], kept: int) -> None:
        self._cache = {layer: (keys[:, :kept], values[:, :kept]) for layer, (keys, values) in self._cache.items()}
        positions = torch.arange(len(tokens))
        visible = positions[kept:, None] >= positions
        self.states[kept:] = self._network(torch.tensor(tokens[kept:]), positions[kept:], visible, self._cache)


class Reader:
    def __init__(self, weights: Path = SHIPPED_WEIGHTS, language_model_share: float = LANGUAGE_MODEL_SHARE) -> None:
        self._share = language_model_share
        try:
            adapter, tagger = load_file(weights / ADAPTER_FILE), load_file(weights / TAGGER_FILE)
            self._familiar = dict.fromkeys((weights / WORDS_FILE).read_text(encoding="utf-8").split())
            self._form = load_form()
            self._network = Network(model_files(LANGUAGE_MODEL), self._form.encode)
            self._network.load_state_dict(adapter)
            self._tagger = Tagger(model_files(ENCODER_MODEL)).eval()
            self._tagger.load_state_dict(tagger)
        except (OSError, SafetensorError, RuntimeError) as error:
            raise ModelError(
                f"The embedded model could not be loaded: {str(error).splitlines()[0]}", UNAVAILABLE
            ) from error
        self._network.merge_adapter()

    @torch.inference_mode()
    def read(self, text: str, *, answer_expected: bool = False) -> Reading:
        command = self._form.split(text.strip().removesuffix("."), self._familiar)
        if not 0 < len(command.words) <= MAX_WORDS:
            return Reading(UNSURE, 0.0)
        try:
            steps, confidence = self._decode(command, answer_expected)
            return Reading(short_form.read(command, steps), confidence)
        except ValueError:
            return Reading(UNSURE, 0.0)

    def _decode(self, command: Command, answer_expected: bool) -> tuple[list[Step], float]:
        form, matcher, transcript = self._form, self._form.matcher(command), _Transcript(self._network)
        encoded = self._tagger.encoder([command])
        first_tokens = [form.spell(command, [step])[0] for step in range(FIRST_WORD + len(command.words))]
        tokens = [*form.opening, *command.tokens, *form.separator]
        steps: list[Step] = []
        kept, confidence = 0, 1.0
        while END not in steps:
            draft = self._draft(command, encoded, steps)
            transcript.redraft(tokens + form.spell(command, [step for step, _ in draft[:-1]]), kept)
            for drafted, tagger_odds in draft:
                allowed = set(allowed_tokens(matcher))
                barred = torch.tensor([token not in allowed for token in first_tokens]) | (tagger_odds < IMPOSSIBLE / 2)
                if barred.all():
                    raise ValueError("no step is possible")
                logits = self._network.score(transcript.states[len(tokens) - 1], torch.tensor(first_tokens))
                mixed = self._share * logits + (1 - self._share) * tagger_odds
                if answer_expected and not steps:
                    mixed[[MARKS.index("amend"), MARKS.index("confirm")]] += ANSWER_PRIOR
                certainty, best = mixed.masked_fill(barred, -torch.inf).softmax(0).max(0)
                confidence, kept = min(confidence, float(certainty)), len(tokens)
                steps.append(int(best))
                tokens += form.spell(command, steps[-1:])
                matcher.consume_tokens(tokens[kept:])
                if steps[-1] != drafted:
                    break
        return steps, confidence

    def _draft(self, command: Command, encoded: Tensor, steps: list[Step]) -> list[tuple[Step, Tensor]]:
        """The tagger's own steps from here to the end, each with its log-probabilities."""
        taken, draft = list(steps), []
        while END not in taken:
            if len(taken) > 2 * len(command.words) + 6:
                raise ValueError("the marks run on without end")
            odds = self._tagger.odds([command], encoded, [taken])[0, -1]
            taken.append(int(odds.argmax()))
            draft.append((taken[-1], odds))
        return draft
