"""Turns lessons into records with targets, a round's worth at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from logic_engine.heads import FIRST_CHANGE, GONE, IGNORED, MOVE, Floats
from logic_engine.learned import LearnedEngine
from logic_engine.motion import is_leap, shortest
from logic_engine.schema import FIRST_FIELD, KIND
from logic_engine.state import Ints, Transition
from logic_engine.tokenizer import Tokens

ROUND_RECORDS = 12_000
CACHE_BYTES = 800_000_000
QUIET_CELLS = 300_000  # of a whole recording's cells that did not change, about as many as this are studied at least


class Examples(NamedTuple):
    tokens: Tokens
    turns: Ints
    kinds: Ints
    present: Ints  # [records, heads]
    targets: Ints  # [records, heads]
    weights: Floats

    def take(self, rows: Ints) -> "Examples":
        arrays: Sequence[Any] = self[1:]
        return Examples(self.tokens.take(rows), *(array[rows] for array in arrays))

    @staticmethod
    def join(parts: Sequence["Examples"]) -> "Examples":
        tokens, *arrays = zip(*parts, strict=True)
        return Examples(Tokens.join(tokens), *map(np.concatenate, arrays))


def rounds(engine: LearnedEngine, lessons: Iterable[Transition], rng: np.random.Generator) -> Iterator[Examples]:
    """Goes through a stream once, and through a sequence again and again, keeping its tokens while they fit."""
    if not isinstance(lessons, Sequence):
        yield from (examples for examples, _ in _batches(engine, lessons, 0, rng))
        return
    quiet_cells = QUIET_CELLS / len(lessons)
    cache: list[Examples] = []
    cached_lessons = cached_bytes = 0
    while True:
        yield from cache[:]
        for examples, lesson_count in _batches(engine, lessons[cached_lessons:], quiet_cells, rng):
            if cached_bytes < CACHE_BYTES:
                cache.append(examples)
                cached_lessons += lesson_count
                cached_bytes += sum(array.nbytes for array in (*examples.tokens, examples.present, examples.targets))
            yield examples
        if not cache:
            return


def _batches(
    engine: LearnedEngine, lessons: Iterable[Transition], quiet_cells: float, rng: np.random.Generator
) -> Iterator[tuple[Examples, int]]:
    parts: list[Examples] = []
    records = 0
    for lesson in lessons:
        parts.append(_examples(engine, lesson, quiet_cells, rng))
        records += len(parts[-1].turns)
        if records >= ROUND_RECORDS:
            yield Examples.join(parts), len(parts)
            parts, records = [], 0
    if records:
        yield Examples.join(parts), len(parts)


def _examples(engine: LearnedEngine, lesson: Transition, quiet_cells: float, rng: np.random.Generator) -> Examples:
    before, actions, after = lesson
    schema, tokenizer, heads, count = engine.schema, engine.tokenizer, engine.heads, len(before)
    cells, cell_weights = _studied_cells(engine, lesson, quiet_cells, rng)
    tokens, turns, values = tokenizer(before, actions, cells)
    kinds, present = values[:, KIND].copy(), heads.present(values, before.xy)
    rows = lesson.rows_after()
    alive = np.flatnonzero(rows >= 0)
    rows = rows[alive]
    values[alive, KIND], values[alive, FIRST_FIELD : schema.first_layer] = after.kinds[rows], after.fields[rows]
    if len(cells):
        values[count:, schema.first_layer : schema.first_input] = after.terrain.read(cells)
    starts, ends = before.xy[alive], after.xy[rows]
    if any(tokenizer.survey.wraps):  # a step over the edge is learned as any other, and wrapped afterwards
        moves = shortest(ends - starts, tokenizer.periods(before))
        ends = np.where(is_leap(moves, schema.window)[:, None] & bool(tokenizer.survey.jumps), ends, starts + moves)
    targets = np.full_like(present, IGNORED)
    targets[alive, MOVE] = heads.places(starts, ends)
    targets[:, FIRST_CHANGE:] = values[:, heads.attributes]
    targets[:count, GONE] = 1
    targets[alive, GONE] = 0
    targets[targets[:, GONE] == 1, MOVE:] = IGNORED
    targets[~engine.heads_of[values[:, KIND]]] = IGNORED
    weights = np.concatenate([np.ones(count), cell_weights], dtype=np.float32)
    return Examples(tokens, turns, kinds, present, targets, weights)


def _studied_cells(
    engine: LearnedEngine, lesson: Transition, quiet_cells: float, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Every cell that changed, and a sample of the others that favours those beside an entity."""
    before, _, after = lesson
    cells = engine.tokenizer.cell_records(before)
    if not len(cells) or before.terrain.size != after.terrain.size:
        return cells[:0], np.empty(0, np.float32)
    changed = (before.terrain.read(cells) != after.terrain.read(cells)).any(axis=1)
    wanted = max(quiet_cells, 2 * len(before), 4 * int(changed.sum()), 4)
    interest = np.ones(len(cells))
    if 0 < len(before) * len(cells) < 1_000_000:
        steps = np.abs(cells[:, None] - before.xy).sum(axis=2).min(axis=1)
        interest[steps <= 2], interest[steps <= 1] = 5, 30
    chances = np.minimum(1, wanted * interest / interest.sum())
    studied = changed | (rng.random(len(cells)) < chances)
    # Changes are over-represented; were they not weighed down, a rare random one would come to look likely.
    return cells[studied], np.where(changed, np.sqrt(chances), 1)[studied].astype(np.float32)
