import pytest

from world_record.catalogue import KINDS
from world_record.errors import EditError

CAMP = {
    "op": "save_prefab",
    "name": "Bandit camp",
    "parts": [
        {"kind": "tent", "at": [0, 10], "attributes": {"heading": 180}},
        {"kind": "fence", "path": [[-5, 0], [5, 0]]},
    ],
}


def test_equal_edits_give_equal_ids_and_a_repeat_gets_a_new_one(sketch):
    twin = sketch.fork()
    twin.create("well")
    first, second = sketch.create(), sketch.create()

    assert twin.create() == first
    assert second.startswith(f"{first}~")
    sketch.remove(first)
    assert sketch.create() not in (first, second)


def test_shapes_are_filled_in_and_attributes_kept_as_given(sketch):
    lake, road = sketch.edit(
        {"op": "create", "kind": "lake", "at": [0, 0], "attributes": {"tags": ["quest"], "owner": "Mira", "level": 3}},
        {"op": "create", "kind": "road", "path": [[0, 0], [10, 0], [10, 30]]},
    )

    assert sketch.at().get(lake).radius == KINDS["lake"].radius
    assert sketch.at().get(lake).attributes == {"tags": ["quest"], "owner": "Mira", "level": 3}
    assert (sketch.at().get(road).at, sketch.at().get(road).attributes) == ((10, 10), {})


def test_an_update_changes_only_what_it_names(sketch):
    (wall,) = sketch.edit(
        {"op": "create", "kind": "wall", "name": "Keep", "path": [[0, 0], [10, 0]], "attributes": {"height": 4}}
    )
    sketch.update(wall, at=(105, 20), attributes={"color": "red"})

    moved = sketch.at().get(wall)
    assert (moved.name, moved.path, moved.attributes) == ("Keep", ((100, 20), (110, 20)), {"height": 4, "color": "red"})
    sketch.update(wall, name=None)
    assert sketch.at().get(wall).name is None


def test_a_later_edit_of_a_batch_sees_an_earlier_one_and_a_bad_one_stops_all(sketch):
    create = {"op": "create", "kind": "tower", "at": [0, 0]}
    _, (tower,) = sketch.step(create)

    with pytest.raises(EditError, match="edit 3 of 3: no object has the id"):
        sketch.edit(create, {"op": "remove", "id": tower}, {"op": "update", "id": tower, "name": "Gone"})
    assert sketch.row.version == 0
    sketch.edit(create, {"op": "update", "id": tower, "name": "Old Watch"})
    assert sketch.at().get(tower).name == "Old Watch"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"radius": 5}, "has no `radius`"),
        ({"at": [10_000_000, 0]}, "edge of the world"),
        ({"attributes": {"order": {"action": "follow", "target": "nobody"}}}, "no object has the id 'nobody'"),
    ],
)
def test_an_impossible_update_names_its_cause(sketch, fields, cause):
    (wall,) = sketch.edit({"op": "create", "kind": "wall", "path": [[0, 0], [10, 0]]})
    with pytest.raises(EditError, match=cause):
        sketch.update(wall, **fields)


def test_reverting_an_old_edit_keeps_later_work_on_other_attributes(sketch):
    house = sketch.create("house", attributes={"color": "white"})
    sketch.update(house, attributes={"color": "red"})
    sketch.update(house, attributes={"height": 9})

    sketch.edit({"op": "revert", "version": 2})

    assert sketch.at().get(house).attributes == {"color": "white", "height": 9}
    for version, cause in ((2, "changed since"), (1, "changed since"), (9, "no version 9")):
        with pytest.raises(EditError, match=cause):
            sketch.edit({"op": "revert", "version": version})


def test_a_placed_prefab_moves_turns_and_goes_as_one(sketch):
    (prefab,) = sketch.edit(CAMP)
    camp, tent, fence = sketch.edit({"op": "place_prefab", "name": "bandit CAMP", "at": [100, 0], "heading": 90})

    now = sketch.everything()
    assert (now[camp].kind, now[camp].name, now[tent].parent) == ("group", "Bandit camp", camp)
    assert (now[tent].at, now[tent].attributes, now[fence].path) == ((110, 0), {"heading": 270}, ((100, 5), (100, -5)))
    assert now[camp].radius > 10

    assert sketch.update(camp, at=(0, 500), attributes={"heading": 180}) == [camp, tent, fence]
    assert (sketch.at().get(tent).at, sketch.at().get(tent).attributes) == ((0, 490), {"heading": 0})

    sketch.remove(camp)
    assert sketch.everything() == {}
    assert [saved.id for saved in sketch.at().prefabs()] == [prefab]


def test_saving_a_prefab_again_replaces_it_until_undone(sketch):
    sketch.edit(CAMP)
    sketch.edit(CAMP | {"parts": CAMP["parts"][:1]})
    assert [len(saved.parts) for saved in sketch.at().prefabs()] == [1]

    sketch.revert("undo")
    assert [len(saved.parts) for saved in sketch.at().prefabs()] == [2]
    with pytest.raises(EditError, match="this world has 'Bandit camp'"):
        sketch.edit({"op": "place_prefab", "name": "castle keep", "at": [0, 0]})
