"""Trees of every species, bushes, flowers and stones."""

from collections.abc import Callable
from itertools import pairwise

from renderer.meshes.builder import Builder, around
from renderer.meshes.colors import BARK, GOLD, LEAF, RED, WHITE, mixed
from renderer.meshes.models.design import Design
from renderer.palette import Color, lit, rgb

FOLIAGE = {
    "oak": "#5b9440", "beech": "#77a843", "elm": "#4f8c48", "maple": "#d08a36", "birch": "#9cc050", "willow": "#8db862",
    "pine": "#3f7d4e", "spruce": "#2f6a50", "fir": "#3a7658", "palm": "#55a347", "acacia": "#8aa044",
    "cactus": "#5da064", "apple": "#6cab47", "cherry": "#f0b3c6", "ash": "#6ba04c", "aspen": "#d3bb45",
    "cedar": "#43765c", "chestnut": "#55893a", "cypress": "#37694a", "larch": "#8aa648", "poplar": "#79a94a",
    "redwood": "#3d7247", "sycamore": "#679c45", "yew": "#2f5f42",
}  # fmt: skip
CONIFERS = frozenset({"pine", "spruce", "fir", "cedar", "larch", "redwood", "yew"})
BARKS = {"birch": "#e6e1d3", "aspen": "#d5d3bd", "pine": "#82553a", "redwood": "#91482f", "beech": "#7d7264"}
SUNNED = rgb("#c4cc55")


def foliage(species: str | None, variant: int, usual: Color) -> Color:
    color = rgb(FOLIAGE[species]) if species in FOLIAGE else usual
    return (color, mixed(color, SUNNED, 0.17), lit(color, 0.9))[variant % 3]


def tree(b: Builder, d: Design) -> None:
    """Drawn a metre wide and a metre tall."""
    leaves = d.main(foliage(d.species, d.variant, d.usual))
    bark = rgb(BARKS[d.species]) if d.species in BARKS else BARK
    _HABITS.get(d.species or "", _conifer if d.species in CONIFERS else _broadleaf)(b, d, leaves, bark)


def _trunk(b: Builder, top: float, thick: float, bark: Color, lean: float = 0) -> None:
    b.beam((0, 0, -0.05), (lean, 0, top), thick, bark, 0.55, ends="none")


def _broadleaf(b: Builder, d: Design, leaves: Color, bark: Color) -> None:
    _trunk(b, 0.6, 0.1, bark, d.between(-0.03, 0.03, "lean"))
    b.lump((0, 0, 0.74), (0.42, 0.42, 0.26), leaves, d.seed)
    for index, (x, y, _) in enumerate(around(2, 0.25)):
        size = d.between(0.3, 0.34, index)
        b.lump((x + 0.06, y, 0.47 + 0.08 * index), (size, size, 0.56 * size), lit(leaves, 0.92), d.seed + index + 1)
    for x, y, heading in around(7, 0.4) if d.species == "apple" else ():
        b.box((x, y, d.between(0.66, 0.76, heading)), (0.055, 0.055, 0.045), RED)


def _slender(b: Builder, d: Design, leaves: Color, bark: Color) -> None:
    _trunk(b, 0.6, 0.085, bark, d.between(-0.05, 0.05, "lean"))
    b.lump((0.08, 0, 0.78), (0.4, 0.4, 0.22), leaves, d.seed)
    b.lump((-0.06, 0.04, 0.54), (0.52, 0.52, 0.21), lit(leaves, 0.92), d.seed + 1)


def _column(b: Builder, d: Design, leaves: Color, bark: Color) -> None:
    _trunk(b, 0.2, 0.1, bark)
    b.lathe((0, 0, 0), [(0, 0.08), (0.26, 0.2), (0.3, 0.42), (0.2, 0.74), (0, 1)], leaves, 6, mottled=True)


def _conifer(b: Builder, d: Design, leaves: Color, bark: Color) -> None:
    bare = {"pine": 0.3, "redwood": 0.36}.get(d.species or "", 0.12) + d.between(0, 0.05, "bare")
    _trunk(b, bare + 0.1, 0.2 if d.species == "redwood" else 0.11, bark)
    for tier, (radius, low, high) in enumerate(((0.54, 0, 0.56), (0.42, 0.28, 0.8), (0.28, 0.56, 1))):
        skirt, tip = bare + (1 - bare) * low, bare + (1 - bare) * high
        with b.at(heading=d.between(0, 60, tier)):
            shade = lit(leaves, (0.92, 1, 1.08)[tier])
            b.lathe((0, 0, 0), [(0, skirt + 0.03), (radius, skirt), (0, tip)], [lit(leaves, 0.8), shade], 6)


def _willow(b: Builder, d: Design, leaves: Color, bark: Color) -> None:
    _trunk(b, 0.6, 0.12, bark, 0.04)
    b.lump((0, 0, 0.76), (0.38, 0.38, 0.24), leaves, d.seed)
    for x, y, heading in around(6, 0.33, d.between(0, 60, "turn")):
        hem = d.between(0.1, 0.3, heading)
        b.lathe((x, y, 0), [(0, hem), (0.18, 0.62), (0, 0.86)], [lit(leaves, 0.92), leaves], 4)


def _acacia(b: Builder, d: Design, leaves: Color, bark: Color) -> None:
    _trunk(b, 0.42, 0.06, bark)
    for index, (x, z, size) in enumerate(((0.12, 0.88, 0.38), (-0.24, 0.7, 0.26))):
        b.beam((0, 0, 0.38), (x, 0, z), 0.04, bark, 0.6, 3, "none")
        b.lump((x, 0, z), (size, size, 0.11), leaves, d.seed + index)


def _palm(b: Builder, d: Design, leaves: Color, bark: Color) -> None:
    lean = d.between(0.08, 0.2, "lean")
    spine = [(lean * share**2, 0.0, 0.93 * share - 0.05) for share in (0, 0.4, 0.72, 1)]
    for index, (start, end) in enumerate(pairwise(spine)):
        b.beam(start, end, 0.085 - 0.012 * index, lit(bark, 1.5 - 0.15 * (index % 2)), 0.86, ends="none")
    for index, (_, _, heading) in enumerate(around(7, 0, d.between(0, 50, "turn"))):
        lift, shade = 0.1 - 0.06 * (index % 2), lit(leaves, 1 - 0.08 * (index % 2))
        with b.at(spine[-1], heading):
            b.sheet([(0, 0, 0), (0.13, 0.3, lift), (-0.13, 0.3, lift)], shade)
            b.sheet([(0.13, 0.3, lift), (0, 0.66, lift - 0.13), (-0.13, 0.3, lift)], shade)


def _cactus(b: Builder, d: Design, leaves: Color, _: Color) -> None:
    b.lathe((0, 0, 0), [(0.16, -0.1), (0.18, 0.92), (0.08, 1)], leaves, 6, mottled=True)
    for sign in (-1, 1):
        elbow = d.between(0.3, 0.55, sign)
        b.beam((0, 0, elbow), (0.4 * sign, 0, elbow + 0.05), 0.11, leaves)
        b.lathe((0.4 * sign, 0, elbow), [(0.1, 0), (0.12, 0.27), (0.05, 0.32)], leaves, 5)


_HABITS: dict[str, Callable[[Builder, Design, Color, Color], None]] = {
    "birch": _slender, "aspen": _slender, "ash": _slender, "poplar": _column, "cypress": _column,
    "willow": _willow, "acacia": _acacia, "palm": _palm, "cactus": _cactus,
}  # fmt: skip


def bush(b: Builder, d: Design) -> None:
    leaves = d.main(foliage(d.species, d.variant, LEAF))
    b.lump((-0.08, 0, 0.42), (0.42, 0.44, 0.56), leaves, d.seed)
    b.lump((0.24, 0.1, 0.22), (0.27, 0.3, 0.4), lit(leaves, 1.1), d.seed + 1)


def flower(b: Builder, d: Design) -> None:
    petals = d.main()
    for index, (x, y, heading) in enumerate(around(3, 0.36)):
        top = 1 - 0.17 * index
        b.sheet([(x / 4 - 0.05, y / 4, -0.2), (x / 4 + 0.05, y / 4, -0.2), (x, y, top)], LEAF)
        with b.at((x, y, top), heading, -18):
            b.lathe((0, 0, 0), [(0, -0.16), (0.24, 0)], petals, 5)
            b.polygon([(dx, dy, 0.03) for dx, dy, _ in around(3, 0.1)][::-1], GOLD if petals[2] > 90 else WHITE)


def stone(b: Builder, d: Design) -> None:
    color = d.main(lit(d.usual, (1.08, 1, 1.16)[d.variant % 3]))
    b.lump((-0.04, 0, 0.3), (0.45, 0.46, 0.66), color, d.seed, 0.2)
    b.lump((0.3, 0.22, 0.05), (0.2, 0.22, 0.32), color, d.seed + 1, 0.2)


def rubble(b: Builder, d: Design) -> None:
    for index, (x, y, heading) in enumerate([(0, 0, 0), *around(6, 0.32)]):
        size = 0.22 if index == 0 else d.between(0.1, 0.18, index)
        with b.at((x, y, -0.15), 3 * heading, d.between(-12, 12, heading)):
            b.box((0, 0, 0), (1.6 * size, size, 5 * size), lit(d.main(), 0.95 + 0.1 * (index % 3)), 0.8)
