import gzip
import random
from io import BytesIO

import numpy as np
import pytest
from sqlalchemy import func, select

import worldwright
from tests.history.making import archive_of, change, digests, lines_of, make, sql
from world_record.catalogue import KINDS
from world_record.errors import ConflictError, InputError, LimitError
from world_record.store.tables import entries, metadata
from worldwright.history.archive import container, records

TOTEM = "totem: {family: placed, words: [totem pole], height: 6}"


def saved(world, **options):
    world.archive(file := BytesIO(), **options)
    return file.getvalue()


def rows_in(studio):
    with studio._services.store.database.reading() as connection:
        return sum(connection.scalar(select(func.count()).select_from(table)) for table in metadata.tables.values())


@pytest.fixture
def elsewhere(tmp_path):
    with worldwright.Studio(tmp_path / "elsewhere.db", engine="reference") as studio:
        yield studio


@pytest.fixture
def lived_in(studio, meadow):
    studio.add_kinds(TOTEM)
    totem = make(meadow, "totem", [-20, 20], name="Grüße \U0001f332", author="ana")
    meadow.edit({"op": "save_prefab", "name": "camp", "parts": [{"kind": "tent", "at": [2, 0]}]})
    make(meadow, "guard", [0, 0], name="Mira", order={"action": "go_to", "at": [6, 0]})
    meadow.step(90)
    meadow.checkpoint("arrived", note="Mira is there")
    change(meadow, totem, color="red", author="bo")
    meadow.undo(author="bo")
    return meadow


def test_a_world_and_its_forks_travel_to_another_database_and_back(lived_in, database_url, elsewhere):
    lived_in.import_heightmap(
        np.arange(81, dtype="<u2").tobytes(), bbox=(40, 40, 80, 80), min_height=10, max_height=900
    )
    lived_in.keep_weights("flow.safetensors", weights := random.randbytes(1_200_000))
    deleted = lived_in.fork("Deleted", tick=30)
    make(deleted, "barn", [-50, -50])
    fork = deleted.fork("Second try")
    fork.step(15)
    lived_in._store.hide(deleted.id)
    archive = saved(lived_in, forks=True)
    del KINDS["totem"]

    with worldwright.Studio(database_url.replace("worlds.db", "far.db"), engine="reference") as far:
        world = elsewhere.restore(BytesIO(saved(far.restore(BytesIO(archive)), forks=True)))

    assert [each.id for each in elsewhere.worlds()] == [lived_in.id, fork.id]
    for original, restored in zip((lived_in, fork), elsewhere.worlds(), strict=True):
        assert list(restored.history()) == list(original.history())
        assert [digests(restored, at) for at in (1, None)] == [digests(original, at) for at in (1, None)]
        for tick in (20, None):
            assert restored.objects((-99, -99, 99, 99), tick=tick) == original.objects((-99, -99, 99, 99), tick=tick)
        assert (list(restored.reports()), restored.checkpoints()) == (list(original.reports()), original.checkpoints())
        assert restored.replay() == original.replay()
        assert restored.read_weights("flow.safetensors") == weights
    assert "totem" in elsewhere._services.store.kinds.entries()
    assert world.redo(author="bo").updated
    assert world.edit({"op": "place_prefab", "name": "camp", "at": [0, -40]}).created


def test_a_copy_that_was_worked_on_elsewhere_merges_back(studio, broken_bridge, elsewhere, tmp_path):
    broken_bridge.archive(tmp_path / "out.wwa")
    away = elsewhere.restore(tmp_path / "out.wwa")
    barn = make(away, "barn", [-50, -50])
    returned = studio.restore(BytesIO(saved(away)), name="Returned")
    assert (returned.name, returned.id != broken_bridge.id) == ("Returned", True)
    assert broken_bridge.merge(returned).created == [barn]


def test_a_planning_models_answers_travel_and_no_model_is_asked(tmp_path, monkeypatch):
    asked = []

    def no_answer(gateway, *question):
        asked.append(question)
        raise TimeoutError

    monkeypatch.setattr("assistant.gateway.Gateway.ask", no_answer)
    studios = [worldwright.Studio(tmp_path / f"{n}.db", planner_model="openai/planner") for n in range(3)]
    with studios[0] as home, studios[1] as far, studios[2] as contrary:
        world = home.create("Vale", seed=7)
        archive, calls = saved(world), len(asked)
        restored = far.restore(BytesIO(archive))
        assert (restored.plan(0, 0), restored.replay().divergence) == (world.plan(0, 0), None)
        assert len(asked) == calls > 0
        for shelf in ("plans", "answers"):
            assert sorted(sql(restored, f"SELECT * FROM {shelf}")) == sorted(sql(world, f"SELECT * FROM {shelf}")) != []

        contrary._services.store.answers.put(sql(world, "SELECT key FROM answers")[0].key, '{"decided_by":"other"}')
        with pytest.raises(ConflictError, match="answered it differently"):
            contrary.restore(BytesIO(archive))
        assert rows_in(contrary) == 1


def test_what_is_damaged_or_newer_is_refused_with_the_reason_and_leaves_nothing(lived_in, elsewhere, monkeypatch):
    archive = saved(lived_in)
    lines, middle = lines_of(archive), len(archive) // 2
    del KINDS["totem"]

    def altered(sort, **values):
        index = next(index for index, line in enumerate(lines) if line.get("record") == sort)
        return archive_of([*lines[:index], lines[index] | values, *lines[index + 1 :]])

    recipe = lived_in.opened.recipe.model_dump()
    reasons = [
        (b"", "the file is empty"),
        (b"PK\x03\x04 a zip", "not a Worldwright archive"),
        (gzip.compress(b"some other text\n"), "not a Worldwright archive"),
        (archive[:middle], "cut short"),
        (archive[:middle] + bytes([archive[middle] ^ 1]) + archive[middle + 1 :], "damaged"),
        (gzip.compress(gzip.decompress(archive).replace(b"Mira", b"Mara")), "does not match its checksum"),
        (altered(None, version=2, release="9.0"), r"newer release \(9.0"),
        (altered("world", recipe=recipe | {"generator": 99}), "newer release"),
        (altered("entry", author="eve"), "version 1 is missing, or was altered"),
        (altered("world", tiles={"0,0": "0" * 32}), r"tile \(0, 0\)"),
        (altered("state", body="AAAA"), "damaged"),
        (altered("run", last=10**9), "damaged"),
        (archive_of([line for line in lines if line.get("version") != 5 or line["record"] != "entry"]), "ends before"),
        (archive_of([*lines, next(line for line in lines if line.get("record") == "checkpoint")]), "twice"),
    ]
    for data, reason in reasons:
        with pytest.raises(InputError, match=reason):
            elsewhere.restore(BytesIO(data))
        assert (rows_in(elsewhere), "totem" in KINDS) == (0, False)

    monkeypatch.setattr(container, "MAX_LINE_BYTES", 2**16)
    with pytest.raises(LimitError, match="unpacks to over"):
        elsewhere.restore(BytesIO(archive_of([lines[0], *[{}] * 100_000])))
    monkeypatch.setattr(container, "MAX_FILE_BYTES", 100)
    with pytest.raises(LimitError, match="at most"):
        elsewhere.restore(BytesIO(archive))


def test_a_kind_of_another_shape_is_not_overwritten(lived_in, elsewhere):
    archive = saved(lived_in)
    del KINDS["totem"]
    elsewhere.add_kinds("totem: {family: placed, height: 1}")
    with pytest.raises(ConflictError, match="another shape"):
        elsewhere.restore(BytesIO(archive))
    assert (elsewhere.worlds(), KINDS["totem"].height) == ([], 1)


def test_every_column_of_the_log_is_archived():
    assert records.Entry.model_fields.keys() - {"record"} == set(entries.c.keys()) - {"world", "stood_at"}
