"""A tile: 128 m of the world, compiled from a scene."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from pydantic_core import to_json

from compiler.contents import Contents
from compiler.ground import DECIMALS, quantised
from compiler.outlines import touching
from compiler.plants import plants_within
from compiler.points import Codes, Points
from compiler.scene import Scene
from compiler.sources import Sources
from compiler.walkability import walkable
from planner.noise import Floats, Mask
from world_record.features import WorldObject
from world_record.geometry import TILE_M, Box, Cell, cell_of

SIDE = TILE_M + 1


@dataclass(frozen=True)
class Tile:
    """Arrays are indexed [row, column], rows from south to north. They are shared, and so cannot be written to."""

    cell: Cell
    digest: str
    heights: Floats
    """At every metre, both edges included; under water, of the bed."""
    water: Floats
    """The depth above `heights`."""
    biome: Codes
    """Indexes into planner.climate.BIOMES."""
    cover: Codes
    """Values of compiler.surface.Cover."""
    walkable: Mask
    """For the cells between the heights."""
    contents: Contents

    @property
    def objects(self) -> list[WorldObject]:
        """The things that stand in it, and the lines and areas that touch it. Creatures are not part of a tile."""
        return self.contents.objects()

    @property
    def nbytes(self) -> int:
        arrays = (self.heights, self.water, self.biome, self.cover, self.walkable)
        return sum(array.nbytes for array in arrays) + self.contents.nbytes


def tile_scene(sources: Sources, cell: Cell) -> Scene:
    return Scene.of(sources, Box.of_cell(cell), creatures=False)


def compile_tile(scene: Scene) -> Tile:
    """The stages of a tile, in order. `Scene.things` and `Terrain.sample` list those within the first two."""
    box, cell = scene.box, cell_of(scene.box.centre)
    things = [item for item in touching(scene.things, box) if item.family != "placed" or cell_of(item.at) == cell]
    ground = scene.terrain.sample(
        Points.grid(box.x0 + np.arange(SIDE, dtype=float), box.y0 + np.arange(SIDE, dtype=float))
    )
    heights_m, depths_m = (values.reshape(SIDE, SIDE) for values in quantised(ground))
    plants = plants_within(scene, box)
    centres = Points.grid(box.x0 + np.arange(0.5, TILE_M), box.y0 + np.arange(0.5, TILE_M))
    free = walkable(scene, plants, centres, _corners(heights_m), _corners(depths_m)).reshape(TILE_M, TILE_M)
    biome, cover, contents = (
        ground.biome.reshape(SIDE, SIDE),
        ground.cover.reshape(SIDE, SIDE),
        Contents(things, plants),
    )
    for array in (heights_m, depths_m, biome, cover, free):
        array.flags.writeable = False
    digest = _digest(
        contents, _millimetres(heights_m), _millimetres(depths_m), biome.tobytes(), cover.tobytes(), free.tobytes()
    )
    return Tile(cell, digest, heights_m, depths_m, biome, cover, free, contents)


def _corners(grid: Floats) -> Floats:
    return np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]]).reshape(4, -1)


def _millimetres(metres: Floats) -> bytes:
    return bytes(np.rint(metres * 10**DECIMALS).astype("<i4"))


def _digest(contents: Contents, *layers: bytes) -> str:
    """Objects count for what they are. Their ids, their order, and whether they are pinned or locked make no odds."""
    rows = [
        to_json((item.kind, item.name, item.at, item.path, item.radius, sorted(item.attributes.items())))
        for item in contents.things
    ]
    rows += [
        to_json((plant.kind, None, plant.at, None, None, sorted(plant.attributes().items())))
        for plant in contents.plants
    ]
    return blake2b(b"".join([*layers, *sorted(rows)]), digest_size=16).hexdigest()
