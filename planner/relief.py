"""The lie of the land before rivers: a smooth base that water drains down, and the hills that stand on it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from planner.chance import derive
from planner.noise import Floats, noise, ramp, ridges
from world_record.geometry import Point
from world_record.recipe import Brief


class Landform(NamedTuple):
    continent_m: float
    """The wavelength of land and sea."""
    land_bias: float
    """0 drowns half of the world."""
    rise_m: float
    hills_m: float
    range_bias: float
    """0 puts mountains on about a third of the land."""
    peaks_m: float
    runoff: float = 1
    """Multiplies the rain, so that small islands have rivers too."""


LANDFORMS = {
    "varied": Landform(13_000, 0.28, 95, 52, -0.03, 300),
    "flat": Landform(14_000, 0.36, 45, 9, -2.0, 0),
    "hilly": Landform(13_000, 0.34, 100, 90, -0.15, 130),
    "mountainous": Landform(13_000, 0.38, 110, 65, 0.26, 400),
    "coastal": Landform(9_000, 0.08, 80, 32, -0.20, 220),
    "islands": Landform(4_200, -0.19, 90, 34, -0.15, 170, runoff=3.2),
}
BLANK_HEIGHT_M = 10.0
SHORE_STEP_M = 1.8
FOOTHILL_SHARE = 0.1
"""The share of a range's height that is in the base, and so turns rivers away from it."""


@dataclass(frozen=True)
class Nature:
    """The seeded fields of one world. A blank world has none."""

    seed: int
    brief: Brief
    blank: bool = False
    shift: Point = (0.0, 0.0)
    """Where in the endless fields the world's origin lies."""

    def __hash__(self) -> int:
        return self.seed  # every cache is keyed by this, and hashing a Brief is slow

    @property
    def landform(self) -> Landform:
        return LANDFORMS[self.brief.relief]

    def field(
        self, name: str, xs: Floats, ys: Floats, wavelength_m: float, octaves: int = 1, gain: float = 0.5
    ) -> Floats:
        return noise(_field_seed(self.seed, name), xs + self.shift[0], ys + self.shift[1], wavelength_m, octaves, gain)


@lru_cache(maxsize=1024)
def _field_seed(seed: int, name: str) -> int:
    return derive(seed, name)


class Base(NamedTuple):
    height_m: Floats
    mountains: Floats
    """From 0 on the plains to 1 in the heart of a range."""


def base(nature: Nature, xs: Floats, ys: Floats) -> Base:
    """So smooth that it has few hollows above the sea, which lets most rivers reach the coast."""
    form = nature.landform
    inland = nature.field("continent", xs, ys, form.continent_m, 2, 0.24) + form.land_bias
    ranges = nature.field("ranges", xs, ys, 0.5 * form.continent_m, 2, 0.35) + form.range_bias
    mountains = ramp(ranges, 0.0, 0.45) * ramp(inland, 0.0, 0.35)
    return Base(inland * form.rise_m + mountains * form.peaks_m * FOOTHILL_SHARE, mountains)


def upland_m(nature: Nature, xs: Floats, ys: Floats) -> Floats:
    """The height that the land would have without its valleys."""
    form = nature.landform
    height_m, mountains = base(nature, xs, ys)
    hilly = 0.25 + 0.95 * ramp(nature.field("hill country", xs, ys, 3_800), -0.35, 0.5)
    hills = 0.45 + nature.field("hills", xs, ys, 820, 5, 0.43)
    # Hills sink offshore rather than stop, which leaves headlands, bays and islets.
    hills_m = form.hills_m * hilly * hills * (0.3 + 0.7 * ramp(height_m, -25, 20))
    shoals_m = 0.3 * form.rise_m * nature.field("shoals", xs, ys, 2_100, 3) * ramp(height_m, 8, -12)
    height_m = height_m + hills_m + shoals_m
    # Steeper at the waterline, or a low coast would be a desert of sand beside acres of ankle-deep sea.
    height_m += SHORE_STEP_M * height_m / np.sqrt(1 + height_m**2)
    high = mountains > 0
    if high.any():
        seed = _field_seed(nature.seed, "peaks")
        crests = ridges(seed, xs[high] + nature.shift[0], ys[high] + nature.shift[1], 1_500, 6)
        massifs = 0.8 + 0.9 * nature.field("massifs", xs[high], ys[high], 1_700, 2)
        height_m[high] += form.peaks_m * mountains[high] * massifs * (0.2 + 0.8 * crests)
    return np.asarray(height_m)
