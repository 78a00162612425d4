"""How well creatures get about and fight under the learned policy and under its teacher, on unseen worlds.

python -m benchmarks.policies [--worlds N] [--engine NAME] [--policies NAME ...]
"""

import argparse
from collections import Counter

import numpy as np

from logic_engine.policies import Aims, Intention, Policy, Role, load_policy, teacher
from logic_engine.policies.crowd import Crowd, Routes
from logic_engine.policies.view import dice, look
from logic_engine.state import State
from logic_engine.world import LEARNED, REFERENCE, Action, Field, WorldEngine, load_engine
from logic_engine.world.grounds import HELD_OUT_SEEDS, make_grounds
from logic_engine.world.schema import Structure
from logic_engine.world.teacher import STRIDE_TICKS

WALKERS, BYSTANDERS = 300, 100
PATIENCE = 3
"""An errand fails after this many times what the slowest of them would take alone."""


def errands(routes: Routes, engine: WorldEngine, policy: Policy, rng: np.random.Generator) -> Counter[str]:
    """All set out at once for six places, while bystanders stand in the gates and on the bridges."""
    state = Crowd(routes, WALKERS, rng).state
    narrows = routes.cells[np.isin(state.terrain.read(routes.cells)[:, 1], [Structure.DECK, Structure.GATE])]
    narrows = rng.permutation(narrows)[: min(BYSTANDERS, len(narrows) // 3)]
    xy = np.concatenate([state.xy, narrows])
    ids = np.sort(np.unique(xy, axis=0, return_index=True)[1])
    state = State(ids, np.zeros_like(ids), xy[ids], state.fields[ids % WALKERS], state.terrain)
    destination, role = rng.integers(6, size=len(xy)), rng.integers(Role.MONSTER, size=len(xy))
    steps = routes.steps_to(xy[:WALKERS], destination[:WALKERS])
    alone = steps * STRIDE_TICKS[state.fields[:WALKERS, Field.SPEED]]
    tally = Counter(errands=WALKERS)
    for tick in range(PATIENCE * alone.max()):
        ends = routes.destinations[destination[state.ids]]
        arrived = (state.ids < WALKERS) & (state.xy == ends).all(axis=1)
        tally.update(arrived=int(arrived.sum()), ticks=tick * int(arrived.sum()))
        tally.update(ticks_alone=int(alone[state.ids[arrived]].sum()))
        if tally["arrived"] == WALKERS:
            break
        state = state.take(~arrived)
        waypoint = routes.waypoints(state.xy, destination[state.ids], 3)
        aims = Aims(role[state.ids], np.where(state.ids < WALKERS, Intention.WALK, Intention.STAND), waypoint, waypoint)
        state = engine.step(state, policy.act(state, aims, tick)).state
    return tally


def melee(routes: Routes, engine: WorldEngine, policy: Policy, rng: np.random.Generator) -> Counter[str]:
    """Mixed play, in which each decision is put to the teacher."""
    crowd, tally = Crowd(routes, 500, rng), Counter[str]()
    for tick in range(150):
        state, aims = crowd.state, crowd.aims()
        ready = np.flatnonzero(state.fields[:, Field.PROGRESS] == 0)
        view = look(state, aims, ready, tick)
        chosen = policy.choose(view, dice(state.ids[ready], tick, len(Action)))
        sound = teacher.regrets(view)[np.arange(len(ready)), chosen] <= teacher.MISTAKE_REGRET
        tally.update(Intention(intention).name for intention in view.intention)
        tally.update(f"sound {Intention(intention).name}" for intention in view.intention[sound])
        crowd.advance(engine.step(state, policy.act(state, aims, tick)).state)
    return tally + Counter(kills=int(crowd.deaths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=5)
    parser.add_argument("--engine", default=LEARNED)
    parser.add_argument("--policies", nargs="+", default=[LEARNED, REFERENCE])
    options = parser.parse_args()
    engine = load_engine(options.engine)
    worlds = [Routes(make_grounds(HELD_OUT_SEEDS + n), 12, np.random.default_rng(n)) for n in range(options.worlds)]
    for name in options.policies:
        policy, rng, tally = load_policy(name), np.random.default_rng(0), Counter[str]()
        for routes in worlds:
            tally += errands(routes, engine, policy, rng) + melee(routes, engine, policy, rng)
        print(f"{name} policy: {tally['arrived']:,} of {tally['errands']:,} errands done", end=", ")
        print(f"in {tally['ticks'] / tally['ticks_alone']:.2f} times a lone walker's time; {tally['kills']} kills")
        for intention in Intention.__members__:
            share = tally[f"sound {intention}"] / tally[intention]
            print(f"  {intention.lower()}: {share:.2%} of {tally[intention]:,} decisions as good as the teacher's")


if __name__ == "__main__":
    main()
