"""A training run: survey, then rounds of mining and study until the time is up, then the held-out report."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from logic_engine.heads import Floats
from logic_engine.learned import Blueprint, LearnedEngine, read_tensors, write_tensors
from logic_engine.network import Shape, Weights
from logic_engine.schema import Schema
from logic_engine.state import Ints, Transition
from logic_engine.survey import survey
from logic_engine.training.examples import Examples, rounds
from logic_engine.training.learner import Learner
from logic_engine.training.report import Report, evaluate
from logic_engine.vocabulary import build_vocabulary
from world_record.errors import InputError

CHECKPOINT_FILE = "checkpoint.safetensors"
REPORT_FILE = "report.json"
CHECKPOINT_SECONDS = 30
PROGRESS_SECONDS = 5
SURVEYED_RECORDS = 300_000
SURVEYED_LESSONS_A_SECOND = 500  # of the whole budget: the survey then takes a few hundredths of it
BATCH = 256
STEPS_A_ROUND = 40
WARM_UP_STEPS = 40
HARD_RECORDS = 2_000
EASY_PRIORITY = 0.02
HOPELESS_DOUBT = 0.15
STREAM_SPARSITY, REPEAT_SPARSITY = 0.06, 0.15  # lessons that come round again could be learned by heart


@dataclass(frozen=True)
class TrainingPlan:
    minutes: float = 5
    seed: int = 0
    width: int = 64
    layers: int = 2
    resume: bool = False  # from the checkpoint in the folder, if there is one
    pace: float = 1  # scales the learning rates; lower it to polish resumed weights
    steps: int | None = None  # train this many steps whatever the time, for a run that can be repeated
    listing_matters: bool = False  # the order of a state's rows may decide contests
    clock: Callable[[], float] = time.monotonic
    started: float | None = None  # by the clock, if the minutes began to count before the call


class Progress(NamedTuple):
    seconds: float
    records_studied: int
    exact: float  # the share of held-out records, or without any, of the latest round's before it was studied


def train(
    schema: Schema,
    lessons: Iterable[Transition],
    out: Path,
    plan: TrainingPlan,
    held_out: Sequence[Transition] = (),
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> Report:
    """Writes an engine into `out`. `lessons` is a shuffled sequence to go over many times, or a stream of new ones."""
    started = plan.clock() if plan.started is None else plan.started
    budget = 60 * plan.minutes
    out.mkdir(parents=True, exist_ok=True)
    with _one_quick_thread():
        blueprint, start, lessons = _begin(schema, lessons, out, plan)
        vocabulary, parts = build_vocabulary(blueprint.game, blueprint.survey)
        blank = LearnedEngine(blueprint, vocabulary, {})
        sparsity = REPEAT_SPARSITY if isinstance(lessons, Sequence) else STREAM_SPARSITY
        learner = Learner(blueprint.shape, blank.heads, parts, sparsity, plan.seed, start)
        rng = np.random.default_rng(plan.seed)
        watched = next(rounds(blank, iter(held_out[:500]), rng), None)

        def save() -> LearnedEngine:
            engine = LearnedEngine(blueprint, vocabulary, learner.weights())
            write_tensors(out / CHECKPOINT_FILE, blueprint, learner.parameters)
            engine.save(out)
            return engine

        reserve = min(0.06 * budget, 5) + 1.5  # for the report, and for the process to end
        saved = shown = plan.clock()
        for chances in _study(learner, rounds(blank, lessons, rng), plan, started + budget - reserve, rng):
            if plan.clock() - shown > PROGRESS_SECONDS:
                shown, exact = plan.clock(), (learner.chances(watched, averaged=True) if watched else chances) > 0.5
                on_progress(Progress(shown - started, learner.steps * BATCH, float(exact.mean())))
            if plan.clock() - saved > CHECKPOINT_SECONDS:
                saved = plan.clock()
                save()
        engine = save()
        deadline = plan.clock() + reserve - 1.5
        report = evaluate(engine, held_out, lambda: plan.steps is None and plan.clock() > deadline)
    report.seconds, report.records_studied = round(plan.clock() - started, 1), learner.steps * BATCH
    (out / REPORT_FILE).write_text(report.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return report


@contextmanager
def _one_quick_thread() -> Iterator[None]:
    """Matrices this small gain little from a second core, and lose much when another program holds it."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def _begin(
    schema: Schema, lessons: Iterable[Transition], out: Path, plan: TrainingPlan
) -> tuple[Blueprint, Weights | None, Iterable[Transition]]:
    if plan.resume and (out / CHECKPOINT_FILE).exists():
        blueprint, parameters = read_tensors(out / CHECKPOINT_FILE)
        if blueprint.game.model_dump_json() != schema.model_dump_json():
            raise InputError(f"the checkpoint in {out} is of a game with another schema")
        return blueprint, parameters, lessons
    stream, first, records = iter(lessons), [], 0
    for lesson in stream:
        first.append(lesson)
        records += len(lesson.before) + 1
        if records > SURVEYED_RECORDS or len(first) > max(2_000, 60 * plan.minutes * SURVEYED_LESSONS_A_SECOND):
            break
    if not first:
        raise InputError("there is nothing to learn from: no tick is followed by its result")
    shape = Shape(width=plan.width, layers=plan.layers)
    blueprint = Blueprint(game=schema, survey=survey(schema, first, plan.listing_matters), shape=shape)
    return blueprint, None, lessons if isinstance(lessons, Sequence) else chain(first, stream)


def _study(
    learner: Learner, source: Iterator[Examples], plan: TrainingPlan, deadline: float, rng: np.random.Generator
) -> Iterator[Floats]:
    """Each round scores new records beside the hardest of late, and studies them as often as they need it."""
    began = plan.clock()
    hard: list[Examples] = []
    for fresh in source:
        pool = Examples.join([fresh, *hard])
        chances = learner.chances(pool)
        doubts = 1 - np.minimum(chances, 1).astype(np.float64)
        priorities, worth = np.sqrt(doubts) + EASY_PRIORITY, _worth(pool.kinds, doubts, len(fresh.kinds))
        # Half of the bias is weighed out again, or a game's rare random events would be learned as rules.
        weighted = pool._replace(weights=(pool.weights / np.sqrt(priorities)).astype(np.float32))
        odds = priorities * worth
        for rows in rng.choice(len(chances), (STEPS_A_ROUND, BATCH), p=odds / odds.sum()):
            done = learner.steps / plan.steps if plan.steps else (plan.clock() - began) / max(deadline - began, 1e-9)
            if done >= 1 and learner.steps:
                return
            pace = min(1, (learner.steps + 1) / WARM_UP_STEPS, max(0.01, (1 - done) / 0.7))
            learner.study(weighted.take(rows), plan.pace * pace)
        hardest = np.argsort(-doubts * worth)[:HARD_RECORDS]
        hard = [pool.take(hardest[(doubts[hardest] > 0.01) & (rng.random(len(hardest)) < 0.85 * worth[hardest])])]
        yield chances[: len(fresh.turns)]


def _worth(kinds: Ints, doubts: NDArray[np.float64], fresh: int) -> NDArray[np.float64]:
    """A kind that stays unpredictable moves by chance, and its records would crowd out those that can be learned."""
    counts = np.bincount(kinds[:fresh], minlength=kinds.max() + 1)
    usual = np.bincount(kinds[:fresh], doubts[:fresh], len(counts)) / np.maximum(counts, 1)
    return np.asarray((HOPELESS_DOUBT / np.maximum(usual, HOPELESS_DOUBT))[kinds] ** 2)
