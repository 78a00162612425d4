"""The quick forms of benchmarks/trust, with real server processes."""

import sys
from contextlib import closing

import pytest

from benchmarks.trust import crashes, editors, faults, fuzz, machine
from benchmarks.trust.servers import Line, Server
from tests.live.network import Wire
from tests.serving import eventually
from world_record.store.write_ahead import LIMIT_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they fork servers, and limit another process's files")


def test_kills_during_writes_lose_nothing_and_leave_nothing_by_halves(database_url):
    tally = crashes.besiege(database_url, kills=2)
    assert tally.acknowledged and tally.faults == []


def test_editors_on_two_servers_lose_no_update(database_url):
    with Server(database_url) as first, Server(database_url) as second:
        deeds = editors.DEEDS | {"say": 0}
        shift = editors.work_a_shift(database_url, (first.port, second.port), 8, 1.5, 0, deeds, preset="blank")
    assert shift.versions and shift.faults == [] and max(shift.statuses) < 500 and shift.log_bytes < 8 * LIMIT_BYTES


def test_any_history_agrees_with_a_plain_model(database_url):
    assert machine.explore(database_url, examples=4, steps=40).total() > 40


@pytest.mark.parametrize("parser", fuzz.PARSERS)
def test_spoilt_inputs_are_read_or_refused_within_the_caps(parser):
    verdict = fuzz.fuzz(parser, cases=60)
    assert verdict.refused and list(verdict.faults) == []


def test_a_full_disk_is_named_and_mends(sqlite_url):
    finding = faults.full_disk(sqlite_url)
    assert (finding.error.status, finding.is_whole) == (503, True) and "full" in finding.error.body["detail"]


def test_a_database_restart_is_named_and_mends():
    finding = faults.database_restart("fsync=off")
    assert (finding.error.status, finding.is_whole) == (503, True) and "the database" in finding.error.body["detail"]


def test_a_hanging_model_is_named_and_mends(sqlite_url):
    finding = faults.hanging_model(sqlite_url, timeout_s=0.5)
    assert (finding.error.status, finding.is_whole) == (504, True) and "timed out" in finding.error.body["detail"]


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_killed_owners_game_goes_on_and_its_player_resumes_elsewhere(database_url, vale, stack):
    owner, heir = stack.enter_context(Server(database_url)), stack.enter_context(Server(database_url))
    ana = Wire(owner, vale.id)
    stack.callback(ana.socket.close)
    welcome, _ = ana.join(role="player", at=[0.5, 0.5])
    ana.send("act", action="move_e", seq=1)
    stack.enter_context(closing(Line(owner.port, vale.id))).post("/play")
    eventually(lambda: vale.find(welcome["avatar"]).at == (1.5, 0.5))
    owner.kill()
    stored = vale.tick

    eventually(lambda: vale.tick > stored)
    ana = Wire(heir, vale.id)
    stack.callback(ana.socket.close)
    assert ana.join(resume=welcome["viewer"])[0]["avatar"] == welcome["avatar"]
    ana.send("act", action="move_n", seq=2)
    eventually(lambda: vale.find(welcome["avatar"]).at == (1.5, 1.5))
