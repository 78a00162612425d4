"""The square of the world that a map shows, and its pixels."""

from dataclasses import dataclass

import numpy as np

from compiler.points import Points
from planner.noise import Floats
from world_record.geometry import Box, Point

SUN = np.array([-0.6, 0.8])
"""The way to the sun across the ground: north-west, as on any shaded map."""


@dataclass(frozen=True)
class Frame:
    centre: Point
    span_m: float
    size: int

    @property
    def pixel_m(self) -> float:
        return self.span_m / self.size

    @property
    def box(self) -> Box:
        return Box.around(self.centre, self.span_m / 2)

    def resized(self, size: int) -> "Frame":
        return Frame(self.centre, self.span_m, size)

    def padded(self, pixels: int) -> "Frame":
        return Frame(self.centre, self.span_m + 2 * pixels * self.pixel_m, self.size + 2 * pixels)

    def points(self) -> Points:
        """The middle of each pixel, in rows from south to north."""
        offsets_m = (np.arange(self.size) + 0.5) * self.pixel_m - self.span_m / 2
        return Points.grid(self.centre[0] + offsets_m, self.centre[1] + offsets_m, self.pixel_m)

    def pixels(self, places: Floats | Point) -> Floats:
        """Where places fall in the picture, whose rows run from north to south."""
        return np.asarray(np.subtract(places, self.centre) * [1, -1] / self.pixel_m + self.size / 2)
