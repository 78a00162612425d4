"""A hosted model plans a world, through the real gateway and a server on loopback."""

import json
import re
from contextlib import closing

import pytest

import worldwright
from tests.stand_in import Reply, running_stand_in
from world_record.store.store import Store

MODEL = "openai/planner"
REGION = (5, 5)


@pytest.fixture
def hosted(monkeypatch):
    with running_stand_in() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def lover_of_woods(request):
    subjects, _ = json.JSONDecoder().raw_decode(re.sub("^[^{]*", "", request["messages"][-1]["content"]))
    answer = {}
    for name, subject in subjects.items():
        likeliest = {field: max(weights, key=weights.get) for field, weights in subject["priors"].items()}
        answer[name] = likeliest | ({"ecology": "wooded"} if "ecology" in likeliest else {})
    return Reply(json.dumps(answer))


def test_a_models_plan_is_asked_for_once_and_kept_for_forks_and_restarts(hosted, sqlite_url):
    hosted.answer = lover_of_woods
    with worldwright.Studio(sqlite_url, planner_model=MODEL) as studio:
        world = studio.create("Vale", seed=4)
        plan, digest = world.plan(*REGION), world.tile(43, 43).digest
        assert (plan.decided_by, plan.choice.ecology, world.version) == (MODEL, "wooded", 0)
    calls = len(hosted.requests)

    with worldwright.Studio(sqlite_url) as restarted:
        fork = restarted.open("Vale").fork()
        assert (fork.plan(*REGION), fork.tile(43, 43).digest) == (plan, digest)
    assert len(hosted.requests) == calls


def test_where_the_model_fails_the_priors_decide_for_good(hosted, sqlite_url):
    hosted.answer = lambda _: Reply(status=401)
    with worldwright.Studio(sqlite_url, planner_model=MODEL) as studio:
        plan = studio.create("Vale", seed=4).plan(*REGION)
    hosted.answer = lover_of_woods

    with worldwright.Studio(sqlite_url) as restarted:
        assert restarted.open("Vale").plan(*REGION) == plan
    assert plan.decided_by == "priors"


def test_a_region_that_was_looked_at_has_its_choices_and_commitments_stored(studio, sqlite_url):
    world = studio.create("Vale", seed=4)
    world.tile(43, 43)

    with closing(Store(sqlite_url)) as store:
        stored = store.plans.get(f"{world.opened.recipe.digest}:{world.land().region_plan(*REGION).key}")
    assert json.loads(stored) == world.plan(*REGION).model_dump(mode="json", exclude={"objects"})
