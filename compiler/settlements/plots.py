"""Finding room in a settlement: plots that front a street, and open ground behind them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from compiler.bars import directions, subdivided
from compiler.outlines import Geometries, oblongs
from compiler.points import Indexes, rows_of
from compiler.settlements.site import Site, heading_along, toward
from compiler.settlements.streets import Street
from planner.noise import Floats, Mask
from planner.portable import hypot, interp

KEYS_A_KERB = 10_000
SQUARE_STEP_M = 1.5
STREET_CLEARANCE_M = 0.9
WATER_CLEARANCE_M = 4
LOWEST_GROUND_M = 0.4
STEEPEST_PLOT = 0.55
"""The greatest rise across a plot, as a share of its diagonal."""


class Frontage(NamedTuple):
    """Places on the kerbs of the streets, nearest to the centre first."""

    kerbs: Floats
    inward: Floats
    """Unit vectors that point from the street into the plot."""
    keys: Indexes
    """Street, side and step in one number, from which roles and rolls are made."""
    on_square: Mask


class Plots(NamedTuple):
    centres: Floats
    headings: Floats
    widths_m: Floats
    lengths_m: Floats

    def outlines(self) -> Geometries:
        return oblongs(*self)


def frontage(streets: Sequence[Street], step_m: float) -> Frontage:
    kerbs, inwards, keys = [], [], []
    for index, street in enumerate(streets):
        corners, along_m = subdivided(street.line, np.inf)
        marks_m = np.arange(0, along_m[-1], step_m if index else SQUARE_STEP_M)
        line = np.column_stack([interp(marks_m, along_m, coordinate) for coordinate in corners.T])
        if len(line) < 2:
            continue
        left = directions(line)[:, ::-1] * [-1, 1]
        for side, inward in enumerate((left, -left) if index else (left,)):
            kerbs.append(line + inward * street.width_m / 2)
            inwards.append(inward)
            keys.append((2 * index + side) * KEYS_A_KERB + np.arange(len(line)))
    kerb, inward, key = np.vstack(kerbs), np.vstack(inwards), np.concatenate(keys)
    order = np.lexsort((key, np.round(hypot(*kerb.T), 1)))
    return rows_of(Frontage(kerb, inward, key, key < KEYS_A_KERB), order)


def facing(front: Frontage, width_m: Floats | float, length_m: Floats | float, setback_m: Floats | float) -> Plots:
    """A plot at each place of the frontage, turned to face its street."""
    widths_m, lengths_m = np.broadcast_to(width_m, front.keys.shape), np.broadcast_to(length_m, front.keys.shape)
    centres = front.kerbs + front.inward * (setback_m + lengths_m / 2)[:, None]
    return Plots(centres, heading_along(-front.inward), widths_m, lengths_m)


class Room:
    """The ground of a settlement that is still free."""

    def __init__(self, site: Site, streets: Sequence[Street], wall: Floats | None) -> None:
        self._site = site
        rim = toward(np.arange(64, dtype=np.float64) * (360 / 64), site.radius_m)
        self._limit = shapely.Polygon(rim) if wall is None else shapely.Polygon(wall).buffer(-4.5, join_style="mitre")
        shapely.prepare(self._limit)
        self._streets = np.array([shapely.linestrings(street.line) for street in streets])
        self._street_margins_m = np.array([street.width_m / 2 + STREET_CLEARANCE_M for street in streets])
        self._taken: Geometries = np.empty(0, object)

    def take(self, plots: Plots, gap_m: float, most: int | None = None) -> Indexes:
        """Takes, in order, the plots that are free, dry, and `gap_m` from each other; returns which."""
        outlines = plots.outlines()
        free = shapely.contains(self._limit, outlines)
        tree = shapely.STRtree(outlines)
        free[tree.query(self._streets, "dwithin", self._street_margins_m)[1]] = False
        free[tree.query(self._taken, "dwithin", gap_m)[1]] = False
        free[free] = self._is_buildable(outlines[free])
        chosen: list[int] = []
        for index in np.flatnonzero(free).tolist():
            if free[index] and len(chosen) != most:
                chosen.append(index)
                free[tree.query(outlines[index], "dwithin", gap_m)] = False
        self._taken = np.concatenate([self._taken, outlines[chosen]])
        return np.array(chosen, np.int64)

    def _is_buildable(self, outlines: Geometries) -> Mask:
        probes = shapely.get_coordinates(outlines).reshape(-1, 5, 2)
        probes[:, 4] = probes[:, :4].mean(axis=1)
        ground = self._site.ground(probes)
        heights_m = ground.height_m.reshape(-1, 5)
        dry = ~ground.wet & (ground.shore_m > WATER_CLEARANCE_M) & (ground.height_m > LOWEST_GROUND_M)
        level = np.ptp(heights_m, axis=1) < STEEPEST_PLOT * hypot(*(probes[:, 0] - probes[:, 2]).T)
        return np.asarray(dry.reshape(-1, 5).all(axis=1) & level)
