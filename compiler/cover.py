"""What covers the finished ground: the biomes of woods and fields, crops, and road surfaces."""

from collections.abc import Sequence

import numpy as np

from compiler.bars import Bars
from compiler.blobs import Blob
from compiler.fields import Parcels, Patchwork
from compiler.points import Indexes
from compiler.surface import Cover, Surface
from compiler.traits import WOOD_KINDS, is_bare, is_park, number, radius_of, seed_of
from planner.climate import BIOME_CODES
from planner.noise import Floats, noise, ramp
from world_record.features import WorldObject

VERGE_M = 1.5
"""Crops stop this far from a road, and twice as far from water."""
CLEARINGS_FROM_M = 70
"""The radius from which a forest has clearings."""
PARK_COVER = 0.4
CLEARED_M = 28
"""The farthest from a settlement's rim that its people have felled the woods."""
BANK_TREES_M = 14
LEAST_TREE_COVER = 0.004
FARMLAND, GRASSLAND = BIOME_CODES["farmland"], BIOME_CODES["grassland"]
WOODED_BIOMES = [BIOME_CODES[biome] for biome in ("forest", "jungle")]
WILD_WOODS = [BIOME_CODES[biome] for biome in ("jungle", "taiga", "savanna", "swamp")]


def cover_areas(ground: Surface, areas: Sequence[WorldObject]) -> None:
    """Lays each area over those of lower precedence, and gives each point to the one on top."""
    open_farmland = np.flatnonzero(ground.biome == FARMLAND)
    if open_farmland.size:
        _sow(ground, Patchwork.endless().parcels(ground.points, open_farmland))
    for index, area in enumerate(areas):
        if area.kind in WOOD_KINDS:
            taken = _plant(ground, area)
        elif area.kind == "field":
            taken = _sow(ground, Patchwork.of(area).parcels(ground.points))
        else:
            taken = _settle(ground, area)
        ground.area[taken] = index


def green_banks(ground: Surface) -> None:
    """Where trees grow at all, clumps of them line the water."""
    bank = np.flatnonzero((ground.shore_m < BANK_TREES_M) & (ground.tree_cover > LEAST_TREE_COVER))
    clumps = ramp(noise(0, ground.points.xs[bank], ground.points.ys[bank], 130, 2), 0, 0.3)
    lining = 0.6 * clumps * ramp(ground.shore_m[bank], BANK_TREES_M, BANK_TREES_M / 2)
    ground.tree_cover[bank] = np.maximum(ground.tree_cover[bank], lining)


def surface_roads(ground: Surface, roads: Bars) -> None:
    near = roads.near(ground.points, VERGE_M)
    _unsow(ground, near.points)
    ground.cover[near.points[(near.gap_m <= 0) & ~ground.wet[near.points]]] = Cover.ROAD


def _plant(ground: Surface, forest: WorldObject) -> Indexes:
    inside, radius_m = Blob.of(forest).near(ground.points), radius_of(forest)
    _unsow(ground, inside.points)
    # A wild wood only names the heart of what grew there.
    stays = np.isin(ground.biome[inside.points], WILD_WOODS if forest.attributes.get("wild") is True else [])
    ground.biome[inside.points[~stays]] = GRASSLAND if is_park(forest) else BIOME_CODES["forest"]
    canopy: Floats = 0.55 + 0.45 * ramp(inside.gap_m, 0, -min(16, radius_m / 5))
    if radius_m >= CLEARINGS_FROM_M:
        xs, ys = ground.points.xs[inside.points] - forest.at[0], ground.points.ys[inside.points] - forest.at[1]
        canopy *= ramp(noise(seed_of(forest), xs, ys, 95, 2), 0.44, 0.32)
    density = 0 if is_bare(forest) else number(forest, "density", PARK_COVER if is_park(forest) else 1, 0, 1)
    ground.tree_cover[inside.points] = canopy * density
    return inside.points


def _sow(ground: Surface, parcels: Parcels) -> Indexes:
    ground.biome[parcels.points] = FARMLAND
    ground.tree_cover[parcels.points] = 0
    _unsow(ground, parcels.points)
    crop = parcels.points[parcels.inset_m > 0]
    free = (ground.cover[crop] == Cover.NATURAL) & (ground.shore_m[crop] > 2 * VERGE_M) & ~ground.wet[crop]
    ground.cover[crop[free]] = Cover.CROP
    return parcels.points


def _unsow(ground: Surface, points: Indexes) -> None:
    ground.cover[points[ground.cover[points] == Cover.CROP]] = Cover.NATURAL


def _settle(ground: Surface, settlement: WorldObject) -> Indexes:
    """A settlement stands on open ground: it clears the woods and fields that were there."""
    near = Blob(settlement.at, radius_of(settlement), seed=0, wander=0).near(ground.points, CLEARED_M)
    xs, ys = ground.points.xs[near.points] - settlement.at[0], ground.points.ys[near.points] - settlement.at[1]
    beyond_m = near.gap_m - 0.75 * CLEARED_M * ramp(noise(seed_of(settlement), xs, ys, 55, 2), -0.4, 0.4)
    ground.tree_cover[near.points] *= ramp(beyond_m, 0, 0.25 * CLEARED_M)
    felled, inside = near.points[beyond_m <= 0], near.points[near.gap_m <= 0]
    _unsow(ground, inside)
    ground.biome[felled[np.isin(ground.biome[felled], WOODED_BIOMES)]] = GRASSLAND
    ground.biome[inside[ground.biome[inside] == FARMLAND]] = GRASSLAND
    return inside
