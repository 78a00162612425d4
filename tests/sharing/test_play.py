"""One world is played through several servers."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.live.network import Wire
from tests.serving import eventually
from world_record.store.store import StaleError
from world_record.store.tenure import Claim
from world_record.store.timeline import Passage, Run
from worldwright.simulation.living import Living

PATROL = {"op": "create", "kind": "guard", "at": [5, 6], "attributes": {"order": {"action": "patrol"}}}


def test_players_on_two_servers_share_one_game_which_the_record_replays(serve, stack, vale):
    (_, here), (_, there) = serve(), serve()
    here.edit(PATROL)
    here.play()
    seen = [{}, {}]
    ana, bo = (
        stack.enter_context(
            world.join(name, at, on_update=lambda view, views=views: views.update({(view.tick, view.version): view}))
        )
        for world, name, at, views in ((here, "Ana", (0.5, 0.5), seen[0]), (there, "Bo", (4.5, 0.5), seen[1]))
    )
    ana.act("move_n", times=3)
    bo.act("move_s", times=2)
    bo.look(cursor=(7, 7))
    for x, world in enumerate((here, there, here, there)):
        world.edit({"op": "create", "kind": "wall", "path": [[3 * x, 8], [3 * x, 12]]})
    assert (ana.wait().me.at, bo.wait().me.at) == ((0.5, 3.5), (4.5, -1.5))
    ana.wait(lambda view: view.viewers[bo.welcome.viewer].cursor == (7, 7))
    assert there.playing and vale.playing

    last = here.pause().tick
    views = [each.wait(lambda view: view.tick == last and not view.playing) for each in (ana, bo)]
    assert there.tick == vale.tick == last and views[0].objects == views[1].objects and len(bo.edits) == 4
    shared = [
        key for key in seen[0].keys() & seen[1].keys() if len(seen[0][key].creatures) == len(seen[1][key].creatures)
    ]
    assert len(shared) > 3 and all(seen[0][key].creatures == seen[1][key].creatures for key in shared)
    assert {each.id: each.at for each in vale.objects(views[0].area) if each.family == "creature"} == {
        key: each.at for key, each in views[1].creatures.items()
    }


def test_a_step_anywhere_moves_the_players_of_another_server(serve, stack, vale):
    (_, here), order = serve(), {"action": "go_to", "at": [8, 6]}
    vale.edit(PATROL | {"attributes": {"order": order}})
    ana = stack.enter_context(here.join(at=(0.5, 0.5)))
    assert vale.find(ana.welcome.avatar).at == (0.5, 0.5)
    ana.act("move_e", times=2)

    eventually(lambda: vale.step(100).tick and ana.confirmed.me.at == (2.5, 0.5))
    assert ana.wait(lambda view: view.tick == vale.tick).me.at == (2.5, 0.5)
    assert [report.status for report in ana.reports] == ["arrived"]


def test_a_step_takes_its_turn_in_a_world_that_plays_elsewhere(serve, vale):
    _, here = serve()
    here.play()
    stepped = vale.step(10_000).tick
    eventually(lambda: vale.tick > stepped)
    assert 10_000 <= stepped < here.pause().tick


def test_a_step_that_was_cut_short_is_finished_under_its_key_by_another_process(vale, open_studio, monkeypatch):
    def crash(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("worldwright.simulation.living.SLICE_S", 0)
    vale.edit(PATROL)
    with pytest.raises(KeyboardInterrupt):
        vale.step(20, idempotency_key="long", progress=crash)
    assert 0 < vale.tick < 20

    worlds = [open_studio().get(vale.id), vale]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda world: world.step(20, idempotency_key="long").tick, worlds)) == [20] * 2
    assert vale.tick == 20


def test_a_seat_is_resumed_on_another_server_with_its_actions(serve, stack, vale):
    first, second = (Wire(serve()[0], vale.id) for _ in range(2))
    stack.callback(first.socket.close), stack.callback(second.socket.close)
    welcome, _ = first.join(role="player", at=[0.5, 0.5])
    first.send("act", action="move_e", times=2, seq=1)
    eventually(lambda: any("move_e" in (each.seats or "") for each in vale._store.attendance.others(vale.id)))

    again, _ = second.join(resume=welcome["viewer"])
    assert (again["resumed"], again["avatar"], again["received"]) == (True, welcome["avatar"], 1)
    assert first.error()["status"] == 409
    vale.step(60)
    assert vale.find(welcome["avatar"]).at == (2.5, 0.5)


def test_a_stalled_owner_is_replaced_and_cannot_write(serve, vale, monkeypatch):
    monkeypatch.setattr("world_record.store.tenure.LEASE_MS", 500)
    (guard,) = vale.edit(PATROL).created
    owner, stalled, thawed, beat = vale.simulation(), threading.Event(), threading.Event(), Living.beat
    vale.play()

    def freezing(living):
        beat(living)
        if living is owner and living.frame.tick > living.row.tick and not thawed.is_set():
            stalled.set()
            thawed.wait()

    monkeypatch.setattr(Living, "beat", freezing)
    try:
        assert stalled.wait(60)
        frozen = owner.row
        _, there = serve()
        eventually(lambda: there.tick > frozen.tick + 5)
        last = there.pause().tick
        with pytest.raises(StaleError):
            vale._store.pass_time(
                vale.id, Passage(last, last + 1, [Run(last, last + 1, 1, "")]), Claim(frozen.tenure.passages)
            )
    finally:
        thawed.set()
    eventually(lambda: owner.frame.tick == last and not owner.is_playing)
    assert vale.tick == there.tick == last and vale.find(guard).at == there.find(guard).at


def test_a_server_that_stops_hands_play_on_and_the_last_one_pauses_it(serve, vale):
    (first, here), (second, there) = serve(), serve()
    here.play()
    eventually(lambda: sum(each.is_alive for each in vale._store.attendance.others(vale.id)) == 2)
    reached = here.tick
    first.stop()
    stored = vale.tick
    assert stored >= reached and vale.playing

    eventually(lambda: there.tick > stored)
    reached = there.tick
    second.stop()
    assert vale.tick >= reached and not vale.playing
