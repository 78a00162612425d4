"""The training loop of every renderer: by the clock, resumable, with an optimiser that makes the most of few steps."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from renderer.learned import weights
from world_record.errors import InputError

CHECKPOINT_SECONDS = 30
PROGRESS_SECONDS = 10
WARM_UP_STEPS = 60
COOLING_SHARE = 0.8
TEXEL_RATE = 8
"""Times that of the other weights, since a step sees few of a Grain's texels."""
MOMENTUM, MEMORY = 0.92, 0.99
STEPS_A_BASIS = 20
WIDEST_BASIS = 400


class Progress(NamedTuple):
    seconds: float
    steps: int
    error: float
    """The mean loss since the last report."""


@dataclass(frozen=True)
class Plan:
    minutes: float
    """In all, counting what a resumed checkpoint has had."""
    checkpoint: Path
    resume: bool = False
    rate: float = 0.003
    steps: int | None = None
    """Train this many steps whatever the time, for a run that can be repeated."""
    clock: Callable[[], float] = time.monotonic
    on_progress: Callable[[Progress], None] = lambda _: None


def study(network: nn.Module, shape: BaseModel, loss: Callable[[], Tensor], plan: Plan) -> float:
    """`loss` is that of a new batch each time. Returns the seconds of training so far."""
    before = 0.0
    if plan.resume and plan.checkpoint.exists():
        _, _, before = weights.load(plan.checkpoint, type(shape), lambda found: _if_same(found, shape, network, plan))
    network.train()
    soaps = [
        _Soap(each, plan.rate * (TEXEL_RATE if name.endswith("texels") else 1))
        for name, each in network.named_parameters()
        if each.requires_grad
    ]
    started, steps, usual_norm, errors = plan.clock() - before, 0, math.inf, []
    saved = shown = seconds = before
    torch.set_flush_denormal(True)
    while (done := steps / plan.steps if plan.steps else seconds / (60 * plan.minutes)) < 1:
        network.zero_grad()
        with weights.quickly(next(network.parameters()).device):
            error = loss()
        error.backward()  # type: ignore[no-untyped-call]
        # One surprising batch must not undo what the quiet ones taught.
        norm = min(float(nn.utils.clip_grad_norm_(network.parameters(), 2 * usual_norm)), 2 * usual_norm)
        usual_norm, steps = norm if not steps else 0.95 * usual_norm + 0.05 * norm, steps + 1
        for soap in soaps:
            soap.step(steps, min(steps / WARM_UP_STEPS, 1) * min((1 - done) / COOLING_SHARE, 1))
        errors.append(error.item())
        seconds = plan.clock() - started
        if seconds - shown > PROGRESS_SECONDS:
            plan.on_progress(Progress(seconds, steps, sum(errors) / len(errors)))
            shown, errors = seconds, []
        if seconds - saved > CHECKPOINT_SECONDS:
            weights.save(plan.checkpoint, shape, network, seconds=(saved := seconds), half=False)
    torch.set_flush_denormal(False)
    weights.save(plan.checkpoint, shape, network.eval(), seconds=seconds, half=False)
    return seconds


def decibels(squared_error: float) -> float:
    """PSNR, from the mean squared error of colours that run from 0 to 1."""
    return -10 * math.log10(max(squared_error, 1e-12))


def _if_same(found: BaseModel, shape: BaseModel, network: nn.Module, plan: Plan) -> nn.Module:
    if found != shape:
        raise InputError(f"the checkpoint in {plan.checkpoint.parent} is of another game or another size of picture")
    return network


class _Soap:
    """Adam in the eigenbasis of a matrix's gradients (Vyas et al., 2024); plain Adam for what is no matrix."""

    def __init__(self, weight: Tensor, rate: float) -> None:
        self._weight, self._rate = weight, rate
        self._mean = weight.new_zeros(weight.shape).flatten(min(weight.ndim - 1, 1))
        self._square = torch.zeros_like(self._mean)
        sides = enumerate(self._mean.shape if weight.ndim in (2, 4) else ())
        self._spreads = {axis: weight.new_zeros(side, side) for axis, side in sides if side <= WIDEST_BASIS}
        self._bases: dict[int, Tensor] = {}

    @torch.no_grad()
    def step(self, count: int, pace: float) -> None:
        if self._weight.grad is None:
            return
        gradient = self._weight.grad.reshape(self._mean.shape)
        if count % 2:
            for axis, spread in self._spreads.items():
                spread.addmm_(*((gradient.T, gradient) if axis else (gradient, gradient.T)), beta=MEMORY**2)
        if count % STEPS_A_BASIS == 1 or count < STEPS_A_BASIS:
            self._turn()
        self._mean.lerp_(gradient, 1 - MOMENTUM)
        self._square.lerp_(self._into(gradient).square(), max(1 - MEMORY, 1 / count))
        update = self._into(self._mean) / self._square.sqrt().add_(1e-12)
        for axis, basis in self._bases.items():
            update = update @ basis.T if axis else basis @ update
        self._weight.sub_(update.view(self._weight.shape), alpha=self._rate * pace)

    def _into(self, matrix: Tensor) -> Tensor:
        for axis, basis in self._bases.items():
            matrix = matrix @ basis if axis else basis.T @ matrix
        return matrix

    def _turn(self) -> None:
        """One round of power iteration moves each basis on, and Adam's variances are carried over into it."""
        for axis, spread in self._spreads.items():
            eye = torch.eye(len(spread), device=spread.device)
            old = self._bases.get(axis, eye)
            pulled = (spread / (spread.trace() + 1e-30) + 1e-7 * eye) @ old
            self._bases[axis] = torch.linalg.qr(pulled[:, (old * pulled).sum(0).argsort(descending=True)]).Q
            overlap = (old.T @ self._bases[axis]).square()
            self._square = self._square @ overlap if axis else overlap.T @ self._square
