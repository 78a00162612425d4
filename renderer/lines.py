"""Bridges, docks, walls and fences from above."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely

from compiler.bars import directions, subdivided
from compiler.traits import gateway_m
from planner.noise import Floats
from renderer.canvas import Canvas, circle, shadow_shift
from renderer.figures import Plan
from renderer.palette import color_of, lit
from world_record.catalogue import KINDS
from world_record.features import WorldObject

PLANK_M, POST_M, MERLON_M = 0.6, 2.4, 1.1
RAIL_M = 0.35
DECK_SHADOW_M = 3.2
"""The height from which a deck's shadow falls on the water."""


def draw_deck(canvas: Canvas, deck: WorldObject) -> None:
    color, half_m = color_of(deck), max(deck.size("width") / 2, 0.9 * canvas.map_pixel_m)
    has_rails = deck.kind != "dock"
    for line in _in_sight(canvas, deck, ()):
        for strip in _strips(line, half_m):
            canvas.shade(strip + shadow_shift(DECK_SHADOW_M if has_rails else 1.5))
            canvas.fill(strip, color)
        if canvas.shows(PLANK_M):
            for index, (middle, aside) in enumerate(_marks(line, PLANK_M)):
                plank = middle + np.outer([-half_m, half_m], aside)
                canvas.stroke(plank, lit(color, 0.8 + 0.05 * (index % 3)), PLANK_M / 7)
        for side in (-1, 1) if canvas.shows(half_m) else ():
            rail = shapely.offset_curve(shapely.linestrings(line), side * half_m)
            canvas.stroke(shapely.get_coordinates(rail), lit(color, 0.62), RAIL_M if has_rails else RAIL_M / 3)
            for middle, aside in _marks(line, POST_M) if canvas.shows(RAIL_M) else ():
                canvas.fill(circle(middle + side * half_m * aside, 0.8 * RAIL_M), lit(color, 0.5))


def draw_barrier(canvas: Canvas, wall: WorldObject, gates: Sequence[WorldObject], roads: Sequence[WorldObject]) -> None:
    color, half_m = color_of(wall), max(wall.size("width") / 2, 0.45 * canvas.map_pixel_m)
    is_rampart = KINDS[wall.kind].look.shape == "rampart"
    openings = [shapely.Point(gate.at).buffer(gateway_m(gate, wall)) for gate in gates]
    openings += [shapely.LineString(road.path).buffer(road.size("width") / 2) for road in roads if wall.origin]
    for line in _in_sight(canvas, wall, openings):
        for strip in _strips(line, half_m):
            canvas.cast_shadow(strip, wall.size("height"))
        for strip in _strips(line, half_m):
            canvas.fill(strip, lit(color, 0.72 if is_rampart else 1))
        for strip in _strips(line, 0.6 * half_m) if is_rampart else ():
            canvas.fill(strip, lit(color, 1.08))
        if is_rampart and canvas.shows(MERLON_M / 2) and half_m >= 0.5:
            for middle, aside in _marks(line, 2 * MERLON_M):
                ahead = aside[::-1] * [MERLON_M / 2, -MERLON_M / 2]
                for side in (-0.8, 0.8):
                    canvas.fill(
                        Plan(middle + side * half_m * aside, 0.2 * half_m * aside, ahead, 0).oblong(), lit(color, 1.2)
                    )
        elif not is_rampart and canvas.shows(RAIL_M):
            for middle, _ in _marks(line, POST_M):
                canvas.fill(circle(middle, half_m + 0.1), lit(color, 0.65))


def _in_sight(canvas: Canvas, item: WorldObject, openings: Sequence[shapely.Polygon]) -> Iterator[Floats]:
    """The stretches of a line that can show on the map, with the openings taken out."""
    window = shapely.box(*canvas.frame.box.grown(item.size("width") + 16))
    line = shapely.LineString(item.path).intersection(window).difference(shapely.union_all(openings))
    parts = shapely.get_parts(shapely.line_merge(line))
    return (shapely.get_coordinates(part) for part in parts if part.length > 0)


def _strips(line: Floats, half_m: float) -> Iterator[Floats]:
    """An oblong for each leg, and a disc for each bend."""
    for start, end in pairwise(line):
        aside = (end - start)[::-1] * [half_m, -half_m] / max(np.hypot(*(end - start)), 1e-9)
        yield np.array([start - aside, start + aside, end + aside, end - aside])
    yield from (circle(bend, half_m)[::4] for bend in line[1:-1])


def _marks(line: Floats, step_m: float) -> Iterator[tuple[Floats, Floats]]:
    """Evenly spaced places along a line, each with the unit vector across it."""
    marks, _ = subdivided(line, step_m)
    return zip(marks, directions(marks)[:, ::-1] * [1, -1], strict=True)
