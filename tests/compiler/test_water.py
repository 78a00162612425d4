import math
from itertools import pairwise

import numpy as np
import pytest

from tests.compiler.making import along, create, ground, make, update
from world_record.geometry import REGION_M, Box, path_length, step, walk_path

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


def test_on_fifty_seeds_the_river_never_rises_and_is_too_deep_to_walk_also_under_a_new_hill(studio):
    for seed in range(50):
        world = studio.create("valley", seed=seed)
        river = world.objects(Box.around((0, 0), 90), "river")[0].path
        # The longest stretch within one region, which spares planning the three others that meet at the start.
        inner = [Box.of_cell(region, REGION_M).grown(-45) for region in Box.around((0, 0), 1).cells(REGION_M)]
        course = max(([point for point in river if box.holds(point)] for box in inner), key=len)
        before = levels(world, course)
        make(world, "hill", course[len(course) // 2], radius=60, height=25)
        after = world.ground(course)

        assert np.diff(before).max() < 0.02, seed
        assert [spot.height + spot.water for spot in after] == pytest.approx(before, abs=0.02), seed
        assert min(spot.water for spot in after) > 0.7, seed


def test_a_planned_river_takes_the_width_that_it_is_given(studio):
    world = studio.create("valley", seed=1)
    river = world.objects(Box.around((0, 0), 90), "river")[0]
    around = [(river.at[0] + x, river.at[1] + y) for x in range(-30, 30) for y in range(-30, 30)]
    wet_before = sum(spot.water > 0 for spot in world.ground(around))

    update(world, river.id, attributes={"width": river.attributes["width"] + 1.5})

    assert sum(spot.water > 0 for spot in world.ground(around)) > 1.05 * wet_before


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


@pytest.mark.parametrize("inflow", [[], [(0, 140)]])
def test_a_ring_of_river_on_a_slope_is_level(meadow, inflow):
    ring = [step((0, 0), heading, 50) for heading in range(0, 361, 20)]
    meadow.edit(create("hill", (0, 150), radius=260, height=25), create("river", path=[*inflow, *ring]))
    assert np.ptp(levels(meadow, ring)) < 0.02
    if inflow:
        assert levels(meadow, inflow)[0] > levels(meadow, ring)[0] + 5
