"""Warmth and rain, and the biomes and woods that follow from them."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from planner.noise import Floats, ramp
from planner.relief import Nature
from world_record.catalogue import Biome

BIOMES: tuple[Biome, ...] = get_args(Biome)
BIOME_CODES = {biome: code for code, biome in enumerate(BIOMES)}

CLIMATES = {  # mean temperature in °C at sea level, and mean moisture
    "temperate": (14.5, 0.53),
    "cold": (3.5, 0.52),
    "hot": (26.0, 0.52),
    "dry": (21.0, 0.24),
    "wet": (16.0, 0.74),
}
COOLING_C_PER_M = 0.048
"""Far above the real figure, since these mountains are a few hundred metres high."""
SNOW_C, TUNDRA_C, TAIGA_C, HOT_C = -3.0, 0.5, 6.0, 20.0
DESERT_MOISTURE, FOREST_MOISTURE, SWAMP_MOISTURE = 0.24, 0.55, 0.73
JUNGLE_MOISTURE = 0.44
BEACH_M = 1.1
ROCK_LINE_M = 215

TREE_COVER: dict[Biome, tuple[float, float]] = {  # in the open, and in a wood
    "grassland": (0.015, 0.6),
    "forest": (0.04, 1.0),
    "desert": (0.005, 0.02),
    "swamp": (0.08, 0.45),
    "snow": (0.0, 0.03),
    "beach": (0.0, 0.02),
    "rock": (0.0, 0.04),
    "farmland": (0.0, 0.03),
    "savanna": (0.025, 0.18),
    "taiga": (0.05, 0.9),
    "tundra": (0.0, 0.08),
    "jungle": (0.25, 1.0),
}
_SPECIES: dict[Biome, str] = {
    "taiga": "spruce", "tundra": "pine", "snow": "spruce", "rock": "pine",
    "jungle": "palm", "desert": "palm", "savanna": "acacia", "swamp": "willow",
}  # fmt: skip
_TREE_COVER = np.array([TREE_COVER[biome] for biome in BIOMES])


@dataclass(frozen=True)
class Terrain:
    """The planned ground at some points, before any object shapes it. Where `height_m` is below 0 lies the sea."""

    height_m: Floats
    temperature_c: Floats
    moisture: Floats
    """From 0, arid, to 1, sodden."""
    biome: NDArray[np.uint8]
    """Indexes into BIOMES. Neighbouring biomes interleave in patches where they meet."""
    tree_cover: Floats
    """From 0 in the open to 1 in closed woods, with edges and clearings."""


def rainfall(nature: Nature, xs: Floats, ys: Floats) -> Floats:
    return CLIMATES[nature.brief.climate][1] + 0.5 * nature.field("rain", xs, ys, 9_000, 4, 0.5)


def temperature_c(nature: Nature, xs: Floats, ys: Floats, height_m: Floats) -> Floats:
    at_sea_level = CLIMATES[nature.brief.climate][0] + 13 * nature.field("warmth", xs, ys, 24_000, 2, 0.4)
    return at_sea_level - COOLING_C_PER_M * np.maximum(height_m, 0)


def natural_terrain(nature: Nature, xs: Floats, ys: Floats, height_m: Floats, lowness: Floats) -> Terrain:
    """`lowness` is 1 on a valley's floor and 0 on the uplands."""
    patches = nature.field("patches", xs, ys, 110, 3, 0.62)
    warmth_c = temperature_c(nature, xs, ys, height_m) + 1.0 * patches
    moisture = np.clip(rainfall(nature, xs, ys) + 0.07 * lowness + 0.035 * patches, 0, 1)
    # Woods take more of the land as the rain grows, and leave the valley floors to meadow.
    woods = nature.field("woods", xs, ys, 620, 3, 0.55) + 0.1 * patches - 0.3 * lowness
    woods += np.minimum(1.5 * (moisture - FOREST_MOISTURE), 0.16)
    hot = warmth_c > HOT_C
    rules: dict[Biome, NDArray[np.bool_]] = {  # the first that holds
        "snow": warmth_c < SNOW_C,
        "beach": height_m < BEACH_M * (1 + patches) * (1 - 0.6 * lowness),
        "rock": height_m > ROCK_LINE_M + 60 * patches,
        "tundra": warmth_c < TUNDRA_C,
        "taiga": warmth_c < TAIGA_C,
        "desert": moisture < (DESERT_MOISTURE + 0.05) * ramp(warmth_c, TAIGA_C, HOT_C),
        "swamp": (moisture > SWAMP_MOISTURE) & (lowness + patches > 0.8) & (height_m < 55 + 30 * patches),
        "jungle": hot & (woods > 0) & (moisture > JUNGLE_MOISTURE),
        "savanna": hot | (moisture < (DESERT_MOISTURE + 0.14) * ramp(warmth_c, TAIGA_C, HOT_C)),
        "forest": woods > 0,
    }
    codes = [BIOME_CODES[biome] for biome in rules]
    biome = np.select(list(rules.values()), codes, BIOME_CODES["grassland"]).astype(np.uint8)
    wooded = ramp(woods, -0.05, 0.06) * ramp(patches, -0.42, -0.28)
    return Terrain(height_m, warmth_c, moisture, biome, tree_cover(biome, wooded))


def tree_cover(biome: NDArray[np.uint8], wooded: Floats) -> Floats:
    in_the_open, in_a_wood = _TREE_COVER[biome, 0], _TREE_COVER[biome, 1]
    return np.asarray(in_the_open + (in_a_wood - in_the_open) * wooded)


def native_trees(biome_code: int) -> dict[str, str]:
    """The attributes of a wood in that biome: its species, unless it is mixed broadleaf."""
    biome = BIOMES[biome_code]
    return {"species": _SPECIES[biome]} if biome in _SPECIES else {}


def blank_terrain(height_m: Floats) -> Terrain:
    warmth_c, moisture = CLIMATES["temperate"]
    grassland = np.full(height_m.shape, BIOME_CODES["grassland"], np.uint8)
    bare = np.zeros_like(height_m)
    return Terrain(height_m, bare + warmth_c, bare + moisture, grassland, bare)
