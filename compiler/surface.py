"""The ground at some points, as the stages of the terrain hand it from one to the next."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from compiler.points import Codes, Indexes, Points
from compiler.relief import Relief
from planner.noise import Floats, Mask

SEA_LEVEL_M = 0.0
DRY = -np.inf
NO_AREA = -1


class Cover(IntEnum):
    """What lies on the ground. NATURAL is whatever its biome grows."""

    NATURAL = 0
    EARTH = 1
    CROP = 2
    ROAD = 3
    FLOOR = 4


@dataclass
class Surface:
    points: Points
    height_m: Floats
    level_m: Floats
    """Of the water; DRY where there is none."""
    shore_m: Floats
    """How far it is to a river or lake: below 0 in one, and infinite beyond its banks."""
    biome: Codes
    cover: Codes
    tree_cover: Floats
    moisture: Floats
    area: Indexes
    """Which of the terrain's forests, fields and settlements lies on top; NO_AREA in open country."""
    firm: Mask
    """Floors and pits, which later stages do not smooth over."""

    @classmethod
    def natural(cls, relief: Relief, points: Points) -> Self:
        land, count = relief.at(points), len(points)
        return cls(
            points,
            height_m=land.height_m,
            level_m=np.full(count, DRY),
            shore_m=np.full(count, np.inf),
            biome=land.biome,
            cover=np.zeros(count, np.uint8),
            tree_cover=land.tree_cover,
            moisture=land.moisture,
            area=np.full(count, NO_AREA),
            firm=np.zeros(count, bool),
        )

    @property
    def wet(self) -> Mask:
        return self.level_m > DRY

    def pull(self, points: Indexes, target_m: Floats | float, weight: Floats) -> None:
        """Moves the ground some share of the way to a height."""
        self.height_m[points] += (target_m - self.height_m[points]) * weight
