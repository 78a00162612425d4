"""Parts: the oblongs and ovals that everything built or grown is made of, one row of numbers each."""

import math
from enum import IntEnum
from typing import NamedTuple

from planner.kernels import kernel
from planner.noise import Floats
from renderer.palette import Color
from renderer.stage.sheet import clamp

(
    X, Y, AHEAD_X, AHEAD_Y, HALF_WIDTH, HALF_LENGTH, IS_ROUND, RELIEF, RED, GREEN, BLUE, TOP, BASE,
    COURSES, RIBS, PERIOD, POINTS, MASONRY, LEAVES, PART_COLUMNS,
) = range(20)  # fmt: skip
FRAY_M = 0.55
"""How far leaves and needles stray from a crown's outline, at most."""
HALO_M = 0.35
"""How far around it a part darkens what lies beneath."""


class Relief(IntEnum):
    FLAT = 0
    GABLED = 1
    PEAKED = 2
    DOMED = 3


class Finish(NamedTuple):
    """A surface, by how strongly it shows each pattern."""

    courses: float = 0
    """Lines that follow a roof's eaves."""
    ribs: float = 0
    """Lines across the part: planks, stripes, the joints of tiles."""
    period_m: float = 1
    points: int = 0
    """Of a star: its ribs then run out from the middle."""
    masonry: float = 0
    leaves: float = 0


PLAIN = Finish()
TILED = Finish(courses=0.11, ribs=0.04, period_m=0.75, masonry=0.15)
PLANKED = Finish(ribs=0.12, period_m=0.6)
STRIPED = Finish(ribs=0.3, period_m=0.9)
CRENELLATED = Finish(ribs=0.13, period_m=1.8, masonry=0.7)
STONEWORK = Finish(masonry=1)
LEAFY = Finish(leaves=1)
NEEDLED = Finish(courses=0.12, ribs=0.1, period_m=1.1, points=9, leaves=0.35)
FRONDED = Finish(ribs=0.2, points=6, leaves=0.25)
PETALLED = Finish(ribs=0.1, points=5)

Part = tuple[float, ...]


class Footing(NamedTuple):
    """Where a part stands. Its own coordinates run from -1 to 1, to its right and ahead."""

    x: float
    y: float
    ahead_x: float
    ahead_y: float
    half_width: float
    half_length: float
    height_m: float
    base_m: float = 0

    def piece(self, across: float, along: float, width: float, length: float, height: float = 1) -> "Footing":
        right_m, ahead_m = across * self.half_width, along * self.half_length
        return self._replace(
            x=self.x + right_m * self.ahead_y + ahead_m * self.ahead_x,
            y=self.y - right_m * self.ahead_x + ahead_m * self.ahead_y,
            half_width=width * self.half_width,
            half_length=length * self.half_length,
            height_m=height * self.height_m,
        )

    def square(self, across: float, along: float, share: float, height: float = 1) -> "Footing":
        """A piece with equal sides, each a share of the shorter side."""
        half_m = share * min(self.half_width, self.half_length)
        return self.piece(across, along, 1, 1, height)._replace(half_width=half_m, half_length=half_m)

    def turned(self, degrees: float) -> "Footing":
        angle = math.atan2(self.ahead_x, self.ahead_y) + math.radians(degrees)
        return self._replace(ahead_x=math.sin(angle), ahead_y=math.cos(angle))

    def lengthwise(self) -> "Footing":
        """The same ground, heading along its longer side."""
        if self.half_length >= self.half_width:
            return self
        return self.turned(90)._replace(half_width=self.half_length, half_length=self.half_width)

    def raised(self, share: float) -> "Footing":
        """With nothing beneath it up to this share of its height, so that its shadow starts farther off."""
        return self._replace(base_m=self.base_m + share * self.height_m, height_m=(1 - share) * self.height_m)

    def oblong(self, color: Color, finish: Finish = PLAIN, relief: Relief = Relief.FLAT) -> Part:
        return (*self[:6], 0, relief, *color, self.base_m + self.height_m, self.base_m, *finish)

    def oval(self, color: Color, finish: Finish = PLAIN, relief: Relief = Relief.FLAT) -> Part:
        return (*self[:6], 1, relief, *color, self.base_m + self.height_m, self.base_m, *finish)


class Spot(NamedTuple):
    """How a point lies on a part. Lengths are in metres, and directions are the world's."""

    gap: float
    """To the outline; below 0 inside."""
    out_x: float
    out_y: float
    side_gap: float
    """To the nearer of an oblong's other two sides."""
    side_x: float
    side_y: float
    tilt_x: float
    tilt_y: float
    """The way that the surface falls."""
    crease: float
    """To a roof's ridge or hip."""
    course: float
    rib: float
    """The phases of the finish's two patterns."""


@kernel
def halves(part: Floats, pixel_m: float) -> tuple[float, float]:
    """Nothing is drawn thinner than a pixel."""
    return max(part[HALF_WIDTH], 0.5 * pixel_m), max(part[HALF_LENGTH], 0.5 * pixel_m)


@kernel
def reaches(part: Floats, margin_m: float) -> tuple[float, float]:
    """Half the sides of the box around a part."""
    sin, cos, width, length = abs(part[AHEAD_X]), abs(part[AHEAD_Y]), part[HALF_WIDTH], part[HALF_LENGTH]
    if part[IS_ROUND]:
        return max(width, length) + margin_m, max(width, length) + margin_m
    return width * cos + length * sin + margin_m, width * sin + length * cos + margin_m


@kernel
def fray_m(part: Floats) -> float:
    return min(FRAY_M, 0.4 * part[HALF_WIDTH]) if part[LEAVES] or part[POINTS] else 0.0


@kernel
def gap_to(part: Floats, x: float, y: float, pixel_m: float) -> float:
    dx, dy, (width, length) = x - part[X], y - part[Y], halves(part, pixel_m)
    across, along = dx * part[AHEAD_Y] - dy * part[AHEAD_X], dx * part[AHEAD_X] + dy * part[AHEAD_Y]
    if part[IS_ROUND]:
        return (math.sqrt((across / width) ** 2 + (along / length) ** 2) - 1) * min(width, length)
    return float(max(abs(across) - width, abs(along) - length))


@kernel
def spot_on(part: Floats, x: float, y: float, pixel_m: float) -> Spot:
    dx, dy, sin, cos = x - part[X], y - part[Y], part[AHEAD_X], part[AHEAD_Y]
    across, along, (width, length) = dx * cos - dy * sin, dx * sin + dy * cos, halves(part, pixel_m)
    gap, relief, wave = gap_to(part, x, y, pixel_m), int(part[RELIEF]), math.tau / part[PERIOD]
    # Ribs are fixed to the world, so that they run on unbroken along a line of parts.
    rib, side_gap, side_x, side_y, crease = wave * (x * sin + y * cos), -1e3, 0.0, 0.0, 1e3
    if part[IS_ROUND]:
        apart = math.sqrt(dx * dx + dy * dy) + 1e-9
        out_x, out_y, course = dx / apart, dy / apart, wave * apart
        steep = min(1 + gap / min(width, length), 1.0) if relief == Relief.DOMED else min(apart / pixel_m, 1.0)
        tilt = 0.0 if relief == Relief.FLAT else 1.25 * steep
        rib = part[POINTS] * math.atan2(across, along) if part[POINTS] else rib
        return Spot(gap, out_x, out_y, side_gap, side_x, side_y, tilt * out_x, tilt * out_y, crease, course, rib)
    right, ahead = math.copysign(1.0, across), math.copysign(1.0, along)
    out_x, out_y, side_x, side_y = right * cos, -right * sin, ahead * sin, ahead * cos
    tilt_x, tilt_y, side_gap, course = out_x, out_y, abs(along) - length, wave * abs(across)
    if side_gap > abs(across) - width:
        out_x, out_y, side_x, side_y, side_gap = side_x, side_y, out_x, out_y, abs(across) - width
    if relief == Relief.PEAKED:
        tilt_x, tilt_y, crease, course = out_x, out_y, 0.7 * (gap - side_gap), -wave * gap
    elif relief == Relief.GABLED:
        crease = abs(across)
    tilt = 0.0 if relief == Relief.FLAT else clamp(2 * crease / pixel_m, 0.0, 1.0)
    return Spot(gap, out_x, out_y, side_gap, side_x, side_y, tilt * tilt_x, tilt * tilt_y, crease, course, rib)


@kernel
def sharpness(period_m: float, pixel_m: float) -> float:
    """A pattern fades out before it is too fine for the pixels."""
    return clamp((period_m / pixel_m - 2.2) / 3, 0.0, 1.0)


@kernel
def pattern_depths(part: Floats, spot: Spot, pixel_m: float) -> tuple[float, float]:
    """How strongly the courses and the ribs show at a spot."""
    rib_m = math.tau * (part[HALF_WIDTH] + spot.gap) / part[POINTS] if part[POINTS] else part[PERIOD]
    return part[COURSES] * sharpness(part[PERIOD], pixel_m), part[RIBS] * sharpness(rib_m, pixel_m)
