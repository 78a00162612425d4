"""Compiling the numba kernels ahead of their first use."""

import numpy as np

from compiler.bars import Bars
from compiler.points import Points
from planner import planner


def warm_up() -> None:
    """Takes seconds on a fresh install; afterwards the kernels load from numba's cache."""
    planner.warm_up()
    Bars.discs(np.zeros(1), np.zeros(1), 1).covers(Points.of([(0, 0)]))
