"""What a designer sees in the editor is what the record holds."""

import numpy as np
import pytest

from tests.renderer.meshes.reading import Seen, complaints, document, listed
from world_record.catalogue import KINDS
from world_record.errors import InputError
from worldwright import Studio

RIVER = {"op": "create", "kind": "river", "path": [[64, -200], [64, 300]], "attributes": {"width": 12}}
FAR = 78_000


def make(world, kind, **fields):
    place = {name: fields.pop(name) for name in ("at", "path", "radius") if name in fields}
    return world.edit({"op": "create", "kind": kind, **place, "attributes": fields}).created[0]


def heights(world, places):
    return np.array([ground.height for ground in world.ground(places)])


def edge(seen, x):
    """The top of the ground along a line from south to north."""
    points = seen.triangles("ground").reshape(-1, 3)
    points = points[points[:, 0] == x]
    return {y: points[points[:, 1] == y, 2].max() for y in np.unique(points[:, 1])}


@pytest.fixture
def vale(studio):
    return studio.create("Vale", seed=3)


def test_a_village_s_tiles_hold_each_of_its_objects_once(vale):
    tiles = [(0, 0), (0, 1), (1, 0), (1, 1)]
    shown = [each for tile in tiles for each in listed(vale.mesh(*tile)) if KINDS[each["kind"]].family == "placed"]
    recorded = [item for tile in tiles for item in vale.tile(*tile).objects if item.family == "placed"]

    assert sorted(each["id"] for each in shown) == sorted(item.id for item in recorded)
    assert {"house", "church", "tree"} <= {each["kind"] for each in shown}


@pytest.mark.parametrize("tile", [(1, 0), (-20, 17), (FAR, -FAR)])
def test_the_ground_is_the_tile_s_and_meets_its_neighbour_exactly(vale, tile):
    here, east = Seen(vale.mesh(*tile)), Seen(vale.mesh(tile[0] + 1, tile[1]))
    places = (128 * (tile + np.random.default_rng(1).random((60, 2)))).tolist()

    assert np.abs(here.top("ground", places) - heights(vale, places)).max() < 0.45
    assert edge(here, 128 * (tile[0] + 1)) == edge(east, 128 * (tile[0] + 1))
    assert np.abs(here.scene.bounds[:, [0, 2]]).max() < 200, "vertices count from the tile's corner"


def test_skirts_close_the_gap_between_two_levels_on_a_mountain(vale):
    near, far = Seen(vale.mesh(-21, 16)), Seen(vale.mesh(-20, 16, level=1))
    ys = np.arange(16 * 128, 17 * 128)
    tops = [np.interp(ys, *zip(*edge(seen, -20 * 128).items(), strict=True)) for seen in (near, far)]
    on_edge = near.triangles("ground")[(near.triangles("ground")[..., 0] == -20 * 128).all(axis=1)]

    assert 0 < np.abs(tops[0] - tops[1]).max() < np.ptp(on_edge[..., 2], axis=1).min()


def test_a_far_block_is_light_and_still_shows_the_land(vale):
    for level in (1, 2, 3):
        seen = Seen(vale.mesh(1, 1, level))

        assert {node["name"] for node in seen.nodes} <= {"ground", "water", "decals", "scenery"}
        assert len(seen.triangles("ground")) < 8_000
        church = vale.objects((0, 0, 256, 256), "church")[0]
        assert seen.top("scenery", [church.at]) > heights(vale, [church.at]) + 4
    assert vale.mesh(1, 1, 2) == vale.mesh(3, 0, 2), "any of its tiles names a block"


@pytest.mark.parametrize("material", ["wood", "stone"])
def test_a_bridge_has_a_deck_rails_and_piers_over_level_water(meadow, material):
    meadow.edit(RIVER)
    bridge = make(meadow, "bridge", path=[[52, 60], [76, 60]], material=material)
    seen = Seen(meadow.mesh(0, 0))
    deck = meadow.land().sources.deck(meadow.find(bridge)).bars.table
    places = (deck[:, :2] + deck[:, 4:6]) / 2 + (0.11, 0)

    assert np.nanmax(np.abs(seen.top(bridge, places) - deck[:, [3, 7]].mean(axis=1))) < 0.25
    assert seen.top(bridge, [(64.3, 61.95)]) > seen.top(bridge, [(64.3, 60)]) + 0.7
    assert seen.triangles(bridge)[..., 2].min() < heights(meadow, [(64, 60)])
    assert seen.top("water", [(59, 20), (64, 60), (69, 100)]) == pytest.approx(9.5, abs=0.01)
    assert np.isnan(seen.top("water", [(57, 20), (71, 100)])).all()


def test_roads_walls_and_fields_lie_on_a_hill(meadow):
    make(meadow, "hill", at=[64, 64], radius=60, height=14)
    road = make(meadow, "road", path=[[0, 50], [200, 50]], width=4)
    wall = make(meadow, "wall", path=[[0, 80], [200, 80]], height=2)
    field = make(meadow, "field", at=[64, 105], radius=14, crop="wheat", heading=0)
    make(meadow, "gate", at=[100, 80])
    seen, xs = Seen(meadow.mesh(0, 0)), np.arange(5.3, 95, 9)

    on_road, beside, on_wall = ([(x, y) for x in xs] for y in (51.9, 52.1, 80))
    assert seen.top(road, on_road) - seen.top("ground", on_road) == pytest.approx(0.06, abs=0.01)
    assert np.isnan(seen.top(road, beside)).all()
    assert seen.top(wall, on_wall) - heights(meadow, on_wall) == pytest.approx(2, abs=0.2)
    assert np.isnan(seen.top(wall, [(100, 80)])), "the gate opens it"
    across = [(58 + step / 3, 100 + step / 4) for step in range(30)]
    assert np.ptp(seen.top(field, across) - heights(meadow, across)) > 0.4, "it has rows"
    assert {road, wall} <= {each["id"] for each in listed(meadow.mesh(1, 0))}


def test_things_stand_on_what_is_under_them(meadow):
    meadow.edit(RIVER)
    make(meadow, "bridge", path=[[52, 60], [76, 60]])
    boat, lamp = make(meadow, "boat", at=[64, 20]), make(meadow, "lamp", at=[64, 60])
    mill, orb = make(meadow, "house", at=[58, 100]), make(meadow, "sphere", at=[10, 10], elevation=5)
    at = {node["extras"].get("id"): node.get("translation") for node in document(meadow.mesh(0, 0))["nodes"]}

    assert [at[each][1] for each in (boat, lamp, orb)] == pytest.approx([9.5, 11, 15], abs=0.1)
    assert Seen(meadow.mesh(0, 0)).triangles(mill)[..., 2].min() < heights(meadow, [(61.4, 100)]), "it has foundations"


def test_a_house_faces_its_heading(meadow):
    house = make(meadow, "house", at=[64, 64], width=6, length=20, heading=60)
    seen = Seen(meadow.mesh(0, 0))

    assert seen.top(house, [(64 + 7.8, 64 + 4.5)]) > 13
    assert np.isnan(seen.top(house, [(64 - 7.8, 64 + 4.5)]))


def test_pinning_a_tree_changes_nothing_that_can_be_seen(meadow):
    make(meadow, "forest", at=[64, 64], radius=20)
    tree = meadow.objects((0, 0, 128, 128), "tree")[0]
    before = Seen(meadow.mesh(0, 0)).triangles(tree.id)
    meadow.edit({"op": "update", "id": tree.id, "name": "Old Oak"})

    assert np.array_equal(Seen(meadow.mesh(0, 0)).triangles(tree.id), before)


def test_a_forest_shares_a_few_meshes_under_names_that_hold_in_every_tile(meadow):
    make(meadow, "forest", at=[128, 64], radius=120)
    files = [meadow.mesh(tx, 0, colors="vertex") for tx in (0, 1)]
    west, east = (
        {
            mesh["name"]: document(glb)["accessors"][mesh["primitives"][0]["attributes"]["POSITION"]]["max"]
            for mesh in document(glb)["meshes"]
            if "extras" in mesh
        }
        for glb in files
    )

    assert len(listed(files[0])) > 20 * len(west)
    assert len(west.keys() & east.keys()) > 4
    assert all(west[name] == east[name] for name in west.keys() & east.keys())


def test_the_same_land_gives_the_same_bytes_anywhere(vale, tmp_path):
    first = [vale.mesh(1, 0), vale.mesh(1, 0, 1, "vertex")]
    with Studio(tmp_path / "other.db") as other:
        twin = other.create("Twin", seed=3)

        assert [twin.mesh(1, 0, 1, "vertex"), twin.mesh(1, 0)] == first[::-1]


def test_odd_sizes_and_paths_still_make_valid_files(meadow, vale, tmp_path):
    paths = [[[5, 5], [5, 5.002]], [[9, 9], [40, 9], [9, 9]], [[-150, 90], [20, 90], [20, 90], [300, 120]]]
    edits = [
        {"op": "create", "kind": kind.name, "path": path, "attributes": {"width": width}}
        for kind in KINDS.values()
        if kind.family == "line"
        for path, width in zip(paths, (1, 0.001, 9), strict=True)
    ]
    edits += [
        {
            "op": "create",
            "kind": kind,
            "at": [64, 64],
            "name": 'É "<b>',
            "attributes": {"width": width, "height": height},
        }
        for kind in ("house", "tower", "gate", "boat", "tree", "windmill", "stairs")
        for width, height in ((0.001, 2_000), (90, 0.001))
    ]
    edits += [{"op": "create", "kind": kind, "at": [99, 30], "radius": 0.01} for kind in ("field", "lake", "trigger")]
    meadow.edit(*edits)
    files = {f"odd-{level}": meadow.mesh(0, 0, level) for level in (0, 2)}
    files |= {
        f"{colors}-{level}": vale.mesh(1, 0, level, colors) for level in (0, 1, 4) for colors in ("material", "vertex")
    }

    assert complaints(files, tmp_path) == {}


def test_a_level_that_does_not_exist_is_refused(meadow):
    with pytest.raises(InputError, match="level"):
        meadow.mesh(0, 0, 6)
