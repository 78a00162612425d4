"""The tiles of a Tiled map: one for each sort of ground, and one for each kind of thing in the catalogue."""

from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageDraw

from planner.climate import BIOMES
from planner.noise import white
from renderer.palette import BIOME_GROUND, lit, rgb
from world_record.catalogue import KINDS, Kind

TILE_PIXELS = 16
COLUMNS = 16
OVERSAMPLING = 4
GRAIN = 0.08
SURFACES = {biome: BIOME_GROUND[biome] for biome in BIOMES} | {
    "cliff": "#968c7d", "earth": "#8c6d4b", "crop": "#d3bf6c", "yard": "#b9ab7e", "road": "#cdb68a",
    "shallows": "#86c3c4", "water": "#4f98b8", "deck": "#a67c4e", "barrier": "#77736b",
}  # fmt: skip
"""The biomes come first, so that a biome's code is its tile's number."""
BLOCKED = "blocked"
_STRIPED = ("crop", "deck")
_ROOFED = ("dwelling", "gabled", "steepled", "awning")
_SQUARE = ("keep", "ruin", "plinth", "gate", "block", "pyramid", "steps")


class Tileset:
    def __init__(self) -> None:
        self._kinds = [kind for kind in KINDS.values() if kind.family in ("placed", "creature")]
        self._names = [*SURFACES, BLOCKED, *(kind.name for kind in self._kinds)]
        self.surfaces = {name: gid for gid, name in enumerate([*SURFACES, BLOCKED], start=1)}
        self.things = {kind.name: gid for gid, kind in enumerate(self._kinds, start=len(self.surfaces) + 1)}
        self._rows = -(-len(self._names) // COLUMNS)

    def entry(self, image_name: str) -> dict[str, Any]:
        return {
            "firstgid": 1,
            "name": "worldwright",
            "image": image_name,
            "imagewidth": COLUMNS * TILE_PIXELS,
            "imageheight": self._rows * TILE_PIXELS,
            "tilewidth": TILE_PIXELS,
            "tileheight": TILE_PIXELS,
            "columns": COLUMNS,
            "tilecount": COLUMNS * self._rows,
            "margin": 0,
            "spacing": 0,
            "objectalignment": "center",
            "tiles": [{"id": number, "type": name} for number, name in enumerate(self._names)],
        }

    def draw(self, file: BinaryIO) -> None:
        sheet = Image.new("RGBA", (COLUMNS * TILE_PIXELS, self._rows * TILE_PIXELS))
        blocked = Image.new("RGBA", (TILE_PIXELS, TILE_PIXELS), (220, 30, 40, 140))
        for number, tile in enumerate([*map(_surface, SURFACES), blocked, *map(_thing, self._kinds)]):
            sheet.paste(tile, (number % COLUMNS * TILE_PIXELS, number // COLUMNS * TILE_PIXELS))
        sheet.save(file, "PNG")


def _surface(name: str) -> Image.Image:
    rows, columns = np.indices((TILE_PIXELS, TILE_PIXELS)).reshape(2, -1)
    light = 1 + GRAIN * (white(0, columns, rows) - 0.5) - 0.12 * (name in _STRIPED) * (rows % 4 == 0)
    pixels = np.outer(light, rgb(SURFACES[name])).clip(0, 255).astype(np.uint8)
    return Image.fromarray(pixels.reshape(TILE_PIXELS, TILE_PIXELS, 3))


def _thing(kind: Kind) -> Image.Image:
    """From above, facing north."""
    side, color, shape = TILE_PIXELS * OVERSAMPLING, rgb(kind.look.color), kind.look.shape
    tile = Image.new("RGBA", (side, side))
    pen, whole = ImageDraw.Draw(tile), (0, 0, side - 1, side - 1)
    if shape in _ROOFED or shape in _SQUARE:
        pen.rectangle(whole, color)
        if shape in _ROOFED:
            pen.rectangle((side / 2, 0, side, side), lit(color, 0.8))
        pen.rectangle(whole, outline=lit(color, 0.55), width=OVERSAMPLING)
    else:
        pen.ellipse(whole, color, lit(color, 0.65), OVERSAMPLING)
        spot = (0.35, 0.1, 0.65, 0.4) if kind.family == "creature" else (0.2, 0.16, 0.62, 0.58)
        pen.ellipse([share * side for share in spot], lit(color, 1.2))
    return tile.reduce(OVERSAMPLING)
