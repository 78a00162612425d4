"""Towers, castles, gates and ruins."""

import math
from itertools import pairwise

from renderer.meshes.builder import Builder, corners_of, spaced
from renderer.meshes.colors import (
    DARK,
    DARK_STONE,
    IRON,
    LEAF,
    PALE_STONE,
    SLATE,
    STONE,
    TILE,
    TIMBER,
    WOOD,
    palette,
)
from renderer.meshes.faces import Vector
from renderer.meshes.models import joinery as j
from renderer.meshes.models.design import Design
from renderer.meshes.models.houses import roof_for
from renderer.palette import Color, lit

BANNERS = palette("#c8433a", "#3e6fb8", "#e0b23a")


def turret(
    b: Builder, foot: Vector, radius: float, height: float, wall: Color, roof: Color | None, depth: float
) -> None:
    """A round tower, under a pointed roof or with an open, battlemented top."""
    x, y, z = foot
    top = height - (min(2.1 * radius, 0.36 * height) if roof else 0.9)
    shaft, neck, sides = 0.86 * radius, top - min(1.5, 0.2 * top), 8 if b.fine else 6
    rises = [1.2 + (neck - 1.8) * step / 4 for step in range(1, 5)] if b.fine else [neck - 0.6]
    profile = [(radius, -depth), (radius, 0.3), (shaft, 1.2), *((shaft, rise) for rise in rises)]
    colors = [DARK_STONE, DARK_STONE, *[wall] * len(rises), lit(wall, 0.85), wall]
    b.lathe(foot, [*profile, (radius, neck), (radius, top)], colors, sides, mottled=b.fine)
    if roof:
        rise = height - top
        cone = [(radius, top), (1.2 * radius, top - 0.1), (0.62 * radius, top + 0.36 * rise), (0, height)]
        b.lathe(foot, cone, [lit(roof, 0.8), lit(roof, 0.93), roof], sides)
    with b.at((x, y, z)):
        for _ in j.facets(b, radius, top, 0 if roof else 8, 8):
            b.box((0, -0.2, 0), (0.46 * radius, 0.4, 0.9), wall)
        for _ in j.facets(b, shaft, 0, 4, 8):
            for rise in spaced(neck - 3.5, 4.5):
                j.lancet(b, 0, (neck + 2) / 2 + rise - 0.3, min(0.45, 0.2 * radius), 1.3)


def tower(b: Builder, d: Design) -> None:
    radius, wall = min(d.width, d.length) / 2, d.walls(STONE)
    roof = roof_for(d, d.pick((SLATE, TILE), "roof") if d.kind == "tower" else d.usual)
    if d.material == "wood":
        _lookout(b, d, d.color or WOOD, roof)
    elif abs(d.width - d.length) > 0.2 * radius:
        _keep(b, (0, 0, 0), (d.width, d.length, d.height), wall, d)
    else:
        is_roofed = d.kind != "tower" or d.chance(0.65, "roofed")
        turret(b, (0, 0, 0), radius, d.height, wall, roof if is_roofed else None, d.footing)
        for _ in j.facets(b, radius, 0, 1, 8):
            b.box((0, -0.3, -d.footing), (min(1.8, 0.75 * radius), 0.7, 2.5 + d.footing), wall)
            j.door(b, 0, WOOD, PALE_STONE, min(1.1, 0.45 * radius))


def _lookout(b: Builder, d: Design, wood: Color, roof: Color) -> None:
    floor, size = d.height - min(4.6, 0.45 * d.height), (0.8 * d.width, 0.8 * d.length)
    eaves = floor + 0.58 * (d.height - floor)
    legs = corners_of(0.68 * d.width, 0.68 * d.length)
    for (x, y), (nx, ny) in pairwise([*legs, legs[0]]):
        b.beam((1.35 * x, 1.35 * y, -d.footing), (x, y, floor), 0.4, wood)
        b.beam((x, y, floor), (x, y, eaves), 0.25, wood)
        for low, high in ((0.05, 0.5), (0.5, 0.05), (0.5, 0.95), (0.95, 0.5)) if b.fine else ():
            wide, narrow = 1.33 - 0.33 * low, 1.33 - 0.33 * high
            b.beam((wide * x, wide * y, low * floor), (narrow * nx, narrow * ny, high * floor), 0.2, TIMBER)
    b.box((0, 0, floor), (*size, 1.1), wood, floor=True)
    b.box((0, 0, eaves), (d.width, d.length, d.height - eaves), roof, 0, floor=True)


def _keep(b: Builder, foot: Vector, size: Vector, wall: Color, d: Design) -> None:
    (x, y, _), (width, length, height) = foot, size
    b.box((x, y, -d.footing), (width, length, height - 1.9 + d.footing), wall)
    b.box((x, y, height - 1.9), (width + 0.6, length + 0.6, 1), lit(wall, 0.93), floor=True)
    j.battlements(b, width + 0.6, length + 0.6, (x, y, height - 0.9), wall)
    for side, span in j.facades(b, width, length, foot):
        j.stonework(b, span, 0.5, height - 2, wall, d.seed + side)
        for across in spaced(span, 3.6):
            for rise in spaced(height - 6, 4):
                j.lancet(b, across, height / 2 + rise, 0.6, 1.5)
        if side == j.FRONT:
            j.door(b, 0, WOOD, PALE_STONE, 1.6, 2.6)


def castle(b: Builder, d: Design) -> None:
    wall, roof = d.walls(STONE), roof_for(d, d.pick((SLATE, TILE, SLATE), "roof") if d.kind == "castle" else d.usual)
    radius, curtain, banner = 0.1 * min(d.width, d.length), 0.36 * d.height, d.pick(BANNERS, "banner")
    width, length = d.width - 1.5 * radius, d.length - 1.5 * radius
    for side, (dx, dy) in enumerate(((0, 1), (1, 0), (0, -1), (-1, 0))):
        with b.at((dx * width / 2, dy * length / 2, 0), 90 * side):
            span = length if side % 2 else width
            b.box((0, -0.9, -d.footing), (span, 1.8, curtain + d.footing), wall)
            j.stonework(b, span, 0.4, curtain, wall, d.seed + side)
            for x in spaced(span - 2 * radius, 1.8) if b.fine else ():
                b.box((x, -0.22, curtain), (0.9, 0.44, 0.9), wall)
    for x, y in corners_of(d.width - 2 * radius, d.length - 2 * radius):
        turret(b, (x, y, 0), radius, 0.76 * d.height, wall, roof, d.footing)
    with b.at((0, d.length / 2 - 0.2, 0)):
        gatehouse = (0.26 * d.width, 1.4 * radius, curtain + 2)
        b.box((0, -gatehouse[1] / 2, -d.footing), (*gatehouse[:2], gatehouse[2] + d.footing), lit(wall, 1.06))
        j.battlements(b, *gatehouse[:2], (0, -gatehouse[1] / 2, gatehouse[2]), lit(wall, 1.06))
        j.door(b, 0, TIMBER, PALE_STONE, 0.11 * d.width, 0.72 * curtain)
        for x in (-0.096 * d.width, 0.096 * d.width):
            hem, half = 0.45 * curtain, 0.017 * d.width
            tail = [(x - half, curtain + 1), (x - half, hem + 0.6), (x, hem), (x + half, hem + 0.6)]
            b.patch([*tail, (x + half, curtain + 1)], banner, 0.08)
    centre, keep = -0.1 * d.length, (0.4 * d.width, 0.36 * d.length, 0.72 * d.height)
    _keep(b, (0, centre, 0), keep, lit(wall, 1.06), d)
    spire = (d.pick((-0.4, 0.4), "spire") * keep[0], centre - 0.3 * keep[1])
    turret(b, (*spire, 0), 0.85 * radius, d.height + 0.5, wall, roof, 0)
    j.flag(b, (-0.4 * spire[0], centre, keep[2] - 0.9), d.height - keep[2] + 0.9, banner, 2.6)


def arch(b: Builder, d: Design, color: Color | None = None, top: float | None = None) -> None:
    color, top, back, front = color or d.main(), top or d.height, -d.length / 2, d.length / 2
    half = d.width / 2 - min(0.16 * d.width, 0.9)
    rise = min(half, 0.4 * top)
    spring = top - rise - 0.16 * top
    for sign in (-1, 1):
        b.box((sign * (half + d.width / 2) / 2, 0, -d.footing), (d.width / 2 - half, d.length, top + d.footing), color)
    curve = [(half * math.cos(step * math.pi / 7), spring + rise * math.sin(step * math.pi / 7)) for step in range(8)]
    for index, (start, end) in enumerate(pairwise(curve)):
        b.extrude([start, end, (end[0], top), (start[0], top)], back, front, lit(color, 1.06 if index % 2 else 1))


def gate(b: Builder, d: Design) -> None:
    """A wide or tall one is a gatehouse of stone, unless it is said to be of wood."""
    half = d.width / 2
    if d.material not in (None, "wood") or (d.material is None and d.height > 5.5):
        stone = d.main(STONE)
        arch(b, d, stone, d.height - 0.8)
        j.battlements(b, d.width, d.length, (0, 0, d.height - 0.8), stone, 0.8)
        eaves = 0.5 * d.height
    else:
        eaves = 0.78 * d.height
        for sign in (-1, 1):
            b.box((sign * (half - 0.25), 0, -d.footing), (0.5, 0.5, eaves + d.footing), d.main())
            b.beam((sign * (half - 0.3), 0, eaves - 1.1), (sign * (half - 1.3), 0, eaves - 0.1), 0.2, TIMBER)
        b.box((0, 0, eaves - 0.35), (d.width + 0.4, 0.4, 0.4), d.main(), floor=True)
        with b.at(heading=90):
            j.gable_roof(b, 0.8 * d.length, d.width, eaves, d.height, roof_for(d, TILE), d.main(), 0.14)
    for sign in (-1, 1) if b.fine else ():
        with b.at((sign * (half - min(0.16 * d.width, 0.9)), 0, 0.1), 180 - 8 * sign):
            b.box((0, 0.3 * half, 0), (0.12, 0.6 * half, 0.7 * eaves), d.color or WOOD)
            for share in (0.15, 0.5):
                b.box((0, 0.3 * half, share * eaves), (0.18, 0.6 * half, 0.14), IRON)


def ruin(b: Builder, d: Design) -> None:
    stone = d.main(STONE)
    for side, (dx, dy) in enumerate(((0, 1), (1, 0), (0, -1), (-1, 0))):
        with b.at((dx * (d.width / 2 - 0.35), dy * (d.length / 2 - 0.35), -d.footing), 90 * side):
            span = (d.length if side % 2 else d.width) - 0.05
            bays, peak = spaced(span, 1.2), 1 if side == j.BACK else d.between(0.45, 0.85, side)
            for bay, x in enumerate(bays):
                high = abs(x) / span * 2 if side != j.BACK else 1.15 - abs(x) / span * 1.4
                top = d.height * peak * min(high * d.between(0.75, 1.2, (side, bay)), 1)
                if top > 0.14 * d.height:
                    shade = lit(stone, d.pick((0.88, 1, 1.06), (side, bay)))
                    b.box((x, 0, 0), (span / len(bays), 0.7, top + d.footing), shade)
    for index in range(7 if b.fine else 0):
        x, y = d.between(-0.5, 0.5, ("x", index)) * d.width, d.between(-0.5, 0.5, ("y", index)) * d.length
        size = d.between(0.3, 0.7, index)
        b.lump((x, y, 0.15), (size, size, 0.7 * size), LEAF if index < 2 else stone, d.seed + index)
    b.beam((0.3 * d.width, 0.2 * d.length, 0), (-0.1 * d.width, -0.45 * d.length, 0.55 * d.height), 0.28, DARK)
