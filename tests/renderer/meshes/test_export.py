"""An exported scene holds what was on screen."""

from collections import Counter
from io import BytesIO

import numpy as np
import pytest

from renderer.meshes.export import write_glb
from tests.renderer.meshes.reading import Seen, complaints, document, listed
from world_record.geometry import Box

BOX = Box(90.5, 60, 300, 200.25)


def exported(world, box, version=None):
    out, steps = BytesIO(), []
    creatures = [item for item in world.objects(box, version=version) if item.family == "creature"]
    write_glb(world.land(version).sources, out, box, creatures=creatures, progress=lambda *step: steps.append(step))
    assert steps == [(done + 1, len(steps)) for done in range(len(steps))]
    return out.getvalue()


def test_another_reader_finds_every_object_of_the_record_with_its_colour(studio, tmp_path):
    vale = studio.create("Vale", seed=3)
    house = vale.objects(BOX, "house")[0]
    outcome = vale.edit(
        {"op": "create", "kind": "tree", "at": [256, 128], "attributes": {"color": "blue"}},
        {"op": "create", "kind": "castle", "name": "Half Out", "at": [312, 100]},
        {"op": "create", "kind": "wall", "path": [[-500, 70], [900, 70]]},
        {"op": "create", "kind": "forest", "at": [260, 190], "radius": 40},
        {"op": "update", "id": house.id, "attributes": {"color": "red", "owner": "Ana"}},
    )
    tree, _, wall, _ = outcome.created
    glb, record = exported(vale, BOX), vale.objects(BOX)
    seen = Seen(glb)

    assert Counter(each["id"] for each in listed(glb)) == Counter(item.id for item in record)
    assert {"house", "tree", "villager", "road", "village"} <= {item.kind for item in record}
    for item in (item for item in record if item.family in ("placed", "creature")):
        assert np.abs(np.median(seen.triangles(item.id)[..., :2], axis=(0, 1)) - item.at).max() < 6
    assert (255, 0, 0) in seen.colors(house.id)
    assert (0, 0, 255) in seen.colors(tree)
    assert next(each for each in listed(glb) if each["id"] == house.id)["attributes"]["owner"] == "Ana"
    ground = seen.triangles("ground")[..., :2]
    assert [*ground.min(axis=(0, 1)), *ground.max(axis=(0, 1))] == pytest.approx(BOX, abs=0.01)
    assert np.ptp(seen.triangles(wall)[..., 0]) == pytest.approx(BOX.x1 - BOX.x0, abs=0.01)
    assert not any("COLOR_0" in each["attributes"] for mesh in document(glb)["meshes"] for each in mesh["primitives"])
    assert complaints({"vale": glb}, tmp_path) == {}
    assert seen.triangles(house.id) == pytest.approx(
        Seen(vale.mesh(*(int(axis // 128) for axis in house.at))).triangles(house.id), abs=0.01
    )


def test_an_old_version_far_from_the_start_is_exported_round_the_origin(meadow):
    box = Box.around((9_999_000, -9_999_000), 20)
    tower = meadow.edit({"op": "create", "kind": "tower", "at": box.centre}).created[0]
    meadow.undo()
    then = exported(meadow, box, version=1)

    assert [each["id"] for each in listed(then)] == [tower]
    assert listed(exported(meadow, box)) == []
    assert np.abs(Seen(then).scene.bounds).max() < 30


def test_a_bridge_and_a_road_turn_about_their_own_middles(meadow):
    paths = {"bridge": [[150, 80], [170, 80]], "road": [[100, 150], [280, 150]]}
    made = meadow.edit(*({"op": "create", "kind": kind, "path": path} for kind, path in paths.items())).created
    seen = Seen(exported(meadow, BOX))

    for item in map(meadow.find, made):
        [(east, up, south)] = [node["translation"] for node in seen.nodes if node["extras"].get("id") == item.id]
        assert np.add(BOX.centre, (east, -south)) == pytest.approx(item.at, abs=0.01)
        assert 9 < up < 13 and seen.top(item.id, [item.at]) == pytest.approx(up, abs=2)
