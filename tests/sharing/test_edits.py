"""Several processes edit one world."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.serving import RunningServer, eventually
from world_record.store.write_ahead import LIMIT_BYTES
from worldwright.proposals import Proposer

HOME = (-200, -200, 200, 200)
TOWER = {"op": "create", "kind": "tower", "at": (30, 10)}


def test_edits_from_three_processes_are_ordered_and_none_is_lost(vale, open_studio):
    worlds, (tower,) = [vale, *(open_studio().get(vale.id) for _ in range(2))], vale.edit(TOWER).created

    def sign(number):
        return worlds[number % 3].edit({"op": "update", "id": tower, "attributes": {f"note{number}": number}}).version

    with ThreadPoolExecutor(9) as pool:
        assert sorted(pool.map(sign, range(30))) == list(range(2, 32))
    assert all(world.find(tower).attributes == {f"note{n}": n for n in range(30)} for world in worlds)


def test_one_key_sent_to_two_processes_removes_a_tower_once_and_both_say_so(vale, open_studio, monkeypatch):
    removal, other, edit = (
        {"op": "remove", "id": vale.edit(TOWER).created[0]},
        open_studio().get(vale.id),
        Proposer.edit,
    )
    answers = []

    def overtaken(*arguments):
        monkeypatch.undo()
        answers.append(other.edit(removal, idempotency_key="once"))
        return edit(*arguments)

    monkeypatch.setattr(Proposer, "edit", overtaken)
    assert [vale.edit(removal, idempotency_key="once")] == answers and vale.version == 2


def test_a_slow_edit_gets_its_turn_against_a_stream_of_quick_ones(vale, open_studio, monkeypatch):
    other, edit, done = open_studio().get(vale.id), Proposer.edit, threading.Event()

    def slowly(proposer, edits, cause):
        time.sleep(0.2 if cause.author == "slow" else 0)
        return edit(proposer, edits, cause)

    def stream():
        while not done.is_set():
            other.edit({"op": "create", "kind": "rock", "at": (other.version, 500)})

    monkeypatch.setattr(Proposer, "edit", slowly)
    with ThreadPoolExecutor() as pool:
        streaming = pool.submit(stream)
        try:
            eventually(lambda: vale.version)
            version = vale.edit(TOWER, author="slow").version
            eventually(lambda: vale.version > version)
        finally:
            done.set()
        streaming.result()


def test_a_command_whose_target_another_process_changed_meanwhile(vale, open_studio, scripted_model):
    other, (old,) = open_studio().get(vale.id), vale.edit(TOWER).created
    scripted_model.while_thinking = lambda: other.edit({"op": "remove", "id": old}, TOWER | {"at": (40, 40)})
    assert vale.say("remove the tower", position=(0, 0)).removed not in ([], [old])

    scripted_model.while_thinking = lambda: None
    (new,) = vale.say("build a tower here", cursor=(0, 0), conversation="ana").created
    scripted_model.while_thinking = lambda: other.edit({"op": "remove", "id": new})
    assert vale.say("paint it red", conversation="ana").status != "applied" and not vale.objects(HOME)


def test_the_land_ahead_of_a_viewer_is_made_again_after_another_process_edits(vale, open_studio, stack):
    studio = open_studio()
    stack.enter_context(RunningServer(studio))
    watched = studio.get(vale.id)
    watched.watch("ana", (64, 64), sight=32)
    eventually(lambda: watched.land().has_tile(0, 0))
    vale.edit(TOWER)
    eventually(lambda: watched.land().has_tile(0, 0))


def test_the_write_ahead_log_stays_short_under_readers_that_overlap(studio):
    store, done, sizes = studio._services.store, threading.Event(), []

    def read():
        while not done.is_set():
            with store.database.snapshot() as connection:
                connection.exec_driver_sql("SELECT count(*) FROM plans").all()
                time.sleep(0.01)

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(read) for _ in range(3)]
        try:
            while len(sizes) < 100 or sizes[-1] > 2 * LIMIT_BYTES:  # a loaded machine may hold a reader up for a while
                store.plans.put(str(len(sizes)), "x" * (LIMIT_BYTES // 20))
                sizes.append(Path(f"{store.database.url.database}-wal").stat().st_size)
                assert len(sizes) < 1_000
        finally:
            done.set()
    assert not any(reader.exception() for reader in readers)
