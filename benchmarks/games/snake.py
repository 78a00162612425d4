"""Multiplayer Snake. A head leaves a segment behind, which lasts as many ticks as the snake is long."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count

from benchmarks.games.grid import STEPS, WALL, Cell, Entity, Line, beyond, cell_of, entity, free_cells, walled

LONGEST = 20
SNAKES = FOODS = 4
OPPOSITE = {"n": "s", "e": "w", "s": "n", "w": "e"}
SCHEMA: Line = {
    "map": {"ground": ["floor", "wall"]},
    "kinds": {
        "head": {"facing": list(STEPS), "length": {"min": 2, "max": LONGEST}},
        "segment": {"life": {"min": 1, "max": LONGEST}},
        "food": {},
    },
    "actions": list(STEPS),
    "window": 2,
}


def episode(rng: random.Random) -> Iterator[Line]:
    rows, ids = walled(rng, 14, 14, [0.97, 0.03]), count()
    things: list[Entity] = []
    for tick in range(100):
        free, present = free_cells(rng, rows, things), Counter(thing["kind"] for thing in things)
        things += [entity(next(ids), "food", free.pop()) for _ in range(FOODS - present["food"])]
        for _ in range(SNAKES - present["head"]):
            things.append(entity(next(ids), "head", free.pop(), facing=rng.choice("nesw"), length=rng.randint(2, 8)))
        heads, segments, foods = ([thing for thing in things if thing["kind"] == kind] for kind in SCHEMA["kinds"])
        walls = {(x, y) for y, row in enumerate(rows) for x, value in enumerate(row) if value == WALL}
        deadly = walls | {cell_of(thing) for thing in things if thing["kind"] == "head" or thing.get("life", 0) > 1}
        actions = {head["id"]: _steer(rng, head, foods, deadly) for head in heads}
        yield {"entities": things, "actions": actions} | ({} if tick else {"map": {"ground": rows}})

        facings = [_facing(head, actions[head["id"]]) for head in heads]
        targets = [beyond(cell_of(head), STEPS[facing]) for head, facing in zip(heads, facings, strict=True)]
        things = [segment | {"life": segment["life"] - 1} for segment in segments if segment["life"] > 1]
        things += [food for food in foods if cell_of(food) not in targets]
        for head, facing, target in zip(heads, facings, targets, strict=True):
            if target not in deadly and targets.count(target) == 1:
                length = min(LONGEST, head["length"] + (target in map(cell_of, foods)))
                things.append(entity(head["id"], "head", target, facing=facing, length=length))
                things.append(entity(next(ids), "segment", cell_of(head), life=length - 1))


def _facing(head: Entity, action: str) -> str:
    return str(head["facing"]) if action == OPPOSITE[head["facing"]] else action


def _steer(rng: random.Random, head: Entity, foods: list[Entity], deadly: set[Cell]) -> str:
    def cost(action: str) -> float:
        x, y = target = beyond(cell_of(head), STEPS[_facing(head, action)])
        nearest: int = min(abs(food["x"] - x) + abs(food["y"] - y) for food in foods)
        return 100 * (target in deadly) + nearest + rng.random()

    return rng.choice("nesw") if rng.random() < 0.2 else min(STEPS, key=cost)
