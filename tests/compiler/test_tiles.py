import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from planner.climate import BIOMES
from tests.compiler.making import create, digests, make
from world_record.catalogue import KINDS
from world_record.errors import LimitError
from world_record.geometry import TILE_M, Box
from worldwright import Studio

AROUND = Box(-256, -256, 255, 255)
SHAPERS = ("hill", "mountain", "pit", "lake", "river", "bridge", "dock", "road", "wall", "gate", "castle", "house")
COVERS = ("village", "town", "forest", "field", "tree")


def random_creation(dice):
    def somewhere():
        return dice.uniform(-200, 200), dice.uniform(-200, 200)

    kind = dice.choice([*SHAPERS, *COVERS, "level_ground", "raise_ground"])
    if kind.endswith("_ground"):
        amount = {"height" if kind == "level_ground" else "rise": dice.uniform(-12, 30)}
        return {"op": kind, "at": somewhere(), "radius": dice.uniform(5, 60), **amount}
    if KINDS[kind].family == "line":
        return create(kind, path=[somewhere() for _ in range(dice.choice([2, 3]))])
    if KINDS[kind].family == "area":
        return create(kind, somewhere(), radius=dice.uniform(8, 90))
    return create(kind, somewhere(), width=dice.choice([4, 20, 70]), heading=dice.uniform(0, 360))


def random_edit(dice, world):
    """A new thing, or a change to one that is there, hand-made or generated."""
    by_kind = {item.kind: item for item in sorted(world.objects(Box.around((0, 0), 150)), key=lambda _: dice.random())}
    if not by_kind or dice.random() < 0.4:
        return random_creation(dice)
    item = by_kind[dice.choice(sorted(by_kind))]
    moved = (item.at[0] + dice.uniform(-40, 40), item.at[1] + dice.uniform(-40, 40))
    return dice.choice([{"op": "remove", "id": item.id}, {"op": "update", "id": item.id, "at": moved}])


def busy_world(studio, seed, preset="natural"):
    world, dice = studio.create("busy", seed=seed, preset=preset), random.Random(seed)
    world.edit(*(random_creation(dice) for _ in range(14)))
    return world


@pytest.mark.parametrize(("seed", "preset"), [(0, "natural"), (1, "blank")])
def test_an_edit_changes_no_tile_beyond_those_it_names(studio, seed, preset):
    world, dice = busy_world(studio, seed, preset), random.Random(-seed)
    before = digests(world, AROUND)
    for _ in range(6):
        edit = random_edit(dice, world)
        named = set(world.edit(edit).tiles)
        land = world.land()
        # Afresh, since the cache's key is made from the same reach that is on trial.
        after = {tile: land.compile(*tile).digest for tile in AROUND.cells()}
        assert {tile for tile in after if after[tile] != before[tile]} <= named, edit
        assert all(land.has_tile(*tile) for tile in after.keys() - named), edit
        assert digests(world, AROUND) == after
        before = after


@pytest.mark.parametrize("seed", range(2))
def test_tiles_meet_exactly_at_their_edges(studio, seed):
    land = busy_world(studio, seed).land()
    for tx, ty in Box(-256, -256, 127, 127).cells():
        tile, east, north = land.tile(tx, ty), land.tile(tx + 1, ty), land.tile(tx, ty + 1)
        for layer in ("heights", "water", "biome", "cover"):
            assert np.array_equal(getattr(tile, layer)[:, -1], getattr(east, layer)[:, 0]), (tx, ty, layer)
            assert np.array_equal(getattr(tile, layer)[-1], getattr(north, layer)[0]), (tx, ty, layer)


def test_tiles_meet_at_the_edge_of_the_world_for_the_largest_seed(studio):
    land = studio.create("far", seed=2**63 - 1).land()
    west, east = land.tile(78_123, -78_125), land.tile(78_124, -78_125)
    assert np.array_equal(west.heights[:, -1], east.heights[:, 0]) and np.ptp(west.heights) > 0


def test_forwards_backwards_and_in_parallel_give_equal_digests(tmp_path):
    tiles, results = list(AROUND.cells()), []
    for run, (order, workers) in enumerate([(tiles, 1), (tiles[::-1], 1), (tiles, 4)]):
        with Studio(tmp_path / f"{run}.db") as studio, ThreadPoolExecutor(workers) as pool:
            land = busy_world(studio, 5).land()
            results.append({tile.cell: tile.digest for tile in pool.map(land.tile, *zip(*order, strict=True))})
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize("seed", range(2))
def test_scattered_points_and_listings_agree_with_the_tiles(studio, seed):
    land = busy_world(studio, seed).land()
    points = np.random.default_rng(seed).integers(-256, 256, (6000, 2)).tolist()
    read = land.ground(points)
    assert not land.has_tile(0, 0)

    tiles = {cell: land.tile(*cell) for cell in AROUND.cells()}
    for (x, y), spot in zip(points, read, strict=True):
        tile, place = tiles[x // TILE_M, y // TILE_M], (y % TILE_M, x % TILE_M)
        assert (spot.height, spot.water) == (tile.heights[place], tile.water[place])
        assert (spot.biome, spot.walkable) == (BIOMES[tile.biome[place]], tile.walkable[place])
    owned = [item.id for tile in tiles.values() for item in tile.objects if item.family == "placed"]
    listed = [item for item in land.objects(Box(-256, -256, 256, 256)) if item.family == "placed"]
    assert sorted(owned) == sorted(item.id for item in listed if -256 <= min(item.at) <= max(item.at) < 256)


def test_a_fork_shares_its_parents_tiles_but_those_it_changes(studio):
    world = studio.create("parent", seed=1)
    kept, edited = world.tile(3, 3), world.tile(0, 0)
    fork = world.fork()
    make(fork, "tower", (64, 64))
    assert fork.tile(3, 3) is kept and fork.tile(0, 0).digest != edited.digest


def test_pages_add_up_to_the_whole_listing(studio):
    land, box = studio.create("country", seed=3).land(), Box.around((0, 0), 300)
    paged, more = [], True
    while more:
        page, more = land.object_page(box, None, len(paged), 170)
        paged += page
    assert paged == land.objects(box) and len({item.id for item in paged}) == len(paged) > 500


@pytest.mark.parametrize(
    "object_id", ["wild_1_1_00", "wild_9999999_0_ab", "a:b", ":", "deer_0_0_wild1_ff", "x:tree_1_1"]
)
def test_an_id_that_names_nothing_is_not_found(studio, object_id):
    assert studio.create("country", seed=3).land().find(object_id) is None


def test_points_all_over_the_world_are_refused_before_anything_is_planned(studio):
    with pytest.raises(LimitError, match="2,000 regions"):
        studio.create("country", seed=3).ground([(x * 5000.0 - 5e6, 0.0) for x in range(2000)])


def test_a_named_wood_in_the_jungle_is_jungle_too(studio):
    world = studio.create("Isles", seed=7, brief={"climate": "hot", "relief": "islands"})
    woods = world.land().landmarks(Box.around((0, 0), 700), ["forest"])

    assert "jungle" in {spot.biome for spot in world.ground([wood.at for wood in woods])}
