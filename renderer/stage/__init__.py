"""The state that a close view shows, as arrays. The reference and the learned renderers all draw from it."""

import math
from collections.abc import Iterable

from renderer.stage.actors import Cast, Pose
from renderer.stage.scenery import Scenery
from world_record.features import WorldObject

__all__ = ["Pose", "Scenery", "Stage"]

RIPPLE_TICKS = 45


class Stage:
    """One tick of one place. Any number of cameras may look at it."""

    def __init__(
        self, scenery: Scenery, creatures: Iterable[tuple[WorldObject, Pose]], tick: int, version: int = 0
    ) -> None:
        self.scenery, self.tick, self.version = scenery, tick, version
        self.cast = Cast.of(creatures, scenery.fires, tick)
        self.tide = math.tau * (tick % RIPPLE_TICKS) / RIPPLE_TICKS
        """The phase of the water's ripples."""
