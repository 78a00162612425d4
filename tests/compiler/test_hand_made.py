import math

import pytest

from tests.compiler.making import along, create, digests, ground, make, members, update
from world_record.catalogue import KINDS
from world_record.geometry import Box

PEN = [(-10, -10), (13, -7), (10, 12), (-12, 10), (-10, -10)]


def test_blank_land_is_flat_dry_and_empty(meadow):
    tile = meadow.tile(-3, 5)
    assert tile.heights.shape == (129, 129)
    assert (tile.heights == 10).all() and not tile.water.any() and tile.walkable.all()
    assert meadow.objects(Box.around((0, 0), 1000)) == []


@pytest.mark.parametrize("kind", sorted(KINDS))
def test_every_kind_shows_in_its_tile_and_is_gone_when_removed(meadow, kind):
    empty, is_line = meadow.tile(0, 0).digest, KINDS[kind].family == "line"
    made = make(meadow, kind, path=[(40, 64), (90, 64)]) if is_line else make(meadow, kind, (64, 64))

    assert meadow.objects((60, 60, 68, 68))[0].id == made
    assert (meadow.tile(0, 0).digest == empty) == (KINDS[kind].family == "creature")
    meadow.edit({"op": "remove", "id": made})
    assert meadow.tile(0, 0).digest == empty


@pytest.mark.parametrize("kind", ["hill", "mountain"])
def test_a_summit_is_its_height_above_the_ground_that_was_there(studio, kind):
    world = studio.create("downs", seed=4)
    before = world.ground([(900, 900), (1150, 900)])
    make(world, kind, (900, 900), radius=200, height=70)
    after = world.ground([(900, 900), (1150, 900)])
    assert after[0].height - before[0].height == pytest.approx(70, abs=0.01)
    assert after[1] == before[1]


def test_the_ground_brush_raises_levels_and_paints_and_lists_nothing(meadow):
    meadow.edit(
        {"op": "raise_ground", "at": (0, 0), "radius": 30, "rise": 6},
        {"op": "level_ground", "at": (200, 0), "radius": 30, "height": 14.5},
        {"op": "paint_ground", "at": (400, 0), "radius": 30, "biome": "forest"},
    )
    assert [spot.height for spot in meadow.ground([(0, 0), (31, 0), (200, 0), (228, 0)])] == [16, 10, 14.5, 14.5]
    assert [spot.biome for spot in meadow.ground([(400, 0), (428, 0), (440, 0)])] == ["forest", "forest", "grassland"]
    assert meadow.objects((-50, -50, 450, 50)) == []


@pytest.mark.parametrize("kind", ["wall", "fence"])
def test_an_enclosure_is_shut_until_it_has_a_gate(meadow, kind):
    make(meadow, kind, path=PEN)
    assert meadow.land().walk((0, 0), (40, 0)) is None
    make(meadow, "gate", (11.5, 2.5))
    assert meadow.land().walk((0, 0), (40, 0))[-1] == (40, 0)


def test_a_house_blocks_its_own_turned_footprint_and_stands_level_on_a_slope(meadow):
    meadow.edit(create("hill", (30, 0), radius=60), create("house", (0, 0), width=4, length=16, heading=90))
    floor = meadow.ground(along((-7, 0), (7, 0), 8))
    assert not any(spot.walkable for spot in floor)
    assert len({spot.height for spot in floor}) == 1
    assert ground(meadow, 0, 10).walkable


def test_one_walks_under_a_raised_platform(meadow):
    meadow.edit(create("box", (0, 0), elevation=3), create("box", (9, 0)))
    assert [spot.walkable for spot in meadow.ground([(0, 0), (9, 0)])] == [True, False]


def test_a_road_is_level_across_a_hillside(meadow):
    meadow.edit(create("hill", (0, 40), radius=80, height=20), create("road", path=[(-60, 0), (60, 0)], width=6))
    assert ground(meadow, 0, 2).height == ground(meadow, 0, -2).height
    assert ground(meadow, 0, 12).height > ground(meadow, 0, -12).height + 5


def test_a_forest_has_trees_of_its_species_and_makes_way_for_a_road_and_a_house(meadow):
    forest = make(meadow, "forest", (0, 0), radius=60, species="birch")
    grown = members(meadow, forest)
    assert len(grown) > 100 and ground(meadow, 30, 20).biome == "forest"
    assert {(tree.kind, tree.attributes["species"]) for tree in grown.values()} == {("tree", "birch")}
    assert all(math.hypot(*tree.at) <= 60 for tree in grown.values())

    meadow.edit(create("road", path=[(-70, 0), (70, 0)]), create("house", (20, 30)))

    left = members(meadow, forest)
    assert all(abs(tree.at[1]) > 2 and math.dist(tree.at, (20, 30)) > 4 for tree in left.values())
    assert left.items() < grown.items() and len(left) > 0.8 * len(grown)


def test_a_large_forest_has_clearings(meadow):
    make(meadow, "forest", (0, 0), radius=400)
    counts = [len(meadow.objects(Box.of_cell(cell, 25), "tree")) for cell in Box.around((0, 0), 200).cells(25)]
    assert min(counts) <= 4 and sorted(counts)[len(counts) // 2] >= 15


def test_a_field_is_farmland(meadow):
    meadow.edit(create("field", (0, 0)), create("field", (500, 0), radius=150))
    assert {spot.biome for spot in meadow.ground([(0, 0), (12, 9), (500, 0), (580, 40)])} == {"farmland"}


def test_a_digest_tells_content_and_not_how_it_came_about(studio):
    one, other = (studio.create("twin", seed=seed, preset="blank") for seed in (1, 2))
    one.edit(create("house", (20, 20), color="red"), create("well", (40, 40)))
    make(other, "well", (40, 40))
    house = make(other, "house", (20, 20))
    assert other.tile(0, 0).digest != one.tile(0, 0).digest
    update(other, house, attributes={"color": "red"})
    make(other, "sheep", (30, 30))
    assert digests(other, Box.around((0, 0), 10)) == digests(one, Box.around((0, 0), 10))


@pytest.mark.parametrize("kind", ["town", "forest", "field", "lake", "mountain"])
def test_odd_free_attributes_and_extreme_sizes_still_compile(meadow, kind):
    odd = {"walled": "yes", "entrances": "north", "density": "thick", "level": 1e300, "natural": 1, "crop": 7}
    meadow.edit(create(kind, (0, 0), radius=0.01, **odd), create(kind, (5000, 0), radius=2000, **odd))
    assert len(meadow.tile(0, 0).digest) == len(meadow.tile(39, 0).digest) == 32
    assert meadow.land().picture(0, 0, 64, 64).startswith(b"\x89PNG")
