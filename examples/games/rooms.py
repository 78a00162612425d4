"""Four tasks of the `minigrid` package, with keys, doors, boxes and lava, under random actions and in its own art."""

import random
from collections.abc import Iterator

import numpy as np
from minigrid.core.actions import Actions
from minigrid.core.constants import COLOR_TO_IDX, OBJECT_TO_IDX, STATE_TO_IDX
from minigrid.core.grid import Grid
from minigrid.envs.crossing import CrossingEnv
from minigrid.envs.doorkey import DoorKeyEnv
from minigrid.envs.keycorridor import KeyCorridorEnv
from minigrid.envs.unlockpickup import UnlockPickupEnv
from PIL import Image

from examples.games.grid import Entity, Layers, Line, cell_of, entity

FACINGS = ["right", "down", "left", "up"]
THINGS, COLORS, DOORS = (sorted(table, key=table.__getitem__) for table in (OBJECT_TO_IDX, COLOR_TO_IDX, STATE_TO_IDX))
SCHEMA: Line = {
    "map": {"thing": THINGS, "color": COLORS, "door": DOORS},
    "kinds": {"agent": {"facing": FACINGS, "thing": THINGS, "color": COLORS}},
    "actions": [action.name for action in Actions],
    "window": 1,
}
TASKS = (
    lambda: DoorKeyEnv(size=6),
    lambda: KeyCorridorEnv(room_size=3, num_rows=3),
    UnlockPickupEnv,
    lambda: CrossingEnv(size=7),
)


def episode(rng: random.Random) -> Iterator[Line]:
    task = rng.choice(TASKS)()
    task.reset(seed=rng.getrandbits(32))
    for _ in range(100):
        held, ahead = task.carrying, task.grid.get(*task.front_pos)
        fields = {"thing": held.type if held else "empty", "color": held.color if held else COLORS[0]}
        x, y = map(int, task.agent_pos)
        agent = entity(0, "agent", (x, y), facing=FACINGS[task.agent_dir], **fields)
        is_curious = ahead is not None and ahead.type != "wall"
        (action,) = rng.choices(list(Actions), [2, 2, 2, 5, 1, 5, 1] if is_curious else [4, 4, 8, 1, 1, 1, 1])
        layers = dict(zip(SCHEMA["map"], task.grid.encode().T.tolist(), strict=True))
        yield {"map": layers, "entities": [agent], "actions": {0: action.name}}
        task.step(action)


def picture(layers: Layers, entities: list[Entity]) -> Image.Image:
    (agent,) = entities
    grid, _ = Grid.decode(np.array(list(layers.values())).T)
    return Image.fromarray(grid.render(8, cell_of(agent), FACINGS.index(agent["facing"])))
