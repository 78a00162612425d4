"""A region's ground, measured on a coarse grid: the facts that its plans must be feasible on."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import ndimage

from planner.country import Country
from planner.kernels import kernel
from planner.noise import Floats, Mask
from planner.portable import hypot
from world_record.features import WorldObject
from world_record.geometry import REGION_M, Box, Cell, Point

STEP_M = 16
SIDE = REGION_M // STEP_M + 1
"""Samples along a side, both borders included. Grids are indexed [row, column] from the south-west."""
RIM = 2
"""The samples next to a border, which roads enter only to cross it."""
FAR_M = 200.0
DRY_M = 0.7
PASSABLE_SLOPE = 0.3
BUILDABLE_SLOPE = 0.14
WATERSIDE_M = 8
"""Nothing is built this near to any water."""
BORDER_BERTH_M = 64
"""A settlement's rim keeps this far inside its region, which leaves roads room to come round it."""
HAMLET_M = 35

_OFFSETS_M = np.arange(SIDE, dtype=float) * STEP_M
_INSET_M = np.minimum(_OFFSETS_M, REGION_M - _OFFSETS_M)
BORDER_GAP_M = np.minimum(_INSET_M[:, None], _INSET_M[None, :])


@dataclass(frozen=True, eq=False)
class Survey:
    region: Cell
    xs: Floats
    ys: Floats
    height_m: Floats
    slope: Floats
    river_gap_m: Floats
    """To the nearest river's edge, up to FAR_M; negative in the water. Likewise the other gaps."""
    lake_gap_m: Floats
    sea_gap_m: Floats
    room_m: Floats
    """The radius of the largest settlement that could stand here."""
    heartland: Mask
    """The largest stretch that roads can cross and that has room for a hamlet. It may be empty."""
    mainland: Mask
    """The heartland and all that joins it, however steeply; without a heartland, the largest stretch of land."""
    waters: tuple[WorldObject, ...]

    @property
    def box(self) -> Box:
        return Box.of_cell(self.region, REGION_M)

    @property
    def shore_gap_m(self) -> Floats:
        return np.minimum(self.lake_gap_m, self.sea_gap_m)

    def distance_m(self, point: Point) -> Floats:
        return hypot(self.xs - point[0], self.ys - point[1])

    def index_of(self, point: Point) -> int:
        """The flat index of the nearest sample."""
        column, row = (min(SIDE - 1, max(0, round((point[axis] - self.box[axis]) / STEP_M))) for axis in range(2))
        return row * SIDE + column

    def point(self, index: int) -> Point:
        return float(self.xs.flat[index]), float(self.ys.flat[index])

    def best(self, score: Floats, allowed: Mask) -> Point | None:
        return self.point(int(np.where(allowed, np.round(score, 6), -np.inf).argmax())) if allowed.any() else None

    def gap_to(self, points: Floats) -> Floats:
        return _gap_m(self.box, points, np.zeros(len(points)))


def survey(country: Country, region: Cell) -> Survey:
    return _survey(country.around(Box.of_cell(region, REGION_M)), region)


@lru_cache(maxsize=64)
def _survey(country: Country, region: Cell) -> Survey:
    box = Box.of_cell(region, REGION_M)
    xs, ys = np.broadcast_arrays(box.x0 + _OFFSETS_M[None, :], box.y0 + _OFFSETS_M[:, None])
    height_m = np.round(country.heights_m(xs.flatten(), ys.flatten()).reshape(SIDE, SIDE), 3)
    slope = hypot(*np.gradient(height_m, STEP_M))
    waters = tuple(country.waters(box.grown(FAR_M / 2)))
    river_gap_m = _river_gap_m(box, [item for item in waters if item.path])
    lake_gap_m = np.full(xs.shape, FAR_M)
    for lake in (item for item in waters if item.radius):
        lake_gap_m = np.minimum(lake_gap_m, hypot(xs - lake.at[0], ys - lake.at[1]) - (lake.radius or 0))

    land = (height_m > DRY_M) & (lake_gap_m > WATERSIDE_M)
    buildable = land & (slope < BUILDABLE_SLOPE)
    sea_gap_m = np.minimum(gap_to_mask(height_m < 0), FAR_M)
    room_m = np.minimum(gap_to_mask(~buildable), np.minimum(river_gap_m, sea_gap_m) - WATERSIDE_M)
    room_m = np.minimum(room_m, BORDER_GAP_M - BORDER_BERTH_M)
    heartland = _largest_part(land & (slope < PASSABLE_SLOPE), room_m >= HAMLET_M)
    mainland = _largest_part(land, heartland if heartland.any() else land)
    return Survey(
        region, xs, ys, height_m, slope, river_gap_m, lake_gap_m, sea_gap_m, room_m, heartland, mainland, waters
    )


def gap_to_mask(mask: Mask) -> Floats:
    """From each sample to the nearest ground that the mask covers."""
    if not mask.any():
        return np.full(mask.shape, float(REGION_M))
    return np.asarray((ndimage.distance_transform_edt(~mask) - 0.5) * STEP_M)


def _largest_part(mask: Mask, must_hold: Mask) -> Mask:
    """Parts that meet only in the rim count as apart."""
    labels = np.pad(ndimage.label(mask[RIM:-RIM, RIM:-RIM])[0], RIM, mode="edge") * mask
    eligible = np.unique(labels[must_hold & (labels > 0)])
    if not eligible.size:
        return np.zeros_like(mask)
    return np.asarray(labels == eligible[np.bincount(labels.ravel())[eligible].argmax()])


def _river_gap_m(box: Box, rivers: list[WorldObject]) -> Floats:
    points = np.array([point for river in rivers for point in river.path or ()]).reshape(-1, 2)
    halves_m = np.array([width_m / 2 for river in rivers for width_m in river.attributes["widths"]])
    return _gap_m(box, points, halves_m)


def _gap_m(box: Box, centres: Floats, radii_m: Floats) -> Floats:
    gaps_m: Floats = _to_discs(np.ascontiguousarray(centres - box[:2]), radii_m)
    return gaps_m


@kernel
def _to_discs(centres: Floats, radii_m: Floats) -> Floats:
    """From each sample to the nearest disc, up to FAR_M. Places are measured from the region's corner."""
    gaps_m = np.zeros((SIDE, SIDE)) + FAR_M
    for disc in range(radii_m.size):
        x, y, reach_m = centres[disc, 0], centres[disc, 1], FAR_M + radii_m[disc]
        west, east = max(0, int((x - reach_m) / STEP_M)), min(SIDE, int((x + reach_m) / STEP_M) + 1)
        for row in range(max(0, int((y - reach_m) / STEP_M)), min(SIDE, int((y + reach_m) / STEP_M) + 1)):
            for column in range(west, east):
                gap_m = math.sqrt((column * STEP_M - x) ** 2 + (row * STEP_M - y) ** 2) - radii_m[disc]
                gaps_m[row, column] = min(gaps_m[row, column], gap_m)
    return gaps_m
