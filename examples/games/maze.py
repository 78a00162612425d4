"""A maze chase. Runners eat pellets, and ghosts walk by a rule of their own. After a tonic, a runner eats ghosts."""

import random
from collections.abc import Iterator
from itertools import count

from PIL import Image

from examples.games.art import Sprite, board, box, eyes, oval
from examples.games.grid import FLOOR, STEPS, WALL, Entity, Layers, Line, cell_of, entity, stepped

PELLET, TONIC = 2, 3
SIDE, RUNNERS, GHOSTS, POWER = 15, 4, 4, 12
SCHEMA: Line = {
    "map": {"ground": ["floor", "wall", "pellet", "tonic"]},
    "kinds": {
        "runner": {"facing": list(STEPS), "power": {"min": 0, "max": POWER}},
        "ghost": {"facing": list(STEPS)},
    },
    "actions": list(STEPS),
    "window": 1,
}


def episode(rng: random.Random) -> Iterator[Line]:
    rows, ids = _maze(rng), count()
    corridors = [(x, y) for y, row in enumerate(rows) for x, value in enumerate(row) if value != WALL]
    runners: list[Entity] = []
    ghosts: list[Entity] = []

    def is_open(thing: Entity, way: str) -> bool:
        x, y = stepped(thing, way)
        return rows[y][x] != WALL

    def moved(thing: Entity, way: str) -> Entity:
        x, y = stepped(thing, way) if is_open(thing, way) else cell_of(thing)
        return thing | {"x": x, "y": y, "facing": way}

    for _ in range(100):
        while len(runners) < RUNNERS:
            runners.append(entity(next(ids), "runner", rng.choice(corridors), facing=rng.choice("nesw"), power=0))
        while len(ghosts) < GHOSTS:
            ghosts.append(entity(next(ids), "ghost", rng.choice(corridors), facing=rng.choice("nesw")))
        actions = {
            runner["id"]: runner["facing"]
            if is_open(runner, runner["facing"]) and rng.random() < 0.7
            else rng.choice("nesw")
            for runner in runners
        }
        yield {"map": {"ground": rows}, "entities": runners + ghosts, "actions": actions}

        hunters = [runner for runner in runners if runner["power"]]
        survivors = [runner for runner in runners if runner["power"] or not _touches(runner, ghosts)]
        # A ghost goes straight on where it can, else right, else left, else back.
        ghosts = [
            moved(ghost, next(way for way in _turns(ghost["facing"]) if is_open(ghost, way)))
            for ghost in ghosts
            if not _touches(ghost, hunters)
        ]
        for runner in runners:
            runner["power"] = POWER if rows[runner["y"]][runner["x"]] == TONIC else max(runner["power"] - 1, 0)
        for runner in runners:
            rows[runner["y"]][runner["x"]] = FLOOR
        runners = [moved(runner, actions[runner["id"]]) for runner in survivors]


def _maze(rng: random.Random) -> list[list[int]]:
    """Pillars on the even cells, each with one wall leading from it or none, which leaves loops."""
    rows = [rng.choices([PELLET, TONIC], [15, 1], k=SIDE) for _ in range(SIDE)]
    for y in range(SIDE):
        for x in range(SIDE):
            if {x, y} & {0, SIDE - 1}:
                rows[y][x] = WALL
            elif x % 2 == y % 2 == 0:
                across, up = rng.choice([(0, 0), (1, 0), (0, 1)])
                rows[y][x] = rows[y + up][x + across] = WALL
    return rows


def _turns(facing: str) -> list[str]:
    return ["nesw"[("nesw".index(facing) + turn) % 4] for turn in (0, 1, 3, 2)]


def _touches(thing: Entity, others: list[Entity]) -> bool:
    return any(abs(thing["x"] - other["x"]) + abs(thing["y"] - other["y"]) <= 1 for other in others)


def picture(layers: Layers, entities: list[Entity]) -> Image.Image:
    decals = {PELLET: (oval("#f4d9a8", 0.28),), TONIC: (oval("#7be0d0", 0.6),)}
    return board(layers["ground"], ["#23263a", "#4a5bb5", "#23263a", "#23263a"], entities, _sprite, decals)


def _sprite(thing: Entity) -> Sprite:
    if thing["kind"] == "ghost":
        return oval("#d9d6ee", 0.85), box("#d9d6ee", 0.85, 0.4, up=-0.24), *eyes()
    return oval("#7be0d0" if thing["power"] else "#f09a3e", 0.8 + 0.015 * thing["power"]), box(
        "#5a3416", 0.5, 0.2, up=0.25
    )
