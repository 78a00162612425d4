"""The triangles of the ground, and of the water that lies on it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import shapely
from PIL import Image, ImageDraw

from compiler.bars import HALF0, X0, X1, Y0, Y1
from compiler.surface import Cover
from compiler.waters import Lake, Water
from planner.chance import derive
from planner.noise import Floats, ramp, white
from renderer.meshes.faces import Bytes, Faces, clipped, normals_of
from renderer.meshes.land.draping import draped
from renderer.meshes.land.facets import facets
from renderer.meshes.land.patch import Patch
from renderer.meshes.land.tints import crags, ground_colors, water_colors, water_dyes
from renderer.palette import Color, rgb

OPEN_M, ROAD_M = 0.15, 0.07
"""How far a near facet may miss the ground, in the open and under roads."""
FAR_SHARE = 0.09
"""The same for a far one, as a share of the grid's pitch."""
SHADES = 20
"""How far it may miss the ground's colour, of 255."""
FACET_LIGHT, CRAG_LIGHT = 0.045, 0.12
CRAG_TEXELS = 4
LIFT_M = 0.05
FOAM_M, FOAM = 0.45, (240, 250, 248, 170)
BROOK_SHARE = 0.14
"""A planned river narrower than this share of the pitch is left out."""
SKIRT, HAIRLINE_M = 3, 0.03
INLAND_DEPTH_M = 3.5
"""From afar, all rivers and lakes have the colour of this depth."""
DEPTH = 3


@dataclass(frozen=True)
class Terrain:
    patch: Patch
    triangles: Floats
    """[face, corner, channel]: local x and y, the height, and the water's depth."""
    colors: Floats

    @classmethod
    def of(cls, patch: Patch) -> Self:
        colors, depths_m = ground_colors(patch), patch.depths_m
        # The waterline is followed closely, and the bed below it only roughly.
        values = np.dstack([patch.heights_m, colors, depths_m.clip(-0.3, 0.3)])
        tolerance = np.full(values.shape, float(SHADES))
        is_road = patch.grid(patch.ground.cover == Cover.ROAD)
        usual_m = np.where(is_road, ROAD_M, OPEN_M) if patch.is_near else FAR_SHARE * patch.pitch_m
        tolerance[..., 0] = usual_m * (1 + 2 * ramp(patch.steepness, 0.4, 1.5) + 4 * ramp(depths_m, 0.1, 1))
        tolerance[..., 1:4] *= (1 + 2 * (depths_m[..., None] > 0)) * (1 if patch.is_near else 1.3)
        tolerance[..., 4] = 0.3 if patch.is_near else 0.4
        values, tolerance = (np.ascontiguousarray(patch.inner(grid)) for grid in (values, tolerance))
        points, triangles = facets(values, tolerance, seed=derive(0, *patch.box) >> 1)
        places = patch.pitch_m * points.astype(np.float64)
        corners = np.column_stack([places, patch.nearest(patch.heights_m, places), patch.nearest(depths_m, places)])
        south_first = np.argsort(points[triangles, 1].min(axis=1), kind="stable")
        return cls(patch, corners[triangles[south_first]], colors)

    def ground(self, *, skirt: bool) -> Faces:
        """Each facet leans to one colour, and is a little lighter or darker than the next. A steep one is rock."""
        patch, corners = self.patch, self.triangles[..., :3]
        middles = corners.mean(axis=1)
        colors = 0.45 * patch.nearest(self.colors, corners) + 0.55 * patch.nearest(self.colors, middles)[:, None]
        rock, normals = crags(patch), normals_of(corners)
        under = patch.nearest(rock, middles)
        is_bare = np.hypot(normals[:, 0], normals[:, 1]) > under[:, 3] * normals[:, 2]
        colors[is_bare] = under[is_bare, None, :3]
        light = np.where(is_bare, CRAG_LIGHT, FACET_LIGHT) * (white(0, *(3 * middles[:, :2]).astype(np.int64).T) - 0.5)
        rgba = np.concatenate([colors * (1 + light[:, None, None]), np.full((len(colors), 3, 1), 255)], axis=2)
        faces = Faces(corners, _bytes(rgba), lambda: self._picture(corners[is_bare], _bytes(rgba[is_bare, 0, :3])))
        return Faces.joined([faces, self._skirt(faces, SKIRT)]) if skirt else faces

    def water(self) -> Faces:
        patch = self.patch
        wet = self.triangles[(self.triangles[..., DEPTH] > 0).any(axis=1)]
        inland = [] if patch.is_near else [self._far_water(water) for water in patch.scene.terrain.waters]
        if not len(wet):
            return Faces.joined(inland)
        dyes, surface = water_dyes(patch), clipped(wet, wet[..., DEPTH])
        surface[..., 2] += surface[..., DEPTH]
        colors = _dyed(water_colors(surface[..., DEPTH]), patch.nearest(dyes, surface))
        shown_m = patch.depths_m if patch.is_near else np.where(patch.depths_m > 0, patch.depths_m, INLAND_DEPTH_M)
        faces = Faces(surface[..., :3], _bytes(colors), lambda: _bytes(patch.inner(_dyed(water_colors(shown_m), dyes))))
        return Faces.joined([faces, *inland])

    def foam(self) -> Faces:
        """A pale line where the water meets the land."""
        depths_m = self.triangles[..., DEPTH]
        shore = self.triangles[(depths_m.max(axis=1) > 0) & (depths_m.min(axis=1) <= 0) & self.patch.is_near]
        normals = normals_of(shore[..., [0, 1, DEPTH]])
        shelving = np.hypot(normals[:, 0], normals[:, 1]) / np.maximum(normals[:, 2], 1e-9)
        strip = clipped(shore, FOAM_M * shelving[:, None] - shore[..., DEPTH])
        strip = clipped(strip, strip[..., DEPTH])
        strip[..., 2] += strip[..., DEPTH] + LIFT_M / 2
        return Faces(strip[..., :3], np.broadcast_to(np.array(FOAM, np.uint8), (len(strip), 3, 4)))

    def decal(self, shape: Any, color: Color, lift: float = 1) -> Faces:
        """A local shapely polygon laid on the dry ground. From afar, one with more `lift` covers one with less."""
        pieces = draped(shape, self.triangles)
        pieces = clipped(pieces, -pieces[..., DEPTH])[..., :3]
        pieces[..., 2] += LIFT_M * lift * self.patch.pitch_m
        return Faces.colored(pieces, color)

    def _picture(self, bare: Floats, bare_colors: Bytes) -> Bytes:
        """The ground from above. With bare facets on it, it is finer, to keep their edges."""
        soil = _bytes(self.patch.inner(self.colors))
        if not len(bare):
            return soil
        side, edge = CRAG_TEXELS * self.patch.cells + 1, 0.5 - 0.5 / CRAG_TEXELS
        window = (edge, edge, len(soil) - edge, len(soil) - edge)
        picture = Image.fromarray(soil).resize((side, side), Image.Resampling.BILINEAR, window)
        pen, outlines = ImageDraw.Draw(picture), bare[..., :2].reshape(-1, 6) * CRAG_TEXELS / self.patch.pitch_m
        for outline, color in zip(outlines.tolist(), bare_colors.tolist(), strict=True):
            pen.polygon(outline, tuple(color))
        return np.asarray(picture)

    def _far_water(self, water: Water) -> Faces:
        patch = self.patch
        if isinstance(water, Lake):
            shape = shapely.polygons(water.blob.outline()[::2] - patch.origin)
        else:
            bars = water.bars.touching(patch.scene.box).table
            bars = bars[water.is_drawn | (2 * bars[:, HALF0] >= BROOK_SHARE * patch.pitch_m)]
            half_m = max(bars[:, HALF0].mean(), 0.1 * patch.pitch_m) if len(bars) else 0
            legs = shapely.multilinestrings(bars[:, [X0, Y0, X1, Y1]].reshape(-1, 2, 2) - patch.origin)
            shape = shapely.buffer(shapely.simplify(shapely.line_merge(legs), patch.pitch_m / 10), half_m, quad_segs=2)
        red, green, blue, _ = map(round, water_colors(np.array(INLAND_DEPTH_M)))
        faces = self.decal(shape, rgb(water.color) if water.color else (red, green, blue), 1.5)
        return Faces.joined([faces, self._skirt(faces, 2 * LIFT_M)])

    def _skirt(self, faces: Faces, drop: float) -> Faces:
        """It hangs `drop` times the pitch, from just under the edge so that it never shows along a closed seam."""
        patch, starts = self.patch, faces.corners.round(6)
        ends = np.roll(starts, -1, axis=1)
        on_edge = ((starts == ends) & (starts % patch.side_m == 0))[..., :2].any(axis=2)
        top, hem = np.outer((HAIRLINE_M, drop * patch.pitch_m), (0, 0, 1))
        starts, ends = starts[on_edge], ends[on_edge]
        halves = (starts - top, starts - hem, ends - top), (ends - top, starts - hem, ends - hem)
        corners = np.concatenate([np.stack(half, axis=1) for half in halves])
        return Faces.colored(corners, np.tile(faces.colors[on_edge][:, :3], (2, 1)))


def _dyed(colors: Floats, dyes: Floats) -> Floats:
    colors[..., :3] += (dyes[..., :3] - colors[..., :3]) * dyes[..., 3:]
    return colors


def _bytes(colors: Floats) -> Bytes:
    return np.asarray(np.rint(colors.clip(0, 255)), np.uint8)
