"""The plan and the designer's hand together, through the library."""

import math

import pytest

from benchmarks.plan_faults import ends_at
from world_record.geometry import REGION_M, Box, cell_of


@pytest.fixture
def world(studio):
    return studio.create("Vale", seed=42)


def villages(world, box):
    return list(world.objects(box, "village"))


def planned_roads(world, at):
    return [item for item in world.plan(*cell_of(at, REGION_M)).objects if item.kind == "road"]


def test_a_locked_village_is_unchanged_and_on_a_road_through_twenty_rerolls(world):
    start = cell_of(villages(world, Box.around((0, 0), 300))[0].at, REGION_M)
    village = next(item for item in villages(world, Box.around((0, 0), 1_020)) if cell_of(item.at, REGION_M) != start)
    region = Box.of_cell(cell_of(village.at, REGION_M), REGION_M)

    def houses():
        return [item for item in world.objects(Box.around(village.at, village.radius), "house") if item.parent]

    before, choices = houses(), set()
    world.edit({"op": "lock", "id": village.id})
    for _ in range(20):
        world.edit({"op": "reroll", "at": village.at})
        choices.add(world.plan(*cell_of(village.at, REGION_M)).choice)
        assert any(ends_at(village, road.path[end]) for road in planned_roads(world, village.at) for end in (0, -1))
        assert [item.id for item in world.objects(region.grown(-1), ["village", "town"])] == [village.id]

    assert len(choices) > 5
    assert before and [(house.id, house.at) for house in houses()] == [(house.id, house.at) for house in before]


def test_a_moved_house_stays_when_its_village_is_replanned(world):
    village = villages(world, Box.around((0, 0), 300))[0]
    house = next(iter(world.objects(Box.around(village.at, village.radius), "house")))
    moved_to = (house.at[0] + 3, house.at[1])

    world.edit({"op": "update", "id": house.id, "at": moved_to})
    world.edit({"op": "reroll", "at": village.at})

    assert world.find(village.id) is None
    assert world.find(house.id).at == moved_to
    assert all(math.dist(new.at, moved_to) > new.radius for new in villages(world, Box.around(moved_to, 200)))


def test_a_village_with_a_repainted_house_keeps_its_layout_through_other_edits_of_the_plan(world):
    village = villages(world, Box.around((0, 0), 300))[0]

    def members():
        return [item for item in world.objects(Box.around(village.at, village.radius)) if item.parent == village.id]

    house = next(item for item in members() if item.kind == "house")
    world.edit({"op": "update", "id": house.id, "attributes": {"color": "blue"}})
    before = members()
    world.edit({"op": "intend", "kind": "town", "at": (village.at[0] + 450, village.at[1] + 300)})
    world.edit({"op": "plan_region", "at": village.at, "biome": "desert"})

    assert world.find(village.id) == village and members() == before
    assert any(ends_at(village, road.path[end]) for road in planned_roads(world, village.at) for end in (0, -1))


@pytest.mark.parametrize("biome", ["desert", "swamp", "snow", "forest"])
def test_a_new_biome_on_blank_land_brings_nothing_that_was_not_asked_for(meadow, biome):
    meadow.edit({"op": "plan_region", "at": (500, 500), "biome": biome})

    assert meadow.ground([(500, 500)])[0].biome == biome
    assert {item.kind for item in meadow.objects((400, 400, 600, 600))} == ({"tree"} if biome == "forest" else set())


def test_blank_land_and_a_wide_search_for_water_plan_no_region(world, meadow, monkeypatch):
    meadow.edit({"op": "plan_region", "at": (5_000, 0), "biome": "desert"})
    monkeypatch.setattr("planner.planner.plan_region", lambda *_: pytest.fail("a region was planned"))

    assert meadow.objects(Box.around((0, 0), 1_000)) == [] and meadow.tile(0, 0).objects == []
    found = world.land().landmarks(Box.around((0, 0), 5_000), ["river", "lake"])
    assert {item.kind for item in found} == {"river", "lake"}


def test_a_hand_edit_replans_nothing_even_after_a_reroll(world):
    world.edit({"op": "reroll", "at": villages(world, Box.around((0, 0), 300))[0].at})
    village = villages(world, Box.around((0, 0), 300))[0]
    region = cell_of(village.at, REGION_M)
    before = world.plan(*region)

    world.edit({"op": "create", "kind": "castle", "at": planned_roads(world, village.at)[0].at})
    world.edit({"op": "update", "id": village.id, "name": "Mine", "at": (village.at[0] + 20, village.at[1])})

    assert world.plan(*region) == before


def test_a_fishing_village_far_to_the_east_is_listed_met_and_undone(world):
    at = (12_000, 0)
    before = world.tile(*cell_of(at)).digest

    world.edit({"op": "intend", "kind": "village", "trade": "fishing", "name": "Herring", "at": at})

    assert [intent.edit.name for intent in world.intents()] == ["Herring"]
    (village,) = (item for item in villages(world, Box.around(at, 300)) if item.name == "Herring")
    around = list(world.objects(Box.around(village.at, 250), ["house", "dock"]))
    assert any(item.parent == village.id for item in around)
    dock = min((item for item in around if item.kind == "dock"), key=lambda dock: math.dist(dock.at, village.at))
    ashore, afloat = world.ground(dock.path)
    assert ashore.water == 0 < afloat.water

    world.undo()

    assert world.intents() == [] and world.find(village.id) is None
    assert world.tile(*cell_of(at)).digest == before
