"""The exact rules. They make the network's lessons, and run as `--engine reference`."""

from collections.abc import Sequence

import numpy as np

from logic_engine.state import Ints, State, Step, Tie, cell_keys
from logic_engine.world.occupancy import NOBODY, Occupancy
from logic_engine.world.schema import (
    BLOWS,
    LONGEST_ACT_TICKS,
    MISSILE_RANGE,
    SPEEDS_M_S,
    STEPS,
    TICKS_A_SECOND,
    Action,
    Field,
    Mode,
    Size,
)
from logic_engine.world.slots import CREATURE, FLOWN, LOOSED
from logic_engine.world.terrain import Mask, is_passable, is_waded, stops_missiles

STRIDE_TICKS = np.rint(TICKS_A_SECOND / np.array(SPEEDS_M_S)).astype(np.int64)
WADING_TICKS = 3
"""What shallow water adds to the stride of all but large creatures."""
STRIKE_TICKS = 10
SHOOT_TICKS = LONGEST_ACT_TICKS
"""Longer than any flight, so a shooter stands behind its missile until the slot is free again."""
MISSILE_DAMAGE = 10
MOVE, STRIKE, SHOOT = range(3)


class Teacher:
    """Steps states of RECORD_SCHEMA. Everything in a tick happens at once, judged on the state before it."""

    def step(self, state: State, actions: Ints, forced: Sequence[Tie] = ()) -> Step:
        is_creature = state.kinds == CREATURE
        creatures, missiles = state.take(is_creature), state.take(~is_creature)
        bodies = Occupancy(creatures.xy)
        struck = bodies.at(missiles.xy)
        xy, fields, lasts = state.xy.copy(), state.fields.copy(), np.empty(len(state), bool)
        xy[is_creature], fields[is_creature] = _act(creatures, actions[is_creature], bodies, struck[struck != NOBODY])
        lasts[is_creature] = fields[is_creature, Field.HEALTH] > 0
        xy[~is_creature] += STEPS[missiles.fields[:, Field.FACING]]
        fields[~is_creature, FLOWN] += 1
        in_the_clear = (struck == NOBODY) & ~stops_missiles(state.terrain.read(missiles.xy))
        lasts[~is_creature] = in_the_clear & (missiles.fields[:, FLOWN] < MISSILE_RANGE)
        return Step(State(state.ids, state.kinds, xy, fields, state.terrain).take(lasts))


def _act(creatures: State, actions: Ints, bodies: Occupancy, shot_rows: Ints) -> tuple[Ints, Ints]:
    """The creatures' next cells and fields."""
    before, fields = creatures.fields, creatures.fields.copy()
    ready = before[:, Field.PROGRESS] == 0
    deed, direction = np.divmod(actions - Action.MOVE_N, len(STEPS))
    pushes, strikes = ready & (deed == MOVE), ready & (deed == STRIKE)
    shoots = ready & (deed == SHOOT) & (before[:, Field.RANGED] == 1)
    ahead = creatures.xy + STEPS[direction]
    ground, met = creatures.terrain.read(ahead), bodies.at(ahead)
    moves = _moves(creatures.ids, pushes & is_passable(ground), ahead, met)
    wades = moves & is_waded(ground) & (before[:, Field.SIZE] != Size.LARGE)

    # Of all that hits a creature in one tick, only the hardest counts.
    damage = np.zeros(len(creatures), np.int64)
    damage[shot_rows] = MISSILE_DAMAGE
    lands = strikes & (met != NOBODY)
    np.maximum.at(damage, met[lands], np.take(BLOWS, before[lands, Field.BLOW]))

    stride = STRIDE_TICKS[before[:, Field.SPEED]] + WADING_TICKS * wades
    ticks = np.select(
        [moves, strikes, shoots, ready], [stride, STRIKE_TICKS, SHOOT_TICKS, 1], before[:, Field.PROGRESS]
    )
    fields[:, Field.PROGRESS] = ticks - 1
    fields[:, Field.FACING] = np.where(pushes | strikes | shoots, direction, before[:, Field.FACING])
    fields[:, Field.MODE] = np.select(
        [~ready, wades, moves, pushes, strikes, shoots, damage > 0],
        [before[:, Field.MODE], Mode.WADE, Mode.WALK, Mode.PUSH, Mode.STRIKE, Mode.SHOOT, Mode.HURT],
        Mode.IDLE,
    )
    fields[:, Field.HEALTH] -= damage
    fields[:, LOOSED] = shoots
    return np.where(moves[:, None], ahead, creatures.xy), fields


def _moves(ids: Ints, steps: Mask, ahead: Ints, met: Ints) -> Mask:
    """Of those who step into one empty cell the lowest id gets it, and two who step at each other change places."""
    moves = steps & (met != NOBODY) & steps[met] & (met[met] == np.arange(len(ids)))
    rivals = np.flatnonzero(steps & (met == NOBODY))
    rivals = rivals[np.argsort(ids[rivals])]
    moves[rivals[np.unique(cell_keys(ahead[rivals]), return_index=True)[1]]] = True
    return np.asarray(moves)
