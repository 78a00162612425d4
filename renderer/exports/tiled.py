"""A finite Tiled map with its tileset's picture. It starts at the box's north-west corner, and y runs down."""

import math
from functools import partial
from itertools import pairwise
from typing import IO, Any

import numpy as np

from compiler.bars import Bars
from compiler.plants import plants_beside
from compiler.points import Points
from compiler.scene import Scene
from compiler.surface import Cover
from compiler.terrain import LEAST_HALF_M
from compiler.traits import extent_m, heading_of, radius_of
from compiler.walkability import STEEPEST_STEP_M, WADING_DEPTH_M, walkable
from planner.noise import Floats
from renderer.exports.options import ExportOptions
from renderer.exports.output import Output, compact
from renderer.exports.properties import properties_of
from renderer.exports.rasters import Corners, Grid, Raster, bands, check_size, spooled
from renderer.exports.subject import Subject
from renderer.exports.tileset import BLOCKED, TILE_PIXELS, Tileset
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box, Point

LAYERS = ("ground", "surface", "collision")
GROUND_SHARE = 0.7
_COVERS = {Cover.EARTH: "earth", Cover.CROP: "crop", Cover.FLOOR: "yard", Cover.ROAD: "road"}
_PROPERTY_TYPES = {bool: "bool", int: "float", float: "float", str: "string"}
_SHOWN_BY_TILED = ("kind", "name")


def check(options: ExportOptions, format_name: str) -> None:
    check_size(*_cells(options))


def write(subject: Subject, output: Output) -> None:
    box, cell_m, (columns, rows) = subject.box, subject.options.spacing_m, _cells(subject.options)
    xs, ys = box.x0 + cell_m * (np.arange(columns) + 0.5), box.y1 - cell_m * (np.arange(rows) + 0.5)
    tileset, image_name = Tileset(), f"{output.stem}.tileset.png"
    about = {f"world_{name}": value for name, value in subject.about.items()}
    header = {
        "type": "map",
        "version": "1.8",
        "tiledversion": "1.8.2",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "infinite": False,
        "width": columns,
        "height": rows,
        "tilewidth": TILE_PIXELS,
        "tileheight": TILE_PIXELS,
        "nextlayerid": len(LAYERS) + 2,
        "properties": _properties(about | {"west": box.x0, "north": box.y1, "metres_per_tile": cell_m}),
        "tilesets": [tileset.entry(image_name)],
    }
    layers = bands(subject.stage(0, GROUND_SHARE), xs, ys, partial(_read, tileset, cell_m))
    with spooled(layers, output.folder) as rasters, output.text(output.name) as file:
        file.write(f'{compact(header)[:-1]},"layers":[')
        for number, (name, raster) in enumerate(zip(LAYERS, rasters, strict=True), start=1):
            _write_tiles(file, _layer(number, name, "tilelayer") | {"width": columns, "height": rows}, raster)
        file.write(f'{compact(_layer(len(LAYERS) + 1, "objects", "objectgroup"))[:-1]},"draworder":"index","objects":[')
        count = 0
        for count, item in enumerate(subject.stage(GROUND_SHARE, 1).objects(), start=1):
            file.write(f"{',' * (count > 1)}\n{compact(_object(count, item, subject, tileset))}")
        file.write(f']}}],"nextobjectid":{count + 1}}}\n')
    with output.binary(image_name) as image:
        tileset.draw(image)
    output.notes.append(
        f"{columns} x {rows} tiles of {cell_m:g} m, and {count:,} objects. Keep {image_name} beside it."
    )


def _cells(options: ExportOptions) -> tuple[int, int]:
    columns, rows = (max(math.ceil(round(side_m / options.spacing_m, 6)), 1) for side_m in options.extent_m)
    return columns, rows


def _read(tileset: Tileset, cell_m: float, scene: Scene, xs: Floats, ys: Floats) -> list[Grid]:
    """Each tile shows the 1 m cell that holds its centre."""
    xs, ys, gids = np.floor(xs) + 0.5, np.floor(ys) + 0.5, tileset.surfaces
    corners, centres = Corners(scene, xs, ys), Points.grid(xs, ys)
    heights_m, depths_m = (corners.around(values).reshape(4, -1) for values in (corners.height_m, corners.depth_m))
    ground = corners.nearest(corners.biome).ravel() + 1
    ground[np.ptp(heights_m, axis=0) > math.sqrt(2) * STEEPEST_STEP_M] = gids["cliff"]
    surface, cover = np.zeros(len(centres), np.uint8), corners.nearest(corners.cover).ravel()
    for value, name in _COVERS.items():
        surface[cover == value] = gids[name]
    least_half_m = LEAST_HALF_M * max(cell_m, 1)
    roads = Bars.of_lines(scene.terrain.roads, least_half_m).covers(centres)
    barriers = (item for item in scene.things if item.path and KINDS[item.kind].solid)
    decks = Bars.joined(deck.bars for deck in scene.terrain.decks)
    for name, covered in (
        ("road", roads),
        ("shallows", (depths_m > 0).sum(axis=0) >= 2),
        ("water", depths_m.max(axis=0) > WADING_DEPTH_M),
        ("deck", decks.covers(centres, max(cell_m - 1, 0) / 2)),
    ):
        surface[covered] = gids[name]
    blocked = ~walkable(scene, plants_beside(scene, centres), centres, heights_m, depths_m)
    surface[Bars.of_lines(barriers, least_half_m).covers(centres) & (blocked | ~roads)] = gids["barrier"]
    return [layer.astype(np.uint8).reshape(ys.size, -1) for layer in (ground, surface, blocked * gids[BLOCKED])]


def _layer(number: int, name: str, sort: str) -> dict[str, Any]:
    return {"id": number, "name": name, "type": sort, "x": 0, "y": 0, "opacity": 1, "visible": name != "collision"}


def _write_tiles(file: IO[str], layer: dict[str, Any], raster: Raster) -> None:
    """As a plain list, which every loader reads; some cannot inflate."""
    file.write(f'{compact(layer)[:-1]},"data":[')
    rows = (row for strip in raster.strips(range(layer["height"])) for row in strip.tolist())
    file.writelines(f"{',' * bool(number)}\n{compact(row)[1:-1]}" for number, row in enumerate(rows))
    file.write("]},")


def _object(number: int, item: WorldObject, subject: Subject, tileset: Tileset) -> dict[str, Any]:
    scale = TILE_PIXELS / subject.options.spacing_m

    def pixels(point: Point, origin: Point = (subject.box.x0, subject.box.y1)) -> dict[str, float]:
        return {"x": round((point[0] - origin[0]) * scale, 2), "y": round((origin[1] - point[1]) * scale, 2)}

    shape: dict[str, Any]
    if item.path:
        path, size_m = _trimmed(item.path, subject.box.grown(item.size("width"))), (0.0, 0.0)
        shape = pixels(path[0]) | {"polyline": [pixels(point, path[0]) for point in path]}
    elif item.family == "area":
        box = Box.around(item.at, radius_of(item))
        shape, size_m = pixels((box.x0, box.y1)) | {"ellipse": True}, (box.x1 - box.x0, box.y1 - box.y0)
    else:
        shape, size_m = (
            pixels(item.at) | {"gid": tileset.things[item.kind], "rotation": heading_of(item)},
            extent_m(item),
        )
    properties = {name: value for name, value in properties_of(item).items() if name not in _SHOWN_BY_TILED}
    return {
        "id": number,
        "name": item.name or "",
        "type": item.kind,
        "width": round(size_m[0] * scale, 2),
        "height": round(size_m[1] * scale, 2),
        "rotation": 0,
        "visible": True,
        **shape,
        "properties": _properties(properties),
    }


def _trimmed(path: tuple[Point, ...], box: Box) -> tuple[Point, ...]:
    """Without the stretches before it first comes to the box and after it last leaves."""
    near = [leg for leg, ends in enumerate(pairwise(path)) if Box.holding(ends).touches(box)]
    return path[near[0] : near[-1] + 2] if near else path


def _properties(values: dict[str, Any]) -> list[dict[str, Any]]:
    """Tiled has no type for a list or a record, so those are JSON text."""
    return [
        {"name": name, "type": sort or "string", "value": value if sort else compact(value)}
        for name, value in values.items()
        if value is not None
        for sort in [_PROPERTY_TYPES.get(type(value))]
    ]
