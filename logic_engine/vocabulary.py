"""The words that records are written in, and the features that a word has in each place of a record.

A word is one level of one attribute. A feature's embedding is a sum of parts, which features share: "a wall two
cells ahead" is a part of its own plus "a wall two cells away", and "battery 3" is a part of its own plus "at most 3",
"at most 4" and so on. Training keeps few parts, so a rule that was seen for some values holds for the others.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from logic_engine.compass import STEPS
from logic_engine.schema import ACTION, FIRST_FIELD, KIND, Column, Range, Schema
from logic_engine.state import Ints, cells_around
from logic_engine.survey import Survey

NO_FEATURE = -1
MAX_LEVELS = 128
MAX_PLACED_LEVELS = 10
PLACED_FIELD_FEATURES = 400
PLACED_FEATURES = 6_000

# Rows of Vocabulary.features: where in a record a word stands.
OWN = 0  # in the record's own token
MINE = 1  # the record's own word, repeated in each neighbour's token
THEIRS = 2  # in a neighbour's token
PLACED = 3  # then, for each offset: the word at that offset in the own token, and in the neighbour's token


class Vocabulary(NamedTuple):
    """After the schema's attributes come the turn, then how a neighbour compares: in id, in row, in its fields."""

    starts: Ints  # [attributes + 1], each attribute's first word
    floors: Ints  # [words], the lowest value that a word stands for
    turned: Ints  # [4, words], the word as a record that faces each heading sees it
    headings: Ints  # [words], or -1
    features: Ints  # [places, words], or NO_FEATURE


class Parts(NamedTuple):
    """Feature f is the sum of the parts `indexes[ends[f]:ends[f + 1]]`."""

    indexes: Ints
    ends: Ints
    is_tag: Ints  # [parts], 1 for those that start from random values: the rest start from nothing
    is_kind: Ints  # [parts], 1 for the tags that name a token's kind, of which each token has one
    crowds: Ints  # [parts], the most parts that it shares a feature with


def build_vocabulary(schema: Schema, survey: Survey) -> tuple[Vocabulary, Parts]:
    levels = [_floors(column) for column in schema.attributes]
    levels[KIND].append(len(schema.kinds))  # a map cell
    for attribute in (ACTION, *range(schema.first_layer, schema.first_input)):
        levels[attribute].append(-1)  # no action, or beyond the map
    levels = [*map(sorted, levels), [0, 1, 2, 3], [-1, 1], [-1, 1]]
    for mine, _ in schema.comparisons:  # a number's difference, up to 2 either way; of the rest, only "is the same"
        is_number = isinstance(schema.columns[mine].values, Range) and FIRST_FIELD + mine not in survey.roses
        levels.append([-2, -1, 0, 1, 2] if is_number else [0, 1])
    starts = np.cumsum([0, *map(len, levels)])
    turned, headings = np.tile(np.arange(starts[-1]), (4, 1)), np.full(starts[-1], -1)
    for attribute, roses in survey.roses.items():
        for rose in roses:
            words = starts[attribute] + levels[attribute].index(schema.attributes[attribute].low) + np.array(rose)
            headings[words] = range(4)
            turned[:, words] = [np.roll(words, turn) for turn in range(4)]
    table = _FeatureTable(schema, survey, int(starts[-1]))
    for attribute, floors in enumerate(levels):
        table.add(attribute, floors, int(starts[attribute]))
    return Vocabulary(starts, np.concatenate(levels), turned, headings, table.features), table.parts()


def _floors(column: Column) -> list[int]:
    """A word for each value, but of a wide range only for each value near its ends."""
    low, span = column.low, column.high - column.low
    if span < MAX_LEVELS or not isinstance(column.values, Range):
        return list(range(low, column.high + 1))
    between = np.concatenate([np.linspace(0, span, 41), np.geomspace(32, span, 24)]).round().astype(np.int64)
    near_zero = (value - low for value in range(-8, 9) if low <= value <= column.high)
    return [low + step for step in sorted({*range(33), *between.tolist(), *near_zero, *range(span - 12, span + 1)})]


def _names(level: int, count: int, is_ordered: bool) -> list[tuple[str, int]]:
    """The parts of a level: itself, and for a number each threshold between it and the middle of its range."""
    if not is_ordered:
        return [("is", level)]
    below, above = range(level, count // 2), range(count // 2 + 1, level + 1)
    return [("is", level), *(("at most", step) for step in below), *(("at least", step) for step in above)]


class _FeatureTable:
    def __init__(self, schema: Schema, survey: Survey, words: int) -> None:
        self.schema, self.survey = schema, survey
        self.offsets: list[list[int]] = cells_around(schema.window).tolist()
        self.features = np.full((PLACED + 2 * len(self.offsets), words), NO_FEATURE)
        self._features: dict[tuple[int, ...], int] = {}
        self._parts: dict[tuple[Hashable, ...], int] = {}

    def parts(self) -> Parts:
        indexes = np.array([part for feature in self._features for part in feature])
        sizes, crowds = [*map(len, self._features)], np.ones(len(self._parts), np.int64)
        np.maximum.at(crowds, indexes, np.repeat(sizes, sizes))
        is_tag = np.array([name[0] in (OWN, THEIRS) and name[1] == KIND for name in self._parts], np.int64)
        is_kind = is_tag * [isinstance(name[-1], tuple) for name in self._parts]
        return Parts(indexes, np.cumsum([0, *sizes]), is_tag, is_kind, crowds)

    def add(self, attribute: int, floors: list[int], first_word: int) -> None:
        schema = self.schema
        column = schema.attributes[attribute] if attribute < len(schema.attributes) else None
        is_comparison = attribute > len(schema.attributes)
        is_number = isinstance(column.values, Range) if column else is_comparison and len(floors) > 2
        is_ordered = is_number and attribute not in self.survey.roses
        is_shared = attribute < schema.first_input or is_comparison
        if attribute == len(schema.attributes) + 2 and not self.survey.listing_matters:
            return
        roses, low = self.survey.roses.get(attribute, []), column.low if column else 0
        for level in range(len(floors)):
            names = _names(level, len(floors), is_ordered)
            names += [("family", index) for index, rose in enumerate(roses) if floors[level] - low in rose]
            for place in (OWN, MINE, THEIRS):
                if is_shared if place == THEIRS else not is_comparison:
                    self.features[place, first_word + level] = self._feature((place, attribute, name) for name in names)
        if is_shared:
            self._place(attribute, floors, first_word, is_ordered)

    def _place(self, attribute: int, floors: list[int], first_word: int, is_ordered: bool) -> None:
        schema, count = self.schema, len(floors)
        is_field = FIRST_FIELD <= attribute < schema.first_layer or attribute > len(schema.attributes) + 2
        is_layer = schema.first_layer <= attribute < schema.first_input
        groups = list(range(count))
        if is_ordered and count > MAX_PLACED_LEVELS:  # the ends are told apart, the middle roughly
            middle = (3 + (level - 3) * (MAX_PLACED_LEVELS - 4) // (count - 4) for level in range(3, count - 1))
            groups = [0, 1, 2, *middle, MAX_PLACED_LEVELS - 1]
        budget = PLACED_FIELD_FEATURES if is_field else PLACED_FEATURES
        reach = max(1, int(((budget / (groups[-1] + 1)) ** 0.5 - 1) / 2))
        for index, (x, y) in enumerate(self.offsets):
            near, far = sorted((abs(x), abs(y)))
            for level, group in enumerate(groups if far <= reach or attribute == KIND else ()):
                word, place = first_word + level, PLACED + 2 * index
                if is_layer and floors[level] == self.survey.commonest[attribute - schema.first_layer]:
                    continue  # plain ground goes without saying
                here = [((x, y), attribute, name) for name in _names(group, groups[-1] + 1, is_ordered)]
                aims = self._aims(attribute, floors[level], x, y)
                self.features[place, word] = self._feature([*here, (("ring", near, far), attribute, group), *aims])
                if attribute == KIND:
                    where = [("at", x, y), ("x", x), ("y", y), ("ring", near, far), ("steps", near + far)]
                    sides = [("x side", int(np.sign(x))), ("y side", int(np.sign(y)))]
                    self.features[place + 1, word] = self._feature((THEIRS, KIND, *name) for name in where + sides)
                elif not is_layer and (attribute == ACTION or attribute in self.survey.roses):
                    self.features[place + 1, word] = self._feature(
                        (THEIRS, *name) for name in [(attribute, group, x, y), *aims]
                    )

    def _aims(self, attribute: int, value: int, x: int, y: int) -> list[tuple[Hashable, ...]]:
        """For a direction at an offset: where the record lies as seen along it, and the cell that it points at."""
        for family, rose in enumerate(self.survey.roses.get(attribute, [])):
            if (index := value - self.schema.attributes[attribute].low) in rose:
                step_x, step_y = STEPS[rose.index(index)].tolist()
                ahead, aside = -x * step_x - y * step_y, abs(x * step_y - y * step_x)
                return [(attribute, family, "has me", ahead, aside), (attribute, family, "at", x + step_x, y + step_y)]
        return []

    def _feature(self, names: Iterable[tuple[Hashable, ...]]) -> int:
        parts = tuple(self._parts.setdefault(name, len(self._parts)) for name in names)
        return self._features.setdefault(parts, len(self._features))
