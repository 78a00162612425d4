"""The shipped weights, on places that they never saw. The benchmarks say how close they come."""

from io import BytesIO

import numpy as np
import pytest
import torch
from fastapi.testclient import TestClient
from PIL import Image

from api.app import create_app
from renderer.frame import Frame as Camera
from renderer.learned import lessons, sketches, train
from renderer.learned.batches import cut
from renderer.learned.study import Plan
from renderer.views import box_for, draw, new_renderer
from tests.compiler.making import make
from tests.picturing.looking import psnr, view
from worldwright.picturing.staging import stage_of

LEAST_DB = {"unet": 33, "flow": 28}


@pytest.mark.parametrize("renderer", LEAST_DB)
def test_a_network_draws_what_the_reference_does_without_it(hamlet, renderer, monkeypatch):
    shots = [(0, 0, 16, 128), (1.3, -2.7, 41, 128), (0, 0, 64, 128), (0, 1, 8, 200)]
    truths = [view(hamlet, *shot) for shot in shots]
    monkeypatch.setattr("renderer.reference.rasterise", None)
    for shot, truth in zip(shots, truths, strict=True):
        assert LEAST_DB[renderer] < psnr(view(hamlet, *shot, renderer=renderer), truth) < 60
    assert hamlet.view(size=64, renderer=renderer) == hamlet.view(size=64, renderer=renderer)


@pytest.mark.parametrize("renderer", LEAST_DB)
def test_a_teams_own_kind_is_drawn_by_its_traits(studio, meadow, renderer):
    studio.add_kinds(b'yak: {family: creature, look: {shape: beast, color: "#d020d0"}, width: 1.2, length: 2.4}')
    make(meadow, "yak", (0, 0))
    red, green, blue = view(meadow, renderer=renderer)[31:34, 31:33].mean(axis=(0, 1))
    assert min(red, blue) > 1.8 * green


def test_the_unet_loses_nobody_in_a_crowded_cell(meadow):
    for at, color in zip(
        ((0.5, 0.5), (1.5, 0.5), (0.5, 1.5), (1.5, 1.5)), ("red", "blue", "white", "black"), strict=True
    ):
        make(meadow, "villager", at, color=color)
    drawn, truth = (view(meadow, 0, 0, 32, 64, renderer=name)[27:33, 31:37] for name in ("unet", "reference"))
    assert psnr(drawn, truth) > 30


def test_many_cameras_in_a_batch_see_what_each_does_alone(hamlet):
    cameras = [Camera((x, 0), span, 64) for x in (-9, 0, 0, 14) for span in (16, 32)]
    stage, unet = stage_of(hamlet.seen(), box_for(cameras), 0), new_renderer("unet")
    for camera, picture in zip(cameras, draw(unet, stage, cameras), strict=True):
        assert np.abs(np.subtract(picture, draw(unet, stage, [camera])[0], dtype=int)).max() <= 1


def test_the_flow_renderer_attends_to_recent_frames_but_not_across_an_edit(hamlet):
    simulation, streaming = hamlet.detached(), new_renderer("flow")

    def pictures(version):
        frame = simulation.tick()
        cameras = [Camera((1.5 * frame.tick, 0), 16, 64)]
        stage = stage_of(frame, box_for(cameras), frame.tick, version)
        return (
            np.asarray(draw(each, stage, cameras)[0])
            for each in (streaming, new_renderer("flow"), new_renderer("reference"))
        )

    for _ in range(5):
        streamed, cold, truth = pictures(version=1)
    assert not np.array_equal(streamed, cold)
    assert psnr(streamed, truth) > LEAST_DB["flow"]
    streamed, cold, _ = pictures(version=2)
    assert np.array_equal(streamed, cold)


def test_each_renderer_is_served_and_a_network_refuses_a_map(studio, hamlet):
    with TestClient(create_app(studio), base_url="http://127.0.0.1") as client:

        def ask(**query):
            return client.get(f"/v1/worlds/{hamlet.id}/view.png", params={"span": 32, "size": 48} | query)

        answers = [ask(renderer=name).content for name in ("reference", "unet", "flow")]
        assert len(set(answers)) == 3
        assert {Image.open(BytesIO(answer)).size for answer in answers} == {(48, 48)}
        assert (wide := ask(renderer="unet", span=500)).status_code == 422 and "up to 128 m" in wide.text
        assert ask(renderer="oils").status_code == 422


@pytest.mark.parametrize("teach", [train.train_unet, train.train_flow])
def test_training_lowers_the_error_and_leaves_a_checkpoint(teach, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(sketches, "PLACES_A_WORLD", 1)
    monkeypatch.setattr(train, "CELLS_A_BATCH", 576)
    monkeypatch.setattr(train, "FLOW_SIDES", [12] * len(train.FLOW_SIDES))
    monkeypatch.setattr(train, "cut", lambda *how: cut(*how[:4], np.random.default_rng(0), how[5]))  # one batch
    monkeypatch.setattr("renderer.learned.study.PROGRESS_SECONDS", 0)
    monkeypatch.setattr("renderer.learned.study.WARM_UP_STEPS", 2)
    shelves, told = [lessons.world_lessons(3, tmp_path_factory.getbasetemp() / "lessons")], []
    torch.manual_seed(0)
    teach(shelves, Plan(9, tmp_path / "it.safetensors", steps=14, on_progress=told.append), np.random.default_rng(0))
    assert told[-1].error < 0.92 * told[-14].error
    assert (tmp_path / "it.safetensors").exists()
