"""What a creature perceives: 9 x 9 cells, turned and mirrored so that its way leads between north and north-east."""

from typing import NamedTuple

import numpy as np

from logic_engine.policies.aims import Aims, Intention
from logic_engine.state import Ints, State
from logic_engine.world.occupancy import NOBODY, Occupancy
from logic_engine.world.schema import MISSILE_RANGE, STEPS, Action, Field, Mode
from logic_engine.world.terrain import Mask, is_passable, stops_missiles

RADIUS = 4
SIDE = 2 * RADIUS + 1
OFFSETS = np.stack(np.meshgrid(*[np.arange(-RADIUS, RADIUS + 1)] * 2), axis=-1).reshape(-1, 2)
"""The cells in view as (x, y), row by row from the south."""
CENTRE = len(OFFSETS) // 2
BESIDE = CENTRE + STEPS @ (1, SIDE)
"""Where the four neighbours are among them."""
TARGET_RADIUS = MISSILE_RANGE + 1
RESTLESS_ONE_IN = 8
BOLD_ONE_IN, MOOD_TICKS = 4, 45

FRAMES = np.array([np.diag([x, y])[::swap] for x in (1, -1) for y in (1, -1) for swap in (1, -1)])
"""The eight ways to see the world: an offset in view times its frame is that offset in the world."""
_WORLD_OFFSETS = OFFSETS @ FRAMES
_WORLD_DIRECTIONS = (STEPS @ FRAMES @ STEPS.T).argmax(axis=-1)
WORLD_ACTIONS = np.hstack(
    [np.zeros((len(FRAMES), 1), np.int64)]
    + [first + _WORLD_DIRECTIONS for first in (Action.MOVE_N, Action.STRIKE_N, Action.SHOOT_N)]
)
"""[frame, action in view]"""


class View(NamedTuple):
    """A row for each creature that looks. Cells and offsets are in its own frame."""

    frame: Ints
    role: Ints
    intention: Ints
    closed: Mask  # [n, cells], like the next three
    bodies: Mask
    strangers: Mask  # bodies of another faction
    walkers: Mask  # bodies under way
    pushed_from: Mask  # [n, 4]
    waypoint: Ints  # [n, 2], drawn in to RADIUS
    target: Ints  # [n, 2], drawn in to TARGET_RADIUS
    in_sight: Mask  # the target is straight along a row or column, with nothing in between
    ranged: Mask
    restless: Mask  # its last step was blocked, and a roll of the dice says to try something else
    bold: Mask  # a passing mood in which it pushes through sooner than go a long way round


def dice(ids: Ints, tick: int, count: int) -> Ints:
    """[n, count] numbers from 0 to 255 that depend on the creature and the tick alone."""
    mixed = ids.astype(np.uint64)[:, None] * np.uint64(0x9E3779B97F4A7C15) + np.uint64(tick * count)
    mixed = mixed + np.arange(count, dtype=np.uint64)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(multiplier)
    return np.asarray(mixed >> np.uint64(56), np.int64)


def look(state: State, aims: Aims, rows: Ints, tick: int) -> View:
    """The views of some of the creatures."""
    xy, own, intention = state.xy[rows], state.fields[rows], aims.intention[rows]
    attacks, flees = intention == Intention.ATTACK, intention == Intention.FLEE
    waypoint = (aims.waypoint[rows] - xy) * (attacks | (intention == Intention.WALK))[:, None]
    target = (aims.target[rows] - xy) * (attacks | flees)[:, None]
    lead = np.where(flees[:, None], -target, waypoint)
    frame = 4 * (lead[:, 0] < 0) + 2 * (lead[:, 1] < 0) + (np.abs(lead[:, 0]) > np.abs(lead[:, 1]))

    cells = xy[:, None] + _WORLD_OFFSETS[frame]
    occupancy = Occupancy(state.xy)
    seen = occupancy.at(cells)
    seen[:, CENTRE] = NOBODY
    bodies, modes = seen != NOBODY, state.fields[:, Field.MODE]
    beside = seen[:, BESIDE]
    faces_me = state.fields[beside, Field.FACING] == (_WORLD_DIRECTIONS[frame] + 2) % len(STEPS)
    return View(
        frame,
        aims.role[rows],
        intention,
        closed=~is_passable(state.terrain.read(cells.reshape(-1, 2))).reshape(seen.shape),
        bodies=bodies,
        strangers=bodies & (state.fields[seen, Field.FACTION] != own[:, Field.FACTION, None]),
        walkers=bodies & ((modes == Mode.WALK) | (modes == Mode.WADE))[seen],
        pushed_from=bodies[:, BESIDE] & (modes[beside] == Mode.PUSH) & faces_me,
        waypoint=_drawn_in(np.einsum("nij,nj->ni", FRAMES[frame], waypoint), RADIUS),
        target=_drawn_in(np.einsum("nij,nj->ni", FRAMES[frame], target), TARGET_RADIUS),
        in_sight=_in_sight(state, occupancy, xy, target * attacks[:, None]),
        ranged=own[:, Field.RANGED] == 1,
        restless=(own[:, Field.MODE] == Mode.PUSH) & (dice(state.ids[rows], tick, 1)[:, 0] % RESTLESS_ONE_IN == 0),
        bold=dice(state.ids[rows], tick // MOOD_TICKS, 1)[:, 0] < 256 // BOLD_ONE_IN,
    )


def _drawn_in(offsets: Ints, radius: int) -> Ints:
    """Those farther than the radius are shortened to it, and keep their direction."""
    reach = np.maximum(np.abs(offsets).max(axis=1, keepdims=True), radius)
    return np.asarray((2 * radius * offsets + reach) // (2 * reach))


def _in_sight(state: State, occupancy: Occupancy, xy: Ints, target: Ints) -> Mask:
    distance = np.abs(target).sum(axis=1)
    in_sight = (np.count_nonzero(target, axis=1) == 1) & (distance <= MISSILE_RANGE)
    if in_sight.any():
        along = np.arange(1, MISSILE_RANGE)
        cells: Ints = xy[in_sight, None] + np.clip(target[in_sight, None], -1, 1) * along[:, None]
        hides = stops_missiles(state.terrain.read(cells.reshape(-1, 2))).reshape(-1, len(along))
        hides |= occupancy.at(cells) != NOBODY
        in_sight[in_sight] = ~(hides & (along < distance[in_sight, None])).any(axis=1)
    return np.asarray(in_sight)
