"""Where a creature is put when a wall, a lake or another body takes its place."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from world_record.geometry import Cell, Point, cell_of, step
from worldwright.simulation.creature import Creature
from worldwright.simulation.crowd import Crowd
from worldwright.simulation.habitat import Habitat
from worldwright.simulation.plots import NO_WAY

LOOK_M = 24
FARTHEST_M = 2_600
"""Beyond the shore of the widest lake that an edit can make."""
BEARINGS = 16
WET_COST_M = 12
POCKET_COST_M = 1_000
POCKET_CELLS = 12


def standing_room(creature: Creature, habitat: Habitat, crowd: Crowd) -> Cell | None:
    """The nearest open cell that nobody else has; its own, if that will do."""
    if habitat.is_open(creature.cell):
        if not crowd.is_taken(creature.cell, creature):
            return creature.cell
        if cell := _a_step_aside(creature, habitat, crowd):
            return cell
    rooms = (_room_near(point, creature, habitat, crowd) for point in _ever_farther(creature.at, habitat))
    return next(filter(None, rooms), None)


def _a_step_aside(creature: Creature, habitat: Habitat, crowd: Crowd) -> Cell | None:
    """Counted in steps, so that it is never through a wall."""
    plot = habitat.plot([creature.cell], LOOK_M)
    free = plot.without(body.cell for body in crowd.near(creature.cell, LOOK_M)).open
    steps = np.where(free, plot.steps_from(creature.cell), NO_WAY)
    return plot.cell(steps.argmin()) if steps.min() < NO_WAY else None


def _ever_farther(at: Point, habitat: Habitat) -> Iterator[Point]:
    """The point, and then open ground on widening rings, which is found without compiling the tiles between."""
    yield at
    radius_m = float(LOOK_M)
    while radius_m < FARTHEST_M:
        ring = [step(at, 360 * index / BEARINGS, radius_m) for index in range(BEARINGS)]
        yield from (point for point, ground in zip(ring, habitat.land.ground(ring), strict=True) if ground.walkable)
        radius_m += max(LOOK_M, radius_m / 10)


def _room_near(point: Point, creature: Creature, habitat: Habitat, crowd: Crowd) -> Cell | None:
    centre = cell_of(point, 1)
    plot = habitat.plot([centre], LOOK_M)
    free = plot.without(body.cell for body in crowd.near(centre, LOOK_M) if body.number != creature.number).open
    if not free.any():
        return None
    pieces = ndimage.label(plot.open)[0]
    in_pocket = np.bincount(pieces.ravel())[pieces] < POCKET_CELLS
    is_wet = ~habitat.dry_plot([centre], LOOK_M).open
    costs = np.round(plot.metres_from(creature.at), 6) + WET_COST_M * is_wet + POCKET_COST_M * in_pocket
    return plot.cell(np.where(free, costs, np.inf).argmin())
