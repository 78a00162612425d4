"""The multi-robot warehouse of the `rware` package, under random actions. Its random orders are left out."""

import random
from collections.abc import Iterator

from rware.warehouse import Action, RewardType, Warehouse

from benchmarks.games.grid import Line, entity

ROBOTS = 6
ACTIONS = [action.name.lower() for action in Action]
SCHEMA = {
    "map": {"floor": ["storage", "highway"]},
    "kinds": {"robot": {"facing": ["up", "down", "left", "right"], "loaded": [False, True]}, "shelf": {}},
    "actions": ACTIONS,
    "window": 2,
}


def episode(rng: random.Random) -> Iterator[Line]:
    warehouse = Warehouse(3, 8, 1, ROBOTS, 0, 1, 2, None, None, RewardType.GLOBAL)
    warehouse.reset(seed=rng.getrandbits(32))
    for tick in range(200):
        actions = rng.choices(range(len(ACTIONS)), [1, 8, 2, 2, 3], k=ROBOTS)
        robots = [
            entity(
                f"robot {robot.id}",
                "robot",
                (int(robot.x), int(robot.y)),
                facing=robot.dir.name.lower(),
                loaded=robot.carrying_shelf is not None,
            )
            for robot in warehouse.agents
        ]
        shelves = [entity(f"shelf {shelf.id}", "shelf", (int(shelf.x), int(shelf.y))) for shelf in warehouse.shelfs]
        taken = {robot["id"]: ACTIONS[action] for robot, action in zip(robots, actions, strict=True)}
        floor = {} if tick else {"map": {"floor": warehouse.highways.astype(int).tolist()}}
        yield {"entities": robots + shelves, "actions": taken} | floor
        warehouse.step(actions)
