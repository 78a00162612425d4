"""Fields: a bed of soil for each plot, and from nearby its rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from compiler.bars import Bars
from compiler.fields import SINGLE_PLOT_M, Patchwork, Plot
from compiler.outlines import oblongs
from compiler.points import Indexes
from compiler.surface import NO_AREA, Cover
from compiler.traits import radius_of
from planner.climate import BIOME_CODES
from planner.noise import Mask
from renderer.meshes.colors import mixed
from renderer.meshes.faces import Faces
from renderer.meshes.land.patch import COARSEST_PLANNED, MARGIN, Patch
from renderer.meshes.land.terrain import Terrain
from renderer.palette import Color, lit, rgb
from world_record.features import WorldObject

SOIL = rgb("#8d6a45")


class Crop(NamedTuple):
    color: str
    height_m: float
    fullness: float
    """The share of the ground that its rows cover."""
    between: Color = SOIL


CROPS = {
    "wheat": Crop("#e6c45a", 0.7, 0.8), "barley": Crop("#dccb7c", 0.6, 0.8), "oats": Crop("#b9c45e", 0.55, 0.8),
    "fallow": Crop("#a47e54", 0.25, 0.7), "cabbages": Crop("#6fae58", 0.45, 0.55), "flax": Crop("#a3b2c6", 0.5, 0.66),
    "hay": Crop("#c3c566", 0.35, 0.8), "corn": Crop("#d8b446", 1.2, 0.7), "vines": Crop("#5f9648", 1.2, 0.45),
    "pasture": Crop("#b4d068", 0.12, 0.8, rgb("#8cb850")),
}  # fmt: skip
ROTATION = ("wheat", "barley", "oats", "fallow", "cabbages", "wheat", "hay", "corn", "vines")
ROW_M, PIECE_M, VERGE_M = 2.0, 10, 1.5


class Sown(NamedTuple):
    field: WorldObject | None
    """None in open farmland."""
    bed: Faces
    rows: Faces


def sown(terrain: Terrain, roads: Any) -> Iterator[Sown]:
    patch, ground = terrain.patch, terrain.patch.ground
    areas = np.unique(ground.area[ground.cover == Cover.CROP]).tolist() if patch.level <= COARSEST_PLANNED else []
    verges = roads.buffer(VERGE_M, join_style="bevel") if areas else None
    is_free = (ground.biome == BIOME_CODES["farmland"]) & (ground.shore_m > 2 * VERGE_M) & ~ground.wet
    is_free &= ~np.isin(ground.cover, [Cover.FLOOR, Cover.EARTH])
    for area in areas:
        field = None if area == NO_AREA else patch.scene.terrain.areas[area]
        if field and field.kind != "field":
            continue
        patchwork = Patchwork.of(field) if field else Patchwork.endless()
        parcels = patchwork.parcels(ground.points, None if field else np.arange(len(is_free)))
        is_taken = np.zeros(len(is_free), bool)
        is_taken[parcels.points] = ~(is_free & (ground.area == area))[parcels.points]
        taken = _outline(patch, patch.grid(is_taken)).union(verges)
        crop_points: Indexes = np.flatnonzero((ground.area == area) & (ground.cover == Cover.CROP))
        beds, rows = zip(
            *(_plot(terrain, plot, field, taken) for plot in patchwork.plots(ground.points, crop_points)), strict=True
        )
        yield Sown(field, Faces.joined(beds), Faces.joined(rows))


def _outline(patch: Patch, cells: Mask) -> Any:
    """A smooth local polygon round some cells of the grid."""
    rows, marks = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
    rows, marks = patch.pitch_m * (rows[::2] - MARGIN - 0.5), patch.pitch_m * (marks - MARGIN - 0.5)
    return shapely.union_all(shapely.box(marks[::2], rows, marks[1::2], rows + patch.pitch_m)).simplify(patch.pitch_m)


def _plot(terrain: Terrain, plot: Plot, field: WorldObject | None, taken: Any) -> tuple[Faces, Faces]:
    patch, given = terrain.patch, field.attributes if field else {}
    crop = CROPS[ROTATION[int(plot.lot * len(ROTATION))]]
    # A large planned field grows its own crop on only some of its plots.
    if not (field and field.origin and radius_of(field) > SINGLE_PLOT_M) or plot.lot * 97 % 1 < 0.45:
        crop = CROPS.get(str(given.get("crop")).casefold(), crop)
    color = rgb(given["color"]) if given.get("color") else lit(rgb(crop.color), (0.93, 1)[int(plot.lot * 31 % 2)])
    centre = np.array([plot.centre]) - patch.origin
    shape = oblongs(centre, np.array([plot.heading]), plot.width_m, plot.length_m)[0].difference(taken)
    shape = shapely.MultiPolygon([part for part in shapely.get_parts(shape) if part.area > 8])
    if not patch.is_near:
        return terrain.decal(shape, mixed(color, crop.between, 0.5 * (1 - crop.fullness)), 0.7), Faces.joined([])
    ahead = np.array([np.sin(np.radians(plot.heading)), np.cos(np.radians(plot.heading))])
    count = max(int(plot.width_m / ROW_M), 1)
    middles = centre + np.outer(((np.arange(count) + 0.5) / count - 0.5) * plot.width_m, ahead[::-1] * (1, -1))
    furrows = shapely.linestrings(middles[:, None] + np.outer((-1, 1), ahead * plot.length_m))
    room = shape.buffer(-0.5, join_style="mitre").intersection(shapely.box(0, 0, patch.side_m, patch.side_m))
    runs = [run for run in shapely.get_parts(shapely.intersection(furrows, room)) if run.length > 0]
    ends = np.array([(*run.coords[0], *run.coords[-1]) for run in runs]).reshape(-1, 4)
    bars = Bars(np.insert(ends, [2, 2, 4, 4, 4], 0, axis=1))
    return terrain.decal(shape, mixed(crop.between, color, 0.3)), _rows(patch, bars, crop, color)


def _rows(patch: Patch, bars: Bars, crop: Crop, color: Color) -> Faces:
    """Each piece is a ridge with two slopes and two ends."""
    pieces = bars.split(PIECE_M).table
    places = pieces[:, [0, 1, 4, 5]].reshape(-1, 2)
    starts, ends = np.column_stack([places, patch.heights_at(places)]).reshape(-1, 2, 3).swapaxes(0, 1)
    aside = (ends - starts)[:, [1, 0, 2]] * (1, -1, 0)
    aside *= crop.fullness * ROW_M / 2 / np.linalg.norm(aside, axis=1, keepdims=True)
    rise = np.array([0, 0, crop.height_m])
    points = np.stack([end + offset for end in (starts, ends) for offset in (-aside, rise, aside)], axis=1)
    corners = points[:, [[0, 1, 4], [0, 4, 3], [2, 5, 4], [2, 4, 1], [0, 2, 1], [3, 4, 5]]]
    is_an_end = np.column_stack([np.isin(pieces[:, x].round(6), bars.table[:, x].round(6)) for x in (0, 4)])
    kept = np.column_stack([np.ones((len(pieces), 4), bool), is_an_end])
    return Faces.colored(corners[kept], np.where(np.nonzero(kept)[1][:, None] < 2, color, lit(color, 0.88)))
