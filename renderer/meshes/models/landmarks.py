"""Towers, castles, churches, windmills, lighthouses, gates and ruins."""

import math
from itertools import pairwise

from renderer.meshes.builder import Builder, around, corners_of, spaced
from renderer.meshes.colors import (
    DARK,
    DARK_STONE,
    GLASS,
    GOLD,
    IRON,
    LAMPLIGHT,
    LEAF,
    PALE_STONE,
    PALE_WOOD,
    RED,
    SLATE,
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
from renderer.meshes.models.houses import roof_for
from renderer.palette import Color, lit

BANNERS = palette("#c8433a", "#3e6fb8", "#e0b23a")
STAINED = palette("#4a68b0", "#7a4f9c", "#3f86a0")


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
    radius, wall = min(d.width, d.length) / 2, d.main(STONE)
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
        for low, high in ((0.05, 0.5), (0.95, 0.5)) if b.fine else ():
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
    wall, roof = d.main(STONE), roof_for(d, d.pick((SLATE, TILE, SLATE), "roof") if d.kind == "castle" else d.usual)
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


def church(b: Builder, d: Design) -> None:
    wall, roof = d.main(lit(PALE_STONE, d.pick((0.92, 1), "wall"))), roof_for(d, d.pick((d.usual, SLATE), "roof"))
    side = min(0.42 * d.width, 0.3 * d.length)
    width, nave, ridge, belfry = d.width - 1, d.length - side + 0.6, 0.54 * d.height, 0.6 * d.height
    eaves, glass = max(ridge - 0.45 * width, 0.55 * ridge), d.pick(STAINED, "glass")
    with b.at((0, (nave - d.length) / 2, 0)):
        j.plinth(b, width, nave, d.footing)
        b.box((0, 0, 0), (width, nave, eaves), wall)
        j.gable_roof(b, width, nave, eaves, ridge, roof, wall)
        for facing, span in j.facades(b, width, nave):
            bays = spaced(span, 3.4)
            j.stonework(b, span, 0.5, eaves, wall, d.seed + facing)
            for x in bays if facing != j.FRONT else ():
                j.lancet(b, x, 0.3 * eaves, 0.95, 0.52 * eaves, glass)
            for x in [x + span / len(bays) / 2 for x in bays[:-1]] if facing % 2 else ():
                b.box((x, 0.1, -d.footing), (0.7, 1, 0.78 * eaves + d.footing), lit(wall, 0.93), 0.6)
    with b.at((0, (d.length - side) / 2, 0)):
        j.plinth(b, side, side, d.footing)
        b.box((0, 0, 0), (side, side, belfry), wall)
        b.box((0, 0, belfry - 0.3), (side + 0.4, side + 0.4, 0.3), PALE_STONE, floor=True)
        b.box((0, 0, belfry), (side + 0.2, side + 0.2, 0.7), lit(roof, 0.93), 0.68)
        b.box((0, 0, belfry + 0.7), (0.68 * side + 0.14, 0.68 * side + 0.14, d.height - belfry - 1.2), roof, 0.02)
        for facing, span in j.facades(b, side, side):
            b.panel(0, 0.66 * belfry, span, 0.25, PALE_STONE)
            for x in (-0.17 * span, 0.17 * span):
                j.lancet(b, x, 0.73 * belfry, 0.17 * span, 0.17 * belfry)
            if facing == j.FRONT:
                j.door(b, 0, WOOD, PALE_STONE, 0.4 * span, min(3, 0.36 * belfry))
                for radius, color, out in ((0.2, PALE_STONE, 0.05), (0.16, glass, 0.08)):
                    b.patch([(x, 0.5 * belfry + z) for x, z, _ in around(8, radius * span)], color, out)
        if b.fine:
            b.box((0, 0, d.height - 0.7), (0.14, 0.14, 1.2), GOLD)
            b.box((0, 0, d.height + 0.05), (0.7, 0.14, 0.14), GOLD, floor=True)


def windmill(b: Builder, d: Design) -> None:
    wall, roof = d.main(d.pick((WHITE, PALE_STONE), "wall")), roof_for(d, d.usual)
    radius, reach = min(d.width, d.length) / 2, 0.36 * d.height
    top, neck = d.height - reach - 0.5, 0.62 * radius
    body = [(radius, -d.footing), (radius, 0.8), (0.97 * radius, 0.8), (neck, top)]
    b.lathe((0, 0, 0), body, [DARK_STONE, DARK_STONE, wall], mottled=b.fine)
    cap = [(neck, top), (1.18 * neck, top), (1.02 * neck, top + 0.55 * neck), (0.6 * neck, top + 1.05 * neck)]
    b.lathe((0, 0, 0), [*cap, (0, top + 1.4 * neck)], [TIMBER, lit(roof, 0.93), roof, lit(roof, 1.08)])
    for index in j.facets(b, 0.97 * radius, 0.8, 4, 8, 0.92 * (0.97 * radius - neck) / (top - 0.8)):
        j.window(b, 0, (0.3 if index % 2 else 0.52) * top, TIMBER, tall=0.9)
    for _ in j.facets(b, radius, 0, 1, 8):
        b.box((0, -0.4, -d.footing), (1.7, 0.9, 2.5 + d.footing), wall)
        j.door(b, 0, WOOD, TIMBER)
    hub = (0, 0.92 * radius + 0.3, top + 0.5)
    b.beam((0, 0, hub[2]), hub, 0.5, TIMBER)
    sails = b.part("sails", hub)
    sails.beam(hub, (0, hub[1] + 0.4, hub[2]), 0.8, TIMBER, 0.6, 6)
    for arm in range(4):
        with sails.at(hub, 90), sails.at(tilt=45 + 90 * arm):
            sails.beam((-0.15, 0, 0), (-0.15, 0, reach), 0.2, TIMBER)
            cloth = [(0.1, 0.2), (0.3 * reach, 0.2), (0.3 * reach, 1), (0.1, 1)]
            sails.sheet([(-0.12, y, share * reach) for y, share in cloth], WHITE)
            for share in (0.2, 0.47, 0.73, 1) if b.fine else ():
                sails.beam((-0.12, 0, share * reach), (-0.12, 0.31 * reach, share * reach), 0.1, PALE_WOOD)


def lighthouse(b: Builder, d: Design) -> None:
    radius, stripe = min(d.width, d.length) / 2, d.main(RED)
    neck, lantern = 0.58 * radius, min(0.09 * d.height, radius)
    deck = d.height - 2.1 * lantern
    bands = [(0.92 * radius + (neck - 0.92 * radius) * step / 5, 1.4 + (deck - 2) * step / 5) for step in range(6)]
    profile = [(radius, -d.footing), (radius, 1.4), *bands, (1.5 * neck, deck - 0.2), (1.5 * neck, deck)]
    b.lathe((0, 0, 0), profile, [STONE, STONE, stripe, WHITE, stripe, WHITE, stripe, WHITE, IRON], 12)
    with b.glowing():
        b.lathe((0, 0, deck), [(0.7 * neck, 0), (0.7 * neck, lantern)], LAMPLIGHT)
    dome = [(0.7 * neck, 0), (neck, 0), (0.55 * neck, 0.55 * lantern), (0.1, 0.8 * lantern), (0, 1.1 * lantern)]
    b.lathe((0, 0, deck + lantern), dome, lit(stripe, 0.85))
    posts = [(x, y) for x, y, _ in around(8, 1.4 * neck, 22.5)] if b.fine else []
    for (x, y), following in zip(posts, posts[1:] + posts[:1], strict=True):
        b.box((x, y, deck), (0.09, 0.09, 0.9), IRON)
        b.box((x / 2, y / 2, deck), (0.14, 0.14, lantern), IRON)
        b.beam((x, y, deck + 0.9), (*following, deck + 0.9), 0.09, IRON, ends="none")
    for _ in j.facets(b, 0.92 * radius, 1.4, 2, 12, (0.92 * radius - neck) / (deck - 2)):
        for share in (0.24, 0.6):
            j.lancet(b, 0, share * deck, 0.5, 1.1, GLASS)
    for _ in j.facets(b, radius, 0, 1, 12):
        b.box((0, -0.4, -d.footing), (1.7, 0.9, 2.6 + d.footing), STONE)
        j.door(b, 0, WOOD, PALE_STONE)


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
