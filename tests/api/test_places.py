"""Finding places by where they lie and things by their names."""

import pytest


@pytest.fixture
def shire(meadow):
    meadow.edit(
        {"op": "create", "kind": "tower", "name": "Old Watch", "at": [10, 10]},
        {"op": "create", "kind": "village", "name": "Watchet", "at": [900, 0], "radius": 30},
        {"op": "create", "kind": "river", "name": "Ash Water", "path": [[50, -4000], [50, 900]]},
        {"op": "create", "kind": "statue", "name": "100% <b>Far</b> Watcher", "at": [5_000_000, 0]},
        {"op": "create", "kind": "well", "at": [-20, 0]},
        {"op": "intend", "kind": "town", "name": "Saltby", "at": [40_000, 0]},
    )
    return meadow


def names(places):
    return [place.name for place in places]


def test_a_map_gets_settlements_first_and_a_river_where_it_is_nearest(shire):
    places = shire.places((0, 0), 1000)

    assert names(places) == ["Watchet", "Old Watch", "Ash Water"]
    assert places[2].at == (50, 0)
    assert shire.places((0, 0), 1000, version=0) == []


def test_a_search_forgives_case_and_spelling_and_puts_the_best_fit_first(shire):
    assert names(shire.search("OLD WATCH"))[0] == "Old Watch"
    assert names(shire.search("watch"))[:3] == ["Old Watch", "Watchet", "100% <b>Far</b> Watcher"]
    assert "Ash Water" in names(shire.search("ash watter"))
    assert names(shire.search("%")) == ["100% <b>Far</b> Watcher"]
    assert [place.kind for place in shire.search("fountain")] == ["well"]
    assert [(place.name, place.intended) for place in shire.search("saltby")] == [("Saltby", True)]


def test_a_generated_settlement_is_found_by_its_name(studio):
    world = studio.create("Vale", seed=7)
    settlement = world.places((0, 0), 1024)[0]

    assert settlement.kind in ("village", "town")
    assert world.search(settlement.name.lower())[0] == settlement
    assert world.version == 0


def test_over_rest_a_lookup_leaves_out_what_is_gone_and_bad_input_is_named(client, shire):
    world = f"/v1/worlds/{shire.id}"
    [found] = client.get(f"{world}/search", params={"q": "old watch", "limit": 1}).json()["items"]
    looked_up = client.post(f"{world}/lookup", json={"ids": ["nothing", found["id"]]}).json()["items"]

    assert [item["name"] for item in looked_up] == ["Old Watch"]
    for path, word in (("search?q=%20", "empty"), ("places?reach=99999", "reach"), ("places?x=nan", "x")):
        refusal = client.get(f"{world}/{path}")
        assert refusal.status_code == 422 and word in refusal.json()["detail"]
