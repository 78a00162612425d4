"""Writes each record, an entity or a map cell that can change, as a short sequence of tokens.

A sequence has up to MAX_NEIGHBOURS tokens for the nearest entities in the window, then the record's own token, which
also holds its action, the outside inputs and the window's map. A token is a bag of features, tagged by their place.
Empty slots are not stored, so open ground costs one token.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logic_engine.compass import STEPS, turned
from logic_engine.schema import ACTION, FIRST_FIELD, KIND, Schema
from logic_engine.state import NO_ACTION, OUTSIDE, Ints, State, cells_around
from logic_engine.survey import Survey, cells_in_play
from logic_engine.vocabulary import MINE, NO_FEATURE, OWN, PLACED, THEIRS, Vocabulary
from planner.kernels import kernel

MAX_NEIGHBOURS = 24
MAX_SEEN = 256  # entities in one window that the own token takes in


class Tokens(NamedTuple):
    features: NDArray[np.int32]
    token_ends: Ints  # [tokens + 1], into features
    record_ends: Ints  # [records + 1], into tokens

    def take(self, records: Ints) -> "Tokens":
        tokens, record_ends = _ragged_take(self.record_ends, records)
        features, token_ends = _ragged_take(self.token_ends, tokens)
        return Tokens(self.features[features], token_ends, record_ends)

    @staticmethod
    def join(parts: Sequence["Tokens"]) -> "Tokens":
        features = np.concatenate([part.features for part in parts])
        return Tokens(features, _join([part.token_ends for part in parts]), _join([part.record_ends for part in parts]))


def _ragged_take(ends: Ints, rows: Ints) -> tuple[Ints, Ints]:
    lengths = ends[rows + 1] - ends[rows]
    new_ends = np.concatenate([[0], np.cumsum(lengths)])
    return np.arange(new_ends[-1]) + np.repeat(ends[rows] - new_ends[:-1], lengths), new_ends


def _join(ends: Sequence[Ints]) -> Ints:
    shifts = np.repeat(np.cumsum([0, *(part[-1] for part in ends[:-1])]), [len(part) - 1 for part in ends])
    return np.concatenate([[0], np.concatenate([part[1:] for part in ends]) + shifts])


class Records(NamedTuple):
    """The entities in their order, then the cells."""

    tokens: Tokens
    turns: Ints  # [records], the heading that each was turned to face
    values: Ints  # [records, attributes]


class Tokenizer:
    def __init__(self, schema: Schema, survey: Survey, vocabulary: Vocabulary) -> None:
        self.schema, self.survey, self.vocabulary = schema, survey, vocabulary
        self._offsets = cells_around(schema.window)
        index_of = {(x, y): index for index, (x, y) in enumerate(self._offsets.tolist())}
        self._views = np.array([[index_of[x, y] for x, y in turned(self._offsets, turn).tolist()] for turn in range(4)])
        # An entity at an offset on an axis comes straight at the record if it has this heading.
        approaches = (np.sign(self._offsets)[:, None] == -STEPS).all(axis=2)
        self._approaches = np.where(approaches.any(axis=1), approaches.argmax(axis=1), -2)
        self.has = np.ones((len(schema.kinds) + 1, len(schema.attributes)), np.bool_)
        """Which attributes each kind has. The last kind is the map cell."""
        self.has[:, FIRST_FIELD : schema.first_layer] = False
        for kind, columns in enumerate(schema.kind_columns):
            self.has[kind, [FIRST_FIELD + column for column in columns]] = True
        self._lows = np.array([column.low for column in schema.columns], np.int64)
        self._comparisons = FIRST_FIELD + np.array(schema.comparisons, np.int64).reshape(-1, 2)
        self._changeable = [
            np.isin(np.arange(len(values) + 1), found)  # the extra place answers for OUTSIDE
            for values, found in zip(schema.layers.values(), survey.changeable, strict=True)
        ]

    def periods(self, state: State) -> Ints:
        """The map's size on each axis that wraps, else 0."""
        board = self.survey.board
        return np.multiply(board.size if board else state.terrain.size or (0, 0), self.survey.wraps)

    def wrapped(self, cells: Ints, state: State) -> Ints:
        periods, corner = self.periods(state), self.survey.board.corner if self.survey.board else (0, 0)
        return np.where(periods > 0, (cells - corner) % np.maximum(periods, 1) + corner, cells)

    def cell_records(self, state: State) -> Ints:
        """The cells that hold a value which can change."""
        if not any(self.survey.changeable):
            return state.xy[:0]
        cells = cells_in_play(state, self.schema.window)
        return cells[self.can_change(state.terrain.read(cells))]

    def can_change(self, ground: NDArray[np.integer]) -> NDArray[np.bool_]:
        found = np.zeros(len(ground), np.bool_)
        for changeable, layer in zip(self._changeable, ground.T, strict=True):
            found |= changeable[layer]
        return found

    def __call__(self, state: State, actions: Ints, cells: Ints) -> Records:
        schema, count = self.schema, len(state)
        window = np.concatenate([state.xy, cells], dtype=np.int64)[:, None] + self._offsets
        if any(self.survey.wraps):
            window = self.wrapped(window, state)
        board, seen = self.survey.board, window.reshape(-1, 2)
        layers = np.where(board.holds(seen), 0, OUTSIDE) if board else state.terrain.read(seen)
        ground = np.ascontiguousarray(layers, np.int64).reshape(*window.shape[:2], len(schema.layers))
        values = np.empty((len(window), len(schema.attributes)), np.int64)
        values[:count, KIND], values[count:, KIND] = state.kinds, len(schema.kinds)
        values[:count, ACTION], values[count:, ACTION] = actions, NO_ACTION
        fields = slice(FIRST_FIELD, schema.first_layer)
        values[:count, fields] = np.where(self.has[state.kinds, fields], state.fields, self._lows)
        values[count:, fields] = self._lows
        values[:, schema.first_layer : schema.first_input] = ground[:, 0]
        values[:, schema.first_input :] = state.inputs
        starts, floors, turned_words, headings, features = self.vocabulary
        words = _words(values, self.has, starts, floors)
        ids = np.ascontiguousarray(state.ids, np.int64)
        occupants, next_occupants = _occupants(window, np.argsort(ids))
        turns = _turns(words, headings, occupants, next_occupants, self._approaches)
        tables = self._views, self._comparisons, starts, turned_words, features
        written = _write(words, values, ids, ground, turns, occupants, next_occupants, *tables)
        return Records(Tokens(*written), turns, values)


@kernel
def _words(values: Ints, has: NDArray[np.bool_], starts: Ints, floors: Ints) -> Ints:
    words = np.empty_like(values)
    for record in range(len(values)):
        for attribute in range(values.shape[1]):
            low, high = starts[attribute], starts[attribute + 1]
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if floors[middle] <= values[record, attribute] else (low, middle)
            words[record, attribute] = low if has[values[record, KIND], attribute] else -1
    return words


@kernel
def _occupants(window: Ints, by_id: Ints) -> tuple[Ints, Ints]:
    """The entity with the lowest id in each cell of each window, and for each entity the next in its cell; or -1."""
    slots = np.empty(4 * len(by_id) + 1, np.int64)
    slots[:] = -1

    def slot_of(x: int, y: int) -> int:
        slot = ((x * 73_856_093 + y * 19_349_663) & 0xFFFFFFFF) * 2_654_435_761 % 2**32 * len(slots) >> 32
        while slots[slot] >= 0 and (window[slots[slot], 0, 0] != x or window[slots[slot], 0, 1] != y):
            slot = (slot + 1) % len(slots)
        return slot

    next_occupants = np.empty_like(by_id)
    for entity in by_id[::-1]:
        slot = slot_of(window[entity, 0, 0], window[entity, 0, 1])
        next_occupants[entity], slots[slot] = slots[slot], entity
    occupants = np.empty(window.shape[:2], np.int64)
    for record in range(len(window)):
        for cell in range(window.shape[1]):
            occupants[record, cell] = slots[slot_of(window[record, cell, 0], window[record, cell, 1])]
    return occupants, next_occupants


@kernel
def _turns(words: Ints, headings: Ints, occupants: Ints, next_occupants: Ints, approaches: Ints) -> Ints:
    """A record faces its own first direction; lacking one, that of whoever is in its cell or comes straight at it."""
    own = np.empty(len(words), np.int64)
    for record in range(len(words)):
        own[record] = -1
        for word in words[record]:
            if own[record] < 0 and word >= 0:
                own[record] = headings[word]
    turns = np.empty_like(own)
    for record in range(len(words)):
        turn = own[record]
        for cell in range(occupants.shape[1]):
            other = occupants[record, cell]
            while turn < 0 and other >= 0:
                if cell == 0 or own[other] == approaches[cell]:
                    turn = own[other]
                other = next_occupants[other]
        turns[record] = max(turn, 0)
    return turns


@kernel
def _write(
    words: Ints,
    values: Ints,
    ids: Ints,
    ground: Ints,
    turns: Ints,
    occupants: Ints,
    next_occupants: Ints,
    views: Ints,
    comparisons: Ints,
    starts: Ints,
    turned_words: Ints,
    features: Ints,
) -> tuple[NDArray[np.int32], Ints, Ints]:
    count, cells, layers = ground.shape
    attributes = words.shape[1]
    first_layer = comparisons.max() + 1 if len(comparisons) else FIRST_FIELD
    said = np.empty(first_layer + len(comparisons) + 2, np.int64)
    neighbours = np.empty((count, min(MAX_SEEN, len(ids)), 2), np.int32)  # entity and offset, nearest first
    seen = np.zeros(count, np.int64)
    seen_in_all = 0
    for record in range(count):
        for offset in range(cells):
            other = occupants[record, views[turns[record], offset]]
            while other >= 0 and seen[record] < neighbours.shape[1]:
                if other != record:
                    neighbours[record, seen[record], 0], neighbours[record, seen[record], 1] = other, offset
                    seen[record] += 1
                    seen_in_all += 1
                other = next_occupants[other]
    for_neighbours = seen_in_all * (3 * len(said) + layers + attributes + 1)
    out = np.empty(count * (attributes + 1 + cells * layers) + for_neighbours + 1, np.int32)
    token_ends, record_ends = np.zeros(count + seen_in_all + 1, np.int64), np.zeros(count + 1, np.int64)
    end = tokens = 0

    def put(end: int, feature: int) -> int:
        out[end] = feature
        return end + (feature != NO_FEATURE)

    def describe(record: int, other: int) -> int:
        """Fills `said` with a neighbour's words, and with how it compares."""
        length = 0
        for attribute in range(first_layer):
            if words[other, attribute] >= 0:
                said[length] = turned_words[turns[record], words[other, attribute]]
                length += 1
        for pair in range(len(comparisons)):
            mine, theirs = comparisons[pair, 0], comparisons[pair, 1]
            if words[record, mine] >= 0 and words[other, theirs] >= 0:
                first, difference = starts[attributes + 3 + pair], values[other, theirs] - values[record, mine]
                is_number = starts[attributes + 4 + pair] - first > 2
                said[length] = first + (2 + min(max(difference, -2), 2) if is_number else int(difference == 0))
                length += 1
        if record < len(ids):
            said[length] = starts[attributes + 1] + (ids[other] > ids[record])
            said[length + 1] = starts[attributes + 2] + (other > record)
            length += 2
        return length

    for record in range(count):
        turn = turns[record]
        for index in range(min(seen[record], MAX_NEIGHBOURS)):
            other, offset = neighbours[record, index, 0], neighbours[record, index, 1]
            for word in said[: describe(record, other)]:
                end = put(put(end, features[THEIRS, word]), features[PLACED + 2 * offset + 1, word])
            for attribute in range(first_layer, first_layer + layers):
                end = put(end, features[THEIRS, turned_words[turn, words[other, attribute]]])
            for word in words[record]:
                if word >= 0:
                    end = put(end, features[MINE, turned_words[turn, word]])
            end = put(end, features[MINE, starts[attributes] + turn])
            tokens += 1
            token_ends[tokens] = end
        for word in words[record]:
            if word >= 0:
                end = put(end, features[OWN, turned_words[turn, word]])
        end = put(end, features[OWN, starts[attributes] + turn])
        for offset in range(1, cells):
            for layer in range(layers):
                word = starts[first_layer + layer] + 1 + ground[record, views[turn, offset], layer]
                end = put(end, features[PLACED + 2 * offset, turned_words[turn, word]])
        for index in range(seen[record]):
            for word in said[: describe(record, neighbours[record, index, 0])]:
                end = put(end, features[PLACED + 2 * neighbours[record, index, 1], word])
        tokens += 1
        token_ends[tokens], record_ends[record + 1] = end, tokens
    return out[:end].copy(), token_ends[: tokens + 1].copy(), record_ends
