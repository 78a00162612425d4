"""Two torch operations over sequences of uneven length, which padding would make several times dearer on a CPU."""

import math
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from logic_engine.heads import Floats
from logic_engine.state import Ints
from planner.kernels import kernel, kernel_with

HEAD_WIDTH = 16
_VECTORISE = {"reassoc", "contract", "nsz"}


def sum_rows(table: Tensor, indexes: NDArray[np.int32], ends: Ints) -> Tensor:
    """Row i is the sum of `table[indexes[ends[i]:ends[i + 1]]]`."""
    if torch.is_grad_enabled():
        summed: Tensor = _SumRows.apply(table, indexes, ends)  # type: ignore[no-untyped-call]
        return summed
    return torch.from_numpy(_sum_rows(table.detach().numpy(), indexes, ends))


def attend(queries: Tensor, memory: Tensor, firsts: Ints, lasts: Ints) -> Tensor:
    """Query i attends to tokens `firsts[i]` to `lasts[i]`, whose rows of `memory` are a key and then a value."""
    if torch.is_grad_enabled():
        attended: Tensor = _Attend.apply(queries, memory, firsts, lasts)  # type: ignore[no-untyped-call]
        return attended
    return torch.from_numpy(_attend(queries.numpy(), memory.numpy(), firsts, lasts)[0])


class _SumRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, indexes: NDArray[np.int32], ends: Ints) -> Tensor:
        context.inputs = indexes, ends, len(table)
        return torch.from_numpy(_sum_rows(table.detach().numpy(), indexes, ends))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return torch.from_numpy(_spread_rows(gradients[0].contiguous().numpy(), *context.inputs)), None, None


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, queries: Tensor, memory: Tensor, firsts: Ints, lasts: Ints) -> Tensor:
        inputs = queries.detach().numpy(), memory.detach().numpy(), firsts, lasts
        attended, shares = _attend(*inputs)
        context.inputs = *inputs, shares
        return torch.from_numpy(attended)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        queries, memory = _attend_back(gradients[0].contiguous().numpy(), *context.inputs)
        return torch.from_numpy(queries), torch.from_numpy(memory), None, None


@kernel
def _sum_rows(table: Floats, indexes: NDArray[np.int32], ends: Ints) -> Floats:
    sums = np.zeros((len(ends) - 1, table.shape[1]), np.float32)
    for row in range(len(sums)):
        total = sums[row]
        for index in indexes[ends[row] : ends[row + 1]]:
            part = table[index]
            for column in range(len(total)):
                total[column] += part[column]
    return sums


@kernel
def _spread_rows(gradient: Floats, indexes: NDArray[np.int32], ends: Ints, rows: int) -> Floats:
    table = np.zeros((rows, gradient.shape[1]), np.float32)
    for row in range(len(gradient)):
        part = gradient[row]
        for index in indexes[ends[row] : ends[row + 1]]:
            total = table[index]
            for column in range(len(part)):
                total[column] += part[column]
    return table


@kernel_with(fastmath=_VECTORISE)
def _dot(left: Floats, row: int, start: int, right: Floats, other_row: int, other_start: int) -> np.float32:
    total = np.float32(0)
    for index in range(HEAD_WIDTH):  # unsigned indexes spare the check for negative ones, which would stop SIMD
        total += (
            left[np.uint64(row), np.uint64(start + index)] * right[np.uint64(other_row), np.uint64(other_start + index)]
        )
    return total


@kernel_with(fastmath=_VECTORISE)
def _add(to: Floats, row: int, start: int, scale: float, added: Floats, other_row: int, other_start: int) -> None:
    for index in range(HEAD_WIDTH):
        to[np.uint64(row), np.uint64(start + index)] += (
            np.float32(scale) * added[np.uint64(other_row), np.uint64(other_start + index)]
        )


@kernel_with(fastmath=_VECTORISE)
def _attend(queries: Floats, memory: Floats, firsts: Ints, lasts: Ints) -> tuple[Floats, Floats]:
    width, pairs = queries.shape[1], 0
    for query in range(len(queries)):
        pairs += lasts[query] + 1 - firsts[query]
    attended, shares = np.zeros(queries.shape, np.float32), np.empty(pairs * width // HEAD_WIDTH, np.float32)
    at = 0
    for query in range(len(queries)):
        first, count = firsts[query], lasts[query] + 1 - firsts[query]
        for head in range(0, width, HEAD_WIDTH):
            top, total = np.float32(-1e30), np.float32(0)
            for index in range(count):
                shares[at + index] = _dot(queries, query, head, memory, first + index, head) / HEAD_WIDTH**0.5
                top = max(top, shares[at + index])
            for index in range(count):
                shares[at + index] = math.exp(max(shares[at + index] - top, np.float32(-20)))
                total += shares[at + index]
            for index in range(count):
                shares[at + index] /= total
                _add(attended, query, head, shares[at + index], memory, first + index, width + head)
            at += count
    return attended, shares


@kernel_with(fastmath=_VECTORISE)
def _attend_back(
    gradient: Floats, queries: Floats, memory: Floats, firsts: Ints, lasts: Ints, shares: Floats
) -> tuple[Floats, Floats]:
    width, at = queries.shape[1], 0
    to_queries, to_memory = np.zeros(queries.shape, np.float32), np.zeros(memory.shape, np.float32)
    to_shares = np.empty(len(memory), np.float32)
    for query in range(len(queries)):
        first, count = firsts[query], lasts[query] + 1 - firsts[query]
        for head in range(0, width, HEAD_WIDTH):
            mean = np.float32(0)
            for index in range(count):
                to_shares[index] = _dot(gradient, query, head, memory, first + index, width + head)
                mean += to_shares[index] * shares[at + index]
            for index in range(count):
                to_score = shares[at + index] * (to_shares[index] - mean) / HEAD_WIDTH**0.5
                _add(to_queries, query, head, to_score, memory, first + index, head)
                _add(to_memory, first + index, head, to_score, queries, query, head)
                _add(to_memory, first + index, width + head, shares[at + index], gradient, query, head)
            at += count
    return to_queries, to_memory
