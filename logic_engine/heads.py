"""The network's outputs. Each head chooses among changes: keep, add so much, or set to a value.

Several changes can lead to one value. Their chances are summed, both in the loss and in the choice, so the network
is free to use whichever explains the game best.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from logic_engine.compass import turned
from logic_engine.schema import Schema
from logic_engine.state import Ints
from logic_engine.survey import Survey

Floats = NDArray[np.float32]
GONE, MOVE, FIRST_CHANGE = range(3)  # heads; one follows for each attribute that can change
IGNORED = -(2**62)  # the target of a head that a record does not have
TIE_MARGIN = 0.01  # of two chances' ratio; rounding moves it a thousand times less


class _Classes(NamedTuple):
    starts: Ints  # [heads + 1]
    bounds: Ints  # [heads, 2]
    is_add: NDArray[np.bool_]  # [classes]
    amounts: Ints  # [4, classes], in the map's frame, for a record that faces each heading


class Heads:
    def __init__(self, schema: Schema, survey: Survey) -> None:
        self.attributes = np.array(sorted(survey.changes), np.int64)
        self.moves = np.array(survey.moves, np.int64)
        self._move_indexes = {move: index for index, move in enumerate(survey.moves)}
        turns = range(4) if survey.roses else (0,) * 4
        moves = np.array([self.move_indexes(turned(self.moves, turn)) for turn in turns])
        heads = [([0], np.ones((4, 1), np.int64)), ([], moves)]
        bounds = [(0, 1), (0, len(self.moves))]
        for attribute in self.attributes.tolist():
            column, changes = schema.attributes[attribute], survey.changes[attribute]
            sets = np.tile(np.array(changes.sets, np.int64), (4, 1))
            for rose in survey.roses.get(attribute, []):
                for heading, index in enumerate(rose):
                    sets[:, np.equal(changes.sets, column.low + index)] = column.low + np.roll(rose, -heading)[:, None]
            heads.append(([0, *changes.adds], sets))
            bounds.append((column.low, column.high))
        self._classes = _Classes(
            np.cumsum([0, *(len(adds) + sets.shape[1] for adds, sets in heads)]),
            np.array(bounds, np.int64),
            np.concatenate([np.arange(len(adds) + sets.shape[1]) < len(adds) for adds, sets in heads]),
            np.hstack([part for adds, sets in heads for part in (np.tile(np.array(adds, np.int64), (4, 1)), sets)]),
        )
        self.count, self.class_count = len(heads), len(self._classes.is_add)

    def move_indexes(self, moves: Ints) -> Ints:
        return np.array([self._move_indexes.get((x, y), IGNORED) for x, y in moves.tolist()], np.int64)

    def present(self, values: Ints) -> Ints:
        """What each head would say if nothing happened, from the records' attributes."""
        present = np.zeros((len(values), self.count), np.int64)
        present[:, FIRST_CHANGE:] = values[:, self.attributes]
        return present

    def choose(self, logits: Floats, turns: Ints, present: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        """Each head's likeliest value, and whether another was nearly as likely."""
        return _choose(logits, turns, present, *self._classes)

    def judge(self, logits: Floats, turns: Ints, present: Ints, targets: Ints) -> tuple[Floats, Floats]:
        """The chance given to each record's whole target, and the gradient of its negative logarithm."""
        return _judge(logits, turns, present, targets, *self._classes)


@njit(cache=True, nogil=True)
def _outcomes(
    logits: Floats, present: int, bounds: Ints, is_add: NDArray[np.bool_], amounts: Ints, values: Ints, odds: Floats
) -> None:
    top = logits[0]
    for logit in logits:
        top = max(top, logit)
    for index in range(len(logits)):
        values[index] = min(max(present + amounts[index], bounds[0]), bounds[1]) if is_add[index] else amounts[index]
        odds[index] = math.exp(max(logits[index] - top, -30.0))  # any lower, and slow denormals follow


@njit(cache=True, nogil=True)
def _choose(
    logits: Floats, turns: Ints, present: Ints, starts: Ints, bounds: Ints, is_add: NDArray[np.bool_], amounts: Ints
) -> tuple[Ints, NDArray[np.bool_]]:
    chosen, is_tied = np.empty_like(present), np.empty(present.shape, np.bool_)
    values, odds = np.empty(len(is_add), np.int64), np.empty(len(is_add), np.float32)
    for record in range(len(present)):
        for head in range(present.shape[1]):
            part, turn = slice(starts[head], starts[head + 1]), turns[record]
            count = starts[head + 1] - starts[head]
            _outcomes(
                logits[record, part],
                present[record, head],
                bounds[head],
                is_add[part],
                amounts[turn, part],
                values,
                odds,
            )
            best, second, choice = 0.0, 0.0, values[0]
            for index in range(count):
                if odds[index] * count < 0.9 or (best > 0 and values[index] == choice):
                    continue  # a value that wins or ties has at least one likely change
                total = 0.0
                for other in range(count):
                    total += odds[other] * (values[other] == values[index])
                if total > best:
                    best, second, choice = total, best, values[index]
                else:
                    second = max(second, total)
            chosen[record, head], is_tied[record, head] = choice, second > best * (1 - TIE_MARGIN)
    return chosen, is_tied


@njit(cache=True, nogil=True)
def _judge(
    logits: Floats,
    turns: Ints,
    present: Ints,
    targets: Ints,
    starts: Ints,
    bounds: Ints,
    is_add: NDArray[np.bool_],
    amounts: Ints,
) -> tuple[Floats, Floats]:
    chances, gradient = np.empty(len(present), np.float32), np.zeros(logits.shape, np.float32)
    values, odds = np.empty(len(is_add), np.int64), np.empty(len(is_add), np.float32)
    for record in range(len(present)):
        chances[record] = 1
        for head in range(present.shape[1]):
            target, turn, part = targets[record, head], turns[record], slice(starts[head], starts[head + 1])
            if target == IGNORED:
                continue
            count = starts[head + 1] - starts[head]
            _outcomes(
                logits[record, part],
                present[record, head],
                bounds[head],
                is_add[part],
                amounts[turn, part],
                values,
                odds,
            )
            right = total = 0.0
            for index in range(count):
                total += odds[index]
                right += odds[index] * (values[index] == target)
            if right > 0:  # else no change leads there, and there is nothing to learn
                chances[record] *= right / total
                for index in range(count):
                    share = odds[index] / total - (odds[index] / right if values[index] == target else 0.0)
                    gradient[record, starts[head] + index] = share
    return chances, gradient
