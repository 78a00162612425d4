import io
import json
import socket
import sys
from contextlib import contextmanager

import httpx
import pytest
from PIL import Image

from api.cli import main
from tests.serving import ServerProcess


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs the command line, and returns its exit status with what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["worldwright", *arguments])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ended:
            main()
        return (ended.value.code, *capsys.readouterr())

    return run


@contextmanager
def server(db):
    with ServerProcess("--db", db, "--model", "openai/never-called") as running:
        (first,) = httpx.get(f"{running.url}/v1/worlds", trust_env=False, timeout=120).json()["items"]
        yield f"{running.url}/v1/worlds/{first['id']}"


def test_a_session_at_the_terminal(run, scripted_model, tmp_path):
    _, world_id, _ = run("new", "Meadow", "--preset", "blank", "--seed", "3")
    assert world_id.strip() in run("worlds")[1]

    status, reply, _ = run("say", "Meadow", "build a tower here", "--cursor", "-30,10")
    assert status == 0 and "tower" in reply
    assert json.loads(run("say", "Meadow", "paint", "it", "red", "--json")[1])["updated"]
    assert run("undo", world_id.strip())[0] == run("redo", "Meadow")[0] == 0
    assert run("redo", "Meadow")[:2] == (1, "There is nothing to redo.\n")

    texts = [json.loads(line)["text"] for line in run("history", "Meadow", "--json")[1].splitlines()]
    assert texts == ["build a tower here", "paint it red", "undo", "redo"]
    run("map", "Meadow", "--span", "100", "--size", "80")
    assert Image.open(tmp_path / "map.png").size == (80, 80)


def test_the_prompt_takes_pointing_and_carries_on_after_an_error(run, scripted_model):
    run("new", "Meadow", "--preset", "blank")
    status, replies, errors = run("say", "Meadow", typed="/cursor up\n/cursor 40, 50\n\nbuild a tower here\n")

    assert status == 0 and "(40, 50)" in replies and "'up' is not a point" in errors


def test_a_name_cannot_send_escape_codes_to_the_terminal(run):
    run("new", "\x1b[2J[bold]Vale")
    assert "\\x1b[2J[bold]Vale" in run("worlds")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["history", "Atlantis"], "no world 'Atlantis'"),
        (["new", "Vale", "--climate", "balmy"], "'temperate'"),
        (["new", "Vale", "--seed", str(2**64)], "seed"),
        (["worlds", "--db", "mysql://localhost/worlds"], "SQLite or PostgreSQL"),
        (["kinds", "add", "missing.yaml"], "missing.yaml"),
        (["map", "Vale", "--out", "nowhere/map.png"], "no folder nowhere"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(run, arguments, cause):
    status, _, errors = run(*arguments)
    assert status == 1 and cause in errors and errors.count("\n") == 1


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = run("serve", "--port", str(taken.getsockname()[1]))
    assert status == 1 and "choose another --port" in errors


def test_an_acknowledged_edit_outlives_a_killed_server(run, sqlite_url, tmp_path):
    (tmp_path / "kinds.yaml").write_text("silo: {family: placed}")
    request = {"json": {"edits": [{"op": "create", "kind": "silo", "at": [0, 0]}]}, "headers": {"Idempotency-Key": "1"}}

    with httpx.Client(trust_env=False, timeout=120) as client:
        with server(sqlite_url) as first_world:
            assert client.get(first_world).json()["version"] == 0
            run("kinds", "add", "kinds.yaml", "--db", sqlite_url)
            answer = client.post(f"{first_world}/edits", **request).json()
        with server(sqlite_url) as first_world:
            assert client.get(first_world).json()["version"] == answer["version"] == 1
            assert client.post(f"{first_world}/edits", **request).json() == answer
