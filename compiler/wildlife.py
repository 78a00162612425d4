"""Wild animals and grazing herds: at most one group to a tile."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from compiler.ground import read_ground
from compiler.points import Points
from compiler.scene import Scene
from compiler.surface import NO_AREA
from compiler.traits import WOOD_KINDS, is_built
from planner.chance import between, pick, roll
from planner.climate import BIOMES
from planner.portable import hypot
from world_record.catalogue import KINDS, Biome
from world_record.features import WorldObject
from world_record.geometry import TILE_M, Box, Cell, Point

GROUP_SHARE = 0.24
"""Of tiles."""
SPREAD_M = 11
SAFE_START_M = 400
"""No beast of prey lives this near to the origin."""
LIVESTOCK = ("sheep", "sheep", "cow", "horse")
GAME: dict[Biome, tuple[str, ...]] = {
    "grassland": ("deer", "deer", "horse", "sheep"),
    "forest": ("deer", "deer", "deer", "pig", "wolf", "bear"),
    "taiga": ("deer", "deer", "wolf", "bear"),
    "tundra": ("deer", "wolf"),
    "snow": ("wolf", "bear"),
    "rock": ("sheep", "bear"),
    "savanna": ("horse", "deer"),
    "swamp": ("pig", "deer"),
    "jungle": ("pig", "chicken"),
}
LARGEST_GROUP = {"bear": 1, "wolf": 3, "sheep": 7}
USUAL_GROUP = 4
_ID = re.compile(r"[a-z]+_(-?[0-9]{1,6})_(-?[0-9]{1,6})_wild[0-9]_[0-9a-f]+")


def wildlife(scene: Scene, box: Box) -> list[WorldObject]:
    recipe = scene.sources.recipe
    if recipe.preset == "blank":
        return []
    homes = {tile: _home(recipe.seed, tile) for tile in box.cells() if roll(recipe.seed, "herd", tile) < GROUP_SHARE}
    biomes = scene.sources.planner.terrain(*np.array(list(homes.values())).reshape(-1, 2).T).biome
    groups = (_group(scene, *home, BIOMES[biome]) for home, biome in zip(homes.items(), biomes, strict=True))
    animals = [
        animal for group in groups for animal in group if box.holds(animal.at) and animal.id not in scene.replaced
    ]
    if not animals:
        return []
    if any(map(is_built, scene.stored)):  # what was built on their ground since does not do away with them
        scene = replace(scene, stored=[feature for feature in scene.stored if not is_built(feature)])
    places = Points.of([animal.at for animal in animals])
    readings, areas = read_ground(scene, places), scene.terrain.sample(places).area
    in_the_wild = [area == NO_AREA or scene.terrain.areas[area].kind in WOOD_KINDS for area in areas]
    at_home = readings.walkable & (readings.depth_m == 0) & in_the_wild
    return [animal for animal, stays in zip(animals, at_home, strict=True) if stays]


def whereabouts(animal_id: str) -> Point | None:
    """A point in the tile where the animal of this id would live, if it is the id of one."""
    match = _ID.fullmatch(animal_id)
    return Box.of_cell((int(match[1]), int(match[2]))).centre if match else None


def _home(seed: int, tile: Cell) -> Point:
    x, y = (
        TILE_M * tile[axis] + between(SPREAD_M + 1, TILE_M - SPREAD_M - 1, seed, "home", tile, axis) for axis in (0, 1)
    )
    return x, y


def _group(scene: Scene, tile: Cell, home: Point, biome: Biome) -> Iterator[WorldObject]:
    seed, plan = scene.sources.recipe.seed, scene.sources.planner.tile_plan(tile)
    east, north = (int(coordinate % TILE_M >= TILE_M / 2) for coordinate in home)
    kinds = LIVESTOCK if plan.zones[east + 2 * north].land_use == "pasture" else GAME.get(biome, ())
    if hypot(*home) < SAFE_START_M:
        kinds = tuple(kind for kind in kinds if "monster" not in KINDS[kind].groups)
    if not kinds:
        return
    kind = pick(kinds, seed, "beast", tile)
    for index in range(round(LARGEST_GROUP.get(kind, USUAL_GROUP) * between(0.51, 1, seed, "beasts", tile))):
        x, y = (
            round(home[axis] + between(-SPREAD_M, SPREAD_M, seed, "strays", tile, index, axis), 2) for axis in (0, 1)
        )
        attributes = {"heading": float(int(between(0, 360, seed, "faces", tile, index)))}
        yield WorldObject(
            id=f"{kind}_{tile[0]}_{tile[1]}_wild{index}_{plan.digest[:8]}", kind=kind, at=(x, y), attributes=attributes
        )
