from dataclasses import replace

import numpy as np

from logic_engine.selector import select
from logic_engine.state import GridMap, State, Step

BODY, COIN = range(2)
APART = np.array([[True, False], [False, False]])


def selected(*entities):
    """Each is (id, kind, x before, x proposed), in a corridor of six cells."""
    ids, kinds, before, after = np.array(entities).T
    on_row = np.zeros_like(ids)
    state = State(ids, kinds, np.column_stack([before, on_row]), on_row[:, None], GridMap(np.zeros((1, 1, 6))))
    step = select(state, Step(replace(state, xy=np.column_stack([after, on_row]))), APART)
    return step.state.xy[:, 0].tolist(), step.overruled


def test_legal_moves_swaps_and_sharing_with_a_coin_are_left_alone():
    assert selected((1, BODY, 0, 1), (2, BODY, 1, 0), (3, BODY, 3, 4), (4, COIN, 4, 4)) == ([1, 0, 4, 4], 0)


def test_the_lowest_id_gets_a_contested_cell():
    assert selected((8, BODY, 0, 1), (3, BODY, 2, 1)) == ([0, 1], 1)


def test_one_who_is_sent_back_from_the_edge_holds_up_the_queue_behind():
    assert selected((1, BODY, 3, 4), (2, BODY, 4, 5), (3, BODY, 5, 6)) == ([3, 4, 5], 3)
