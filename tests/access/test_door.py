"""When a server asks for tokens, and which pages and hosts it answers. Nothing here listens."""

import re
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from api import server
from api.app import create_app
from api.operating.settings import Settings
from world_record.errors import InputError

BEYOND = ["0.0.0.0", "::", "", "0", "192.0.2.7", "worlds.example", "localhost.example", "127.0.0.1.example"]


class WouldListenError(Exception):
    pass


@pytest.fixture
def serve(studio, monkeypatch):
    def stop_there(*_, **__):
        raise WouldListenError

    monkeypatch.setattr("socket.create_server", stop_there)
    return lambda **settings: server.serve(studio, Settings(**settings))


@contextmanager
def calling(studio, url="http://127.0.0.1:8000", sender="127.0.0.1", **settings):
    with TestClient(create_app(studio, Settings(**settings)), base_url=url, client=(sender, 50000)) as client:
        yield client


@pytest.mark.parametrize("reach", [*({"host": host} for host in BEYOND), {"public_url": "https://worlds.example"}])
def test_beyond_loopback_the_server_starts_only_with_an_active_token(studio, serve, reach):
    with pytest.raises(InputError, match="needs a token first"):
        serve(**reach)

    studio.access.issue("ada", rank="admin")
    with pytest.raises(WouldListenError):
        serve(**reach)
    with pytest.raises(InputError, match="loopback alone"):
        serve(**reach, access="open")

    studio.access.revoke("ada")
    with pytest.raises(InputError, match="needs a token first"):
        serve(**reach)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_on_loopback_it_starts_without(serve, host):
    with pytest.raises(WouldListenError):
        serve(host=host)


def test_the_first_token_closes_a_running_server_and_revoking_the_last_never_opens_it(client, studio, route):
    assert client.get(route).json()["role"] == "owner"

    token = client.post("/v1/tokens", json={"name": "ada", "rank": "admin"}).json()
    ada = {"Authorization": f"Bearer {token['token']}"}
    refused = client.get(route)
    assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")

    assert client.delete(f"/v1/tokens/{token['id']}", headers=ada).status_code == 204
    assert client.get(route).status_code == client.get(route, headers=ada).status_code == 401
    with calling(studio) as restarted, calling(studio, access="open") as opened_on_purpose:
        assert (restarted.get(route).status_code, opened_on_purpose.get(route).status_code) == (401, 200)


def test_an_open_server_refuses_what_a_proxy_forwards_from_elsewhere(studio, route):
    with calling(studio, sender="192.0.2.7") as client:
        assert client.get(route).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:9000"},
        {"Origin": "http://127.0.0.1:8000.other.example"},
        {"Origin": "null"},
        {"Host": "other.example:8000"},
        {"Host": "other.example:8000", "Origin": "http://other.example:8000"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Host": "[::1"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_another_web_page_can_neither_read_nor_edit(client, meadow, route, headers):
    answers = [client.get(route, headers=headers), client.post(f"{route}/step", headers=headers)]
    answers += [client.post("/mcp", json={}, headers=headers), client.get("/", headers=headers)]

    assert {(answer.status_code, answer.headers["Content-Type"]) for answer in answers} == {
        (403, "application/problem+json")
    }
    assert meadow.tick == 0
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(f"{route}/live", headers=dict(headers)):
        pass


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"},
        {"Host": "localhost:9000", "Origin": "http://localhost:9000"},  # through an SSH tunnel
        {"Host": "[::1]:8000"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},  # a link in a wiki
    ],
)
def test_its_own_page_and_links_to_it_work(client, route, headers):
    answer = client.get(route, headers=headers)
    assert (answer.status_code, answer.headers["Cross-Origin-Resource-Policy"]) == (200, "same-origin")


def test_a_browser_signs_in_once_behind_a_proxy(studio, team, route):
    with calling(studio, "https://worlds.example", public_url="HTTPS://Worlds.example:443/") as browser:
        browser.headers["Origin"] = "https://worlds.example"
        assert browser.get("/v1/session").json()["signed_in"] is False
        assert browser.post("/v1/session", json={"token": "ww_wrong"}).status_code == 401

        signed_in = browser.post("/v1/session", json={"token": f" {team.tokens['vic']}\n"})
        assert signed_in.json() == {"tokens_required": True, "signed_in": True, "name": "vic", "rank": "member"}
        assert {"HttpOnly", "Secure", "SameSite=strict"} <= set(signed_in.headers["Set-Cookie"].split("; "))
        assert browser.get(route).json()["role"] == "viewer"
        with browser.websocket_connect(f"wss://worlds.example{route}/live") as socket:
            socket.send_json({"type": "join"})
            assert socket.receive_json()["type"] == "welcome"

        browser.delete("/v1/session")
        assert browser.get(route).status_code == 401


def test_a_route_that_nobody_has_classified_is_for_admins(studio, team, route):
    app = create_app(studio)
    app.get("/v1/worlds/{id}/novelty")(lambda: "new")

    with TestClient(app) as client:
        answers = [client.get(f"{route}/novelty", headers=headers) for headers in ({}, team["olga"], team["ada"])]
    assert [answer.status_code for answer in answers] == [401, 403, 200]


def test_the_docs_page_loads_nothing_from_another_host(client, team):
    files = re.findall(r'(?:src|href)="([^"]+)"', client.get("/docs").text)

    assert len(files) >= 2
    assert all(re.match("/[a-z]", file) and client.get(file).is_success for file in files)
