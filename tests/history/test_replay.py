import json
import zlib

import numpy as np
import pytest
from PIL import Image
from PIL.ImageSequence import Iterator as Frames

import worldwright
from assistant.decision import Decision, Reading
from logic_engine.world import Action
from tests.history.making import change, make, remove, reseal, sql
from world_record.geometry import Box


def live_a_little(world):
    """Orders, a player, an edit between ticks, and an undo."""
    make(world, "guard", [0, 0], name="Mira", order={"action": "go_to", "at": [40, 0]})
    world.step(30)
    living = world.simulation()
    avatar = living.join("Ana", (0, 10))
    for _ in range(20):
        living.tick({avatar: Action.MOVE_E})
    make(world, "wall", path=[[20, -5], [20, 5]])
    world.step(30)
    world.undo()
    world.step(10)


def test_a_replay_rebuilds_commands_ticks_and_land_with_no_model(meadow, scripted_model):
    meadow.say("build a tower here", cursor=(10, 30), conversation="c")
    meadow.say("paint it red", conversation="c")
    make(meadow, "forest", [-60, -60], radius=20)
    remove(meadow, meadow.objects((-70, -70, -50, -50), "tree")[0].id)
    meadow.checkpoint("planted")
    live_a_little(meadow)
    fork = meadow.fork(tick=40)
    fork.step(20)
    scripted_model.heard.clear()

    replayed = meadow.replay()
    assert (replayed.divergence, replayed.version, replayed.tick) == (None, 7, 90)
    assert replayed.digest == list(meadow.history())[-1].digest
    assert replayed.states
    assert replayed.tiles
    assert (fork.replay().divergence, fork.replay().tick) == (None, 60)
    assert scripted_model.heard == []

    replaying = meadow.replaying()
    stops = [(stop.version, stop.tick, replaying.seen().objects(Box(-5, -5, 50, 5), ["guard"])) for stop in replaying]
    assert [stop[:2] for stop in stops] == sorted(stop[:2] for stop in stops)
    assert stops[-1][2] == meadow.objects((-5, -5, 50, 5), "guard")
    assert (meadow.replay("planted").version, meadow.replay(6).tick) == (4, 50)


def test_the_learned_engines_ticks_replay_too(sqlite_url):
    with worldwright.Studio(sqlite_url) as studio:
        world = studio.create("Meadow", seed=1, preset="blank")
        live_a_little(world)
        assert (world.replay().divergence, world.replay().states) == (None, 1)
        sql(world, "UPDATE runs SET engine = 'learned:other:weights' WHERE engine != ''")
        assert world.replay().divergence.sort == "weights"


@pytest.mark.parametrize(
    ("statement", "resealed", "sort", "version", "words"),
    [
        ("UPDATE entries SET author = 'ana' WHERE version = 7", False, "log", 7, "altered"),
        ("UPDATE entries SET edits = replace(edits, 'red', 'tan') WHERE version = 5", False, "log", 5, "altered"),
        ("UPDATE entries SET edits = replace(edits, 'red', 'tan') WHERE version = 5", True, "edit", 5, '"tan" in the'),
        ("UPDATE entries SET edits = replace(edits, 'house', 'zorp') WHERE version = 6", True, "edit", 6, "zorp"),
        ("DELETE FROM entries WHERE version = 6", False, "log", 6, "missing"),
        ("DELETE FROM entries WHERE version = 8", False, "log", 8, "missing"),
        ("UPDATE entries SET changes = '[{' WHERE version = 3", False, "log", 3, "cannot be read"),
        ("UPDATE worlds SET recipe = replace(recipe, '\"seed\":1', '\"seed\":2')", False, "log", 1, "seed"),
        ("UPDATE features SET body = replace(body, 'Keep', 'Kelp')", False, "projection", 2, "stored objects"),
    ],
)
def test_tampering_is_named_at_its_version(broken_bridge, statement, resealed, sort, version, words):
    sql(broken_bridge, statement)
    if resealed:
        reseal(broken_bridge)
    replayed = broken_bridge.replay()
    assert (replayed.divergence.sort, replayed.divergence.version, replayed.version) == (sort, version, version - 1)
    assert words in replayed.message


def test_altered_inputs_of_ticks_are_found(meadow):
    live_a_little(meadow)
    for key, inputs in sql(meadow, "SELECT key, inputs FROM runs WHERE inputs IS NOT NULL"):
        if b"actions" in zlib.decompress(inputs):
            sql(meadow, "UPDATE runs SET inputs = NULL WHERE key = :key", key=key)
    found = meadow.replay().divergence
    assert found.sort == "tick"
    assert "`at` of Ana" in found.message

    sql(meadow, "DELETE FROM runs WHERE first = 0")
    assert "jumps from tick 0 to 30" in meadow.replay().message


def test_a_generator_that_has_drifted_is_found_at_the_checkpoint(meadow, monkeypatch):
    make(meadow, "hill", [0, 0], radius=40, height=15)
    meadow.checkpoint("hill")
    make(meadow, "lamp", [90, 0])
    monkeypatch.setattr("compiler.walkability.STEEPEST_STEP_M", 0.1)
    found = meadow.replay().divergence
    assert (found.sort, found.version) == ("land", 1)


def test_natural_land_replays_and_an_altered_plan_is_found(studio):
    world = studio.create("Vale", seed=7)
    tree = world.objects((-100, -100, 100, 100), "tree")[0]
    change(world, tree.id, color="gold")
    world.edit({"op": "plan_region", "at": [100, 100], "radius": 60, "land_use": "meadow"})
    world.plan(0, 0)
    assert world.replay().divergence is None
    assert "generated from the seed" in world.blame(world.objects((200, 200, 400, 400), "tree")[0].id).message

    ((value,),) = sql(world, "SELECT value FROM plans")
    sql(world, "UPDATE plans SET value = :value", value=json.dumps(json.loads(value) | {"decided_by": "somebody"}))
    assert world.replay().divergence.sort == "plan"


def test_a_time_lapse_shows_the_world_growing(broken_bridge, tmp_path):
    assert broken_bridge.time_lapse(tmp_path / "vale.gif", frames=5, size=96).divergence is None
    with Image.open(tmp_path / "vale.gif") as film:
        assert (film.n_frames, film.size) == (5, (96, 96))
        water = [(np.diff(np.asarray(frame.convert("RGB"), int)) > 0).all(axis=2).sum() for frame in Frames(film)]
    assert water[0] == 0
    assert water[-1] > 100


def test_another_model_is_shown_to_differ_on_one_sentence(meadow, scripted_model, monkeypatch):
    meadow.say("build a tower here", cursor=(10, 30), conversation="c")
    meadow.say("paint it red", conversation="c")
    make(meadow, "well", [0, 0])
    remembered = []

    def other_model(gateway, text, memory):
        remembered.append((gateway.model, [action.verb for action in memory.actions]))
        labels = scripted_model.script["remove the tower" if "paint" in text else text]
        return [Reading(Decision.from_labels(labels))]

    monkeypatch.setattr("assistant.gateway.Gateway.read", other_model)
    first, second = meadow.reinterpret("openai/other")
    assert (first.same, second.same, second.version) == (True, False, 2)
    assert (second.stored.split("(")[0], second.reread) == ("change", "remove(target 'the tower')")
    assert remembered == [("openai/other", []), ("openai/other", ["create"])]
    assert meadow.version == 3


def test_creatures_come_out_the_same_whether_edits_are_taken_in_one_by_one_or_skimmed(meadow, sqlite_url):
    village = make(meadow, "village", [0, 0], radius=40)
    guard = make(meadow, "guard", [200, 0], order={"action": "go_to", "at": [260, 0]})
    meadow.wake((0, 0), 50)
    meadow.step(20)
    edits = [
        lambda: make(meadow, "lamp", [900, 900]),
        lambda: change(meadow, village, at=[-400, 0]),
        lambda: change(meadow, guard, at=[210, 10]),
        lambda: make(meadow, "lake", [-400, 0], radius=25),
        lambda: make(meadow, "dog", [300, 0], order={"action": "wander"}),
        meadow.undo,
        lambda: make(meadow, "wall", path=[[220, -9], [220, 19]]),
        lambda: remove(meadow, village),
        meadow.undo,
    ]
    one_by_one = {}
    for edit in edits:
        edit()
        one_by_one[meadow.version] = meadow.seen().moment
    meadow.step(20)

    with worldwright.Studio(sqlite_url, engine="reference") as later:
        assert {version: later.get(meadow.id).seen(version, tick=20).moment for version in one_by_one} == one_by_one
    assert meadow.replay().divergence is None
