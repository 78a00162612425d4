"""What a release stored opens whole, and can be worked on."""

import gzip

import pytest

from tests.released import keepsake
from worldwright import Studio


def as_far_as(then, now):
    """`now` without the fields that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def assert_whole(studio, worlds):
    assert as_far_as(worlds, {world.name: keepsake.contents(world) for world in studio.worlds()}) == worlds
    assert "watermill" in [kind.name for kind in studio.kinds()]
    assert [world.replay().divergence for world in studio.worlds()] == [None] * len(worlds)


@pytest.fixture
def database(release, tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((release / "worlds.db.gz").read_bytes()))
    return tmp_path / "old.db"


def test_the_database_opens_whole(database, frozen):
    with Studio(database) as studio:
        assert_whole(studio, frozen("contents.json")["worlds"])
        assert studio.acting_as(studio.access.authenticate(frozen("contents.json")["token"])).open("Vale").version


def test_the_archive_opens_whole(release, frozen, database_url):
    with Studio(database_url) as studio:
        studio.restore(release / "vale.wwa")
        assert_whole(studio, frozen("contents.json")["worlds"])


def test_work_goes_on_where_it_stopped_and_is_there_on_reopening(database, scripted_model):
    with Studio(database) as studio:
        world = studio.open("Vale")
        version, tick = world.version, world.tick

        assert world.edit(keepsake.KEYED_EDIT, idempotency_key=keepsake.KEY).version < version == world.version
        (tower,) = world.say("paint it red", conversation="ana").updated
        assert world.undo(author="Bo").created
        assert world.merge(studio.open("Vale, walled")).updated
        world.step(5)

    with Studio(database) as studio:
        world = studio.open("Vale")
        assert (world.version, world.tick) == (version + 3, tick + 5)
        assert (world.find(tower).name, world.find(tower).attributes["color"]) == ("Old Watch", "red")
        assert [each.name for each in world.objects(keepsake.BOX, "watermill")] == ["Fork Mill"]


def test_the_generator_makes_the_same_land(frozen, studio):
    for golden in frozen("tiles.json"):
        assert keepsake.golden_digests(studio, golden["recipe"]) == golden["digests"]
