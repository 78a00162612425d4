"""The shape of a river between two nodes of the drainage lattice: its course, width, level and valley."""

import math
from functools import lru_cache
from itertools import pairwise
from operator import truediv

import numpy as np

from planner.chance import between, derive, roll
from planner.drainage import AVERAGE_RAIN, FULL_FLOW, RIVER_FLOW, donors, flow, main_donor, node
from planner.names import river_name
from planner.noise import Floats, noise, ramp
from planner.portable import hypot, interp, power
from planner.relief import Nature
from planner.terraces import Terrace
from planner.things import centimetres, line
from world_record.angles import sin_cos
from world_record.features import WorldObject
from world_record.geometry import Cell, heading_to

BANK_M = 1.2
"""How high a flood plain lies above its water."""
MOUTH_M = -2.5
"""A river ends where its valley has sunk this far, well under the sea."""
VALLEY_SIDE_M = 420
SOURCE_WIDTH_M = 3.5
FLARE_M = 16
"""The most that a river widens by as it meets the sea."""
POINT_SPACING_M = 9
LAKE_CHANCE = 0.05
BEND = 0.11
"""How far a valley may bow to one side, as a share of its length."""
STRAY_M = 115
"""How far a river may stray from the straight line between its nodes."""
_WEDGE_SHARE, _WIDEST_WEDGE = 0.42, 75
_VALLEY_LEGS = 7


def river_width_m(nature: Nature, cell: Cell) -> float:
    return 2.4 * math.sqrt(flow(nature, cell) / AVERAGE_RAIN)


def lake_radius_m(nature: Nature, cell: Cell) -> float:
    """Every hollow that a river runs into holds a lake, and so does the odd node on its way. 0 for no lake."""
    here, inflow = node(nature, cell), flow(nature, cell)
    if inflow < RIVER_FLOW or here.height_m <= MOUTH_M:
        return 0
    if here.receiver is None:
        return 90 + 80 * math.sqrt(inflow / FULL_FLOW)
    if here.height_m > 3 and roll(nature.seed, "lake", cell) < LAKE_CHANCE:
        return between(35, 95, nature.seed, "lake radius", cell) + river_width_m(nature, cell)
    return 0


def _course(nature: Nature, cell: Cell) -> Floats:
    """The direction in which a river passes through a node."""
    here = node(nature, cell)
    before = node(nature, main_donor(nature, cell) or cell).at
    after = node(nature, here.receiver or cell).at
    return np.subtract(after, before) / math.dist(after, before)


@lru_cache(maxsize=1024)
def _source(nature: Nature, cell: Cell) -> Cell:
    upstream = main_donor(nature, cell)
    return _source(nature, upstream) if upstream else cell


def _wedge(nature: Nature, cell: Cell, towards: Cell) -> tuple[float, float]:
    """How fast a river may swing left and right of its line from a node, and still miss the others that meet there."""
    here = node(nature, cell)
    joined = [donor for donor in donors(nature, cell) if flow(nature, donor) >= RIVER_FLOW] + [here.receiver or towards]
    ahead = heading_to(here.at, node(nature, towards).at)
    turns = [(heading_to(here.at, node(nature, other).at) - ahead) % 360 for other in joined if other != towards]
    left, right = (
        truediv(*sin_cos(min(_WEDGE_SHARE * gap, _WIDEST_WEDGE)))
        for gap in (360 - max(turns, default=0), min(turns, default=360))
    )
    return left, right


class Reach:
    """A river from one node to the next. Positions along it are shares from 0 to 1."""

    def __init__(self, nature: Nature, cell: Cell, receiver: Cell) -> None:
        self.nature, self.cell = nature, cell
        start, end = node(nature, cell), node(nature, receiver)
        self.length_m = math.dist(start.at, end.at)
        carries_on = main_donor(nature, receiver) == cell
        chord = np.subtract(end.at, start.at) / self.length_m
        arrival = _course(nature, receiver) if carries_on else chord
        handle_m = 0.33 * self.length_m
        self.controls = np.array(
            [start.at, start.at + _course(nature, cell) * handle_m, end.at - arrival * handle_m, end.at]
        )
        width_m = river_width_m(nature, cell)
        self.widths_m = (
            width_m if main_donor(nature, cell) else SOURCE_WIDTH_M,
            river_width_m(nature, receiver) if carries_on else width_m,
        )
        self.bend_m = between(-BEND, BEND, nature.seed, "bend", cell) * self.length_m
        self.wedges = (_wedge(nature, cell, receiver), _wedge(nature, receiver, cell)[::-1])
        self.heights_m = (start.height_m, end.height_m)
        # The water lies level as far as the shore of a lake at either end.
        self.falls = (
            min(0.45, lake_radius_m(nature, cell) / self.length_m),
            max(0.5, 1 - lake_radius_m(nature, receiver) / self.length_m),
        )
        gradient = (start.height_m - end.height_m) / self.length_m
        self.swing_m = (20 + 1.3 * width_m) / (1 + 7 * gradient)
        self.wavelength_m = 115 + 8 * width_m

    def river(self) -> WorldObject:
        shares = np.linspace(0, 1, round(1.25 * self.length_m / POINT_SPACING_M))
        profile_m = self._profile_m(shares)
        count = int(np.count_nonzero(profile_m > MOUTH_M)) + 1
        widths_m = interp(shares, (0, 1), self.widths_m)[:count]
        widths_m += np.minimum(1.5 * widths_m, FLARE_M) * ramp(profile_m[:count], 0.4, -1.6)
        return line(
            "river",
            self.cell,
            self._confined(self._meanders(shares))[:count],
            river_name(self.nature.seed, _source(self.nature, self.cell)),
            width=round(centimetres(widths_m)[widths_m.size // 2], 1),
            widths=centimetres(widths_m),
            levels=centimetres(np.maximum(profile_m[:count], 0)),
        )

    def valley(self) -> list[Terrace]:
        shares = np.linspace(0, 1, _VALLEY_LEGS + 1)
        points, floors_m = self._confined(self._axis(shares)[0]).tolist(), (self._profile_m(shares) + BANK_M).tolist()
        flat_m = 0.8 * self.swing_m + max(self.widths_m) / 2
        return [
            Terrace(x0, y0, x1, y1, upper_m, lower_m, flat_m, 0, VALLEY_SIDE_M)
            for ((x0, y0), (x1, y1)), (upper_m, lower_m) in zip(pairwise(points), pairwise(floors_m), strict=True)
        ]

    def _confined(self, points: Floats) -> Floats:
        """The points, eased into the lens around the reach's straight line that no other river enters."""
        start = self.controls[0]
        dx, dy = (self.controls[-1] - start) / self.length_m
        east_m, north_m = (points - start).T
        along_m, left_m = east_m * dx + north_m * dy, north_m * dx - east_m * dy
        leaving, arriving = (np.where(left_m > 0, *wedge) for wedge in self.wedges)
        room_m = np.clip(np.minimum(along_m * leaving, (self.length_m - along_m) * arriving), 1e-6, STRAY_M)
        eased_m = left_m / power(1 + power(left_m / room_m, 4), 0.25)
        return np.asarray(points + (eased_m - left_m)[:, None] * (-dy, dx))

    def _profile_m(self, shares: Floats) -> Floats:
        return np.asarray(interp(shares, self.falls, self.heights_m))

    def _axis(self, shares: Floats) -> tuple[Floats, Floats]:
        """Points of the valley's curve, a bowed Bézier, and its direction at each."""
        done, left = shares[:, None], 1 - shares[:, None]
        a, b, c, d = self.controls - self.controls[0]
        points = 3 * left**2 * done * b + 3 * left * done**2 * c + power(done, 3) * d
        tangents = left**2 * (b - a) + 2 * left * done * (c - b) + done**2 * (d - c)
        sideways = d[::-1] * (-1, 1) * self.bend_m / self.length_m
        points += sideways * sin_cos(180 * done)[0] ** 2
        tangents += sideways * sin_cos(360 * done)[0] * math.pi / 3
        return points + self.controls[0], tangents / hypot(tangents[:, :1], tangents[:, 1:])

    def _meanders(self, shares: Floats) -> Floats:
        """The axis swung from side to side by bends of uneven length and size, which die away at the nodes."""
        points, ahead = self._axis(shares)
        seed, along_m = derive(self.nature.seed, "meander", self.cell), shares * self.length_m
        drift, vigour = (noise(seed + part, along_m, shares, 1.4 * self.wavelength_m) for part in range(2))
        phase = math.tau * (along_m / self.wavelength_m + 0.55 * drift + roll(seed))
        swing_m = self.swing_m * np.clip(0.62 + 0.65 * vigour, 0.35, 1) * ramp(np.minimum(shares, 1 - shares), 0, 0.14)
        swing_m *= ramp(self._profile_m(shares), MOUTH_M, 0)  # so that it ends in mid-estuary, never in a bank
        # Moving along the axis at twice the pace rounds a sine's crests into loops.
        sin, cos = sin_cos(np.degrees(phase))
        across, along = sin * swing_m, -0.34 * sin * cos * swing_m
        return np.asarray(points + across[:, None] * ahead[:, ::-1] * (-1, 1) + along[:, None] * ahead)
