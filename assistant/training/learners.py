"""The two networks as the training loop sees them: each turns a batch of examples into their losses."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from assistant.embedded.download import ENCODER_MODEL, LANGUAGE_MODEL, model_files
from assistant.embedded.network import Network
from assistant.embedded.reader import ADAPTER_FILE, TAGGER_FILE, allowed_tokens
from assistant.embedded.short_form import Command, ShortForm, Step
from assistant.embedded.tagger import Tagger

_SHARED = -1
"""The owner of the opening tokens, which every example of a packed batch sees."""


class Lesson(NamedTuple):
    line: str
    command: Command
    steps: list[Step]


class Learner(Protocol):
    file: str
    batch_size: int

    @property
    def network(self) -> nn.Module: ...

    def parameter_groups(self) -> list[dict[str, Any]]:
        """For the optimizer, each with its `peak` learning rate."""

    def losses(self, lessons: Sequence[Lesson]) -> Tensor:
        """Each Decision's negative log-probability."""


class AdapterLearner:
    """Packs a batch into one sequence without padding, and scores only the tokens that the grammar allows."""

    file = ADAPTER_FILE
    batch_size = 10

    def __init__(self, form: ShortForm) -> None:
        self._form = form
        self.network = Network(model_files(LANGUAGE_MODEL), form.encode)

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": list(self.network.parameters()), "peak": 7e-4}]

    def losses(self, lessons: Sequence[Lesson]) -> Tensor:
        form = self._form
        tokens, positions, owners = list(form.opening), list(range(len(form.opening))), [_SHARED] * len(form.opening)
        choices: list[tuple[int, int, int, list[int]]] = []
        for owner, (_, command, steps) in enumerate(lessons):
            prompt, answer, matcher = (
                [*command.tokens, *form.separator],
                form.spell(command, steps),
                form.matcher(command),
            )
            for index, token in enumerate(answer, start=len(tokens) + len(prompt) - 1):
                choices.append((owner, index, token, allowed_tokens(matcher)))
                matcher.consume_token(token)
            sequence = [*prompt, *answer[:-1]]
            tokens += sequence
            positions += range(len(form.opening), len(form.opening) + len(sequence))
            owners += [owner] * len(sequence)
        owned = torch.tensor(owners)
        visible = ((owned[:, None] == owned) | (owned == _SHARED)).tril()
        states = self.network(torch.tensor(tokens), torch.tensor(positions), visible, {})

        whose, indexes, right, allowed = zip(*choices, strict=True)
        candidates = torch.tensor(sorted({token for options in allowed for token in options}))
        barred = torch.stack([~torch.isin(candidates, torch.tensor(options)) for options in allowed])
        logits = self.network.score(states[list(indexes)], candidates).masked_fill(barred, -torch.inf)
        losses = functional.cross_entropy(logits, torch.searchsorted(candidates, torch.tensor(right)), reduction="none")
        return torch.zeros(len(lessons)).index_add(0, torch.tensor(whose), losses)


class TaggerLearner:
    file = TAGGER_FILE
    batch_size = 24

    def __init__(self) -> None:
        self.network = Tagger(model_files(ENCODER_MODEL))

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [
            {"params": list(self.network.encoder.parameters()), "peak": 1.5e-4},
            {"params": list(self.network.head.parameters()), "peak": 2e-3},
        ]

    def losses(self, lessons: Sequence[Lesson]) -> Tensor:
        commands = [lesson.command for lesson in lessons]
        odds = self.network.odds(commands, self.network.encoder(commands), [lesson.steps[:-1] for lesson in lessons])
        right = pad_sequence([torch.tensor(lesson.steps) for lesson in lessons], batch_first=True, padding_value=-1)
        return functional.nll_loss(odds.mT, right, ignore_index=-1, reduction="none").sum(1)
