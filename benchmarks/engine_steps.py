"""Single steps of the shipped engine against the exact rules, before the selector, on worlds that it never saw.

python -m benchmarks.engine_steps [--worlds N] [--records N] [--weights DIR]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from logic_engine.learned import LearnedEngine
from logic_engine.state import Ints, State, Transition
from logic_engine.training.report import Score
from logic_engine.world import STEPS, WEIGHTS, Action, Field, Mode
from logic_engine.world.drills import Drills
from logic_engine.world.grounds import HELD_OUT_SEEDS, make_grounds
from logic_engine.world.occupancy import NOBODY, Occupancy
from logic_engine.world.recordings import play
from logic_engine.world.slots import CREATURE
from logic_engine.world.terrain import Mask

TARGETS = {"all": 0.9999, "changing": 0.999, "blocked": 0.999, "contested": 0.999}


def outcomes(before: State, after: State) -> Ints:
    """Each record's cell and fields afterwards, or a row of -1 for one that is gone."""
    table = np.hstack([after.xy, after.fields])
    return np.vstack([table, np.full(table.shape[1], -1)])[Transition(before, before.ids, after).rows_after()]


def sorts_of(lesson: Transition) -> dict[str, Mask]:
    """A move is contested if another goes for the same cell or comes straight back, whoever wins."""
    before, actions, after = lesson
    truth, ready = outcomes(before, after), (before.kinds == CREATURE) & (before.fields[:, Field.PROGRESS] == 0)
    movers = np.flatnonzero(ready & (actions >= Action.MOVE_N) & (actions <= Action.MOVE_W))
    here = before.xy[movers]
    ahead = here + STEPS[actions[movers] - Action.MOVE_N]
    first, met = Occupancy(ahead).at(ahead), Occupancy(here).at(ahead)
    contested = np.zeros(len(before), bool)
    contested[movers] = (np.bincount(first)[first] > 1) | ((met != NOBODY) & (ahead[met] == here).all(axis=1))
    return {
        "all": np.ones(len(before), bool),
        "changing": (truth != outcomes(before, before)).any(axis=1),
        "blocked": np.isin(np.arange(len(before)), movers) & (truth[:, 2 + Field.MODE] == Mode.PUSH),
        "contested": contested,
        "hurt or killed": (before.kinds == CREATURE) & (truth[:, 2 + Field.HEALTH] < before.fields[:, Field.HEALTH]),
        "missiles": before.kinds != CREATURE,
    }


def judge(engine: LearnedEngine, lessons: Iterator[Transition], records: int, scores: dict[str, Score]) -> None:
    while records > 0:
        before, actions, after = lesson = next(lessons)
        exact = (outcomes(before, engine.propose(before, actions).state) == outcomes(before, after)).all(axis=1)
        for name, chosen in sorts_of(lesson).items():
            scores[name].count(exact[chosen])
        records -= len(before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=4)
    parser.add_argument("--records", type=int, default=400_000, help="of each of the two sorts of step")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    engine, rng = LearnedEngine.load(options.weights), np.random.default_rng(0)
    scores: dict[str, dict[str, Score]] = defaultdict(partial(defaultdict, Score))
    for world in range(options.worlds):
        grounds, records = make_grounds(HELD_OUT_SEEDS + world), options.records // options.worlds
        judge(engine, play(grounds, 1_024, rng), records, scores["play"])
        judge(engine, iter(Drills(grounds, rng).lesson, None), records, scores["drills"])
    for source, by_sort in scores.items():
        for name, score in by_sort.items():
            target = f" (target: {TARGETS[name]:.2%})" if name in TARGETS else ""
            wrong = score.records - score.right
            print(f"{source}, {name}: {score.share:.4%} exact, {wrong:,} of {score.records:,} wrong{target}")


if __name__ == "__main__":
    main()
