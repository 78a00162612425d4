"""Wolves, who take no actions, chase the nearest sheep in sight on a map that wraps. Lambs grow up."""

import random
from collections.abc import Iterator

from examples.games.grid import WALL, Cell, Entity, Line, beyond, cell_of, entity, free_cells

WIDTH, HEIGHT, SIGHT = 13, 11, 3
MOVES = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0), "stay": (0, 0)}
STARVED, GROWN = 12, 6
SCHEMA: Line = {
    "map": {"land": ["grass", "thicket"]},
    "kinds": {"wolf": {"hunger": {"min": 0, "max": STARVED}}, "sheep": {}, "lamb": {"age": {"min": 0, "max": GROWN}}},
    "actions": list(MOVES),
    "window": SIGHT,
}


def episode(rng: random.Random) -> Iterator[Line]:
    rows = [rng.choices([0, WALL], [9, 1], k=WIDTH) for _ in range(HEIGHT)]
    free = free_cells(rng, rows)
    animals = [entity(f"wolf-{name}", "wolf", free.pop(), hunger=rng.randint(0, 5)) for name in "abc"]
    animals += [entity(f"sheep-{name}", "sheep", free.pop()) for name in "abcdef"]
    animals += [entity(f"lamb-{name}", "lamb", free.pop(), age=rng.randint(0, GROWN)) for name in "ab"]

    def moved(animal: Entity, step: Cell) -> Entity:
        x, y = beyond(cell_of(animal), step)
        return animal if rows[y % HEIGHT][x % WIDTH] == WALL else animal | {"x": x % WIDTH, "y": y % HEIGHT}

    for tick in range(20):
        wolves, sheep, lambs = ([animal for animal in animals if animal["kind"] == kind] for kind in SCHEMA["kinds"])
        actions = {animal["id"]: rng.choice(list(MOVES)) for animal in sheep}
        yield {"entities": animals, "actions": actions} | ({} if tick else {"map": {"land": rows}})
        animals = [moved(one, MOVES[actions[one["id"]]]) for one in sheep if cell_of(one) not in map(cell_of, wolves)]
        for lamb in lambs:
            is_grown = lamb["age"] == GROWN
            animals.append(entity(lamb["id"], "sheep", cell_of(lamb)) if is_grown else lamb | {"age": lamb["age"] + 1})
        for wolf in wolves:
            if cell_of(wolf) in map(cell_of, sheep):
                animals.append(wolf | {"hunger": 0})
            elif wolf["hunger"] < STARVED:
                animals.append(moved(wolf, _chase(wolf, sheep)) | {"hunger": wolf["hunger"] + 1})


def _chase(wolf: Entity, sheep: list[Entity]) -> Cell:
    offsets = [
        ((one["x"] - wolf["x"] + SIGHT) % WIDTH - SIGHT, (one["y"] - wolf["y"] + SIGHT) % HEIGHT - SIGHT)
        for one in sheep
    ]
    if not (seen := [(abs(x) + abs(y), x, y) for x, y in offsets if x <= SIGHT and y <= SIGHT]):
        return 0, 0
    _, x, y = min(seen)
    return (x // abs(x), 0) if abs(x) >= abs(y) else (0, y // abs(y))
