"""Ticks a second with policies running, how that scales, and agent-steps a core against Neural MMO.

OMP_NUM_THREADS=1 python -m benchmarks.engine_speed [--ticks N] [--neural-mmo PYTHON]

Neural MMO needs an environment of its own:
    python -m venv nmmo && nmmo/bin/pip install numpy==1.23.3 wheel cython setuptools
    nmmo/bin/pip install --no-build-isolation nmmo==2.1.1
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from logic_engine.policies import load_policy
from logic_engine.policies.crowd import Crowd, Routes
from logic_engine.world import TICKS_A_SECOND, load_engine
from logic_engine.world.grounds import HELD_OUT_SEEDS, make_grounds

CREATURES = 1_024
WARM_UP_TICKS = 30
# Its default game of 128 agents and 128 NPCs. The agents move at random and cannot starve, so all stay in play.
NEURAL_MMO = """
import random, time, nmmo
config = nmmo.config.Default()
config.set("IMMORTAL", True)
env = nmmo.Env(config, seed=0)
env.reset(seed=0)
random.seed(0)
agents = npcs = seconds = 0
for tick in range(160):
    actions = {agent: {"Move": {"Direction": random.randrange(4)}} for agent in env.agents}
    started = time.process_time()
    env.step(actions)
    if tick >= 10:
        agents, npcs = agents + len(actions), npcs + len(env.realm.npcs)
        seconds += time.process_time() - started
print(agents / seconds, npcs / seconds)
"""


class Timing(NamedTuple):
    wall_ms: float
    cpu_ms: float
    engine_cpu_ms: float


def timings(creatures: int, tiles_a_side: int, ticks: int) -> list[Timing]:
    """Each covers a whole tick: waypoints, the policy, the engine with its selector, and taking in the new state."""
    engine, policy, rng = load_engine(), load_policy(), np.random.default_rng(0)
    grounds = make_grounds(HELD_OUT_SEEDS, tiles_a_side)
    # Compiling a tile is no part of a tick, so those just beyond the edge are made now.
    grounds.terrain.read(np.concatenate([grounds.cells[::7] + shift for shift in ((9, 9), (-9, 9), (9, -9), (-9, -9))]))
    crowd, measured = Crowd(Routes(grounds, 24, rng), creatures, rng), []
    for _ in range(WARM_UP_TICKS + ticks):
        wall, cpu = time.perf_counter(), time.process_time()
        actions = policy.act(crowd.state, crowd.aims(), crowd.tick)
        decided = time.process_time()
        step = engine.step(crowd.state, actions)
        engine_s = time.process_time() - decided
        crowd.advance(step.state)
        measured.append(
            Timing(1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu), 1000 * engine_s)
        )
    return measured[WARM_UP_TICKS:]


def neural_mmo(python: Path) -> list[float]:
    """Steps a second of processor time: of its agents, and of its scripted NPCs."""
    with tempfile.TemporaryDirectory() as folder:  # it writes its maps where it runs
        printed = subprocess.check_output([python.absolute(), "-c", NEURAL_MMO], cwd=folder, text=True)
    return [float(rate) for rate in printed.split()[-2:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ticks", type=int, default=600)
    parser.add_argument("--neural-mmo", type=Path, metavar="PYTHON", help="an interpreter that has nmmo")
    options = parser.parse_args()
    torch.set_num_threads(1)
    wall_ms, cpu_ms, engine_ms = np.array(timings(CREATURES, 2, options.ticks)).T
    for clock, values in (("wall", wall_ms), ("processor", cpu_ms)):
        p50, p99 = np.percentile(values, [50, 99])
        print(f"{CREATURES:,} creatures, {clock} time: {1000 / values.mean():.1f} ticks a second", end=", ")
        print(f"p50 {p50:.1f} ms, p99 {p99:.1f} ms (target: {1000 / TICKS_A_SECOND:.1f} ms)", flush=True)
    ours = 1000 * CREATURES / engine_ms.mean()
    print(f"the engine alone: {engine_ms.mean():.1f} ms a tick, {ours:,.0f} agent-steps a second on one core")
    if options.neural_mmo:
        agents, npcs = neural_mmo(options.neural_mmo)
        print(f"Neural MMO: {agents:,.0f} agent-steps a second; ours is {ours / agents:.1f} times that (target: 6)")
        print(f"  with its NPCs counted as agents: {agents + npcs:,.0f}, and {ours / (agents + npcs):.1f} times")
    compared = max(options.ticks // 4, 1)  # the same ticks of both runs, since a crowd thickens as it plays
    _, tenfold_ms, _ = np.array(timings(10 * CREATURES, 6, compared)).T
    print(f"{10 * CREATURES:,} creatures on 9 times the land: {tenfold_ms.mean():.0f} ms a tick", end=", ")
    print(f"{tenfold_ms.mean() / cpu_ms[:compared].mean():.1f} times as long (target: at most 12)")


if __name__ == "__main__":
    main()
