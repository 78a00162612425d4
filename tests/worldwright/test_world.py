import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import worldwright
from world_record.errors import ConflictError, EditError, InputError, LimitError, NotFoundError

HOME = (-300, -300, 300, 300)
TOWER = {"op": "create", "kind": "tower", "name": "Old Watch", "at": [20, 80]}
VILLAGE = {"op": "create", "kind": "village", "at": [0, 0], "radius": 60}


def digests(world, **when):
    return {(tx, ty): world.tile(tx, ty, **when).digest for tx in range(-2, 2) for ty in range(-2, 2)}


def test_importing_the_library_loads_nothing_heavy():
    code = "import sys, worldwright, api.cli; print({'numpy', 'pydantic', 'sqlalchemy', 'torch'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


def test_a_misspelt_attribute_is_kept_with_a_hint(meadow):
    outcome = meadow.edit(TOWER | {"attributes": {"colour": "red", "hieght": 5, "owner": "Ada"}})
    assert outcome.message.count("did you mean") == 2
    assert "did you mean 'height'?" in outcome.message
    assert meadow.find(outcome.created[0]).attributes["hieght"] == 5


def test_a_world_is_made_edited_and_opened_again_by_name(sqlite_url):
    made = worldwright.create("Vale", seed=7, preset="blank", db=sqlite_url)
    (tower,) = made.edit(TOWER, author="ana").created

    with worldwright.Studio(sqlite_url) as restarted:
        world = restarted.open("Vale")
        assert [(item.id, item.name) for item in world.objects(HOME)] == [(tower, "Old Watch")]
        assert [(entry.version, entry.author) for entry in world.history()] == [(1, "ana")]
        restarted.create("Vale")
        with pytest.raises(InputError, match=f"several worlds .* {world.id}"):
            restarted.open("Vale")


def test_an_outcome_names_every_tile_that_changed_and_undo_restores_them(meadow):
    before = digests(meadow)
    outcome = meadow.edit(TOWER, {"op": "raise_ground", "at": [-100, -100], "radius": 20, "rise": 4})

    changed = {tile for tile, digest in digests(meadow).items() if digest != before[tile]}
    assert changed and changed <= set(outcome.tiles) < before.keys()
    assert (len(outcome.created), len(outcome.strokes)) == (1, 1)
    assert meadow.undo().removed == outcome.created
    assert digests(meadow) == digests(meadow, version=0) == before
    assert meadow.undo().status == "refused"
    assert (meadow.redo().created, meadow.version) == (outcome.created, 3)


def test_a_generated_house_is_changed_and_not_made_by_its_first_edit(meadow):
    meadow.edit(VILLAGE)
    house, other = meadow.objects(HOME, "house")[:2]

    painted = meadow.edit({"op": "update", "id": house.id, "attributes": {"color": "red"}})
    felled = meadow.edit({"op": "remove", "id": other.id})

    assert (painted.created, painted.updated, felled.removed) == ([], [house.id], [other.id])
    assert (meadow.find(house.id).attributes["color"], meadow.find(other.id)) == ("red", None)
    undone = meadow.undo(2)
    assert (undone.created, undone.updated, undone.removed) == ([other.id], [house.id], [])
    assert meadow.objects(HOME) == meadow.objects(HOME, version=1)


def test_a_village_takes_its_edited_houses_along_and_away(meadow):
    (village,) = meadow.edit(VILLAGE).created
    house, other = meadow.objects(HOME, "house")[:2]
    meadow.edit({"op": "update", "id": house.id, "name": "Mill House"}, {"op": "remove", "id": other.id})

    meadow.edit({"op": "update", "id": village, "at": [150, 0]})
    houses = {item.id: item for item in meadow.objects(HOME, "house")}
    assert houses[house.id].at == pytest.approx((house.at[0] + 150, house.at[1]))
    assert other.id not in houses

    assert meadow.edit({"op": "remove", "id": village}).removed == [village, house.id]
    assert meadow.objects(HOME) == []


def test_removing_every_road_is_undone_in_one_step_after_a_restart(meadow, sqlite_url):
    roads = meadow.edit(*({"op": "create", "kind": "road", "path": [[n * 5, 0], [n * 5, 50]]} for n in range(60)))
    assert "60" in meadow.edit(*({"op": "remove", "id": road} for road in roads.created)).message

    with worldwright.Studio(sqlite_url) as restarted:
        world = restarted.open(meadow.id)
        world.undo()
        assert {item.id for item in world.objects(HOME)} == set(roads.created)


def test_a_preview_can_be_looked_at_and_is_accepted_as_shown_after_a_restart(meadow, sqlite_url):
    shown = meadow.edit(TOWER, dry_run=True)
    assert (shown.status, shown.version, meadow.objects(HOME)) == ("preview", 0, [])
    pictured = digests(meadow, preview=shown.preview)

    with worldwright.Studio(sqlite_url) as restarted:
        accepted = restarted.open(meadow.id).accept(shown.preview)

    assert (accepted.status, accepted.created, digests(meadow)) == ("applied", shown.created, pictured)
    with pytest.raises(ConflictError, match="now at 1"):
        meadow.accept(shown.preview)
    with pytest.raises(NotFoundError):
        meadow.accept("1-00")


def test_a_bad_or_oversized_batch_changes_nothing(meadow):
    with pytest.raises(EditError, match="edit 2 of 2"):
        meadow.edit(TOWER, {"op": "remove", "id": "house-0"})
    with pytest.raises(InputError, match="did you mean 'tower'"):
        meadow.edit(TOWER | {"kind": "towr"})
    with pytest.raises(LimitError, match="in parts"):
        meadow.edit(*[{"op": "create", "kind": "mountain", "at": [0, 0], "radius": 2000}] * 500)
    assert meadow.version == 0


def test_two_servers_on_one_database_lose_no_edit(database_url):
    with worldwright.Studio(database_url) as one, worldwright.Studio(database_url) as other:
        worlds = [one.create("Shared", preset="blank"), other.open("Shared")]
        (tower,) = worlds[0].edit(TOWER).created

        def mark(n):
            return worlds[n % 2].edit({"op": "update", "id": tower, "attributes": {f"mark{n}": n}}).version

        with ThreadPoolExecutor(8) as pool:
            assert sorted(pool.map(mark, range(24))) == list(range(2, 26))
        assert worlds[1].find(tower).attributes == {f"mark{n}": n for n in range(24)}
