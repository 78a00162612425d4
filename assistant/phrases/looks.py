"""Colours, materials, species and ground covers by their everyday words."""

import re

from PIL import ImageColor

from assistant.phrases.spelling import corrected, singulars
from world_record.attributes import COLOR_NAMES
from world_record.catalogue import MATERIALS, SPECIES, Biome

_COLOR_WORDS = {
    "golden": "gold", "scarlet": "red", "ruby": "red", "emerald": "green", "cream": "ivory", "amber": "orange",
    "charcoal": "dimgray", "ochre": "goldenrod", "mustard": "goldenrod", "terracotta": "sienna", "rust": "sienna",
    "russet": "sienna", "burgundy": "maroon", "lilac": "plum", "mauve": "plum", "mint": "palegreen",
    "whitewashed": "white", "peach": "peachpuff", "reddish": "red", "bluish": "blue", "greenish": "green",
}  # fmt: skip
_SHADES = {"darker": "dark", "deep": "dark", "lighter": "light", "pale": "light"}
_COMMON_COLORS = ("green", "yellow", "white", "black", "purple", "orange", "brown", "blue")
_MATERIAL_WORDS = {material: material for material in MATERIALS} | {
    "wooden": "wood", "timber": "wood", "plank": "wood", "log": "wood", "lumber": "wood", "rock": "stone",
    "slate": "stone", "limestone": "stone", "flint": "stone", "paved": "stone", "cobble": "cobblestone",
    "cobbled": "cobblestone", "steel": "metal", "metallic": "metal", "golden": "gold", "crystal": "glass",
    "mud": "clay", "earth": "dirt", "straw": "thatch", "thatched": "thatch", "canvas": "cloth", "wool": "cloth",
}  # fmt: skip
_SPECIES_WORDS = {species: species for species in SPECIES} | {"conifer": "pine", "evergreen": "pine", "coconut": "palm"}
_COVER_WORDS: dict[Biome, str] = {
    "grassland": "grass grassy grassland meadow lawn turf green plain prairie pasture",
    "forest": "forest forested wood wooded woodland tree",
    "desert": "desert sand sandy dune arid wasteland",
    "swamp": "swamp swampy swampland marsh marshy marshland bog boggy wetland mud muddy fen",
    "snow": "snow snowy ice icy frozen frost glacier snowfield winter",
    "beach": "beach",
    "rock": "rock rocky stone stony gravel scree",
    "farmland": "farmland farm field crop wheat dirt soil",
    "savanna": "savanna savannah steppe scrub",
    "taiga": "taiga",
    "tundra": "tundra moor moorland heath",
    "jungle": "jungle rainforest tropical",
}
_COVERS = {word: biome for biome, words in _COVER_WORDS.items() for word in words.split()}


def _entry(word: str, table: dict[str, str]) -> str | None:
    return next(
        (table[form] for form in (word, *singulars(word), corrected(word, table, least=5)) if form in table), None
    )


def species_of(word: str) -> str | None:
    return None if word in _COVERS else _entry(word, _SPECIES_WORDS)  # a beach is no mistyped beech


def take_look(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The colour, material and species that the words name, and the words left over."""
    look: dict[str, str] = {}
    rest: list[str] = []
    for word in words:
        color = _COLOR_WORDS.get(word) or corrected(word, _COMMON_COLORS) if word not in COLOR_NAMES else word
        shaded = next((_SHADES.get(before, before) + color for before in rest[-1:] or [look.get("color", "")]), color)
        if word in _MATERIAL_WORDS and shaded not in COLOR_NAMES - {color}:
            look["material"] = _MATERIAL_WORDS[word]
        elif shaded != color and shaded in COLOR_NAMES:
            look["color"], rest = shaded, rest[:-1]
        elif color in COLOR_NAMES or re.fullmatch(r"#[0-9a-f]{6}", word):
            look["color"] = color
        elif species := species_of(word):
            look["species"] = species
        elif material := _entry(word, _MATERIAL_WORDS):
            look["material"] = material
        else:
            rest.append(word)
    return look, rest


def read_look(phrase: str) -> dict[str, str]:
    return take_look(re.findall(r"#?\w+", phrase.lower()))[0]


def read_cover(phrase: str) -> Biome | None:
    words = re.findall(r"[a-z]+", phrase.lower())
    forms = (form for word in reversed(words) for form in (word, *singulars(word), corrected(word, _COVERS, least=5)))
    return next((_COVERS[form] for form in forms if form in _COVERS), None)


def same_color(one: str, other: str) -> bool:
    """True also for shades of one colour: "the red house" may be darkred or #cc2020."""
    channels = zip(ImageColor.getrgb(one), ImageColor.getrgb(other), strict=True)
    return one.lower() in other.lower() or max(abs(first - second) for first, second in channels) < 70
