"""Intents, rerolls and locks, over REST and on natural land."""

import math

import pytest

UNITS_M = {"regions": 1024, "tiles": 128}


class Designer:
    def __init__(self, client, seed):
        self.client = client
        self.route = "/v1/worlds/" + client.post("/v1/worlds", json={"name": "Vale", "seed": seed}).json()["id"]

    def get(self, end, **query):
        return self.client.get(self.route + end, params=query).raise_for_status().json()

    def post(self, end, **body):
        return self.client.post(self.route + end, json=body).raise_for_status().json()

    def edit(self, *edits):
        return self.post("/edits", edits=edits)

    def near(self, at, reach_m, kind):
        bbox = f"{at[0] - reach_m},{at[1] - reach_m},{at[0] + reach_m},{at[1] + reach_m}"
        return sorted(self.get("/objects", bbox=bbox, kind=kind)["items"], key=lambda item: item["id"])

    def home_village(self):
        return min(self.near((0, 0), 400, "village,town"), key=lambda item: math.hypot(*item["at"]))

    def is_on_a_road(self, village):
        roads = [road for road in self.near(village["at"], village["radius"] + 20, "road") if not road["parent"]]
        return any(math.dist(point, village["at"]) < village["radius"] + 5 for road in roads for point in road["path"])


@pytest.fixture
def designer(client):
    return Designer(client, seed=11)


def test_a_far_intent_is_listed_met_on_arrival_and_undone(designer):
    far, plan = (12_000, 0), designer.get("/regions/11/0/plan")
    used = designer.get("/streaming")["cache_bytes"]

    outcome = designer.edit({"op": "intend", "kind": "village", "at": far, "name": "Saltby", "trade": "fishing"})

    assert designer.get("/streaming")["cache_bytes"] == used
    assert [(item["id"], item["edit"]["name"]) for item in designer.get("/intents")["items"]] == [
        (outcome["intents"][0], "Saltby")
    ]
    (village,) = (item for item in designer.near(far, 300, "village") if item["name"] == "Saltby")
    assert designer.is_on_a_road(village)

    designer.post("/undo")
    assert (designer.get("/intents")["items"], designer.get("/regions/11/0/plan")) == ([], plan)
    assert len(designer.get("/intents", version=1)["items"]) == 1


def test_the_plans_of_a_region_and_of_a_tile_can_be_read(designer):
    x, y = designer.home_village()["at"]

    region, tile = (designer.get(f"/{unit}/{x // m:.0f}/{y // m:.0f}/plan") for unit, m in UNITS_M.items())

    assert region["choice"]["settlement"] == "village" and region["commitments"]["roads"]
    assert len(tile["zones"]) == 4 and "settlement" in {zone["land_use"] for zone in tile["zones"]}


def test_a_moved_house_stays_through_a_reroll_and_a_change_of_plan(designer):
    village = designer.home_village()
    house = designer.near(village["at"], village["radius"], "house")[0]
    designer.edit({"op": "update", "id": house["id"], "at": [house["at"][0] + 4, house["at"][1]]})
    moved = designer.get(f"/objects/{house['id']}")

    designer.edit({"op": "reroll", "at": village["at"]})
    designer.edit({"op": "plan_region", "at": village["at"], "land_use": "woodland"})

    assert moved in designer.near(moved["at"], 5, "house")


def test_a_locked_village_is_unchanged_and_on_a_road_after_twenty_rerolls(designer):
    village = designer.home_village()

    def houses():
        return [
            item for item in designer.near(village["at"], village["radius"], "house") if item["parent"] == village["id"]
        ]

    before = houses()
    assert designer.edit({"op": "lock", "id": village["id"]})["updated"] == [village["id"]]
    for _ in range(20):
        designer.edit({"op": "reroll", "at": village["at"]})

    assert designer.get(f"/objects/{village['id']}") == village | {"locked": True}
    assert before and houses() == before
    assert designer.is_on_a_road(village)
