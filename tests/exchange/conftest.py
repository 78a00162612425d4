import pytest

from tests.serving import RunningServer


@pytest.fixture
def vale(studio):
    """Natural land, with a river and a village near the origin."""
    return studio.create("Vale", seed=7)


@pytest.fixture
def hamlet(meadow):
    """One of each family, on flat ground with a hill in the north-east."""
    meadow.edit(
        {
            "op": "create",
            "kind": "tower",
            "name": "Old Watch",
            "at": [20, 80],
            "attributes": {"color": "red", "heading": 30},
        },
        {"op": "create", "kind": "hill", "at": [100, 100], "radius": 25, "attributes": {"height": 12}},
        {"op": "create", "kind": "river", "name": "Åa", "path": [[60, -40], [60, 170]], "attributes": {"width": 8}},
        {"op": "create", "kind": "bridge", "path": [[50, 30], [70, 30]]},
        {"op": "create", "kind": "road", "path": [[0, 30], [50, 30]]},
        {
            "op": "create",
            "kind": "guard",
            "name": "Mira",
            "at": [10, 10],
            "attributes": {"kind": "elite", "QuestId": 7},
        },
        {"op": "paint_ground", "at": [100, 10], "radius": 12, "biome": "desert"},
    )
    return meadow


@pytest.fixture
def out(tmp_path):
    """An empty folder."""
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def served(studio):
    with RunningServer(studio) as server:
        yield server
