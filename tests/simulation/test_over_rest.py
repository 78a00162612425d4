import io

import pytest
from fastapi.testclient import TestClient
from PIL import Image, ImageChops
from typer.testing import CliRunner

from api import cli
from api.app import create_app


@pytest.fixture
def client(studio, stage):
    with TestClient(create_app(studio), base_url=f"http://testserver/v1/worlds/{stage.world.id}") as client:
        yield client


def test_a_step_moves_a_creature_in_listings_on_the_map_and_in_forks(stage, client):
    mira = stage.add("guard", (-8, 0), "Mira", order={"action": "go_to", "at": (8, 0)})

    def listed(**query):
        return client.get("objects", params={"bbox": "0,-5,10,5", **query}).json()["items"]

    def picture(**query):
        return Image.open(io.BytesIO(client.get("view.png", params={"span": 32, "size": 64, **query}).content))

    world = client.post("step", json={"ticks": 150}).json()

    assert (world["version"], world["tick"]) == (1, 150)
    assert [(item["at"], item["progress"]["status"]) for item in listed()] == [([8, 0], "arrived")]
    assert listed(tick=0) == []
    west, _, east, _ = ImageChops.difference(picture().convert("RGB"), picture(tick=0).convert("RGB")).getbbox()
    assert west < 16 < 48 < east
    (report,) = client.get("reports", params={"creature": mira}).json()["items"]
    assert report["message"] == "Mira has arrived at (8, 0)."
    assert client.post("fork", json={"tick": 30}).json()["tick"] == 30


def test_later_pages_show_the_tick_of_the_first(stage, client):
    dogs = [stage.add("dog", (0, 3 * n), order={"action": "go_to", "at": (40, 3 * n)}) for n in range(3)]
    others = [stage.add("cow", (1, -5)), stage.add("well", (0, -10))]
    stage.step(5)
    found, query = [], {"bbox": "-5,-15,5,15", "limit": 2}

    while query.get("cursor", "") is not None:
        page = client.get("objects", params=query).json()
        found, query["cursor"] = [*found, *(item["id"] for item in page["items"])], page["next"]
        stage.step(30)

    assert found == dogs + others


def test_a_step_is_taken_once_for_a_key_and_bad_ones_are_refused(stage, client):
    answers = [client.post("step", json={"ticks": 7}, headers={"Idempotency-Key": "k"}).json() for _ in range(2)]
    bodies = [{"ticks": -1}, {"ticks": 1.5}, {"ticks": 10**12}, {"ticks": 1, "expected_version": 3}]

    assert answers[0] == answers[1]
    assert [client.post("step", json=body).status_code for body in bodies] == [422, 422, 422, 409]
    assert client.get("objects", params={"bbox": "0,0,1,1", "tick": 10**30}).status_code == 404
    assert stage.world.tick == 7


def test_the_command_line_steps_a_world_and_prints_the_reports(stage, sqlite_url):
    stage.add("guard", (0, 0), "Mira", order={"action": "go_to", "at": (3, 0)})

    result = CliRunner().invoke(cli.app, ["step", "Meadow", "60", "--db", sqlite_url, "--engine", "reference"])

    assert "Mira has arrived at (3, 0)." in result.stdout
    assert stage.world.tick == 60
