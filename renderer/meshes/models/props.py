"""Furniture of the street and the yard, and markers."""

from itertools import pairwise

from renderer.meshes.builder import Builder, around, corners_of, oblong, spaced
from renderer.meshes.colors import (
    DARK,
    DARK_STONE,
    GOLD,
    IRON,
    LAMPLIGHT,
    LEAF,
    PALE_STONE,
    PALE_WOOD,
    POND,
    RED,
    STONE,
    TILE,
    TIMBER,
    WHITE,
    WOOD,
    palette,
)
from renderer.meshes.faces import Vector
from renderer.meshes.models import joinery as j
from renderer.meshes.models.design import Design
from renderer.palette import Color, lit

AWNINGS = palette("#c94f43", "#3e7cb8", "#4f9a58")


def well(b: Builder, d: Design) -> None:
    radius, rim, eaves = d.width / 2, 0.34 * d.height, 0.76 * d.height
    stone = d.main(STONE)
    kerb = [(radius, -0.5), (radius, rim), (0.72 * radius, rim), (0.72 * radius, 0.7 * rim), (0, 0.7 * rim)]
    b.lathe((0, 0, 0), kerb, [stone, lit(stone, 1.1), DARK_STONE, POND], mottled=True)
    for sign in (-1, 1):
        b.box((0.8 * sign * radius, 0, rim), (0.14, 0.14, eaves - rim), TIMBER)
    b.beam((-radius, 0, 0.65 * d.height), (radius, 0, 0.65 * d.height), 0.12, WOOD)
    b.box((0, 0, 1.5 * rim), (0.03, 0.03, 0.65 * d.height - 1.5 * rim), PALE_WOOD)
    b.lathe((0, 0, 1.2 * rim), [(0.12, 0), (0.17, 0.3 * rim)], WOOD, 6)
    with b.at(heading=90):
        j.gable_roof(b, 0.75 * d.length, 0.9 * d.width, eaves, d.height, d.color or TILE, WOOD, 0.1)


def statue(b: Builder, d: Design) -> None:
    color, base = d.main(), 0.34 * d.height
    b.box((0, 0, -0.5), (d.width, d.length, 0.5 + 0.2 * base), DARK_STONE)
    b.box((0, 0, 0), (0.66 * d.width, 0.66 * d.length, 0.9 * base), STONE, 0.9)
    b.box((0, 0, 0.88 * base), (0.74 * d.width, 0.74 * d.length, 0.12 * base), PALE_STONE, floor=True)
    with b.at((0, 0, base), scale=(d.height - base) / 2.2):
        for sign in (-1, 1):
            b.beam((0.15 * sign, 0.08 * sign, 0), (0.1 * sign, 0, 0.85), 0.19, color)
        b.box((0, 0, 0.75), (0.4, 0.26, 0.65), color, 1.25, floor=True)
        b.lump((0, 0, 1.57), (0.15, 0.15, 0.17), color, rough=0)
        b.loft([oblong(0, -0.3, 0.2, 0.7, 0.1), oblong(0, -0.17, 1.38, 0.48, 0.08)], lit(color, 0.88))
        b.beam((0.27, 0, 1.3), (0.48, 0.15, 1.62), 0.14, color)
        b.beam((0.48, 0.15, 1.55), (0.55, 0.2, 2.2), 0.08, color, 0.3)
        b.beam((-0.27, 0, 1.32), (-0.36, 0.15, 0.9), 0.14, color)
        b.beam((-0.36, 0.2, 0.92), (-0.39, 0.27, 0.92), 0.48, lit(color, 0.88), sides=6)


def tent(b: Builder, d: Design) -> None:
    cloth, half, end = d.main(), d.width / 2, d.length / 2
    for index, y in enumerate(bays := spaced(d.length, d.length / 5)):
        shade = cloth if index % 2 == 0 else lit(cloth, 0.88) if d.color else d.pick(AWNINGS, "stripe")
        outline = [(-half, -0.3), (half, -0.3), (0.92 * half, 0.16 * d.height), (0, d.height)]
        b.extrude([*outline, (-0.92 * half, 0.16 * d.height)], y - end / len(bays), y + end / len(bays), shade)
    b.patch([(-0.4 * half, 0), (0.4 * half, 0), (0, 0.8 * d.height)], DARK, end + 0.02)
    for sign in (-1, 1):
        b.box((0, sign * end, 0), (0.08, 0.08, 1.08 * d.height), TIMBER)
        b.beam((0, sign * end, d.height), (0.3, sign * (end + 0.7), -0.1), 0.03, PALE_WOOD, sides=3)


def campfire(b: Builder, d: Design) -> None:
    radius = d.width / 2
    for index, (x, y, _) in enumerate(around(8, 0.82 * radius)):
        b.lump((x, y, 0.03), (0.24 * radius, 0.24 * radius, 0.2 * radius), DARK_STONE, index)
    for x, y, _ in around(5, 0.6 * radius):
        b.beam((x, y, 0), (0.1 * x, 0.1 * y, 0.45 * d.height), 0.16 * radius, TIMBER)
    with b.glowing():
        b.lathe(
            (0, 0, 0), [(0.2 * radius, 0), (0.34 * radius, 0.45 * d.height), (0, 1.4 * d.height)], d.color or d.usual, 5
        )
        for x, y, _ in around(3, 0.25 * radius, 30):
            b.lathe((x, y, 0), [(0, 0), (0.2 * radius, 0.35 * d.height), (0, 0.95 * d.height)], LAMPLIGHT, 4)


def stall(b: Builder, d: Design) -> None:
    cloth = d.color or (d.pick(AWNINGS, "awning") if d.kind == "stall" else d.usual)
    counter, front, back = 0.36 * d.height, d.length / 2 + 0.2, -d.length / 2
    b.box(
        (0, 0.2 * d.length, -0.3), (0.92 * d.width, 0.5 * d.length, counter + 0.3), WOOD if d.color else d.walls(WOOD)
    )
    for x, y in corners_of(0.94 * d.width, 0.92 * d.length):
        b.box((x, y, -0.3), (0.1, 0.1, 0.3 + d.height * (0.82 if y > 0 else 0.97)), TIMBER)
    for index, x in enumerate(spaced(d.width, d.width / 7)):
        left, right, low, stripe = x - d.width / 14, x + d.width / 14, 0.82 * d.height, WHITE if index % 2 else cloth
        b.sheet([(left, back, d.height), (right, back, d.height), (right, front, low), (left, front, low)], stripe)
        b.sheet([(left, front, low), (right, front, low), (right, front, low - 0.2), (left, front, low - 0.2)], stripe)
    for x, wares in zip(spaced(0.84 * d.width, 0.28 * d.width), (RED, GOLD, LEAF), strict=True):
        b.lump((x, 0.22 * d.length, counter), (0.11 * d.width, 0.16 * d.length, 0.2), wares)


def sign(b: Builder, d: Design) -> None:
    b.box((0, 0, -0.4), (0.13, 0.13, d.height + 0.4), TIMBER)
    for heading, share in ((0, 0.8), (195, 0.6)):
        with b.at((0, 0, share * d.height), heading):
            half = d.width / 2
            arrow = [(-half, 0), (0.6 * half, 0), (half, 0.15), (0.6 * half, 0.3), (-half, 0.3)]
            b.extrude(arrow, 0.06, 0.12, d.main(PALE_WOOD))
            b.panel(-0.1 * half, 0.12, 1.1 * half, 0.06, TIMBER, 0.13)


def lamp(b: Builder, d: Design) -> None:
    post, foot = d.main(IRON), 0.78 * d.height
    b.lathe((0, 0, 0), [(0.18, -0.4), (0.16, 0.3), (0.06, 0.6), (0.05, foot - 0.1), (0.2, foot)], post, 6)
    with b.glowing():
        b.box((0, 0, foot), (0.56 * d.width, 0.56 * d.length, 0.13 * d.height), d.color or d.usual, 1.4)
    b.box((0, 0, 0.91 * d.height), (d.width, d.length, 0.09 * d.height), post, 0.1, floor=True)


def banner(b: Builder, d: Design) -> None:
    b.box((0, 0, -0.4), (d.width, d.length, 0.7), DARK_STONE, 0.7)
    j.flag(b, (0, 0, 0), d.height, d.main(), 0.36 * d.height)


def spawn_point(b: Builder, d: Design) -> None:
    radius = d.width / 2
    b.lathe((0, 0, 0), [(1.15 * radius, -0.3), (radius, 0.12)], PALE_STONE)
    with b.glowing():
        b.lathe((0, 0, 0), [(0.75 * radius, 0.1), (0.75 * radius, 0.15)], d.main())
    b.lathe((0, 0, 0), [(0, 0.3 * d.height), (0.7 * radius, 0.75 * d.height), (0, d.height)], d.main(), 4)


def cask(b: Builder, foot: Vector, radius: float, height: float, color: Color) -> None:
    staves = ((0.8, -0.1), (0.94, 0.2), (0.97, 0.28), (1, 0.5), (0.97, 0.72), (0.94, 0.8), (0.8, 1), (0.7, 0.96))
    colors = [color, IRON, color, color, IRON, color, lit(color, 1.25)]
    b.lathe(foot, [(radius * bulge, height * up) for bulge, up in staves], colors)


def barrel(b: Builder, d: Design) -> None:
    cask(b, (0, 0, 0), d.width / 2, d.height, d.main(WOOD))


def crate(b: Builder, d: Design) -> None:
    color = d.main(PALE_WOOD)
    b.box((0, 0, 0), (d.width, d.length, d.height), lit(color, 0.78), floor=True)
    b.polygon(oblong(0, 0, d.height + 0.01, 0.76 * d.width, 0.76 * d.length), color)
    for _, span in j.facades(b, d.width, d.length):
        b.panel(0, 0.12 * d.height, 0.76 * span, 0.76 * d.height, color, 0.01)
        j.brace(b, (-0.34 * span, 0.1 * d.height), (0.34 * span, 0.9 * d.height), lit(color, 0.78), 0.16)


def chest(b: Builder, d: Design) -> None:
    with b.at(heading=90):
        b.extrude(j.arched(0, 0, d.length, d.height), -d.width / 2, d.width / 2, d.main(WOOD))
        for y in (-0.34 * d.width, 0.34 * d.width):
            b.extrude(j.arched(0, 0, d.length + 0.04, d.height + 0.02), y - 0.05, y + 0.05, GOLD)
    b.panel(0, 0.48 * d.height, d.width, 0.03, DARK, d.length / 2 + 0.005)
    b.box((0, d.length / 2, 0.36 * d.height), (0.16, 0.07, 0.18), GOLD, floor=True)


def cart(b: Builder, d: Design) -> None:
    wood, axle, width, length = d.main(WOOD), 0.4 * d.height, 0.8 * d.width, 0.62 * d.length
    with b.at((0, -0.19 * d.length, axle)):
        b.box((0, 0, 0), (width, length, 0.36 * d.height), wood, 1.08, floor=True)
        b.lump((0, 0, 0.36 * d.height), (0.42 * width, 0.44 * length, 0.26 * d.height), lit(GOLD, 0.92), 3)
        for sign in (-1, 1):
            b.beam((0.46 * sign * d.width, 0, 0), (0.52 * sign * d.width, 0, 0), 1.9 * axle, TIMBER, sides=10)
            b.beam((0.5 * sign * d.width, 0, 0), (0.53 * sign * d.width, 0, 0), 1.45 * axle, PALE_WOOD, sides=10)
            b.beam((0, 0, 0), (0.58 * sign * d.width, 0, 0), 0.16, IRON)
            b.beam((0.4 * sign * width, 0, 0), (0.3 * sign * width, 0.69 * d.length, -0.7 * axle), 0.09, TIMBER)


def table(b: Builder, d: Design, height: float | None = None) -> None:
    top = height or d.height
    for index, y in enumerate(spaced(d.length, d.length / 3)):
        b.box((0, y, top - 0.08), (d.width, d.length / 3, 0.08), lit(d.main(), 1 + 0.1 * (index % 2)), floor=True)
    for x, y in corners_of(d.width - 0.2, d.length - 0.16):
        b.box((x, y, -0.2), (0.1, 0.1, top + 0.12), TIMBER)


def bench(b: Builder, d: Design) -> None:
    table(b, d, 0.56 * d.height)
    b.box((0, 0.05 - d.length / 2, 0.74 * d.height), (d.width, 0.06, 0.26 * d.height), d.main(), floor=True)
    for sign in (-1, 1):
        b.box((sign * (d.width / 2 - 0.1), -d.length / 2, 0), (0.08, 0.06, 0.95 * d.height), TIMBER)


def haystack(b: Builder, d: Design) -> None:
    heap = ((0.44, -0.2), (0.5, 0.25), (0.43, 0.55), (0.46, 0.53), (0.26, 0.84), (0, 1))
    b.lathe((0, 0, 0), [(d.width * out, d.height * up) for out, up in heap], d.main(), 9, mottled=True)
    b.box((0, 0, 0.9 * d.height), (0.07, 0.07, 0.22 * d.height), TIMBER)


def log(b: Builder, d: Design) -> None:
    """One no longer than it is thick is a stump."""
    if d.length < 1.5 * d.width:
        roots = [(0.7 * d.width, -0.2), (0.5 * d.width, 0.3 * d.height), (0.46 * d.width, d.height), (0, d.height)]
        b.lathe((0, 0, 0), roots, [d.main(), d.main(), PALE_WOOD], 7)
        return
    end, z = d.length / 2, 0.45 * d.height
    b.beam((0, -end, z), (0, end, z), d.width, d.main(), 0.9, 7)
    b.beam((0, -end - 0.02, z), (0, end + 0.02, z), 0.72 * d.width, PALE_WOOD, 0.9, 7)
    b.beam((0, 0.3 * end, z), (0.7 * d.width, 0.45 * end, 1.2 * d.height), 0.3 * d.width, d.main(), 0.7, 5)


def boat(b: Builder, d: Design) -> None:
    """A tall one has a mast and a sail."""
    hull, side = d.main(), min(0.66 * d.height, 0.37 * d.width)
    plan = ((-0.32, -0.5), (0.32, -0.5), (0.5, -0.1), (0.4, 0.25), (0, 0.5), (-0.4, 0.25), (-0.5, -0.1))
    strakes = ((0.5, -0.5), (0.94, 0.6), (1, 1), (0.86, 1), (0.8, 0.4))
    rings = [
        [(x * d.width * out, y * d.length * (0.5 + out / 2), side * up * (1 + y * y)) for x, y in plan]
        for out, up in strakes
    ]
    b.loft(rings, [hull, WHITE, TIMBER, PALE_WOOD])
    if d.height < 2.5:
        for y in (-0.28, 0.05):
            b.box((0, y * d.length, 0.72 * side), (0.8 * d.width, 0.3, 0.07), hull)
        b.beam((-0.2 * d.width, -0.3 * d.length, side), (0.62 * d.width, 0.2 * d.length, 1.2 * side), 0.07, PALE_WOOD)
        return
    b.box((0, -0.36 * d.length, 0), (0.6 * d.width, 0.2 * d.length, 1.7 * side), hull)
    j.flag(b, (0, 0.05 * d.length, 0), d.height, RED, 0.12 * d.height)
    bellies = [(0.07 * d.length + out * d.width, up * d.height) for out, up in ((0, 0.34), (0.14, 0.6), (0, 0.86))]
    for (y0, z0), (y1, z1) in pairwise(bellies):
        b.sheet([(-d.width / 2, y0, z0), (d.width / 2, y0, z0), (d.width / 2, y1, z1), (-d.width / 2, y1, z1)], WHITE)
    b.beam((-0.58 * d.width, *bellies[2]), (0.58 * d.width, *bellies[2]), 0.16, TIMBER)


def gravestone(b: Builder, d: Design) -> None:
    b.box((0, 0, -0.3), (d.width, d.length, 0.42), DARK_STONE)
    b.extrude(j.arched(0, 0, 0.84 * d.width, d.height), -0.25 * d.length, 0.25 * d.length, d.main())
    b.panel(0, 0.36 * d.height, 0.07, 0.44 * d.height, IRON, 0.25 * d.length + 0.01)
    b.panel(0, 0.62 * d.height, 0.4 * d.width, 0.07, IRON, 0.25 * d.length + 0.01)


def altar(b: Builder, d: Design) -> None:
    top = 0.8 * d.height
    b.box((0, 0, -0.3), (d.width, d.length, 0.45), DARK_STONE)
    b.box((0, 0, 0), (0.76 * d.width, 0.66 * d.length, top), d.main())
    b.box((0, 0, top - 0.14), (0.94 * d.width, 0.86 * d.length, 0.14), lit(d.main(), 1.08), floor=True)
    b.box((0, 0, 0.45 * top), (0.28 * d.width, 0.88 * d.length, 0.56 * top), RED)
    for x in (-0.33 * d.width, 0.33 * d.width):
        b.box((x, 0, top), (0.08, 0.08, 0.14 * d.height), WHITE)
        with b.glowing():
            b.box((x, 0, 0.94 * d.height), (0.07, 0.07, 0.1 * d.height), LAMPLIGHT, 0)
