"""What an agent observes: the cells around it, its own body, and which actions would do anything."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from logic_engine.world import STEPS, Action, Field, is_passable
from logic_engine.world.schema import FULL_HEALTH, LONGEST_ACT_TICKS, MISSILE_RANGE, Ground, Structure
from logic_engine.world.terrain import is_waded, stops_missiles
from world_record.geometry import Box, Point
from worldwright.simulation.creature import Creature
from worldwright.simulation.frame import Frame
from worldwright.simulation.mind import is_monster

CHANNELS = ("walkable", "shallow", "deep", "barrier", "ally", "stranger", "monster", "health", "missile")
BODY = (
    "health", "busy", "facing_n", "facing_e", "facing_s", "facing_w",
    "east_of_start", "north_of_start", "goal_east", "goal_north", "goal_distance",
)  # fmt: skip
FAR_M = 64
"""The distance that reads as 0.5. No distance reaches 1."""
_ALLY, _STRANGER, _MONSTER, _HEALTH, _MISSILE = range(CHANNELS.index("ally"), len(CHANNELS))

Observation = dict[str, NDArray[Any]]


class Senses:
    def __init__(self, sight: int, ticks_per_step: int) -> None:
        self._sight, self._side, self._ticks_per_step = sight, 2 * sight + 1, ticks_per_step
        self._offsets = np.indices((self._side, self._side)).reshape(2, -1)[::-1].T - sight

    def space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(0, 1, (len(CHANNELS), self._side, self._side), np.float32),
            body=spaces.Box(-1, 1, (len(BODY),), np.float32),
            action_mask=spaces.Box(0, 1, (len(Action),), np.int8),
        )

    def observe(self, frame: Frame, me: Creature, start: Point, goal: Point | None) -> Observation:
        cells = frame.terrain.read(self._offsets + me.cell).reshape(self._side, self._side, -1)
        grid = np.zeros((len(CHANNELS), self._side, self._side), np.float32)
        deep = (cells[..., 0] == Ground.DEEP) & (cells[..., 1] != Structure.DECK)
        grid[:_ALLY] = is_passable(cells), is_waded(cells), deep, stops_missiles(cells)
        self._mark(grid, me, frame.within(Box.around(me.at, self._sight + MISSILE_RANGE + 1)))
        return {"observation": grid, "body": _body(me, start, goal), "action_mask": self._mask(me, grid[0])}

    def _mark(self, grid: NDArray[np.float32], me: Creature, creatures: Sequence[Creature]) -> None:
        def put(channel: int, x: int, y: int, value: float) -> None:
            row, column = y - me.cell[1] + self._sight, x - me.cell[0] + self._sight
            if 0 <= row < self._side and 0 <= column < self._side:
                grid[channel, row, column] = value

        for each in creatures:
            if each.alive and each.id != me.id:
                put(_ALLY if each.faction == me.faction else _MONSTER if is_monster(each) else _STRANGER, *each.cell, 1)
                put(_HEALTH, *each.cell, each.fields[Field.HEALTH] / FULL_HEALTH)
            if flown := each.fields[Field.SHOT]:
                x, y = each.cell + flown * STEPS[each.fields[Field.FACING]]
                put(_MISSILE, x, y, 1)

    def _mask(self, me: Creature, walkable: NDArray[np.float32]) -> NDArray[np.int8]:
        mask = np.zeros(len(Action), np.int8)
        mask[Action.WAIT] = 1
        if me.alive and me.fields[Field.PROGRESS] < self._ticks_per_step:
            mask[Action.MOVE_N : Action.STRIKE_N] = walkable[self._sight + STEPS[:, 1], self._sight + STEPS[:, 0]]
            mask[Action.STRIKE_N : Action.SHOOT_N] = 1
            mask[Action.SHOOT_N :] = me.fields[Field.RANGED]
        return mask


def _body(me: Creature, start: Point, goal: Point | None) -> NDArray[np.float32]:
    facing = [me.fields[Field.FACING] == direction for direction in range(len(STEPS))]
    from_start = [_squashed(here - there) for here, there in zip(me.at, start, strict=True)]
    east, north = (goal[0] - me.at[0], goal[1] - me.at[1]) if goal else (0, 0)
    distance_m = math.hypot(east, north)
    to_goal = [east / (distance_m or 1), north / (distance_m or 1), _squashed(distance_m)]
    health = min(max(me.health / FULL_HEALTH, 0), 1)
    return np.array([health, me.fields[Field.PROGRESS] / LONGEST_ACT_TICKS, *facing, *from_start, *to_goal], np.float32)


def _squashed(metres: float) -> float:
    return metres / (abs(metres) + FAR_M)
