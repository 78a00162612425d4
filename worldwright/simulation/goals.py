"""What counts as being at a goal: the cells from which it may truthfully be reported as reached."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from compiler.outlines import footprints
from compiler.traits import radius_of
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box, Cell, Point, blend, cell_of
from world_record.reach import SETTLEMENT_KINDS
from worldwright.simulation.habitat import Habitat
from worldwright.simulation.plots import Plot

BESIDE_M = 3
"""How far from a closed point, or from a thing's outline, is still at it."""
BANK_M = 8
"""The same for a river, a lake or a mountain, whose foot is seldom level."""
LOOK_M = 24
LONGEST_LOOK_M = 160
DETOUR_WORTH = 0.2
"""What a metre nearer to the walker is worth, against a metre nearer to the goal."""


class Goal(NamedTuple):
    at: Point
    item: WorldObject | None = None
    """What stands there, unless it is a creature."""
    moves: bool = False
    within: int = 0
    """How many steps short of it are near enough."""
    is_foe: bool = False
    """To be walked right up to, whoever stands there."""


def spots(goal: Goal, start: Cell, habitat: Habitat) -> Iterator[Cell]:
    """The best first, and only one for each separate piece of ground."""
    centre = cell_of(goal.at, 1)
    if is_open := habitat.is_open(centre):
        yield centre
    item = goal.item or (None if is_open else _standing_on(goal.at, habitat))
    if item and item.family == "area":
        yield from _in_area(item, start, habitat, skip_middle=is_open)
    elif is_open:
        return
    elif item and item.family == "placed":
        yield from _beside(item, start, habitat)
    else:
        reach_m = min(item.size("width") / 2 + BANK_M, LONGEST_LOOK_M) if item else BESIDE_M
        plot = habitat.plot([centre], math.ceil(reach_m) + 2)
        yield from _best_of_each_piece(plot, plot.metres_from(goal.at), reach_m, start)


def _standing_on(point: Point, habitat: Habitat) -> WorldObject | None:
    """To go to a point inside a building is to go to the building."""
    there = habitat.land.objects(Box.around(point, 0))
    solid = [item for item in there if item.family == "placed" and KINDS[item.kind].solid]
    return max(solid, key=lambda item: (item.size("width") * item.size("length"), item.id), default=None)


def _beside(item: WorldObject, start: Cell, habitat: Habitat) -> Iterator[Cell]:
    outline = footprints([item])[0]
    nearest = shapely.get_coordinates(shapely.shortest_line(outline, shapely.points(start)))[0].tolist()
    window = Box(*shapely.clip_by_rect(outline, *Box.around(nearest, 2 * LOOK_M)).bounds)
    plot = habitat.plot([cell_of(window[:2], 1), cell_of(window[2:], 1)], BESIDE_M + 2)
    rows, columns = np.nonzero(plot.open)
    gaps_m = np.full(plot.open.shape, np.inf)
    gaps_m[rows, columns] = shapely.distance(
        outline, shapely.points(columns + plot.west + 0.5, rows + plot.south + 0.5)
    )
    yield from _best_of_each_piece(plot, gaps_m, BESIDE_M, start)


def _in_area(area: WorldObject, start: Cell, habitat: Habitat, *, skip_middle: bool) -> Iterator[Cell]:
    """Its middle, or failing that its edge. To stand outside a settlement's wall is not to have reached it."""
    radius_m = radius_of(area)
    if not skip_middle:
        plot = habitat.plot([cell_of(area.at, 1)], LOOK_M)
        yield from _best_of_each_piece(plot, plot.metres_from(area.at), min(radius_m + BESIDE_M, LOOK_M), start)
    if area.kind not in SETTLEMENT_KINDS and not (skip_middle and KINDS[area.kind].look.shape == "ring"):
        edge = blend(area.at, start, min(1, radius_m / (math.dist(area.at, start) or 1)))
        plot = habitat.plot([cell_of(edge, 1)], round(min(max(0.4 * radius_m, LOOK_M), LONGEST_LOOK_M)))
        yield from _best_of_each_piece(plot, plot.metres_from(area.at), radius_m + BANK_M, start)


def _best_of_each_piece(plot: Plot, gaps_m: NDArray[np.float64], reach_m: float, start: Cell) -> Iterator[Cell]:
    """A piece that the plot encloses is left out, unless the walker is in it."""
    pieces = ndimage.label(plot.open)[0]
    entries = [*pieces[[0, -1]], *pieces.T[[0, -1]], *([[pieces[plot.index(start)]]] if plot.holds(start) else [])]
    fit = plot.open & (gaps_m <= reach_m) & np.isin(pieces, np.concatenate(entries))
    costs = np.where(fit, np.round(gaps_m + DETOUR_WORTH * plot.metres_from(start), 6), np.inf)
    while np.isfinite(costs.min()):
        best = costs.argmin()
        yield plot.cell(best)
        costs[pieces == pieces.flat[best]] = np.inf
