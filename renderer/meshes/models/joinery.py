"""The pieces that buildings share: facades, doors, windows, roofs, battlements and flags."""

import math
from collections.abc import Iterator
from itertools import pairwise

from renderer.meshes.builder import Builder, Profile, around, oblong, spaced
from renderer.meshes.colors import DARK, DARK_STONE, GLASS, GOLD, IRON, PALE_STONE, TIMBER, WHITE
from renderer.meshes.faces import Vector
from renderer.palette import Color, lit

FRONT, RIGHT, BACK, LEFT = range(4)


def facades(b: Builder, width: float, length: float, centre: Vector = (0, 0, 0)) -> Iterator[tuple[int, float]]:
    """Each side of a box and its span, while the builder's frame lies on that side and looks outwards."""
    x, y, z = centre
    for side, (dx, dy) in enumerate(((0, 1), (1, 0), (0, -1), (-1, 0)) if b.fine else ()):
        with b.at((x + dx * width / 2, y + dy * length / 2, z), 90 * side):
            yield side, length if side % 2 else width


def facets(b: Builder, radius: float, z: float, count: int, sides: int, lean: float = 0) -> Iterator[int]:
    """The same for some sides of a lathe, the front one first. `lean` is the radius that it loses for each metre up."""
    for index, (x, y, heading) in enumerate(around(count, radius * math.cos(math.pi / sides)) if b.fine else ()):
        with b.at((x, y, z), heading, math.degrees(math.atan(lean))):
            yield index


def arched(x: float, z: float, width: float, height: float) -> Profile:
    half, spring = width / 2, z + height - width / 2
    curve = [
        (x + half * math.cos(step * math.pi / 4), spring + half * math.sin(step * math.pi / 4)) for step in range(5)
    ]
    return [(x + half, z), *curve, (x - half, z)]


def door(b: Builder, x: float, color: Color, frame: Color, width: float = 1.1, height: float = 2.1) -> None:
    b.patch(arched(x, 0, width + 0.36, height + 0.18), frame, 0.1)
    b.patch(arched(x, 0, width, height), color, 0.13)
    b.panel(x + (0 if width > 1.5 else 0.3 * width), 0.42 * height, 0.12, 0.12, IRON, 0.16)


def window(b: Builder, x: float, z: float, frame: Color, shutters: Color | None = None, tall: float = 1.0) -> None:
    if shutters:
        b.panel(x, z, 1.56, tall, shutters, 0.06)
    b.panel(x, z - 0.08, 0.9, tall + 0.16, frame, 0.085)
    b.panel(x, z, 0.72, tall, GLASS, 0.11)
    b.panel(x, z, 0.07, tall, frame, 0.13)
    b.panel(x, z + tall / 2, 0.72, 0.07, frame, 0.13)


def lancet(b: Builder, x: float, z: float, width: float, height: float, color: Color = DARK) -> None:
    b.patch(arched(x, z - 0.14, width + 0.3, height + 0.3), PALE_STONE, 0.06)
    b.patch(arched(x, z, width, height), color, 0.09)


def brace(b: Builder, start: tuple[float, float], end: tuple[float, float], color: Color, thick: float = 0.2) -> None:
    (x0, z0), (x1, z1), half = start, end, thick / 2
    b.patch([(x0 - half, z0), (x0 + half, z0), (x1 + half, z1), (x1 - half, z1)], color, 0.04)


def stonework(b: Builder, span: float, low: float, high: float, color: Color, seed: int) -> None:
    """A few stones that stand out from a wall."""
    for index in range(min(round(span * (high - low) / 5), 14)):
        across, up = (seed % 97 / 97 + index * 0.618) % 1, (seed % 89 / 89 + index * 0.382 + index**2 * 0.13) % 1
        shade = lit(color, 0.88 if index % 2 else 1.08)
        b.panel((across - 0.5) * (span - 1), low + up * (high - low - 0.4), 0.75, 0.34, shade, 0.02 + index / 1000)


def plinth(b: Builder, width: float, length: float, footing: float, top: float = 0.45) -> None:
    b.box((0, 0, -footing), (width + 0.14, length + 0.14, footing + top), DARK_STONE)


def gable_roof(
    b: Builder, width: float, length: float, eaves: float, ridge: float, roof: Color, wall: Color, thick: float = 0.22
) -> None:
    """The ridge runs along y, and the roof overhangs the walls."""
    half, top = width / 2, ridge - thick
    over = min(0.55, 0.12 * width)
    edge, low, end = half + over, eaves - over * (top - eaves) / half, length / 2 + over
    b.extrude([(-half, eaves), (half, eaves), (0, top)], -length / 2, length / 2, wall)
    courses = max(2, min(round(math.hypot(edge, top - low) / 1.1), 6)) if b.fine else 1
    for heading in (0, 180):
        with b.at(heading=heading):
            _slope(b, (edge, low), top, end, thick, courses, roof)
    if b.fine:
        b.beam((0, -end - 0.05, ridge - 0.04), (0, end + 0.05, ridge - 0.04), 0.26, lit(roof, 0.8))


def _slope(
    b: Builder, foot: tuple[float, float], top: float, end: float, thick: float, courses: int, roof: Color
) -> None:
    edge, low = foot
    marks = [(edge * (1 - step / courses), low + thick + (top - low) * step / courses) for step in range(courses + 1)]
    for index in range(courses):
        (x0, z0), (x1, z1) = marks[index : index + 2]
        b.polygon([(x0, -end, z0), (x0, end, z0), (x1, end, z1), (x1, -end, z1)], lit(roof, 1 - 0.07 * (index % 2)))
    if b.fine:
        rim = lit(roof, 0.8)
        under = [(0, -end, top), (0, end, top), (edge, end, low), (edge, -end, low)]
        b.polygon(under, rim)
        for (x0, y0, z0), (x1, y1, z1) in zip(under[1:], [*under[2:], under[0]], strict=True):
            b.polygon([(x0, y0, z0), (x0, y0, z0 + thick), (x1, y1, z1 + thick), (x1, y1, z1)], rim)


def hip_roof(b: Builder, width: float, length: float, eaves: float, ridge: float, roof: Color, thick: float) -> None:
    """Slopes on all four sides; thick, it is a thatch."""
    width, length, rise = width + 1.2, length + 1.2, ridge - eaves
    crest = max(length - 0.62 * width, 0.3)
    rings = [oblong(0, 0, eaves - 0.25, width - 0.3, length - 0.3)]
    for share, bulge in ((0, 0), (0.42, 0.25 * thick), (0.82, 0.2 * thick), (1, 0)):
        z = eaves - 0.25 + thick + (rise + 0.25 - thick) * share + bulge * rise * 0.3
        rings.append(oblong(0, 0, z, width + (0.3 - width) * share, length + (crest - length) * share))
    b.loft(rings, [lit(roof, 0.8), lit(roof, 0.93), roof, lit(roof, 0.86)])


def chimney(b: Builder, x: float, y: float, low: float, top: float, color: Color) -> None:
    if b.fine:
        b.box((x, y, low), (0.7, 0.7, top - low - 0.2), color)
        b.box((x, y, top - 0.2), (0.9, 0.9, 0.2), lit(color, 0.8), floor=True)
        b.polygon(oblong(x, y, top + 0.02, 0.45, 0.45), DARK)


def battlements(b: Builder, width: float, length: float, centre: Vector, color: Color, size: float = 0.9) -> None:
    for _, span in facades(b, width, length, centre):
        for x in spaced(span, 2 * size):
            b.box((x, -0.22, 0), (size, 0.44, size), color)


def flag(b: Builder, foot: Vector, height: float, color: Color, fly: float = 1.6) -> None:
    if not b.fine:
        return
    x, y, z = foot
    top, drop = z + height - 0.15, 0.55 * fly
    b.beam(foot, (x, y, z + height), 0.04 + 0.04 * fly, WHITE if height > 3 else TIMBER)
    b.box((x, y, z + height - 0.04), (0.1 * fly, 0.1 * fly, 0.1 * fly), GOLD, 0.3)
    folds = [(x + fly * step / 3, y + 0.12 * fly * (step % 2), drop * 0.07 * step) for step in range(4)]
    for (x0, y0, in0), (x1, y1, in1) in pairwise(folds):
        b.sheet(
            [(x0, y0, top - drop + in0), (x1, y1, top - drop + in1), (x1, y1, top - in1), (x0, y0, top - in0)], color
        )
