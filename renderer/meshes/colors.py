"""The colours that the models share."""

from renderer.palette import Color, rgb

TIMBER, WOOD, PALE_WOOD, BARK = map(rgb, ("#5d4030", "#96693f", "#c49a66", "#6b4a33"))
STONE, DARK_STONE, PALE_STONE = map(rgb, ("#b3ada0", "#8a867e", "#d6d0c0"))
IRON, STEEL, GOLD = map(rgb, ("#3f444c", "#b9c2cb", "#e9bb3c"))
GLASS, DARK, WHITE = map(rgb, ("#41607a", "#2a2422", "#f4efe2"))
THATCH, SLATE, TILE, RED = map(rgb, ("#d2ac5c", "#5f6f86", "#c2593b", "#c8433a"))
LAMPLIGHT, POND, LEAF = map(rgb, ("#ffe08a", "#4b9fc0", "#5c9a44"))


def palette(*colors: str) -> tuple[Color, ...]:
    return tuple(map(rgb, colors))


def mixed(first: Color, second: Color, share: float) -> Color:
    red, green, blue = (round(one + (other - one) * share) for one, other in zip(first, second, strict=True))
    return red, green, blue
