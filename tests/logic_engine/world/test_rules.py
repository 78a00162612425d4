"""Every story is told twice: by the exact rules, and by the shipped network."""

from functools import partial

import numpy as np
import pytest

from logic_engine.world import TICKS_A_SECOND, Field, Mode, fields_of, load_engine
from tests.logic_engine.world.sketch import Sketch
from world_record.errors import InputError


@pytest.fixture(params=["reference", "learned"])
def sketch(request):
    return partial(Sketch, load_engine(request.param))


def test_each_keeps_its_own_speed_and_people_exceed_a_metre_a_second(sketch):
    scene = sketch(" ".join(name + "." * 20 for name in "vhs"), h=fields_of("horse"), s=fields_of("sheep"))
    scene.do(2 * TICKS_A_SECOND, v="move_e", h="move_e", s="move_e")
    assert [scene.at(name)[0] for name in "vhs"] == [5, 10, 3]


def test_a_step_is_taken_at_once_and_nothing_interrupts_the_stride(sketch):
    scene = sketch("... .a. ...")
    scene.do(a="move_n")
    assert (scene.at("a"), scene.field("a", Field.MODE)) == ((1, 2), Mode.WALK)
    scene.do(6, a="move_e")
    assert (scene.at("a"), scene.field("a", Field.FACING)) == ((1, 2), 0)
    scene.do()
    assert scene.field("a", Field.MODE) == Mode.IDLE


@pytest.mark.parametrize(("ahead", "passes"), [*((sign, False) for sign in "#~^b"), *((sign, True) for sign in ".,=+")])
def test_water_slopes_walls_and_bodies_block_but_bridges_and_gates_do_not(sketch, ahead, passes):
    scene = sketch(f"..... ..... .{ahead}a.. ..... .....")
    scene.do(a="move_w")
    assert scene.at("a") == (1 if passes else 2, 2)
    assert (scene.field("a", Field.MODE) == Mode.PUSH) != passes
    assert scene.field("a", Field.FACING) == 3
    assert not scene.overruled


def test_shallows_slow_all_but_the_large(sketch):
    scene = sketch("a,,,,,,,, b,,,,,,,, c........", b=fields_of("villager", {"height": 3}))
    scene.do(30, a="move_e", b="move_e", c="move_e")
    assert [scene.at(name)[0] for name in "abc"] == [3, 5, 5]
    assert scene.field("a", Field.MODE) == Mode.WADE


def test_the_lowest_id_wins_a_cell_and_two_who_meet_change_places(sketch):
    scene = sketch("..d.... .b.a.xy ..c....")
    scene.do(a="move_w", b="move_e", c="move_n", d="move_s", x="move_e", y="move_w")
    assert [scene.at(name) for name in "abcdxy"] == [(2, 1), (1, 1), (2, 0), (2, 2), (6, 1), (5, 1)]
    assert not scene.overruled


def test_blows_wound_and_then_kill(sketch):
    scene = sketch(".... .gb. ....", g=fields_of("guard"))
    scene.do(g="strike_e")
    assert (scene.health("b"), scene.field("b", Field.MODE), scene.field("g", Field.MODE)) == (
        80,
        Mode.HURT,
        Mode.STRIKE,
    )
    scene.do(39, g="strike_e", b="strike_w")
    assert (scene.health("b"), scene.health("g")) == (20, 80)
    scene.do(g="strike_e")
    assert scene.names == ["g"]


@pytest.mark.parametrize(
    ("row", "health"), [("g..~~~....b", 90), ("gb", 90), ("g..........b", 100), ("g.#.b", 100), ("g.c.b", 100)]
)
def test_a_missile_flies_ten_metres_over_water_until_something_stops_it(sketch, row, health):
    scene = sketch(row, g=fields_of("guard"))
    scene.do(g="shoot_e")
    assert (scene.field("g", Field.SHOT), scene.health("b")) == (1, 100)
    scene.do(14)
    assert (scene.field("g", Field.SHOT), scene.health("b"), scene.health("g")) == (0, health, 100)


def test_only_the_armed_can_shoot(sketch):
    scene = sketch("a..b c..d", c=fields_of("villager", {"ranged": True}))
    scene.do(10, a="shoot_e", c="shoot_e")
    assert (scene.health("b"), scene.health("d")) == (100, 90)


def test_a_teams_own_creature_is_known_by_its_traits_alone(studio):
    studio.add_kinds("centaur: {family: creature, speed: 9, damage: 9, length: 2.5}")
    assert np.array_equal(fields_of("centaur"), fields_of("horse"))
    assert np.array_equal(fields_of("centaur", {"speed": "very"}), fields_of("horse"))


def test_an_unknown_engine_is_refused_with_the_choices():
    with pytest.raises(InputError, match="learned or reference"):
        load_engine("clever")
