"""Short runs of a fixed number of steps. The benchmarks say how far five minutes go."""

import json
import random
import sys

import numpy as np
import pytest

from api.cli import main
from benchmarks.engine_games import score
from examples.games import record
from logic_engine.heads import GONE
from logic_engine.learned import WEIGHTS_FILE, LearnedEngine
from logic_engine.lessons import read_lessons
from logic_engine.recording import Recording
from logic_engine.state import Tie
from logic_engine.training import TrainingPlan, train
from tests.logic_engine.robots import HEADER, SCHEMA, robot, tick
from world_record.errors import InputError


def learn(path, steps, **settings):
    recording = Recording(path)
    lessons, held_out = read_lessons(recording, seed=0, deadline=np.inf)
    plan = TrainingPlan(steps=steps, width=32, **settings)
    return train(recording.schema, lessons, path.parent / "engine", plan, held_out)


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["worldwright", "engine", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return (ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def snake(tmp_path_factory):
    """A folder with a trained `engine`, and `unseen.jsonl`."""
    folder = tmp_path_factory.mktemp("snake")
    record("snake", folder / "lessons.jsonl", ticks=1_500, seed=0)
    record("snake", folder / "unseen.jsonl", ticks=200, seed=1)
    learn(folder / "lessons.jsonl", steps=240)
    return folder


@pytest.fixture
def moment(snake):
    line = list(Recording(snake / "unseen.jsonl"))[30]
    return LearnedEngine.load(snake / "engine"), line.state, line.actions


def test_predict_prints_the_next_line_of_unseen_play_and_nothing_else(snake, run):
    status, printed, _ = run("predict", snake / "engine", snake / "unseen.jsonl")
    _, *lines = map(json.loads, (snake / "unseen.jsonl").read_text().splitlines())
    predictions = list(map(json.loads, printed.splitlines()))
    assert status == 0
    assert [(line["episode"], line["tick"] + 1) for line in lines] == [(p["episode"], p["tick"]) for p in predictions]
    assert score(lines, predictions)["that changed"].share > 0.97


@pytest.mark.parametrize("game", ["forage", "convoy", "hunt"])
def test_edges_jumps_wraps_and_changes_of_kind_are_learned(tmp_path, game):
    record(f"benchmarks.games.{game}", tmp_path / "game.jsonl", ticks=1_500, seed=0)
    assert learn(tmp_path / "game.jsonl", steps=240).changed_entities.share > 0.93


def test_a_game_of_cells_and_an_outside_input_stays_learned_long_after_it_is_mastered(write):
    rng, lines = random.Random(0), []
    for episode in range(100):
        row = rng.choices([0, 1], k=12)
        for number in range(4):
            wind = rng.choice(["east", "west"])
            lines.append(tick(number, episode=episode, map={"sand": [row]}, entities=[], inputs={"wind": wind}))
            row = [0, *row[:-1]] if wind == "east" else [*row[1:], 0]
    schema = {"map": {"sand": ["bare", "dune"]}, "inputs": {"wind": ["east", "west"]}, "window": 1}
    report = learn(write({"schema": schema}, *lines), steps=400)
    assert report.cells.right == report.cells.records > 200


def test_a_record_depends_on_its_window_alone(moment):
    engine, state, actions = moment
    together = engine.propose(state, actions).state
    for row in range(len(state)):
        near = np.abs(state.xy - state.xy[row]).max(axis=1) <= engine.schema.window
        alone = engine.propose(state.take(near), actions[near]).state
        one, other = (after.take(after.ids == state.ids[row]) for after in (alone, together))
        assert (one.xy.tolist(), one.fields.tolist()) == (other.xy.tolist(), other.fields.tolist())


def test_a_near_tie_is_reported_and_a_logged_one_is_obeyed(moment):
    engine, state, actions = moment
    weights = {name: tensor.clone() for name, tensor in engine.weights.items()}
    weights["heads.weight"][:2] = weights["heads.bias"][:2] = 0  # staying and going are now equally likely
    torn, first = LearnedEngine(engine.blueprint, engine.tokenizer.vocabulary, weights), int(state.ids[0])
    assert Tie((first,), GONE, 0) in torn.step(state, actions).ties
    assert torn.digest != engine.digest
    replayed = torn.step(state, actions, [Tie((first,), GONE, 1)])
    assert replayed.state.ids.tolist() == state.ids[1:].tolist()


def test_an_empty_world_stays_empty(moment):
    engine, state, actions = moment
    assert not len(engine.step(state.take(np.arange(0)), actions[:0]).state)


def test_a_run_repeats_from_its_seed_and_resumes_only_the_same_game(write, tmp_path):
    lines = [tick(n, entities=[robot(battery=9 - n)]) for n in range(10)]
    digests = []
    for resume in (False, False, True):
        learn(write(HEADER, *lines), steps=2, resume=resume)
        digests.append(LearnedEngine.load(tmp_path / "engine").digest)
    assert digests[0] == digests[1] != digests[2]
    with pytest.raises(InputError, match="another schema"):
        learn(write({"schema": SCHEMA | {"window": 1}}, *lines), steps=2, resume=True)


def test_train_ends_with_a_held_out_report(run, tmp_path):
    record("benchmarks.games.bombs", tmp_path / "game.jsonl", ticks=400, seed=0)
    status, printed, _ = run("train", tmp_path / "game.jsonl", "--out", tmp_path / "engine", "--minutes", "0.01")
    assert status == 0 and "held-out records" in printed
    assert json.loads((tmp_path / "engine" / "report.json").read_text())["entities"]["records"] > 0


def test_the_command_line_names_what_is_wrong_and_predicts_nothing(run, snake, write, tmp_path):
    header, first, *_ = (snake / "unseen.jsonl").read_text().splitlines()
    (tmp_path / WEIGHTS_FILE).write_text("not weights")
    for arguments, cause in [
        (("predict", snake / "engine", write(header, first, "{", name="cut.jsonl")), "cut.jsonl, line 3"),
        (("predict", snake / "engine", write(HEADER, tick())), "line 1: the schema differs"),
        (("predict", snake, snake / "unseen.jsonl"), "has no engine.safetensors"),
        (("predict", tmp_path, snake / "unseen.jsonl"), "is damaged"),
        (("train", write(HEADER, tick()), "--out", tmp_path), "nothing to learn from"),
        (("train", tmp_path / "absent.jsonl", "--out", tmp_path), "absent.jsonl"),
        (("train", snake / "unseen.jsonl", "--out", tmp_path, "--minutes", "0"), "more than 0"),
    ]:
        status, printed, remarks = run(*arguments)
        assert (status, printed) == (1, "") and cause in remarks
