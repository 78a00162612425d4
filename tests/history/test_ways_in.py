"""The history over REST and on the command line, and scripts."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from api.app import create_app
from api.cli import app
from assistant.decision import Decision
from tests.history.making import change, make
from world_record.errors import InputError

WALK = "one can walk from Alder Well to Keep"
SCRIPT = """# A watchtower
/cursor 10, -10.5
build a tower here
paint it red

{"op": "create", "kind": "well", "name": "Café Well", "at": [30, 0]}
/checkpoint built
/step 5
/check color of the tower is red
"""


@pytest.fixture
def cli(sqlite_url):
    def invoke(*words, status=0):
        result = CliRunner().invoke(app, [*map(str, words), "--db", sqlite_url], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout

    return invoke


def test_over_rest(studio, broken_bridge):
    with TestClient(create_app(studio), base_url="http://127.0.0.1") as client:
        url = f"/v1/worlds/{broken_bridge.id}"

        def get(route, **query):
            return client.get(url + route, params=query).raise_for_status().json()

        def post(route, headers=None, **body):
            return client.post(url + route, json=body, headers=headers).raise_for_status().json()

        assert post("/checkpoints", name="joined", version=4)["version"] == 4
        assert client.post(f"{url}/checkpoints", json={"name": "Joined"}).status_code == 409
        assert get("/diff", before="joined")["removed"] == 1
        assert client.get(f"{url}/diff.png", params={"size": 64}).headers["content-type"] == "image/png"
        page = get("/history", order="newest", author="bo", limit=1)
        assert [
            page["items"][0]["version"],
            get("/history", order="newest", author="bo", cursor=page["next"])["items"][0]["version"],
        ] == [7, 5]
        assert [entry["version"] for entry in get("/history", order="newest", cursor="3")["items"]] == [2, 1]
        assert get("/blame", object="Old Bridge")["items"][0] == get("/blame", x=60, y=0)["items"][0]
        assert post("/bisect", check=WALK, good="joined")["culprit"]["version"] == 7
        assert [each["name"] for each in get("/level", bbox="-50,-60,160,60")["findings"]] == ["Keep"]

        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(get, "/changes", since=8, wait=60)
            reverted = post("/revert", version=7)
            assert waiting.result()["tiles"] == reverted["tiles"] != []
        assert post("/check", check=WALK)["holds"]

        fork, keep = broken_bridge.fork(), broken_bridge.blame("Keep").subject.id
        change(fork, keep, height=5)
        change(broken_bridge, keep, height=50)
        assert post("/merge", source=fork.id)["conflicts"][0]["key"] == f"{keep}:height"
        settled = [post("/merge", {"Idempotency-Key": "k"}, source=fork.id, prefer="theirs") for _ in range(2)]
        assert settled[0] == settled[1]
        assert [each["id"] for each in get("/forks")["items"]] == [fork.id]

        archive = client.get(f"{url}/archive").content
        copy = client.post("/v1/archives", content=archive).raise_for_status().json()
        assert client.post(f"/v1/worlds/{copy['id']}/replay").json()["digest"] == post("/replay")["digest"]
        refused = client.post("/v1/archives", content=archive[:-20])
        assert (refused.status_code, refused.json()["detail"]) == (422, "the archive is damaged: it is cut short")
        assert client.post(f"{url}/run", content=b"/check Keep exists").json()["items"][0]["ok"]

        for route in (
            "/blame",
            "/blame?x=nan&y=0",
            "/diff?before=nope",
            "/diff.png?span=0",
            "/changes?since=99",
            "/level?start=x",
        ):
            assert client.get(url + route).status_code in (404, 422), route


def test_on_the_command_line(cli, broken_bridge, tmp_path):
    assert "Version 4" in cli("checkpoint", "Meadow", "joined", "--version", "4")
    assert "joined" in cli("checkpoint", "Meadow")
    assert "Removed Old Bridge" in cli("diff", "Meadow", "joined", "-o", tmp_path / "d.png", "--size", 64)
    assert "version 7 by bo" in cli("blame", "Meadow", "Old Bridge")
    assert "version 6 by ana" in cli("blame", "Meadow", "-30,20")
    assert "fails after version 7 by bo" in cli("bisect", "Meadow", WALK, "--good", "joined")
    assert "after version 6" in cli("bisect", "Meadow", "--run", 'test "$WORLDWRIGHT_VERSION" -lt 6')
    assert "Keep at (100, 0) cannot be reached" in cli("check", "Meadow", "--bbox=-50,-60,160,60", status=1)
    assert cli("replay", "Meadow", "--step", "--until", "joined").count("\n") == 5
    assert json.loads(cli("changes", "Meadow", "--since", "latest~1"))["since"] == 7

    cli("fork", "Meadow", "Mended", "--version", "joined")
    assert "CONFLICT" in cli("revert", "Meadow", "2", status=1)
    cli("revert", "Mended", "3")
    assert "Removed the river" in cli("merge", "Meadow", "Mended")
    cli("check", "Meadow", WALK)

    cli("archive", "Meadow", "-o", tmp_path / "m.wwa", "--forks")
    copy = cli("unarchive", tmp_path / "m.wwa", "--name", "Copy").strip()
    assert cli("replay", copy) == cli("replay", "Meadow")


@pytest.mark.parametrize(
    "as_saved",
    [
        str.encode,
        lambda text: text.replace("\n", " \r\n").encode("utf-8-sig"),
        lambda text: text.replace("/cursor", "\t/CURSOR\u00a0").replace("build", "1. build").encode("utf-16"),
    ],
)
def test_a_script_is_played_however_it_was_saved(cli, meadow, scripted_model, tmp_path, as_saved):
    (tmp_path / "level.txt").write_bytes(as_saved(SCRIPT))
    cli("run", "Meadow", tmp_path / "level.txt", "--engine", "reference")
    tower, well = meadow.objects((-50, -50, 50, 50))
    assert (tower.at, tower.attributes["color"], well.name) == ((10, -10.5), "red", "Café Well")
    assert (meadow.version_of("built"), meadow.tick) == (3, 5)


def test_a_script_stops_at_a_failure_and_a_faulty_one_runs_nothing(meadow, scripted_model):
    for fault in ("/cursor 10,5;3,5", "/stpe 3", '{"op": "create"}', "/step many"):
        with pytest.raises(InputError, match=r"line 3: .*nothing was run"):
            meadow.run(f"/cursor 0,0\nbuild a tower here\n{fault}")
    assert meadow.version == 0

    script = "remove the tower\n/cursor 0,0\nbuild a tower here"
    assert [line.ok for line in meadow.run(script)] == [False]
    assert [(line.line, line.ok) for line in meadow.run(script, keep_going=True)] == [(1, False), (3, True)]


def test_a_scripts_next_line_may_answer_a_question(meadow, monkeypatch):

    removal = Decision.from_labels([("remove", ""), ("target", "all the lamps")])
    monkeypatch.setattr("assistant.gateway.Gateway._complete", lambda *_: (removal, None))
    meadow._services.gateway.model = "openai/any"
    meadow.edit(*({"op": "create", "kind": "lamp", "at": [n, 0]} for n in range(60)))
    make(meadow, "well", [0, 9])

    assert [line.ok for line in meadow.run("remove all the lamps\nYes")] == [True, True]
    assert [item.kind for item in meadow.objects((-9, -9, 99, 19))] == ["well"]
