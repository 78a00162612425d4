"""The ground, what covers it, its water and the shadows on it; and then the parts that stand there."""

import math

import numpy as np

from planner.kernels import kernel
from planner.noise import Floats
from renderer import palette
from renderer.frame import SUN
from renderer.ground import FURROW_M
from renderer.reference.textures import CLUMPS, FOLIAGE, GRASS, GRIT, STONES, SWELL, WAVE
from renderer.stage import parts as part
from renderer.stage.scenery import CROP_GAP, FURROW, PAVED, ROAD_GAP, ROAD_HALF
from renderer.stage.sheet import Grid, clamp, coverage, within
from renderer.stage.terrain import LUSH, ROCKY, SHORE_GAP, SLOPE_X, SLOPE_Y, WATER_COLOR, Singles

SUN_X, SUN_Y = SUN.tolist()
SHADOW, SHORE, FOAM = (tuple(map(float, color)) for color in (palette.SHADOW, palette.SHORE, palette.FOAM))
SHADOW_OPACITY = 0.36
RELIEF_GAIN = 1.7
SUNLIT = (26.0, 14.0, -8.0)
"""What light adds to leaves, besides brightness."""

Tone = tuple[float, ...]
"""Red, green and blue."""


@kernel
def blend(pixel: Floats, color: Tone, light: float, share: float) -> None:
    for channel in range(3):
        pixel[channel] += (color[channel] * light - pixel[channel]) * share


@kernel
def paint_land(terrain: Singles, cover: Floats, shadows: Floats, grain: Singles, pixel_m: float, tide: float) -> Floats:
    """`tide` is the phase of the ripples."""
    image = np.zeros((terrain.shape[0], terrain.shape[1], 3))
    wave, swell, softness_m = math.cos(tide), math.sin(tide), max(0.3, 1.6 * pixel_m)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            pixel, here, texel = image[row, column], terrain[row, column], grain[row, column]
            _paint_ground(pixel, here, cover[row, column], texel, pixel_m)
            shore_m = here[SHORE_GAP] + 0.07 * texel[GRIT]
            if shore_m < 1.6:
                blend(pixel, SHORE, 1 + 0.06 * texel[GRIT], 0.7 * clamp((1.6 - shore_m) / 1.1, 0.0, 1.0))
                ripple = wave * texel[WAVE] + swell * texel[SWELL]
                water = (float(here[WATER_COLOR]), float(here[WATER_COLOR + 1]), float(here[WATER_COLOR + 2]))
                blend(
                    pixel, water, 1 + 0.055 * ripple, coverage(shore_m / pixel_m) * clamp(0.7 - 0.3 * shore_m, 0.0, 1.0)
                )
                surf = (shore_m + 0.25 + 0.08 * ripple) / max(0.16, 0.7 * pixel_m)
                blend(pixel, FOAM, 1.0, 0.45 * math.exp(-surf * surf))
            shade_m = shadows[row, column, 0] - shadows[row, column, 1] * texel[CLUMPS]
            blend(pixel, SHADOW, 1.0, SHADOW_OPACITY * coverage(shade_m / softness_m))
    return image


@kernel
def _paint_ground(pixel: Floats, here: Singles, cover: Floats, texel: Singles, pixel_m: float) -> None:
    rough = 0.085 * here[LUSH] * texel[GRASS] + 0.065 * (1 - here[LUSH]) * texel[GRIT]
    blend(pixel, (float(here[0]), float(here[1]), float(here[2])), 1 + rough + 0.13 * here[ROCKY] * texel[STONES], 1.0)
    color = (cover[0], cover[1], cover[2])
    if cover[CROP_GAP] < 1:
        furrows = 0.13 * part.sharpness(FURROW_M, pixel_m) * math.sin(cover[FURROW])
        blend(
            pixel, color, 1 + furrows + 0.07 * texel[GRASS], coverage((cover[CROP_GAP] + 0.1 * texel[GRASS]) / pixel_m)
        )
    road_m = cover[ROAD_GAP]
    if road_m < 1:
        paved, rut = cover[PAVED], (road_m / cover[ROAD_HALF] + 0.55) / 0.2
        blend(pixel, SHADOW, 1.0, 0.16 * clamp(1 - road_m / max(0.5, pixel_m), 0.0, 1.0))
        light = 0.15 * texel[STONES] if paved else 0.07 * texel[GRIT] - 0.06 * math.exp(-rut * rut)
        blend(pixel, color, 1.03 + light, coverage((road_m + 0.14 * (1 - paved) * texel[GRASS]) / pixel_m))
    east, north = RELIEF_GAIN * here[SLOPE_X], RELIEF_GAIN * here[SLOPE_Y]
    sunlight = (1 - SUN_X * east - SUN_Y * north) / math.sqrt(1 + east * east + north * north)
    for channel in range(3):
        pixel[channel] *= 1 + 0.5 * math.tanh(0.9 * (sunlight - 1))


@kernel
def paint_parts(image: Floats, parts: Floats, grid: Grid, grain: Singles) -> None:
    pixel_m = grid.step_m
    halo_m = max(part.HALO_M, pixel_m)
    for row_of_part in parts:
        fray_m = part.fray_m(row_of_part)
        reach_x, reach_y = part.reaches(row_of_part, 2 * fray_m + halo_m + pixel_m)
        west, east, south, north = within(grid, row_of_part[part.X], row_of_part[part.Y], reach_x, reach_y)
        for row in range(south, north):
            for column in range(west, east):
                x, y = grid.x + column * pixel_m, grid.y + row * pixel_m
                if part.gap_to(row_of_part, x, y, pixel_m) < 2 * fray_m + halo_m:
                    spot = part.spot_on(row_of_part, x, y, pixel_m)
                    _paint_spot(image[row, column], row_of_part, spot, grain[row, column], pixel_m)


@kernel
def _paint_spot(pixel: Floats, row: Floats, spot: part.Spot, texel: Singles, pixel_m: float) -> None:
    (courses, ribs), leaves, fray_m = part.pattern_depths(row, spot, pixel_m), row[part.LEAVES], part.fray_m(row)
    rib = ribs * math.cos(spot.rib) if ribs else 0.0
    gap = spot.gap - fray_m * (leaves * texel[CLUMPS] + (5 * rib if row[part.POINTS] else 0.0))
    blend(pixel, SHADOW, 1.0, 0.22 * clamp(1 - gap / max(part.HALO_M, pixel_m), 0.0, 1.0))
    if gap > 0.5 * pixel_m:
        return
    light = 1 + 0.23 * (spot.tilt_x * SUN_X + spot.tilt_y * SUN_Y) + rib + 0.17 * leaves * texel[FOLIAGE]
    light += 0.15 * row[part.MASONRY] * texel[STONES] + 0.035 * (1 - leaves) * texel[GRIT]
    light += courses * (math.sin(spot.course) + 0.35 * math.sin(2 * spot.course)) if courses else 0.0
    if int(row[part.RELIEF]) == part.Relief.DOMED:
        light += 0.1 - 0.14 * (spot.tilt_x**2 + spot.tilt_y**2)
    line_m = max(0.13, pixel_m)
    light += 0.18 * min(0.13 / pixel_m, 1.0) * clamp(1.2 - spot.crease / line_m, 0.0, 1.0)
    bevel = clamp(1.3 + gap / line_m, 0.0, 1.0) * min(0.2 / pixel_m, 1.0)
    light += bevel * (0.14 * (spot.out_x * SUN_X + spot.out_y * SUN_Y) - 0.16)
    glow = leaves * (light - 1)
    color = (row[part.RED] + glow * SUNLIT[0], row[part.GREEN] + glow * SUNLIT[1], row[part.BLUE] + glow * SUNLIT[2])
    blend(pixel, color, light, coverage(gap / pixel_m))
