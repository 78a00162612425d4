"""Packs examples into one sequence without padding, and scores the network on it."""

from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional

from assistant.embedded.network import Network
from assistant.embedded.reader import allowed_tokens
from assistant.embedded.short_form import ShortForm
from assistant.training.markup import Example

_SHARED = -1
"""The owner of the opening tokens, which every example sees."""


@dataclass(frozen=True)
class _Choice:
    """A step at which the grammar leaves the model more than one token."""

    index: int
    allowed: list[int]
    right: int
    example: int


@dataclass
class Batch:
    form: ShortForm
    size: int = 0
    tokens: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    choices: list[_Choice] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._extend(self.form.opening, 0, _SHARED)

    def add(self, example: Example) -> None:
        """Raises ValueError, and adds nothing, if the model could not write the example's Decision."""
        command = self.form.split(example.text)
        prompt, answer = [*command.tokens, *self.form.separator], self.form.write(command, example.decision)
        matcher, choices = self.form.matcher(command), []
        for index, token in enumerate(answer, start=len(self.tokens) + len(prompt) - 1):
            allowed = allowed_tokens(matcher)
            if token not in allowed:
                raise ValueError("the grammar does not allow this Decision")
            if len(allowed) > 1:
                choices.append(_Choice(index, allowed, token, self.size))
            matcher.consume_token(token)
        self.choices += choices
        self._extend([*prompt, *answer[:-1]], len(self.form.opening), self.size)
        self.size += 1

    def _extend(self, tokens: list[int], first_position: int, owner: int) -> None:
        self.tokens += tokens
        self.positions += range(first_position, first_position + len(tokens))
        self.owners += [owner] * len(tokens)

    def losses(self, network: Network) -> Tensor:
        """Each example's negative log-probability, among the Decisions that its grammar allows."""
        owners = torch.tensor(self.owners)
        visible = ((owners[:, None] == owners) | (owners == _SHARED)).tril()
        states = network(torch.tensor(self.tokens), torch.tensor(self.positions), visible, {})
        candidates = sorted({token for choice in self.choices for token in choice.allowed})
        column = {token: index for index, token in enumerate(candidates)}
        barred = torch.ones(len(self.choices), len(candidates), dtype=torch.bool)
        for row, choice in enumerate(self.choices):
            barred[row, [column[token] for token in choice.allowed]] = False
        logits = network.score(states[[choice.index for choice in self.choices]], torch.tensor(candidates))
        right = torch.tensor([column[choice.right] for choice in self.choices])
        losses = functional.cross_entropy(logits.masked_fill(barred, -torch.inf), right, reduction="none")
        return torch.zeros(self.size).index_add(0, torch.tensor([choice.example for choice in self.choices]), losses)
