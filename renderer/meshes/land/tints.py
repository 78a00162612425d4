"""The colours of the ground and of water."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from compiler.blobs import Blob
from compiler.surface import Cover
from planner.climate import BIOME_CODES, BIOMES
from planner.noise import Floats, noise, ramp
from renderer.meshes.land.patch import COARSEST_PLANNED, Patch
from renderer.palette import color_of, rgb, table
from world_record.catalogue import KINDS, Biome
from world_record.features import WorldObject
from world_record.reach import LANDFORM_KINDS
from world_record.team_kinds import BUILT_IN

SOILS: dict[Biome, str] = {
    "grassland": "#8dba5c", "forest": "#78a852", "desert": "#e6c88a", "swamp": "#6c9058", "snow": "#e9f0f7",
    "beach": "#ecdca6", "rock": "#a6a5a3", "farmland": "#93ba5c", "savanna": "#c5ba62", "taiga": "#769f66",
    "tundra": "#a5ae84", "jungle": "#5aa24a",
}  # fmt: skip
CANOPIES: dict[Biome, str] = {"taiga": "#386e52", "snow": "#4f7a68", "jungle": "#3f8a42", "savanna": "#8aa044"}
GROUND = table(*(SOILS[biome] for biome in BIOMES))
CANOPY = table(*(CANOPIES.get(biome, "#558c44") for biome in BIOMES))
CLIFF, SANDSTONE, EARTH, YARD, SAND, BED = table("#96959a", "#c79c6a", "#8f6c48", "#b3ac74", "#dccc98", "#8aa892")
PARCHED, STUBBLE = np.array([42, 12, 6]), table("#c2bd68")[0]
OCHRE, LICHEN = np.array([30, 10, -22]), table("#94a672")[0]
LUSHNESS = np.array([{"snow": 0, "desert": 0.15, "beach": 0.15, "rock": 0.3}.get(biome, 1) for biome in BIOMES])
BARE_FROM = np.array([{"snow": 0.9, "rock": 0.5, "tundra": 0.6}.get(biome, 0.85) for biome in BIOMES])
DEPTHS_M = (0, 0.8, 2.5, 8, 30)
WATERS = np.array(
    [(126, 208, 204, 140), (84, 184, 200, 200), (62, 156, 196, 235), (48, 128, 184, 255), (38, 102, 164, 255)]
)
GRAIN_SEED = 7


def ground_colors(patch: Patch) -> Floats:
    """A grid of sRGB, without the crags."""
    ground, pitch_m = patch.ground, patch.pitch_m
    xs, ys, depths_m = ground.points.xs, ground.points.ys, patch.depths_m.ravel()
    colors = GROUND[ground.biome].astype(float)
    dryness = (0.7 * (0.53 - ground.moisture) + 0.6 * noise(GRAIN_SEED, xs, ys, 90, 2)) * LUSHNESS[ground.biome]
    colors += np.clip(dryness, -0.4, 0.4)[:, None] * PARCHED
    _mix(colors, CANOPY[ground.biome], ground.tree_cover * (0.35, 0.5, 0.65, 0.8, 0.9, 0.9)[patch.level])
    stony = np.flatnonzero(ground.biome == BIOME_CODES["rock"])
    colors[stony] += (LICHEN - colors[stony]) * ramp(noise(GRAIN_SEED, xs[stony], ys[stony], 170, 2), -0.1, 0.3)[
        :, None
    ]
    if patch.level > COARSEST_PLANNED:
        _mix(colors, STUBBLE, 0.7 * (ground.cover == Cover.CROP))
    for area in filter(_is_painted, patch.scene.outline):
        inside = Blob.of(area).near(ground.points)
        colors[inside.points] += (color_of(area) - colors[inside.points]) * ramp(inside.outward, 1, 0.85)[:, None]
    _mix(colors, YARD, 0.55 * (ground.cover == Cover.FLOOR) * (ground.biome != BIOME_CODES["snow"]) * patch.is_near)
    if patch.is_near:
        _mix(colors, SAND, 0.8 * ramp(ground.shore_m, 2.2, 0.3) * (ground.biome != BIOME_CODES["snow"]))
    _mix(colors, SAND, 1.0 * (depths_m > 0))
    _mix(colors, BED, ramp(depths_m, 0.2, 4))
    blur = 1.1 if pitch_m == 1 else 0.5
    return np.asarray(ndimage.gaussian_filter(patch.grid(colors), (blur, blur, 0), radius=2)).clip(0, 255)


def crags(patch: Patch) -> Floats:
    """A grid of the colour of bare rock or dug earth, and fourthly the steepness from which it shows."""
    ground = patch.ground
    drift = noise(GRAIN_SEED, ground.points.xs, ground.points.ys, max(30, 4 * patch.pitch_m), 2)
    is_sandy = np.isin(ground.biome, [BIOME_CODES["desert"], BIOME_CODES["savanna"]])
    strata = 1 + 0.07 * np.sin(ground.height_m / (2 + patch.pitch_m) + 3 * drift)
    from_slope = (
        BARE_FROM[ground.biome]
        * (1 + np.where(ground.biome == BIOME_CODES["snow"], 1, 0.4) * drift)
        * (1 - 0.06 * patch.level)
    )
    from_slope *= 1 + ndimage.maximum_filter(patch.grid(ground.cover == Cover.FLOOR), 7 if patch.is_near else 1).ravel()
    is_soft = (ground.shore_m < 2) | (ground.cover != Cover.NATURAL)
    rock = np.column_stack([np.where(is_sandy[:, None], SANDSTONE, CLIFF), np.where(is_soft, np.inf, from_slope)])
    rock[ground.cover == Cover.EARTH] = *EARTH, -1
    rock[:, :3] += noise(GRAIN_SEED + 1, ground.points.xs, ground.points.ys, 260, 2)[:, None] * OCHRE
    rock[:, :3] *= strata[:, None]
    return patch.grid(rock)


def water_colors(depths_m: Floats) -> Floats:
    """sRGB and alpha, on one more axis."""
    return np.stack([np.interp(depths_m, DEPTHS_M, channel) for channel in WATERS.T], axis=-1)


def water_dyes(patch: Patch) -> Floats:
    """A grid of the colour of each water that has one of its own, and how much of it shows."""
    dyes = np.zeros((len(patch.ground.points), 4))
    for water in patch.scene.terrain.waters:
        if water.color:
            reach = water.reach(patch.ground.points)
            dyes[reach.points[reach.gap_m < 3]] = *rgb(water.color), 0.85
    return patch.grid(dyes)


def _is_painted(area: WorldObject) -> bool:
    if area.kind in LANDFORM_KINDS:
        return bool(area.attributes.get("color"))
    return area.kind not in BUILT_IN and area.family == "area" and KINDS[area.kind].look.shape == "ground"


def _mix(colors: Floats, others: NDArray[np.floating], share: NDArray[np.floating]) -> None:
    chosen = np.flatnonzero(share > 0.004)
    colors[chosen] += ((others[chosen] if others.ndim == 2 else others) - colors[chosen]) * share[chosen, None]
