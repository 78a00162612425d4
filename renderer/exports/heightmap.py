"""16-bit heightmaps and their masks. Tiles are cut from one grid under one range, so they share their border rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from compiler.scene import Scene
from compiler.surface import Cover
from planner.climate import BIOMES
from planner.noise import Floats
from renderer.exports.engines import PRESETS, Settings
from renderer.exports.options import ExportOptions
from renderer.exports.output import Output
from renderer.exports.png import write_png
from renderer.exports.rasters import Corners, Grid, Raster, bands, check_size, spooled
from renderer.exports.sidecar import PNG_KEYWORD, Sidecar
from renderer.exports.subject import Subject
from world_record.errors import InputError
from world_record.geometry import Box
from world_record.height_grid import TOP_SAMPLE

MM = 1000
FLAT_RANGE_M = 1.0
"""Flat ground still gets a range, since importers divide by it."""
SAMPLING_SHARE = 0.85
MASKS = (*BIOMES, "road", "water")
"""A sample's code has one bit for each. Exactly one biome's is set."""


class Part(NamedTuple):
    """One file's share of the grid, whose rows run from north to south."""

    suffix: str
    columns: slice
    rows: range


class Layout(NamedTuple):
    xs: Floats
    ys: Floats
    parts: list[Part]


def check(options: ExportOptions, format_name: str) -> None:
    if format_name not in PRESETS[options.preset].formats:
        raise InputError(f"the {options.preset} preset needs an .r16 file: that engine reads a PNG as 8 bits")
    if options.preset == "godot" and (options.tiles or options.part_of):
        raise InputError("Terrain3D cuts one heightmap into regions itself, and cannot use tiles that share a border")
    lay_out(options)


def lay_out(options: ExportOptions) -> Layout:
    (across, down), box = options.tiles or (1, 1), options.box
    first = Box(box.x0, box.y1 - (box.y1 - box.y0) / down, box.x0 + (box.x1 - box.x0) / across, box.y1)
    size = PRESETS[options.preset].size(first if options.tiles else box, options.spacing_m)
    box, wide, high = box if options.tiles else size.box, size.columns - 1, size.rows - 1
    check_size(across * wide + 1, down * high + 1)
    parts = [
        Part(
            f"_x{x}_y{y}" * bool(options.tiles),
            slice(x * wide, (x + 1) * wide + 1),
            range(y * high, (y + 1) * high + 1),
        )
        for y in range(down)
        for x in range(across)
    ]
    return Layout(np.linspace(box.x0, box.x1, across * wide + 1), np.linspace(box.y1, box.y0, down * high + 1), parts)


def height_range(subject: Subject) -> tuple[float, float]:
    """The lowest and the highest sample."""
    xs, ys, _ = lay_out(subject.options)
    return _extremes(heights for heights, _ in bands(subject, xs, ys, _read))


def write(subject: Subject, output: Output) -> None:
    options, (xs, ys, parts) = subject.options, lay_out(subject.options)
    preset, everything = PRESETS[options.preset], range(ys.size)
    with spooled(bands(subject.stage(0, SAMPLING_SHARE), xs, ys, _read), output.folder) as (heights, codes):
        lowest_m, highest_m = _extremes(heights.strips(everything))
        low_m, high_m = options.height_range or (
            lowest_m,
            highest_m if highest_m > lowest_m else lowest_m + FLAT_RANGE_M,
        )
        whole = Sidecar(
            columns=xs.size,
            rows=ys.size,
            min_height=low_m,
            max_height=high_m,
            first_row=preset.first_row,
            bbox=(xs[0], ys[-1], xs[-1], ys[0]),
        )
        masked = options.preset is not None if options.masks is None else options.masks
        masks = _masks_in(codes.strips(everything)) if masked else []
        for done, part in enumerate(parts, start=1):
            part_xs, part_ys = xs[part.columns].tolist(), ys[part.rows].tolist()
            bbox = part_xs[0], part_ys[-1], part_xs[-1], part_ys[0]
            sidecar = whole.model_copy(update={"columns": len(part_xs), "rows": len(part_ys), "bbox": bbox})
            name = f"{output.stem}{part.suffix}{output.ending}"
            _write_heights(output, name, sidecar, heights, part)
            more: dict[str, Any] = {"world": dict(subject.about)}
            more |= {"preset": options.preset, "settings": preset.settings(sidecar)} if options.preset else {}
            more |= (
                {"masks": {mask: _write_mask(output, mask, sidecar, codes, part) for mask in masks}} if masks else {}
            )
            output.document(f"{name}.json", sidecar.model_dump() | more)
            if done == 1:
                output.notes += [_summary(sidecar, len(parts)), *_to_type(preset.title, name, preset.settings(sidecar))]
            subject.stage(SAMPLING_SHARE, 1).progress(done / len(parts))
    if lowest_m < low_m or highest_m > high_m:
        output.notes.append(
            f"The ground runs from {lowest_m:g} to {highest_m:g} m, and was cut off at the range given."
        )


def _read(scene: Scene, xs: Floats, ys: Floats) -> tuple[Grid, Grid]:
    corners = Corners(scene, xs, ys)
    codes = np.uint16(1) << corners.nearest(corners.biome)
    for mask, covered in (("road", corners.cover == Cover.ROAD), ("water", corners.depth_m > 0)):
        codes |= corners.nearest(covered).astype(np.uint16) << MASKS.index(mask)
    return np.rint(corners.between(corners.height_m) * MM).astype(np.int32), codes


def _extremes(strips_mm: Iterator[Grid]) -> tuple[float, float]:
    lows, highs = zip(*((int(strip.min()), int(strip.max())) for strip in strips_mm), strict=True)
    return min(lows) / MM, max(highs) / MM


def _masks_in(strips: Iterator[Grid]) -> list[str]:
    present = np.bitwise_or.reduce([np.bitwise_or.reduce(strip, axis=None) for strip in strips])
    return [mask for bit, mask in enumerate(MASKS) if present >> bit & 1]


def _write_heights(output: Output, name: str, sidecar: Sidecar, heights: Raster, part: Part) -> None:
    scale = TOP_SAMPLE / (sidecar.max_height - sidecar.min_height)
    strips = (
        np.rint((strip / MM - sidecar.min_height) * scale).clip(0, TOP_SAMPLE).astype("<u2")
        for strip in heights.strips(part.rows, part.columns, backwards=sidecar.first_row == "south")
    )
    with output.binary(name) as file:
        if output.format_name == "png":
            write_png(file, sidecar.columns, sidecar.rows, 16, strips, {PNG_KEYWORD: sidecar.model_dump_json()})
        else:
            file.writelines(strip.tobytes() for strip in strips)


def _write_mask(output: Output, mask: str, sidecar: Sidecar, codes: Raster, part: Part) -> str:
    """North is up whatever the heightmap's row order: Unity reads a picture from its bottom row."""
    name, bit = f"{output.stem}_{mask}{part.suffix}.png", MASKS.index(mask)
    with output.binary(name) as file:
        strips = (255 * (strip >> bit & 1) for strip in codes.strips(part.rows, part.columns))
        write_png(file, sidecar.columns, sidecar.rows, 8, strips)
    return name


def _summary(sidecar: Sidecar, tiles: int) -> str:
    x0, y0, x1, y1 = sidecar.bbox
    return (
        f"{f'{tiles} tiles of ' * (tiles > 1)}{sidecar.columns} x {sidecar.rows} samples "
        f"over {x1 - x0:g} x {y1 - y0:g} m, "
        f"{sidecar.first_row} row first; 0 is {sidecar.min_height:g} m and {TOP_SAMPLE} is {sidecar.max_height:g} m."
    )


def _to_type(title: str, name: str, settings: Settings) -> list[str]:
    def shown(value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(map(shown, value))
        return "off" if value is False else f"{value:.12g}" if isinstance(value, float) else str(value)

    lines = [f"  {field}: {shown(value)}" for field, value in settings.items()]
    return [f"In {title}, for {name}:", *lines] if lines else []
