"""Crowds played under the exact rules, as lessons in memory or as a recording.

python -m logic_engine.world.recordings FILE [--episodes N] [--ticks N] [--creatures N] [--seed N]
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from logic_engine.policies import load_policy
from logic_engine.policies.crowd import Crowd, Routes
from logic_engine.recorder import write_recording
from logic_engine.state import GridMap, Ints, State, Transition
from logic_engine.world import REFERENCE
from logic_engine.world.grounds import Grounds, make_grounds
from logic_engine.world.schema import Action, Structure
from logic_engine.world.slots import RECORD_SCHEMA, folded, unfolded
from logic_engine.world.teacher import Teacher

FUMBLES = 0.15
"""The share of actions taken at random, as a player's might be: into walls, into thin air, or in mid-stride."""


def play(grounds: Grounds, creatures: int, rng: np.random.Generator) -> Iterator[Transition]:
    """Endless ticks of RECORD_SCHEMA."""
    crowd, policy = Crowd(Routes(grounds, 12, rng), creatures, rng), load_policy(REFERENCE)
    while True:
        actions = policy.act(crowd.state, crowd.aims(), crowd.tick)
        actions = np.where(rng.random(creatures) < FUMBLES, rng.integers(len(Action), size=creatures), actions)
        before, actions = unfolded(crowd.state, actions)
        after = Teacher().step(before, actions).state
        yield Transition(before, actions, after)
        crowd.advance(folded(crowd.state, after))


def episode(seed: int, creatures: int, ticks: int) -> Iterator[tuple[State, Ints]]:
    """One tile, walled in, since a recording's map has edges."""
    grounds = make_grounds(seed)
    layers = grounds.layers.T.reshape(-1, grounds.side, grounds.side)
    layers[1, [0, -1]] = layers[1, :, [0, -1]] = Structure.SOLID
    lessons = play(Grounds(GridMap(layers), grounds.side), creatures, np.random.default_rng(seed))
    return ((lesson.before, lesson.actions) for lesson in islice(lessons, ticks))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    for name, default in (("episodes", 4), ("ticks", 200), ("creatures", 300), ("seed", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.episodes)
    write_recording(options.file, RECORD_SCHEMA, (episode(seed, options.creatures, options.ticks) for seed in seeds))
