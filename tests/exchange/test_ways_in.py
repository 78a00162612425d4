"""Exports and imports over REST and on the command line."""

import io
import json
import signal
import subprocess
import threading
import zipfile

import httpx
import pytest
from typer.testing import CliRunner

import worldwright
from api.cli import app
from renderer.exports import geojson
from tests.serving import WORLDWRIGHT, RunningServer, eventually
from world_record.store import export_shelf
from worldwright.exchange import jobs

BOX = [0, 0, 128, 128]


@pytest.fixture
def http(served, hamlet):
    with httpx.Client(base_url=f"{served.url}/v1/worlds/{hamlet.id}", timeout=60) as client:
        yield client


@pytest.fixture
def held(monkeypatch):
    """Holds each GeoJSON export half-way until it is set."""
    release, write = threading.Event(), geojson.write

    def slowly(subject, output):
        while not release.wait(0.01):
            subject.progress(0.5)
        write(subject, output)

    monkeypatch.setattr(geojson, "write", slowly)
    yield release
    release.set()


def job_when(http, job, condition):
    return eventually(lambda: (state := http.get(f"/exports/{job['id']}").json()) and condition(state) and state)


def test_a_job_shows_progress_and_exports_the_version_that_it_was_asked_at(http, hamlet, held):
    job = http.post("/exports", json={"bbox": BOX, "format": "geojson"}).json()
    job_when(http, job, lambda state: (state["status"], state["progress"]) == ("running", 0.5))
    assert http.get(f"/exports/{job['id']}/file").status_code == 409

    hamlet.undo()
    held.set()

    done = job_when(http, job, lambda state: state["status"] == "done")
    file = http.get(f"/exports/{job['id']}/file")
    assert (done["version"], done["file_name"], done["size"]) == (1, "Meadow.geojson", len(file.content))
    assert len(file.json()["features"]) == 6


def test_cancelled_jobs_make_room_for_others(http, held):
    answers = [http.post("/exports", json={"bbox": BOX, "format": "geojson"}) for _ in range(9)]
    assert [answer.status_code for answer in answers] == [202] * 8 + [429]

    for answer in answers[:8]:
        http.delete(f"/exports/{answer.json()['id']}")

    assert http.get(f"/exports/{answers[0].json()['id']}").status_code == 404
    assert http.get("/export", params={"bbox": "0,0,9,9", "format": "r16"}).status_code == 200


def test_a_job_is_followed_fetched_and_cancelled_through_another_process(http, hamlet, sqlite_url, held, monkeypatch):
    monkeypatch.setattr(export_shelf, "PART_BYTES", 500)
    asked = {"json": {"bbox": BOX, "format": "geojson"}, "headers": {"Idempotency-Key": "once"}}
    job, unwanted = http.post("/exports", **asked).json(), http.post("/exports", json=asked["json"]).json()
    with (
        worldwright.Studio(sqlite_url) as studio,
        RunningServer(studio) as server,
        httpx.Client(base_url=f"{server.url}/v1/worlds/{hamlet.id}", timeout=60) as other,
    ):
        assert other.post("/exports", **asked).json()["id"] == job["id"]
        job_when(other, job, lambda state: state["progress"] == 0.5)
        assert other.delete(f"/exports/{unwanted['id']}").status_code == 204
        held.set()
        job_when(other, job, lambda state: state["status"] == "done")
        assert len(other.get(f"/exports/{job['id']}/file").json()["features"]) == 6
    assert http.get(f"/exports/{unwanted['id']}").status_code == 404


def test_a_job_whose_process_has_fallen_silent_has_failed(http, held, monkeypatch):
    job = http.post("/exports", json={"bbox": BOX, "format": "geojson"}).json()
    monkeypatch.setattr(jobs, "ABANDONED_MS", -1_000)
    assert "has stopped" in http.get(f"/exports/{job['id']}").json()["error"]


def test_a_download_names_no_folder_and_can_be_imported_as_it_is(http, hamlet):
    query = {"bbox": "64,64,128,128", "format": "r16", "preset": "unity", "name": "../../etc/hill"}
    download = http.get("/export", params=query).content
    assert zipfile.ZipFile(io.BytesIO(download)).namelist()[0] == "_.._etc_hill.r16"
    (top,) = hamlet.ground([(100, 100)])
    hamlet.undo()

    outcome = http.post("/imports/heightmap", content=download, params={"author": "Ana"}).json()

    assert outcome["status"] == "applied"
    assert hamlet.ground([(100, 100)])[0].height == pytest.approx(top.height, abs=0.002)
    assert list(hamlet.history())[-1].author == "Ana"


@pytest.mark.parametrize(
    ("path", "request_parts", "status", "cause"),
    [
        ("/exports", {"json": {"bbox": BOX, "format": "fbx"}}, 422, "the formats are glb"),
        ("/exports", {"json": {"bbox": BOX, "format": "glb", "path": "/tmp/x"}}, 422, "path"),
        ("/exports", {"json": {"bbox": BOX, "format": "png", "version": 9}}, 404, "version 9"),
        ("/exports", {"json": {"bbox": [0, 0, 9000, 9000], "format": "png"}}, 422, "a server exports"),
        ("/imports/objects", {"content": b"kind,x,y\ntowr,1,2"}, 422, "line 2"),
        ("/imports/objects?expected_version=0", {"content": b"kind,x,y\ntower,1,2"}, 409, "version 1"),
        ("/imports/objects", {"content": 17 * 2**20}, 413, "16 MiB"),
        ("/imports/objects", {"files": {"file": b"kind,x,y"}}, 415, "--data-binary"),
        ("/imports/heightmap?bbox=0,0,9", {"content": bytes(8)}, 422, "bbox"),
    ],
)
def test_a_bad_request_gets_a_problem_that_names_the_cause(http, path, request_parts, status, cause):
    if isinstance(length := request_parts.get("content"), int):
        request_parts = {"content": bytes(length)}

    answer = http.post(path, **request_parts)

    assert (answer.status_code, answer.headers["content-type"]) == (status, "application/problem+json")
    assert cause in answer.json()["detail"]


def test_the_command_line_exports_while_a_server_uses_the_database(served, hamlet, sqlite_url, out):
    command = [*WORLDWRIGHT, "export", "Meadow", "--db", sqlite_url, "--bbox=-64,-64,64,0", "--out", out / "w.r16"]

    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout

    sidecar = json.loads((out / "w.r16.json").read_text())
    assert (sidecar["columns"], sidecar["rows"], sidecar["bbox"]) == (129, 65, [-64, -64, 64, 0])
    assert (out / "w.r16").stat().st_size == 2 * 129 * 65
    assert "w.r16.json, from version 1" in printed


def test_a_terminated_export_ends_quietly_and_leaves_nothing(meadow, sqlite_url, out, monkeypatch):
    def write(subject, output):
        with output.text(output.name):
            signal.raise_signal(signal.SIGTERM)
            subject.progress(0.5)

    monkeypatch.setattr(geojson, "write", write)

    result = CliRunner().invoke(
        app, ["export", "Meadow", "--bbox=0,0,9,9", "-o", f"{out}/w.geojson", "--db", sqlite_url]
    )

    assert (result.exit_code, result.output, list(out.iterdir())) == (143, "", [])


def test_the_command_line_carries_a_checkpoints_ground_and_objects_to_another_world(studio, hamlet, sqlite_url, out):
    def run(*words):
        return CliRunner().invoke(app, [*map(str, words), "--db", sqlite_url], catch_exceptions=False).output

    hamlet.checkpoint("alpha")
    hamlet.undo()
    other = studio.create("Other", preset="blank")
    options = "Meadow", "--bbox=0,0,128,128", "--version", "alpha"

    assert "Scale: " in run("export", *options, "-o", out / "w.png", "--preset", "unreal", "--tiles", "2x1")
    run("export", *options, "-o", out / "w.geojson")
    run("import", "Other", out / "w_x1_y0.png", "--blend", "0")
    assert other.ground([(100, 100)])[0].height == pytest.approx(22, abs=0.1)
    run("import", "Other", out / "w.geojson")
    assert [tower.name for tower in other.objects(BOX, "tower")] == ["Old Watch"]
