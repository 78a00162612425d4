"""What a policy is told: each creature's role, its intention, and where that leads."""

from enum import IntEnum
from typing import NamedTuple

from logic_engine.state import Ints


class Role(IntEnum):
    TOWNSFOLK = 0
    """Keeps clear of other factions where that costs little."""
    COMPANION = 1
    """Takes the shortest way."""
    MONSTER = 2
    """Does not give way to another faction, but strikes whoever of it pushes."""


class Intention(IntEnum):
    STAND = 0
    """Stay, but change places with whoever pushes."""
    WALK = 1
    """Go to the waypoint."""
    ATTACK = 2
    """Strike or shoot the target when that is possible, and else go to the waypoint."""
    FLEE = 3
    """Get away from the target, and strike it when cornered."""


class Aims(NamedTuple):
    """A row for each creature of a state. Cells are the world's; what an intention does not use is ignored."""

    role: Ints  # [n]
    intention: Ints  # [n]
    waypoint: Ints  # [n, 2]; best 2 to 4 cells ahead on a route, since a creature sees no farther
    target: Ints  # [n, 2]
