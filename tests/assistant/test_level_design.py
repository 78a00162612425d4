"""What a designer says while laying a level out and testing it, to the real model."""

import math

import pytest

from world_record.geometry import project_on_path


@pytest.mark.parametrize(
    ("text", "least_m"),
    [
        ("a lighthouse far to the north", 400),
        ("add a castle way off to the north", 400),
        ("a tower in the distance", 500),
    ],
)
def test_far_is_not_next_door(valley, text, least_m):
    (made,) = valley.make(text)
    assert made.at[1] > least_m


def test_a_far_mountain_is_planned_kilometres_off(valley):
    valley.say("I want a snowy mountain far off to the north")
    (intent,) = valley.world.intents()
    assert intent.edit.at[1] >= 2_000


@pytest.mark.parametrize(
    ("text", "is_east"),
    [("a hut on this bank", True), ("put a hut on this side of the river", True), ("a house on the other bank", False)],
)
def test_this_bank_is_the_one_pointed_at(valley, text, is_east):
    (made,) = valley.make(text, cursor=(-80, 200), position=(-60, 200))
    assert (made.at[0] > -100) == is_east
    assert math.dist(made.at, (-80, 200)) < 50


def test_a_town_on_top_of_a_village_needs_a_yes(designer):
    asked = designer.say("{create}[thing a town] [place.at here]", cursor=(-320, 10))
    assert asked.status == "needs_clarification"
    assert "Alder" in asked.message
    assert designer.make("yes")[0].kind == "town"


def test_a_lake_tells_what_it_has_flooded(designer):
    assert "windmill" in designer.say("{create}[thing a lake] [place.at here]", cursor=(70, 70)).message


@pytest.mark.parametrize(
    "text",
    ["connect Alder and Brookby with a road that goes over Toll Bridge", "a road from Brookby to Alder via the bridge"],
)
def test_a_road_takes_the_bridge_that_was_named(valley, text):
    deck = [(-112, 180), (-88, 180)]
    valley.world.edit({"op": "create", "kind": "bridge", "name": "Toll Bridge", "path": deck})
    (road,) = valley.make(text)
    assert all(math.dist(end, project_on_path(end, road.path)[0]) < 0.5 for end in deck)
    assert sorted(round(end[0], -2) for end in (road.path[0], road.path[-1])) == [-300, 300]


def test_a_tower_at_one_end_of_a_bridge_stands_aside_but_a_gate_does_not(designer):
    (bridge,) = designer.make("{create}[thing a bridge] over [place.across the river]")
    (tower,) = designer.make("{create}[thing a tower] at [place.at the east end of the bridge]")
    (gate,) = designer.make("{create}[thing a gate] at [place.at the west end of the bridge]")
    assert abs(tower.at[1] - bridge.at[1]) > 4
    assert gate.at[1] == pytest.approx(bridge.at[1], abs=0.5)


def test_to_attack_all_comers_is_to_stand_guard(designer):
    designer.say("{attack}[target Ada], attack [place.at anyone who comes near]")
    assert designer["ada"].attributes["order"]["action"] == "guard"


@pytest.fixture
def bandits(valley):
    """The first is dead."""
    specs = ({"at": [30 + index, 0], "attributes": {"health": health}} for index, health in enumerate((0, 100, 100)))
    return valley.world.edit(*({"op": "create", "kind": "bandit"} | spec for spec in specs)).created


@pytest.mark.parametrize("text", ["revive all the bandits", "bring the dead bandit back to life", "heal everyone"])
def test_reviving_removes_nobody(valley, bandits, text):
    outcome = valley.say(text)
    assert (outcome.status, outcome.removed) == ("applied", [])
    assert valley.world.find(bandits[0]).attributes["health"] == 100


def test_the_dead_are_told_from_the_living(valley, bandits):
    assert valley.say("remove the dead bandits").removed == bandits[:1]


@pytest.mark.parametrize("text", ["reset the level", "respawn Ada", "put everyone back where they started"])
def test_creatures_are_put_back_in_words(valley, text):
    valley.say("Ada, go to the well")
    valley.world.step(60)
    assert valley["ada"].at != (-6, 4)
    assert valley.say(text).updated == [valley.ids["ada"]]
    assert valley["ada"].at == (-6, 4)
