from collections import defaultdict

import numpy as np

from benchmarks.engine_steps import judge
from logic_engine.recorder import write_recording
from logic_engine.recording import Recording
from logic_engine.state import cells_of
from logic_engine.training.report import Score
from logic_engine.world import TileMap, is_passable, load_engine
from logic_engine.world.drills import Drills
from logic_engine.world.grounds import HELD_OUT_SEEDS, make_grounds
from logic_engine.world.recordings import episode
from logic_engine.world.schema import Ground, Structure
from logic_engine.world.slots import CREATURE, RECORD_SCHEMA
from logic_engine.world.teacher import Teacher
from tests.compiler.making import create


def test_the_map_is_passable_where_the_ground_is_walkable_also_far_away(meadow):
    far = -9_999_872  # a corner of four tiles
    meadow.edit(
        create("river", path=[(far, far - 60), (far, far + 60)], width=8),
        create("bridge", path=[(far - 12, far), (far + 12, far)]),
        create("wall", path=[(far + 20, far - 30), (far + 20, far + 30)]),
        create("gate", (far + 20, far + 10), heading=90),
        create("river", path=[(far - 60, far - 25), (far - 20, far - 25)], depth=0.5),
        create("pit", (far - 20, far + 20), radius=4, depth=8),
    )
    terrain, cells = TileMap.of_tiles(meadow.land().tile), cells_of((64, 64)) + far - 32
    layers = terrain.read(cells)

    walkable = [ground.walkable for ground in meadow.ground([tuple(point) for point in (cells + 0.5).tolist()])]
    assert is_passable(layers).tolist() == walkable
    assert set(layers[:, 0]) == set(Ground)
    assert terrain.read(np.array([(0, 0), (0, 20), (20, 0), (20, 10)]) + far).tolist() == [
        [Ground.DEEP, Structure.DECK],
        [Ground.DEEP, Structure.NONE],
        [Ground.DRY, Structure.SOLID],
        [Ground.DRY, Structure.GATE],
    ]


def test_the_shipped_network_follows_the_rules_in_crowded_drills_on_an_unseen_world():
    drills, scores = Drills(make_grounds(HELD_OUT_SEEDS), np.random.default_rng(1)), defaultdict(Score)
    judge(load_engine().core, iter(drills.lesson, None), 20_000, scores)
    assert min(score.records for score in scores.values()) > 500
    assert min(score.share for score in scores.values()) >= 0.999


def test_deaths_and_spent_missiles_leave_no_ties_to_log():
    before, actions, after = Drills(make_grounds(HELD_OUT_SEEDS), np.random.default_rng(2)).lesson()
    assert len(after) < len(before) - 50
    assert load_engine().core.step(before, actions).ties == ()


def test_a_recording_of_play_reads_back_as_steps_of_the_rules(tmp_path):
    write_recording(tmp_path / "play.jsonl", RECORD_SCHEMA, [episode(seed=0, creatures=300, ticks=12)])
    lessons = [lesson for _, lesson in Recording(tmp_path / "play.jsonl").transitions()]
    assert len(lessons) == 11
    assert any((lesson.before.kinds != CREATURE).any() for lesson in lessons)
    for before, actions, after in lessons:
        ruled = Teacher().step(before, actions).state
        rows = {entity: row for row, entity in enumerate(after.ids.tolist())}
        same = after.take(np.array([rows[entity] for entity in ruled.ids.tolist()]))
        assert np.array_equal(same.xy, ruled.xy)
        assert np.array_equal(same.fields[ruled.kinds == CREATURE, :-1], ruled.fields[ruled.kinds == CREATURE, :-1])
