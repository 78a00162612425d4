"""People and goblins, drawn 1.7 m tall, in parts that swing."""

from renderer.meshes.builder import Builder, oblong
from renderer.meshes.colors import DARK, GOLD, IRON, RED, STEEL, THATCH, TIMBER, WHITE, WOOD, palette
from renderer.meshes.models.design import Design
from renderer.palette import Color, lit, rgb

SKINS = palette("#f0c49c", "#dba678", "#a9744e", "#7a5038")
HAIRS = palette("#4a3020", "#c99a4a", "#2a2422", "#a5502c", "#c9c6c0")
TUNICS = palette("#3f6fb5", "#4f8f6a", "#b5683f", "#5b86c4")
TROUSERS = palette("#5a4634", "#48505e", "#6e5a40")
HATTED = ("farmer", "merchant")
HIP, SHOULDER, NECK = 0.68, 1.2, 1.27


def person(b: Builder, d: Design) -> None:
    is_goblin = d.kind == "goblin"
    skin = d.main() if is_goblin else SKINS[d.variant % len(SKINS)]
    usual = TUNICS[d.variant // 2 % len(TUNICS)] if d.kind == "villager" else None
    tunic = rgb("#6e4f32") if is_goblin else d.main(usual)
    is_robed = d.kind == "merchant" or (d.kind == "villager" and d.variant % 2 == 1)
    body, head = b.part("body", (0, 0, HIP)), b.part("head", (0, 0, NECK))
    hem = oblong(0, 0, 0.3, 0.54, 0.44) if is_robed else oblong(0, 0, 0.58, 0.46, 0.3)
    waist, belt = oblong(0, 0, 0.78, 0.38, 0.25), oblong(0, 0, 0.85, 0.38, 0.25)
    body.loft(
        [hem, waist, belt, oblong(0, 0, 1.2, 0.44, 0.27), oblong(0, 0, NECK, 0.3, 0.2)], [tunic, TIMBER, tunic, tunic]
    )
    head.box((0, 0.01, NECK), (0.33, 0.31, 0.34), skin, floor=True)
    head.box((0, 0.18, NECK + 0.1), (0.06, 0.14 if is_goblin else 0.05, 0.07), lit(skin, 0.88), floor=True)
    for sign, side in ((-1, "left"), (1, "right")):
        head.panel(0.08 * sign, NECK + 0.17, 0.045, 0.06, RED if is_goblin else DARK, 0.17)
        leg, arm = b.part(f"leg_{side}", (0.1 * sign, 0, HIP)), b.part(f"arm_{side}", (0.27 * sign, 0, SHOULDER))
        leg.box((0.1 * sign, 0, 0.12), (0.15, 0.16, HIP - 0.12), skin if is_goblin else d.pick(TROUSERS, "legs"))
        leg.box((0.1 * sign, 0.035, 0), (0.17, 0.25, 0.14), TIMBER, floor=True)
        arm.beam((0.27 * sign, 0, SHOULDER + 0.03), (0.31 * sign, 0, 0.8), 0.13, skin if is_goblin else tunic)
        arm.box((0.31 * sign, 0, 0.69), (0.11, 0.11, 0.12), skin, floor=True)
    if is_goblin:
        _goblin(b, head, skin)
    elif d.kind == "guard":
        _guard(b, body, head, tunic)
    else:
        hair = d.pick(HAIRS, "hair")
        head.box((0, -0.005, NECK + 0.27), (0.37, 0.36, 0.06 if d.kind in HATTED else 0.14), hair, 0.85)
        head.box((0, -0.1, NECK + (-0.1 if is_robed else 0.08)), (0.36, 0.17, 0.4 if is_robed else 0.2), hair)
        _trade(b, d, body, head, tunic)


def _hand(b: Builder, side: str) -> Builder:
    return b.part(f"arm_{side}", (0, 0, 0))


def _goblin(b: Builder, head: Builder, skin: Color) -> None:
    head.box((0, 0, NECK + 0.34), (0.06, 0.24, 0.1), DARK, 0.5)
    for sign in (-1, 1):
        head.beam((0.14 * sign, 0, NECK + 0.2), (0.44 * sign, -0.05, NECK + 0.34), 0.14, skin, 0)
        head.panel(0.07 * sign, NECK + 0.03, 0.035, 0.06, WHITE, 0.17)
    _hand(b, "right").beam((0.31, -0.08, 0.7), (0.33, 0.55, 1), 0.06, WOOD, 3, 5)


def _guard(b: Builder, body: Builder, head: Builder, tunic: Color) -> None:
    head.lathe((0, 0, NECK + 0.25), [(0.31, 0), (0.27, 0.04), (0.24, 0.13), (0, 0.24)], STEEL)
    head.box((0, -0.09, NECK + 0.02), (0.36, 0.18, 0.25), STEEL)
    body.box((0, 0, 1.13), (0.66, 0.3, 0.14), STEEL, 0.75, floor=True)
    spear, shield = _hand(b, "right"), _hand(b, "left")
    spear.beam((0.33, 0.08, 0.1), (0.33, 0.08, 1.65), 0.04, WOOD)
    spear.beam((0.33, 0.08, 1.62), (0.33, 0.08, 1.9), 0.09, STEEL, 0)
    shield.beam((-0.37, 0.05, 0.88), (-0.42, 0.07, 0.88), 0.5, tunic, sides=8)
    shield.beam((-0.42, 0.07, 0.88), (-0.47, 0.09, 0.88), 0.16, GOLD, 0.5, 6)


def _trade(b: Builder, d: Design, body: Builder, head: Builder, tunic: Color) -> None:
    if d.kind == "farmer":
        head.lathe((0, 0, NECK + 0.3), [(0, 0), (0.4, 0), (0.25, 0.06), (0.18, 0.19)], THATCH)
        hoe = _hand(b, "right")
        hoe.beam((0.33, 0.08, 0.1), (0.33, 0.08, 1.5), 0.04, WOOD)
        hoe.box((0.33, 0.18, 1.46), (0.14, 0.24, 0.04), IRON, floor=True)
    elif d.kind == "merchant":
        head.lathe((0, 0, NECK + 0.32), [(0.25, -0.02), (0.32, 0.08), (0.14, 0.17)], lit(tunic, 0.75))
        head.beam((0.18, 0, NECK + 0.4), (0.3, -0.14, NECK + 0.6), 0.07, WHITE, 0.2)
        body.box((0, -0.28, 0.75), (0.42, 0.3, 0.5), WOOD, 0.85, floor=True)
        body.lump((0.17, 0.17, 0.72), (0.07, 0.07, 0.08), GOLD)
    elif d.variant % 2 and d.kind == "villager":
        body.loft([oblong(0, 0.21, 0.38, 0.32, 0.02), oblong(0, 0.135, 0.78, 0.24, 0.02)], WHITE)
