"""On a board with edges but no map, foragers together lift food that is no heavier than their levels' sum."""

import random
from collections.abc import Iterator

from examples.games.grid import STEPS, Entity, Line, beyond, cell_of, entity

SIDE = 8
SCHEMA = {
    "map": {},
    "kinds": {
        "forager": {"level": {"min": 1, "max": 4}, "score": {"min": 0, "max": 500}},
        "food": {"level": {"min": 1, "max": 6}},
    },
    "actions": [*STEPS, "lift"],
    "window": 2,
}


def episode(rng: random.Random) -> Iterator[Line]:
    board = [(x, y) for x in range(SIDE) for y in range(SIDE)]
    free = rng.sample(board, len(board))
    foragers = [entity(n, "forager", free.pop(), level=rng.randint(1, 4), score=rng.randint(0, 400)) for n in range(6)]
    foods = [entity(number, "food", free.pop(), level=rng.randint(1, 6)) for number in range(6, 14)]
    for _ in range(25):
        actions = {forager["id"]: rng.choice([*STEPS, "lift", "lift"]) for forager in foragers}
        yield {"entities": foragers + foods, "actions": actions}

        taken = set(map(cell_of, foragers + foods))
        lifters = [forager for forager in foragers if actions[forager["id"]] == "lift"]
        for food in foods[:]:
            team = [lifter for lifter in lifters if _is_beside(lifter, food)]
            if sum(member["level"] for member in team) >= food["level"]:
                foods.remove(food)
                for member in team:
                    member["score"] += food["level"]
        targets = [beyond(cell_of(forager), STEPS.get(actions[forager["id"]], (0, 0))) for forager in foragers]
        for forager, target in zip(foragers, targets, strict=True):
            if target in board and target not in taken and targets.count(target) == 1:
                forager["x"], forager["y"] = target


def _is_beside(one: Entity, other: Entity) -> bool:
    return cell_of(other) in [beyond(cell_of(one), step) for step in STEPS.values()]
