"""Buildings, props and creatures from above: one function for each shape that the catalogue can name."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from compiler.traits import extent_m, heading_of, number
from planner.noise import Floats
from renderer.canvas import Canvas, circle, light_on, shadow_shift
from renderer.palette import INK, MATERIALS, MID_WATER, Color, color_of, lit, rgb, roof_of
from world_record.catalogue import KINDS, Shape
from world_record.features import WorldObject

CREATURE_PIXELS = 5.5
"""A creature is drawn at least this long, or it would be lost on any map of a whole village."""
WIDEST_CREATURE_PIXEL_M = 1.3
STONE, CLOTH, TIMBER = (rgb(MATERIALS[name]) for name in ("stone", "cloth", "wood"))
SKIN, FLAME = rgb("#e9c39b"), rgb("#ffe27a")


@dataclass(frozen=True)
class Plan:
    """An object's footprint. Its own coordinates run from -1 to 1, to its right and ahead."""

    at: Floats
    right: Floats
    ahead: Floats
    height_m: float

    @classmethod
    def of(cls, item: WorldObject, least_m: float) -> Self:
        (width_m, length_m), angle = extent_m(item), math.radians(heading_of(item))
        scale = max(1, least_m / max(width_m, length_m)) / 2
        right, ahead = np.array([math.cos(angle), -math.sin(angle)]), np.array([math.sin(angle), math.cos(angle)])
        height_m = item.size("height") + number(item, "elevation", 0, 0, math.inf)
        return cls(np.array(item.at), right * width_m * scale, ahead * length_m * scale, height_m)

    @property
    def half_m(self) -> float:
        """Half of its shorter side."""
        return float(min(np.hypot(*self.right), np.hypot(*self.ahead)))

    def places(self, *own: tuple[float, float]) -> Floats:
        return np.asarray(self.at + np.array(own) @ [self.right, self.ahead])

    def oblong(self, left: float = -1, right: float = 1, back: float = -1, front: float = 1) -> Floats:
        return self.places((left, back), (right, back), (right, front), (left, front))

    def oval(self, scale: float = 1) -> Floats:
        return np.asarray(self.at + circle((0, 0), scale) @ [self.right, self.ahead])

    def part(self, across: float, along: float, width: float, length: float, height: float = 1) -> "Plan":
        return Plan(self.places((across, along))[0], self.right * width, self.ahead * length, self.height_m * height)

    def square(self, across: float, along: float, share: float, height: float = 1) -> "Plan":
        """A part with equal sides, each a share of the shorter side."""
        width, length = (share * self.half_m / float(np.hypot(*side)) for side in (self.right, self.ahead))
        return self.part(across, along, width, length, height)


def draw_figure(canvas: Canvas, item: WorldObject) -> None:
    is_creature = item.family == "creature"
    if not (is_creature and canvas.map_pixel_m > WIDEST_CREATURE_PIXEL_M):
        plan = Plan.of(item, (CREATURE_PIXELS if is_creature else 1.2) * canvas.map_pixel_m)
        color = roof_of(item) if "building" in KINDS[item.kind].groups else color_of(item)
        if is_creature and item.attributes.get("health") == 0:
            plan, color = plan.part(0, 0, 1, 1, height=0.1), STONE
        _FIGURES.get(KINDS[item.kind].look.shape, _block)(canvas, plan, color)


def _gabled(canvas: Canvas, plan: Plan, color: Color) -> None:
    if np.hypot(*plan.right) > np.hypot(*plan.ahead):
        plan = Plan(plan.at, -plan.ahead, plan.right, plan.height_m)
    ridge = plan.places((0, -1), (0, 1))
    canvas.cast_shadow(plan.oblong(), 0.6 * plan.height_m, ridge + shadow_shift(plan.height_m))
    for side in (-1, 1):
        slope = lit(color, light_on(side * plan.right / plan.half_m))
        canvas.fill(plan.oblong(0, side), slope)
        for course in np.linspace(0, side, 6)[1:-1] if canvas.shows(plan.half_m / 12) else ():
            canvas.stroke(plan.places((course, -1), (course, 1)), lit(slope, 0.9), plan.half_m / 45)
    if canvas.shows(plan.half_m / 3):
        _edge(canvas, plan.oblong(), color)
        canvas.stroke(ridge, lit(color, 1.25), plan.half_m / 14)


def _dwelling(canvas: Canvas, plan: Plan, color: Color) -> None:
    _gabled(canvas, plan, color)
    if canvas.shows(plan.half_m / 5):
        canvas.fill(plan.square(0.45, -0.5, 0.13).oblong(), STONE)
        canvas.fill(plan.square(0.45, -0.5, 0.07).oblong(), INK)


def _pointed(canvas: Canvas, plan: Plan, color: Color, eaves: Floats) -> None:
    """A roof that rises to one point from a closed outline."""
    canvas.cast_shadow(eaves, 0.7 * plan.height_m, plan.at + shadow_shift(1.15 * plan.height_m))
    for start, end in pairwise(eaves):
        outward = (start + end) / 2 - plan.at
        canvas.fill(
            np.array([plan.at, start, end]), lit(color, light_on(1.25 * outward / max(np.hypot(*outward), 1e-9)))
        )
    _edge(canvas, eaves, color)


def _pyramid(canvas: Canvas, plan: Plan, color: Color) -> None:
    _pointed(canvas, plan, color, plan.oblong()[[0, 1, 2, 3, 0]])


def _cone(canvas: Canvas, plan: Plan, color: Color) -> None:
    _pointed(canvas, plan, color, plan.oval()[:: 2 if canvas.shows(plan.half_m / 4) else 5])


def _steepled(canvas: Canvas, plan: Plan, color: Color) -> None:
    _gabled(canvas, plan.part(0, -0.1, 0.86, 0.9, 0.65), color)
    _pyramid(canvas, plan.square(0, 0.66, 0.66, 1.3), lit(color, 0.92))


def _turret(canvas: Canvas, plan: Plan, color: Color) -> None:
    _drum(canvas, plan, STONE)
    _cone(canvas, plan.part(0, 0, 0.82, 0.82), color)


def _keep(canvas: Canvas, plan: Plan, color: Color) -> None:
    canvas.fill(plan.oblong(-0.85, 0.85, -0.85, 0.85), rgb(MATERIALS["gravel"]), flat=True)
    for side in (-0.82, 0.82):
        _block(canvas, plan.part(side, 0, 0.07, 0.82, 0.45), color)
        _block(canvas, plan.part(0, side, 0.82, 0.07, 0.45), color)
    _block(canvas, plan.part(0, 0.82, 0.2, 0.14, 0.6), lit(color, 1.08))
    _block(canvas, plan.part(0, -0.2, 0.4, 0.36), color)
    _pyramid(canvas, plan.part(0, -0.2, 0.31, 0.27), lit(color, 0.78))
    for across, along in ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)):
        _turret(canvas, plan.square(across, along, 0.2, 0.7), lit(color, 0.78))


def _ruin(canvas: Canvas, plan: Plan, color: Color) -> None:
    canvas.fill(plan.oblong(), lit(color, 0.85), flat=True)
    for across, along, width, length in (
        (-0.9, 0, 0.1, 1),
        (-0.3, -0.9, 0.7, 0.1),
        (0.9, 0.5, 0.1, 0.5),
        (0.6, 0.9, 0.4, 0.1),
    ):
        _block(canvas, plan.part(across, along, width, length), lit(color, 1.15))


def _mill(canvas: Canvas, plan: Plan, color: Color) -> None:
    _cone(canvas, plan, color)
    for across, along in ((1, 1), (-1, 1), (-1, -1), (1, -1)):
        tip, trail = np.array([across, along]) * 1.15, np.array([-along, across]) * 0.26
        sail = plan.places(*(0.25 * tip, tip, tip + trail, 0.25 * tip + trail))
        canvas.shade(sail + shadow_shift(plan.height_m))
        canvas.fill(sail, CLOTH)
        canvas.stroke(plan.places((0, 0), (tip[0], tip[1])), lit(TIMBER, 0.6), plan.half_m / 14)


def _block(canvas: Canvas, plan: Plan, color: Color) -> None:
    _prism(canvas, plan.oblong(), plan.height_m, color)


def _drum(canvas: Canvas, plan: Plan, color: Color) -> None:
    _prism(canvas, plan.oval(), plan.height_m, color)


def _dome(canvas: Canvas, plan: Plan, color: Color) -> None:
    _drum(canvas, plan, lit(color, 0.78))
    for step in np.linspace(0.1, 0.85, 8):
        canvas.fill(plan.oval(1 - step) - shadow_shift(step * plan.half_m), lit(color, 0.8 + 0.5 * step))


def _well(canvas: Canvas, plan: Plan, color: Color) -> None:
    _prism(canvas, plan.oval(), 0.4 * plan.height_m, color)
    canvas.fill(plan.oval(0.62), lit(tuple(MID_WATER), 0.75))
    canvas.fill(plan.oblong(-1.1, 1.1, -0.1, 0.1), lit(TIMBER, 0.8))


def _plinth(canvas: Canvas, plan: Plan, color: Color) -> None:
    _block(canvas, plan.part(0, 0, 1, 1, 0.25), lit(color, 0.85))
    _dome(canvas, plan.square(0, 0, 0.55), color)


def _striped(canvas: Canvas, plan: Plan, color: Color, other: Color) -> None:
    _block(canvas, plan, color)
    for start in np.arange(-0.7, 1, 0.56):
        canvas.fill(plan.oblong(back=start, front=start + 0.28), other)


def _fire(canvas: Canvas, plan: Plan, color: Color) -> None:
    for scale, ring in ((1, STONE), (0.78, INK), (0.6, color), (0.3, FLAME)):
        canvas.fill(plan.oval(scale), ring)


def _gate(canvas: Canvas, plan: Plan, color: Color) -> None:
    _block(canvas, plan.part(0, 0, 1, 0.55), color)
    for side in (-1, 1):
        _block(canvas, plan.square(side, 0, 1.1), lit(color, 1.15))


def _boat(canvas: Canvas, plan: Plan, color: Color) -> None:
    hull = ((0, 1), (0.8, 0.5), (1, -0.2), (0.7, -1), (-0.7, -1), (-1, -0.2), (-0.8, 0.5))
    _prism(canvas, plan.places(*hull), plan.height_m / 2, color)
    canvas.fill(plan.part(0, -0.03, 0.7, 0.85).places(*hull), lit(color, 1.3))


def _person(canvas: Canvas, plan: Plan, color: Color) -> None:
    _prism(canvas, plan.part(0, 0, 1, 0.72).oval(), plan.height_m, color)
    canvas.fill(plan.part(0, 0.1, 0.42, 0.42).oval(), SKIN)


def _beast(canvas: Canvas, plan: Plan, color: Color) -> None:
    _prism(canvas, plan.part(0, -0.2, 1, 0.8).oval(), 0.7 * plan.height_m, color)
    canvas.fill(plan.part(0, 0.7, 0.55, 0.32).oval(), lit(color, 0.72))


def _prism(canvas: Canvas, outline: Floats, height_m: float, color: Color) -> None:
    canvas.cast_shadow(outline, height_m)
    canvas.fill(outline, color)
    _edge(canvas, outline, color)


def _edge(canvas: Canvas, outline: Floats, color: Color) -> None:
    if canvas.shows(float(np.ptp(outline, axis=0).max()) / 3):
        canvas.stroke(np.vstack([outline, outline[0]]), lit(color, 0.58), 0.6 * canvas.map_pixel_m)


_FIGURES: dict[Shape, Callable[[Canvas, Plan, Color], None]] = {
    "dwelling": _dwelling, "gabled": _gabled, "steepled": _steepled,
    "turret": _turret, "keep": _keep, "ruin": _ruin, "mill": _mill,
    "block": _block, "drum": _drum, "dome": _dome, "cone": _cone, "pyramid": _pyramid, "well": _well, "plinth": _plinth,
    "fire": _fire, "post": _drum, "gate": _gate, "boat": _boat, "person": _person, "beast": _beast,
    "awning": lambda canvas, plan, color: _striped(canvas, plan, color, CLOTH),
    "steps": lambda canvas, plan, color: _striped(canvas, plan, color, lit(color, 0.82)),
}  # fmt: skip
