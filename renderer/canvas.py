"""Drawing in metres, at twice the map's size so that every edge comes out smooth."""

import math

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter

from planner.noise import Floats
from renderer.frame import SUN, Frame
from renderer.palette import SHADOW, Color
from world_record.geometry import Point

SHADOW_LENGTH = 0.42
"""Per metre of height."""
LONGEST_SHADOW_M = 16
SHADOW_OPACITY = 0.36
_CIRCLE = np.column_stack([np.sin(np.linspace(0, math.tau, 41)), np.cos(np.linspace(0, math.tau, 41))])


class Canvas:
    """Three layers: what lies on the ground, the shadows that fall on that, and what stands above them."""

    def __init__(self, ground: Image.Image, frame: Frame) -> None:
        self.frame, self.map_pixel_m = frame.resized(frame.size * (2 if frame.size <= 1536 else 1)), frame.pixel_m
        self._size, size = frame.size, (self.frame.size, self.frame.size)
        self._ground = ground.resize(size, Image.Resampling.BICUBIC)
        self._shadows, self._above = Image.new("L", size), Image.new("RGBA", size)
        self._flat_pen, self._shadow_pen, self._pen = map(ImageDraw.Draw, (self._ground, self._shadows, self._above))

    def shows(self, size_m: float) -> bool:
        """Whether a detail of this size would be more than a smudge."""
        return size_m >= 1.5 * self.map_pixel_m

    def fill(self, outline: Floats, color: Color, *, flat: bool = False) -> None:
        (self._flat_pen if flat else self._pen).polygon(self._corners(outline), color)

    def stroke(self, line: Floats, color: Color, width_m: float, *, flat: bool = False) -> None:
        width = min(max(1, round(width_m / self.frame.pixel_m)), self.frame.size)
        (self._flat_pen if flat else self._pen).line(self._corners(line), color, width)

    def cast_shadow(self, outline: Floats, height_m: float, tip: Floats | None = None) -> None:
        """Of a prism on a convex outline, and of the tip of a roof above it."""
        corners = np.vstack([outline, outline + shadow_shift(height_m), *(() if tip is None else (tip,))])
        self.shade(shapely.get_coordinates(shapely.convex_hull(shapely.multipoints(corners))))

    def shade(self, outline: Floats) -> None:
        self._shadow_pen.polygon(self._corners(outline), 255)

    def stamp(self, sprite: Image.Image, mask: Image.Image, at: Point, height_m: float) -> None:
        """A round picture centred on a place, and its shadow. This runs for every tree, so it does without numpy."""
        (x, y), pixel_m, middle = self.frame.centre, self.frame.pixel_m, (self.frame.size - sprite.width) / 2
        column, row = middle + (at[0] - x) / pixel_m, middle - (at[1] - y) / pixel_m
        shift = 0.62 * min(height_m * SHADOW_LENGTH, LONGEST_SHADOW_M) / pixel_m
        self._shadows.paste(255, (round(column - SUN[0] * shift), round(row + SUN[1] * shift)), mask)
        self._above.paste(sprite, (round(column), round(row)), mask)

    def finished(self) -> Image.Image:
        softness = min(max(0.22 / self.frame.pixel_m, 0.8), 6)
        shadows = self._shadows.filter(ImageFilter.GaussianBlur(softness)).point(lambda value: value * SHADOW_OPACITY)
        self._ground.paste(SHADOW, mask=shadows)
        # Pasting through a mask has already multiplied the colours by their opacity.
        above = Image.frombytes("RGBa", self._above.size, self._above.tobytes()).convert("RGBA")
        self._ground.paste(above, mask=above)
        return self._ground.resize((self._size, self._size), Image.Resampling.LANCZOS)

    def _corners(self, places: Floats) -> list[float]:
        return list(self.frame.pixels(places).ravel().tolist())


def shadow_shift(height_m: float) -> Floats:
    return np.asarray(-SUN * min(height_m * SHADOW_LENGTH, LONGEST_SHADOW_M))


def circle(centre: Floats | Point, radius_m: float) -> Floats:
    return np.asarray(centre + radius_m * _CIRCLE)


def light_on(facing: Floats) -> float:
    """The brightness of a roof that slopes down towards a unit vector."""
    return 0.97 + 0.24 * float(facing @ SUN)
