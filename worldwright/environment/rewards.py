"""What a reward is worked out from, and the one that is used unless another is given."""

import math
from typing import NamedTuple

from logic_engine.world.schema import FULL_HEALTH, Action
from world_record.geometry import Point
from worldwright.simulation.creature import Creature
from worldwright.simulation.frame import Frame

GOAL_REACH_M = 1.5
METRE_REWARD = 0.1
"""For each metre nearer the goal or, without one, each cell that is new to the agent."""


class Turn(NamedTuple):
    """One agent's part in one step."""

    agent: str
    action: Action
    before: Creature
    after: Creature
    is_new_cell: bool
    """Whether it stands where it has not stood in this episode."""
    goal: Point | None
    previous: Frame
    frame: Frame
    """The whole world, before and after."""

    @property
    def arrived(self) -> bool:
        return self.goal is not None and math.dist(self.after.at, self.goal) <= GOAL_REACH_M


def default_reward(turn: Turn) -> float:
    """Reach the goal, or else explore, and stay unhurt."""
    before, after = turn.before, turn.after
    metres = math.dist(before.at, turn.goal) - math.dist(after.at, turn.goal) if turn.goal else turn.is_new_cell
    return METRE_REWARD * metres + (after.health - before.health) / FULL_HEALTH + turn.arrived - (not after.alive)
