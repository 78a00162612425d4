from api.operating.settings import Settings
from assistant.decision import Decision, Reading
from benchmarks.trust.routes import fuzz, prepare
from tests.serving import RunningServer

TOWER = Decision.from_labels([("create", ""), ("thing", "a tower"), ("place.at", "here")])


def test_schemathesis_finds_no_server_error_on_any_route(studio, client, monkeypatch):
    monkeypatch.setattr("assistant.gateway.Gateway.read", lambda *_: [Reading(TOWER)])
    paths = client.get("/openapi.json").json()["paths"]
    token, world_id = prepare(studio, "blank")

    with RunningServer(studio, settings=Settings(requests_per_minute=0)) as server:
        fuzzed = fuzz(server.url, token, world_id, examples=3, seed=1, phases="examples,fuzzing")

    assert fuzzed.passed, fuzzed.report
    routes = [f"{method.upper()} {path}" for path in paths for method in paths[path]]
    assert [route for route in routes if not fuzzed.answers.get(route) or fuzzed.answers[route]["5xx"]] == []
    assert sum(bool(fuzzed.answers[route]["2xx"]) for route in routes) > len(routes) / 2
