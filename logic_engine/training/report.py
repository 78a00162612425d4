"""How an engine does on steps that it never studied."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from logic_engine.learned import LearnedEngine
from logic_engine.schema import FIRST_FIELD
from logic_engine.selector import select
from logic_engine.state import State, Transition, cell_keys
from logic_engine.survey import cells_in_play


class Score(BaseModel):
    right: int = 0
    records: int = 0

    @property
    def share(self) -> float:
        return self.right / self.records if self.records else 1.0

    def count(self, is_right: NDArray[np.bool_]) -> None:
        self.right += int(np.count_nonzero(is_right))
        self.records += len(is_right)


class Report(BaseModel):
    """A record is exact if all of it is. Every score but `selected` is of the network alone, before the selector."""

    ticks: int = 0
    entities: Score = Score()
    changed_entities: Score = Score()
    selected: Score = Score()
    cells: Score = Score()  # that could change or did
    changed_cells: Score = Score()
    kinds: dict[str, Score] = {}
    mistakes: dict[str, int] = {}  # by what was wrong
    overruled: int = 0
    seconds: float = 0  # of training
    records_studied: int = 0


def evaluate(engine: LearnedEngine, lessons: Iterable[Transition], is_late: Callable[[], bool] = bool) -> Report:
    """Stops early once `is_late` says so."""
    report, schema = Report(), engine.schema
    aspects = ["gone or not", "position", "kind", *(column.name for column in schema.columns)]
    mistakes: dict[str, int] = defaultdict(int)
    kinds, exact = [np.empty(0, np.int64)], [np.empty(0, np.bool_)]
    for lesson in lessons:
        before, actions, after = lesson
        proposal = engine.propose(before, actions)
        step = select(before, proposal, engine.apart)
        truth = _outcomes(engine, before, after)
        wrong = _outcomes(engine, before, proposal.state) != truth
        wrong[wrong[:, 0], 1:] = False
        is_right = ~wrong.any(axis=1)
        report.entities.count(is_right)
        report.changed_entities.count(is_right[(truth != _outcomes(engine, before, before)).any(axis=1)])
        report.selected.count(
            (_outcomes(engine, before, step.state) == truth).all(axis=1) if step.overruled else is_right
        )
        report.overruled += step.overruled
        kinds.append(before.kinds)
        exact.append(is_right)
        for aspect in np.nonzero(wrong)[1]:
            mistakes[aspects[aspect]] += 1
        if after.terrain is not before.terrain or any(engine.blueprint.survey.changeable):
            _count_cells(engine, lesson, step.state, report)
        report.ticks += 1
        if is_late():
            break
    all_kinds, all_exact = np.concatenate(kinds), np.concatenate(exact)
    for index, kind in enumerate(schema.kinds):
        report.kinds.setdefault(kind, Score()).count(all_exact[all_kinds == index])
    report.mistakes = dict(mistakes)
    return report


def _outcomes(engine: LearnedEngine, before: State, after: State) -> NDArray[np.int64]:
    """For each entity of `before`: whether it is still there, its cell, its kind, and the fields that the kind has."""
    rows = Transition(before, before.ids, after).rows_after()
    has = engine.tokenizer.has[after.kinds, FIRST_FIELD : engine.schema.first_layer]
    table = np.zeros((len(after) + 1, 3 + has.shape[1]), np.int64)  # the last row is for those that are gone
    table[:-1, 0], table[:-1, 1], table[:-1, 2], table[:-1, 3:] = (
        1,
        cell_keys(after.xy),
        after.kinds,
        after.fields * has,
    )
    return table[rows]


def _count_cells(engine: LearnedEngine, lesson: Transition, predicted: State, report: Report) -> None:
    cells = cells_in_play(lesson.before, engine.schema.window)
    old, new, guess = (state.terrain.read(cells) for state in (lesson.before, lesson.after, predicted))
    is_right, changed = (guess == new).all(axis=1), (old != new).any(axis=1)
    report.cells.count(is_right[changed | engine.tokenizer.can_change(old)])
    report.changed_cells.count(is_right[changed])
