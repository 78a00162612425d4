"""One contract, held by SQLite and by PostgreSQL."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import func, select

from world_record.errors import KeyReuseError, NotFoundError
from world_record.recipe import Recipe
from world_record.store import store as store_module
from world_record.store import tables
from world_record.store.receipts import Ticket
from world_record.store.store import StaleError, Store


def rows_in(store, table):
    with store.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_a_moved_tower_is_found_where_it_stood_at_each_version(vale):
    tower = vale.create(at=(0, 0))
    vale.update(tower, at=(5000, -5000))
    vale.remove(tower)

    assert [vale.near((0, 0), version) for version in range(4)] == [[], [tower], [], []]
    assert [vale.near((5000, -5000), version) for version in range(4)] == [[], [], [tower], []]
    with pytest.raises(NotFoundError, match="no version 4"):
        vale.at(4)


def test_big_features_are_found_all_over_their_ground_and_nowhere_else(vale):
    (road,) = vale.edit({"op": "create", "kind": "road", "path": [[-9_999_000, 0], [-9_969_000, 30_000]]})
    forest = vale.create("forest", (9_000_000, 9_000_000), radius=2000)

    assert all(vale.near((-9_999_000 + along, along)) == [road] for along in range(0, 30_000, 2999))
    assert vale.near((-9_999_000, 500)) == []
    assert vale.near((9_001_900, 9_000_000)) == [forest]
    assert rows_in(vale.store, tables.cells) < 30


def test_the_log_holds_only_the_attributes_that_changed(vale):
    house = vale.create("house", name="Inn", attributes={"color": "red", "height": 6, "material": "wood"})
    vale.update(house, attributes={"color": "blue", "material": None})

    (patch,) = vale.store.history(vale.row, 2, 2)[0].changes
    assert patch.before == {"attributes.color": "red", "attributes.material": "wood"}
    assert patch.after == {"attributes.color": "blue"}


def test_a_fork_copies_nothing_and_goes_its_own_way(vale):
    tower, well = vale.create("tower"), vale.create("well", (500, 0))
    stored = rows_in(vale.store, tables.features), rows_in(vale.store, tables.entries)

    fork = vale.fork()
    assert (rows_in(vale.store, tables.features), rows_in(vale.store, tables.entries)) == stored
    vale.remove(tower)
    fork.update(well, at=(900, 0))

    assert (fork.row.version, fork.near((0, 0)), fork.near((500, 0)), fork.near((900, 0))) == (3, [tower], [], [well])
    assert (vale.near((0, 0)), vale.near((500, 0))) == ([], [well])
    assert fork.near((500, 0), version=2) == [well]


def test_a_fork_undoes_what_its_parent_did_even_after_the_parent_is_deleted(vale):
    tower = vale.create()
    vale.create("well")
    fork = vale.fork(version=1)
    vale.store.hide(vale.id)

    assert list(fork.everything()) == [tower]
    assert fork.revert("undo", 5) == 1
    assert fork.everything() == {}
    assert [entry.action for entry in vale.store.history(fork.row, 1, 99)] == ["edit", "undo"]
    assert [world.id for world in vale.store.worlds()] == [fork.id]
    with pytest.raises(NotFoundError):
        vale.store.world(vale.id)


def test_a_thing_moved_to_and_fro_is_indexed_once_in_each_place(vale):
    tower = vale.create(at=(64, 64))
    for x in (320, 64, 320, 64, 320):
        vale.update(tower, at=(x, 64))

    assert rows_in(vale.store, tables.cells) == 2
    assert [vale.near((64, 64), version) for version in range(1, 7)] == [[tower], []] * 3
    assert [vale.near((320, 64), version) for version in range(1, 7)] == [[], [tower]] * 3


def test_any_mix_of_edits_undos_redos_and_forks_matches_a_plain_model(vale):
    rng = random.Random(5)
    worlds = [(vale, [({}, [], [])])]  # for each version: the objects' places, the undo stack and the redo stack
    for _ in range(160):
        world, versions = rng.choice(worlds[-3:])
        places, undos, redos = versions[-1]
        move, at = rng.choice("ccmmruuuyyf"), (rng.randrange(4) * 300, 0)
        if move == "f":
            version = rng.randrange(len(versions) // 2, len(versions))
            worlds.append((world.fork(version), versions[: version + 1]))
        elif move == "u" and world.revert("undo"):
            versions.append((undos[-1], undos[:-1], [*redos, places]))
        elif move == "y" and world.revert("redo"):
            versions.append((redos[-1], [*undos, places], redos[:-1]))
        elif move in "uy":
            assert not (undos if move == "u" else redos)
        else:
            versions.append((edited(world, places, move, at, rng), [*undos, places], []))

    for world, versions in worlds:
        for version, (places, _, _) in enumerate(versions):
            assert {key: item.at for key, item in world.everything(version).items()} == places
        assert {item.id for item in world.at().objects()} == versions[-1][0].keys()


def edited(world, places, move, at, rng):
    if move == "c" or not places:
        return places | {world.create(at=at): at}
    chosen = rng.choice(sorted(places))
    if move == "m":
        world.update(chosen, at=at)
        return places | {chosen: at}
    world.remove(chosen)
    return {key: place for key, place in places.items() if key != chosen}


def test_stored_objects_are_listed_by_kind_and_name_newest_last(vale):
    first, _, named = vale.create("well"), vale.create("tower"), vale.create("well", name="Deep")
    fork = vale.fork()
    last = fork.create("well", (9, 9))

    assert [item.id for item in fork.at().objects(kinds=["well"])] == [first, named, last]
    assert [item.id for item in fork.at().objects(limit=2)] == [named, last]
    assert [item.id for item in fork.at().objects(named=True)] == [named]


def test_a_write_worked_out_on_an_old_version_is_not_applied(vale):
    before, (step, _) = vale.row, vale.step({"op": "create", "kind": "well", "at": (0, 0)})
    vale.create()
    ticket = Ticket.of(vale.id, "key", "well")

    with pytest.raises(StaleError):
        vale.store.commit(before, [step], {"n": 1}, ticket=ticket, memory=("talk", {"focus": []}))
    assert (vale.row.version, vale.store.first_answer(ticket), vale.store.memory(before, "talk")) == (1, None, None)


def test_a_failure_half_way_through_a_commit_leaves_nothing(vale, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(store_module, "project", full_disk)
    with pytest.raises(OSError, match="No space"):
        vale.create()
    assert (vale.row.version, rows_in(vale.store, tables.entries)) == (0, 0)


def test_one_key_from_several_processes_at_once_makes_one_change(vale, database_url):
    row, (step, _) = vale.row, vale.step({"op": "create", "kind": "well", "at": (0, 0)})

    def send(number):
        with closing(Store(database_url)) as own:
            return own.commit(row, [step], {"sender": number}, ticket=Ticket.of(row.id, "key", "well"))

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(send, range(6)))
    assert all(answer == answers[0] for answer in answers)
    assert vale.row.version == 1
    with pytest.raises(KeyReuseError):
        vale.store.first_answer(Ticket.of(row.id, "key", "tower"))


def test_everything_is_there_after_a_restart(vale, database_url):
    name = "{{7*7}} <b>Ünï\U0001f3f0</b> '; DROP TABLE worlds; --"
    tower = vale.create(name=name)
    vale.store.commit(vale.row, [], {}, memory=("talk", {"focus": ["old"]}))
    vale.store.commit(vale.row, [], {}, memory=("talk", {"focus": [tower]}))
    far = vale.store.create(name, Recipe(seed=2**63 - 1))

    with closing(Store(database_url)) as again:
        assert again.features(again.world(vale.id)).get(tower).name == name
        assert again.memory(vale.row, "talk") == {"focus": [tower]}
        assert [(world.id, world.recipe.seed) for world in again.worlds(name=name)] == [(far.id, 2**63 - 1)]


def test_the_first_answer_of_a_planning_model_is_the_one_kept(store):
    assert store.answers.get("region") is None
    assert [store.answers.put("region", answer) for answer in ("village", "town")] == ["village", "village"]
    assert store.plans.get("region") is None
