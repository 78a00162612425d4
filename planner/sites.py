"""Where people would settle, and the charter that says what is to stand there."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import ndimage

from planner.chance import derive
from planner.noise import Floats, Mask, noise
from planner.plans import Setting, SettlementSize, StreetPattern
from planner.survey import BORDER_GAP_M, HAMLET_M, Survey
from world_record.geometry import Point
from world_record.plan_edits import Trade

RADIUS_M: dict[SettlementSize, float] = {"hamlet": HAMLET_M, "village": 60, "town": 100}
WATERSIDE_REACH_M = 45
"""A settlement whose rim is this near to the water lives by it."""
HILLTOP_M = 2.5
_SURROUNDINGS = 8
"""In samples: how far around a hilltop the land lies lower."""

Sites = dict[tuple[SettlementSize, Setting], Point]


@dataclass(frozen=True)
class Charter:
    """A settlement before its roads are laid."""

    id: str
    kind: Literal["village", "town"]
    at: Point
    radius_m: float
    name: str | None = None
    trade: Trade = "farming"
    street_pattern: StreetPattern = "radial"
    walled: bool = False
    inside: tuple[str, ...] = ()
    entrances: tuple[float, ...] = ()
    """Where roads must meet the rim, if that is fixed already."""
    stored: bool = False
    """Whether the record holds the settlement itself, so that only its roads are planned."""

    @property
    def size(self) -> SettlementSize:
        return "town" if self.kind == "town" else "hamlet" if self.radius_m <= HAMLET_M else "village"


def least_turn(heading: float, others: Iterable[float]) -> float:
    """The angle to the nearest of the other headings."""
    return min((abs((heading - other + 180) % 360 - 180) for other in others), default=180)


def settings(ground: Survey, radius_m: float) -> dict[Setting, Mask]:
    """Each sample belongs to one setting."""
    waterfront = ground.shore_gap_m < radius_m + WATERSIDE_REACH_M
    riverside = ~waterfront & (ground.river_gap_m < radius_m + WATERSIDE_REACH_M)
    inland = ~waterfront & ~riverside
    hilltop = inland & (prominence_m(ground) > HILLTOP_M)
    return {"waterfront": waterfront, "riverside": riverside, "hilltop": hilltop, "plain": inland & ~hilltop}


def setting_at(ground: Survey, at: Point, radius_m: float) -> Setting:
    return next(setting for setting, mask in settings(ground, radius_m).items() if mask.flat[ground.index_of(at)])


def prominence_m(ground: Survey) -> Floats:
    return np.asarray(ground.height_m - ndimage.uniform_filter(ground.height_m, 2 * _SURROUNDINGS + 1, mode="nearest"))


def whim(ground: Survey, seed: int, *purpose: object, wavelength_m: float = 300) -> Floats:
    """A smooth seeded preference, within about ±0.7, that tells otherwise equal places apart."""
    values = noise(derive(seed, *purpose), ground.xs.flatten(), ground.ys.flatten(), wavelength_m)
    return values.reshape(ground.xs.shape)


def find_sites(ground: Survey, clear_m: Floats, seed: int) -> Sites:
    """The best place for each size in each setting that has one. `clear_m` is the gap to what is there already."""
    level = -8 * ndimage.uniform_filter(ground.slope, 5, mode="nearest")
    water_gap_m = np.minimum(ground.shore_gap_m, ground.river_gap_m)
    merit = level + np.minimum(BORDER_GAP_M, 350) / 250 - water_gap_m / 70 + whim(ground, seed, "site")
    sites: Sites = {}
    for size, radius_m in RADIUS_M.items():
        fits = ground.heartland & (np.minimum(ground.room_m, clear_m) >= radius_m)
        for setting, mask in settings(ground, radius_m).items() if fits.any() else ():
            if at := ground.best(merit, fits & mask):
                sites[size, setting] = at
    return sites
