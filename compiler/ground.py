"""The ground at scattered points: what their tiles would say, from only the four corners of each point's cell."""

from typing import NamedTuple

import numpy as np

from compiler.plants import plants_beside
from compiler.points import Codes, Points
from compiler.scene import Scene
from compiler.surface import Surface
from compiler.walkability import walkable
from planner.noise import Floats, Mask

DECIMALS = 3
"""Heights are whole millimetres, which keeps the last bits of a machine's arithmetic out of the digests."""
_EAST, _NORTH = np.array([[0], [1], [0], [1]]), np.array([[0], [0], [1], [1]])


class Readings(NamedTuple):
    height_m: Floats
    depth_m: Floats
    biome: Codes
    walkable: Mask


def quantised(ground: Surface) -> tuple[Floats, Floats]:
    """The height of the ground and the depth of the water on it."""
    height_m = _rounded(ground.height_m)
    return height_m, _rounded(np.maximum(_rounded(ground.level_m) - height_m, 0))


def read_ground(scene: Scene, points: Points) -> Readings:
    west, south = np.floor(points.xs), np.floor(points.ys)
    corners = scene.terrain.sample(Points((west + _EAST).ravel(), (south + _NORTH).ravel()))
    heights_m, depths_m = (values.reshape(4, -1) for values in quantised(corners))
    weights = np.abs(1 - _EAST - (points.xs - west)) * np.abs(1 - _NORTH - (points.ys - south))
    height_m = (heights_m * weights).sum(axis=0)
    # The water's surface is level up to the shore, so only the wet corners have a say in it.
    wet_weights = weights * (depths_m > 0)
    wet_share = wet_weights.sum(axis=0)
    level_m = ((heights_m + depths_m) * wet_weights).sum(axis=0) / np.maximum(wet_share, 1e-12)
    depth_m = np.where(wet_share > 1e-9, np.maximum(level_m - height_m, 0), 0)
    biome = corners.biome.reshape(4, -1)[weights.argmax(axis=0), np.arange(len(points))]
    centres = Points(west + 0.5, south + 0.5)
    free = walkable(scene, plants_beside(scene, centres), centres, heights_m, depths_m)
    return Readings(_rounded(height_m), _rounded(depth_m), biome, free)


def _rounded(metres: Floats) -> Floats:
    return np.round(metres, DECIMALS) + 0.0  # the sum turns -0.0 into 0.0
