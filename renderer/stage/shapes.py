"""The parts of each shape that the catalogue can name. From here on, nothing knows an object's kind."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely

from compiler.traits import extent_m, gateway_m, heading_of, number, radius_of
from planner.chance import roll
from renderer.crowns import FORMS
from renderer.palette import INK, MATERIALS, Color, color_of, foliage_of, lit, rgb, roof_of
from renderer.stage import parts
from renderer.stage.parts import PLAIN, PLANKED, STONEWORK, TILED, Finish, Footing, Part, Relief
from world_record.catalogue import KINDS, Shape
from world_record.features import WorldObject
from world_record.geometry import Point, step

STONE, CLOTH, TIMBER = (rgb(MATERIALS[name]) for name in ("stone", "cloth", "wood"))
WELL_WATER = rgb("#3b7290")
FINISHES = {"wood": PLANKED, "rope": PLANKED, "thatch": Finish(leaves=0.4)} | dict.fromkeys(
    ("stone", "brick", "granite", "sandstone", "cobblestone"), STONEWORK
)
DECK_M, RAIL_M, DASH_M = 2.2, 0.16, 1.0
MOST_DASHES = 400

Shaper = Callable[[Footing, Color, Finish], list[Part]]


def parts_of(item: WorldObject) -> list[Part]:
    """Of a placed thing."""
    kind, (width_m, length_m), angle = KINDS[item.kind], extent_m(item), math.radians(heading_of(item))
    raised_m = number(item, "elevation", 0, 0, math.inf)
    footing = Footing(
        *item.at, math.sin(angle), math.cos(angle), width_m / 2, length_m / 2, item.size("height"), raised_m
    )
    if kind.look.shape in ("crown", "blossom", "stone"):
        return [_grown(item, footing)]
    color = roof_of(item) if "building" in kind.groups else color_of(item)
    return _SHAPES.get(kind.look.shape, _block)(footing, color, _finish_of(item))


def parts_along(
    line: WorldObject, gates: Sequence[WorldObject], is_open: Callable[[WorldObject], shapely.Geometry]
) -> Iterator[Part]:
    """Of a bridge, a dock, a wall or a fence. `is_open` gives the ground where roads lead through a barrier."""
    shape, color, half_m = KINDS[line.kind].look.shape, color_of(line), line.size("width") / 2
    course = shapely.LineString(line.path).simplify(0.15)
    if shape != "deck":
        gateways = [shapely.Point(gate.at).buffer(gateway_m(gate, line)) for gate in gates]
        course = course.difference(shapely.union_all([*gateways, is_open(line)]))
    for stretch in shapely.get_parts(course):
        legs = [leg for leg in pairwise(shapely.get_coordinates(stretch).tolist()) if leg[0] != leg[1]]
        for start, end in legs:
            leg = _between(start, end, half_m, line.size("height"), 0.4 * half_m * (len(legs) > 1))
            if shape == "deck":
                deck = leg._replace(height_m=0.05, base_m=DECK_M if line.kind != "dock" else DECK_M / 2)
                yield deck.oblong(color, _finish_of(line))
                for side in (-1, 1) if line.kind != "dock" else ():
                    yield deck.piece(side, 0, 1, 1, 12)._replace(half_width=RAIL_M).oblong(lit(color, 0.72))
            else:
                yield leg.oblong(color, parts.CRENELLATED if shape == "rampart" else Finish(ribs=0.16, period_m=1.6))


def dashes_round(area: WorldObject) -> Iterator[Part]:
    """The edge of an area that has no substance."""
    radius_m = radius_of(area)
    count = min(max(round(math.tau * radius_m / (2 * DASH_M)), 6), MOST_DASHES)
    for heading in np.linspace(0, 360, count, endpoint=False).tolist():
        middle = step(area.at, heading, radius_m)
        start, end = (step(middle, heading + turn, DASH_M / 2) for turn in (-90, 90))
        yield _between(start, end, 0.1, 0, 0).oblong(color_of(area))


def _between(start: Point, end: Point, half_m: float, height_m: float, overrun_m: float) -> Footing:
    (x0, y0), (x1, y1), length_m = start, end, math.dist(start, end)
    ahead = (x1 - x0) / length_m, (y1 - y0) / length_m
    return Footing((x0 + x1) / 2, (y0 + y1) / 2, *ahead, half_m, length_m / 2 + overrun_m, height_m)


def _finish_of(item: WorldObject) -> Finish:
    return FINISHES.get(str(item.attributes.get("material") or KINDS[item.kind].material).casefold(), PLAIN)


def _grown(item: WorldObject, footing: Footing) -> Part:
    species, is_painted = item.attributes.get("species"), item.attributes.keys() & {"color", "material"}
    color = color_of(item) if is_painted else foliage_of(item.kind, species, None)
    color, footing = lit(color, 0.92 + 0.16 * roll(0, item.id)), footing.turned(360 * roll(1, item.id))
    match FORMS.get(str(species).casefold()) or KINDS[item.kind].look.shape:
        case "conifer":
            return footing.piece(0, 0, 0.9, 0.9).raised(0.15).oval(color, parts.NEEDLED, Relief.PEAKED)
        case "palm":
            return footing.piece(0, 0, 0.85, 0.85).raised(0.5).oval(color, parts.FRONDED, Relief.DOMED)
        case "blossom":
            return footing.oval(color, parts.PETALLED, Relief.DOMED)
        case "stone":
            return footing.piece(0, 0, 0.85, 1).oval(color, Finish(masonry=0.6, leaves=0.3), Relief.DOMED)
    return footing.piece(0, 0, 0.94, 0.94).raised(0.25).oval(color, parts.LEAFY, Relief.DOMED)


def _block(on: Footing, color: Color, finish: Finish) -> list[Part]:
    return [on.oblong(color, finish)]


def _gabled(on: Footing, color: Color, _: Finish) -> list[Part]:
    return [on.lengthwise().oblong(color, TILED, Relief.GABLED)]


def _dwelling(on: Footing, color: Color, finish: Finish) -> list[Part]:
    chimney = on.lengthwise().square(0.45, -0.5, 0.14, 1.1)
    return [*_gabled(on, color, finish), chimney.oblong(lit(STONE, 0.85), STONEWORK)]


def _steepled(on: Footing, color: Color, finish: Finish) -> list[Part]:
    steeple = on.square(0, 0.66, 0.66, 1.3).oblong(lit(color, 0.92), TILED, Relief.PEAKED)
    return [*_gabled(on.piece(0, -0.1, 0.86, 0.9, 0.65), color, finish), steeple]


def _turret(on: Footing, color: Color, _: Finish) -> list[Part]:
    roof = on.piece(0, 0, 0.8, 0.8).oval(color, TILED._replace(ribs=0), Relief.PEAKED)
    return [on.piece(0, 0, 1, 1, 0.8).oval(STONE, STONEWORK), roof]


def _keep(on: Footing, color: Color, finish: Finish) -> list[Part]:
    sides = (-0.82, 0.82)
    walls = [on.piece(side, 0, 0.07, 0.82, 0.45) for side in sides] + [
        on.piece(0, side, 0.82, 0.07, 0.45) for side in sides
    ]
    corners = [(across, along) for across in (-0.8, 0.8) for along in (-0.8, 0.8)]
    return [
        *(wall.lengthwise().oblong(color, parts.CRENELLATED) for wall in walls),
        on.piece(0, 0.82, 0.2, 0.14, 0.6).oblong(lit(color, 1.08), finish),
        on.piece(0, -0.2, 0.4, 0.36, 0.9).oblong(color, finish),
        on.piece(0, -0.2, 0.31, 0.27).oblong(lit(color, 0.78), TILED._replace(ribs=0), Relief.PEAKED),
        *(part for corner in corners for part in _turret(on.square(*corner, 0.2, 0.7), lit(color, 0.78), finish)),
    ]


def _ruin(on: Footing, color: Color, finish: Finish) -> list[Part]:
    walls = ((-0.9, 0, 0.1, 1), (-0.3, -0.9, 0.7, 0.1), (0.9, 0.5, 0.1, 0.5), (0.6, 0.9, 0.4, 0.1))
    floor = on.piece(0, 0, 1, 1, 0.05).oblong(lit(color, 0.85), finish)
    return [floor, *(on.piece(*wall).oblong(lit(color, 1.15), finish) for wall in walls)]


def _mill(on: Footing, color: Color, _: Finish) -> list[Part]:
    sails = (
        on.square(0, 0, 1, 1.1).turned(turn).piece(0.14, 0.95, 0.19, 0.7).raised(0.95) for turn in range(45, 360, 90)
    )
    return [on.oval(color, TILED._replace(ribs=0), Relief.PEAKED), *(sail.oblong(CLOTH, PLANKED) for sail in sails)]


def _well(on: Footing, color: Color, finish: Finish) -> list[Part]:
    beam = on.piece(0, 0, 1.1, 0.1).raised(0.9).oblong(lit(TIMBER, 0.8))
    return [on.piece(0, 0, 1, 1, 0.4).oval(color, finish), on.piece(0, 0, 0.6, 0.6, 0.41).oval(WELL_WATER), beam]


def _plinth(on: Footing, color: Color, finish: Finish) -> list[Part]:
    figure = on.square(0, 0, 0.55).oval(color, relief=Relief.DOMED)
    return [on.piece(0, 0, 1, 1, 0.25).oblong(lit(color, 0.85), finish), figure]


def _gate(on: Footing, color: Color, finish: Finish) -> list[Part]:
    posts = (on.square(side, 0, 1.1, 1.1).oblong(lit(color, 1.15), finish, Relief.PEAKED) for side in (-1, 1))
    return [on.piece(0, 0, 1, 0.55).lengthwise().raised(0.7).oblong(color, finish), *posts]


def _boat(on: Footing, color: Color, finish: Finish) -> list[Part]:
    return [on.piece(0, 0, 1, 1, 0.5).oval(color), on.piece(0, 0, 0.7, 0.85, 0.51).oval(lit(color, 1.3), finish)]


_SHAPES: dict[Shape, Shaper] = {
    "dwelling": _dwelling, "gabled": _gabled, "steepled": _steepled, "turret": _turret, "keep": _keep, "ruin": _ruin,
    "mill": _mill, "well": _well, "plinth": _plinth, "gate": _gate, "boat": _boat,
    "drum": lambda on, color, finish: [on.oval(color, finish)],
    "post": lambda on, color, _: [on.oval(color, relief=Relief.DOMED)],
    "dome": lambda on, color, finish: [on.oval(color, finish, Relief.DOMED)],
    "cone": lambda on, color, finish: [on.oval(color, finish, Relief.PEAKED)],
    "pyramid": lambda on, color, finish: [on.oblong(color, finish._replace(courses=0.07, ribs=0), Relief.PEAKED)],
    "awning": lambda on, color, _: [on.lengthwise().raised(0.3).oblong(color, parts.STRIPED, Relief.GABLED)],
    "steps": lambda on, color, _: [on.oblong(color, Finish(ribs=0.18, period_m=0.6))],
    "fire": lambda on, _, __: [on.oval(STONE, STONEWORK), on.piece(0, 0, 0.72, 0.72, 1.01).oval(INK)],
}  # fmt: skip
