"""Our world as the Logic Engine sees it: 1 m cells, 15 ticks a second, and creatures known by their traits alone."""

from enum import IntEnum

import numpy as np

from logic_engine.schema import Range, Schema, Values

TICKS_A_SECOND = 15
FULL_HEALTH = 100
SPEEDS_M_S = (1.5, 2.1, 3.0, 3.8, 5.0)
BLOWS = (5, 10, 20)
"""The health that a blow can take."""
MISSILE_RANGE = 10
LONGEST_ACT_TICKS = 15

DIRECTIONS = ("n", "e", "s", "w")
STEPS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
"""One cell in each direction."""


class Action(IntEnum):
    """After WAIT, each deed in each of the four directions."""

    WAIT = 0
    MOVE_N, MOVE_E, MOVE_S, MOVE_W = 1, 2, 3, 4
    STRIKE_N, STRIKE_E, STRIKE_S, STRIKE_W = 5, 6, 7, 8
    SHOOT_N, SHOOT_E, SHOOT_S, SHOOT_W = 9, 10, 11, 12


class Mode(IntEnum):
    """The animation to play."""

    IDLE = 0
    WALK = 1
    WADE = 2
    PUSH = 3
    STRIKE = 4
    SHOOT = 5
    HURT = 6


class Size(IntEnum):
    SMALL = 0
    MEDIUM = 1
    LARGE = 2


class Ground(IntEnum):
    """The first map layer."""

    DRY = 0
    SHALLOW = 1
    DEEP = 2
    STEEP = 3


class Structure(IntEnum):
    """The second map layer."""

    NONE = 0
    SOLID = 1
    DECK = 2
    GATE = 3


class Field(IntEnum):
    """The columns of `State.fields`."""

    FACING = 0
    MODE = 1
    PROGRESS = 2
    """Ticks left of a stride, a blow or a shot. An action counts only at 0."""
    HEALTH = 3
    SPEED = 4
    SIZE = 5
    BLOW = 6
    RANGED = 7
    SHOT = 8
    """The creature's projectile slot: how many cells ahead its missile is, or 0."""
    FACTION = 9
    """Only ever compared for equality."""


def _names(choices: type[IntEnum]) -> tuple[str, ...]:
    return tuple(choice.name.lower() for choice in choices)


BODY_FIELDS: dict[str, Values] = {
    "facing": DIRECTIONS,
    "mode": _names(Mode),
    "progress": Range(min=0, max=LONGEST_ACT_TICKS - 1),
    "health": Range(min=1, max=FULL_HEALTH),
    "speed": SPEEDS_M_S,
    "size": _names(Size),
    "blow": BLOWS,
    "ranged": (False, True),
}
SCHEMA = Schema(
    map={"ground": _names(Ground), "structure": _names(Structure)},
    kinds={"creature": BODY_FIELDS | {"shot": Range(min=0, max=MISSILE_RANGE), "faction": Range(min=0, max=2**32)}},
    actions=_names(Action),
    window=2,
)
