import av
import numpy as np
import pytest

from logic_engine.world import Action
from tests.compiler.making import create
from tests.picturing.looking import psnr, view
from worldwright.picturing.film import EDIT_FRAMES


def frames_of(path):
    with av.open(str(path)) as file:
        assert (file.streams.video[0].codec.name, file.streams.video[0].average_rate) == ("h264", 15)
        return [frame.to_ndarray(format="rgb24") for frame in file.decode()]


def test_a_video_shows_each_tick_and_holds_on_each_edit(hamlet, tmp_path, run, sqlite_url):
    hamlet.step(6)
    hamlet.edit(create("tower", (-2, -2), color="red"))
    hamlet.step(4)
    out = tmp_path / "a:b.mp4"
    status, _, said = run(
        "record", "Meadow", "-o", out, "--at", "0,0", "--from-tick", 2, "--span", 16, "--size", 64, "--db", sqlite_url
    )
    frames = frames_of(out)
    assert (status, len(frames)) == (0, 9 + EDIT_FRAMES) and f"{len(frames)} frames" in said
    assert psnr(frames[0], view(hamlet, tick=2)) > 28 > psnr(frames[0], view(hamlet))
    assert psnr(frames[-1], view(hamlet)) > 26
    assert (hamlet.version, hamlet.tick) == (2, 10)


def test_the_camera_follows_a_player_who_came_and_went(hamlet, tmp_path):
    living = hamlet.simulation()
    hamlet.step(3)
    ana = living.join("Ana", (20.5, 20.5))
    for _ in range(14):
        living.tick({ana: Action.MOVE_N})
    living.leave(ana)
    hamlet.step(2)
    assert hamlet.record(tmp_path / "ana.mp4", start={"tick": 0}, span=8, size=64, every=2) == 11
    last = frames_of(tmp_path / "ana.mp4")[8]
    assert last[26:38, 26:38].reshape(-1, 3).argmax(axis=1).max() == 2  # her blue coat
    assert psnr(last, view(hamlet, 20.5, 22.36, 8, tick=16)) > 28


def test_a_network_films_a_creature_by_name(hamlet, tmp_path):
    hamlet.step(3)
    for renderer in ("reference", "flow"):
        hamlet.record(
            tmp_path / f"{renderer}.mp4", follow="mira", start={"tick": 0}, renderer=renderer, span=8, size=64
        )
    assert psnr(*(np.array(frames_of(tmp_path / f"{name}.mp4")) for name in ("reference", "flow"))) > 25


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--follow", "Zed"], "'Zed'"),
        (["--to-tick", 99], "no tick 99"),
        (["--from-tick", 3, "--to-tick", 1], "backwards"),
        (["--size", 65], "even size"),
        (["--span", 500], "span"),
        (["--at", "1,1", "--follow", "Mira"], "not both"),
        (["-o", "film.gif"], ".mp4"),
    ],
)
def test_a_bad_request_names_its_cause_and_leaves_the_old_video(meadow, tmp_path, run, sqlite_url, flags, cause):
    meadow.step(4)
    (out := tmp_path / "old.mp4").write_text("old")
    status, _, said = run("record", "Meadow", "-o", out, "--db", sqlite_url, *flags)
    assert status == 1 and cause in said
    assert [path.read_text() for path in tmp_path.glob("old*")] == ["old"]
