"""Rivers, lakes and their valleys, drawn along the drainage lattice. They depend on the seed and the brief alone."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from planner.chance import between, derive, roll
from planner.drainage import (
    AVERAGE_RAIN,
    FULL_FLOW,
    JITTER_M,
    RIVER_FLOW,
    SPACING_M,
    cells_in,
    flow,
    main_donor,
    node,
)
from planner.names import feature_name, river_name
from planner.noise import Floats, noise, ramp
from planner.relief import Nature
from planner.terraces import Terrace, as_rows
from planner.things import bounds, centimetres, line, placed
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Box, Cell

BANK_M = 1.2
"""How high a flood plain lies above its water."""
MOUTH_M = -2.5
"""A river ends where its valley has sunk this far, well under the sea."""
VALLEY_SIDE_M = 420
SOURCE_WIDTH_M = 3.5
POINT_SPACING_M = 9
LAKE_CHANCE = 0.05
BEND = 0.11
"""How far a valley may bow to one side, as a share of its length."""
_LONGEST_EDGE_M = SPACING_M + 3 * JITTER_M
_WIDEST_FLAT_M = 260
"""How far a flood plain or a lake may lie from the straight line between two nodes."""
_VALLEY_LEGS = 7


def waters_in(nature: Nature, box: Box) -> list[WorldObject]:
    """The rivers and lakes whose bounds touch the box."""
    cells = {cell: None for region in box.cells(REGION_M) for cell, span in _spans(nature, region) if span.touches(box)}
    return [item for cell in cells for item, item_box in _bounded_waters(nature, cell) if item_box.touches(box)]


def waters(nature: Nature, cell: Cell) -> list[WorldObject]:
    """What one node of the lattice owns: its lake, then the river down to the next node."""
    return [item for item, _ in _bounded_waters(nature, cell)]


@lru_cache(maxsize=256)
def valleys(nature: Nature, region: Cell) -> Floats:
    """Every terrace that may shape a region's ground."""
    return np.vstack([as_rows([]), *(_valley(nature, cell) for cell, _ in _spans(nature, region))])


def river_width_m(nature: Nature, cell: Cell) -> float:
    return 2.4 * math.sqrt(flow(nature, cell) / AVERAGE_RAIN)


@lru_cache(maxsize=256)
def _spans(nature: Nature, region: Cell) -> list[tuple[Cell, Box]]:
    """The nodes whose valley may reach a region, each with a box that holds its water."""
    if nature.blank:
        return []
    near = Box.of_cell(region, REGION_M).grown(VALLEY_SIDE_M)
    found = []
    for cell in cells_in(nature, near.grown(_WIDEST_FLAT_M + _LONGEST_EDGE_M)):
        if flow(nature, cell) >= RIVER_FLOW:
            here = node(nature, cell)
            span = Box.holding([here.at, node(nature, here.receiver or cell).at]).grown(_WIDEST_FLAT_M)
            if span.touches(near):
                found.append((cell, span))
    return found


@lru_cache(maxsize=512)
def _bounded_waters(nature: Nature, cell: Cell) -> list[tuple[WorldObject, Box]]:
    here = node(nature, cell)
    objects = []
    if radius_m := _lake_radius_m(nature, cell):
        name, level_m = feature_name("lake", nature.seed, cell), round(max(here.height_m, 0), 2)
        objects.append(placed("lake", cell, here.at, name, radius_m, level=level_m, depth=round(3 + radius_m / 30, 1)))
    if here.receiver and flow(nature, cell) >= RIVER_FLOW and here.height_m > MOUTH_M:
        objects.append(_Reach(nature, cell, here.receiver).river())
    return [(item, bounds(item)) for item in objects]


@lru_cache(maxsize=1024)
def _valley(nature: Nature, cell: Cell) -> Floats:
    here = node(nature, cell)
    terraces = _Reach(nature, cell, here.receiver).valley() if here.receiver else []
    if radius_m := _lake_radius_m(nature, cell):
        floor_m = here.height_m + BANK_M
        terraces.append(Terrace(*here.at, *here.at, floor_m, floor_m, radius_m, radius_m, VALLEY_SIDE_M))
    return as_rows(terraces)


def _lake_radius_m(nature: Nature, cell: Cell) -> float:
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


class _Reach:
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
        self.heights_m = (start.height_m, end.height_m)
        # The water lies level as far as the shore of a lake at either end.
        self.falls = (
            min(0.45, _lake_radius_m(nature, cell) / self.length_m),
            max(0.5, 1 - _lake_radius_m(nature, receiver) / self.length_m),
        )
        gradient = (start.height_m - end.height_m) / self.length_m
        self.swing_m = (20 + 1.3 * width_m) / (1 + 11 * gradient)
        self.wavelength_m = 115 + 8 * width_m

    def river(self) -> WorldObject:
        shares = np.linspace(0, 1, round(1.25 * self.length_m / POINT_SPACING_M))
        profile_m = self._profile_m(shares)
        count = int(np.count_nonzero(profile_m > MOUTH_M)) + 1
        widths_m = np.interp(shares, (0, 1), self.widths_m)[:count]
        return line(
            "river",
            self.cell,
            self._meanders(shares)[:count],
            river_name(self.nature.seed, _source(self.nature, self.cell)),
            width=round(float(widths_m[widths_m.size // 2]), 1),
            widths=centimetres(widths_m),
            levels=centimetres(np.maximum(profile_m[:count], 0)),
        )

    def valley(self) -> list[Terrace]:
        shares = np.linspace(0, 1, _VALLEY_LEGS + 1)
        points, floors_m = self._axis(shares)[0].tolist(), (self._profile_m(shares) + BANK_M).tolist()
        flat_m = 0.8 * self.swing_m + max(self.widths_m) / 2
        return [
            Terrace(x0, y0, x1, y1, upper_m, lower_m, flat_m, 0, VALLEY_SIDE_M)
            for ((x0, y0), (x1, y1)), (upper_m, lower_m) in zip(pairwise(points), pairwise(floors_m), strict=True)
        ]

    def _profile_m(self, shares: Floats) -> Floats:
        return np.asarray(np.interp(shares, self.falls, self.heights_m))

    def _axis(self, shares: Floats) -> tuple[Floats, Floats]:
        """Points of the valley's curve, a bowed Bézier, and its direction at each."""
        done, left = shares[:, None], 1 - shares[:, None]
        a, b, c, d = self.controls - self.controls[0]
        points = 3 * left**2 * done * b + 3 * left * done**2 * c + done**3 * d
        tangents = left**2 * (b - a) + 2 * left * done * (c - b) + done**2 * (d - c)
        sideways = d[::-1] * (-1, 1) * self.bend_m / self.length_m
        points += sideways * np.sin(math.pi * done) ** 2
        tangents += sideways * np.sin(math.tau * done) * math.pi / 3
        return points + self.controls[0], tangents / np.hypot(tangents[:, :1], tangents[:, 1:])

    def _meanders(self, shares: Floats) -> Floats:
        """The axis swung from side to side by bends of uneven length and size, which die away at the nodes."""
        points, ahead = self._axis(shares)
        seed, along_m = derive(self.nature.seed, "meander", self.cell), shares * self.length_m
        drift, vigour = (noise(seed + part, along_m, shares, 1.4 * self.wavelength_m) for part in range(2))
        phase = math.tau * (along_m / self.wavelength_m + 0.55 * drift + roll(seed))
        swing_m = self.swing_m * np.clip(0.62 + 0.7 * vigour, 0.25, 1) * ramp(np.minimum(shares, 1 - shares), 0, 0.14)
        # Moving along the axis at twice the pace rounds a sine's crests into loops.
        across, along = np.sin(phase) * swing_m, -0.17 * np.sin(2 * phase) * swing_m
        return np.asarray(points + across[:, None] * ahead[:, ::-1] * (-1, 1) + along[:, None] * ahead)
