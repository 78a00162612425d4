"""Bringing one's own game: the eight examples, and `worldwright renderer`."""

import json

import numpy as np
import pytest
from PIL import Image

from examples.games import GAMES, record
from logic_engine.recording import Recording
from renderer.learned.frames import read_frames
from renderer.learned.study import Plan
from renderer.learned.train_look import judge, split, train_look
from tests.picturing.looking import psnr

LAMPS = {"kinds": {"lamp": {"glow": {"min": 0, "max": 999}}}, "window": 0}


@pytest.fixture(scope="module")
def crates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crates")
    record("crates", folder / "game.jsonl", ticks=1_300, seed=0, frames=folder / "frames", every=25)
    return folder


@pytest.fixture
def lamps(tmp_path):
    """A game without a map, whose episode has an awkward name."""
    lines = [
        {"episode": "../up", "tick": tick, "entities": [{"id": 1, "kind": "lamp", "x": tick, "y": 0, "glow": 500}]}
        for tick in range(3)
    ]
    (tmp_path / "game.jsonl").write_text("\n".join(map(json.dumps, [{"schema": LAMPS}, *lines])))
    (tmp_path / "frames").mkdir()
    Image.new("P", (6, 4)).save(tmp_path / "frames" / "..-up_0001.PNG")
    return tmp_path / "game.jsonl", tmp_path / "frames"


@pytest.mark.parametrize("game", GAMES)
def test_each_example_is_a_sound_recording_with_frames_that_fit(game, tmp_path):
    record(game, tmp_path / "game.jsonl", ticks=12, seed=0, frames=tmp_path, every=3)
    recording = Recording(tmp_path / "game.jsonl")
    frames = list(read_frames(recording, tmp_path, None))
    assert not recording.warnings
    states, pictures = ({getattr(frame, part).tobytes() for frame in frames} for part in ("records", "pixels"))
    assert len(states) >= len(pictures) > 1


def test_a_look_is_learned_the_right_way_up_and_draws_unseen_play(crates, tmp_path, run, monkeypatch):
    monkeypatch.setattr("renderer.learned.study.WARM_UP_STEPS", 5)
    recording, rng = Recording(crates / "game.jsonl"), np.random.default_rng(0)
    lessons, held_out = split(list(read_frames(recording, crates / "frames", None)), rng)
    assert held_out and not {frame.episode for frame in lessons} & {frame.episode for frame in held_out}
    shape, network = train_look(
        recording.schema, lessons, tmp_path, Plan(9, tmp_path / "checkpoint.safetensors", steps=70), rng
    )
    assert shape.y_is_up and judge(shape, network, held_out).overall > 24

    record("crates", tmp_path / "unseen.jsonl", ticks=2, seed=1, frames=tmp_path / "true")
    assert run("renderer", "draw", tmp_path, tmp_path / "unseen.jsonl", "--out", tmp_path / "drawn")[0] == 0
    assert psnr(*(Image.open(tmp_path / folder / "0_1.png") for folder in ("true", "drawn"))) > 24


def test_a_game_without_a_map_is_trained_resumed_and_drawn_inside_its_folder(lamps, crates, tmp_path, run):
    train = ["renderer", "train", *lamps, "--out", tmp_path / "look", "--minutes", 0.001]
    assert "--cell" in run(*train)[2]
    assert run(*train, "--cell", 2)[0] == 0
    trained = (tmp_path / "look" / "look.safetensors").read_bytes()
    assert run(*train, "--cell", 2, "--resume")[0] == 0
    assert (tmp_path / "look" / "look.safetensors").read_bytes()[-9_999:] == trained[-9_999:]
    assert "another game" in run(*train, "--cell", 1, "--resume")[2]
    assert run("renderer", "draw", tmp_path / "look", lamps[0], "--out", tmp_path / "drawn")[0] == 0
    assert [Image.open(path).size for path in (tmp_path / "drawn").iterdir()] == [(6, 4)] * 3
    assert "schema differs" in run("renderer", "draw", tmp_path / "look", crates / "game.jsonl", "--out", tmp_path)[2]


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("0_0.png", (96, 80), "96 x 80 pixels"),
        ("0_0.png", (480, 480), "scale the frames"),
        ("0_0.png", None, "cannot be read"),
        ("shot.png", (96, 96), "such as 0_0.png"),
    ],
)
def test_a_bad_frame_is_named(crates, tmp_path, run, name, size, cause):
    Image.new("RGB", size).save(tmp_path / name) if size else (tmp_path / name).write_text("no picture")
    status, _, said = run("renderer", "train", crates / "game.jsonl", tmp_path, "--out", tmp_path / "look")
    assert status == 1 and cause in said


def test_a_damaged_look_is_refused(lamps, tmp_path, run):
    (tmp_path / "look.safetensors").write_text("not weights")
    assert "damaged" in run("renderer", "draw", tmp_path, lamps[0], "--out", tmp_path)[2]
