"""The names of places, and the scale bar."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from compiler.traits import planned_list, radius_of
from renderer.frame import Frame
from renderer.palette import INK, PAPER, WATER_INK, WOOD_INK, Color
from world_record.features import WorldObject
from world_record.geometry import Box, Point
from world_record.reach import SETTLEMENT_KINDS

LONGEST_LABEL = 36
OVERSAMPLING = 4
PIXELS_A_LABEL = 150**2
"""No more labels than one to this much of the map."""


class Style(NamedTuple):
    scale: float
    color: Color
    widest_pixel_m: float
    """On a coarser map, the label is left out."""


STYLES = {
    "town": Style(1.35, INK, 200),
    "village": Style(1.1, INK, 40),
    "mountain": Style(1.0, INK, 100),
    "lake": Style(0.95, WATER_INK, 12),
    "river": Style(0.95, WATER_INK, 9),
    "castle": Style(0.9, INK, 9),
    "forest": Style(0.95, WOOD_INK, 7),
}
"""In order of importance."""
HAND_MADE, BUILDING, CREATURE = Style(0.95, INK, 40), Style(0.85, INK, 0.6), Style(0.75, INK, 0.12)


def draw_labels(image: Image.Image, frame: Frame, things: Iterable[WorldObject]) -> None:
    """The most important first; a label that would overlap another or the edge is left out."""
    text_size = max(11.0, frame.size / 62)
    taken, written = [_draw_scale_bar(image, frame, text_size)], set[str]()
    for item in sorted((item for item in things if item.name), key=_importance):
        style, text = _style(item), " ".join((item.name or "").split())[:LONGEST_LABEL]
        if frame.pixel_m > style.widest_pixel_m or text in written or len(written) > frame.size**2 / PIXELS_A_LABEL:
            continue
        lettering, (x, y) = _lettering(text, style.color, text_size * style.scale), _place(item, frame, text_size)
        left, top = round(x - lettering.width / 2), round(y - lettering.height / 2)
        box = Box(left, top, left + lettering.width, top + lettering.height)
        fits = min(box) > 0 and box.x1 < image.width and box.y1 < image.height
        if fits and not any(box.touches(other) for other in taken):
            image.paste(lettering, (left, top), lettering)
            taken.append(box.grown(text_size / 2))
            written.add(text)


@lru_cache(maxsize=256)
def _lettering(text: str, color: Color, size: float) -> Image.Image:
    """Written large and scaled down, since the font's small sizes are unevenly spaced."""
    font, halo = ImageFont.load_default(size * OVERSAMPLING), size * OVERSAMPLING / 7
    large = Image.new("RGBA", (round(font.getlength(text) + 4 * halo), round(1.6 * size * OVERSAMPLING)), (*PAPER, 0))
    pen, middle = ImageDraw.Draw(large), (large.width / 2, large.height / 2)
    pen.text(middle, text, PAPER, font, anchor="mm", stroke_width=halo, stroke_fill=(*PAPER, 215))
    pen.text(middle, text, color, font, anchor="mm", stroke_width=halo / 9, stroke_fill=color)
    return large.reduce(OVERSAMPLING)


def _style(item: WorldObject) -> Style:
    if item.family == "creature":
        return CREATURE if item.origin else BUILDING
    return STYLES.get(item.kind) or (BUILDING if item.origin else HAND_MADE)


def _importance(item: WorldObject) -> tuple[bool, int, float]:
    order = list(STYLES).index(item.kind) if item.kind in STYLES else len(STYLES) + (item.family == "creature")
    return item.origin is not None, order, -(item.radius or item.size("width"))


def _place(item: WorldObject, frame: Frame, text_size: float) -> Point:
    """On a wood or a lake, above a settlement or a building, and on a part of a line that is well inside the map."""
    places = [item.at, *(item.path or ())]
    if levels_m := planned_list(item, "levels"):  # a river's last stretch lies out at sea
        places = [at for at, level_m in zip(places[1:], levels_m, strict=True) if level_m > 0] or places[1:2]
    at = min(places, key=lambda point: abs(math.dist(point, frame.centre) - frame.span_m / 4))
    column, row = frame.pixels(at).tolist()
    if item.family == "area" and item.kind not in SETTLEMENT_KINDS and radius_of(item) > 3 * text_size * frame.pixel_m:
        return column, row
    reach_m = radius_of(item) or (0 if item.path else max(item.size("width"), item.size("length")) / 2)
    return column, row - min(reach_m / frame.pixel_m + 0.8 * text_size, frame.size / 3)


def _draw_scale_bar(image: Image.Image, frame: Frame, text_size: float) -> Box:
    pen = ImageDraw.Draw(image)
    power = 10 ** math.floor(math.log10(frame.span_m / 5))
    length_m = max(step * power for step in (1, 2, 5) if step * power <= frame.span_m / 5 * 1.001)
    left, bottom, length, height = (
        1.2 * text_size,
        image.height - 1.2 * text_size,
        length_m / frame.pixel_m,
        text_size / 3,
    )
    pen.rectangle((left - 1, bottom - height - 1, left + length + 1, bottom + 1), INK)
    for quarter in (1, 3):
        pen.rectangle((left + quarter * length / 4, bottom - height, left + (quarter + 1) * length / 4, bottom), PAPER)
    lettering = _lettering(f"{length_m / 1000:g} km" if length_m >= 1000 else f"{length_m:g} m", INK, text_size)
    image.paste(lettering, (round(left - height), round(bottom - height - lettering.height)), lettering)
    return Box(0, bottom - 2 * text_size, left + length + text_size, image.height)
