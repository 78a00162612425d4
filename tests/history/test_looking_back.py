import threading
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import worldwright
from renderer.difference import GREEN, RED
from tests.history.making import change, make, remove
from world_record.errors import ConflictError, InputError, NotFoundError


def test_a_checkpoint_stands_for_its_version_and_tick_and_forks_inherit_it(database_url):
    with worldwright.Studio(database_url, engine="reference") as studio:
        world = studio.create("Meadow", seed=1, preset="blank")
        tower = make(world, "tower", [5, 5], name="Keep")
        world.step(3)
        world.checkpoint("Before the Flood", note="dry")
        remove(world, tower)
        world.checkpoint("late")

        assert world.when("before  the flood") == {"version": 1, "tick": 3}
        assert [world.version_of(ref) for ref in ("latest", "latest~2", "late~1", "1", None)] == [2, 0, 1, 1, 2]
        fork = world.fork(version="Before the Flood")
        assert (fork.tick, [each.name for each in fork.checkpoints()]) == (3, ["Before the Flood"])
        with pytest.raises(ConflictError, match="already named"):
            world.checkpoint("LATE")
        assert world.checkpoint("LATE", version=0, replace=True).version == 0
        world.forget_checkpoint("late")
        with pytest.raises(NotFoundError, match="this world has 'Before the Flood'"):
            world.version_of("late")
        for name in ("12", "latest", " ", "a~1", "a\0"):
            with pytest.raises(InputError):
                world.checkpoint(name)

        make(fork, "well", [30, 0])
        assert [each.version for each in world.blame("keep").items] == [2, 1]
        assert [each.version for each in world.blame((5, 5)).items] == [2, 1]
        assert [world.merge(fork).status for _ in range(2)] == ["applied", "answered"]
        assert world.replay().divergence is None


def test_the_difference_is_net_and_reads_either_way(broken_bridge):
    diff = broken_bridge.diff(4, "latest")
    assert [(item.change, item.kind) for item in diff.items] == [
        ("removed", "bridge"),
        ("added", "house"),
        ("changed", "tower"),
    ]
    assert [tuple(dict(field).values()) for field in diff.items[2].fields] == [("height", None, 20)]
    assert (broken_bridge.diff("latest", 4).added, broken_bridge.diff(3, 7).added) == (1, 1)
    assert [item.kind for item in broken_bridge.diff().items] == ["tower"]
    page = broken_bridge.diff(4, limit=2)
    assert page.items + broken_bridge.diff(4, start=int(page.next)).items == diff.items


def test_the_picture_marks_what_came_and_went_where_it_was(meadow):
    well = make(meadow, "well", [-50, 0])
    fork = meadow.fork("Other")
    remove(fork, well)
    make(fork, "house", [50, 0])

    pixels = np.asarray(Image.open(BytesIO(meadow.diff_picture(other=fork, x=0, y=0, span=200, size=300))), int)[60:]
    columns = [np.nonzero(np.abs(pixels - color).sum(axis=2) < 30)[1].mean() for color in (RED, GREEN)]
    assert columns == pytest.approx([75, 225], abs=4)
    assert Image.open(BytesIO(meadow.diff_picture(other=fork, layout="side_by_side", size=64))).size == (128, 64)


def test_who_broke_the_bridge(broken_bridge):
    for asked in ("old bridge", "the bridge"):
        blame = broken_bridge.blame(asked)
        assert not blame.exists
        assert [(each.version, each.author) for each in blame.items] == [(7, "bo"), (5, "bo"), (4, "ana")]
    assert "by bo" in blame.message
    assert "Removed Old Bridge" in blame.message
    assert broken_bridge.blame("Old Bridge", version=6).attributes.items() >= {"color": 5, "path": 4}.items()

    place = broken_bridge.blame((60, 0))
    assert [each.version for each in place.items] == [7, 5, 4, 3]
    assert [each.kind for each in place.standing] == ["river"]
    assert broken_bridge.blame("-500, 0").items == []
    with pytest.raises(NotFoundError):
        broken_bridge.blame("Atlantis")


def test_blame_gives_the_command_its_decision_and_its_model(meadow, scripted_model):
    tower = meadow.say("build a tower here", cursor=(10, 10), author="ana").created[0]
    (touch,) = meadow.blame(tower).items
    assert (touch.text, touch.author, touch.context["cursor"]) == ("build a tower here", "ana", [10, 10])
    assert touch.decision["meaning"]["actions"][0]["verb"] == "create"
    assert touch.model.startswith("embedded/")


def test_generated_things_are_blamed_on_what_made_or_displaced_them(meadow):
    make(meadow, "lamp", [-400, 0])
    forest = make(meadow, "forest", [0, 0], radius=40)
    felled, painted, *_, buried = sorted(meadow.objects((-25, -25, 25, 25), "tree"), key=lambda tree: tree.at)
    remove(meadow, felled.id)
    change(meadow, painted.id, color="gold")
    make(meadow, "house", list(buried.at))
    make(meadow, "lamp", [400, 0])

    found = {tree.id: meadow.blame(tree.id) for tree in (felled, painted, buried)}
    assert [[each.version for each in blame.items] for blame in found.values()] == [[3, 2], [4, 2], [5, 2]]
    assert [(blame.generated, blame.exists) for blame in found.values()] == [(True, False), (True, True), (True, False)]
    assert 3 in [each.version for each in meadow.blame(felled.at, radius=0.5).items]
    assert [(item.change, item.id) for item in meadow.diff(2, 4).items] == [
        ("removed", felled.id),
        ("changed", painted.id),
    ]
    assert meadow.blame(forest).generated is False


def test_the_feed_names_every_tile_that_changed_and_waits_for_news(meadow):
    tower = make(meadow, "tower", [64, 64])
    tiles = [(tx, 0) for tx in range(5)]
    held = {tile: meadow.tile(*tile).digest for tile in tiles}
    change(meadow, tower, at=[448, 64])

    feed = meadow.changes(1)
    assert set(feed.tiles) == {tile for tile in tiles if meadow.tile(*tile).digest != held[tile]} == {(0, 0), (3, 0)}
    assert (feed.version, feed.changed, feed.more) == (2, [tower], False)
    assert meadow.changes(1, bbox=(300, 0, 9000, 99)).tiles == [(3, 0)]
    assert meadow.changes(2).tiles == []

    threading.Timer(0.05, remove, (meadow, tower)).start()
    assert meadow.changes(2, wait_s=60).removed == [tower]


def test_every_sort_of_generated_thing_can_be_blamed_by_its_id(studio):
    world = studio.create("Vale", seed=3)
    one_of_each = {item.kind: item.id for item in world.objects((-128, -128, 128, 128))}
    assert {"river", "tree"} <= one_of_each.keys()
    assert all(world.blame(each).generated for each in one_of_each.values())
    world.edit({"op": "remove", "id": one_of_each["tree"]})
    assert [touch.version for touch in world.blame(one_of_each["tree"]).items] == [1]
