"""One creature's turn to think: the ways of moving that its orders and its own life are made of."""

import math
from typing import Any, NamedTuple

import numpy as np

from logic_engine.policies import Intention
from logic_engine.world.schema import MISSILE_RANGE, TICKS_A_SECOND
from planner.chance import between
from world_record.catalogue import KINDS
from world_record.geometry import Cell, Point, step
from worldwright.simulation import routes
from worldwright.simulation.creature import MONSTERS, TOWNSFOLK, WILD, Creature, Walk
from worldwright.simulation.goals import Goal
from worldwright.simulation.plots import NO_WAY, centre_of, steps_apart
from worldwright.simulation.surroundings import Surroundings

PEACEFUL = frozenset({TOWNSFOLK, WILD})
LOOK_M = 20
PANIC_STEPS = 2
EFFORT_COST = 0.25
"""What a step costs one who flees, against a metre more from the threat."""


class Aim(NamedTuple):
    intention: Intention
    waypoint: Cell
    target: Cell


def are_enemies(faction: str, other: str) -> bool:
    """Monsters are everyone's enemies, and a designer's own factions are each other's."""
    return faction != other and (MONSTERS in (faction, other) or PEACEFUL.isdisjoint((faction, other)))


def is_monster(creature: Creature) -> bool:
    return "monster" in KINDS[creature.item.kind].groups


class Mind:
    """Leaves the creature's next `task`, and its `aim` if it has something for the policy to do."""

    def __init__(self, creature: Creature, around: Surroundings) -> None:
        self.creature, self.around, self.task = creature, around, creature.task
        self.aim: Aim | None = None

    def note(self, **fields: Any) -> None:
        self.task = self.task._replace(**fields)

    def go(self, goal: Goal) -> Walk:
        walk = routes.walked(self.task.walk, self.creature, goal, self.around)
        self.note(walk=walk)
        if walk.leg:
            ahead = routes.waypoint(walk, self.creature, self.around)
            self.aim = Aim(Intention.WALK, ahead, ahead)
        return walk

    def fight(self, foe: Creature) -> str | None:
        """Returns why it cannot, if so."""
        apart = steps_apart(self.creature.cell, foe.cell)
        if apart == 1:
            self.note(walk=Walk(), whim=None)
            self.aim = Aim(Intention.ATTACK, foe.cell, foe.cell)
            return None
        if self.task.walk.arrived and self.task.walk.goal != foe.at:
            self.note(walk=Walk())
        walk = self.go(Goal(foe.at, moves=True, is_foe=True))
        if self.aim and apart <= MISSILE_RANGE:
            self.aim = Aim(Intention.ATTACK, self.aim.waypoint, foe.cell)
        return "it is out of reach" if walk.arrived and walk.goal == foe.at else walk.failure

    def enemy_near(self, centre: Point, reach_m: int) -> Creature | None:
        """The nearest of those round the centre that it can get at, and that can get at it."""
        me, faction = self.creature, self.creature.faction
        bodies = self.around.crowd.strangers_near(me, reach_m + LOOK_M // 4)
        enemies = [
            body for body in bodies if are_enemies(faction, body.faction) and math.dist(body.at, centre) <= reach_m
        ]
        if not enemies:
            return None
        plot = self.around.habitat.plot([me.cell], LOOK_M)
        steps = plot.steps_from(me.cell)
        count, _, nearest = min((steps[plot.index(enemy.cell)], enemy.number, enemy) for enemy in enemies)
        return nearest if count <= 3 * reach_m else None

    def run_from(self, threat: Point, chaser: Creature | None) -> bool:
        """False if it is cornered."""
        me = self.creature
        if chaser and steps_apart(me.cell, chaser.cell) <= PANIC_STEPS:
            self.note(walk=Walk(), whim=None)
            self.aim = Aim(Intention.FLEE, me.cell, chaser.cell)
            return True
        whim = self.task.whim
        if whim and math.dist(whim, threat) > max(math.dist(me.at, threat), math.dist(whim, me.at)) and self._indulge():
            return True
        plot = self.around.habitat.plot([me.cell], LOOK_M)
        steps = plot.steps_from(me.cell)
        gains_m = np.round(plot.metres_from(threat), 6) - math.dist(me.at, threat) - EFFORT_COST * steps
        refuge = plot.cell(gains_m.argmax())
        self.note(whim=centre_of(refuge) if gains_m.max() >= 1 else None, walk=Walk())
        return self._indulge()

    def roam(self, centre: Point, radius_m: float, longest_rest_s: float) -> bool:
        """Walks to one place after another near the centre, and rests between. False if it has no room to."""
        me, tick = self.creature, self.around.tick
        if self.task.whim:
            if not self._indulge():
                rest_s = between(1, longest_rest_s, me.number, "rest", tick)
                self.note(rests_until=tick + round(rest_s * TICKS_A_SECOND))
            return True
        self.note(walk=Walk())
        if tick < self.task.rests_until:
            return True
        heading, share = (between(*span, me.number, "roam", tick, span) for span in ((0, 360), (0.4, 1)))
        plot = self.around.habitat.plot([me.cell], LOOK_M)
        steps = plot.steps_from(me.cell)
        within_reach = (steps > 0) & (steps < NO_WAY)
        if not within_reach.any():
            return False
        gaps_m = np.round(plot.metres_from(step(centre, heading, share * radius_m)), 6)
        self.note(whim=centre_of(plot.cell(np.where(within_reach, gaps_m, np.inf).argmin())))
        self._indulge()
        return True

    def _indulge(self) -> bool:
        """Whether it is still on its way to the place that it chose."""
        if self.task.whim and self.go(Goal(self.task.whim)).leg:
            return True
        self.note(whim=None, walk=Walk())
        return False
