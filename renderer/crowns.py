"""Trees, bushes and stones from above: small shaded pictures, made once for each shape, colour and size."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image

from compiler.flora import Plant
from planner.chance import between
from planner.noise import Floats, noise
from renderer.canvas import Canvas
from renderer.frame import SUN
from renderer.palette import Color, foliage_of, lit
from world_record.catalogue import KINDS

VARIANTS = 6
FINEST = 192
"""Pixels across; a larger crown is this one enlarged."""
LEAFINESS = 0.09
FORMS = {"pine": "conifer", "spruce": "conifer", "fir": "conifer", "palm": "palm", "cactus": "stone"}
_LOBES = {"crown": ((1, 0.0, 0.5), (6, 0.42, 0.36), (11, 0.71, 0.27)), "stone": ((1, 0.0, 0.7), (4, 0.35, 0.6))}
"""Rings of lobes: how many, how far out and how large."""


def draw_plants(canvas: Canvas, plants: list[Plant]) -> None:
    """The tallest come last, and so lie on top."""
    for plant in sorted(plants, key=lambda plant: plant.height):
        across = min(plant.width / canvas.frame.pixel_m, 1.5 * canvas.frame.size)
        if across < 1:
            continue
        variant = int(plant.at[0] * 7.3 + plant.at[1] * 3.1) % VARIANTS
        form = FORMS.get(str(plant.species).casefold()) or KINDS[plant.kind].look.shape
        color = foliage_of(plant.kind, plant.species, plant.color)
        sprite, mask = _sprite(form, color, variant, min(_rounded(across), FINEST))
        if across > FINEST:
            sprite, mask = (image.resize((round(across),) * 2, Image.Resampling.BICUBIC) for image in (sprite, mask))
        canvas.stamp(sprite, mask, plant.at, plant.height)


def _rounded(across: float) -> int:
    """To steps of a tenth, so that few sizes need making."""
    return max(2, round(1.1 ** round(math.log(across, 1.1))))


@lru_cache(maxsize=512)
def _sprite(form: str, color: Color, variant: int, across: int) -> tuple[Image.Image, Image.Image]:
    light, opacity = (
        np.asarray(Image.fromarray(layer.astype(np.float32)).resize((across, across), Image.Resampling.BOX))
        for layer in _shading(form, variant, FINEST if across > 40 else 48)
    )
    tone = np.array(lit(color, 0.92 + 0.16 * variant / VARIANTS), float)
    light = (light / np.maximum(opacity, 1e-3))[..., None]
    pixels = np.clip(tone * light + (light - 1) * [22, 10, -8], 0, 255).astype(np.uint8)
    return Image.fromarray(pixels).convert("RGBA"), Image.fromarray((255 * opacity).astype(np.uint8))


@lru_cache(maxsize=64)
def _shading(form: str, variant: int, across: int) -> tuple[Floats, Floats]:
    """The light on each pixel times its opacity, and the opacity."""
    east, north = np.meshgrid(np.linspace(-1, 1, across), np.linspace(1, -1, across))
    heights = _lobed(form, variant, east, north) if form in _LOBES else _starred(form, variant, east, north)
    if across == FINEST:
        leaves = noise(variant, east.ravel(), north.ravel(), 0.13, 2).reshape(east.shape)
        heights = np.where(heights > 0, np.maximum(heights + LEAFINESS * leaves, 0.01), 0)
    southward, eastward = np.gradient(heights, 2 / across)
    sunward = np.tanh(0.8 * (SUN[1] * southward - SUN[0] * eastward))
    light = 0.74 + 0.34 * heights / heights.max() + 0.17 * sunward + 0.16 * (SUN[0] * east + SUN[1] * north)
    return light * (heights > 0), (heights > 0).astype(float)


def _lobed(form: str, variant: int, east: Floats, north: Floats) -> Floats:
    heights = np.zeros_like(east)
    for count, out, size in _LOBES[form]:
        for lobe in range(count):
            angle = math.tau * (lobe + between(0, 0.7, variant, out, lobe)) / count
            radius, reach = size * between(0.8, 1.08, variant, size, lobe), out * between(0.88, 1, variant, lobe)
            inside = radius**2 - (east - reach * math.cos(angle)) ** 2 - (north - reach * math.sin(angle)) ** 2
            heights = np.maximum(heights, np.where(inside > 0, np.sqrt(np.abs(inside)) + 0.55 * (0.8 - out), 0))
    return heights


def _starred(form: str, variant: int, east: Floats, north: Floats) -> Floats:
    out, angle = np.hypot(east, north), np.arctan2(north, east) + variant
    if form == "conifer":
        tiers = [(1 - 0.3 * tier) * (1 - 0.26 * np.abs(np.sin((6 - tier) * angle + tier))) for tier in range(3)]
        return np.asarray(np.max([np.where(out < rim, 1.1 - out + 0.12 * n, 0) for n, rim in enumerate(tiers)], axis=0))
    arms = 4 if form == "palm" else 2.5
    rim = 1 - (0.72 if form == "palm" else 0.45) * np.abs(np.sin(arms * angle))
    return np.where(out < rim, 0.3 + 0.5 * (rim - out), 0)
