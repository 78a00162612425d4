"""Invented names for places and people."""

from planner.chance import pick, roll

_STEMS = (
    "Alder Amber Ash Barrow Bel Birch Black Bracken Bram Bright Brock Cald Carr Chal Cinder Clay Cold Cor Crane Crow "
    "Dun Dray Eller Elm Ember Fal Farn Fen Fox Gild Glen Gold Gorse Grey Hal Harrow Hart Haw Hazel Heath Heron Holly "
    "Ivel Kel Kest Kirk Lang Lark Lin Lor Mal Marl Mer Mill Moss Nether Nor Oak Orr Otter Pen Quill Raven Red Rook "
    "Rowan Rush Sal Sedge Shel Silver Sorrel Stan Swan Tam Teal Thistle Thorn Tor Ul Ver Wal Wen White Willow Wren Yar"
)
_JOINTS = ("", "", "", "", "", "en", "ing", "s")
_ENDINGS = {
    "plain": "ton field stead by ham wick worth thorpe ley cote dale garth",
    "riverside": "ford brook beck mill bourne wade ham bank wick holme",
    "waterfront": "haven port strand wick quay ness hythe sands",
    "hilltop": "bury don crest tor ridge barrow fell low",
}
_OPENINGS = "Al Ar Bel Bry Cal Dar Der El Es Fen Gal Hal Il Is Kel Lor Lyn Mar Mer Nor Or Ros Sel Tam Tev Ul Ver Wyn Yl"
_RIVER_ENDINGS = "a an der en ey is ith low ne on ow ra rin un wen went"
_GIVEN_ENDINGS = "a an da dric en eth ia ic in is la mund na o ra ric wen win"
_FORMS = {
    "lake": ("Lake {}", "{} Water", "{} Mere", "{} Tarn"),
    "pond": ("{} Pond", "{} Pool"),
    "forest": ("{} Wood", "{} Forest", "{} Holt", "{} Chase"),
    "park": ("{} Park", "{} Green", "{} Gardens"),
    "mountain": ("Mount {}", "{} Peak", "{} Fell", "{} Pike"),
    "tower": ("{} Watch", "{} Tower"),
    "castle": ("{} Castle", "{} Keep"),
    "windmill": ("{} Mill",),
    "lighthouse": ("{} Light",),
    "statue": ("The {} Sentinel", "The {} Pilgrim", "The {} Queen"),
    "camp": ("{} Camp",),
}
_SHORT_STEM = 4


def _joined(start: str, ending: str) -> str:
    return start + ending.removeprefix(start[-1])


def place_name(seed: int, *purpose: object, setting: str = "plain") -> str:
    """A settlement's name, whose ending tells where it stands."""
    stem = pick(_STEMS.split(), seed, "stem", *purpose)
    joint = pick(_JOINTS, seed, "joint", *purpose) if len(stem) <= _SHORT_STEM else ""
    endings = [ending for ending in _ENDINGS[setting].split() if ending != stem.lower()]
    return _joined(_joined(stem, joint), pick(endings, seed, "ending", *purpose))


def river_name(seed: int, *purpose: object) -> str:
    opening = pick(_OPENINGS.split(), seed, "opening", *purpose)
    return "River " + _joined(opening, pick(_RIVER_ENDINGS.split(), seed, "ending", *purpose))


def feature_name(feature: str, seed: int, *purpose: object) -> str:
    """The name of a lake, a wood, a mountain or a landmark."""
    plain = roll(seed, "plain", feature, *purpose) < 0.5
    stem = pick(_STEMS.split(), seed, feature, *purpose) if plain else place_name(seed, feature, *purpose)
    return pick(_FORMS[feature], seed, "form", feature, *purpose).format(stem)


def person_name(seed: int, *purpose: object) -> str:
    opening = pick(_OPENINGS.split(), seed, "given", *purpose)
    given = _joined(opening, pick(_GIVEN_ENDINGS.split(), seed, "given ending", *purpose))
    return f"{given} {place_name(seed, 'family', *purpose)}"
