"""The top-down map. It samples the compiler's terrain at its own pixels, so it compiles no tile at any span."""

from collections.abc import Callable, Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from compiler.flora import Plant
from compiler.plants import plants_within
from compiler.scene import Scene
from compiler.sources import Sources
from compiler.traits import radius_of
from compiler.wildlife import wildlife
from renderer.canvas import Canvas, circle
from renderer.crowns import draw_plants
from renderer.figures import WIDEST_CREATURE_PIXEL_M, draw_figure
from renderer.frame import Frame
from renderer.ground import PADDING, paint_ground
from renderer.labels import draw_labels
from renderer.lines import draw_barrier, draw_deck
from renderer.palette import INK, PAPER, color_of
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box, Point
from world_record.reach import SETTLEMENT_KINDS

# The widest span, in metres, at which each level of detail is drawn. They bound the work of one map.
TREES_M = 2_100
HOUSES_M = 6_000
PLANS_M = 17_000
TREE_PIXEL_M = 3.0
"""On a coarser map a crown would be a speck."""
BROOK_PIXELS = 0.14
"""A planned river narrower than this is left out, or a map of a whole country would be blue with them."""
FINEST_GROUND = 1024
"""Pixels a side; the ground of a larger map is enlarged from this."""
HAND_MADE_PIXELS = 3
"""A plant that the designer put down is at least this wide."""
OVERHANG_M = 16
"""How far outside the map a tree can stand and still cast its shadow into it."""

Living = Callable[[list[WorldObject], Box], list[WorldObject]]
"""Takes what was made or generated in a box, and returns it with the creatures that are there now."""


def draw_map(
    sources: Sources, centre: Point, span_m: float, size: int, *, labels: bool = False, living: Living | None = None
) -> bytes:
    """A PNG. `labels` adds the names of places and a scale bar."""
    picture = BytesIO()
    map_image(sources, Frame(centre, span_m, size), labels=labels, living=living).save(picture, "PNG", compress_level=3)
    return picture.getvalue()


def map_image(sources: Sources, frame: Frame, *, labels: bool = False, living: Living | None = None) -> Image.Image:
    ground_frame = frame.resized(min(frame.size, FINEST_GROUND))
    box = frame.box.grown(OVERHANG_M + min(PADDING * ground_frame.pixel_m, 2 * OVERHANG_M))
    scene = Scene.of(sources, box, creatures=True, planned=None if frame.span_m <= PLANS_M else ["river", "lake"])
    has_houses, has_trees = frame.span_m <= HOUSES_M, frame.span_m <= TREES_M and frame.pixel_m <= TREE_PIXEL_M
    things = scene.things if has_houses else [item for item in scene.outline if not _is_a_brook(item, frame)]
    terrain = scene.terrain if has_houses else scene.terrain_of(things)
    canvas = Canvas(paint_ground(terrain, ground_frame, canopy=not has_trees), frame)
    if frame.pixel_m <= WIDEST_CREATURE_PIXEL_M:
        things = [*things, *(wildlife(scene, box) if has_trees else ())]
        things = living(things, box) if living else things
    _draw_lines(canvas, things)
    _draw_placed(canvas, things, plants_within(scene, box) if has_trees else [])
    _draw_marks(canvas, things, settlements=not has_houses)
    image = canvas.finished()
    if labels:
        draw_labels(image, frame, things)
    return image


def _is_a_brook(item: WorldObject, frame: Frame) -> bool:
    return item.kind == "river" and item.origin is not None and item.size("width") < BROOK_PIXELS * frame.pixel_m


def _shape(item: WorldObject) -> str:
    return KINDS[item.kind].look.shape


def _draw_lines(canvas: Canvas, things: Sequence[WorldObject]) -> None:
    gates, roads = ([item for item in things if _shape(item) == shape] for shape in ("gate", "track"))
    lines = [item for item in things if item.path and _shape(item) not in ("track", "water")]
    for line in sorted(lines, key=lambda line: _shape(line) != "deck"):
        if _shape(line) == "deck":
            draw_deck(canvas, line)
        else:
            draw_barrier(canvas, line, gates, roads)


def _draw_placed(canvas: Canvas, things: Sequence[WorldObject], scattered: list[Plant]) -> None:
    """Creatures are drawn over the trees, so that none is lost in a wood."""
    placed = [item for item in things if item.family == "placed"]
    growing = {item.id: _as_plant(item, canvas) for item in placed if _shape(item) in ("crown", "blossom", "stone")}
    draw_plants(canvas, [*scattered, *growing.values()])
    built = sorted((item for item in placed if item.id not in growing), key=_top_m)
    for item in (*built, *(item for item in things if item.family == "creature")):
        draw_figure(canvas, item)


def _top_m(item: WorldObject) -> float:
    return item.size("height") + float(item.attributes.get("elevation") or 0)


def _as_plant(item: WorldObject, canvas: Canvas) -> Plant:
    color = "#{:02x}{:02x}{:02x}".format(*color_of(item)) if item.attributes.keys() & {"color", "material"} else None
    width_m = max(item.size("width"), 0 if item.origin else HAND_MADE_PIXELS * canvas.map_pixel_m)
    return Plant(item.id, item.kind, item.at, width_m, _top_m(item), item.attributes.get("species"), color)


def _draw_marks(canvas: Canvas, things: Sequence[WorldObject], *, settlements: bool) -> None:
    """Rings for areas that have no substance, and dots for settlements too small to show their houses."""
    for item in things:
        if _shape(item) == "ring":
            for dash in np.split(circle(item.at, radius_of(item))[:-1], 10):
                canvas.stroke(dash[:-1], color_of(item), 2 * canvas.map_pixel_m)
        elif settlements and item.kind in SETTLEMENT_KINDS:
            radius_m, pixel_m = max(0.62 * radius_of(item), 1.6 * canvas.map_pixel_m), canvas.map_pixel_m
            for grown, color in ((1.5, INK), (1.0, PAPER), (0, color_of(item))):
                canvas.fill(circle(item.at, radius_m + grown * pixel_m), color)
