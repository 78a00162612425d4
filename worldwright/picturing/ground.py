"""A tile's ground as it is sent to a client that draws its own views."""

from typing import NamedTuple

import numpy as np
import safetensors.numpy

from compiler.points import Codes
from planner.noise import Floats, Mask
from renderer.stage.terrain import TileGround


class SentGround(NamedTuple):
    heights: Floats
    water: Floats
    biome: Codes
    cover: Codes
    walkable: Mask


def packed(tile: TileGround) -> bytes:
    """Safetensors, with heights and depths in whole millimetres, which is all that a tile holds."""
    heights, water = (np.rint(1000 * metres).astype(np.int32) for metres in (tile.heights, tile.water))
    layers = {"heights": heights, "water": water, "biome": tile.biome, "cover": tile.cover, "walkable": tile.walkable}
    return safetensors.numpy.save({name: np.ascontiguousarray(layer) for name, layer in layers.items()})


def unpacked(body: bytes) -> SentGround:
    layers = safetensors.numpy.load(body)
    return SentGround(
        layers["heights"] / 1000, layers["water"] / 1000, layers["biome"], layers["cover"], layers["walkable"]
    )
