import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import event, text

from world_record.errors import StorageError
from world_record.features import Change
from world_record.store.log import Cause, Step
from world_record.store.store import Store
from world_record.store.tables import metadata


def test_the_revisions_build_the_schema_that_the_code_expects(store):
    import_module("worldwright.access.tables")
    with store.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_several_processes_may_open_a_new_database_at_once(database_url):
    def count_worlds(_):
        with closing(Store(database_url)) as store:
            return len(store.worlds())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count_worlds, range(4))) == [0] * 4


def test_a_database_from_a_newer_release_is_refused(store, database_url):
    with store.database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    with pytest.raises(StorageError, match="newer release"):
        Store(database_url)


def test_a_refused_file_keeps_every_byte(tmp_path):
    newer, notes = tmp_path / "newer.db", tmp_path / "notes.txt"
    with closing(sqlite3.connect(newer)) as connection:
        connection.executescript("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9')")
    notes.write_text("These are my notes, and no database at all.\n" * 9)

    for file, cause in ((newer, "newer release"), (notes, "not a database")):
        before = file.read_bytes()
        with pytest.raises(StorageError, match=cause):
            Store(file)
        assert file.read_bytes() == before


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    with pytest.raises(StorageError, match="cannot be used") as raised:
        Store(f"postgresql://ana:hunter2@/worlds?host={tmp_path}")
    assert "hunter2" not in str(raised.value)


def scatter(world, count):
    """Along the axes, where an index on x or on y alone would have to pass over them."""
    places = [(0, 2000 + n) if n % 2 else (2000 + n, 0) for n in range(count)]
    world.edit(*({"op": "create", "kind": "rock", "at": at} for at in places))


def wear(world, thing, count):
    """To and fro over a tile's edge, in one commit."""
    state = world.at().get(thing)
    states = [state.model_copy(update={"at": (20 + n % 2 * 200, n % 7)}) for n in range(count)]
    steps = [Step("edit", Cause(text="move"), [Change(*pair)]) for pair in pairwise([state, *states, state])]
    world.store.commit(world.row, steps, {})


@pytest.mark.parametrize("past", ["elsewhere", "of one object"])
def test_a_tile_an_edit_and_an_undo_cost_the_same_after_many_edits(sketch, past):
    instructions = [0]

    def count():
        instructions[0] += 1

    event.listen(sketch.store.database.engine, "checkout", lambda raw, *_: raw.set_progress_handler(count, 1))
    tower = sketch.create(name="Old Watch")

    def cost(edits):
        scatter(sketch, edits) if past == "elsewhere" else wear(sketch, tower, edits)
        start = instructions[0]
        for world in (sketch.fork(), sketch):
            now = world.at()
            assert world.near((0, 0)) == [tower]
            assert len(now.objects(named=True) + now.objects(kinds=["tower"]) + now.objects(limit=1)) == 3
            assert now.intents() == now.children(tower) == []
            assert world.at(1).get(tower).name == "Old Watch"
            assert world.store.designer_position(world.row, world.row.version) is None
            assert len(world.store.history(world.row, 1, 2)) == 2
            now.load([tower])
            world.update(tower, at=(1, 1))
            world.revert("undo")
        return instructions[0] - start

    few = cost(10)
    assert cost(300) < 1.2 * few


def test_the_record_grows_by_under_a_kilobyte_an_edit(sketch):
    def size():
        with sketch.store.database.reading() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        return Path(sketch.store.database.url.database).stat().st_size

    empty = size()
    for n in range(300):
        sketch.create("house", (n * 37.5, n * -11.25), attributes={"color": "red", "heading": 90})
    assert (size() - empty) / 300 < 1000
