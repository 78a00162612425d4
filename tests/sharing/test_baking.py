"""Baking in one process and on real workers, all on loopback."""

import json
import os
import signal

import numpy as np
import psutil
import pytest
from typer.testing import CliRunner

from api.cli import app
from logic_engine.recorder import write_recording
from logic_engine.world.recordings import episode
from logic_engine.world.slots import RECORD_SCHEMA
from world_record.errors import ConflictError, InputError
from worldwright.baking.areas import AreaJob, bake_area
from worldwright.baking.crews import Alone, hired
from worldwright.baking.recordings import RecordingJob, bake_recording

BOX = (-96, -64, 96, 64)
HEIGHTS = AreaJob(bbox=BOX, piece=64, format="r16", resolution=2)


class InterruptedBakeError(Exception):
    pass


@pytest.fixture
def dale(studio):
    world = studio.create("Dale", seed=7)
    world.edit(
        {"op": "create", "kind": "wall", "path": [[-90, 5], [90, 5]]}, {"op": "create", "kind": "well", "at": [32, 0]}
    )
    return world


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_pieces_fit_together_and_hold_each_object_once(dale, sqlite_url, tmp_path):
    bake_area(sqlite_url, "Dale", tmp_path / "heights", HEIGHTS, Alone)
    whole = np.fromfile(dale.export(tmp_path / "whole.r16", BOX, resolution=2).files[0], "<u2").reshape(65, 97)
    for x, y in np.ndindex(3, 2):
        piece = np.fromfile(tmp_path / "heights" / f"land_x{x}_y{y}.r16", "<u2").reshape(33, 33)
        assert np.array_equal(piece, whole[32 * y : 32 * y + 33, 32 * x : 32 * x + 33])

    def ids(*paths):
        features = (feature for path in paths for feature in json.loads(path.read_bytes())["features"])
        return sorted(feature["id"] for feature in features if "id" in feature)

    words = f"bake area Dale --bbox=-96,-64,96,64 --piece 64 --format geojson --workers 0 --db {sqlite_url} --out"
    assert "Baked 6 pieces of version 1" in CliRunner().invoke(app, [*words.split(), str(tmp_path / "things")]).output
    assert (
        ids(*(tmp_path / "things").glob("*.geojson")) == ids(*dale.export(tmp_path / "whole.geojson", BOX).files) != []
    )


def test_a_bake_that_was_stopped_goes_on_at_its_own_version(dale, sqlite_url, tmp_path):
    def stop(done, total):
        if done == total - 2:
            raise InterruptedBakeError

    bake_area(sqlite_url, "Dale", tmp_path / "whole", HEIGHTS, Alone)
    with pytest.raises(InterruptedBakeError):
        bake_area(sqlite_url, "Dale", tmp_path / "parts", HEIGHTS, Alone, progress=stop)
    (tmp_path / "parts" / "land_x0_y0.r16").write_bytes(b"spoilt")
    dale.edit({"op": "create", "kind": "hill", "at": [0, 0], "radius": 50})

    assert bake_area(sqlite_url, "Dale", tmp_path / "parts", HEIGHTS, Alone) == (1, 6, 3)
    assert files(tmp_path / "parts") == files(tmp_path / "whole")
    with pytest.raises(ConflictError, match="differs in its version"):
        bake_area(sqlite_url, "Dale", tmp_path / "parts", HEIGHTS, Alone)
    assert bake_area(sqlite_url, "Dale", tmp_path / "parts", AreaJob(bbox=BOX), Alone, replace=True) == (2, 1, 1)
    assert files(tmp_path / "parts").keys() == {"bake.json", "land_x0_y0.glb"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--bbox=9,9,0,0", "south-west to north-east"),
        ("--bbox=0,0,9", "bbox"),
        ("--bbox=0,0,9e6,9e6", "the limit is 100,000"),
        ("--bbox=0,0,9,9 --format fbx", "no format 'fbx'"),
        ("--bbox=0,0,9,9 --preset unity", "does not apply"),
        ("--bbox=0,0,9,9 --workers 2 --scheduler tcp://127.0.0.1:1", "not both"),
    ],
)
def test_a_bad_bake_is_refused_before_it_begins(meadow, sqlite_url, tmp_path, flags, cause):
    result = CliRunner().invoke(app, f"bake area Meadow --db {sqlite_url} --out {tmp_path / 'out'} {flags}".split())
    assert isinstance(result.exception, InputError) and cause in str(result.exception)
    assert not (tmp_path / "out").exists()


def test_workers_give_the_same_bytes_though_one_is_killed(dale, sqlite_url, tmp_path):
    job, killed = AreaJob(bbox=BOX, piece=48), []
    bake_area(sqlite_url, "Dale", tmp_path / "alone", job, Alone)
    write_recording(tmp_path / "alone.jsonl", RECORD_SCHEMA, (episode(seed, 10, 4) for seed in (5, 6, 7)))

    with hired(workers=2) as crew:
        pids = list(crew.client.run(os.getpid).values())
        sockets = [each for pid in (os.getpid(), *pids) for each in psutil.Process(pid).net_connections()]
        assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} == {"127.0.0.1"}

        def kill_one(done, total):
            if done == 1:
                os.kill(pids[0], signal.SIGKILL)
                killed.append(pids[0])

        bake_area(sqlite_url, "Dale", tmp_path / "crew", job, lambda: crew, progress=kill_one)
        with hired(scheduler=crew.client.scheduler.address) as joined:
            bake_recording(tmp_path / "crew.jsonl", RecordingJob(episodes=3, ticks=4, creatures=10, seed=5), joined)

    assert killed and files(tmp_path / "crew") == files(tmp_path / "alone")
    assert (tmp_path / "crew.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()
