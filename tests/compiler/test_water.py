import math
from itertools import pairwise

import numpy as np
import pytest

from tests.compiler.making import along, create, ground, make
from world_record.geometry import Box, path_length, walk_path

RIVER = [(120, -640), (120, 640)]


def levels(world, points):
    return np.array([spot.height + spot.water for spot in world.ground(points)])


def crosses_directly(world, start, goal):
    way = world.land().walk(start, goal)
    return way is not None and path_length(way) < 1.5 * math.dist(start, goal)


def test_a_river_parts_two_banks_until_it_is_bridged(meadow):
    make(meadow, "river", path=RIVER, width=12)
    assert ground(meadow, 120, 0).water > 2
    assert [spot.water > 0 for spot in meadow.ground([(113, 0), (115, 0), (125, 0), (127, 0)])] == [0, 1, 1, 0]
    assert not any(spot.walkable for spot in meadow.ground(along((120, -600), (120, 600), 200)))

    make(meadow, "bridge", path=[(112, 0), (128, 0)])

    assert all(spot.walkable for spot in meadow.ground(along((100, 0), (140, 0), 81)))
    assert ground(meadow, 120, 0).water > 2
    assert not ground(meadow, 120, 6).walkable
    assert crosses_directly(meadow, (100, 0), (140, 0))


@pytest.mark.parametrize("width", [0.2, 2, 5])
def test_a_moat_however_narrow_cannot_be_crossed(meadow, width):
    make(meadow, "river", path=[(0, -40), (37, 3), (0, 41), (-43, 0), (0, -40)], width=width)
    assert meadow.land().walk((0, 0), (90, 0)) is None


def test_a_shallow_river_can_be_waded(meadow):
    make(meadow, "river", path=RIVER, depth=0.4)
    assert ground(meadow, 120, 0).water == pytest.approx(0.4, abs=0.01)
    assert crosses_directly(meadow, (100, 0), (140, 0))


@pytest.mark.parametrize("seed", range(3))
def test_a_drawn_river_runs_downhill_also_after_a_hill_is_raised_on_it(studio, seed):
    world, course = studio.create("valley", seed=seed), along((300, -700), (420, 600), 400)
    make(world, "river", path=[course[0], course[-1]])
    before = levels(world, course)
    make(world, "hill", course[200], radius=80, height=30)

    assert np.diff(before).max() < 0.02
    assert levels(world, course) == pytest.approx(before)
    assert min(spot.water for spot in world.ground(course)) > 1


@pytest.mark.parametrize("seed", range(3))
def test_planned_rivers_run_downhill_on_the_compiled_ground_and_are_too_deep_to_walk(studio, seed):
    world = studio.create("valley", seed=seed)
    rivers = world.land().landmarks(Box.around((0, 0), 400), ["river"])
    make(world, "hill", rivers[0].at, radius=60, height=25)
    for river in rivers:
        assert np.diff(levels(world, river.path)).max() < 0.05
        assert min(spot.water for spot in world.ground(river.path)) > 0.7


@pytest.mark.parametrize("seed", [1, 2])
def test_a_bridge_drawn_over_a_planned_river_can_be_walked(studio, seed):
    world = studio.create("valley", seed=seed)
    river = world.land().landmarks(Box.around((0, 0), 400), ["river"])[0]
    (x, y), heading = walk_path(river.path, path_length(river.path) / 2)
    across = np.array([math.cos(math.radians(heading)), -math.sin(math.radians(heading))])
    reach_m = max(river.attributes["widths"]) / 2 + 1
    ends = [tuple(((x, y) + side * reach_m * across).tolist()) for side in (-1, 1)]
    banks = [tuple(((x, y) + side * (reach_m + 12) * across).tolist()) for side in (-1, 1)]
    assert not crosses_directly(world, *banks)

    make(world, "bridge", path=ends)

    assert crosses_directly(world, *banks)


def test_a_bridge_spans_the_gorge_that_a_river_cuts_through_a_hill(meadow):
    meadow.edit(create("river", path=RIVER), create("hill", (120, 0), radius=120, height=12))
    make(meadow, "bridge", path=[(112, 0), (128, 0)])
    assert crosses_directly(meadow, (80, 0), (160, 0))


def test_a_dock_leads_out_over_a_lake(meadow):
    meadow.edit(create("lake", (0, 0), radius=40, depth=6), create("dock", path=[(0, -44), (0, -20)]))
    assert ground(meadow, 0, 0).water == pytest.approx(6, abs=0.01)
    assert ground(meadow, 43, 0).water == 0
    assert ground(meadow, 0, -21).water > 1
    assert meadow.land().walk((0, -60), (0, -21))[-1] == (0, -21)


def test_a_lake_is_level_on_a_slope_and_lies_on_the_plateau_that_it_was_made_on(meadow):
    plateau = meadow.edit({"op": "level_ground", "at": (0, 0), "radius": 100, "height": 40})
    meadow.edit(create("hill", (60, 0), radius=60, height=8), create("lake", (0, 0), radius=30))
    surface = levels(meadow, along((-20, 0), (20, 0), 9))
    assert np.ptp(surface) < 0.01
    assert 39 < surface[0] < 41

    meadow.undo(2)
    assert plateau.status == "applied"
    assert ground(meadow, 0, 0).water == 0


def test_a_deep_pit_stays_dry_below_sea_level(meadow):
    make(meadow, "pit", (0, 0), radius=20, depth=15)
    assert (ground(meadow, 0, 0).height, ground(meadow, 0, 0).water) == (-5, 0)


def test_a_twenty_kilometre_river_is_followed_to_its_end(meadow):
    path = [(0, 0), (7000, 7000), (14000, 0)]
    make(meadow, "river", path=path)
    assert all(spot.water > 2 for start, end in pairwise(path) for spot in meadow.ground(along(start, end, 30)))
