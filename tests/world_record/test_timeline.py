import pytest

from world_record.creatures import Report
from world_record.store.log import Cause
from world_record.store.store import StaleError
from world_record.store.tenure import Claim
from world_record.store.timeline import Checkpoint, Passage, Run


def live(scribe, ticks, *, inputs=None, kept=False):
    """Stores some ticks, with a checkpoint and a report at their end."""
    first, last = scribe.row.tick, scribe.row.tick + ticks
    run = Run(first, last, scribe.row.version, "learned:1", inputs)
    checkpoint = Checkpoint(last, "learned:1", f"{scribe.id} at {last}".encode(), kept)
    report = Report(tick=last, creature="mira", status="arrived", message=scribe.id)
    scribe.store.pass_time(
        scribe.id,
        Passage(first, last, [run], *([[checkpoint], [report]] if ticks else [])),
        Claim(scribe.row.tenure.passages),
    )


def runs(scribe):
    return [(run.first, run.last, run.inputs) for run in scribe.store.timeline.runs(scribe.row, 0, scribe.row.tick)]


def fork_at(scribe, tick):
    return type(scribe)(scribe.store, scribe.store.fork(scribe.row, "fork", tick=tick))


def test_small_steps_take_the_room_of_one_and_only_kept_checkpoints_stay(vale):
    for step in range(6):
        live(vale, 1, kept=step == 2)
    live(vale, 4, inputs=b"\x00\xff")

    assert runs(vale) == [(0, 6, None), (6, 10, b"\x00\xff")]
    found = [vale.store.timeline.checkpoint(vale.row, tick) for tick in (2, 9, 10)]
    assert [checkpoint and checkpoint.tick for checkpoint in found] == [None, 3, 10]


def test_ticks_that_another_writer_has_run_are_refused(vale):
    live(vale, 5)

    with pytest.raises(StaleError, match="from tick 0 to 5"):
        vale.store.pass_time(vale.id, Passage(0, 3, [Run(0, 3, 0, "")]), Claim(vale.row.tenure.passages))
    assert runs(vale) == [(0, 5, None)]


def test_a_fork_has_its_parents_past_and_none_of_its_future(vale):
    live(vale, 10)
    live(vale, 0, inputs=b"ana joins")
    fork = fork_at(vale, 10)
    live(vale, 0, inputs=b"ben joins")
    live(vale, 10)
    live(fork, 5)
    grandchild, timeline = fork_at(fork, 12), vale.store.timeline

    assert runs(grandchild) == [(0, 10, None), (10, 10, b"ana joins"), (10, 12, None)]
    assert runs(fork_at(fork, 4)) == [(0, 4, None)]
    assert timeline.checkpoint(grandchild.row, 12).body == f"{vale.id} at 10".encode()
    reports = timeline.reports(fork.row, since=1, creature="mira", limit=9)
    assert [(report.tick, report.message) for _, report in reports] == [(10, vale.id), (15, fork.id)]
    assert timeline.reports(fork.row, after_key=reports[0][0], limit=1) == reports[1:2]


def test_each_tick_has_its_version_and_each_version_its_tick(vale):
    for ticks in (0, 10, 0, 5):
        vale.create(at=(vale.row.version, 0))
        live(vale, ticks)
    moment = vale.store.timeline.moment

    assert [moment(vale.row, None, tick) for tick in (0, 9, 10, None)] == [(2, 0), (2, 9), (4, 10), (4, 15)]
    assert [moment(vale.row, version, None) for version in (0, 3, 4)] == [(0, 0), (3, 10), (4, 15)]


def test_the_designer_is_where_they_last_spoke_from(vale):
    for x, context in enumerate(({"position": [3.5, -2]}, {"cursor": [9, 9]}, None)):
        step, _ = vale.step({"op": "create", "kind": "well", "at": (x, 0)})
        vale.store.commit(vale.row, [step._replace(cause=Cause(text="said", context=context))], {})

    assert [vale.store.designer_position(vale.row, version) for version in (0, 3)] == [None, (3.5, -2)]
