"""Phrases that name a point rather than an object: the cursor, the designer, coordinates."""

import re

from assistant.grounding.scene import Scene, refuse
from assistant.phrases.nouns import read_noun
from world_record.geometry import WORLD_EDGE_M, Point, step

_DESIGNER = re.compile(
    r"^(me|my|myself|we|us|our|i|mine|(the |a )?(player|camera|designer)|one|someone|somebody"
    r"|(my|our|your) (own |current )?(position|location|feet|side|place|spot|left|right|back)"
    r"|where (i|we|you)\W*(am|are|m|re|stand)?( (standing|stood|now|at))*)$"
)
_CURSOR = re.compile(
    r"\b(here|hear|heer|hre|there|cursor|pointer|crosshairs?|mouse|pointing|point|looking|clicked|aiming|hovering|yonder)\b"
    r"|\b(i|im|we) (look|aim|click|marked|pointed|stare|staring|facing)\b|^(over|right) their$"
    r"|^((this|that|the|all) )*(\w+ (of )?)?"
    r"(spot|place|location|position|area|region|valley|land|ground|terrain|bit|patch|tile|space|zone|floor|grass|clearing)$"
)
HORIZON_M = 600
_HORIZON = re.compile(r"\b(horizon|the (far )?distance)$")
_ORIGIN = re.compile(r"\borigin\b|\b(centre|center|middle) of the (world|map)\b")
_COORDINATE = re.compile(r"(?:(?<![a-z])([xy])\W{0,3}?)?(-?\d+(?:\.\d+)?)")
_ONE_COORDINATE = re.compile(r"([xy]) ?[=:]? ?(-?\d{1,7}(?:\.\d+)?)")
_COORDINATE_WORDS = {
    "x", "y", "z", "and", "at", "coordinates", "coords", "position", "point", "grid", "ref", "location", "pos", "m",
    "minus", "negative", "the",
}  # fmt: skip


def is_designer(phrase: str) -> bool:
    return bool(_DESIGNER.match(phrase.lower().strip()))


def read_point(scene: Scene, phrase: str) -> Point | None:
    text = phrase.lower().strip().replace("\u2212", "-")
    numbers = _COORDINATE.findall(re.sub(r"\b(minus|negative) ", "-", text))
    if len(numbers) in (2, 3) and set(re.findall(r"[a-z]+", text)) <= _COORDINATE_WORDS:
        x, y = (float(number) for _, number in (numbers[1::-1] if numbers[0][0] == "y" else numbers[:2]))
        if max(abs(x), abs(y)) > WORLD_EDGE_M:
            raise refuse(f"That is beyond the world's edge: coordinates reach \u00b1{WORLD_EDGE_M:,} m.")
        return x, y
    if axis := _ONE_COORDINATE.fullmatch(text):  # "the river at y = 100"
        x, y = scene.pointer
        return (float(axis[2]), y) if axis[1] == "x" else (x, float(axis[2]))
    if text == "their" and not (scene.focus or scene.memory.focus or scene.context.selection):
        return scene.here()  # with nobody spoken of, it is a slip for "there"
    if _HORIZON.search(text):
        return step(scene.me(), scene.heading, HORIZON_M)
    if is_designer(text):
        return scene.me()
    if _CURSOR.search(text) and not read_noun(text).kinds:  # "the spawn point" and "the mill there" are objects
        return scene.here()
    return (0.0, 0.0) if _ORIGIN.search(text) else None
