import random

import numpy as np
import pytest

from examples.games import record
from logic_engine.motion import Board, find_board, find_jumps, find_wraps
from logic_engine.recording import Recording
from logic_engine.schema import ACTION
from logic_engine.survey import survey


@pytest.fixture
def surveyed(tmp_path):
    def surveyed(game):
        record(f"benchmarks.games.{game}", tmp_path / "game.jsonl", ticks=400, seed=0)
        recording = Recording(tmp_path / "game.jsonl")
        return survey(recording.schema, [lesson for _, lesson in recording.transitions()])

    return surveyed


def test_a_map_that_wraps_is_found_and_so_is_which_way_is_up(surveyed):
    found = surveyed("hunt")
    assert found.wraps == (True, True)
    assert len(found.moves) == 5
    assert found.roses[ACTION] == [(2, 1, 0, 3)]  # "down" is towards higher rows


def test_a_game_without_a_map_has_the_board_that_it_keeps_to(surveyed):
    found = surveyed("forage")
    assert (found.board, found.wraps) == (Board(corner=(0, 0), size=(8, 8)), (False, False))


def test_roaming_makes_no_board():
    assert find_board(np.random.default_rng(0).normal(0, 20, (20_000, 2)).astype(np.int64)) is None


def test_a_start_to_which_things_return_is_one_jump_rather_than_many_moves(surveyed):
    found = surveyed("convoy")
    assert (found.jumps, found.wraps) == ([(1, 1)], (False, False))
    assert np.abs(found.moves).max() == 1


def test_food_that_moves_at_random_neither_hides_a_wrap_nor_makes_a_jump():
    rng = random.Random(0)
    starts, ends = np.array([[(rng.randrange(10), rng.randrange(10)) for _ in range(500)] for _ in range(2)])
    starts[:10], ends[:10] = (9, 4), (0, 4)
    kinds = (np.arange(500) >= 10).astype(np.int64)
    assert find_wraps(kinds, ends - starts, np.array([10, 10]), window=1) == (True, False)
    assert find_jumps(kinds, ends - starts, ends, window=1) == []


def test_only_map_values_that_were_seen_to_change_make_records(surveyed):
    assert surveyed("bombs").changeable == [[2]]
