"""The cursor, and names of what the generator made."""

import math

import pytest

from assistant.decision import Reading
from assistant.gateway import Gateway
from assistant.training.markup import parse_line


@pytest.mark.parametrize("phrase", ["this", "this one", "that", "this house"])
def test_this_follows_the_cursor_and_not_the_last_thing_spoken_of(designer, phrase):
    designer.say("{change}paint [target this house] [look red]", cursor=(-50, -40))
    assert designer.say(f"{{remove}}delete [target {phrase}]", cursor=(50, -40)).removed == [designer.ids["green"]]


def test_this_with_the_cursor_moved_onto_nothing_asks(designer):
    designer.say("{change}paint [target this house] [look red]", cursor=(-50, -40))
    assert designer.say("{remove}delete [target this]", cursor=(0, -70)).status == "needs_clarification"


def test_a_correction_can_point_at_another_thing(designer):
    designer.say("{remove}delete [target this]", cursor=(-50, -40))
    designer.say("{amend}no, [target this one]", cursor=(50, -40))
    assert designer["white"] and not designer["green"]


def test_a_gate_goes_into_the_ring_on_the_side_said_or_pointed_at(designer):
    wall, east = designer.make(
        "{create}[thing a wall] round [place.around the mill] with {create}[thing a gate] to the east{place.east}"
    )
    radius = math.dist(wall.at, wall.path[0])
    (north,) = designer.make("{create}[thing a gate] in [place.in the wall] [place.at here]", cursor=(60, 71 + radius))
    assert math.dist(east.at, (60 + radius, 70)) < 1 and math.dist(north.at, (60, 70 + radius)) < 1


def test_a_ring_says_which_road_it_closes(designer):
    assert "closes a road at (-8, -120)" in designer.say("{create}[thing a wall] round [place.around 0, -120]").message


def test_each_end_is_two_places(designer):
    lamps = designer.make("{create}[thing a lamp] at [place.at each end of Salt Road]")
    assert sorted(round(lamp.at[0], -1) for lamp in lamps) == [-60, 140]


def test_the_other_side_is_the_designers_other_side(designer):
    (barn,) = designer.make("{create}[thing a barn] across [place.across the river]", cursor=(-140, 200))
    assert barn.at[0] < -105


def test_the_region_east_of_here_is_the_next_one(designer):
    designer.say("{cover}make [place.at the region] east of [place.east here] [thing desert]")
    assert designer.world.intents()[0].edit.at == (1044, -10)


def test_a_wished_for_place_is_found_by_its_name(designer):
    designer.say("{create}[thing a town] called [name Highmoor] [distance 5 km] south{place.south}")
    assert "km south" in designer.say("{locate}where is [target Highmoor]?").message


def test_trees_that_form_no_named_wood_can_be_thinned(designer):
    trees = ({"op": "create", "kind": "tree", "at": (-40 + 3 * index, 250)} for index in range(10))
    designer.world.edit(*trees)
    assert len(designer.say("{remove}thin [target these woods] by [amount half]", cursor=(-25, 250)).removed) == 5


def test_a_pack_is_fought_to_the_last(designer):
    wolves = designer.world.edit(
        *({"op": "create", "kind": "wolf", "at": (x, 4), "attributes": {"health": 20}} for x in (6, 8, 10))
    )
    assert "attack the wolf" in designer.say("{attack}[target Ada], kill [place.at the wolves]").message
    designer.world.step(300)
    assert [designer.world.find(wolf).attributes["health"] for wolf in wolves.created] == [0, 0, 0]
    assert "3 of them are dead" in designer.say("{tally}how many [target wolves]?").message


def test_an_inn_of_the_village_nearby_is_found_by_its_whole_name(studio, monkeypatch):
    monkeypatch.setattr(Gateway, "read", lambda _, text, memory: [Reading(parse_line(text).decision)])
    world = studio.create("Vale", seed=1234)
    inn = world.objects((-400, -400, 400, 400), "tavern")[0]
    outcome = world.say(f"{{change}}paint [target {inn.name}] [look blue]", position=(0, 0), cursor=(-100, -100))
    assert outcome.updated == [inn.id]
