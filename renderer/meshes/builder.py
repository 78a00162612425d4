"""A modelling kit of boxes, lathes, beams and lumps. x is to the right, y ahead and z up."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import chain, pairwise
from random import Random

import numpy as np
from scipy.spatial import ConvexHull

from planner.noise import Floats
from renderer.meshes.faces import Faces, Finish, Model, Vector
from renderer.palette import Color, lit

Ring = Sequence[Vector]
Profile = Sequence[tuple[float, float]]
MOTTLE = (1.0, 0.93, 1.06, 1.0, 0.93, 1.0, 1.06)


class Builder:
    def __init__(self, *, fine: bool = True) -> None:
        self.fine = fine
        """False for a model that is only seen from afar, and so leaves out its panels and its trim."""
        self._points: list[Vector] = []
        self._polygons: list[int] = []
        """Six numbers for each: its points, its frame, whether it glows, and its colour."""
        self._frames, self._frame, self._glows = [np.eye(4)], 0, False
        self._parts: dict[str, tuple[Vector, Builder]] = {}

    @contextmanager
    def at(self, place: Vector = (0, 0, 0), heading: float = 0, tilt: float = 0, scale: float = 1) -> Iterator[None]:
        """Draws in a frame of its own. `tilt` lifts the nose, and both angles are in degrees."""
        outer, frame = self._frame, _turned(heading, tilt) * scale
        frame[:, 3] = *place, 1
        self._frames.append(self._frames[outer] @ frame)
        self._frame = len(self._frames) - 1
        yield
        self._frame = outer

    @contextmanager
    def glowing(self) -> Iterator[None]:
        self._glows = True
        yield
        self._glows = False

    def part(self, name: str, pivot: Vector) -> "Builder":
        """A builder for a moving part, in the coordinates of the whole."""
        return self._parts.setdefault(name, (pivot, Builder(fine=self.fine)))[1]

    def polygon(self, points: Ring, color: Color) -> None:
        """Convex, and counter-clockwise from the side that shows."""
        self._points += points
        self._polygons += len(points), self._frame, self._glows, *color

    def sheet(self, points: Ring, color: Color) -> None:
        self.polygon(points, color)
        self.polygon(points[::-1], color)

    def patch(self, outline: Profile, color: Color, out: float = 0.03) -> None:
        """A flat shape of (x, z) points on the plane y = `out`, facing ahead."""
        if self.fine:
            points = [(x, out, z) for x, z in outline]
            self.polygon(points if _normal(points)[1] > 0 else points[::-1], color)

    def panel(self, x: float, z: float, width: float, height: float, color: Color, out: float = 0.03) -> None:
        """An oblong patch, given by the middle of its lower edge."""
        if self.fine:
            left, right, top = x - width / 2, x + width / 2, z + height
            self.polygon([(right, out, z), (left, out, z), (left, out, top), (right, out, top)], color)

    def loft(
        self, rings: Sequence[Ring], colors: Color | list[Color], *, mottled: bool = False, ends: str = "both"
    ) -> None:
        """A skin over rings of equally many points. A list holds a colour for each band; `ends` may be last or none."""
        first, last = rings[0][0], rings[-1][0]
        normal = [a + b for a, b in zip(_normal(rings[0]), _normal(rings[-1]), strict=True)]
        if not any(normal):
            normal = list(_normal(rings[len(rings) // 2]))
        if sum(axis * (end - start) for axis, start, end in zip(normal, first, last, strict=True)) < 0:
            rings = [ring[::-1] for ring in rings]
        bands = colors if isinstance(colors, list) else [colors] * (len(rings) - 1)
        for band, (low, high) in enumerate(pairwise(rings)):
            for side in range(len(low)):
                color = lit(bands[band], MOTTLE[(3 * band + side) % len(MOTTLE)]) if mottled else bands[band]
                self.polygon((low[side - 1], low[side], high[side], high[side - 1]), color)
        if ends == "both":
            self.polygon(rings[0][::-1], bands[0])
        if ends != "none":
            self.polygon(rings[-1], bands[-1])

    def box(self, base: Vector, size: Vector, color: Color, taper: float = 1, *, floor: bool = False) -> None:
        """`base` is the middle of its underside, which is only drawn with `floor`."""
        x, y, z = base
        low, high = oblong(x, y, z, *size[:2]), oblong(x, y, z + size[2], size[0] * taper, size[1] * taper)
        for side in range(4):
            self.polygon((low[side - 1], low[side], high[side], high[side - 1]), color)
        self.polygon(high, color)
        if floor:
            self.polygon(low[::-1], color)

    def lathe(
        self, base: Vector, profile: Profile, colors: Color | list[Color], sides: int = 8, *, mottled: bool = False
    ) -> None:
        """`profile` holds radii and heights, from the bottom up. One flat side faces ahead."""
        x, y, z = base
        rings = [[(x + radius * dx, y + radius * dy, z + up) for dx, dy in _circle(sides)] for radius, up in profile]
        bands = colors if isinstance(colors, list) else [colors] * (len(rings) - 1)
        for band, (low, high) in enumerate(pairwise(rings)):
            for side in range(sides):
                color = lit(bands[band], MOTTLE[(3 * band + side) % len(MOTTLE)]) if mottled else bands[band]
                self.polygon((low[side - 1], low[side], high[side], high[side - 1]), color)
        self.polygon(rings[-1], bands[-1])

    def extrude(self, outline: Profile, back: float, front: float, color: Color) -> None:
        """A convex outline of (x, z) points, drawn out along y."""
        self.loft([[(x, y, z) for x, z in outline] for y in (back, front)], color)

    def beam(
        self, start: Vector, end: Vector, thick: float, color: Color, tip: float = 1, sides: int = 4, ends: str = "both"
    ) -> None:
        """`tip` is the share of its thickness that is left at the end."""
        length = math.dist(start, end) or 1
        dx, dy, dz = ((b - a) / length for a, b in zip(start, end, strict=True))
        level = math.hypot(dx, dy)
        rx, ry = (dy / level, -dx / level) if level > 1e-6 else (1.0, 0.0)
        ux, uy, uz = ry * dz, -rx * dz, rx * dy - ry * dx
        radius = thick / 2 / math.cos(math.pi / sides)
        rings = [
            [(x + r * (a * rx + b * ux), y + r * (a * ry + b * uy), z + r * b * uz) for a, b in _circle(sides)]
            for (x, y, z), r in ((start, radius), (end, radius * tip))
        ]
        self.loft(rings, color, ends=ends)

    def lump(self, centre: Vector, radii: Vector, color: Color, seed: int = 0, rough: float = 0.14) -> None:
        """A dented ball of 20 faces, lighter on top."""
        points, triangles = _icosahedron()
        dice = Random(seed)
        dents = np.array([1.1 + rough * (2 * dice.random() - 1) for _ in points])
        turned = points @ _turned(360 * dice.random(), 50 * dice.random())[:3, :3]
        corners = (turned * dents[:, None] * radii + centre).tolist()
        for triangle, rise in zip(triangles, turned[triangles, 2].mean(axis=1).tolist(), strict=True):
            light = 1.08 if rise > 0.42 else 1 if rise > -0.2 else 0.88
            self.polygon([tuple(corners[index]) for index in triangle], lit(color, light))

    def model(self, name: str, *, shared: bool = False, origin: Vector = (0, 0, 0)) -> Model:
        polygons = np.array(self._polygons, np.int64).reshape(-1, 6)
        sizes = polygons[:, 0]
        polygon = np.repeat(np.arange(len(sizes)), sizes - 2)
        first, second = (np.cumsum(sizes) - sizes)[polygon], np.arange(len(polygon)) + 2 * polygon + 1
        points, rows = np.fromiter(chain.from_iterable(self._points), float).reshape(-1, 3), polygons[polygon]
        frames = np.array(self._frames)[rows[:, 1]]
        corners = points[np.column_stack([first, second, second + 1])] @ frames[:, :3, :3].swapaxes(1, 2)
        faces = Faces.colored(corners + frames[:, None, :3, 3] - origin, rows[:, 3:])
        finishes: dict[Finish, Faces] = {"solid": faces}
        if (glows := rows[:, 2] > 0).any():
            finishes = {"solid": faces.where(~glows), "glow": faces.where(glows)}
        parts = {
            role: (pivot, part.model(f"{name}/{role}", shared=shared, origin=pivot))
            for role, (pivot, part) in self._parts.items()
        }
        return Model(name, finishes, parts, shared)


def oblong(x: float, y: float, z: float, width: float, length: float) -> list[Vector]:
    dx, dy = width / 2, length / 2
    return [(x - dx, y - dy, z), (x + dx, y - dy, z), (x + dx, y + dy, z), (x - dx, y + dy, z)]


def around(count: int, radius: float, start: float = 0) -> Iterator[tuple[float, float, float]]:
    """x, y and the heading outwards, of evenly spaced places on a circle."""
    for index in range(count):
        heading = start + 360 * index / count
        yield radius * math.sin(math.radians(heading)), radius * math.cos(math.radians(heading)), heading


def spaced(span: float, gap: float, least: int = 1) -> list[float]:
    """The middles of equal bays about `gap` wide, across a span whose middle is 0."""
    count = max(least, round(span / gap))
    return [span * ((index + 0.5) / count - 0.5) for index in range(count)]


def corners_of(width: float, length: float) -> list[tuple[float, float]]:
    return [(x, y) for x, y, _ in oblong(0, 0, 0, width, length)]


def _normal(ring: Ring) -> Vector:
    x = y = z = 0.0
    for (ax, ay, az), (bx, by, bz) in zip(ring, (*ring[1:], ring[0]), strict=True):
        x, y, z = x + (ay - by) * (az + bz), y + (az - bz) * (ax + bx), z + (ax - bx) * (ay + by)
    return x, y, z


@lru_cache(maxsize=64)
def _turned(heading: float, tilt: float) -> Floats:
    sin, cos = math.sin(math.radians(heading)), math.cos(math.radians(heading))
    up, ahead = math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
    return np.array([[cos, sin * ahead, -sin * up, 0], [-sin, cos * ahead, -cos * up, 0], [0, up, ahead, 0], [0] * 4])


@cache
def _circle(sides: int) -> list[tuple[float, float]]:
    angles = (math.pi / 2 + math.tau * (side + 0.5) / sides for side in range(sides))
    return [(math.cos(angle), math.sin(angle)) for angle in angles]


@cache
def _icosahedron() -> tuple[Floats, list[list[int]]]:
    golden = (1 + math.sqrt(5)) / 2
    ends = [(0, short, long) for short in (-1, 1) for long in (-golden, golden)]
    points = np.array([np.roll(end, shift) for end in ends for shift in range(3)]) / math.hypot(1, golden)
    triangles = sorted(map(sorted, ConvexHull(points).simplices.tolist()))
    return points, [each if np.linalg.det(points[each]) > 0 else each[::-1] for each in triangles]
