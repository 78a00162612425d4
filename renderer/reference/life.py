"""Creatures and effects. They are drawn over the trees, so that none is lost in a wood."""

import math

from planner.kernels import kernel
from planner.noise import Floats
from renderer.reference.land import SHADOW, SUN_X, SUN_Y, Tone, blend
from renderer.stage import actors as actor
from renderer.stage.actors import Effect
from renderer.stage.sheet import Grid, clamp, coverage, within

SKIN, HAIR, STEEL, ASH = (233.0, 195.0, 155.0), (92.0, 62.0, 40.0), (214.0, 220.0, 228.0), (128.0, 124.0, 120.0)
EMBER, FLAME, SPRAY = (240.0, 122.0, 30.0), (255.0, 228.0, 130.0), (232.0, 244.0, 244.0)
BLOOD, VIGOUR = (214.0, 40.0, 36.0), (96.0, 208.0, 84.0)


@kernel
def paint_bodies(image: Floats, bodies: Floats, grid: Grid) -> None:
    pixel_m = grid.step_m
    for body in bodies:
        width, length = actor.halves(body, pixel_m)
        reach_m = actor.BODY_REACH * max(width, length) + pixel_m
        west, east, south, north = within(grid, body[actor.X], body[actor.Y], reach_m, reach_m)
        drop_m = 0.45 * min(width, length) * (1 - body[actor.IS_DEAD])
        dead = 0.7 * body[actor.IS_DEAD]
        red, green, blue = body[actor.RED], body[actor.GREEN], body[actor.BLUE]
        color = (red + dead * (ASH[0] - red), green + dead * (ASH[1] - green), blue + dead * (ASH[2] - blue))
        sun = actor.own_place(body, body[actor.X] + SUN_X, body[actor.Y] + SUN_Y)
        for row in range(south, north):
            for column in range(west, east):
                x, y, pixel = grid.x + column * pixel_m, grid.y + row * pixel_m, image[row, column]
                across, along = actor.own_place(body, x + drop_m * SUN_X, y + drop_m * SUN_Y)
                shade = math.sqrt((across / width) ** 2 + (along / length) ** 2)
                blend(pixel, SHADOW, 1.0, 0.4 * clamp((1.2 - shade) / 0.5, 0.0, 1.0))
                across, along = actor.own_place(body, x, y)
                place = (across / width, along / length, width / pixel_m, length / pixel_m, sun[0], sun[1])
                if body[actor.IS_PERSON]:
                    _paint_person(pixel, place, body, color)
                else:
                    _paint_beast(pixel, place, body, color)


Place = tuple[float, float, float, float, float, float]
"""A pixel in a body's own coordinates, the pixels to a unit of each, and the way to the sun in them."""


@kernel
def _limb(
    pixel: Floats, place: Place, across: float, along: float, width: float, length: float, color: Tone, light: float
) -> None:
    """A shaded oval."""
    u, v, thinnest = (place[0] - across) / width, (place[1] - along) / length, min(width * place[2], length * place[3])
    if abs(u) * width * place[2] < width * place[2] + 1 and abs(v) * length * place[3] < length * place[3] + 1:
        out = math.sqrt(u * u + v * v) + 1e-9
        gap = (out - 1) * out / (math.sqrt((u / (width * place[2])) ** 2 + (v / (length * place[3])) ** 2) + 1e-9)
        rounding = 0.16 * (u * place[4] + v * place[5]) / max(out, 1.0) + 0.08 - 0.22 * min(out, 1.0) ** 2
        blend(pixel, color, light + rounding, coverage(gap if out > 0.01 else -thinnest) * min(2 * thinnest, 1.0))


@kernel
def _paint_person(pixel: Floats, place: Place, body: Floats, color: Tone) -> None:
    swing, lunge = body[actor.SWING], body[actor.LUNGE]
    for side in (-1.0, 1.0):
        _limb(pixel, place, 0.35 * side, 0.15 - 0.65 * side * swing, 0.22, 0.36, HAIR, 0.8)
    hand = 0.25 + 0.5 * swing + 0.6 * lunge
    if body[actor.IS_ARMED]:
        _limb(pixel, place, 0.8, hand + 0.4, 0.11, 0.55, STEEL, 1.0)
    _limb(pixel, place, 0.8, hand, 0.2, 0.22, SKIN, 1.0)
    _limb(pixel, place, -0.8, 0.25 - 0.5 * swing, 0.2, 0.22, SKIN, 1.0)
    _limb(pixel, place, 0.0, -0.12, 1.0, 0.7, color, 1.0)
    _limb(pixel, place, 0.0, 0.36 + 0.15 * lunge, 0.38, 0.42, SKIN, 1.0)
    _limb(pixel, place, 0.0, 0.18 + 0.15 * lunge, 0.38, 0.33, HAIR, 1.0)


@kernel
def _paint_beast(pixel: Floats, place: Place, body: Floats, color: Tone) -> None:
    swing, head = body[actor.SWING], 0.68 + 0.22 * body[actor.LUNGE]
    for side in (-1.0, 1.0):
        for end in (-1.0, 1.0):
            _limb(pixel, place, 0.72 * side, -0.15 + 0.4 * end + 0.2 * side * end * swing, 0.24, 0.14, color, 0.55)
    _limb(pixel, place, 0.25 * swing, -0.95, 0.17, 0.2, color, 0.75)
    _limb(pixel, place, 0.0, -0.17, 0.9, 0.74, color, 1.04)
    _limb(pixel, place, 0.0, head - 0.1, 0.75, 0.08, color, 0.6)
    _limb(pixel, place, 0.0, head, 0.5, 0.32, color, 0.76)


@kernel
def paint_effects(image: Floats, effects: Floats, grid: Grid) -> None:
    pixel_m = grid.step_m
    for effect in effects:
        width, length = actor.halves(effect, pixel_m)
        reach_m = max(width, length) + pixel_m
        west, east, south, north = within(grid, effect[actor.X], effect[actor.Y], reach_m, reach_m)
        for row in range(south, north):
            for column in range(west, east):
                across, along = actor.own_place(effect, grid.x + column * pixel_m, grid.y + row * pixel_m)
                place = (across / width, along / length, width / pixel_m, length / pixel_m, 0.0, 0.0)
                _paint_effect(image[row, column], place, int(effect[actor.SORT]), effect[actor.PHASE])


@kernel
def _paint_effect(pixel: Floats, place: Place, sort: int, phase: float) -> None:
    u, v, pixels = place[0], place[1], place[2]
    out = math.sqrt(u * u + v * v)
    if sort == Effect.FLAME:
        tongue = 0.36 + 0.05 * math.sin(math.tau * phase) + 0.06 * math.sin(math.tau * phase + 3 * math.atan2(u, v))
        blend(pixel, EMBER, 1.0, 0.45 * clamp(1 - out, 0.0, 1.0) + 0.65 * coverage((out - tongue) * pixels))
        blend(pixel, FLAME, 1.0, clamp(1.3 - 1.5 * out / tongue, 0.0, 1.0))
    elif sort == Effect.RIPPLE:
        blend(pixel, SPRAY, 1.0, (0.6 - 0.4 * phase) * _ring(out, 0.55 + 0.33 * phase, 0.07, pixels))
    elif sort == Effect.HEALTH:
        bar = coverage((abs(u) - 1) * pixels) * coverage((abs(v) - 1) * place[3]) * min(pixels / 4, 1.0)
        blend(pixel, BLOOD, 0.55, 0.85 * bar)
        blend(pixel, VIGOUR, 1.0, 0.9 * bar * coverage((u + 1 - 2 * phase) * pixels))
    elif sort == Effect.SLASH:
        sweep = clamp(2 * v, 0.0, 1.0) * clamp(1.2 - abs(u - 0.7 + 1.4 * phase), 0.0, 1.0)
        blend(pixel, SPRAY, 1.0, 0.85 * sweep * _ring(out, 0.75, 0.11, pixels))
    elif sort == Effect.WOUND:
        blend(pixel, BLOOD, 1.0, 0.7 * clamp(2.5 * (1 - out), 0.0, 1.0))
    else:
        _limb(pixel, place, 0.0, 0.0, 1.0, 1.0, FLAME, 0.85 + 0.25 * clamp(v, -1.0, 1.0))


@kernel
def _ring(out: float, radius: float, half: float, pixels: float) -> float:
    thick = half + 0.6 / pixels
    return clamp(1.5 * (1 - abs(out - radius) / thick), 0.0, 1.0) * min(2 * half / thick, 1.0)
