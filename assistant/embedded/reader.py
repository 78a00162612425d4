"""Reads one command: the tagger drafts, and the language model checks each step under the Decision's grammar.

Each step is the best by the two models' mean log-probability. Where that is not the drafted one, the tagger drafts on
from there. The likeliest steps that were passed over start further readings.
"""

import heapq
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from llguidance import LLMatcher
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from assistant.decision import UNSURE, Reading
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
MOST_READINGS = 4
LEAST_RIVAL = 0.04
"""A reading is worked out only if it could be this likely beside the best one."""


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
        self._tokens: list[int] = []
        self.states: list[Tensor] = []

    def redraft(self, tokens: list[int]) -> None:
        shared = (index for index, pair in enumerate(zip(tokens, self._tokens, strict=False)) if pair[0] != pair[1])
        kept = next(shared, min(len(tokens), len(self._tokens)))
        if kept == len(tokens):
            return
        self._tokens = tokens
        self._cache = {layer: (keys[:, :kept], values[:, :kept]) for layer, (keys, values) in self._cache.items()}
        positions = torch.arange(len(tokens))
        visible = positions[kept:, None] >= positions
        self.states[kept:] = self._network(torch.tensor(tokens[kept:]), positions[kept:], visible, self._cache)


class Reader:
    def __init__(self, weights: Path = SHIPPED_WEIGHTS, language_model_share: float = LANGUAGE_MODEL_SHARE) -> None:
        self._share = language_model_share
        self.last_tokens = 0, 0
        """How many the language model read and wrote for the last command."""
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
    def read(self, text: str, *, answer_expected: bool = False) -> list[Reading]:
        """At least one reading, the likeliest first."""
        command = self._form.split(text.strip().removesuffix("."), self._familiar)
        readings: list[Reading] = []
        self.last_tokens = 0, 0
        if 0 < len(command.words) <= MAX_WORDS:
            search = _Search(self._form, self._network, self._tagger, command, self._share, answer_expected)
            for _ in range(MOST_READINGS):
                if not search.could_reach(LEAST_RIVAL * max((each.probability for each in readings), default=0)):
                    break
                with suppress(ValueError):  # steps that spell no Decision
                    steps, probability = search.next_reading()
                    readings.append(Reading(short_form.read(command, steps), probability))
            self.last_tokens = search.tokens
        return sorted(readings, key=lambda each: -each.probability) or [Reading(UNSURE, 1.0)]


class _Search:
    """Best-first over one command's steps: each reading starts from the likeliest opening that is still untried."""

    def __init__(
        self, form: ShortForm, network: Network, tagger: Tagger, command: Command, share: float, answer_expected: bool
    ) -> None:
        self._form, self._network, self._tagger, self._command, self._share = form, network, tagger, command, share
        self._answer_expected = answer_expected
        self._transcript, self._grammar = _Transcript(network), form.matcher(command)
        self._encoded = tagger.encoder([command])
        self._prompt = [*form.opening, *command.tokens, *form.separator]
        self._first_tokens = [form.spell(command, [step])[0] for step in range(FIRST_WORD + len(command.words))]
        self._openings: list[tuple[float, list[Step]]] = [(-1.0, [])]
        self._tokens_written = 0

    @property
    def tokens(self) -> tuple[int, int]:
        return len(self._prompt), self._tokens_written

    def could_reach(self, probability: float) -> bool:
        return bool(self._openings) and -self._openings[0][0] >= probability

    def next_reading(self) -> tuple[list[Step], float]:
        negated, steps = heapq.heappop(self._openings)
        probability, matcher = -negated, self._grammar.deep_copy()
        matcher.consume_tokens(self._spell(steps))
        while END not in steps:
            draft = self._draft(steps)
            self._transcript.redraft(self._prompt + self._spell([*steps, *(step for step, _ in draft[:-1])]))
            for drafted, tagger_odds in draft:
                shares, (best, *rivals) = (top.tolist() for top in self._odds(steps, tagger_odds, matcher).topk(3))
                for share, rival in zip(shares[1:], rivals, strict=True):
                    if share > 0:
                        heapq.heappush(self._openings, (-probability * share, [*steps, rival]))
                steps, probability = [*steps, best], probability * shares[0]
                matcher.consume_tokens(self._spell([best]))
                if best != drafted:
                    break
        self._tokens_written += len(self._spell(steps))
        return steps, probability

    def _spell(self, steps: list[Step]) -> list[int]:
        return self._form.spell(self._command, steps)

    def _odds(self, steps: list[Step], tagger_odds: Tensor, matcher: LLMatcher) -> Tensor:
        """The probability of each next step."""
        allowed = set(allowed_tokens(matcher))
        barred = torch.tensor([token not in allowed for token in self._first_tokens]) | (tagger_odds < IMPOSSIBLE / 2)
        if barred.all():
            raise ValueError("no step is possible")
        state = self._transcript.states[len(self._prompt) + len(self._spell(steps)) - 1]
        logits = self._network.score(state, torch.tensor(self._first_tokens))
        mixed = self._share * logits + (1 - self._share) * tagger_odds
        if self._answer_expected and not steps:
            mixed[[MARKS.index("amend"), MARKS.index("confirm")]] += ANSWER_PRIOR
        return mixed.masked_fill(barred, -torch.inf).softmax(0)

    def _draft(self, steps: list[Step]) -> list[tuple[Step, Tensor]]:
        """The tagger's own steps from here to the end, each with its log-probabilities."""
        taken, draft = list(steps), []
        while END not in taken:
            if len(taken) > 2 * len(self._command.words) + 6:
                raise ValueError("the marks run on without end")
            odds = self._tagger.odds([self._command], self._encoded, [taken])[0, -1]
            taken.append(int(odds.argmax()))
            draft.append((taken[-1], odds))
        return draft
