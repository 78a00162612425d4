"""Crops grow on wet soil, fire spreads with the wind, and farmers sow and reap. Lightning strikes at random."""

import random
from collections.abc import Iterator

from examples.games.grid import STEPS, Cell, Line, beyond, cell_of, entity, free_cells

PLANTS = ["none", "seed", "sprout", "ripe", "fire", "ash"]
NONE, SEED, SPROUT, RIPE, FIRE, ASH = range(len(PLANTS))
DRY, ROCK, WET = range(3)
SIDE = 12
LIGHTNING = 0.002
SCHEMA = {
    "map": {"soil": ["dry", "rock", "wet"], "plant": PLANTS},
    "kinds": {"farmer": {"harvest": {"min": 0, "max": 999}, "health": {"min": 1, "max": 5}}},
    "actions": [*STEPS, "sow", "reap"],
    "inputs": {"wind": ["calm", "east", "west"]},
    "window": 1,
}
DOWNWIND = {"calm": [], "east": [(-1, -1), (-1, 1)], "west": [(1, -1), (1, 1)]}


def episode(rng: random.Random) -> Iterator[Line]:
    soil = [rng.choices(range(3), [6, 1, 3], k=SIDE) for _ in range(SIDE)]
    cells = [(x, y) for y in range(SIDE) for x in range(SIDE) if soil[y][x] != ROCK]
    plants = dict(zip(cells, rng.choices(range(len(PLANTS)), [30, 15, 15, 35, 2, 3], k=len(cells)), strict=True))
    free = free_cells(rng, soil)
    farmers = [entity(number, "farmer", free.pop(), harvest=rng.randint(0, 900), health=5) for number in range(4)]
    for _ in range(20):
        actions = {farmer["id"]: rng.choice([*STEPS, "sow", "reap"]) for farmer in farmers}
        wind = rng.choice(list(DOWNWIND))
        layers = {"soil": soil, "plant": [[plants.get((x, y), NONE) for x in range(SIDE)] for y in range(SIDE)]}
        yield {"map": layers, "entities": farmers, "actions": actions, "inputs": {"wind": wind}}

        before = plants
        plants = {(x, y): _grown((x, y), before, soil[y][x], wind, rng) for x, y in cells}
        for farmer in farmers:
            cell, action = cell_of(farmer), actions[farmer["id"]]
            farmer["health"] -= 2 * (before[cell] == FIRE)
            if action == "sow" and before[cell] == NONE:
                plants[cell] = SEED
            elif action == "reap" and before[cell] == RIPE:
                plants[cell], farmer["harvest"] = NONE, min(999, farmer["harvest"] + 3)
            elif action in STEPS and beyond(cell, STEPS[action]) in plants:
                farmer["x"], farmer["y"] = beyond(cell, STEPS[action])
        farmers = [farmer for farmer in farmers if farmer["health"] > 0]


def _grown(cell: Cell, plants: dict[Cell, int], soil: int, wind: str, rng: random.Random) -> int:
    plant = plants[cell]
    is_near_fire = any(plants.get(beyond(cell, step)) == FIRE for step in [*STEPS.values(), *DOWNWIND[wind]])
    if plant in (SPROUT, RIPE) and (is_near_fire or rng.random() < LIGHTNING):
        return FIRE
    if plant in (FIRE, ASH):
        return ASH if plant == FIRE else NONE
    return plant + (plant in (SEED, SPROUT) and soil == WET)
