"""Health, readiness and logs."""

import json
import logging
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from fastapi.testclient import TestClient
from huggingface_hub import hf_hub_download

from api.app import create_app
from api.operating.logs import formatter
from api.operating.secrecy import without_secrets
from assistant.embedded.download import model_files
from assistant.errors import ModelError
from tests.serving import PATIENCE_S, eventually
from world_record.errors import StorageError
from worldwright.hosting import Hosting

HALF = 10 * 2**20


class SlowHub(BaseHTTPRequestHandler):
    """Gives half of each file, and the rest once it is told to."""

    go_on = threading.Event()

    def do_HEAD(self):
        self.send_response(200)
        for name, value in {"Content-Length": 2 * HALF, "ETag": '"1"', "X-Repo-Commit": "0" * 40}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(bytes(HALF))
        self.go_on.wait(PATIENCE_S)
        self.wfile.write(bytes(HALF))

    def log_message(self, *_):
        pass


@pytest.fixture
def slow_hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as hub:
        threading.Thread(target=hub.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        # With telemetry on, the library also asks the real hub for a list.
        settings = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": False, "HF_HUB_DISABLE_TELEMETRY": True}
        for name, value in settings.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setattr("huggingface_hub.hf_hub_download", partial(hf_hub_download, endpoint=address, token=False))
        monkeypatch.delenv("WORLDWRIGHT_MODELS", raising=False)
        yield SlowHub
        SlowHub.go_on.set()
        hub.shutdown()


@pytest.fixture
def warming(studio, monkeypatch):
    """A client of a server whose model is loaded by the given function."""
    monkeypatch.setattr(Hosting, "warm_up_land", lambda _: None)
    monkeypatch.setattr("gc.freeze", lambda: None)

    def start(load):
        monkeypatch.setattr(Hosting, "warm_up_model", lambda _: load())
        return TestClient(create_app(studio, warm_up=True))

    return start


def test_health_shows_the_first_download_and_readiness_waits_for_it(warming, slow_hub):
    with warming(lambda: model_files("some/model")) as client:
        eventually(lambda: (client.get("/health").json()["download"] or {}).get("done_bytes"))
        health = client.get("/health").json()
        assert health["download"] == {"model": "some/model", "done_bytes": HALF, "total_bytes": 2 * HALF}
        assert (health["model"], client.get("/ready").status_code) == ("downloading", 503)

        slow_hub.go_on.set()
        eventually(lambda: client.get("/ready").is_success)
        assert client.get("/health").json()["model"] == "ready"


def test_a_failed_model_is_explained_and_only_a_lost_database_makes_the_server_unready(warming, studio, monkeypatch):
    def fail(error):
        raise error

    with warming(lambda: fail(ModelError("Could not download it."))) as client:
        eventually(lambda: client.get("/ready").is_success)
        assert client.get("/health").json()["failure"] == "Could not download it."

        monkeypatch.setattr(studio, "worlds", lambda **_: fail(StorageError("the database is away")))
        assert (client.get("/ready").status_code, client.get("/health").status_code) == (503, 200)


def test_a_crash_is_found_in_the_log_by_the_id_in_its_answer(studio, monkeypatch, caplog):
    monkeypatch.setenv("SOME_API_KEY", "a-key-that-must-not-leak")
    app, lines = create_app(studio), []
    monkeypatch.setattr(
        caplog.handler, "emit", lambda record: lines.append(json.loads(formatter("json").format(record)))
    )

    @app.get("/crash")
    def crash():
        raise RuntimeError(f"refused {os.environ['SOME_API_KEY']}")

    with TestClient(app) as client, caplog.at_level(logging.ERROR):
        answer = client.get("/crash", headers={"X-Request-ID": "not usable!"})

    (line,) = lines
    assert answer.status_code == 500 and line["request_id"] == answer.headers["X-Request-ID"] != "not usable!"
    assert line["request_id"] in answer.json()["detail"] and line["exception"].endswith("RuntimeError: refused ***")


@pytest.mark.parametrize(
    "text", ["postgresql://ana:hunter2@db/w", "postgresql://ana:p@hunter2@db/w", "host=db password=hunter2 user=ana"]
)
def test_a_databases_password_is_hidden(text):
    assert "hunter2" not in without_secrets(text) and "db" in without_secrets(text)


def test_a_log_that_nobody_reads_stops_nothing():
    script = (
        "import logging; from api.operating import logs, settings; logs.FLUSH_S = 0;"
        "logs.start_logging(settings.Settings()); [logging.warning('x' * 1000) for _ in range(300)]"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        assert process.wait(PATIENCE_S) == 0
