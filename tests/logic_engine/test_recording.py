import json

import numpy as np
import pytest

from logic_engine.lessons import read_lessons
from logic_engine.recorder import state_document
from logic_engine.recording import Recording
from logic_engine.state import NO_ACTION, OUTSIDE
from tests.logic_engine.robots import HEADER, MAP, SCHEMA, robot, tick
from world_record.errors import InputError


def test_a_line_is_written_back_as_it_was_read(write):
    entities = [robot(id="b", x=2, facing="w"), robot(id=7, battery=0)]
    recording = Recording(write(HEADER, tick(41, entities=entities, actions={"7": "s"})))
    (line,) = recording
    assert (line.tick, line.actions.tolist()) == (41, [NO_ACTION, 3])
    assert line.state.terrain.read(np.array([(2, 1), (1, 2), (4, 1)])).tolist() == [[0], [1], [OUTSIDE]]
    assert state_document(recording.schema, line.state, line.names) == {"map": MAP, "entities": entities}


def test_steps_join_the_lines_of_one_episode_and_match_entities_by_id(write):
    other_map = {"ground": [[0, 0], [0, 0]]}
    path = write(
        HEADER,
        tick(entities=[robot(id=5), robot(id=9, x=2)], actions={}),
        tick(episode="other", map=other_map),
        tick(1, map=None, entities=[robot(id=2), robot(id=9, battery=3)], actions={}),
    )
    ((_, lesson),) = Recording(path).transitions()
    assert lesson.rows_after().tolist() == [-1, 1]
    assert lesson.after.terrain.size == (4, 3)


def test_a_gap_in_the_ticks_is_left_out_with_a_warning(write):
    recording = Recording(write(HEADER, tick(0), tick(1), tick(5), tick(6)))
    assert [line.tick for line, _ in recording.transitions()] == [1, 6]
    assert list(recording.warnings.values()) == [4]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_are_read(tmp_path, encoding):
    text = "\r\n\r\n".join(map(json.dumps, [HEADER, tick(entities=[robot(x=2.0)])]))
    (tmp_path / "game.jsonl").write_bytes(text.encode(encoding))
    assert [(line.number, line.state.xy.tolist()) for line in Recording(tmp_path / "game.jsonl")] == [(3, [[2, 1]])]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"episode": 0, "tick": 1, "entit', "not one whole JSON object"),
        ([tick()], "expected a JSON object"),
        (tick("one"), "`tick` must be a whole number"),
        (tick(1, entities=None), "`entities` must be a list"),
        (tick(1, entities=[robot(kind="cat")]), 'entity 1: `kind` is "cat"'),
        (tick(1, entities=[robot(battery=10)]), "`battery` is 10, outside its range of 0 to 9"),
        (tick(1, entities=[robot(facing="up")]), '`facing` is "up", which is not one of'),
        (tick(1, entities=[{"id": 1, "kind": "robot", "x": 1, "y": 1}]), "`facing` is missing"),
        (tick(1, entities=[robot(x=4)]), r"\(4, 1\) is outside the map"),
        (tick(1, entities=[robot(), robot(id="1")]), "two entities have the id 1"),
        (tick(1, actions={"1": "fly"}), '`action` is "fly"'),
        (tick(1, map={"ground": [[0, 0], [0]]}), "differ in length"),
        (tick(1, map={"ground": [[0, 0], [0, 2]]}), r"has 2 at \(1, 1\)"),
        (tick(1, map={"roof": [[0]]}), 'no map layer "roof"'),
    ],
)
def test_a_fault_is_named_with_its_line(write, line, cause):
    with pytest.raises(InputError, match=f"game.jsonl, line 3: .*{cause}"):
        list(Recording(write(HEADER, tick(), line)))


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        (tick(), "starts with"),
        ({"schema": SCHEMA | {"window": -1}}, "window"),
        ({"schema": SCHEMA | {"kinds": {"robot": {"battery": {"min": 9, "max": 0}}}}}, "min 9 is above max 0"),
        ({"schema": SCHEMA | {"kinds": {"robot": {"x": ["near", "far"]}}}}, "field named 'x'"),
        ({"schema": SCHEMA | {"actions": ["n", "n"]}}, "listed twice"),
    ],
)
def test_a_bad_schema_is_refused(write, header, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        Recording(write(header))


def test_whole_episodes_are_held_out(write):
    lines = [tick(n, episode=one, entities=[robot(battery=one % 10)]) for one in range(1, 31) for n in range(11)]
    lessons, held_out = read_lessons(Recording(write(HEADER, *lines)), seed=0, deadline=np.inf)
    assert (len(lessons), len(held_out)) == (280, 20)
    assert not {id(lesson.before) for lesson in held_out} & {id(lesson.before) for lesson in lessons}
    assert set(np.unique([lesson.before.fields[0, 1] for lesson in held_out], return_counts=True)[1]) <= {10, 20}
