"""The multi-robot warehouse of the `rware` package, under random actions. Its random orders are left out."""

import random
from collections.abc import Iterator

from PIL import Image
from rware.warehouse import Action, RewardType, Warehouse

from examples.games.art import Sprite, board, box, oval
from examples.games.grid import Entity, Layers, Line, entity

ROBOTS = 6
ACTIONS = [action.name.lower() for action in Action]
SCHEMA: Line = {
    "map": {"floor": ["storage", "highway"]},
    "kinds": {"robot": {"facing": ["up", "down", "left", "right"], "loaded": [False, True]}, "shelf": {}},
    "actions": ACTIONS,
    "window": 2,
}


def episode(rng: random.Random) -> Iterator[Line]:
    warehouse = Warehouse(3, 8, 1, ROBOTS, 0, 1, 2, None, None, RewardType.GLOBAL)
    warehouse.reset(seed=rng.getrandbits(32))
    for tick in range(100):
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


def picture(layers: Layers, entities: list[Entity]) -> Image.Image:
    """The package's own viewer needs a display, so this art is ours."""
    robots_last = sorted(entities, key=lambda thing: thing["kind"] == "robot")
    return board(layers["floor"], ["#b7b2a4", "#d5d2c8"], robots_last, _sprite, y_is_up=False, walls=False)


def _sprite(thing: Entity) -> Sprite:
    if thing["kind"] == "shelf":
        return box("#46507a", 0.92), box("#c4955a", 0.7, 0.28, up=0.19), box("#a87b48", 0.7, 0.28, up=-0.19)
    return oval("#d8382e" if thing["loaded"] else "#f09a2c", 0.72), box("#20242a", 0.16, 0.4, up=0.2)
