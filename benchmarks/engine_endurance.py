"""A crowd that runs freely on the shipped engine and policy, with every tick checked for invalid states.

python -m benchmarks.engine_endurance [--creatures N] [--ticks N] [--without-selector] [--weights DIR]
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import SupportsInt

import numpy as np

from benchmarks.engine_steps import outcomes
from logic_engine.learned import LearnedEngine
from logic_engine.policies import load_policy
from logic_engine.policies.crowd import Crowd, Routes
from logic_engine.selector import select
from logic_engine.state import State, cell_keys
from logic_engine.world import SCHEMA, WEIGHTS, is_passable
from logic_engine.world.grounds import HELD_OUT_SEEDS, make_grounds
from logic_engine.world.slots import folded, unfolded
from logic_engine.world.teacher import Teacher

_LOWS, _HIGHS = np.array([(column.low, column.high) for column in SCHEMA.columns]).T


def faults(before: State, after: State) -> Counter[str]:
    """Of a Crowd, whose ids are its rows."""
    found: dict[str, SupportsInt] = {
        "in one cell": len(after) - len(np.unique(cell_keys(after.xy))),
        "on closed ground": np.count_nonzero(~is_passable(after.terrain.read(after.xy))),
        "out of range": np.count_nonzero((after.fields < _LOWS) | (after.fields > _HIGHS)),
        "leapt": np.count_nonzero(np.abs(after.xy - before.xy[after.ids]).sum(axis=1) > 1),
    }
    return Counter({fault: int(count) for fault, count in found.items() if count})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--creatures", type=int, default=1_024)
    parser.add_argument("--ticks", type=int, default=10_000)
    parser.add_argument("--without-selector", action="store_true", help="go on from the network's own states")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    engine, policy, rng = LearnedEngine.load(options.weights), load_policy(), np.random.default_rng(0)
    crowd = Crowd(Routes(make_grounds(HELD_OUT_SEEDS, 2), 24, rng), options.creatures, rng)
    tally, invalid = Counter[str](), Counter[str]()
    for tick in range(1, options.ticks + 1):
        state = crowd.state
        records, actions = unfolded(state, policy.act(state, crowd.aims(), crowd.tick))
        proposal = engine.propose(records, actions)
        step = proposal if options.without_selector else select(records, proposal, engine.apart)
        after, truth = folded(state, step.state), Teacher().step(records, actions).state
        invalid += (found := faults(state, after))
        tally.update(
            records=len(records),
            wrong=int((outcomes(records, proposal.state) != outcomes(records, truth)).any(axis=1).sum()),
            overruled=step.overruled,
            ties=len(step.ties),
            invalid=bool(found),
            invalid_unguarded=bool(faults(state, folded(state, proposal.state)) if step.overruled else found),
        )
        crowd.advance(after)
        if tick % 1_000 == 0:
            print(f"tick {tick:,}: {dict(tally)}", flush=True)
    print(f"{crowd.arrivals:,} arrivals and {crowd.deaths:,} deaths in {options.ticks:,} ticks")
    print(f"invalid states: {tally['invalid']:,} (target: none) {dict(invalid) or ''}")
    print(f"the selector stepped in for {tally['overruled']:,} of {tally['records']:,} records")
    print(f"states that were invalid before it: {tally['invalid_unguarded'] / options.ticks:.3%}")
    print(f"records unlike the exact rules', before it: {tally['wrong']:,}; near ties to log: {tally['ties']:,}")


if __name__ == "__main__":
    main()
