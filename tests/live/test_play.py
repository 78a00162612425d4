"""Several people in one running world."""

from contextlib import ExitStack

import pytest

import worldwright
from tests.serving import RunningServer, eventually
from world_record.errors import ConflictError, WorldwrightError
from worldwright.simulation.simulation import Simulation


def test_a_world_runs_from_play_to_pause_and_is_then_stored(remote, meadow, sqlite_url):
    assert not remote.playing
    assert remote.play().playing and remote.play().playing and meadow.playing
    eventually(lambda: remote.tick >= 3)
    paused = remote.pause()

    assert not paused.playing and paused.version == 0
    with worldwright.Studio(sqlite_url) as elsewhere:
        assert elsewhere.get(meadow.id).tick == paused.tick == remote.pause().tick


def test_everyone_sees_the_same_walk_and_the_record_replays_it(remote):
    order = {"action": "go_to", "at": [8, 6]}
    mira = remote.edit({"op": "create", "kind": "guard", "at": [5, 6], "attributes": {"order": order}}).created[0]
    seen = [{}, {}, {}]
    with ExitStack() as stack:
        ana, bo, watcher = (
            stack.enter_context(enter(at=at, on_update=lambda view, ticks=ticks: ticks.update({view.tick: view})))
            for enter, at, ticks in zip(
                (remote.join, remote.join, remote.spectate), ((0.5, 0.5), (4.5, 0.5), (0, 0)), seen, strict=True
            )
        )
        ana.act("move_e", times=2)
        bo.act("move_s", hold=True)
        remote.play()
        watcher.wait(lambda view: view.creatures[mira].progress.status == "arrived")
        assert ana.wait().me.at == (2.5, 0.5)
        assert bo.wait(lambda view: view.me.at[1] < -1)
        last = remote.pause().tick
        for session in (ana, bo, watcher):
            session.wait(lambda view: view.tick == last)
            assert [(report.creature, report.status) for report in session.reports] == [(mira, "arrived")]

    shared = sorted(seen[0].keys() & seen[1].keys() & seen[2].keys() - {0, last})
    assert len(shared) > 3
    assert all(seen[0][tick].creatures == seen[1][tick].creatures == seen[2][tick].creatures for tick in shared)
    middle = seen[0][shared[len(shared) // 2]]
    replayed = remote.objects(middle.area, tick=middle.tick)
    assert {each.id: each.at for each in replayed} == {key: each.at for key, each in middle.creatures.items()}


def test_the_area_follows_a_player_and_holds_what_rest_lists(remote):
    remote.edit({"op": "create", "kind": "village", "at": [110, 60], "radius": 40})
    with remote.join(at=(30.5, 0.5), radius=32) as ana:
        before = ana.view()
        ana.act("move_e", times=40)
        eventually(lambda: remote.step(100).tick and ana.confirmed.ack == 1 and not ana.confirmed.left)
        view = ana.wait(lambda view: view.tick == remote.tick)

        assert view.area.x0 == before.area.x0 + 64 and len(view.objects) > len(before.objects)
        inside = (each for each in remote.objects(view.area) if each.family != "creature" or view.area.holds(each.at))
        listed = {each.id: (each.at, each.attributes) for each in inside}
        assert {key: (each.at, each.attributes) for key, each in {**view.objects, **view.creatures}.items()} == listed


def test_one_player_can_kill_another(remote):
    with remote.join(at=(0.5, 0.5)) as ana, remote.join(at=(4.5, 0.5)) as bo:
        ana.act("shoot_e", hold=True)
        eventually(lambda: remote.step(60).tick and bo.view().me.animation == "dead")

        assert bo.view().me.attributes["health"] == 0 and bo.reports[-1].status == "died"
        with pytest.raises(ConflictError, match="dead"):
            bo.act("move_n")
    assert not remote.objects((-9, -9, 9, 9))


def test_a_stopped_server_keeps_the_game_and_players_resume_it(studio, meadow, sqlite_url):
    first = RunningServer(studio)
    with worldwright.connect(first.url) as client, client.open("Meadow").join("Ana", (0.5, 0.5)) as ana:
        client.open("Meadow").play()
        ana.act("move_n", times=2)
        before = ana.wait()
        first.stop()
        eventually(lambda: not ana.connected)
        ana.act("move_e")

        with worldwright.Studio(sqlite_url) as restarted:
            assert restarted.get(meadow.id).tick >= before.tick
            second = RunningServer(restarted, first.port)
            try:
                assert ana.wait(lambda view: not view.playing).me.at == (0.5, 2.5)
                client.open("Meadow").play()
                after = ana.wait()
            finally:
                second.stop()
    assert (after.me.id, after.me.at) == (before.me.id, (1.5, 2.5))


def test_a_tick_that_fails_pauses_the_world_and_says_so(wire, meadow, monkeypatch):
    def fail(*_):
        raise WorldwrightError("the engine broke")

    ana = wire()
    ana.join(role="player")
    with monkeypatch.context() as broken:
        broken.setattr(Simulation, "stride", fail)
        meadow.play()
        assert ana.error() == {"type": "error", "status": 500, "detail": "the engine broke"}
        assert not meadow.playing
    meadow.play()
    assert ana.until(lambda delta: delta["tick"] > 0)["playing"]
