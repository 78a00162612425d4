"""How far imported ground blends into the land that is there."""

import math
from typing import TYPE_CHECKING

import numpy as np

from worldwright.exchange.heightmaps import Heightmap

if TYPE_CHECKING:
    from worldwright.snapshot import Snapshot

PROBES_A_SIDE = 9
LEAST_BLEND_M, MOST_BLEND_M = 16, 400
RUN_PER_RISE = 2.5
"""Keeps the steepest part of the blend walkable."""


def suitable_blend_m(heightmap: Heightmap, world: "Snapshot") -> float:
    """Wider, the more the heightmap's edge differs from the land."""
    x0, y0, x1, y1 = heightmap.edit.bbox
    shares = np.linspace(0, 1, PROBES_A_SIDE).tolist()
    on_the_edge = [(east, north) for east in shares for north in shares if {east, north} & {0, 1}]
    probes = [(x0 + east * (x1 - x0), y0 + north * (y1 - y0)) for east, north in on_the_edge]
    step_m = np.abs(heightmap.heights_m(probes) - [ground.height for ground in world.ground(probes)]).max()
    return float(min(max(math.ceil(RUN_PER_RISE * step_m), LEAST_BLEND_M), MOST_BLEND_M))
