"""Settlements stay within reach when they are moved or walled."""

import math

import pytest

from tests.compiler.making import points_of, update
from world_record.geometry import Box

ROAD = "{create}[thing a road] from [place.from 330, -250] to [place.to Brookby]"
WALL = "{create}[thing a wall] around [place.around Brookby]"


@pytest.mark.parametrize("commands", [(ROAD, WALL), (WALL, ROAD)], ids=["road first", "wall first"])
def test_a_wall_round_a_village_has_a_gate_where_the_road_comes_in(designer, commands):
    made = [item for command in commands for item in designer.make(command)]
    (gate,) = (item for item in made if item.kind == "gate")
    assert gate.at[1] < -80 and designer.world.land().walk((330, -120), (330, -40))


def test_a_pen_across_a_road_stays_shut_and_the_reply_says_so(designer):
    outcome = designer.say("{create}[thing a pen] at [place.at 40, -120]")
    assert len(outcome.created) == 1 and "closes a road" in outcome.message


def test_a_road_follows_its_village_in_the_same_undo_step(designer):
    (road,) = designer.make(ROAD)
    designer.say("{move}move [target Brookby] [distance 200 m] east{place.east}")
    path = designer.world.find(road.id).path
    assert path[0] == road.path[0] and math.dist(path[-1], (530, -40)) < 10

    designer.world.undo()
    assert designer.world.find(road.id).path == road.path


def test_a_typed_move_leaves_the_road_and_says_so(designer):
    designer.make(ROAD)
    outcome = update(designer.world, designer.ids["brook"], at=(530, -40))
    assert outcome.updated == [designer.ids["brook"]] and "A road still ends where Brookby stood" in outcome.message


def test_a_planned_village_is_linked_to_the_highways_that_led_to_it(studio, designer):
    world = studio.create("Vale", seed=11)
    (village,) = world.land().landmarks(Box.around((0, 0), 300), ["village"])

    outcome = world.say("{move}move [target " + village.name + "] [distance 150 m] south{place.south}", position=(0, 0))

    links = [item for item in map(world.find, outcome.created) if item.kind == "road"]
    assert links and "still end" not in outcome.message
    for link in links:
        assert math.dist(link.path[0], village.at) == pytest.approx(village.radius, abs=0.1)
        assert math.dist(link.path[-1], world.find(village.id).at) < 10


def test_a_road_takes_the_bridge_that_is_there(designer):
    designer.make("{create}[thing a bridge] over [place.across the river]")
    (road,) = designer.make("{create}[thing a road] from [place.from -70, 20] to [place.to -130, -35]")
    assert all(spot.walkable for spot in designer.world.ground(points_of(road.path, 1)))


def test_a_dock_asked_for_in_midstream_goes_on_the_bank_there(designer):
    (dock,) = designer.make("{create}[thing a dock] [place.at here]", cursor=(-100, 0), position=(-100, -80))
    assert all(abs(y) < 2 for _, y in dock.path)
