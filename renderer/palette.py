"""The map's colours, and the colour of an object from its own `color`, its `material` or its kind."""

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from planner.chance import roll
from planner.climate import BIOMES
from world_record.catalogue import KINDS, Biome
from world_record.features import WorldObject

Color = tuple[int, int, int]
Colors = NDArray[np.float32]


def rgb(color: str) -> Color:
    red, green, blue = ImageColor.getrgb(color)[:3]
    return red, green, blue


def table(*colors: str) -> Colors:
    return np.array([rgb(color) for color in colors], np.float32)


BIOME_GROUND: dict[Biome, str] = {
    "grassland": "#9db870", "forest": "#8aa963", "desert": "#e3cb98", "swamp": "#74915f", "snow": "#eef2f5",
    "beach": "#e8d9a8", "rock": "#a19b8e", "farmland": "#9db563", "savanna": "#c4bb70", "taiga": "#86a273",
    "tundra": "#adb293", "jungle": "#68a050",
}  # fmt: skip
BIOME_CANOPY: dict[Biome, str] = {"taiga": "#3b6148", "snow": "#58756a", "jungle": "#2f7039", "savanna": "#7a8a44"}
GROUND = table(*(BIOME_GROUND[biome] for biome in BIOMES))
CANOPY = table(*(BIOME_CANOPY.get(biome, "#557f48") for biome in BIOMES))
CLIFF, EARTH, YARD, SHORE, FOAM, HEDGE = table("#968c7d", "#8c6d4b", "#b9ab7e", "#cfc596", "#e3f1ee", "#5c8242")
SHALLOWS, MID_WATER, DEEPS = table("#86c3c4", "#4f98b8", "#2c5f8e")
BOG = table("#4f7462")[0]
PARCHED = np.array([38, 14, 10], np.float32)
"""What dryness adds to green ground."""
SHADOW = rgb("#16242e")
INK, PAPER, WATER_INK, WOOD_INK = (rgb(color) for color in ("#2b2620", "#f8f3e3", "#1d4a6b", "#23421f"))

CROPS = {
    "wheat": "#dcc26a", "barley": "#d3c784", "oats": "#c4c473", "fallow": "#a98a60", "cabbages": "#83a95c",
    "flax": "#a6bd7c", "hay": "#b8c56c", "corn": "#cdb457", "vines": "#7c9a52", "pasture": "#a9c672",
}  # fmt: skip
MATERIALS = {
    "wood": "#a1774c", "stone": "#a7a49b", "brick": "#ad563f", "metal": "#8d98a3", "glass": "#a9d8e4",
    "gold": "#e6b92e", "silver": "#cdd2d8", "iron": "#666b72", "bronze": "#a97b3c", "copper": "#bd6f42",
    "marble": "#eeeae2", "granite": "#8c8583", "sandstone": "#d6b981", "cobblestone": "#b5ad9c",
    "concrete": "#b3b3b0", "clay": "#bd7b56", "dirt": "#cbb183", "gravel": "#c8bea6", "sand": "#e2d19c",
    "thatch": "#c9a95d", "cloth": "#e6dcc3", "ice": "#cfeaf3", "obsidian": "#2b2733", "rope": "#b79c6a",
}  # fmt: skip
ROOFS = {"wood": "#a8623f", "stone": "#77808c", "brick": "#b5503a"}
"""What a building of each material is roofed with; any other is roofed with its own."""
FOLIAGE = {
    "oak": "#527f39", "beech": "#628f3d", "elm": "#4b7a40", "maple": "#84933a", "birch": "#86ab4e",
    "willow": "#86a866", "pine": "#3d6b45", "spruce": "#2f5c45", "fir": "#376650", "palm": "#4f9440",
    "acacia": "#7f9140", "cactus": "#5f9560", "apple": "#6a9c45", "cherry": "#dfa5b4",
}  # fmt: skip
WEATHERING = 0.16
"""How much one roof's brightness may differ from the next one's."""


def color_of(item: WorldObject) -> Color:
    material = str(item.attributes.get("material")).casefold()
    return rgb(item.attributes.get("color") or MATERIALS.get(material) or KINDS[item.kind].look.color)


def roof_of(item: WorldObject) -> Color:
    if item.attributes.get("color"):
        return color_of(item)
    roof = ROOFS.get(str(item.attributes.get("material")).casefold())
    return lit(rgb(roof) if roof else color_of(item), 1 + WEATHERING * (roll(0, item.id) - 0.5))


def foliage_of(kind: str, species: str | None, color: str | None) -> Color:
    return rgb(color or FOLIAGE.get(str(species).casefold()) or KINDS[kind].look.color)


def lit(color: Color, light: float) -> Color:
    red, green, blue = (min(255, round(channel * light)) for channel in color)
    return red, green, blue
