"""How imported ground sits in the land that is there: how far it blends, and what runs through it."""

import math
from typing import TYPE_CHECKING

import numpy as np

from assistant.wording import named_or_counted
from world_record.geometry import Box
from world_record.height_grid import TOP_SAMPLE
from worldwright.exchange.heightmaps import Heightmap

if TYPE_CHECKING:
    from worldwright.snapshot import Snapshot

PROBES_A_SIDE = 9
LEAST_BLEND_M, MOST_BLEND_M = 16, 400
RUN_PER_RISE = 2.5
"""Keeps the steepest part of the blend walkable."""
LAKES_LISTED_M = 4_096
"""In a wider box only rivers are looked for, which plans no region."""


def suitable_blend_m(heightmap: Heightmap, world: "Snapshot") -> float:
    """Wider, the more the heightmap's edge differs from the land."""
    edit, (rows, columns) = heightmap.edit, heightmap.samples.shape
    x0, y0, x1, y1 = edit.bbox
    shares = np.linspace(0, 1, PROBES_A_SIDE).tolist()
    probes = [(east, north) for east in shares for north in shares if {east, north} & {0, 1}]
    land = world.ground([(x0 + east * (x1 - x0), y0 + north * (y1 - y0)) for east, north in probes])
    values = np.array(
        [heightmap.samples[round(north * (rows - 1)), round(east * (columns - 1))] for east, north in probes]
    )
    edge_m = edit.min_height + values / TOP_SAMPLE * (edit.max_height - edit.min_height)
    step_m = np.abs(edge_m - [ground.height for ground in land]).max()
    return float(min(max(math.ceil(RUN_PER_RISE * step_m), LEAST_BLEND_M), MOST_BLEND_M))


def waters_remark(box: Box, world: "Snapshot") -> str:
    is_small = max(box.x1 - box.x0, box.y1 - box.y0) <= LAKES_LISTED_M
    waters = world.landmarks(box, ["river", "lake"] if is_small else ["river"])
    if not waters:
        return ""
    return (
        f"Water keeps its old level there ({named_or_counted(waters)}); remove it to have the heightmap's ground alone."
    )
