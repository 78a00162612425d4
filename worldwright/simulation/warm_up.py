"""Loading the networks and compiling the kernels of a tick ahead of the first one."""

from functools import cache

import numpy as np

from logic_engine.policies import Intention
from logic_engine.world import SCHEMA, TileMap
from world_record.features import WorldObject
from world_record.geometry import TILE_M
from worldwright.simulation.creature import Creature
from worldwright.simulation.mind import Aim
from worldwright.simulation.plots import Plot
from worldwright.simulation.rules import Rules


@cache
def warm_up(engine: str) -> None:
    """Takes seconds on a fresh install; afterwards the kernels load from numba's cache."""
    dog, goal = Creature.of(WorldObject(id="dog", kind="dog", at=(0, 0))), (1, 1)
    meadow = TileMap(lambda tx, ty: np.zeros((TILE_M, TILE_M, len(SCHEMA.map)), np.int8))
    Rules(engine).step([dog], meadow, {dog.id: Aim(Intention.WALK, goal, goal)}, {}, 0, ())
    plot = Plot(0, 0, np.ones((2, 2), bool))
    plot.steps_from(dog.cell)
    plot.way_between(dog.cell, goal)
