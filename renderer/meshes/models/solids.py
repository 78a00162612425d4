"""The plain solids, with which a level is blocked out and a team's own kinds are drawn."""

import math

from renderer.meshes.builder import Builder, oblong, spaced
from renderer.meshes.colors import (
    TIMBER,
)
from renderer.meshes.models.design import Design
from renderer.palette import lit


def pillar(b: Builder, d: Design) -> None:
    color, cap = d.main(), 0.05 * d.height
    b.box((0, 0, -0.4), (d.width, d.length, 0.4 + cap), lit(color, 0.9))
    shaft = ((0.47, 0.05), (0.38, 0.1), (0.32, 0.89), (0.46, 0.95))
    b.lathe((0, 0, 0), [(d.width * out, d.height * up) for out, up in shaft], color, 10, mottled=True)
    b.box((0, 0, d.height - cap), (d.width, d.length, cap), lit(color, 0.9), floor=True)


def block(b: Builder, d: Design) -> None:
    b.box((0, 0, 0), (d.width, d.length, d.height), d.main(), floor=True)


def drum(b: Builder, d: Design) -> None:
    b.lathe((0, 0, 0), [(0, 0), (d.width / 2, 0), (d.width / 2, d.height)], d.main(), 16)


def ball(b: Builder, d: Design) -> None:
    angles = (math.pi * step / 8 for step in range(9))
    arc = [(round(math.sin(angle), 9) * d.width / 2, (1 - math.cos(angle)) * d.height / 2) for angle in angles]
    b.lathe((0, 0, 0), arc, d.main(), 14)


def dome(b: Builder, d: Design) -> None:
    arc = [(math.cos(step * math.pi / 8) * d.width / 2, math.sin(step * math.pi / 8) * d.height) for step in range(5)]
    b.lathe((0, 0, 0), [(d.width / 2, -0.3), *arc], d.main(), 14)


def cone(b: Builder, d: Design) -> None:
    b.lathe((0, 0, 0), [(0, 0), (d.width / 2, 0), (0, d.height)], d.main(), 14)


def pyramid(b: Builder, d: Design) -> None:
    courses = [
        oblong(0, 0, d.height * step / 6, d.width * (1 - step / 6), d.length * (1 - step / 6)) for step in range(7)
    ]
    b.loft(courses, [lit(d.main(), 1 - 0.06 * (step % 2)) for step in range(6)])


def steps(b: Builder, d: Design) -> None:
    """They rise along the heading."""
    treads = spaced(d.length, d.length / min(max(d.height / 0.25, 2), 40))
    for index, y in enumerate(treads):
        size = (d.width, d.length / len(treads), d.footing + d.height * (index + 1) / len(treads))
        b.box((0, y, -d.footing), size, lit(d.main(), 1 - 0.06 * (index % 2)), floor=True)


def post(b: Builder, d: Design) -> None:
    b.box((0, 0, -0.1 * d.height), (0.34 * d.width, 0.34 * d.length, 0.9 * d.height), TIMBER)
    b.box((0, 0, 0.72 * d.height), (d.width, d.length, 0.2 * d.height), d.main(), floor=True)
    b.box((0, 0, 0.92 * d.height), (d.width, d.length, 0.08 * d.height), lit(d.main(), 0.85), 0)
