"""The main job, through HTTP, with a real server process and the real embedded model."""

import math
from contextlib import contextmanager

import httpx

from tests.serving import ServerProcess

SENTENCES = {
    3: "build a bridge here",
    1789: "could you put a wooden bridge across the river right here?",
    2**62 + 11: "I need a stone crossing over this",
    -40: "throw a footbridge over the water where I'm pointing",
}


@contextmanager
def serving(database_url):
    with (
        ServerProcess("--db", database_url) as server,
        httpx.Client(base_url=server.url, timeout=300, trust_env=False) as client,
    ):
        yield client


class Visit:
    def __init__(self, client, world_id):
        self.client, self.route = client, f"/v1/worlds/{world_id}"

    def post(self, route, **body):
        return self.client.post(self.route + route, json=body).raise_for_status().json()

    def get(self, route, **query):
        return self.client.get(self.route + route, params=query).raise_for_status().json()

    def ground(self, points):
        return self.post("/ground", points=points)["items"]

    def nearest_deep_water(self):
        points = sorted(
            ([x, y] for x in range(-160, 161, 4) for y in range(-160, 161, 4)), key=lambda point: math.hypot(*point)
        )
        return next(point for point, ground in zip(points, self.ground(points), strict=True) if ground["water"] > 1.5)

    def bridges_near(self, x, y):
        return self.get("/objects", bbox=f"{x - 25},{y - 25},{x + 25},{y + 25}", kind="bridge")["items"]

    def digest(self, x, y):
        return self.get(f"/tiles/{x // 128}/{y // 128}")["digest"]


def test_a_bridge_is_built_in_words_outlives_a_restart_and_is_undone(sqlite_url):
    built = []
    with serving(sqlite_url) as client:
        for seed, sentence in SENTENCES.items():
            world_id = client.post("/v1/worlds", json={"name": "Vale", "seed": seed}).json()["id"]
            world = Visit(client, world_id)
            river = world.nearest_deep_water()
            untouched = world.digest(*river)

            outcome = world.post("/commands", text=sentence, context={"position": [0, 0], "cursor": river})

            assert outcome["status"] == "applied", outcome["message"]
            (bridge,) = world.bridges_near(*river)
            (x0, y0), (x1, y1) = bridge["path"]
            deck = [[x0 + (x1 - x0) * step / 40, y0 + (y1 - y0) * step / 40] for step in range(41)]
            under = world.ground(deck)
            assert outcome["created"] == [bridge["id"]]
            assert under[0]["water"] == under[-1]["water"] == 0 and under[20]["water"] > 1
            assert all(ground["walkable"] for ground in under)
            built.append((world_id, river, bridge, deck[20], untouched))

    with serving(sqlite_url) as client:
        for world_id, river, bridge, midstream, untouched in built:
            world = Visit(client, world_id)
            assert world.bridges_near(*river) == [bridge]

            assert world.post("/undo")["removed"] == [bridge["id"]]

            assert world.bridges_near(*river) == [] and not world.ground([midstream])[0]["walkable"]
            assert world.digest(*river) == untouched
