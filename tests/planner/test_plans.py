import itertools
import random

import pytest

from benchmarks import borders
from benchmarks.plan_faults import border_faults, road_faults
from planner.choosing import Rule, choose_jointly, is_feasible
from planner.planner import Planner
from planner.plans import RegionPlan, TilePlan
from planner.region import REGION_KINDS
from world_record.geometry import Box, cell_of
from world_record.recipe import Recipe

RECIPE = Recipe(seed=42)


def test_regions_planned_in_shuffled_order_have_no_seam_broken_river_or_road_to_nowhere():
    tally = borders.measure(seeds=6, side=3)

    assert tally.borders == 72 and tally.compiled > 0
    assert tally.faults == []
    for row in {row for row, _ in tally.decisions}:
        assert tally.decisions[row, "joint"] == tally.decisions[row, "asked"]
    assert (
        tally.decisions["MacroChoice by a random model", "independent"]
        < tally.decisions["MacroChoice by a random model", "asked"]
    )


def test_the_checks_notice_a_road_that_is_cut_short():
    planner = Planner(RECIPE)
    plans = (planner.region_plan((x, 1)) for x in range(9))
    plan = next(plan for plan in plans if any(way.side == "east" for way in plan.commitments.roads))
    cut = [
        item.model_copy(update={"path": item.path[2:-2], "attributes": {"heights": item.attributes["heights"][2:-2]}})
        for item in plan.objects
        if item.kind == "road" and "track" not in item.attributes
    ]
    damaged = plan.model_copy(update={"objects": tuple(cut)})

    assert any("road to nowhere" in fault for fault in road_faults(planner, damaged))
    assert any(
        "seam" in fault for fault in border_faults(planner, damaged, planner.region_plan((plan.region[0] + 1, 1)))
    )


def test_plans_are_the_same_in_any_order_and_after_a_restart(forget):
    regions = list(itertools.product(range(-1, 2), repeat=2))

    def planned(order):
        forget()
        planner = Planner(RECIPE)
        return {(x, y): (planner.region_plan((x, y)), planner.tile_plan((8 * x + 1, 8 * y + 1))) for x, y in order}

    assert planned(regions) == planned(reversed(regions))


def test_everything_planned_is_found_again_from_its_id_alone(forget):
    things = Planner(RECIPE).objects(Box.around((0, 0), 1_500))
    forget()

    assert {"river", "road", "village", "field"} <= {item.kind for item in things}
    assert {item.kind for item in things} <= REGION_KINDS | {"river"}
    assert [Planner(RECIPE).find(item.id) for item in things] == things


@pytest.mark.parametrize("unknown", ["", "tower", "river_0_0_00000000", "road_999999_0_00000000", "lake_1_x_0"])
def test_an_id_that_nothing_has_finds_nothing(unknown):
    assert Planner(RECIPE).find(unknown) is None


def test_plans_survive_being_stored_as_json():
    region, tile = Planner(RECIPE).region_plan((0, 0)), Planner(RECIPE).tile_plan((0, 0))

    assert RegionPlan.model_validate_json(region.model_dump_json()) == region
    assert TilePlan.model_validate_json(tile.model_dump_json()) == tile


def test_micro_follows_the_regions_plan():
    planner = Planner(RECIPE)
    village = planner.objects(Box.around((0, 0), 300), ["village"])[0]

    lived_in = [zone for zone in planner.tile_plan(cell_of(village.at)).zones if zone.land_use == "settlement"]

    assert {zone.street_pattern for zone in lived_in} == {village.attributes["street_pattern"]}


@pytest.mark.parametrize("seed", range(10))
def test_the_joint_search_finds_the_best_feasible_combination(seed):
    chance = random.Random(seed)
    scores = {field: {choice: chance.random() for choice in range(4)} for field in "abcd"}
    rules = [Rule(("a", "c"), lambda a, c: a < c), Rule(("d", "b", "a"), lambda d, b, a: (d + b + a) % 3 == 0)]
    every = (dict(zip("abcd", choices, strict=True)) for choices in itertools.product(range(4), repeat=4))
    feasible = [plan for plan in every if is_feasible(plan, rules)]

    best = max(feasible, key=lambda plan: sum(scores[field][choice] for field, choice in plan.items()))

    assert choose_jointly(scores, rules) == best
