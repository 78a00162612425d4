"""Backups are taken and restored while servers go on."""

import itertools
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from typer.testing import CliRunner

from api.cli import app
from tests.serving import eventually
from world_record.errors import ConflictError, InputError
from world_record.store.backups import back_up, restore

HOME = (-200, -200, 200, 200)
PATROL = {"op": "create", "kind": "guard", "at": [5, 6], "attributes": {"order": {"action": "patrol"}}}


def rocks(number):
    return [{"op": "create", "kind": "rock", "at": (number / 10, y)} for y in (50, 60)]


def test_a_backup_taken_amid_writes_is_one_whole_moment(serve, database_url, open_studio, tmp_path):
    (_, world), done = serve(), threading.Event()

    def write():
        for number in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
            world.edit(*rocks(number))

    def after_another_edit(*_):
        version = world.version
        eventually(lambda: world.version > version)

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        try:
            after_another_edit()
            assert back_up(database_url, tmp_path / "backup.db", progress=after_another_edit) == 1
        finally:
            done.set()
        writing.result()

    assert (tmp_path / "backup.db").stat().st_mode & 0o077 == 0
    copy = open_studio(tmp_path / "backup.db").open("Vale")
    assert 0 < copy.version < world.version and len(copy.objects(HOME)) == 2 * copy.version == 2 * len(
        [*copy.history()]
    )


def test_a_restore_under_a_running_server_takes_everyone_back(serve, vale, stack, database_url, open_studio, tmp_path):
    _, world = serve()
    world.edit(PATROL, idempotency_key="guard")
    world.step(40)
    vale.fork("Draft")
    then, digest, log = world.objects(HOME), vale.tile(0, 0).digest, list(vale.history())
    command = CliRunner().invoke(app, ["backup", str(tmp_path / "backup.db"), "--db", database_url])
    assert "Backed up 2 worlds" in command.output
    watcher = stack.enter_context(world.spectate())
    world.edit(*rocks(1))
    world.step(40)
    watcher.wait(lambda view: view.tick == 80 and view.objects)

    with pytest.raises(ConflictError, match="--replace"):
        restore(database_url, tmp_path / "backup.db")
    command = CliRunner().invoke(app, ["restore", str(tmp_path / "backup.db"), "--replace", "--db", database_url])

    assert "Restored 2 worlds" in command.output
    assert (world.version, world.tick, world.objects(HOME)) == (1, 40, then)
    assert (vale.tile(0, 0).digest, list(vale.history())) == (digest, log)
    assert world.edit(PATROL, idempotency_key="guard").version == 1
    (well,) = world.edit({"op": "create", "kind": "well", "at": [9, 9]}).created
    assert watcher.wait(lambda view: well in view.objects).objects.keys() == {well}
    assert world.step(5).tick == 45 and vale.fork().undo().removed == [well] and open_studio().open("Draft").tick == 40


def test_one_designers_file_moves_into_a_studios_database(database_url, open_studio, tmp_path):
    lone = open_studio(tmp_path / "lone.db")
    lone.add_kinds("obelisk: {family: placed, width: 2, length: 2, height: 9}")
    (obelisk,) = lone.create("Dale", preset="blank").edit({"op": "create", "kind": "obelisk", "at": [0, 0]}).created

    assert restore(database_url, tmp_path / "lone.db") == 1
    moved = open_studio()
    assert moved.open("Dale").find(obelisk).kind == "obelisk" and moved.create("Next").version == 0


def test_bad_backups_are_refused_and_change_nothing(meadow, sqlite_url, tmp_path):
    meadow.edit(*rocks(1))
    good, bad = tmp_path / "good.db", tmp_path / "bad.db"
    back_up(sqlite_url, good)
    whole = good.read_bytes()
    for content in (b"", b"worlds", whole[: len(whole) // 2], whole[:20_000] + b"\xff" * 9_000 + whole[29_000:]):
        bad.write_bytes(content)
        with pytest.raises(InputError, match=r"not a whole backup|damaged"):
            restore(sqlite_url, bad, replace=True)
    with closing(sqlite3.connect(good)) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match=r"good\.db is from a newer release"):
        restore(sqlite_url, good, replace=True)
    with pytest.raises(InputError, match="the database itself"):
        back_up(sqlite_url, tmp_path / "worlds.db", replace=True)
    with pytest.raises(ConflictError, match="there already"):
        back_up(sqlite_url, good)
    assert len(meadow.objects(HOME)) == 2 and not list(tmp_path.glob(".*"))
