import numpy as np

from worldwright.simulation.plots import NO_WAY, Plot, steps_apart
from worldwright.simulation.simulation import TURN_TICKS


def test_the_aimed_search_finds_a_shortest_way_whenever_there_is_one():
    rng, found = np.random.default_rng(0), set()
    for _ in range(200):
        plot = Plot(-7, 20, rng.random((12, 16)) > 0.3)
        start, end = map(plot.cell, rng.choice(np.flatnonzero(plot.open), 2))
        way, shortest = plot.way_between(start, end), plot.steps_from(start)[plot.index(end)]

        assert (NO_WAY if way is None else len(way)) == shortest
        for before, cell in zip((start, *(way or ())), way or (), strict=False):
            assert steps_apart(before, cell) == 1 and plot.open[plot.index(cell)]
        found.add(way is None)
    assert found == {True, False}


def test_a_crowd_with_far_goals_is_all_on_its_way_within_a_turn(stage):
    orders = [((3 * n, 0), {"order": {"action": "go_to", "at": (3 * n, 250)}}) for n in range(40)]
    stage.world.edit(*({"op": "create", "kind": "dog", "at": at, "attributes": its} for at, its in orders))

    stage.step(TURN_TICKS)

    assert [dog.at[1] >= 1 for dog in stage.everyone().values()] == [True] * 40
