import json
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.borders import ErraticModel, RememberedAnswers
from planner.model_decider import FAILURES_BEFORE_REST, REST_S, ModelDecider
from planner.planner import Planner
from world_record.geometry import REGION_M, Box, cell_of
from world_record.recipe import Recipe

RECIPE = Recipe(seed=42, decider="stand-in")
REGIONS = [(x, y) for x in range(3) for y in range(2)]


def planned(model, answers=None, **options):
    planner = Planner(RECIPE, decider=ModelDecider("stand-in", model, answers or RememberedAnswers(), **options))
    return [planner.region_plan(region) for region in REGIONS]


def test_a_model_gets_its_way_wherever_that_can_be_built():
    prompts = []

    def wants_walls_a_pond_and_a_tower(response_model, system, user):
        prompts.append(json.loads(user)["region"])
        choice = {"settlement": "none", "setting": "plain", "trade": "farming", "street_pattern": "none"}
        choice |= {"defence": "walled", "ecology": "open", "transport": "gravel", "hydrology": "pond"}
        return response_model.model_validate({"region": choice | {"landmark": "tower"}})

    plans = planned(wants_walls_a_pond_and_a_tower)

    assert all("biomes" in prompt["facts"] and "settlement" in prompt["priors"] for prompt in prompts)
    for plan, by_priors in zip(plans, map(Planner(RECIPE).region_plan, REGIONS), strict=True):
        assert plan.decided_by == "stand-in"
        assert {"tower", "lake"} <= {item.kind for item in plan.objects}
        assert plan.choice.defence == "open" or plan.choice.settlement == "town"
        assert plan.commitments == by_priors.commitments


def test_answers_and_fallbacks_are_kept_so_that_a_restart_asks_nothing(forget):
    answers, later_model = RememberedAnswers(), ErraticModel(2)
    first = planned(ErraticModel(1, failure_rate=0.4), answers)
    forget()

    assert {plan.decided_by for plan in first} == {"stand-in", "priors"}
    assert planned(later_model, answers) == first
    assert later_model.calls == 0


def test_requests_for_one_region_at_the_same_time_share_one_call():
    model = ErraticModel(1, failure_rate=0)

    def slow(*question):
        time.sleep(0.2)
        return model(*question)

    planner = Planner(RECIPE, decider=ModelDecider("stand-in", slow, RememberedAnswers()))
    with ThreadPoolExecutor(4) as pool:
        plans = list(pool.map(planner.region_plan, [(0, 0)] * 4))

    assert model.calls == 1 and plans == [plans[0]] * 4


def test_a_model_that_is_down_is_left_to_rest_while_the_priors_decide():
    model = ErraticModel(1, failure_rate=1)

    assert planned(model, clock=lambda: 0) == [Planner(RECIPE).region_plan(region) for region in REGIONS]
    assert model.calls == FAILURES_BEFORE_REST


def test_a_rested_model_is_tried_again():
    model = ErraticModel(1, failure_rate=1)

    planned(model, clock=iter(range(0, 100 * REST_S, REST_S)).__next__)

    assert model.calls == len(REGIONS)


def test_calls_are_capped():
    model = ErraticModel(1, failure_rate=0)

    plans = planned(model, max_calls_per_hour=2, clock=lambda: 0)

    assert model.calls == 2
    assert [plan.decided_by for plan in plans] == ["stand-in"] * 2 + ["priors"] * 4


def test_the_model_is_asked_about_the_tiles_that_people_live_in_and_no_others():
    model = ErraticModel(1, failure_rate=0)
    planner = Planner(RECIPE, decider=ModelDecider("stand-in", model, RememberedAnswers()))
    village = planner.objects(Box.around((0, 0), 300), ["village"])[0]
    calls_before = model.calls

    tiles = {
        tile: planner.tile_plan(tile) for tile in Box.of_cell(cell_of(village.at, REGION_M), REGION_M).grown(-1).cells()
    }

    assert tiles[cell_of(village.at)].decided_by == "stand-in"
    assert 1 <= model.calls - calls_before <= 4
