"""The teacher's policy under the exact rules, and the shipped policy under the shipped engine."""

from functools import partial

import numpy as np
import pytest

from logic_engine.policies import Aims, Intention, Policy, Role, load_policy, train
from logic_engine.policies.crowd import Crowd, Routes
from logic_engine.policies.network import Network
from logic_engine.policies.view import View, look
from logic_engine.world import Action, fields_of, load_engine
from logic_engine.world.grounds import make_grounds
from tests.logic_engine.world.sketch import Sketch

WALK, ATTACK, FLEE = Intention.WALK, Intention.ATTACK, Intention.FLEE
FIELD = ["." * 15] * 3


@pytest.fixture(params=["reference", "learned"])
def name(request):
    return request.param


@pytest.fixture
def sketch(name):
    return partial(Sketch, load_engine(name))


@pytest.fixture
def policy(name):
    return load_policy(name)


def test_a_walker_goes_round_a_corner_and_round_a_bystander(sketch, policy):
    scene = sketch("....... ...b... ..##... .a.#... ..##... ..#.... ..#....")
    scene.pursue(policy, 100, a=(WALK, (4, 3)))
    assert (scene.at("a"), scene.at("b")) == ((4, 3), (3, 5))


def test_two_pairs_pass_on_a_bridge_one_metre_wide(sketch, policy):
    scene = sketch("~~~~~~~~~~~~ ab========cd ~~~~~~~~~~~~")
    scene.pursue(policy, 170, a=(WALK, (10, 1)), b=(WALK, (11, 1)), c=(WALK, (0, 1)), d=(WALK, (1, 1)))
    assert [scene.at(name)[0] for name in "abcd"] == [10, 11, 0, 1]


def test_someone_standing_in_a_gate_gives_way_but_a_monster_bites(sketch, policy):
    picture = "...#... ...#... .a.b... ...#... ...#..."
    polite, savage = (sketch(picture, b=fields_of("wolf", faction="pack")) for _ in range(2))
    polite.pursue(policy, 50, Role.TOWNSFOLK, a=(WALK, (5, 2)))
    savage.pursue(policy, 50, Role.MONSTER, a=(WALK, (5, 2)))
    assert (polite.at("a"), polite.health("a")) == ((5, 2), 100)
    assert savage.at("b") == (3, 2)
    assert savage.health("a") < 100


def test_a_wolf_runs_down_a_sheep_that_flees(sketch, policy):
    picture = " ".join([*FIELD, "w....s.........", *FIELD])
    scene = sketch(picture, w=fields_of("wolf", faction="pack"), s=fields_of("sheep"))
    scene.pursue(policy, 25, w=(ATTACK, "s"), s=(FLEE, "w"))
    assert scene.at("s")[0] > 5
    scene.pursue(policy, 250, w=(ATTACK, "s"), s=(FLEE, "w"))
    assert scene.names == ["w"]


def test_an_archer_shoots_across_a_river_but_not_through_a_friend(sketch, policy):
    scene = sketch("g.~~~.x ####### ####### hf~~~.y", g=fields_of("guard"), h=fields_of("guard"))
    scene.pursue(policy, 2, g=(ATTACK, "x"), h=(ATTACK, "y"))
    scene.pursue(policy, 40, g=(ATTACK, "x"))
    assert (scene.health("x"), scene.health("f")) == (70, 100)


def test_the_cornered_strike_back(sketch, policy):
    scene = sketch("####### #ab.... #######")
    scene.pursue(policy, 5, a=(FLEE, "b"))
    assert scene.health("b") == 95


def test_a_creature_decides_alike_whoever_else_is_asked_and_in_whatever_order():
    rng, policy = np.random.default_rng(0), load_policy()
    crowd = Crowd(Routes(make_grounds(0), 4, rng), 800, rng)
    state, aims, order = crowd.state, crowd.aims(), rng.permutation(800)
    actions = policy.act(state, aims, tick=5)
    assert len(set(actions)) > 8
    assert np.array_equal(policy.act(state.take(order), Aims(*(rows[order] for rows in aims)), 5), actions[order])
    view, luck = look(state, aims, np.arange(800), 5), rng.integers(256, size=(800, len(Action)))
    alone = [policy.choose(View(*(rows[[row]] for rows in view)), luck[[row]])[0] for row in range(100)]
    assert alone == policy.choose(view, luck)[:100].tolist()


def test_a_few_rounds_of_training_teach_a_creature_to_walk(tmp_path, monkeypatch):
    for setting, value in {
        "WORLDS": 1,
        "MAZES": 0,
        "LESSONS_A_ROUND": 3_000,
        "BATCHES_A_ROUND": 25,
        "MEMORY": 20_000,
    }.items():
        monkeypatch.setattr(train, setting, value)
    train.train(tmp_path / "policy.safetensors", rounds=3, seed=0)
    pupil = Network.load(tmp_path / "policy.safetensors")
    scene = Sketch(load_engine("reference"), " ".join([*FIELD, *FIELD, ".....a.........", *FIELD, *FIELD]))
    scene.pursue(Policy(pupil.choose, pupil.digest), 10, a=(WALK, (9, 6)))
    assert scene.at("a") == (7, 6)
