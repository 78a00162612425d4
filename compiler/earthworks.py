"""What building does to the ground: road beds, level floors, and the ramps that join a deck to its banks."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from compiler.bars import Bars
from compiler.surface import SEA_LEVEL_M, Cover, Surface
from planner.noise import Floats, ramp

SHOULDER_M = 6
APRON_M = 1.0
"""The level strip round a building, which keeps every grid cell under it flat."""
YARD_M = 4.5
RAMP_M = 14


@dataclass(frozen=True)
class Deck:
    """A bridge or a dock."""

    bars: Bars
    """Their heights are the deck's."""
    landings: Floats
    """For each end: x, y, the unit vector that points away from the deck, half the width, and the height."""

    @property
    def nbytes(self) -> int:
        return self.bars.table.nbytes


def bed_roads(ground: Surface, roads: Bars) -> None:
    """Levels the ground across each road, to the heights of its bars."""
    near = roads.near(ground.points, SHOULDER_M)
    on_land = ground.height_m[near.points] >= SEA_LEVEL_M
    ground.pull(near.points, near.z_m, ramp(near.gap_m, SHOULDER_M, 0.5) * (on_land & ~ground.firm[near.points]))


def level_floors(ground: Surface, floors: Bars) -> None:
    near = floors.near(ground.points, YARD_M)
    on_land = (ground.height_m[near.points] >= SEA_LEVEL_M) & (near.z_m >= SEA_LEVEL_M)
    ground.pull(near.points, near.z_m, ramp(near.gap_m, YARD_M, APRON_M) * on_land)
    floor = near.points[(near.gap_m <= APRON_M) & on_land]
    ground.cover[floor], ground.firm[floor] = Cover.FLOOR, True


def join_decks(ground: Surface, decks: Iterable[Deck]) -> None:
    """Cuts away dry ground that is above a deck, and banks it up behind each end, so that one can walk on."""
    for deck in decks:
        near = deck.bars.near(ground.points, RAMP_M)
        if not near.points.size:
            continue
        movable = ~ground.wet[near.points] & (ground.cover[near.points] != Cover.FLOOR)
        too_high = movable & (ground.height_m[near.points] > near.z_m)
        ground.pull(near.points, near.z_m, ramp(near.gap_m, RAMP_M / 2, 1) * too_high)
        for x, y, east, north, half_m, z_m in deck.landings:
            dx, dy = ground.points.xs[near.points] - x, ground.points.ys[near.points] - y
            behind_m, aside_m = dx * east + dy * north, np.abs(dx * north - dy * east) - half_m
            weight = ramp(behind_m, -3, -1) * ramp(behind_m, RAMP_M, 2) * ramp(aside_m, RAMP_M / 3, 1)
            ground.pull(near.points, z_m, weight * (movable & (ground.height_m[near.points] < z_m)))
