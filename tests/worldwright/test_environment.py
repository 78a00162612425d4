"""Training agents in a designer's world."""

import pickle
import sqlite3
import warnings
from contextlib import closing

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

import worldwright
from logic_engine.world import Action
from world_record.errors import InputError, NotFoundError
from worldwright.environment.senses import CHANNELS

WALL = {"op": "create", "kind": "wall", "path": [[3.5, -20], [3.5, 20]]}
WOLF = {"op": "create", "kind": "wolf", "at": [-4.5, 2.5]}
ALONE = {"ana": {"at": (0.5, 0.5)}}


def dump(sqlite_url):
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as database:
        return list(database.iterdump())


def test_it_passes_pettingzoos_own_tests_and_changes_nothing(meadow, sqlite_url):
    meadow.edit(WALL, WOLF)
    record = dump(sqlite_url)

    def make():
        frail = {"attributes": {"health": 10}, "at": (-3.5, 2.5)}
        return worldwright.parallel_env(meadow, agents={"ana_0": {}, "bo_0": frail}, ticks_per_step=2, max_cycles=40)

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        parallel_api_test(make(), num_cycles=40)
        parallel_seed_test(make)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # advice, such as against observations that are dicts
        api_test(parallel_to_aec(make()), num_cycles=20)
    assert dump(sqlite_url) == record and meadow.tick == 0


def test_an_agent_sees_the_version_that_was_asked_for(meadow):
    meadow.edit(WALL, WOLF)
    old, new = (worldwright.parallel_env(meadow, version=version, agents=ALONE, sight=5) for version in (0, 1))
    meadow.undo()
    before, after = (dict(zip(CHANNELS, env.reset()[0]["ana"]["observation"], strict=True)) for env in (old, new))

    assert before["walkable"].all() and not before["monster"].any()
    assert after["barrier"][:, 5 + 3].all() and after["walkable"][:, :5].all()
    assert np.argwhere(after["monster"]).tolist() == [[5 + 2, 5 - 5]]


def test_seeds_pick_the_starts_and_observations_stay_in_their_space(meadow):
    meadow.edit(WOLF)
    env = worldwright.parallel_env(meadow, agents=3, ticks_per_step=7, max_cycles=15)
    starts = [[info["at"] for info in env.reset(seed=seed)[1].values()] for seed in (1, 2, 1)]
    assert starts[0] == starts[2] != starts[1]

    while env.agents:
        assert env.state_space.contains(env.state())
        observations, *_ = env.step(dict.fromkeys(env.agents, Action.SHOOT_W))
        assert all(env.observation_space(agent).contains(each) for agent, each in observations.items())


def test_reaching_the_goal_pays_and_ends_the_episode(meadow):
    env = worldwright.parallel_env(meadow, agents=ALONE, goal=(5.5, 0.5), ticks_per_step=7)
    observations, _ = env.reset()
    assert observations["ana"]["body"][-3:-1].tolist() == [1, 0]

    steps = [env.step({"ana": Action.MOVE_E}) for _ in range(4)]
    assert [step[1]["ana"] for step in steps] == pytest.approx([0.1, 0.1, 0.1, 1.1])
    assert steps[-1][2] == {"ana": True} and env.agents == []


def test_a_team_writes_its_own_reward_and_ending(meadow):
    (sheep,) = meadow.edit(
        {"op": "create", "kind": "sheep", "at": [1.5, 0.5], "attributes": {"order": {"action": "stop"}}}
    ).created

    def harm(turn):
        return turn.previous.find(sheep).attributes["health"] - turn.frame.find(sheep).attributes["health"]

    env = worldwright.parallel_env(meadow, agents=ALONE, reward=harm, finished=harm, render_mode="rgb_array")
    env.reset()
    assert env.render().shape == (384, 384, 3)
    _, rewards, terminations, _, _ = env.step({"ana": Action.STRIKE_E})
    assert rewards["ana"] > 0 and terminations["ana"]


def test_a_copy_for_a_worker_process_keeps_to_its_version(meadow, sqlite_url):
    env = worldwright.parallel_env("Meadow", db=sqlite_url, agents=ALONE)
    meadow.edit(WALL)
    assert pickle.loads(pickle.dumps(env)).reset()[0]["ana"]["observation"][0].all()


def test_mistakes_are_named(meadow):
    with pytest.raises(NotFoundError, match="no version 9"):
        worldwright.parallel_env(meadow, version=9)
    with pytest.raises(InputError, match="agents"):
        worldwright.parallel_env(meadow, agents=0)
    env = worldwright.parallel_env(meadow)
    with pytest.raises(InputError, match="reset"):
        env.step({})
    env.reset()
    with pytest.raises(InputError, match="0 to 12"):
        env.step({"player_0": 13})
