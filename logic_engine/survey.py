"""One look over the lessons before training: which changes occur at all. When they occur is the network's to learn."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from logic_engine.compass import Evidence, Rose, find_roses, headings_of
from logic_engine.motion import Board, Cell, common_moves, find_board, find_jumps, find_wraps, is_leap, shortest
from logic_engine.schema import ACTION, FIRST_FIELD, KIND, Column, Range, Schema
from logic_engine.state import Ints, State, Transition, cell_keys, cells_around, cells_of

MAX_CHANGES = 96
MAX_PAIRS = 1_500


class Changes(BaseModel, frozen=True):
    """The ways in which a value may change, besides staying."""

    adds: list[int] = []  # each stops at the end of the range
    sets: list[int] = []


class Survey(BaseModel, frozen=True):
    """Attributes are numbered as in `Schema.attributes`."""

    board: Board | None
    wraps: tuple[bool, bool]
    moves: list[Cell]  # the first is (0, 0)
    jumps: list[Cell]
    changes: dict[int, Changes]
    roses: dict[int, list[Rose]]
    commonest: list[int]  # for each layer
    changeable: list[list[int]]  # for each layer, the values that were seen to change
    apart: list[tuple[int, int]]  # kinds that were never in one cell
    listing_matters: bool  # whether the order of rows says more than the order of ids


class _Seen(NamedTuple):
    """Attributes of every surviving entity, before and after."""

    before: Ints
    after: Ints
    moves: Ints
    ends: Ints
    sizes: Ints  # of the map; 0 if endless


def survey(schema: Schema, lessons: Sequence[Transition], listing_matters: bool = False) -> Survey:
    seen = _Seen(*map(np.concatenate, zip(*(_survivors(lesson) for lesson in lessons), strict=True)))
    board = None if schema.map else find_board(seen.ends)
    kinds, sizes = seen.before[:, KIND], np.array(board.size) if board else seen.sizes
    wraps = find_wraps(kinds, seen.moves, sizes, schema.window)
    moves = shortest(seen.moves, sizes * wraps)
    jumps = find_jumps(kinds, moves, seen.ends, schema.window)
    jumped = is_leap(moves, schema.window) & np.isin(cell_keys(seen.ends), cell_keys(np.reshape(jumps, (-1, 2))))
    moves[jumped] = 0
    roses = find_roses(_evidence(schema, seen, headings_of(moves)))
    cells_before, cells_after, commonest = _cells(schema, lessons)
    changes = {KIND: _changes(schema.attributes[KIND], kinds, seen.after[:, KIND], [])}
    for column in range(len(schema.columns)):
        has = np.array([column in columns for columns in schema.kind_columns])
        field, rows = FIRST_FIELD + column, has[seen.after[:, KIND]]
        before = np.where(has[kinds], seen.before[:, field], schema.columns[column].low)
        changes[field] = _changes(schema.columns[column], before[rows], seen.after[rows, field], roses.get(field, []))
    changeable = []
    for layer, (before, after) in enumerate(zip(cells_before.T, cells_after.T, strict=True), schema.first_layer):
        changes[layer] = _changes(schema.attributes[layer], before, after, roses.get(layer, []))
        changeable.append(_with_roses(before[before != after], roses.get(layer, [])))
    return Survey(
        board=board,
        wraps=wraps,
        moves=common_moves(moves, turning=bool(roses)),
        jumps=jumps,
        changes={attribute: found for attribute, found in changes.items() if found.adds or found.sets},
        roses=roses,
        commonest=commonest,
        changeable=changeable,
        apart=_apart(schema, [lesson.after for lesson in lessons]),
        listing_matters=listing_matters and any((np.diff(lesson.before.ids) < 0).any() for lesson in lessons),
    )


def cells_in_play(state: State, window: int) -> Ints:
    """All of a bounded map; of an endless one, what the entities can reach."""
    if state.terrain.size:
        return cells_of(state.terrain.size)
    return np.unique((state.xy[:, None] + cells_around(window)).reshape(-1, 2), axis=0)


def _survivors(lesson: Transition) -> _Seen:
    before, actions, after = lesson
    rows = lesson.rows_after()
    alive = rows >= 0
    rows, ground = rows[alive], before.terrain.read(before.xy)
    old = np.column_stack([before.kinds, actions, before.fields, ground])[alive]
    new = old.copy()
    new[:, KIND], new[:, FIRST_FIELD : FIRST_FIELD + after.fields.shape[1]] = after.kinds[rows], after.fields[rows]
    ends = after.xy[rows]
    return _Seen(old, new, ends - before.xy[alive], ends, np.full((len(rows), 2), before.terrain.size or (0, 0)))


def _evidence(schema: Schema, seen: _Seen, headings: Ints) -> dict[int, Evidence]:
    evidence = {}
    for attribute, column in enumerate(schema.attributes[: schema.first_input]):
        count = column.high - column.low + 1
        if attribute == KIND or count < 4 or (isinstance(column.values, Range) and count != 4):
            continue
        rows = headings >= 0
        if attribute == ACTION or attribute >= schema.first_layer:
            rows &= seen.before[:, attribute] >= 0
        else:
            has = np.array([attribute - FIRST_FIELD in columns for columns in schema.kind_columns])
            rows &= has[seen.before[:, KIND]] & has[seen.after[:, KIND]]
        tallies = [
            np.bincount((side[rows, attribute] - column.low) * 4 + headings[rows], minlength=4 * count).reshape(-1, 4)
            for side in (seen.before, seen.after)
        ]
        evidence[attribute] = Evidence([column.label(column.low + index) for index in range(count)], tallies)
    return evidence


def _cells(schema: Schema, lessons: Sequence[Transition]) -> tuple[Ints, Ints, list[int]]:
    """The layers of cells that changed, before and after, and each layer's commonest value."""
    nothing = np.empty((0, len(schema.layers)), np.int64)
    olds, news, samples = [nothing], [nothing], [nothing]
    for number, (before, _, after) in enumerate(lessons):
        is_sampled = number % (len(lessons) // 50 + 1) == 0
        if schema.map and (is_sampled or after.terrain is not before.terrain):
            cells = cells_in_play(before, schema.window)
            old, new = before.terrain.read(cells).astype(np.int64), after.terrain.read(cells).astype(np.int64)
            changed = (old != new).any(axis=1) & (new >= 0).all(axis=1) & (old >= 0).all(axis=1)
            olds.append(old[changed])
            news.append(new[changed])
            samples.append(old if is_sampled else nothing)
    commonest = [int(np.bincount(layer[layer >= 0], minlength=1).argmax()) for layer in np.concatenate(samples).T]
    return np.concatenate(olds), np.concatenate(news), commonest


def _with_roses(values: Ints, roses: Sequence[Rose]) -> list[int]:
    found = set(values.tolist())
    return sorted(found.union(*(rose for rose in roses if found & set(rose))))


def _changes(column: Column, before: Ints, after: Ints, roses: Sequence[Rose]) -> Changes:
    changed = before != after
    if roses or not isinstance(column.values, Range):
        return Changes(sets=[column.low + index for index in _with_roses(after[changed] - column.low, roses)])
    pairs = Counter(zip(before[changed].tolist(), after[changed].tolist(), strict=True)).most_common(MAX_PAIRS)
    old, new = np.array([pair for pair, _ in pairs], np.int64).reshape(-1, 2).T
    (adds, add_counts), sets = np.unique(new - old, return_counts=True), np.unique(new)
    explains = np.vstack([np.clip(old + adds[:, None], column.low, column.high) == new, sets[:, None] == new])
    # Few changes that explain every pair carry over best to values that were never seen.
    chosen: list[int] = []
    while explains.any() and len(chosen) < MAX_CHANGES:
        chosen.append(int(explains.sum(axis=1).argmax()))
        explains = explains[:, ~explains[chosen[-1]]]
    frequent = [index for index in np.argsort(-add_counts, kind="stable")[:16] if add_counts[index] >= 3]
    return Changes(
        adds=sorted({int(adds[index]) for index in (*chosen, *frequent) if index < len(adds)}),
        sets=sorted(int(sets[index - len(adds)]) for index in chosen if index >= len(adds)),
    )


def _apart(schema: Schema, states: Sequence[State]) -> list[tuple[int, int]]:
    count = len(schema.kinds)
    kinds = np.concatenate([state.kinds for state in states])
    ticks = np.repeat(np.arange(len(states)), [len(state) for state in states])
    places = np.column_stack([ticks, np.concatenate([state.xy for state in states])])
    order = np.lexsort(places.T)
    places, kinds = places[order], kinds[order]
    together = np.zeros((count, count), np.bool_)
    gap = 1
    while (same := (places[gap:] == places[:-gap]).all(axis=1)).any():
        together[kinds[gap:][same], kinds[:-gap][same]] = True
        gap += 1
    # Two kinds that were never in play together have shown nothing.
    census = np.bincount(ticks[order] * count + kinds, minlength=len(states) * count).reshape(len(states), count)
    met = census.T @ census - np.diag(census.sum(axis=0)) > 0
    return [(first, second) for first, second in np.argwhere(np.triu(met & ~together & ~together.T)).tolist()]
