from datetime import UTC, datetime

import pytest
from fastapi.testclient import TestClient

import worldwright
from api.access.quotas import Quotas
from api.app import create_app
from api.operating.settings import REQUESTS_PER_MINUTE, Settings
from assistant.decision import Decision
from tests.stand_in import Reply, running_stand_in
from world_record.store.database import Database
from worldwright.access.budget import Budget, Usage
from worldwright.access.caller import LOCAL, Caller
from worldwright.errors import TooManyError

MODEL = "openai/gpt-4.1-mini"
TOWER = Decision.from_labels([("create", ""), ("thing", "a tower"), ("place.at", "here")]).model_dump_json()
BUILD = {"text": "a tower here", "context": {"cursor": [0, 0]}}


@pytest.fixture
def hosted(monkeypatch):
    with running_stand_in() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.answer = lambda _: Reply(TOWER)
        yield server


def test_one_persons_flood_slows_nobody_else(studio, team, route):
    with TestClient(create_app(studio, Settings(requests_per_minute=3))) as client:
        answers = [client.get(route, headers=team["vic"]) for _ in range(4)]

        assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
        assert 1 <= int(answers[-1].headers["Retry-After"]) <= 60
        assert client.get(route, headers=team["eve"]).is_success and client.get("/health").is_success


def test_by_default_only_tokens_have_a_rate():
    quotas, ana = Quotas(Settings()), Caller("ana", "member")
    for _ in range(REQUESTS_PER_MINUTE):
        quotas.count(LOCAL)
        quotas.count(ana)

    quotas.count(LOCAL)
    with pytest.raises(TooManyError, match="12,000 requests a minute"):
        quotas.count(ana)


def test_an_import_may_be_larger_than_other_bodies(studio, route):
    table = b"kind,x,y\nwell,0,0\n"
    with TestClient(create_app(studio, Settings(body_mb=1, upload_mb=2))) as client:
        edit = client.post(f"{route}/edits", content=iter([b" " * 2**20, b"{}"]))
        fitting, too_large = (
            client.post(f"{route}/imports/objects", content=table + b" " * mb * 2**20) for mb in (1, 2)
        )

    assert (edit.status_code, "1 MiB" in edit.text) == (413, True)
    assert fitting.status_code != 413
    assert (too_large.status_code, "2 MiB" in too_large.text) == (413, True)


def test_a_spent_budget_stops_commands_but_not_edits_and_outlasts_a_restart(hosted, sqlite_url, route):
    def statuses(count):
        with worldwright.Studio(sqlite_url, model=MODEL, model_calls_per_day=2) as studio:
            with TestClient(create_app(studio)) as client:
                assert client.post(
                    f"{route}/edits", json={"edits": [{"op": "create", "kind": "well", "at": [50, 0]}]}
                ).is_success
                answers = [client.post(f"{route}/commands", json=BUILD) for _ in range(count)]
            assert studio.budget.used() == Usage(calls=2, tokens=4)
        assert "budget of 2 hosted model calls" in answers[-1].text and answers[-1].headers["Retry-After"]
        return [answer.status_code for answer in answers]

    assert statuses(3) == [200, 200, 429]
    assert statuses(1) == [429]
    assert len(hosted.requests) == 2


def test_second_askings_and_planning_draw_on_the_same_budget(hosted, sqlite_url):
    hosted.answer = lambda _: Reply("not JSON")
    with worldwright.Studio(sqlite_url, model=MODEL, planner_model=MODEL, model_calls_per_day=1) as studio:
        world = studio.create("Vale", seed=4)

        assert world.plan(5, 5).decided_by == "priors"
        with pytest.raises(TooManyError):
            world.say("a tower here")
    assert len(hosted.requests) == 1


def test_tokens_are_budgeted_too_and_each_day_starts_afresh(database_url):
    now = [datetime(2030, 1, 1, 23, 59, tzinfo=UTC)]
    database = Database(database_url)
    budget = Budget(database, Usage(calls=10, tokens=100), lambda: now[0])
    budget.admit(MODEL, hosted=True)
    budget.record(MODEL, 90, 10, hosted=True)

    with pytest.raises(TooManyError, match="100 hosted model tokens") as spent:
        budget.admit(MODEL, hosted=True)
    assert spent.value.retry_after_s == 60
    budget.admit("embedded", hosted=False)

    now[0] = datetime(2030, 1, 2, tzinfo=UTC)
    budget.admit(MODEL, hosted=True)
    assert budget.left() == Usage(calls=9, tokens=100)
    database.close()
