"""What each engine's terrain importer takes, and the numbers to type into it. x east and y north become their axes."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from renderer.exports.options import Engine
from renderer.exports.sidecar import FirstRow, Sidecar
from world_record.errors import LimitError
from world_record.geometry import Box
from world_record.height_grid import TOP_SAMPLE

UNITY_SIDES = (33, 65, 129, 257, 513, 1025, 2049, 4097)
UNREAL_SIDES = (127, 253, 505, 1009, 2017, 4033, 8129)
GODOT_REGION = 256
UNREAL_MIDDLE, UNREAL_STEPS = 32_768, 128
"""Unreal's height in centimetres is (value - 32768) / 128 times the Z scale."""
DIGITS = 6

Settings = dict[str, Any]


class Size(NamedTuple):
    columns: int
    rows: int
    box: Box


class Preset(NamedTuple):
    title: str
    formats: tuple[str, ...]
    first_row: FirstRow
    size: Callable[[Box, float], Size]
    """Of one tile, from its box and the metres wanted between samples."""
    settings: Callable[[Sidecar], Settings]


def _as_asked(box: Box, spacing_m: float) -> Size:
    columns, rows = (max(round(side_m / spacing_m), 1) + 1 for side_m in _extent_m(box))
    return Size(columns, rows, box)


def _square(sides: Sequence[int]) -> Callable[[Box, float], Size]:
    """The side that comes nearest to the spacing. An oblong box gets oblong cells, which both engines allow."""

    def size(box: Box, spacing_m: float) -> Size:
        cells = max(_extent_m(box)) / spacing_m
        if cells > math.sqrt(2) * sides[-1]:
            raise LimitError(
                f"that would be {cells + 1:,.0f} samples a side, and the engine takes {sides[-1]:,}; "
                "cut it into tiles, or choose a coarser resolution"
            )
        side = min(sides, key=lambda side: abs(math.log((side - 1) / cells)))
        return Size(side, side, box)

    return size


def _whole_regions(box: Box, spacing_m: float) -> Size:
    """Terrain3D keeps the spacing, so the box gives: it runs east and south from its north-west corner."""
    columns, rows = (GODOT_REGION * math.ceil(side_m / spacing_m / GODOT_REGION) for side_m in _extent_m(box))
    return Size(columns, rows, Box(box.x0, box.y1 - (rows - 1) * spacing_m, box.x0 + (columns - 1) * spacing_m, box.y1))


def _unity(heightmap: Sidecar) -> Settings:
    box, span_m = Box(*heightmap.bbox), heightmap.max_height - heightmap.min_height
    width_m, length_m = _extent_m(box)
    return {
        "Depth": "Bit 16",
        "Resolution": heightmap.columns,
        "Byte Order": "Windows",
        "Flip Vertically": False,
        "Terrain Size": _xyz(width_m, span_m * (TOP_SAMPLE + 1) / TOP_SAMPLE, length_m),
        "Position": _xyz(box.x0, heightmap.min_height, box.y0),
    }


def _unreal(heightmap: Sidecar) -> Settings:
    box, step_cm = Box(*heightmap.bbox), 100 * (heightmap.max_height - heightmap.min_height) / TOP_SAMPLE
    width_m, length_m = _extent_m(box)
    return {
        "Overall Resolution": [heightmap.columns, heightmap.rows],
        "Scale": _xyz(
            100 * width_m / (heightmap.columns - 1), 100 * length_m / (heightmap.rows - 1), UNREAL_STEPS * step_cm
        ),
        "Location": _xyz(100 * box.x0, -100 * box.y1, 100 * heightmap.min_height + UNREAL_MIDDLE * step_cm),
    }


def _godot(heightmap: Sidecar) -> Settings:
    box = Box(*heightmap.bbox)
    return {
        "R16 Size": [heightmap.columns, heightmap.rows],
        "R16 Range": [heightmap.min_height, heightmap.max_height],
        "Vertex Spacing": round((box.x1 - box.x0) / (heightmap.columns - 1), DIGITS),
        "Import Position": [box.x0, 0.0 - box.y1],
    }


def _extent_m(box: Box) -> tuple[float, float]:
    return box.x1 - box.x0, box.y1 - box.y0


def _xyz(*numbers: float) -> list[float]:
    return [round(number, DIGITS) + 0.0 for number in numbers]


PRESETS: dict[Engine | None, Preset] = {
    None: Preset("", ("png", "r16"), "north", _as_asked, lambda _: {}),
    "unity": Preset("Unity (Terrain Settings, Import Raw)", ("r16",), "south", _square(UNITY_SIDES), _unity),
    "unreal": Preset("Unreal (Landscape, Import from File)", ("png", "r16"), "north", _square(UNREAL_SIDES), _unreal),
    "godot": Preset("Godot (Terrain3D's importer)", ("r16",), "north", _whole_regions, _godot),
}
