"""A real `worldwright serve`, from its welcome to its SIGTERM."""

import json
import os
import signal
from contextlib import suppress

import httpx
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import worldwright
from assistant.decision import Decision
from tests.serving import PATIENCE_S, ServerProcess, eventually
from tests.stand_in import Reply, running_stand_in

TOWER = Decision.from_labels([("create", ""), ("thing", "a tower"), ("place.at", "here")]).model_dump_json()
BUILD = {"text": "a tower here", "context": {"cursor": [30, 0]}}
MIRA = {"op": "create", "kind": "guard", "at": [0, 0], "attributes": {"order": {"action": "go_to", "at": [0, 200]}}}


def test_a_day_in_the_life_of_a_server(studio, meadow, sqlite_url, tmp_path):
    token, settings = studio.access.issue("ada", rank="admin").token, tmp_path / "settings.toml"
    settings.write_text('model = "openai/gpt-4.1-mini"\nlog_level = "debug"\nengine = "reference"')
    mira, route = meadow.edit(MIRA).created[0], f"/v1/worlds/{meadow.id}"
    with (
        running_stand_in() as hosted,
        (tmp_path / "log").open("w") as log,
        ServerProcess(
            "--db", sqlite_url, "--config", settings, env=os.environ | hosted.environment, stderr=log
        ) as server,
        httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {token}"}, timeout=PATIENCE_S) as http,
    ):
        eventually(lambda: httpx.get(f"{server.url}/ready", timeout=PATIENCE_S).is_success)
        hosted.answer = lambda _: Reply(status=401)  # it quotes the key back
        refused = http.post(f"{route}/commands", json=BUILD, headers={"X-Request-ID": "ticket-7"})
        hosted.answer = lambda _: Reply(TOWER)
        assert http.post(f"{route}/commands", json=BUILD).json()["status"] == "applied"
        misplaced = http.get(f"/v1/worlds/{token}?token={token}")
        for _ in range(2):
            http.get(f"{route}/tiles/0/0")
        http.post(f"{route}/play")
        with connect(
            f"ws{server.url[4:]}{route}/live", additional_headers={"Authorization": f"Bearer {token}"}
        ) as socket:
            socket.send(json.dumps({"type": "join", "role": "player"}))
            eventually(lambda: json.loads(socket.recv(PATIENCE_S)).get("tick", 0) >= 8)
            families = text_string_to_metric_families(http.get("/metrics").text)
            server.process.send_signal(signal.SIGTERM)
            last_tick = max([8, *(json.loads(message).get("tick", 0) for message in _until_closed(socket))])
        assert server.process.wait(PATIENCE_S) == 0

    with worldwright.Studio(sqlite_url, engine="reference") as restarted:
        world = restarted.get(meadow.id)
        assert world.tick >= last_tick and world.find(mira).at[1] > 0.5

    metrics = {(sample.name, *sample.labels.values()): sample.value for each in families for sample in each.samples}
    assert metrics["worldwright_command_seconds_count",] == 2 and metrics["worldwright_tick_seconds_count",] >= 7
    assert metrics["worldwright_model_tokens_total", "output", "openai/gpt-4.1-mini"] == 1
    assert metrics["worldwright_tile_cache_hits_total",] and metrics["worldwright_tile_cache_misses_total",]

    text = (tmp_path / "log").read_text()
    cause, request = (line for line in map(json.loads, text.splitlines()) if line.get("request_id") == "ticket-7")
    assert "check its API key" in cause["event"] and refused.headers["X-Request-ID"] == "ticket-7"
    assert (request["person"], request["status"], request["path"]) == ("ada", 502, f"{route}/commands")
    assert not any(secret in text + refused.text + misplaced.text for secret in (token, "secret-test-key"))


def _until_closed(socket):
    with suppress(ConnectionClosed):
        yield from socket
