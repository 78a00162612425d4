"""Hills, mountains, pits and strokes of the ground brush. Each is applied to what the earlier ones left."""

from collections.abc import Iterable

import numpy as np

from compiler.blobs import Blob, Inside
from compiler.imported_ground import ImportedGround
from compiler.points import Indexes
from compiler.surface import Cover, Surface
from compiler.traits import radius_of, seed_of
from planner.climate import BIOME_CODES, TREE_COVER
from planner.noise import Floats, noise, ramp, ridges
from planner.portable import power
from world_record.edits import GroundEdit, LevelGround, PaintGround, RaiseGround
from world_record.features import Stroke, WorldObject
from world_record.reach import LEVEL_BLEND_M

PIT_FLOOR_SHARE = 0.55
RAVINE_SHARE = 0.42
"""How much of a mountain's flank its ravines cut away."""
ROCK_LINE_M, SNOW_LINE_M = 45, 118
"""Above the ground on which a hand-made mountain stands."""

Landform = WorldObject | Stroke | ImportedGround


def shape_landforms(ground: Surface, landforms: Iterable[Landform]) -> None:
    for landform in landforms:
        if isinstance(landform, ImportedGround):
            landform.lay(ground)
        elif isinstance(landform, Stroke):
            _brush(ground, landform.edit)
        elif landform.kind == "pit":
            _dig(ground, landform)
        elif landform.kind == "mountain":
            _raise_mountain(ground, landform)
        else:
            _raise_hill(ground, landform)


def _raise_hill(ground: Surface, hill: WorldObject) -> None:
    inside = Blob.of(hill).near(ground.points)
    ground.height_m[inside.points] += hill.size("height") * ramp(inside.outward, 1, 0)


def _raise_mountain(ground: Surface, mountain: WorldObject) -> None:
    inside, seed = Blob.of(mountain).near(ground.points), seed_of(mountain)
    xs, ys = ground.points.xs[inside.points] - mountain.at[0], ground.points.ys[inside.points] - mountain.at[1]
    ravines = (1 - ridges(seed, xs, ys, 0.8 * radius_of(mountain), 4)) * ramp(inside.outward, 0, 0.4)
    rise_m = mountain.size("height") * power(1 - inside.outward, 1.375) * (1 - RAVINE_SHARE * ravines)
    ground.height_m[inside.points] += rise_m
    exposure_m = rise_m * (1 + 0.35 * noise(seed, xs, ys, 40, 3))
    ground.biome[inside.points[exposure_m > ROCK_LINE_M]] = BIOME_CODES["rock"]
    ground.biome[inside.points[exposure_m > SNOW_LINE_M]] = BIOME_CODES["snow"]
    ground.tree_cover[inside.points] *= ramp(exposure_m, ROCK_LINE_M, ROCK_LINE_M / 2)


def _dig(ground: Surface, pit: WorldObject) -> None:
    inside = Blob.of(pit).near(ground.points)
    on_land = inside.points[ground.height_m[inside.points] >= 0]
    ground.height_m[inside.points] -= pit.size("depth") * ramp(inside.outward, 1, PIT_FLOOR_SHARE)
    ground.cover[on_land] = Cover.EARTH
    ground.firm[on_land] = True


def _brush(ground: Surface, edit: GroundEdit) -> None:
    circle = Blob(edit.at, edit.radius, seed=0, wander=0)
    match edit:
        case RaiseGround():
            inside = circle.near(ground.points)
            ground.height_m[inside.points] += edit.rise * ramp(inside.outward, 1, 0)
        case LevelGround():
            inside = circle.near(ground.points, LEVEL_BLEND_M)
            ground.pull(inside.points, edit.height, ramp(inside.gap_m, LEVEL_BLEND_M, 0))
            _fill_in(ground, inside)
        case PaintGround():
            painted = _ragged(ground, circle.near(ground.points, _fringe_m(edit)), _fringe_m(edit))
            ground.biome[painted] = BIOME_CODES[edit.biome]
            # Paint thins the plants that the new biome could not hold, and plants none.
            ground.tree_cover[painted] = np.minimum(ground.tree_cover[painted], TREE_COVER[edit.biome][1])


def _fill_in(ground: Surface, inside: Inside) -> None:
    levelled = inside.points[inside.gap_m <= 0]
    ground.cover[levelled], ground.firm[levelled] = Cover.NATURAL, False


def _fringe_m(edit: PaintGround) -> float:
    return min(0.12 * edit.radius, 12)


def _ragged(ground: Surface, inside: Inside, fringe_m: float) -> Indexes:
    """All of the circle, and patches of the fringe around it."""
    patches: Floats = noise(0, ground.points.xs[inside.points], ground.points.ys[inside.points], 3 * fringe_m, 2)
    return inside.points[inside.gap_m <= np.maximum(0, fringe_m * (0.4 + patches))]
