"""A tank battle. A shell flies up to three cells, over water, and breaks the first brick or dents the first tank."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count

from PIL import Image

from examples.games.art import Sprite, board, box, oval
from examples.games.grid import (
    FLOOR,
    STEPS,
    WALL,
    Cell,
    Entity,
    Layers,
    Line,
    beyond,
    cell_of,
    entity,
    free_cells,
    stepped,
    walled,
)

BRICK, WATER = 2, 3
TANKS, RANGE, ARMOUR, RELOAD = 10, 3, 3, 3
SCHEMA: Line = {
    "map": {"ground": ["floor", "wall", "brick", "water"]},
    "kinds": {
        "tank": {
            "team": ["green", "sand"],
            "facing": list(STEPS),
            "armour": {"min": 1, "max": ARMOUR},
            "reload": {"min": 0, "max": RELOAD},
        }
    },
    "actions": ["wait", *STEPS, "fire"],
    "window": RANGE,
}


def episode(rng: random.Random) -> Iterator[Line]:
    rows, ids = walled(rng, 12, 12, [14, 1, 5, 1]), count()
    tanks: list[Entity] = []
    for _ in range(100):
        free = free_cells(rng, rows, tanks)
        while len(tanks) < TANKS:
            fields = {"team": rng.choice(["green", "sand"]), "facing": rng.choice("nesw"), "armour": ARMOUR}
            tanks.append(entity(next(ids), "tank", free.pop(), **fields, reload=0))
        actions = {tank["id"]: rng.choice(["wait", *STEPS, "fire", "fire"]) for tank in tanks}
        yield {"map": {"ground": rows}, "entities": tanks, "actions": actions}

        taken = set(map(cell_of, tanks))
        gunners = [tank for tank in tanks if actions[tank["id"]] == "fire" and not tank["reload"]]
        hits = {_hit(tank, rows, taken) for tank in gunners}
        comers = Counter(stepped(tank, actions[tank["id"]]) for tank in tanks)
        for tank in tanks:
            tank["armour"] -= cell_of(tank) in hits
            tank["reload"] = RELOAD if tank in gunners else max(tank["reload"] - 1, 0)
            if (action := actions[tank["id"]]) in STEPS:
                x, y = target = stepped(tank, action)
                tank["facing"] = action
                if rows[y][x] == FLOOR and target not in taken and comers[target] == 1:
                    tank["x"], tank["y"] = target
        tanks = [tank for tank in tanks if tank["armour"]]
        for x, y in filter(None, hits):
            rows[y][x] = FLOOR if rows[y][x] == BRICK else rows[y][x]


def _hit(tank: Entity, rows: list[list[int]], taken: set[Cell]) -> Cell | None:
    cell = cell_of(tank)
    for _ in range(RANGE):
        x, y = cell = beyond(cell, STEPS[tank["facing"]])
        if cell in taken or rows[y][x] in (WALL, BRICK):
            return cell
    return None


def picture(layers: Layers, entities: list[Entity]) -> Image.Image:
    mortar = tuple(box("#d9c3a5", 1, 0.07, up=up) for up in (-0.25, 0.25))
    return board(layers["ground"], ["#8f9a6b", "#6c6f75", "#a8523a", "#4f8db5"], entities, _sprite, {BRICK: mortar})


def _sprite(tank: Entity) -> Sprite:
    paint = {"green": "#3f6b35", "sand": "#d6b768"}[tank["team"]]
    tracks = (box("#2b2b2b", 0.2, 0.9, right=side) for side in (-0.36, 0.36))
    turret = oval(("#d8382e", "#e89a2c", "#e8e4d4")[tank["armour"] - 1], 0.38)
    flash = [oval("#ffe27a", 0.4, 0.25, up=0.38)] if tank["reload"] == RELOAD else []
    return *tracks, box(paint, 0.56, 0.72), box("#20242a", 0.14, 0.5, up=0.25), turret, *flash
