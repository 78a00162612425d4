"""The weights under training, and how one batch moves them."""

import numpy as np
import torch
from torch import Tensor

from logic_engine.heads import Floats, Heads
from logic_engine.network import Shape, Weights, forward, initial_weights, predict
from logic_engine.ragged import sum_rows
from logic_engine.training.examples import Examples
from logic_engine.vocabulary import Parts
from planner.kernels import kernel_with

MATRIX_RATE = 0.02
PLAIN_RATE = 0.003
PART_RATE = 0.03
DECAY = 0.05
RARITY = 0.1
LEAST_KIND_TAG = 0.2
FADING_PACE = 0.3
AVERAGED_STEPS, AVERAGED_SHARE = 500, 0.1  # at most, of the steps so far


class Learner:
    def __init__(
        self, shape: Shape, heads: Heads, parts: Parts, sparsity: float, seed: int, start: Weights | None = None
    ) -> None:
        self._shape, self._heads, self._sparsity = shape, heads, sparsity
        self._part_indexes, self._part_ends = parts.indexes.astype(np.int32), parts.ends
        generator = torch.Generator().manual_seed(seed)
        if start is None:
            tags = torch.randn(len(parts.is_tag), shape.width, generator=generator) * 0.3
            start = {"parts": tags * torch.from_numpy(parts.is_tag)[:, None]}
            start |= initial_weights(shape, heads.class_count, generator)
        self.parameters = {name: tensor.clone().requires_grad_() for name, tensor in start.items()}
        self._average = {name: tensor.clone() for name, tensor in start.items()}
        self._momentum = {name: torch.zeros_like(tensor) for name, tensor in start.items()}
        self._variance = {name: torch.zeros_like(tensor) for name, tensor in start.items()}
        self._part_variance = np.zeros(len(parts.is_tag), np.float32)
        self._is_hidden = {name: name.endswith("weight") and name != "heads.weight" for name in start}
        # The many parts of one feature move together, so each takes smaller steps.
        self._part_rates = (PART_RATE / np.sqrt(np.maximum(parts.crowds / 6, 1))).astype(np.float32)
        # Layer norm hides a token's scale. In a game already learned, nothing else would stop its shrinking to nothing.
        self._least_sizes = (parts.is_kind * LEAST_KIND_TAG).astype(np.float32)
        self._usual_norm = 0.0
        self.steps = 0

    def _network(self, parameters: Weights) -> dict[str, Tensor]:
        weights = dict(parameters)
        return {"features": sum_rows(weights.pop("parts"), self._part_indexes, self._part_ends), **weights}

    @torch.no_grad()
    def weights(self) -> Weights:
        """Averaged over the latest steps, each of which overshoots in its own way."""
        return {name: tensor.clone() for name, tensor in self._network(self._average).items()}

    @torch.no_grad()
    def chances(self, examples: Examples, averaged: bool = False) -> Floats:
        """The chance that the network gives to each record's whole target."""
        logits = predict(self._shape, self._network(self._average if averaged else self.parameters), examples.tokens)
        return self._heads.judge(logits, examples.turns, examples.present, examples.targets)[0]

    def study(self, batch: Examples, pace: float) -> None:
        """One step; `pace` scales the learning rates."""
        logits = forward(self._shape, self._network(self.parameters), batch.tokens)
        _, gradient = self._heads.judge(logits.detach().numpy(), batch.turns, batch.present, batch.targets)
        gradient *= batch.weights[:, None] / len(gradient)
        # One surprising batch must not undo what the quiet ones taught.
        norm = float(np.linalg.norm(gradient)) + 1e-12
        allowed = min(norm, 2 * self._usual_norm or norm)
        self._usual_norm += (allowed - self._usual_norm) * max(0.05, 1 / (self.steps + 1))
        scaled = torch.from_numpy(gradient * np.float32(allowed / norm / self._usual_norm))
        gradients = torch.autograd.grad(logits, list(self.parameters.values()), scaled)
        self.steps += 1
        self._update(dict(zip(self.parameters, gradients, strict=True)), pace)

    @torch.no_grad()
    def _update(self, gradients: Weights, pace: float) -> None:
        blend = max(0.01, 1 / self.steps)
        # The pull wears at a part until mistakes defend it. It fades as a run slows, so that none is left worn.
        pull = self._sparsity * min(1, pace / FADING_PACE) ** 2
        same_shape: dict[tuple[int, ...], list[tuple[Tensor, Tensor]]] = {}
        for name, gradient in gradients.items():
            weight, momentum = self.parameters[name], self._momentum[name]
            if name == "parts":
                # Of one length always: a spike would stall the parts' steps for long, while the pull erased them.
                gradient = gradient / (gradient.norm() + 1e-30)
                arrays = weight.detach().numpy(), gradient.numpy(), momentum.numpy(), self._part_variance
                _update_parts(*arrays, self._part_rates * np.float32(pace), self._least_sizes, blend, pull)
                continue
            momentum.lerp_(gradient, 0.1)
            if self._is_hidden[name]:
                update = gradient.lerp(momentum, 0.9)
                pair = (weight.T, update.T) if weight.shape[0] > weight.shape[1] else (weight, update)
                same_shape.setdefault(tuple(pair[0].shape), []).append(pair)
            else:
                variance = self._variance[name].lerp_(gradient.square(), blend)
                weight.mul_(1 - PLAIN_RATE * pace * DECAY)
                weight.addcdiv_(momentum, variance.sqrt().add_(1e-8), value=-PLAIN_RATE * pace)
        for pairs in same_shape.values():
            matrices, updates = zip(*pairs, strict=True)
            for matrix, update in zip(matrices, _orthogonalised(torch.stack(updates)), strict=True):
                matrix.mul_(1 - MATRIX_RATE * pace * DECAY).sub_(update, alpha=MATRIX_RATE * pace)
        for name, average in self._average.items():
            average.lerp_(self.parameters[name], 1 / min(AVERAGED_STEPS, 1 + AVERAGED_SHARE * self.steps))


def _orthogonalised(updates: Tensor) -> Tensor:
    """Muon's step, which gives rare directions the same say as common ones. Torch's own is bfloat16: slow on CPUs."""
    updates = updates / (updates.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(4):
        gram = updates @ updates.mT
        updates = torch.baddbmm(
            updates, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), updates, beta=3.4445
        )
    return updates


@kernel_with(fastmath={"reassoc", "contract", "nsz"})
def _update_parts(
    parts: Floats,
    gradient: Floats,
    momentum: Floats,
    variance: Floats,
    rates: Floats,
    least_sizes: Floats,
    blend: float,
    sparsity: float,
) -> None:
    """Adam with one scale for each part, then a pull towards nothing that only a part which is needed withstands."""
    width, usual = parts.shape[1], 0.0
    for row in range(len(parts)):
        square = np.float32(0)
        for column in range(width):
            square += gradient[row, column] * gradient[row, column]
        variance[row] += (square / width - variance[row]) * blend
        usual += variance[row] / len(parts)
    for row in range(len(parts)):
        # A rare part takes small steps, or it would learn its few records by heart.
        step, square = np.float32(rates[row] / (variance[row] + RARITY * usual + 1e-20) ** 0.5), np.float32(0)
        for column in range(width):
            momentum[row, column] += (gradient[row, column] - momentum[row, column]) * np.float32(0.1)
            parts[row, column] -= step * momentum[row, column]
            square += parts[row, column] * parts[row, column]
        size = (square / width) ** 0.5 + 1e-12
        kept = np.float32(max(least_sizes[row], size - rates[row] * sparsity) / size)
        for column in range(width):
            parts[row, column] *= kept
