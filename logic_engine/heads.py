"""The network's outputs. Each head chooses among changes: keep, add so much, or set to a value.

Several changes can lead to one value. Their chances are summed, both in the loss and in the choice, so the network
is free to use whichever explains the game best.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logic_engine.compass import turned
from logic_engine.schema import Schema
from logic_engine.state import Ints, cell_keys
from logic_engine.survey import Survey
from planner.kernels import kernel, kernel_with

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
        self._has_jumps = bool(survey.jumps)
        # A place is one number, so a step adds to it and a jump sets it.
        steps = [cell_keys(turned(np.array(survey.moves), turn if survey.roses else 0)) for turn in range(4)]
        jumps = _each_way(cell_keys(np.array(survey.jumps, np.int64).reshape(-1, 2)))
        heads = [(_each_way([0]), _each_way([1])), (np.array(steps), jumps)]
        bounds = [(0, 1), (IGNORED + 1, -IGNORED)]
        for attribute in self.attributes.tolist():
            column, changes = schema.attributes[attribute], survey.changes[attribute]
            adds, sets = _each_way([0, *changes.adds]), _each_way(changes.sets)
            for rose in survey.roses.get(attribute, []):
                for heading, index in enumerate(rose):
                    sets[:, np.equal(changes.sets, column.low + index)] = column.low + np.roll(rose, -heading)[:, None]
            heads.append((adds, sets))
            bounds.append((column.low, column.high))
        self._classes = _Classes(
            np.cumsum([0, *(adds.shape[1] + sets.shape[1] for adds, sets in heads)]),
            np.array(bounds, np.int64),
            np.concatenate([np.repeat([True, False], [adds.shape[1], sets.shape[1]]) for adds, sets in heads]),
            np.hstack([part for head in heads for part in head]),
        )
        self.count, self.class_count = len(heads), len(self._classes.is_add)

    def present(self, values: Ints, xy: Ints) -> Ints:
        """What each head would say if nothing happened, from the records' attributes and the entities' cells."""
        present = np.zeros((len(values), self.count), np.int64)
        present[: len(xy), MOVE], present[:, FIRST_CHANGE:] = self.places(xy, xy), values[:, self.attributes]
        return present

    def places(self, starts: Ints, ends: Ints) -> Ints:
        """The MOVE head's values. They count from each start unless the game has jumps."""
        return cell_keys(ends if self._has_jumps else ends - starts)

    def ends(self, starts: Ints, places: Ints) -> Ints:
        x = (places + 2**31) >> 32
        cells = np.column_stack([x, places - (x << 32)])
        return cells if self._has_jumps else np.asarray(starts + cells)

    def choose(self, logits: Floats, turns: Ints, present: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        """Each head's likeliest value, and whether another was nearly as likely."""
        return _choose(logits, turns, present, self._classes)

    def judge(self, logits: Floats, turns: Ints, present: Ints, targets: Ints) -> tuple[Floats, Floats]:
        """The chance given to each record's whole target, and the gradient of its negative logarithm."""
        return _judge(logits, turns, present, targets, self._classes)


def _each_way(amounts: ArrayLike) -> Ints:
    return np.tile(np.array(amounts, np.int64), (4, 1))


@kernel_with(inline="always")
def _outcomes(logits: Floats, head: int, turn: int, present: int, classes: _Classes, values: Ints, odds: Floats) -> int:
    """Fills in the value that each of a head's changes leads to, and its odds. Gives the number of changes."""
    first, stop = classes.starts[head], classes.starts[head + 1]
    low, high, top = classes.bounds[head, 0], classes.bounds[head, 1], logits[first]
    for index in range(first, stop):
        top = max(top, logits[index])
    for index in range(first, stop):
        amount = classes.amounts[turn, index]
        values[index - first] = min(max(present + amount, low), high) if classes.is_add[index] else amount
        odds[index - first] = math.exp(max(logits[index] - top, -30.0))  # any lower, and slow denormals follow
    return int(stop - first)


@kernel
def _choose(logits: Floats, turns: Ints, present: Ints, classes: _Classes) -> tuple[Ints, NDArray[np.bool_]]:
    chosen, is_tied = np.empty_like(present), np.empty(present.shape, np.bool_)
    values, odds = np.empty(logits.shape[1], np.int64), np.empty(logits.shape[1], np.float32)
    for record in range(len(present)):
        for head in range(present.shape[1]):
            count = _outcomes(logits[record], head, turns[record], present[record, head], classes, values, odds)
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


@kernel
def _judge(logits: Floats, turns: Ints, present: Ints, targets: Ints, classes: _Classes) -> tuple[Floats, Floats]:
    chances, gradient = np.empty(len(present), np.float32), np.zeros(logits.shape, np.float32)
    values, odds = np.empty(logits.shape[1], np.int64), np.empty(logits.shape[1], np.float32)
    for record in range(len(present)):
        chances[record] = 1
        for head in range(present.shape[1]):
            target, first = targets[record, head], classes.starts[head]
            if target == IGNORED:
                continue
            count = _outcomes(logits[record], head, turns[record], present[record, head], classes, values, odds)
            right = total = 0.0
            for index in range(count):
                total += odds[index]
                right += odds[index] * (values[index] == target)
            if right > 0:  # else no change leads there, and there is nothing to learn
                chances[record] *= right / total
                for index in range(count):
                    share = odds[index] / total - (odds[index] / right if values[index] == target else 0.0)
                    gradient[record, first + index] = share
    return chances, gradient
