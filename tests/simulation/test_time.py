import math
import threading
from dataclasses import replace

import pytest

from logic_engine.state import Tie
from logic_engine.world import Action, WorldEngine, load_engine
from world_record.errors import ConflictError, InputError, NotFoundError
from worldwright.simulation.rules import Rules


@pytest.fixture
def busy(stage):
    """A bit of everything: a wanderer, a fight, a wake area and two walks."""
    stage.add("sheep", (0, 30), order={"action": "wander"})
    stage.wolf = stage.add("wolf", (14, 5))
    stage.add("guard", (0, 0), order={"action": "attack", "target": stage.wolf})
    stage.add("villager", (-30, 0))
    stage.add("dog", (0, 50), order={"action": "go_to", "at": (4, 50)})
    stage.world.wake((-30, 0), 5)
    stage.mira = stage.add("guard", (0, -20), "Mira", order={"action": "go_to", "at": (100, -20)})
    return stage


def test_a_hundred_steps_of_one_equal_one_of_a_hundred_also_across_a_restart(busy, open_studio, stage_of):
    twin = busy.fork()
    busy.step(100)

    for _ in range(4):
        twin = stage_of(open_studio().get(twin.world.id))
        for _ in range(25):
            twin.step(1)

    assert twin.everyone() == busy.everyone()
    assert list(twin.world.reports()) == list(busy.world.reports()) != []


def test_skipping_over_quiet_ticks_changes_nothing(stage):
    stage.add("horse", (0, 0))
    stage.world.wake((0, 0), 30)
    each, at_once = stage.world.detached(), stage.world.detached()

    for _ in range(900):
        each = each.copy()
        each.tick()

    assert at_once.advance(900).moment == each.frame.moment
    assert 50 < each.worked < 600


def test_any_past_tick_can_be_read_and_a_fork_of_it_steps_as_its_parent_did(busy, open_studio, stage_of, monkeypatch):
    monkeypatch.setattr("worldwright.simulation.living.CHECKPOINT_TICKS", 30)
    seen = {}
    for tick in range(0, 100, 20):
        if tick == 40:
            busy.add("wall", path=[[15, -25], [15, -15]])
        seen[tick] = busy.everyone()
        busy.step(20)
    later = stage_of(open_studio().get(busy.world.id))

    assert {tick: later.everyone(tick=tick) for tick in seen} == seen
    fork = later.fork(tick=47)
    assert (fork.world.tick, fork.world.version) == (47, busy.world.version)
    fork.step(53)
    assert fork.everyone() == busy.everyone()
    assert fork.fork(tick=20).everyone() == seen[20]
    assert list(fork.world.reports()) == list(busy.world.reports())


def test_a_version_and_a_tick_must_have_held_together(stage):
    mira = stage.add("guard", (0, 0), order={"action": "go_to", "at": (30, 0)})
    stage.step(20)
    stage.change(mira, color="red")
    stage.step(20)

    assert [entry.tick for entry in stage.world.history()] == [0, 20]
    assert stage.at(mira, version=1) == (0, 0)
    assert "color" not in stage.world.find(mira, version=1, tick=20).attributes
    assert stage.world.find(mira, tick=20).attributes["color"] == "red"
    with pytest.raises(InputError, match="from tick 0 to tick 20"):
        stage.at(mira, version=1, tick=21)
    with pytest.raises(NotFoundError, match="no tick 41"):
        stage.fork(tick=41)


def test_undo_does_not_rewind_time(stage):
    mira = stage.add("guard", (0, 0), order={"action": "go_to", "at": (10, 0)})
    stage.step(100)

    for edit in ({"op": "update", "attributes": {"color": "red"}}, {"op": "update", "at": (0, 0)}, {"op": "remove"}):
        stage.world.edit({"id": mira, **edit})
        assert ([item.at for item in stage.world.objects((-1, -1, 1, 1))] == [(0, 0)]) == ("at" in edit)
        stage.step(5)
        stage.world.undo()
        assert stage.at(mira) == (10, 0)

    assert stage.world.tick == 115


def test_players_are_replayed_from_their_actions_and_wake_those_near_them(stage, open_studio, stage_of):
    near, far = stage.add("villager", (20, 20)), stage.add("villager", (200, 0))
    living = stage.world.simulation()
    ana = living.join("Ana", (0, 0))
    frames = [living.tick({ana: Action.MOVE_E if tick < 30 else Action.MOVE_N}) for tick in range(70)]
    living.leave(ana)
    stage.step(100)
    asleep = stage.everyone()

    assert (stage.at(near) != (20, 20), stage.at(far)) == (True, (200, 0))
    assert (stage.step(1_000).tick, stage.everyone()) == (1_170, asleep)
    later = stage_of(open_studio().get(stage.world.id))
    assert all(later.everyone(tick=frame.tick) == frame.creatures for frame in frames[:-1:23])
    assert later.world.find(ana, tick=69).avatar


def test_sleepers_cost_nothing(stage, monkeypatch):
    stage.world.edit(*({"op": "create", "kind": "sheep", "at": (3 * n, 50)} for n in range(100)))
    stage.add("guard", (0, 0), order={"action": "guard", "at": (3, 0)})
    stage.step(60)
    monkeypatch.setattr(Rules, "step", lambda *_: pytest.fail("the engine ran"))

    assert stage.step(1_000_000).tick == 1_000_060
    assert len(stage.everyone()) == 1


def test_near_ties_are_forced_on_replay_and_other_weights_are_refused(stage, open_studio, stage_of, monkeypatch):
    teacher, forced_ties = load_engine("reference"), []

    class Wavering:
        digest = "first"

        def step(self, state, actions, forced=()):
            forced_ties.extend(forced)
            return replace(teacher.step(state, actions), ties=(Tie((int(state.ids[0]),), 1, 2),))

    monkeypatch.setattr("worldwright.simulation.rules.load_engine", lambda name: Wavering())
    mira = stage.add("guard", (0, 0), order={"action": "go_to", "at": (30, 0)})
    stage.step(10)
    stage.at(mira, tick=4)
    assert forced_ties == [Tie((stage.everyone()[mira].number,), 1, 2)] * 4

    Wavering.digest = "second"
    later = stage_of(open_studio().get(stage.world.id))
    assert later.at(mira) == stage.at(mira)
    with pytest.raises(ConflictError, match="reference:first"):
        later.at(mira, tick=5)


def test_the_networks_run_on_one_thread_and_give_the_others_back(open_studio, stage_of, monkeypatch):
    import torch

    stage, during, step = (
        stage_of(open_studio(engine="learned").create("Yard", preset="blank")),
        set(),
        WorldEngine.step,
    )
    monkeypatch.setattr(WorldEngine, "step", lambda *given: during.add(torch.get_num_threads()) or step(*given))
    dog = stage.add("dog", (0, 0), order={"action": "go_to", "at": (3, 0)})
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        stage.step(30)
        assert (during, torch.get_num_threads(), stage.at(dog)) == ({1}, 2, (3, 0))
    finally:
        torch.set_num_threads(before)


def test_edits_and_reads_are_served_during_a_long_step(stage):
    mira = stage.add("guard", (0, 0), order={"action": "patrol"})
    started = threading.Event()
    stepping = threading.Thread(target=stage.step, args=(1_000_000,), kwargs={"progress": lambda _: started.set()})
    stepping.start()
    assert started.wait(60)

    assert stage.at(mira) != (0, 0)
    stage.order(mira, "stop")
    stepping.join()

    stopped_at = list(stage.world.history())[-1].tick
    assert 0 < stopped_at < stage.world.tick == 1_000_000
    assert stage.at(mira, tick=stopped_at) == stage.at(mira)


def test_two_processes_take_turns_with_one_world(busy, open_studio, stage_of):
    twin, other = busy.fork(), stage_of(open_studio().get(busy.world.id))
    twin.step(45)

    busy.step(20)
    busy.world.simulation().tick()  # never stored: the other steps first
    other.step(15)
    busy.step(10)

    assert other.everyone() == busy.everyone() == twin.everyone()


def test_a_generated_villager_takes_orders_and_comes_and_goes_with_her_village(stage):
    village = stage.add("village", (0, 0), radius=40)
    envoy, stroller, *_ = (item for item in stage.world.objects((-60, -60, 60, 60), "villager"))
    stage.order(envoy.id, "go_to", at=(70, 0))
    stage.world.wake(stroller.at, 1)

    stage.step(120)
    stage.world.undo(2)
    places = {item.id: item.at for item in stage.world.objects((-90, -90, 90, 90), "villager")}
    assert math.dist(places[envoy.id], envoy.at) > 5
    assert places[stroller.id] != stroller.at

    stage.world.edit({"op": "remove", "id": village})
    assert stage.world.objects((-90, -90, 90, 90), "villager") == []
    stage.world.undo()
    assert {item.id: item.at for item in stage.world.objects((-90, -90, 90, 90), "villager")} == places
