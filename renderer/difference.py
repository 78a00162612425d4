"""Marks and captions over a map: what differs between two versions, and what a level check found."""

import math
from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from compiler.outlines import footprints
from compiler.traits import is_round, radius_of
from planner.noise import Floats, Mask
from renderer.canvas import circle
from renderer.frame import Frame
from renderer.palette import INK, PAPER, Color, rgb
from world_record.features import WorldObject
from world_record.geometry import Box, Point

# From the Okabe-Ito palette, which people with any colour vision can tell apart.
GREEN, AMBER, RED, BLUE, PURPLE = map(rgb, ("#009e73", "#e69f00", "#d5300a", "#0072b2", "#a8508c"))
OVERSAMPLING = 2
SMALLEST_MARK = 7
"""A radius in pixels. A smaller thing is ringed."""
MOST_MARKS = 5_000

Legend = Sequence[tuple[Color, str]]


class Mark(NamedTuple):
    line: Floats
    """In metres. One point alone is ringed."""
    color: Color
    crossed: bool = False
    label: str = ""


def outline_of(item: WorldObject) -> Floats:
    if item.path:
        return np.array(item.path, float)
    if item.family == "area" or is_round(item):
        return circle(item.at, radius_of(item) or item.size("width") / 2)
    return np.array(footprints([item])[0].exterior.coords)


def outline_of_box(box: Box) -> Floats:
    return np.array([box[:2], (box.x1, box.y0), box[2:], (box.x0, box.y1), box[:2]], float)


def dot(at: Point) -> Floats:
    return np.array([at], float)


def spotlit(before: Image.Image, after: Image.Image) -> Image.Image:
    """The later map, pale wherever the earlier one is the same."""
    differs = np.asarray(ImageChops.difference(before, after)).max(axis=2) > 3
    mask = Image.fromarray(differs.astype(np.uint8) * 255).filter(ImageFilter.MaxFilter(7))
    grey = Image.blend(after, after.convert("L").convert("RGB"), 0.7)
    pale = Image.blend(grey, Image.new("RGB", after.size, PAPER), 0.35)
    return Image.composite(after, pale, mask.filter(ImageFilter.GaussianBlur(2)))


def shaded(image: Image.Image, where: Mask, color: Color) -> Image.Image:
    """Hatches the pixels of a mask whose rows run from north to south."""
    rows, columns = np.indices(where.shape)
    alpha = where * np.where((rows + columns) % 9 < 2, 110, 35)
    return Image.composite(Image.new("RGB", image.size, color), image, Image.fromarray(alpha.astype(np.uint8)))


def marked(image: Image.Image, frame: Frame, marks: Sequence[Mark]) -> Image.Image:
    large = frame.resized(frame.size * OVERSAMPLING)
    layer = Image.new("RGBA", (large.size, large.size), (*PAPER, 0))
    pen, width = ImageDraw.Draw(layer), OVERSAMPLING * max(2, round(frame.size / 400))
    near = frame.box.grown(frame.span_m / 20)
    shown = [mark for mark in marks if near.touches(Box.holding(mark.line.tolist()))][:MOST_MARKS]
    strokes = [(line, mark.color) for mark in shown for line in _lines(mark, large)]
    for line, _ in strokes:
        pen.line(line, (*PAPER, 220), width + 2 * OVERSAMPLING, joint="curve")
    for line, color in strokes:
        pen.line(line, color, width, joint="curve")
    font, taken = _font(large.size * 0.85), list[Box]()
    for mark in (mark for mark in shown if mark.label):
        x, y = large.pixels(mark.line[-1]).tolist()
        box = Box(*pen.textbbox((x, y + 3 * width), mark.label, font, "mt"))
        if not any(map(box.touches, taken)):
            pen.text((x, y + 3 * width), mark.label, INK, font, "mt", stroke_width=width, stroke_fill=PAPER)
            taken.append(box)
    return Image.alpha_composite(image.convert("RGBA"), layer.reduce(OVERSAMPLING)).convert("RGB")


def captioned(image: Image.Image, title: str, legend: Legend = ()) -> Image.Image:
    """A band along the top edge."""
    font = _font(image.width * OVERSAMPLING)
    em = font.size
    band = Image.new("RGBA", (image.width * OVERSAMPLING, round(em * (3.5 if legend else 2.1))), (*PAPER, 235))
    pen, title = ImageDraw.Draw(band), " ".join(title.split())[:200]
    while font.getlength(title) > band.width - 1.6 * em and len(title) > 4:
        title = title[:-4] + "..."
    pen.text((0.8 * em, 1.05 * em), title, INK, font, "lm")
    x = 0.8 * em
    for color, words in legend:
        pen.ellipse((x, 2.1 * em, x + 0.8 * em, 2.9 * em), color)
        pen.text((x + 1.2 * em, 2.5 * em), words, INK, font, "lm")
        x += font.getlength(words) + 2.4 * em
    result, band = image.copy(), band.reduce(OVERSAMPLING)
    result.paste(band, (0, 0), band)
    return result


def side_by_side(left: Image.Image, right: Image.Image) -> Image.Image:
    sheet = Image.new("RGB", (left.width + right.width, left.height))
    sheet.paste(left, (0, 0))
    sheet.paste(right, (left.width, 0))
    ImageDraw.Draw(sheet).line([(left.width, 0), (left.width, left.height)], INK, 2)
    return sheet


def as_png(image: Image.Image) -> bytes:
    picture = BytesIO()
    image.save(picture, "PNG", compress_level=3)
    return picture.getvalue()


def _font(width: float) -> ImageFont.FreeTypeFont:
    font = ImageFont.load_default(max(11 * OVERSAMPLING, width / 52))
    assert isinstance(font, ImageFont.FreeTypeFont), "Pillow's wheels come with FreeType"
    return font


def _lines(mark: Mark, frame: Frame) -> list[list[float]]:
    # Pillow's line drawing overflows far outside the picture.
    pixels = np.clip(frame.pixels(mark.line), -8 * frame.size, 9 * frame.size)
    low, high, least = pixels.min(axis=0), pixels.max(axis=0), SMALLEST_MARK * OVERSAMPLING
    x, y = ((low + high) / 2).tolist()
    lines = [circle((x, y), least) if math.dist(low, high) < 2 * least else pixels]
    if mark.crossed:
        arm = least * 0.6
        lines += [np.array([(x - arm, y - arm * side), (x + arm, y + arm * side)]) for side in (-1, 1)]
    return [line.ravel().tolist() for line in lines]
