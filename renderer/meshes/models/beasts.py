"""Animals, in parts that swing. Each is drawn at its kind's size, from a few proportions and its own marks."""

from typing import NamedTuple

from renderer.meshes.builder import Builder
from renderer.meshes.colors import DARK, GOLD, PALE_WOOD, RED, TIMBER, WHITE, mixed
from renderer.meshes.faces import Vector
from renderer.meshes.models.design import Design
from renderer.palette import Color, lit, rgb

PINK, FACE = rgb("#e9a9a0"), rgb("#453d3a")
COATS = (1, 0.88, 1.12, 1)


class Build(NamedTuple):
    """Shares of the height, but for the snout and the ears, which are shares of the head."""

    belly: float
    back: float
    head: float
    """Its size."""
    poll: float
    """How high the middle of the head is carried."""
    snout: float
    ears: float
    tail: tuple[float, float, float]
    """How far back and up it reaches, and its thickness."""
    leg: float
    """Thickness, as a share of the width."""


BUILDS = {
    "dog": Build(0.36, 0.72, 0.33, 0.8, 0.55, 0.45, (0.25, 0.3, 0.09), 0.22),
    "wolf": Build(0.4, 0.76, 0.3, 0.76, 0.75, 0.55, (0.42, -0.22, 0.16), 0.22),
    "horse": Build(0.42, 0.74, 0.17, 0.92, 1.15, 0.5, (0.14, -0.4, 0.1), 0.19),
    "deer": Build(0.42, 0.68, 0.15, 0.84, 0.8, 0.7, (0.07, 0.08, 0.07), 0.15),
    "cow": Build(0.33, 0.86, 0.29, 0.78, 0.5, 0.3, (0.06, -0.45, 0.04), 0.22),
    "sheep": Build(0.3, 0.86, 0.27, 0.82, 0.4, 0.3, (0.1, -0.1, 0.12), 0.16),
    "pig": Build(0.22, 0.92, 0.52, 0.6, 0.22, 0.36, (0.12, 0.12, 0.05), 0.22),
    "bear": Build(0.3, 0.96, 0.4, 0.74, 0.42, 0.25, (0.07, 0, 0.1), 0.32),
}
USUAL_BUILD = Build(0.36, 0.76, 0.28, 0.8, 0.6, 0.45, (0.3, -0.1, 0.09), 0.24)


def beast(b: Builder, d: Design) -> None:
    build, coat = (
        BUILDS.get(d.kind, USUAL_BUILD),
        d.main(lit(d.usual, COATS[d.variant % 4] * (1.5 if d.kind == "bear" else 1))),
    )
    belly, back, size = build.belly * d.height, build.back * d.height, build.head * d.height
    front, rear, middle = 0.26 * d.length, -0.42 * d.length, (belly + back) / 2
    body = b.part("body", (0, 0, middle))
    if d.kind == "sheep":
        for index, y in enumerate((0.55 * rear, 0.3 * front)):
            body.lump((0, y, middle), (0.52 * d.width, 0.27 * d.length, 0.56 * (back - belly)), coat, index, 0.08)
    else:
        ribs = ((rear, 0.62), (0.76 * rear, 0.96), (0.6 * front, 1), (1.1 * front, 0.7))
        body.loft([_rib(y, middle, girth * 0.86 * d.width, girth * (back - belly)) for y, girth in ribs], coat)
    skin = FACE if d.kind == "sheep" else coat
    for end, y in (("front", 0.62 * front), ("back", 0.72 * rear)):
        for side, x in (("left", -0.26 * d.width), ("right", 0.26 * d.width)):
            leg, thick = b.part(f"leg_{end}_{side}", (x, y, middle)), build.leg * d.width
            leg.box((x, y, 0.07 * d.height), (0.85 * thick, 0.9 * thick, middle - 0.07 * d.height), skin, 1.45)
            leg.box((x, y + 0.1 * thick, 0), (thick, 1.15 * thick, 0.07 * d.height), lit(skin, 0.55), floor=True)
    reach, lift, thick = (share * d.height for share in build.tail)
    root = (0, rear + 0.02 * d.length, middle + 0.24 * (back - belly))
    hair = {"horse": DARK, "deer": WHITE}.get(d.kind, coat)
    b.part("tail", root).beam(root, (0, rear - reach, root[2] + lift), thick, hair, 0.6, 5)
    withers, skull = (0, 0.8 * front, middle + 0.1 * (back - belly)), (0, front + 0.55 * size, build.poll * d.height)
    head = b.part("head", withers)
    head.beam(withers, skull, min(1.3 * size, 0.7 * d.width), coat, 0.68, 6)
    with head.at(skull, tilt=-28 if d.kind == "horse" else -8, scale=size):
        _head(head, d, build, skin)
    _marks(d, body, head, withers, skull, coat)


def _rib(y: float, z: float, width: float, height: float) -> list[Vector]:
    outline = (
        (0.5, -0.24),
        (0.5, 0.26),
        (0.26, 0.5),
        (-0.26, 0.5),
        (-0.5, 0.26),
        (-0.5, -0.24),
        (-0.26, -0.5),
        (0.26, -0.5),
    )
    return [(across * width, y, z + up * height) for across, up in outline]


def _head(b: Builder, d: Design, build: Build, skin: Color) -> None:
    """In a frame in which the skull is 1 across."""
    muzzle = PINK if d.kind in ("cow", "pig") else mixed(skin, PALE_WOOD if d.kind == "bear" else WHITE, 0.25)
    b.box((0, 0, -0.45), (0.9, 1, 0.9), skin, 0.9, floor=True)
    b.beam((0, 0.4, -0.15), (0, 0.5 + build.snout, -0.18), 0.7 if d.kind in ("horse", "cow") else 0.52, muzzle, 0.8)
    b.box((0, 0.5 + build.snout, -0.16), (0.26, 0.08, 0.16), lit(muzzle, 0.4), floor=True)
    for sign in (-1, 1):
        b.box((0.33 * sign, 0.4, 0.12), (0.2, 0.16, 0.14), WHITE if d.kind == "sheep" else DARK)
        out, up = (build.ears, 0.0) if d.kind in ("cow", "sheep") else (0.2 * build.ears, build.ears)
        tip = (sign * (0.4 + out), -0.2, 0.35 + up)
        b.beam((0.3 * sign, -0.2, 0.3), tip, 0.3, lit(skin, 0.8), 0.9 if d.kind == "bear" else 0.25)
        if d.kind == "cow":
            b.beam((0.3 * sign, 0, 0.4), (0.6 * sign, 0.1, 0.8), 0.16, WHITE, 0.1)
        elif d.kind == "deer" and d.variant % 2 == 0:
            b.beam((0.2 * sign, 0, 0.4), (0.9 * sign, -0.4, 2), 0.15, PALE_WOOD, 0.4)
            for x, z in ((0.45, 0.95), (0.7, 1.5)):
                b.beam((x * sign, -0.2, z), ((x - 0.2) * sign, 0.4, z + 0.55), 0.12, PALE_WOOD, 0.3, 3)


def _marks(d: Design, body: Builder, head: Builder, withers: Vector, skull: Vector, coat: Color) -> None:
    if d.kind == "horse":
        head.beam((0, withers[1] - 0.2, withers[2] + 0.2), (0, skull[1] - 0.17, skull[2] + 0.12), 0.12, DARK)
    elif d.kind == "cow":
        for index, (x, y, z) in enumerate(
            ((0.33, -0.2, 0.64), (-0.33, -0.05, 0.62), (0.32, 0.06, 0.56), (-0.1, -0.22, 0.78))
        ):
            radii = (0.15 * d.width, 0.13 * d.length, 0.14 * d.height)
            body.lump((x * d.width, y * d.length, z * d.height), radii, WHITE, index, 0)
        body.box((0, -0.18 * d.length, 0.25 * d.height), (0.26, 0.3, 0.16), PINK, floor=True)
    elif d.kind == "wolf":
        head.lump(withers, (0.5 * d.width, 0.16 * d.length, 0.26 * d.height), mixed(coat, WHITE, 0.25))
    elif d.kind == "dog":
        low, high = (
            (0, *(a + (b - a) * share for a, b in zip(withers[1:], skull[1:], strict=True))) for share in (0.4, 0.55)
        )
        head.beam((0, low[1], low[2]), (0, high[1], high[2]), 0.68 * d.width, RED, sides=6)


def chicken(b: Builder, d: Design) -> None:
    feathers = d.main((d.usual, rgb("#b8733c"), d.usual, TIMBER)[d.variant % 4])
    b.part("body", (0, 0, 0.18)).lump((0, 0, 0.2), (0.11, 0.15, 0.1), feathers, rough=0)
    b.part("tail", (0, -0.1, 0.22)).beam((0, -0.08, 0.2), (0, -0.2, 0.35), 0.11, lit(feathers, 0.88), 0.3)
    head = b.part("head", (0, 0.08, 0.23))
    head.beam((0, 0.08, 0.22), (0, 0.12, 0.37), 0.1, feathers, 0.75, 6)
    head.beam((0, 0.14, 0.33), (0, 0.21, 0.32), 0.04, GOLD, 0)
    head.box((0, 0.115, 0.36), (0.02, 0.07, 0.045), RED)
    head.box((0, 0.16, 0.27), (0.02, 0.025, 0.04), RED)
    head.box((0, 0.135, 0.335), (0.085, 0.018, 0.018), DARK)
    for sign, side in ((-1, "left"), (1, "right")):
        leg = b.part(f"leg_{side}", (0.04 * sign, 0, 0.13))
        leg.box((0.04 * sign, 0, 0), (0.016, 0.016, 0.13), GOLD)
        leg.box((0.04 * sign, 0.015, 0), (0.045, 0.06, 0.012), GOLD)
        wing = b.part(f"wing_{side}", (0.09 * sign, 0, 0.25))
        wing.lump((0.11 * sign, -0.02, 0.2), (0.025, 0.1, 0.06), lit(feathers, 0.88), rough=0)
