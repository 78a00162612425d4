"""GeoJSON, Tiled, glTF and the labelled map, each opened by a reader that is not ours."""

import json
from collections import Counter

import geojson
import numpy as np
import pytest
import pytiled_parser
import shapely.geometry
import trimesh
from PIL import Image

BOX = (0, 0, 128, 128)


def features_of(path):
    return json.loads(path.read_text())["features"]


def ids_in_scene(path):
    content = path.read_bytes()
    nodes = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])["nodes"]
    return [node.get("extras", {}).get("id") for node in nodes]


def test_geojson_lists_each_object_once_and_maps_back_to_metres(vale, out):
    box = (-360, 80, 240, 200)  # wider than one window
    vale.export(out / "w.geojson", box)

    document = geojson.loads((out / "w.geojson").read_text())
    objects = {item.id: item for item in vale.objects(box)}
    assert document.is_valid
    assert Counter(feature.id for feature in document.features) == Counter(objects.keys())
    assert {"Point", "LineString", "Polygon"} == {feature.geometry.type for feature in document.features}
    scale = document["worldwright"]["metres_per_degree"]
    for feature in features_of(out / "w.geojson"):
        item, shape = objects[feature["id"]], shapely.geometry.shape(feature["geometry"])
        assert feature["properties"]["kind"] == item.kind
        if item.family == "area":
            assert shape.is_valid and shape.exterior.is_ccw
        else:
            assert np.array(shape.coords) * scale == pytest.approx(np.array(item.path or [item.at]), abs=0.001)


def test_pieces_of_an_area_hold_each_object_exactly_once(hamlet, out):
    hamlet.edit(
        {"op": "create", "kind": "well", "at": [64, 64]},
        {"op": "create", "kind": "forest", "at": [10, 120], "radius": 30},
    )
    ids = []
    for x, y in np.ndindex(2, 2):
        hamlet.export(out / "piece.geojson", (64 * x, 64 * y, 64 * x + 64, 64 * y + 64), part_of=BOX)
        ids += [feature["id"] for feature in features_of(out / "piece.geojson")]

    assert sorted(ids) == sorted(item.id for item in hamlet.objects(BOX))


def test_a_tiled_map_shows_the_ground_the_way_across_and_the_objects(hamlet, out):
    hamlet.export(out / "Two words.tmj", (0, 0, 128, 120))

    level = pytiled_parser.parse_map(out / "Two words.tmj")
    layers, tileset = {layer.name: layer for layer in level.layers}, level.tilesets[1]

    def tile_at(layer, x, y):
        gid = layers[layer].data[119 - y][x]
        return gid and tileset.tiles[gid - 1].class_

    assert (level.map_size, level.infinite) == ((128, 120), False)
    assert Image.open(out / tileset.image).size == (tileset.image_width, tileset.image_height)
    assert [tile_at("ground", 100, 10), tile_at("ground", 10, 110)] == ["desert", "grassland"]
    assert [tile_at("surface", *at) for at in [(20, 30), (60, 30), (60, 60), (5, 60)]] == ["road", "deck", "water", 0]
    cells = [(x, y) for x in range(0, 128, 2) for y in range(0, 120, 5)]
    walkable = [ground.walkable for ground in hamlet.ground([(x + 0.5, y + 0.5) for x, y in cells])]
    assert [not tile_at("collision", *cell) for cell in cells] == walkable
    objects = {item.class_: item for item in layers["objects"].tiled_objects}
    tower = objects["tower"]
    assert objects.keys() == {"tower", "hill", "river", "bridge", "road", "guard"}
    assert (tower.name, tower.coordinates, tower.size, tower.rotation) == ("Old Watch", (320, 640), (96, 96), 30)
    assert (tower.properties["color"], objects["river"].name) == ("red", "Åa")


def test_a_gltf_scene_has_the_objects_and_the_creatures(hamlet, out):
    hamlet.export(out / "w.glb", BOX)

    wanted = {item.id for item in hamlet.objects(BOX, ["tower", "guard", "bridge"])}
    assert wanted <= set(ids_in_scene(out / "w.glb"))
    assert trimesh.load(out / "w.glb").extents[[0, 2]] == pytest.approx([128, 128], abs=1)


def test_a_well_on_the_border_of_two_gltf_pieces_stands_in_one(meadow, out):
    (well_id,) = meadow.edit({"op": "create", "kind": "well", "at": [20, 10]}).created

    for west in (0, 20):
        meadow.export(out / f"{west}.glb", (west, 0, west + 20, 20), part_of=(0, 0, 40, 20))

    assert [ids_in_scene(out / f"{west}.glb").count(well_id) for west in (0, 20)] == [0, 1]


def test_a_labelled_map_has_the_shape_of_its_box_and_its_names(hamlet, out):
    (tower,) = hamlet.objects(BOX, "tower")
    hamlet.edit({"op": "update", "id": tower.id, "name": None})

    for name, version in (("named", 1), ("plain", 2)):
        hamlet.export(out / f"{name}.map.png", (-100, 20, 200, 120), size=450, version=version)

    named, plain = (np.asarray(Image.open(out / f"{name}.map.png"), int) for name in ("named", "plain"))
    rows, columns = np.nonzero((named != plain).any(axis=2))
    assert named.shape == (150, 450, 3)
    assert named[5, 240, 2] > named[5, 240, 0]  # the river, in the second panel
    assert (columns.mean(), rows.mean()) == pytest.approx((180, 50), abs=15)
