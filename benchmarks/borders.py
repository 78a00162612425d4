"""Plans blocks of regions in shuffled order and looks for seams, broken or uphill rivers and roads to nowhere.

python -m benchmarks.borders [--seeds 50] [--side 11]
"""

import argparse
import logging
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, get_args

from pydantic import BaseModel
from rich.progress import track

from benchmarks.plan_faults import border_faults, river_faults, road_faults, settlement_faults
from benchmarks.tile_faults import Unedited, compiled_faults
from planner.choosing import PRIORS, Decider, Question, Rule, Verdict, Weights, choose_jointly, is_feasible
from planner.model_decider import ModelDecider
from world_record.geometry import REGION_M, REGION_TILES, WORLD_EDGE_M, Box, Cell, cell_of
from world_record.recipe import Brief, Recipe
from world_record.values import MAX_SEED
from worldwright.streaming.caches import LandCaches
from worldwright.streaming.land import Land

FAILURE_RATE = 0.2


class RememberedAnswers:
    def __init__(self) -> None:
        self.texts: dict[str, str] = {}

    def get(self, key: str) -> str | None:
        return self.texts.get(key)

    def put(self, key: str, text: str) -> str:
        return self.texts.setdefault(key, text)


class ErraticModel:
    """A stand-in that answers at random and sometimes fails."""

    def __init__(self, seed: int, failure_rate: float = FAILURE_RATE) -> None:
        self._random, self._failure_rate = random.Random(seed), failure_rate
        self.calls = 0

    def __call__(self, response_model: type[BaseModel], system: str, user: str) -> BaseModel:
        self.calls += 1
        if self._random.random() < self._failure_rate:
            raise TimeoutError("the stand-in model did not answer")
        return response_model.model_validate(self._filled(response_model))

    def _filled(self, model: Any) -> Any:
        if choices := get_args(model):
            return self._random.choice(choices)
        return {name: self._filled(member.annotation) for name, member in model.model_fields.items()}


@dataclass
class Tally:
    borders: int = 0
    compiled: int = 0
    """Crossings whose two tiles were compiled and compared."""
    faults: list[str] = field(default_factory=list)
    decisions: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By who decided which schema, then "asked", "independent" or "joint"; the last two count the feasible."""


class Auditor:
    """Passes questions on, and counts how often each way of choosing from the same scores can be built."""

    def __init__(self, decider: Decider, tally: Tally) -> None:
        self._decider, self._tally = decider, tally

    def score(self, question: Question) -> Verdict:
        verdict = self._decider.score(question)
        row = f"{question.schema.__name__} by {verdict.decided_by}"
        for name, subject in question.subjects.items():
            scores = verdict.scores[name]
            alone = {part: _best_alone(part, scores, subject.rules) for part in scores}
            self._tally.decisions[row, "asked"] += 1
            self._tally.decisions[row, "independent"] += is_feasible(alone, subject.rules)
            self._tally.decisions[row, "joint"] += is_feasible(choose_jointly(scores, subject.rules), subject.rules)
        return verdict


def _best_alone(part: str, scores: Weights, rules: Sequence[Rule]) -> object:
    """A field's best choice among those that some feasible plan has, without regard to the other fields' choices."""
    ranked = sorted(scores[part], key=scores[part].__getitem__, reverse=True)
    indifferent = {name: dict.fromkeys(choices, 0.0) for name, choices in scores.items() if name != part}
    return next(choice for choice in ranked if choose_jointly({part: {choice: 0.0}, **indifferent}, rules))


def worlds(count: int, side: int) -> Iterator[tuple[Recipe, Cell]]:
    """Recipes with seeds of any size and every brief, each with a block's corner: at the start, an edge or between."""
    chance = random.Random(0)
    edge = WORLD_EDGE_M // REGION_M
    for index in range(count):
        seed = (MAX_SEED, -MAX_SEED - 1, 0)[index] if index < 3 else chance.getrandbits(63)
        brief = {name: chance.choice(get_args(part.annotation)) for name, part in Brief.model_fields.items()}
        corners = [(-side // 2, -side // 2), (edge - side, -edge), (-edge, edge - side)]
        corners.append((chance.randrange(-edge, edge - side), chance.randrange(-edge, edge - side)))
        yield Recipe(seed=seed, brief=Brief(**brief) if index % 2 else Brief()), corners[index // 2 % 4]


def inspect(recipe: Recipe, corner: Cell, side: int, decider: Decider, tally: Tally) -> None:
    auditor = Auditor(decider, tally)
    land = Land(recipe, Unedited(), LandCaches(deciders=lambda _: auditor))
    planner = land.planner
    regions = [(corner[0] + x, corner[1] + y) for x in range(side) for y in range(side)]
    random.Random(recipe.seed).shuffle(regions)
    plans = {region: planner.region_plan(region) for region in regions}
    faults: list[str] = []
    for (x, y), plan in sorted(plans.items()):
        faults += [*road_faults(planner, plan), *settlement_faults(planner, plan)]
        faults += river_faults(planner, Box.of_cell((x, y), REGION_M))
        for other in filter(None, (plans.get((x + 1, y)), plans.get((x, y + 1)))):
            faults += border_faults(planner, plan, other)
            tally.borders += 1
        if plan.choice.settlement != "none":
            planner.tile_plan(cell_of(plan.objects[0].at, REGION_M / REGION_TILES))
    for crossings in zip(*((plan.commitments.roads, plan.commitments.rivers) for plan in plans.values()), strict=True):
        for crossing in islice(chain(*crossings), side // 3):
            faults += compiled_faults(land, crossing)
            tally.compiled += 1
    tally.faults += [f"{fault} ({recipe.model_dump_json(exclude_defaults=True)})" for fault in faults]


def measure(seeds: int, side: int, *, progress: bool = False) -> Tally:
    """Every third world is planned by the erratic model."""
    tally = Tally()
    for index, (recipe, corner) in enumerate(track(list(worlds(seeds, side)), "Planning", disable=not progress)):
        # A clock that runs fast, so that neither the hourly cap nor a rest spares the planner the model's answers.
        hours = iter(range(0, 2**62, 3600))
        erratic = ModelDecider("a random model", ErraticModel(index), RememberedAnswers(), clock=hours.__next__)
        inspect(recipe, corner, side, erratic if index % 3 == 2 else PRIORS, tally)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--side", type=int, default=11, help="of each world's block, in regions")
    options = parser.parse_args()
    logging.getLogger("planner").setLevel(logging.ERROR)
    started_s = time.process_time()
    tally = measure(options.seeds, options.side, progress=True)
    print(*tally.faults, sep="\n")
    print(f"{options.seeds} seeds, {tally.borders:,} borders, {time.process_time() - started_s:.0f} s of CPU")
    print(f"Road and river crossings also checked on the compiled tiles: {tally.compiled}")
    print("Faults:", dict(Counter(fault.split(":")[0] for fault in tally.faults)) or "none")
    for row in sorted({row for row, _ in tally.decisions}):
        asked, alone, joint = (tally.decisions[row, column] for column in ("asked", "independent", "joint"))
        print(f"{row}: {asked:,} plans, executable {joint / asked:.1%} jointly and {alone / asked:.1%} independently")


if __name__ == "__main__":
    main()
