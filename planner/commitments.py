"""What crosses a region's borders. Either side derives the same answer, and no decider has a say in it."""

from collections.abc import Collection, Iterator
from itertools import pairwise

import numpy as np

from planner.chance import between
from planner.country import Country
from planner.network import (
    LANE_WIDTH_M,
    SIDES,
    Border,
    border_between,
    cheapest_way,
    natural_road_width_m,
    neighbour,
)
from planner.noise import Floats, Mask
from planner.plans import Commitments, RiverCrossing, RoadCrossing, Side
from planner.portable import interp
from planner.survey import SIDE, STEP_M, Survey, survey
from planner.things import spot
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Box, Cell, Point, blend

CORNER_BERTH_M = 112
RIVER_BERTH_M = 36
"""A road crosses a border this far from any river, so that no bridge has two owners."""
_STEEP_TOIL = 4
_APPROACH = 3
"""How many samples deep each side of a crossing must be fit for a road."""
_EDGE_SPAN_M = np.arange(SIDE) * STEP_M


def commitments(country: Country, lanes: Collection[Border], region: Cell) -> Commitments:
    """`lanes` are the roads that intents add to the natural network."""
    roads = []
    for side in SIDES:
        border = border_between(region, neighbour(region, side))
        width_m = natural_road_width_m(country.nature, border)
        at = gate(country, border) if width_m else None
        if not at and border in lanes:
            at, width_m = _lane_gate(country, border), LANE_WIDTH_M
        if at:
            roads.append(RoadCrossing(side=side, at=at, height=round(country.height_at(at), 2), width=width_m))
    box = Box.of_cell(region, REGION_M)
    rivers = [crossing for water in survey(country, region).waters for crossing in _river_crossings(water, box)]
    return Commitments(roads=tuple(roads), rivers=tuple(rivers))


def gate(country: Country, border: Border, *, steep: bool = False) -> Point | None:
    """The best place for a road to pass from one region's heartland to the other's, if they meet.

    With `steep`, any land that joins a heartland will do.
    """
    first, second = (survey(country, region) for region in border)
    across_x = border[0][0] != border[1][0]

    def strip(here: Floats | Mask, there: Floats | Mask) -> Floats:
        """Samples by position along the border, then by depth across it."""
        here, there = (here, there) if across_x else (here.T, there.T)
        return np.hstack([here[:, -_APPROACH:], there[:, :_APPROACH]]).astype(float)

    fit = strip(_fit_for_gate(first, steep), _fit_for_gate(second, steep)).all(axis=1)
    fit &= np.minimum(_EDGE_SPAN_M, REGION_M - _EDGE_SPAN_M) >= CORNER_BERTH_M
    if not fit.any():
        return None
    height_m = strip(first.height_m, second.height_m).mean(axis=1)
    aim_m = between(0.25, 0.75, country.nature.seed, "gate", border) * REGION_M
    toil = 8 * strip(first.slope, second.slope).mean(axis=1) + height_m / 60 + ((_EDGE_SPAN_M - aim_m) / 400) ** 2
    along_m = float(_EDGE_SPAN_M[np.where(fit, np.round(toil, 6), np.inf).argmin()])
    x, y = float(second.box.x0), float(second.box.y0)
    return (x, y + along_m) if across_x else (x + along_m, y)


def lane_to_network(country: Country, region: Cell) -> tuple[Border, ...] | None:
    """The new roads that join a region to the natural network, within the eight regions around it.

    Where the network is out of reach they lead to the nearest habitable one, which then has a settlement at the
    road's end. None if no road can leave the region.
    """

    def toil(border: Border, onward: Cell) -> float | None:
        near = max(abs(onward[0] - region[0]), abs(onward[1] - region[1])) <= 1
        if not (near and _lane_gate(country, border)):
            return None
        return 1 if gate(country, border) else _STEEP_TOIL

    network = _Served(country)
    if region in network:
        return ()
    if way := cheapest_way(region, network, toil):
        return tuple(way)
    around = Box.of_cell(region, REGION_M).grown(REGION_M / 2).cells(REGION_M)
    habitable = {other for other in around if other != region and survey(country, other).heartland.any()}
    return tuple(cheapest_way(region, habitable, toil)) or None


class _Served:
    """The regions that a natural road enters, found out only as they are asked about."""

    def __init__(self, country: Country) -> None:
        self._country = country

    def __contains__(self, region: object) -> bool:
        assert isinstance(region, tuple)
        borders = (border_between(region, neighbour(region, side)) for side in SIDES)
        return any(natural_road_width_m(self._country.nature, way) and gate(self._country, way) for way in borders)


def _lane_gate(country: Country, border: Border) -> Point | None:
    """A wished-for road takes a mountain pass where there is no easy way."""
    return gate(country, border) or gate(country, border, steep=True)


def _fit_for_gate(ground: Survey, steep: bool) -> Mask:
    return np.asarray((ground.mainland if steep else ground.heartland) & (ground.river_gap_m > RIVER_BERTH_M))


def _river_crossings(river: WorldObject, box: Box) -> Iterator[RiverCrossing]:
    lines: dict[Side, tuple[int, float]] = {
        "north": (1, box.y1), "east": (0, box.x1), "south": (1, box.y0), "west": (0, box.x0),
    }  # fmt: skip
    for index, (start, end) in enumerate(pairwise(river.path or ())):
        for side, (axis, line_m) in lines.items():
            if (start[axis] < line_m) == (end[axis] < line_m):
                continue
            share = (line_m - start[axis]) / (end[axis] - start[axis])
            if box.holds(at := spot(blend(start, end, share))):
                level_m, width_m = (
                    round(float(interp(share, (0, 1), river.attributes[name][index : index + 2])), 2)
                    for name in ("levels", "widths")
                )
                leaves = (end[axis] > start[axis]) == (side in ("north", "east"))
                yield RiverCrossing(side=side, at=at, level=level_m, width=width_m, flows="out" if leaves else "in")
