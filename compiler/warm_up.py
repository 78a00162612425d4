"""Compiling the numba kernels ahead of their first use."""

import numpy as np

from compiler.bars import Bars
from compiler.points import Points
from compiler.relief import Relief
from planner import planner
from world_record.recipe import Recipe


def warm_up() -> None:
    """Takes seconds on a fresh install; afterwards the kernels load from numba's cache."""
    planner.warm_up()
    origin = Points.of([(0, 0)])
    Bars.discs(np.zeros(1), np.zeros(1), 1).covers(origin)
    Relief(planner.Planner(Recipe(seed=0, preset="blank"))).at(origin)
