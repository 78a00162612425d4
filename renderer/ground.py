"""The ground of a map, pixel by pixel: biomes, fields, roads, hill shading and water."""

from collections import defaultdict

import numpy as np
from PIL import Image
from scipy import ndimage

from compiler.bars import Bars
from compiler.fields import Parcels, Patchwork
from compiler.points import Indexes, Points, rows_of
from compiler.surface import NO_AREA, Cover
from compiler.terrain import Terrain
from compiler.waters import BANK_M, Lake
from planner.climate import BIOME_CODES, BIOMES
from planner.noise import Floats, Mask, noise, ramp
from renderer import palette
from renderer.frame import SUN, Frame
from renderer.palette import Color, Colors
from world_record.features import WorldObject

PADDING = 8
"""Pixels beyond the frame, so that blurs and slopes are right up to its edge."""
BIOME_BLEND_M = 2.5
FINEST_SHADING_M = 0.8
FURROW_M = 1.7
THINNEST_RIVER, THINNEST_ROAD = 1.3, 1.4
"""In pixels: both stay in sight however wide the map."""
GRAIN_SEED = 7
LUSHNESS = np.array([{"snow": 0, "desert": 0.15, "beach": 0.15, "rock": 0.3}.get(biome, 1) for biome in BIOMES])
CROP_COLORS = palette.table(*palette.CROPS.values())


def paint_ground(terrain: Terrain, frame: Frame, *, canopy: bool) -> Image.Image:
    """With `canopy`, woods are painted as a mass, for a map too wide to draw each tree."""
    painter = _Painter(terrain, frame.padded(PADDING))
    painter.biomes()
    painter.fields()
    painter.bare_ground()
    painter.woods(canopy)
    painter.roads()
    painter.hill_shade()
    painter.water()
    rows = painter.colors.reshape(painter.size, painter.size, 3)[::-1]
    return Image.fromarray(np.clip(rows[PADDING:-PADDING, PADDING:-PADDING], 0, 255).astype(np.uint8))


class _Painter:
    def __init__(self, terrain: Terrain, frame: Frame) -> None:
        self.terrain, self.size, self.pixel_m = terrain, frame.size, frame.pixel_m
        self.points = frame.points()
        self.ground = terrain.sample(self.points)
        self.colors: Colors = palette.GROUND[self.ground.biome]
        self.grain = self._noise(max(3.5 * self.pixel_m, 0.4), 2, 0.8 if self.pixel_m > 0.1 else 0.3)
        self.slopes = self._land_slopes(frame)

    def biomes(self) -> None:
        grid = self.colors.reshape(self.size, self.size, 3)
        blend = min(max(BIOME_BLEND_M / self.pixel_m, 1.2), PADDING)
        self.colors = ndimage.gaussian_filter(grid, (blend, blend, 0), truncate=2.5).reshape(-1, 3)
        # Dry ground and broad patches of it lean to yellow, and wet ground to a deeper green.
        patches = self._noise(max(46, 22 * self.pixel_m), 4, 0.6)
        dryness = (0.9 * (0.53 - self.ground.moisture) + 0.55 * patches) * LUSHNESS[self.ground.biome]
        self.colors += np.clip(dryness, -0.45, 0.45)[:, None].astype(np.float32) * palette.PARCHED
        self._dunes_and_bogs()
        self._light(1 + 0.045 * self.grain + 0.04 * self._noise(max(3.5, 8 * self.pixel_m), 2, 0.6))

    def fields(self) -> None:
        farmland = self.ground.biome == BIOME_CODES["farmland"]
        self._parcels(Patchwork.endless().parcels(self.points, np.flatnonzero(farmland)), NO_AREA, None)
        for index, area in enumerate(self.terrain.areas):
            if area.kind == "field":
                self._parcels(Patchwork.of(area).parcels(self.points), index, area)

    def bare_ground(self) -> None:
        cover = self.ground.cover
        self._mix_all(palette.CLIFF, 0.85 * ramp(np.hypot(*self.slopes) + 0.2 * self.grain, 0.62, 1.15))
        self._mix_all(palette.EARTH, self._blurred(cover == Cover.EARTH, 0.3))
        self._mix_all(palette.YARD, 0.75 * self._blurred(cover == Cover.FLOOR, 0.9))

    def woods(self, canopy: bool) -> None:
        cover = self._blurred(self.ground.tree_cover * (self.ground.shore_m > 0), 0.7 if canopy else 3)
        foliage = palette.CANOPY[self.ground.biome]
        if not canopy:
            self._mix_all(foliage, 0.5 * cover)
            return
        crowns = self._noise(max(11, 2.6 * self.pixel_m), 2, 0.6)
        closed = ramp(cover + 0.42 * crowns * ramp(cover, 0, 0.08), 0.16, 0.5)
        self._mix_all(foliage * (1 + 0.26 * crowns[:, None]), 0.86 * closed)
        self._light(1 - 0.42 * np.tensordot(SUN, self._slopes(closed, 1), 1))

    def roads(self) -> None:
        by_surface: defaultdict[tuple[Color, bool], list[WorldObject]] = defaultdict(list)
        for road in self.terrain.roads:
            by_surface[palette.color_of(road), road.attributes.get("material") in ("cobblestone", "stone")].append(road)
        least_half_m, verge_m = THINNEST_ROAD * self.pixel_m / 2, max(0.55, 0.7 * self.pixel_m)
        nears = {
            surface: Bars.of_lines(roads, least_half_m).near(self.points, verge_m + self.pixel_m)
            for surface, roads in sorted(by_surface.items(), key=lambda entry: entry[0][1])
        }
        casing, glare = (np.interp(self.pixel_m, [0.5, 6], ends) for ends in ([0.42, 0.7], [1.04, 1.2]))
        for (color, _), near in nears.items():
            self._mix(near.points, np.float32(0.58) * np.array(color), casing * self._inside(near.gap_m - verge_m))
        for (color, paved), near in nears.items():
            grain = self.grain[near.points]
            ruts = np.exp(-(((near.gap_m / near.half_m + 0.55) / 0.16) ** 2)) * (self.pixel_m < 0.4)
            joints = np.exp(-((grain / 0.07) ** 2)) * (self.pixel_m < 0.1)
            light = glare + (0.12 * grain - 0.16 * joints if paved else 0.08 * grain - 0.06 * ruts)
            self._mix(near.points, np.outer(light, color), self._inside(near.gap_m + 0.3 * grain * (not paved)))

    def hill_shade(self) -> None:
        """Relief is heightened as the map widens, or the gentle land between mountains would look flat."""
        east, north = self.slopes * np.interp(self.pixel_m, [0.2, 1, 4, 30, 200], [1.3, 2.2, 2.9, 3.3, 6])
        sunlight = (1 - SUN[0] * east - SUN[1] * north) / np.sqrt(1 + east**2 + north**2)
        glow = np.where(self.ground.biome == BIOME_CODES["snow"], 0.55, 1)  # snow is bright even in the shade
        shade = (glow * np.tanh(0.9 * (sunlight - 1)))[:, None].astype(np.float32)
        warm, cool = np.array([0.58, 0.47, 0.5], np.float32), np.array([0.56, 0.50, 0.36], np.float32)
        self.colors *= 1 + shade * np.where(shade > 0, warm, cool)

    def water(self) -> None:
        ground = self.ground
        depth_m, coast_m = self._without_channels()
        shore_m, tints = self._shores(coast_m)
        self._mix_all(palette.SHORE, 0.6 * ramp(shore_m + 1.2 * self.grain, 2.0, 0.2) * (self.pixel_m < 3))
        near = np.flatnonzero(shore_m < self.pixel_m)
        # A river thinner than a pixel falls between the samples of its depth.
        depth_m = np.maximum(depth_m[near], min(0.3 * self.pixel_m, 2.2) * (ground.level_m[near] != 0))
        colors = palette.SHALLOWS + (palette.MID_WATER - palette.SHALLOWS) * (1 - np.exp(-depth_m / 1.7))[:, None]
        colors += (palette.DEEPS - palette.MID_WATER) * (1 - np.exp(-depth_m / 17))[:, None]
        ripples = noise(GRAIN_SEED, self.points.xs[near], 2.6 * self.points.ys[near], max(3, 9 * self.pixel_m), 2)
        self._mix(near, colors * (1 + 0.035 * ripples)[:, None], self._inside(shore_m[near]))
        for points, color in tints:
            self._mix(points, np.array(color), 0.8 * self._inside(shore_m[points]))
        foam = np.exp(-(((shore_m[near] + 0.35) / max(0.22, 0.5 * self.pixel_m)) ** 2))
        self._mix(near, palette.FOAM, 0.4 * foam * min(1, 0.7 / self.pixel_m))

    def _shores(self, height_m: Floats) -> tuple[Floats, list[tuple[Indexes, Color]]]:
        """The distance to the edge of any water, below 0 in it; and the waters that have a colour of their own."""
        ground = self.ground
        seaward = np.maximum(np.hypot(*self._slopes(height_m, self.pixel_m)), 0.01)
        shore_m = np.where((height_m < 0) & ~ground.wet, np.inf, height_m / seaward)
        shore_m[(ground.cover == Cover.EARTH) | (height_m > seaward * self.pixel_m + 0.3)] = np.inf
        tints = []
        for water in self.terrain.waters:
            if isinstance(water, Lake):
                points, gap_m, _ = water.blob.near(self.points, 2 + self.pixel_m)
            else:
                points, gap_m, half_m, _ = water.bars.near(self.points, 2 + 2 * self.pixel_m)
                gap_m = gap_m - np.maximum(THINNEST_RIVER * self.pixel_m / 2 - 0.6 * half_m, 0) * (self.pixel_m > 2)
            shore_m[points] = np.minimum(shore_m[points], gap_m)
            tints += [(points[gap_m < self.pixel_m], palette.rgb(water.color))] if water.color else []
        return shore_m, tints

    def _parcels(self, parcels: Parcels, area: int, field: WorldObject | None) -> None:
        parcels = rows_of(parcels, self.ground.area[parcels.points] == area)
        given = field.attributes if field else {}
        colors = CROP_COLORS[(parcels.lot * len(CROP_COLORS)).astype(np.int64)]
        if crop := palette.CROPS.get(str(given.get("crop"))):
            colors[(parcels.lot * 97 % 1 < 0.4) | (len(set(parcels.lot[::50])) == 1)] = palette.rgb(crop)
        if color := given.get("color"):
            colors[:] = palette.rgb(color)
        furrow_m = FURROW_M * max(1, np.ceil(3.2 * self.pixel_m / FURROW_M))
        furrows = np.sin(parcels.across_m * (2 * np.pi / furrow_m)) * 0.075 * min(1, 2.2 * FURROW_M / furrow_m)
        light = 0.95 + 0.1 * (parcels.lot * 31 % 1) + furrows + 0.05 * self.grain[parcels.points]
        sown = self.ground.cover[parcels.points] == Cover.CROP
        hedged = self._inside(parcels.inset_m + 0.3 + 0.8 * self.grain[parcels.points]) * ramp(
            parcels.inset_m, -1.4, -0.8
        )
        self._mix(parcels.points, palette.HEDGE, 0.6 * hedged)
        self._mix(parcels.points, colors * light[:, None], self._inside(0.5 * self.pixel_m - parcels.inset_m) * sown)

    def _dunes_and_bogs(self) -> None:
        sand, bog = (np.flatnonzero(self.ground.biome == BIOME_CODES[biome]) for biome in ("desert", "swamp"))
        xs, ys, scale_m = self.points.xs, self.points.ys, max(26, 7 * self.pixel_m)
        drift = 2.2 * noise(GRAIN_SEED, xs[sand], ys[sand], 4 * scale_m, 2)
        dunes = ((xs[sand] - 0.5 * ys[sand]) / scale_m + drift) % 1
        self.colors[sand] *= (
            1 + 0.05 * ramp(np.abs(drift), 0.1, 0.7) * (ramp(dunes, 0, 0.8) - ramp(dunes, 0.8, 1) - 0.6)
        )[:, None]
        self._mix(bog, palette.BOG, 0.55 * ramp(noise(GRAIN_SEED, xs[bog], ys[bog], scale_m / 2, 3), 0.08, 0.2))

    def _without_channels(self) -> tuple[Floats, Floats]:
        """Depths and heights. A river's channel runs on under a sea or a lake, where it would show as a tongue."""
        ground = self.ground
        depth_m, height_m = np.maximum(ground.level_m - ground.height_m, 0), ground.height_m.copy()
        mouths = np.flatnonzero((ground.level_m == 0) & (ground.shore_m < 0))
        bed_m = self.terrain.bedrock(Points(self.points.xs[mouths], self.points.ys[mouths], self.pixel_m)).height_m
        depth_m[mouths] += (np.maximum(-bed_m, 0.25) - depth_m[mouths]) * ramp(bed_m, 1.3, 0.1)
        height_m[mouths] = np.where(bed_m < 0, bed_m, 0)
        for lake in (water for water in self.terrain.waters if isinstance(water, Lake)):
            near = lake.reach(self.points)
            own_m = np.maximum(near.depth_m, 0.5)
            depth_m[near.points] -= np.maximum(depth_m[near.points] - own_m, 0) * ramp(near.gap_m, BANK_M, 0)
        return depth_m, height_m

    def _land_slopes(self, frame: Frame) -> Floats:
        """A close view is shaded from a grid no finer than a tile's, and so shows no detail that the tiles lack."""
        size = round(frame.span_m / FINEST_SHADING_M)
        if size >= self.size:
            return self._slopes(np.maximum(self.ground.height_m, self.ground.level_m), self.pixel_m)
        coarse = frame.resized(max(size, 2)).padded(4)
        ground = self.terrain.sample(coarse.points())
        heights = ndimage.gaussian_filter(np.maximum(ground.height_m, ground.level_m).reshape(coarse.size, -1), 0.9)
        inner, size_px = (4, 4, coarse.size - 4, coarse.size - 4), (self.size, self.size)
        slopes = (Image.fromarray(slope.astype(np.float32)) for slope in np.gradient(heights, coarse.pixel_m)[::-1])
        return np.array([slope.resize(size_px, Image.Resampling.BICUBIC, inner) for slope in slopes]).reshape(2, -1)

    def _noise(self, wavelength_m: float, octaves: int, gain: float) -> Floats:
        return noise(GRAIN_SEED, self.points.xs, self.points.ys, wavelength_m, octaves, gain)

    def _slopes(self, heights: Floats, spacing: float) -> Floats:
        """The rise to the east and to the north, as two rows."""
        return np.reshape(np.gradient(heights.reshape(self.size, self.size), spacing)[::-1], (2, -1))

    def _blurred(self, values: Floats | Mask, radius_m: float) -> Floats:
        grid, sigma = (
            values.reshape(self.size, self.size).astype(float),
            min(max(radius_m / self.pixel_m, 0.6), PADDING),
        )
        return np.asarray(ndimage.gaussian_filter(grid, sigma, truncate=2.5) if grid.any() else grid).ravel()

    def _inside(self, gap_m: Floats) -> Floats:
        """How much of a pixel lies inside an edge that is this far from its middle."""
        return np.clip(0.5 - gap_m / self.pixel_m, 0, 1)

    def _mix(self, points: Indexes, colors: Colors | Floats, share: Floats) -> None:
        self.colors[points] += (colors - self.colors[points]) * share[:, None]

    def _mix_all(self, colors: Colors | Floats, share: Floats) -> None:
        points = np.flatnonzero(share > 0.004)
        self._mix(points, colors[points] if colors.ndim == 2 else colors, share[points])

    def _light(self, light: Floats) -> None:
        self.colors *= light[:, None].astype(np.float32)
