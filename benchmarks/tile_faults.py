"""Looks for what must never be in the compiled tiles on the two sides of a region's border."""

from collections.abc import Collection, Iterator

import numpy as np

from planner.network import SIDES
from planner.plans import RiverCrossing, RoadCrossing
from world_record.features import Feature, FeatureType, Intent, WorldObject
from world_record.geometry import Box, cell_of
from worldwright.streaming.land import Land

LAYERS = ("heights", "water", "biome", "cover")
SAME_M = 0.25
"""The compiled ground is interpolated between the points of a 1 m grid."""


class Unedited:
    """The features of a world that nobody has edited."""

    def touching(self, box: Box, types: Collection[FeatureType] | None = None) -> list[Feature]:
        return []

    def get(self, feature_id: str) -> Feature | None:
        return None

    def children(self, parent_id: str) -> list[Feature]:
        return []

    def objects(
        self, *, kinds: Collection[str] | None = None, named: bool = False, limit: int = 1000
    ) -> list[WorldObject]:
        return []

    def intents(self) -> list[Intent]:
        return []


def compiled_faults(land: Land, crossing: RoadCrossing | RiverCrossing) -> Iterator[str]:
    (x, y), (east, north) = crossing.at, (abs(step) for step in SIDES[crossing.side])
    sides = [(x + way * east, y + way * north) for way in (-0.5, 0.5)]
    first, second = (land.tile(*cell_of(point)) for point in sides)
    for layer in LAYERS:
        ours, theirs = (getattr(tile, layer).T if east else getattr(tile, layer) for tile in (first, second))
        if not np.array_equal(ours[-1], theirs[0]):
            yield f"seam: the {layer} of tiles {first.cell} and {second.cell} differ"
    for ground in land.ground(sides):
        if isinstance(crossing, RoadCrossing):
            if not ground.walkable or abs(ground.height - crossing.height) > SAME_M:
                yield f"seam: the road at {crossing.at} is blocked, or not at its committed height"
        elif not ground.water or abs(ground.height + ground.water - crossing.level) > SAME_M:
            yield f"broken river: it is dry at {crossing.at}, or not at its committed level"
