import math

import numpy as np
import pytest
from pydantic import ValidationError

from benchmarks import intents
from benchmarks.plan_faults import ends_at
from planner.climate import BIOMES
from planner.planner import Planner
from world_record.errors import EditError, StorageError
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Box, cell_of, project_on_path
from world_record.plan_edits import Intend, PlanRegion, Reroll
from world_record.recipe import Recipe

RECIPE = Recipe(seed=42)
BLANK = Recipe(seed=42, preset="blank")


def named(planner, at, name):
    return next(item for item in planner.objects(Box.around(at, 400)) if item.name == name)


def test_far_wishes_of_every_kind_are_met_on_arrival():
    arrivals = [intents.visit(recipe, edit) for recipe, edit in intents.wishes(7)]

    assert [arrival.outcome for arrival in arrivals] == ["met"] * 7


def test_a_village_wished_for_at_sea_gets_an_island_and_a_dock_and_the_designer_is_told(wishing):
    along = np.arange(0, 60_000, 1_000)
    at = (float(along[Planner(RECIPE).heights(along, along).argmin()]),) * 2
    edit = Intend(kind="village", at=at, name="Gull")

    planner = wishing(RECIPE, edit)

    assert Planner(RECIPE).heights(*at) < -15
    assert planner.heights(*named(planner, at, "Gull").at) > 1
    assert planner.objects(Box.around(at, 600), ["dock"])
    assert "No road can reach it" in Planner(RECIPE).accept(edit).remark


def test_a_world_of_a_later_generator_is_refused():
    with pytest.raises(StorageError, match="made by generator 2"):
        Planner(Recipe(seed=1, generator=2))


def test_a_wish_that_cannot_be_met_says_why():
    with pytest.raises(EditError, match="no room for one of radius 1500 m"):
        Planner(RECIPE).accept(Intend(kind="lake", at=(0, 0), radius=1_500))
    with pytest.raises(EditError, match="radius is from 20 to 300 m"):
        Planner(RECIPE).accept(Intend(kind="town", at=(9_000, 0), radius=900))
    with pytest.raises(ValidationError, match="describe a village or town"):
        Intend(kind="lake", at=(0, 0), trade="fishing")
    with pytest.raises(ValidationError, match="`biome`, `land_use` or both"):
        PlanRegion(at=(0, 0))


@pytest.mark.parametrize(
    "edit",
    [
        Intend(kind="town", at=(2_500, 500), trade="fishing"),
        PlanRegion(at=(500, 500), biome="desert"),
        PlanRegion(at=(990, 500), radius=200, land_use="farmland"),
        Reroll(at=(500, 500)),
    ],
    ids=lambda edit: edit.op,
)
def test_nothing_changes_outside_an_intents_reach(wishing, edit):
    before, after, reach = Planner(RECIPE), wishing(RECIPE, edit), edit.reach()
    just_north = Box(edit.at[0] - 600, reach.y1 + 1, edit.at[0] + 600, reach.y1 + 100)
    xs = np.linspace(just_north.x0, just_north.x1, 200)

    assert after.objects(Box.around(edit.at, 400)) != before.objects(Box.around(edit.at, 400))
    assert after.objects(just_north) == before.objects(just_north)
    assert all(after.tile_plan(tile) == before.tile_plan(tile) for tile in just_north.cells())
    assert after.key(just_north) == before.key(just_north) and after.key(reach) != before.key(reach)
    for name in ("height_m", "biome", "tree_cover"):
        assert np.array_equal(*(getattr(side.terrain(xs, reach.y1 - 1), name) for side in (before, after)))


def test_two_wishes_for_one_spot_stand_side_by_side(wishing):
    at = (5_600, 500)
    planner = wishing(BLANK, Intend(kind="village", at=at, name="Old"), Intend(kind="village", at=at, name="New"))
    old, new = named(planner, at, "Old"), named(planner, at, "New")

    assert old.at == at
    assert math.dist(old.at, new.at) > old.radius + new.radius
    (road,) = planner.objects(Box.around(at, 500), ["road"])
    assert {True} == {ends_at(village, road.path[0]) or ends_at(village, road.path[-1]) for village in (old, new)}


def test_a_town_has_its_park_inside_and_its_forest_beside_even_at_a_regions_corner(wishing):
    planner = wishing(
        BLANK, Intend(kind="town", at=(0, 0), radius=150, name="Ash", inside=("park",), beside=("forest",))
    )
    town = named(planner, (0, 0), "Ash")

    park, forest = sorted(
        planner.objects(Box.around(town.at, 400), ["forest"]), key=lambda wood: math.dist(wood.at, town.at)
    )

    assert math.dist(park.at, town.at) + park.radius < town.radius
    assert 0 < math.dist(forest.at, town.at) - town.radius - forest.radius < 30


def test_a_region_becomes_desert_with_a_ragged_edge(wishing):
    planner = wishing(RECIPE, PlanRegion(at=(500, 1_500), biome="desert"))
    xs = np.linspace(0, REGION_M, 50)

    def desert_share(y):
        return np.mean(planner.terrain(xs, y).biome == BIOMES.index("desert"))

    assert desert_share(1_024) == desert_share(2_048) == 1
    assert desert_share(2_048 + 40) > 0.6, "it bulges past its sides, and so is no square"
    assert 0 < desert_share(2_048 + 120) < 1
    assert desert_share(2_048 + 250) == 0


def test_a_valley_made_farmland_fills_with_fields_until_it_is_made_woodland(wishing):
    farmland, at = PlanRegion(at=(500, 500), radius=300, land_use="farmland"), (500, 500)
    farmed = wishing(BLANK, farmland)
    wooded = wishing(BLANK, farmland, PlanRegion(at=at, radius=300, land_use="woodland"))

    assert len(farmed.objects(Box.around(at, 300), ["field"])) > 10
    assert wishing(Recipe(seed=42), farmland).objects(Box.around(at, 400), ["barn"])
    assert {zone.land_use for zone in farmed.tile_plan(cell_of(at)).zones} == {"farmland"}
    assert wooded.objects(Box.around(at, 300), ["field"]) == []
    assert wooded.terrain(np.linspace(300, 700, 30), 500).tree_cover.mean() > 0.7


def test_a_reroll_changes_the_interior_and_keeps_the_borders(wishing):
    at = Planner(RECIPE).objects(Box.around((0, 0), 300), ["village"])[0].at
    region = cell_of(at, REGION_M)

    before, after = (wishing(RECIPE, *[Reroll(at=at)] * times).region_plan(region) for times in (0, 1))

    assert after.objects[0].name != before.objects[0].name
    assert after.commitments == before.commitments


def test_a_replanned_road_goes_around_a_house_built_on_its_old_course(wishing):
    road = max(Planner(RECIPE).objects(Box.around((0, 0), 1_000), ["road"]), key=lambda road: len(road.path))
    house = WorldObject(id="mine", kind="house", at=road.at)

    planner = wishing(RECIPE, PlanRegion(at=road.at, biome="grassland"), stored=[house])

    roads = planner.objects(Box.around(house.at, 300), ["road"])
    assert min(math.dist(house.at, project_on_path(house.at, road.path)[0]) for road in roads) > 8
