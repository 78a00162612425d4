import threading
from collections import Counter

import pytest

import worldwright
from worldwright.streaming.horizons import Viewer, regions_wanted, tiles_wanted
from worldwright.streaming.streamer import TILES_KEPT_BEHIND, Streamer

PATIENCE_S = 120
EASTWARD = Viewer(position=(64, 64), heading=90, speed=30, sight=0)


class Workshop:
    """Notes the tiles that a streamer asks for, and holds each until `go` is set."""

    def __init__(self):
        self.made, self.started, self.go = [], threading.Event(), threading.Event()
        self.released, self.edition = [], 0
        self.streamer = Streamer(compile_tile=self.make, plan_region=lambda *_: None, release=self.released.append)

    def make(self, world_id, tile):
        self.started.set()
        self.go.wait(PATIENCE_S)
        self.made.append(tile)
        if tile == (2, 0):
            raise RuntimeError("one bad tile must not stop the stream")
        return [(tile, self.edition), "a layout that all share"]

    def finish(self):
        self.go.set()
        assert self.streamer.settle(PATIENCE_S)


@pytest.fixture
def workshop():
    workshop = Workshop()
    yield workshop
    workshop.go.set()
    workshop.streamer.close()


def test_plans_run_far_ahead_and_tiles_just_ahead():
    assert set(tiles_wanted(EASTWARD)) == {(tx, 0) for tx in range(5)}
    assert {(4, 0), (3, -1)} <= set(regions_wanted(EASTWARD))
    assert min(rx for rx, _ in regions_wanted(EASTWARD)) == -1


def test_viewers_on_one_road_share_each_tile_nearest_first(workshop):
    for name in ("ana", "ben", "ana"):
        workshop.streamer.watch("vale", name, EASTWARD)
    workshop.finish()

    assert workshop.made == [(tx, 0) for tx in range(5)]
    assert [state.tiles_pending for state in workshop.streamer.viewers("vale")] == [[], []]


def test_a_turn_drops_the_work_for_the_old_course(workshop):
    workshop.streamer.watch("vale", "ana", EASTWARD)
    workshop.started.wait(PATIENCE_S)
    workshop.streamer.watch("vale", "ana", EASTWARD.model_copy(update={"heading": 0}))
    workshop.finish()

    assert workshop.made == [(0, ty) for ty in range(5)]


def test_an_edit_does_not_wait_for_a_tile_under_way_and_has_it_made_again(workshop):
    workshop.streamer.watch("vale", "ana", EASTWARD)
    workshop.started.wait(PATIENCE_S)

    with workshop.streamer.standing_back():
        workshop.streamer.refresh("vale", [(0, 0), (99, 99)])
    assert workshop.made == []
    workshop.finish()
    assert Counter(workshop.made) == {(0, 0): 2, (1, 0): 1, (2, 0): 1, (3, 0): 1, (4, 0): 1}


def test_what_lies_far_behind_is_released_unless_another_viewer_stands_there(workshop):
    workshop.streamer.watch("vale", "stays", Viewer(position=(64, 64), sight=0))
    for tx in range(3, TILES_KEPT_BEHIND + 6):
        workshop.streamer.watch("vale", "ana", Viewer(position=(128 * tx + 64, 64), sight=0))
        workshop.finish()
    assert workshop.released == [((3, 0), 0), ((4, 0), 0)]

    workshop.edition = 1
    workshop.streamer.refresh("vale", [(0, 0)])
    workshop.finish()
    assert workshop.released[2:] == [((0, 0), 0)]


def test_a_traveller_finds_the_land_ready_within_the_budget_and_unchanged_on_return(sqlite_url):
    with worldwright.Studio(sqlite_url, cache_mb=8) as studio:
        world = studio.create("Vale", seed=3)
        world.edit({"op": "create", "kind": "tower", "at": [60, 60]})
        at_home = world.tile(0, 0).digest

        for tx in range(0, 60, 4):
            world.watch("ana", (tx * 128 + 64, 64), heading=90, speed=30, sight=0)
            state = world.streaming(wait_s=PATIENCE_S)
            assert all(world.land().has_tile(ahead, 0) for ahead in range(tx, tx + 4))
            assert 0 < state.cache_bytes <= state.budget_bytes

        assert not world.land().has_tile(0, 0)
        assert (world.tile(0, 0).digest, world.version) == (at_home, 1)
        world.leave("ana")
        assert world.streaming().viewers == []
