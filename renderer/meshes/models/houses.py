"""Houses, taverns and barns."""

from typing import NamedTuple

from renderer.meshes.builder import Builder, spaced
from renderer.meshes.colors import (
    DARK,
    DARK_STONE,
    GOLD,
    IRON,
    LAMPLIGHT,
    LEAF,
    PALE_STONE,
    POND,
    SLATE,
    STONE,
    THATCH,
    TIMBER,
    WHITE,
    WOOD,
    mixed,
    palette,
)
from renderer.meshes.models import joinery as j
from renderer.meshes.models.design import Design
from renderer.meshes.models.props import cask
from renderer.palette import MATERIALS, Color, lit

PLASTERS = palette("#f3e8cf", "#efdfb8", "#f6f0e0", "#ecd3a6", "#f0d9c0")
TILES = palette("#c2593b", "#b44c36", "#cf7043", "#a8523c")
SLATES = palette("#5f6f86", "#6b7787", "#566a7c", "#b45a40")
PAINTS = palette("#3f7a6a", "#3e6a9c", "#a8423a", "#7a5236", "#5d8447")
BLOSSOMS = palette("#e2544b", "#f2c744", "#e58fb8")
WALLS = {"stone": palette("#bdb6a6", "#c9c0aa", "#aeaba2"), "brick": palette("#c98a66", "#b87358", "#d29c74")}
MASONRY = frozenset({"stone", "brick", "granite", "sandstone", "cobblestone", "marble"})
STOREY_M = 2.6


class Style(NamedTuple):
    work: str
    """timbered, boarded, masonry or plain."""
    wall: Color
    roof: Color
    paint: Color
    thatched: bool


def roof_for(d: Design, usual: Color) -> Color:
    """A painted building is roofed in a deeper shade, and one of gold or glass in the same."""
    if d.color:
        return mixed(lit(d.color, 0.66), SLATE, 0.15)
    is_exotic = d.material in MATERIALS and d.material not in (*MASONRY, "wood")
    return lit(d.main(), 0.85) if is_exotic else usual


def _style(d: Design) -> Style:
    material, paint = d.material if d.material in MATERIALS else "wood", d.pick(PAINTS, "paint")
    plaster, tiles = d.pick(PLASTERS, "wall"), d.pick(TILES, "roof") if d.kind == "house" else d.usual
    if material == "thatch":
        thatch = roof_for(d, THATCH) if d.color else lit(THATCH, d.pick((0.92, 1, 1.05), "roof"))
        return Style(d.pick(("plain", "timbered"), "work"), d.color or plaster, thatch, paint, True)
    if material == "wood":
        if d.kind == "house" and d.chance(0.25, "work"):
            return Style("boarded", d.color or lit(WOOD, 1.2), roof_for(d, tiles), paint, False)
        return Style("timbered", d.color or plaster, roof_for(d, tiles), paint, False)
    wall = d.color or (d.pick(WALLS[material], "wall") if material in WALLS else d.main())
    roof = roof_for(d, d.pick(SLATES, "roof") if material == "stone" or d.chance(0.6, "slated") else tiles)
    return Style("masonry" if material in MASONRY else "plain", wall, roof, paint, False)


def dwelling(b: Builder, d: Design) -> None:
    style = _style(d)
    sideways = d.width * d.between(0.85, 1.25, "ridge") > d.length
    across, along = (d.length, d.width) if sideways else (d.width, d.length)
    ridge = d.height - 0.25
    eaves = max(ridge - across * d.between(0.4, 0.5, "pitch"), min(2.9, 0.62 * ridge))
    eaves = max(eaves, 0.62 * ridge if d.kind == "tavern" else 0.55 * ridge * (ridge > 7.5))
    storeys = max(1, int(eaves / STOREY_M + 0.25))
    j.plinth(b, d.width, d.length, d.footing)
    b.box((0, 0, 0), (d.width, d.length, eaves), style.wall)
    for side, span in j.facades(b, d.width, d.length):
        _wall(b, d, style, span, eaves, storeys)
        _openings(b, d, style, side, span, eaves / storeys, storeys)
        if side != j.FRONT:
            _belongings(b, d, side, span)
    with b.at(heading=90 * sideways):
        if style.thatched or (style.work == "masonry" and d.chance(0.3, "hipped")):
            j.hip_roof(b, across, along, eaves, ridge, style.roof, 0.55 if style.thatched else 0.2)
            stack = 0.12
        else:
            j.gable_roof(b, across, along, eaves, ridge, style.roof, style.wall)
            _gables(b, style, across, along, eaves, ridge)
            if b.fine and ridge - eaves > 2.5 and d.chance(0.6, "dormer"):
                _dormers(b, style, across, along, eaves, ridge)
            stack = 0.36
        x, y = d.pick((-0.13, 0.13), "flue") * across, d.pick((-stack, stack), "hearth") * along
        j.chimney(b, x, y, eaves, d.height + 0.2, style.wall if style.work == "masonry" else STONE)


def tavern(b: Builder, d: Design) -> None:
    dwelling(b, d)
    if not b.fine:
        return
    with b.at((0, d.length / 2, 0)):
        x = 0.5 * d.width - 0.5
        b.beam((x, 0, 3.3), (x, 1.7, 3.3), 0.12, IRON)
        b.box((x, 1.05, 2.2), (0.1, 1.1, 1), PAINTS[0], floor=True)
        b.box((x, 1.0, 2.42), (0.16, 0.42, 0.46), GOLD, floor=True)
        b.box((x, 1.0, 2.88), (0.18, 0.5, 0.14), WHITE, floor=True)
        for offset in (0.6, 1.5):
            cask(b, (offset - d.width / 2, 0.55, 0), 0.4, 1, WOOD)
        with b.glowing():
            b.box((0, 0.3, 2.45), (0.26, 0.26, 0.34), LAMPLIGHT, floor=True)


def barn(b: Builder, d: Design) -> None:
    wall = d.walls(d.pick(palette("#b0473a", "#a5503a", "#9c6b42"), "wall") if d.kind == "barn" else WOOD)
    roof = roof_for(d, d.pick((d.usual, SLATE, lit(TIMBER, 1.3)), "roof") if d.kind == "barn" else d.usual)
    eaves = max(d.height - 0.46 * d.width, 0.5 * d.height)
    j.plinth(b, d.width, d.length, d.footing, 0.3)
    b.box((0, 0, 0), (d.width, d.length, eaves), wall)
    j.gable_roof(b, d.width, d.length, eaves, d.height, roof, wall, 0.3)
    for side, span in j.facades(b, d.width, d.length):
        for x in spaced(span, 0.9):
            b.panel(x, 0.3, 0.07, eaves - 0.3, lit(wall, 0.82), 0.02)
        for x in (-span / 2 + 0.12, span / 2 - 0.12):
            b.panel(x, 0.3, 0.26, eaves - 0.3, WHITE)
        if side % 2:
            for x in spaced(span, 4):
                j.window(b, x, 0.45 * eaves, WHITE, tall=0.7)
            continue
        half, top = min(0.22 * span, 2.2), min(0.85 * eaves, 4)
        b.panel(0, 0, 2 * half + 0.4, top + 0.2, WHITE, 0.1)
        for sign in (-1, 1):
            b.panel(sign * (half / 2 + 0.03), 0.1, half - 0.1, top - 0.1, lit(wall, 0.82), 0.13)
            with b.at((0, 0.12, 0)):
                j.brace(b, (sign * 0.15, 0.1), (sign * (half - 0.1), top), WHITE)
                j.brace(b, (sign * (half - 0.1), 0.1), (sign * 0.15, top), WHITE)
        loft = min(0.36 * (d.height - eaves), 1.4)
        b.panel(0, eaves + 0.3, loft + 0.3, loft + 0.3, WHITE)
        b.panel(0, eaves + 0.45, loft, loft, DARK, 0.06)
        b.panel(0, eaves + 0.45, loft, 0.4 * loft, THATCH, 0.09)


def _wall(b: Builder, d: Design, style: Style, span: float, eaves: float, storeys: int) -> None:
    if style.work == "timbered":
        for storey in range(storeys + 1):
            b.panel(0, max(eaves * storey / storeys - 0.24, 0.45), span, 0.24, TIMBER, 0.05)
        bays = spaced(span, 2.4)
        for x in (-span / 2 + 0.1, *(x + span / len(bays) / 2 for x in bays[:-1]), span / 2 - 0.1):
            b.panel(x, 0.45, 0.26, eaves - 0.45, TIMBER, 0.05)
    elif style.work == "boarded":
        for board in range(1, int(eaves / 0.45), 2):
            b.panel(0, 0.45 * board, span, 0.4, lit(style.wall, 0.88), 0.02)
        for x in (-span / 2 + 0.1, span / 2 - 0.1):
            b.panel(x, 0.45, 0.3, eaves - 0.45, TIMBER, 0.05)
    elif style.work == "masonry":
        j.stonework(b, span, 0.5, eaves, style.wall, d.seed + round(10 * span))
        for course in range(int((eaves - 0.5) / 0.9)):
            for sign in (-1, 1):
                b.panel(sign * (span / 2 - 0.27), 0.7 + 0.9 * course, 0.6, 0.42, mixed(style.wall, WHITE, 0.45), 0.045)


def _openings(b: Builder, d: Design, style: Style, side: int, span: float, storey_m: float, storeys: int) -> None:
    bays, is_timbered = spaced(span, 2.4), style.work == "timbered"
    entrance = bays[(len(bays) - d.pick((0, 1), "door")) // 2] if side == j.FRONT else None
    frame, tall = TIMBER if is_timbered else WHITE, min(1.0, 0.34 * storey_m)
    shutters = style.paint if d.chance(0.7, "shutters") else None
    blossoms = d.pick(BLOSSOMS, "blossoms") if side == j.FRONT and d.chance(0.45, "flowers") else None
    for storey in range(storeys):
        sill = storey_m * storey + min(0.42 * storey_m, 1.3)
        for bay, x in enumerate(bays):
            if storey == 0 and x == entrance:
                _entrance(b, d, style, x, min(2.1, 0.8 * storey_m))
            elif side == j.FRONT or (bay + storey + side) % 2 or len(bays) == 1:
                j.window(b, x, sill, frame, shutters, tall)
                if blossoms:
                    b.box((x, 0.2, sill - 0.3), (1, 0.26, 0.2), LEAF)
                    b.box((x, 0.2, sill - 0.1), (0.86, 0.2, 0.14), blossoms)
            elif is_timbered:
                lean = span / len(bays) / 2 * (1 if x < 0 else -1)
                j.brace(
                    b,
                    (x - 0.9 * lean, storey_m * storey + 0.4 * (not storey)),
                    (x + lean, storey_m * (storey + 1)),
                    TIMBER,
                )


def _entrance(b: Builder, d: Design, style: Style, x: float, height: float) -> None:
    with b.at((x, 0, 0.15)):
        j.door(b, 0, style.paint, PALE_STONE if style.work == "masonry" else TIMBER, height=height - 0.1)
    b.box((x, 0.4, -d.footing), (1.7, 0.8, d.footing + 0.16), DARK_STONE)
    if d.chance(0.45, "porch") and not style.thatched:
        b.extrude([(x - 1.05, height + 0.25), (x + 1.05, height + 0.25), (x, height + 0.85)], 0, 0.95, style.roof)
        for sign in (-1, 1):
            b.box((x + 0.8 * sign, 0.72, 0), (0.14, 0.14, height + 0.25), TIMBER)


def _belongings(b: Builder, d: Design, side: int, span: float) -> None:
    """A water butt, a shrub or a woodpile against some walls."""
    x, thing = d.pick((-1, 1), ("corner", side)) * (span / 2 - 0.9), d.pick(range(8), ("thing", side))
    if thing == 0:
        b.lathe((x, 0.45, 0), [(0.3, -0.3), (0.38, 0.45), (0.3, 0.95), (0, 0.9)], [WOOD, WOOD, POND], 6)
    elif thing in (1, 2):
        b.lump((x, 0.35, 0.4), (0.8, 0.55, 0.7), LEAF, side)
    elif thing == 3:
        for across, up in ((-0.36, 0.16), (0, 0.16), (0.36, 0.16), (-0.18, 0.47), (0.18, 0.47)):
            b.beam((x + across, 0, up), (x + across, 0.7, up), 0.32, lit(WOOD, 1.1 + up / 2), sides=5, ends="last")


def _gables(b: Builder, style: Style, across: float, along: float, eaves: float, ridge: float) -> None:
    rise = ridge - eaves
    for side, _ in j.facades(b, across, along):
        if side % 2:
            continue
        if style.work == "timbered":
            b.panel(0, eaves, 0.22, 0.88 * rise, TIMBER, 0.05)
            for sign in (-1, 1):
                j.brace(b, (sign * 0.1, eaves), (sign * 0.24 * across, eaves + 0.46 * rise), TIMBER, 0.26)
        elif rise > 2:
            j.window(b, 0, eaves + 0.2 * rise, WHITE, tall=0.8)


def _dormers(b: Builder, style: Style, across: float, along: float, eaves: float, ridge: float) -> None:
    foot = eaves + 0.24 * (ridge - eaves)
    for heading in (90, 270):
        with b.at(heading=heading):
            for x in spaced(along, 5.5):
                front = 0.38 * across
                b.box((x, front / 2, foot), (1.3, front, 1.15), style.wall)
                b.extrude([(x - 0.9, foot + 1.1), (x + 0.9, foot + 1.1), (x, foot + 1.7)], 0, front + 0.25, style.roof)
                with b.at((x, front - 0.05, 0)):
                    j.window(b, 0, foot + 0.4, WHITE, tall=0.6)
