"""Churches, windmills and lighthouses."""

from renderer.meshes.builder import Builder, around, spaced
from renderer.meshes.colors import (
    DARK_STONE,
    GLASS,
    GOLD,
    IRON,
    LAMPLIGHT,
    PALE_STONE,
    PALE_WOOD,
    RED,
    STONE,
    TIMBER,
    WHITE,
    WOOD,
    palette,
)
from renderer.meshes.models import joinery as j
from renderer.meshes.models.design import Design
from renderer.meshes.models.houses import roof_for
from renderer.palette import lit

STAINED = palette("#4a68b0", "#7a4f9c", "#3f86a0")


def church(b: Builder, d: Design) -> None:
    wall, roof = d.walls(lit(PALE_STONE, d.pick((0.92, 1), "wall"))), roof_for(d, d.usual)
    side = min(0.42 * d.width, 0.3 * d.length)
    width, nave, ridge, belfry = (
        d.width - 1,
        d.length - side + 0.6,
        min(0.54 * d.height, 1.15 * d.width),
        0.6 * d.height,
    )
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
    wall, roof = d.walls(d.pick((WHITE, PALE_STONE), "wall")), roof_for(d, d.usual)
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
