"""The small games' art: speckled tiles, walls that cast shadows, and sprites of ovals and boxes."""

import random
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from PIL import Image, ImageChops, ImageDraw

from examples.games.grid import WALL, Entity

CELL = 8
"""Pixels a side."""
FINE = 4 * CELL
TURNS = {"n": 0, "up": 0, "e": -90, "right": -90, "s": 180, "down": 180, "w": 90, "left": 90}

Figure = tuple[str, str, float, float, float, float]
Sprite = tuple[Figure, ...]
"""Drawn in order, facing up. Lengths are in cells, from the middle."""


def oval(color: str, width: float, height: float = 0, right: float = 0, up: float = 0) -> Figure:
    return "ellipse", color, width, height or width, right, up


def box(color: str, width: float, height: float = 0, right: float = 0, up: float = 0) -> Figure:
    return "rectangle", color, width, height or width, right, up


def eyes() -> Sprite:
    return tuple(
        oval(color, size, right=side, up=0.2)
        for color, size in (("white", 0.3), ("black", 0.16))
        for side in (-0.2, 0.2)
    )


def board(
    rows: list[list[int]],
    colors: Sequence[str],
    entities: list[Entity],
    sprite: Callable[[Entity], Sprite],
    decals: Mapping[int, Sprite] | None = None,
    *,
    y_is_up: bool = True,
    walls: bool = True,
) -> Image.Image:
    image, downward = Image.new("RGB", (CELL * len(rows[0]), CELL * len(rows))), rows[::-1] if y_is_up else rows
    for y, row in enumerate(downward):
        for x, value in enumerate(row):
            is_shaded = walls and value != WALL and y > 0 and downward[y - 1][x] == WALL
            image.paste(
                _tile(colors[value], (decals or {}).get(value, ()), (x + y) % 2, is_shaded), (CELL * x, CELL * y)
            )
    for thing in entities:
        figure = _drawn(sprite(thing), TURNS[thing.get("facing", "n")])
        image.paste(figure, (CELL * thing["x"], CELL * (len(rows) - 1 - thing["y"] if y_is_up else thing["y"])), figure)
    return image


@cache
def _tile(color: str, decal: Sprite, variant: int, is_shaded: bool) -> Image.Image:
    rng, light = random.Random(variant), Image.new("L", (CELL, CELL))
    edges = [
        (12 * (0 in (x, y)) - 14 * (CELL - 1 in (x, y))) - 60 * (is_shaded and y < 3)
        for y in range(CELL)
        for x in range(CELL)
    ]
    light.putdata([232 - 8 * variant + rng.randint(-8, 8) + edge for edge in edges])
    tile = ImageChops.multiply(Image.new("RGB", light.size, color), light.convert("RGB"))
    tile.paste(_drawn(decal, 0), mask=_drawn(decal, 0))
    return tile


@cache
def _drawn(sprite: Sprite, degrees: int) -> Image.Image:
    figure = Image.new("RGBA", (FINE, FINE))
    for shape, color, width, height, right, up in sprite:
        corners = [FINE * (0.5 + edge) for side in (-0.5, 0.5) for edge in (right + side * width, side * height - up)]
        getattr(ImageDraw.Draw(figure), shape)(corners, color)
    figure = figure.rotate(degrees)
    shadowed = Image.new("RGBA", figure.size)
    shadowed.paste((0, 0, 0, 90), (2, 3), figure)
    return Image.alpha_composite(shadowed, figure).reduce(FINE // CELL)
