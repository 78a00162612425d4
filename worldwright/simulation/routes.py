"""Finding the way to a goal, and keeping to it. The policy is handed a waypoint and does the stepping."""

import math
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from assistant.wording import position
from world_record.geometry import Cell, Point, blend, cell_of, heading_to, step
from worldwright.simulation.creature import Creature, Walk
from worldwright.simulation.goals import Goal, spots
from worldwright.simulation.habitat import Habitat
from worldwright.simulation.plots import NO_WAY, centre_of, steps_apart
from worldwright.simulation.surroundings import Surroundings

NEAR_M = 360
"""Up to so far, a way is first sought in the box that holds both ends."""
LONGEST_LEG_M = 100
STAGE_M = 1_000
"""A goal more than three stages off is approached a stage at a time."""
STAGE_TURNS = (0, 30, -30, 60, -60)
MOST_TRIES = 3
MARK_STEPS = 10
LEG_MARGIN_M = 8
AHEAD = 3
"""How many cells of the leg the waypoint lies ahead."""
CAREFUL_SLIPS = 16
"""From then on the waypoint is the very next cell."""
MOST_SLIPS = 300
RETRY_TICKS = 75
HELD_UP = "others stand in the way"


def walked(walk: Walk, walker: Creature, goal: Goal, around: Surroundings) -> Walk:
    """The walk, brought up to date with where the walker and its goal now are."""
    if _needs_route(walk, walker, goal, around.tick):
        if routed := _route(walker.cell, goal, around):
            walk = routed
        elif not walk.failure and len(walk.marks) <= 1:
            return Walk()
    return walk if walk.failure or walk.arrived else _onward(walk, walker, goal, around)


def waypoint(walk: Walk, walker: Creature, around: Surroundings) -> Cell:
    ahead = walk.leg[: AHEAD + 1] if walk.slips >= CAREFUL_SLIPS else walk.leg[AHEAD - 1 :: -1]
    return next((cell for cell in ahead if not around.crowd.is_taken(cell, walker)), ahead[0])


def _needs_route(walk: Walk, walker: Creature, goal: Goal, tick: int) -> bool:
    if walk.goal is None or walk.stale:
        return True
    leeway_m = max(1.5, math.dist(walker.at, goal.at) / 4) if goal.moves else 0
    has_moved = math.dist(walk.goal, goal.at) > leeway_m
    if walk.failure:
        may_retry = tick >= walk.retry_at
        return (has_moved and (may_retry or not goal.moves)) or (may_retry and walk.failure == HELD_UP)
    return has_moved or (walk.arrived and steps_apart(walker.cell, walk.marks[0]) > AHEAD)


def _route(start: Cell, goal: Goal, around: Surroundings) -> Walk | None:
    """None if it takes a far search, and this tick has none left."""
    habitat, distance_m = around.habitat, math.dist(start, goal.at)
    if distance_m > NEAR_M + LONGEST_LEG_M and not around.far_searches_left:
        return None
    in_stages = distance_m > 3 * STAGE_M
    failure = f"there is no ground to stand on at {position(goal.at)}"
    searched_far = False
    for end in islice(_stages(start, goal.at, habitat) if in_stages else spots(goal, start, habitat), MOST_TRIES):
        marks = _near_marks(start, end, habitat)
        if not marks:
            if not (searched_far or around.far_searches_left):
                return None
            around.far_searches_left -= not searched_far
            searched_far, marks = True, _far_marks(start, end, habitat)
        if marks:
            # A stage ends in a mark that is never walked to: the goal itself.
            return Walk(goal.at, (*marks, cell_of(goal.at, 1)) if in_stages else marks)
    if searched_far or in_stages:
        failure = f"there is no way on foot to {position(goal.at)}"
    return Walk(goal.at, failure=failure, retry_at=around.tick + RETRY_TICKS)


def _stages(start: Cell, goal: Point, habitat: Habitat) -> Iterator[Cell]:
    for turn in STAGE_TURNS:
        ends = [step(start, heading_to(start, goal) + turn, STAGE_M + 8 * further) for further in range(12)]
        open_ends = [end for end, ground in zip(ends, habitat.land.ground(ends), strict=True) if ground.walkable]
        yield from (cell_of(end, 1) for end in open_ends[:1])


def _near_marks(start: Cell, end: Cell, habitat: Habitat) -> tuple[Cell, ...]:
    way = habitat.near_way(start, end) if math.dist(start, end) <= NEAR_M else None
    return () if way is None else (*way[MARK_STEPS - 1 : -1 : MARK_STEPS], end)


def _far_marks(start: Cell, end: Cell, habitat: Habitat) -> tuple[Cell, ...]:
    way = habitat.walk(start, end) if math.dist(start, end) < 4 * STAGE_M - 2 else None
    if not way or way[-1] != centre_of(end):
        return ()
    marks = []
    for first, last in pairwise(way):
        count = math.ceil(math.dist(first, last) / MARK_STEPS)
        marks += [cell_of(blend(first, last, index / count), 1) for index in range(1, count + 1)]
    return tuple(marks)


def _onward(walk: Walk, walker: Creature, goal: Goal, around: Surroundings) -> Walk:
    here, marks, leg, slips = walker.cell, walk.marks, walk.leg, walk.slips
    if here in leg[: AHEAD + 2]:
        leg = leg[leg.index(here) + 1 :]
    elif leg:
        slips += 1
    if slips > MOST_SLIPS:
        return Walk(walk.goal, failure=HELD_UP, retry_at=around.tick + RETRY_TICKS)
    is_astray = leg and steps_apart(here, leg[0]) > (1 if slips % CAREFUL_SLIPS == 0 and slips else AHEAD + 1)
    end_is_taken = leg and len(marks) == 1 and not goal.is_foe and around.crowd.is_taken(leg[-1], walker)
    plans = not leg or is_astray or end_is_taken
    while plans or (len(leg) < AHEAD and len(marks) > 1):
        if not plans:
            marks, slips = marks[1:], 0
        planned = _leg(walker, marks[0], around, makes_room=len(marks) == 1 and not goal.is_foe)
        if planned is None:
            return Walk()
        leg, plans = planned, False
    if len(marks) == 1 and (not leg or (len(leg) < goal.within and math.dist(here, goal.at) <= goal.within + 1)):
        return Walk(walk.goal, (here,), arrived=True)
    return walk._replace(marks=marks, leg=leg, slips=slips)


def _leg(walker: Creature, mark: Cell, around: Surroundings, *, makes_room: bool) -> tuple[Cell, ...] | None:
    """None where the route gives out. With `makes_room` it leads to the free cell nearest to the mark."""
    if math.dist(walker.cell, mark) > LONGEST_LEG_M:
        return None
    plot = around.habitat.plot([walker.cell, mark], LEG_MARGIN_M)
    steps = plot.steps_from(walker.cell)
    if steps[plot.index(mark)] == NO_WAY:
        return None
    if makes_room and around.crowd.is_taken(mark, walker):
        others = (body.cell for body in around.crowd.near(mark, max(plot.open.shape)) if body.number != walker.number)
        mark = plot.cell(np.where(plot.without(others).open, 1.5 * plot.steps_from(mark) + steps, np.inf).argmin())
    return plot.way_to(mark, steps)
