"""Trains the policy: first on its teacher's play, then on the teacher's advice where its own play leads (DAgger).

python -m logic_engine.policies.train [--out FILE] [--rounds N] [--seed N]
"""

import argparse
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn

from logic_engine.policies import WEIGHTS, teacher
from logic_engine.policies.aims import Intention
from logic_engine.policies.crowd import Crowd, Routes
from logic_engine.policies.network import HIGHEST_ACTIVATION, Network, features
from logic_engine.policies.view import RADIUS, WORLD_ACTIONS, View, dice, look
from logic_engine.world import REFERENCE, Action, Field, load_engine
from logic_engine.world.grounds import HELD_OUT_SEEDS, make_grounds, patchwork
from logic_engine.world.schema import Structure

WORLDS, MAZES = 14, 2
LOITERING = 0.1
HIDDEN = (256, 128, 128)
CLONING_SHARE = 0.2
MEMORY = 600_000
LESSONS_A_ROUND = 20_000
BATCH, BATCHES_A_ROUND = 512, 250
LEARNING_RATE = 3e-3
SOFTNESS = 0.2


class Practice:
    """Plays crowds, and remembers the latest views with the teacher's regrets."""

    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        grounds = [make_grounds(int(world)) for world in rng.choice(HELD_OUT_SEEDS, WORLDS)]
        self._routes = [Routes(ground, 12, rng) for ground in (*grounds, *(patchwork(rng) for _ in range(MAZES)))]
        self._crowds = [self._crowd(index) for index in range(len(self._routes))]
        self.inputs = torch.empty(0)
        self.regrets = torch.zeros(MEMORY, len(Action))
        self.seen = 0

    def play(self, pupil: Network | None) -> float:
        """One round, with the pupil or else the teacher in charge. Gives the share of the lessons that it got wrong."""
        enough, mistakes = self.seen + LESSONS_A_ROUND, 0
        renewed = int(self._rng.integers(len(self._crowds)))
        self._crowds[renewed] = self._crowd(renewed)
        while self.seen < enough:
            mistakes += self._tick(self._crowds[self._rng.integers(len(self._crowds))], pupil)
        return mistakes / (self.seen - enough + LESSONS_A_ROUND)

    def _crowd(self, index: int) -> Crowd:
        return Crowd(self._routes[index], int(self._rng.choice([300, 600, 1_200, 2_000])), self._rng)

    def _tick(self, crowd: Crowd, pupil: Network | None) -> int:
        rng, fields = self._rng, crowd.state.fields.copy()
        # Some stop in gates and on bridges, where they are most in the way.
        in_narrows = np.isin(crowd.state.terrain.read(crowd.state.xy)[:, 1], [Structure.DECK, Structure.GATE])
        if in_narrows.mean() < LOITERING:  # a maze is all narrows
            crowd.intention[in_narrows & (rng.random(len(fields)) < LOITERING)] = Intention.STAND
        aims = crowd.aims()
        # Strides are cut short, since nothing is decided during one.
        fields[:, Field.PROGRESS] //= 4
        state, ready = replace(crowd.state, fields=fields), np.flatnonzero(fields[:, Field.PROGRESS] == 0)
        # A creature that was jostled off its route has a waypoint in an awkward place.
        astray = rng.integers(-RADIUS, RADIUS + 1, aims.waypoint.shape) * (rng.random((len(state), 1)) < 0.12)
        view = look(state, aims._replace(waypoint=aims.waypoint + astray), ready, crowd.tick)
        regrets, luck = teacher.regrets(view), dice(state.ids[ready], crowd.tick, len(Action))
        chosen = pupil.choose(view, luck) if pupil else teacher.least(regrets, luck)
        wrong = regrets[np.arange(len(ready)), chosen] > teacher.MISTAKE_REGRET
        kept = wrong | (rng.random(len(ready)) < _interest(view, regrets))
        self._remember(torch.from_numpy(features(view)[kept]), torch.from_numpy(regrets[kept]))
        actions = np.zeros(len(state), np.int64)
        actions[ready] = WORLD_ACTIONS[view.frame, chosen]
        crowd.advance(load_engine(REFERENCE).step(state, actions).state)
        return int(wrong.sum())

    def _remember(self, inputs: torch.Tensor, regrets: torch.Tensor) -> None:
        if not self.seen:
            self.inputs = torch.zeros(MEMORY, inputs.shape[1], dtype=torch.bool)
        places = (self.seen + torch.arange(len(inputs))) % MEMORY
        self.inputs[places], self.regrets[places] = inputs, regrets
        self.seen += len(inputs)


def _interest(view: View, regrets: teacher.Costs) -> teacher.Costs:
    """The chance that a lesson is kept, which is small where the obvious action is right."""
    best = regrets.argmin(axis=1)
    rests = (view.intention == Intention.STAND) & (best == Action.WAIT)
    return np.select([rests, (best == Action.MOVE_N) & ~view.restless], [0.1, 0.4], 1).astype(np.float32)


def train(out: Path, rounds: int, seed: int) -> None:
    torch.manual_seed(seed)
    started, practice = time.process_time(), Practice(seed)
    practice.play(None)
    layers = [nn.Linear(*sizes) for sizes in pairwise((practice.inputs.shape[1], *HIDDEN, len(Action)))]
    model = nn.Sequential(*[part for layer in layers for part in (layer, nn.Hardtanh(0, HIGHEST_ACTIVATION))][:-1])
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, rounds * BATCHES_A_ROUND, pct_start=0.05)
    for done in range(1, rounds + 1):
        for batch in torch.randint(min(practice.seen, MEMORY), (BATCHES_A_ROUND, BATCH)):
            advice = torch.softmax(-practice.regrets[batch].clamp(max=4) / SOFTNESS, dim=1)
            loss = nn.functional.cross_entropy(model(practice.inputs[batch].float()), advice)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
        pupil = Network.rounded([(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in layers])
        pupil.save(out)
        if done < rounds * CLONING_SHARE:
            practice.play(None)
            stage = "cloning"
        else:
            stage = f"recovery, {practice.play(pupil):.1%} of new lessons wrong"
        print(f"round {done} of {rounds}: {stage} ({time.process_time() - started:.0f} s)", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.out.parent.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    train(options.out, options.rounds, options.seed)
