import math

import numpy as np
import pytest

from tests.compiler.making import create, make, members, points_of
from world_record.errors import LimitError
from world_record.geometry import path_length, step


def test_a_walk_over_open_ground_is_straight(meadow):
    way = meadow.land().walk((3, 4), (420, 310))
    assert (way[0], way[-1]) == ((3, 4), (420, 310))
    assert path_length(way) < 1.06 * math.dist(way[0], way[-1])


def test_a_walk_goes_round_to_the_only_bridge_and_never_leaves_walkable_ground(meadow):
    meadow.edit(create("river", path=[(60, -3000), (60, 3000)]), create("bridge", path=[(52, 300), (68, 300)]))
    make(meadow, "forest", (20, 150), radius=70)
    way = meadow.land().walk((0, 0), (120, 0))
    assert max(y for _, y in way) == pytest.approx(300, abs=3)
    assert all(spot.walkable for spot in meadow.ground(points_of(way, 0.25)))


@pytest.mark.parametrize("x", [60, 133])
def test_a_walk_follows_a_river_to_a_bridge_two_kilometres_off(meadow, x):
    meadow.edit(create("river", path=[(x, -9000), (x, 9000)]), create("bridge", path=[(x - 8, 2000), (x + 8, 2000)]))
    assert path_length(meadow.land().walk((x - 60, 0), (x + 60, 0))) == pytest.approx(4_000, rel=0.03)


def test_a_walk_follows_a_slanting_wall_to_its_end(meadow):
    make(meadow, "wall", path=[(-4000, -3000), (1200, 900)])
    assert path_length(meadow.land().walk((-30, 40), (30, -40))) == pytest.approx(3_000, rel=0.06)


def test_a_walk_to_a_building_stops_beside_it(meadow):
    make(meadow, "castle", (60, 0))
    assert math.dist(meadow.land().walk((0, 0), (60, 0))[-1], (44, 0)) < 2


def test_a_search_along_an_endless_river_gives_up(meadow):
    make(meadow, "river", path=[(60, -20_000), (60, 20_000)])
    land = meadow.land()
    assert land.walk((0, 0), (120, 0)) is None
    assert not land.has_tile(0, 60)


def test_a_road_is_straight_unless_a_lake_a_house_or_a_mountain_is_in_its_way(meadow):
    assert meadow.land().road_between((0, 0), (600, 170)) == [(0, 0), (600, 170)]
    meadow.edit(create("lake", (100, 0)), create("house", (200, 0)), create("mountain", (400, 0), radius=90, height=60))

    course = meadow.land().road_between((0, 0), (600, 0))

    spots = meadow.ground(points_of(course, 1))
    assert (course[0], course[-1]) == ((0, 0), (600, 0))
    assert all(spot.walkable and not spot.water for spot in spots)
    assert np.ptp([spot.height for spot in spots]) < 8


def test_routes_beyond_their_budget_are_refused(meadow):
    for route in (meadow.land().walk, meadow.land().road_between):
        with pytest.raises(LimitError, match="50,000 m apart"):
            route((0, 0), (50_000, 0))


@pytest.mark.parametrize("kind", ["village", "town"])
@pytest.mark.parametrize(("heading", "distance_m"), [(10, 200), (130, 700), (250, 2500)])
def test_a_road_to_a_settlement_ends_on_its_square_and_displaces_no_building(meadow, kind, heading, distance_m):
    area = make(meadow, kind, (0, 0))
    built = {key for key, item in members(meadow, area).items() if item.family == "placed" and item.kind != "tree"}

    course = meadow.land().road_between(step((0, 0), heading, distance_m), (0, 0))
    make(meadow, "road", path=course)

    assert built <= members(meadow, area).keys()
    assert 3 < math.hypot(*course[-1]) < 7


def test_a_road_drawn_to_the_middle_of_a_square_leaves_the_well(meadow):
    village = make(meadow, "village", (0, 0))
    make(meadow, "road", path=[(6, 0), (0, 0)])
    assert meadow.find(f"{village}:well")


def test_a_road_up_a_hill_does_not_zigzag(meadow):
    make(meadow, "hill", (0, 0), radius=50, height=25)
    legs = np.diff(meadow.land().road_between((160, -20), (6, 0)), axis=0)
    turns = np.diff(np.unwrap(np.arctan2(*legs.T)))
    reversals = (turns[1:] * turns[:-1] < 0) & (np.hypot(*legs[1:-1].T) < 4)
    assert np.count_nonzero(reversals) <= 1
