"""The exact policy: a search for the cheapest way through a creature's view, and the rules of a fight."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation

from logic_engine.policies.aims import Intention, Role
from logic_engine.policies.view import BESIDE, CENTRE, OFFSETS, SIDE, View
from logic_engine.state import Ints
from logic_engine.world.schema import STEPS, Action

Costs = NDArray[np.float32]

# Costs are counted in steps over open ground.
NEVER = 1e4
WALKER_COST = 1.2
"""Less than a way round: a walker will have left, or will change places."""
STANDER_COST, BOLD_STANDER_COST = 9, 3
"""A way round can lead back onto the route, and so in a circle. A bold spell ends that."""
UNEASE_COST = 0.8
"""To townsfolk and to those who flee, of a cell beside a stranger."""
SHORTFALL_COST = 200
"""Of stopping short of the waypoint: more than any way that reaches it."""
DISTANCE_WORTH = 3
"""Of a metre nearer to a waypoint out of reach, or farther from a threat."""
STRAIGHTNESS = 0.4
"""Chooses, of equally short ways, the one nearest to the straight line."""
MISTAKE_REGRET = 0.7
"""More than the difference between two equally short ways."""
_MOVES = slice(Action.MOVE_N, Action.STRIKE_N)
_CROSS = np.array([[[0, 1, 0], [1, 1, 1], [0, 1, 0]]], bool)


def regrets(view: View) -> Costs:
    """[n, actions]: how much worse than the best each action is."""
    costs = np.full((len(view.frame), len(Action)), NEVER, np.float32)
    costs[:, Action.WAIT], costs[:, _MOVES] = _ways(view)
    best = costs.argmin(axis=1)
    stands, is_pushed = view.intention == Intention.STAND, view.pushed_from.any(axis=1)

    # A queue can close into a ring, or wait on someone who will not move. Now and then one of it breaks out.
    rows = np.arange(len(best))
    blocked = (view.bodies & ~view.walkers)[:, BESIDE] & ~view.pushed_from
    stuck = view.restless & (best != Action.WAIT) & blocked[rows, best - Action.MOVE_N]
    ways_out = ~view.closed[:, BESIDE] & (~view.bodies[:, BESIDE] | view.pushed_from)
    stuck &= ways_out.any(axis=1)
    costs[stuck, Action.WAIT] = NEVER
    costs[stuck, _MOVES] = np.where(ways_out[stuck], 0, NEVER)

    def insist(who: NDArray[np.bool_], deed: Action, directions: NDArray[np.bool_]) -> None:
        who = who & directions.any(axis=1)
        costs[who] = NEVER
        costs[who, deed : deed + len(STEPS)] = np.where(directions[who], 0, NEVER)

    towards = (np.sign(view.target)[:, None] == STEPS).all(axis=-1)
    adjacent = np.abs(view.target).sum(axis=1) == 1
    attacks, cornered = view.intention == Intention.ATTACK, (view.intention == Intention.FLEE) & (best == Action.WAIT)
    insist(is_pushed & (best == Action.WAIT), Action.MOVE_N, view.pushed_from & ~view.closed[:, BESIDE])
    insist(stands & (view.role == Role.MONSTER), Action.STRIKE_N, view.pushed_from & view.strangers[:, BESIDE])
    insist(attacks & view.ranged & view.in_sight, Action.SHOOT_N, towards)
    insist((attacks | cornered) & adjacent, Action.STRIKE_N, towards)
    return np.asarray(costs - costs.min(axis=1, keepdims=True))


def choose(view: View, luck: Ints) -> Ints:
    return least(regrets(view), luck)


def least(costs: Costs, luck: Ints) -> Ints:
    """The best action in each view's frame; luck settles ties."""
    return np.asarray((costs + luck / 10_000).argmin(axis=1))


def _ways(view: View) -> tuple[Costs, Costs]:
    """The cost of staying [n], and of the cheapest way that begins with a step in each direction [n, 4]."""
    flees = view.intention == Intention.FLEE
    to_waypoint, to_target = (np.hypot(*(OFFSETS - end[:, None]).T).T for end in (view.waypoint, view.target))
    stopping = np.where(
        flees[:, None], -DISTANCE_WORTH * to_target, DISTANCE_WORTH * to_waypoint + SHORTFALL_COST * (to_waypoint > 0)
    ).astype(np.float32)
    wary = flees | (view.role == Role.TOWNSFOLK)
    uneasy = binary_dilation(view.strangers.reshape(-1, SIDE, SIDE), _CROSS).reshape(stopping.shape) & wary[:, None]
    stander_cost = np.where(view.bold, BOLD_STANDER_COST, STANDER_COST)[:, None]
    entering = 1 + UNEASE_COST * uneasy + view.bodies * np.where(view.walkers, WALKER_COST, stander_cost)
    entering[:, BESIDE] -= (stander_cost - WALKER_COST) * view.pushed_from
    entering[view.closed | (flees[:, None] & (to_target == 0))] = NEVER
    entering[:, CENTRE] = NEVER
    through = (entering + _cheapest(entering.astype(np.float32), stopping))[:, BESIDE]
    bent = np.where(flees[:, None], 0, to_waypoint[:, BESIDE] - to_waypoint[:, CENTRE, None])
    return stopping[:, CENTRE], np.minimum(through + STRAIGHTNESS * bent, NEVER).astype(np.float32)


def _cheapest(entering: Costs, stopping: Costs) -> Costs:
    """From each cell, the least cost of walking on to any cell and stopping there."""
    step, onward = (np.ascontiguousarray(costs.T).reshape(SIDE, SIDE, -1) for costs in (entering, stopping))
    onward = onward.copy()
    while True:
        before, through = onward.copy(), onward + step
        np.minimum(onward[1:], through[:-1], out=onward[1:])
        np.minimum(onward[:-1], through[1:], out=onward[:-1])
        np.minimum(onward[:, 1:], through[:, :-1], out=onward[:, 1:])
        np.minimum(onward[:, :-1], through[:, 1:], out=onward[:, :-1])
        if np.array_equal(before, onward):
            return onward.reshape(SIDE * SIDE, -1).T
