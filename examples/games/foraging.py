"""Level-based foraging of the `lbforaging` package, under random actions. Its scores are left out."""

import random
from collections.abc import Iterator

import numpy as np
from lbforaging.foraging.environment import Action, ForagingEnv
from PIL import Image

from examples.games.art import Sprite, board, box, eyes, oval
from examples.games.grid import Entity, Layers, Line, entity

SIDE, PLAYERS, FOODS, TICKS = 10, 6, 8, 100
SCHEMA: Line = {
    "map": {"ground": ["grass"]},
    "kinds": {"player": {"level": {"min": 1, "max": 3}}, "food": {"level": {"min": 1, "max": 5}}},
    "actions": [action.name.lower() for action in Action],
    "window": 2,
}


def episode(rng: random.Random) -> Iterator[Line]:
    field = ForagingEnv(PLAYERS, 1, 3, 1, 5, (SIDE, SIDE), FOODS, 1, TICKS, False)
    field.logger.disabled = True
    field.reset(seed=rng.getrandbits(32))
    for tick in range(TICKS):
        players = [
            entity(number, "player", (int(player.position[1]), int(player.position[0])), level=int(player.level))
            for number, player in enumerate(field.players)
        ]
        foods = [
            entity(f"food {x},{y}", "food", (x, y), level=int(field.field[y, x]))
            for y, x in np.argwhere(field.field).tolist()
        ]
        actions = [
            rng.choices(list(Action), [1, 3, 3, 3, 3, 24 if field.adjacent_food(*player.position) else 1])[0]
            for player in field.players
        ]
        taken = {number: action.name.lower() for number, action in enumerate(actions)}
        yield {"entities": players + foods, "actions": taken} | (
            {} if tick else {"map": {"ground": [[0] * SIDE] * SIDE}}
        )
        field.step([action.value for action in actions])


def picture(layers: Layers, entities: list[Entity]) -> Image.Image:
    """The package's own viewer needs a display, so this art is ours."""
    return board(layers["ground"], ["#8fb565"], entities, _sprite)


def _sprite(thing: Entity) -> Sprite:
    pips = (box("#fff6d8", 0.12, 0.2, right=0.19 * pip - 0.38, up=-0.38) for pip in range(thing["level"]))
    if thing["kind"] == "player":
        return oval("#3f5fb5", 0.8), *eyes(), *pips
    return oval("#cf3a2f", 0.45 + 0.08 * thing["level"]), oval("#2f6b2a", 0.3, 0.18, up=0.3), *pips
