"""Made-up places to learn from: generated land, with whatever a designer might add and a crowd in every pose."""

from collections.abc import Iterator
from functools import cache
from typing import Any, get_args

import numpy as np

from compiler.contents import contents_of
from compiler.tile import compile_tile, tile_scene
from logic_engine.world.grounds import sources_of
from logic_engine.world.schema import MISSILE_RANGE, SPEEDS_M_S, Field, Mode
from logic_engine.world.teacher import SHOOT_TICKS, STRIDE_TICKS, STRIKE_TICKS
from planner.planner import Planner
from renderer.stage import Pose, Scenery
from renderer.stage.scenery import REACH_M
from world_record.catalogue import KINDS, MATERIALS, SPECIES
from world_record.features import WorldObject
from world_record.geometry import TILE_M, Box, Point, cell_of, step
from world_record.recipe import Brief, Recipe

PLACES_A_WORLD = 6
ROAMED_M = 1_500
BLANK_SHARE = 0.15
MODE_ODDS = (0.34, 0.36, 0.05, 0.04, 0.09, 0.07, 0.05)
SMALL_AREAS = ("forest", "field", "field", "lake", "hill", "pit", "park", "trigger")


def places(seed: int, rng: np.random.Generator) -> Iterator[tuple[Scenery, list[Point]]]:
    """A few tiles' worth of one world, each with the spots where something stands."""
    choices = {name: get_args(field.annotation) for name, field in Brief.model_fields.items()}
    brief = Brief(**{name: str(rng.choice(among)) for name, among in choices.items() if among and rng.random() < 0.5})
    recipe = Recipe(seed=seed, preset="blank" if rng.random() < BLANK_SHARE else "natural", brief=brief)
    planner = Planner(recipe)
    sights = planner.objects(Box.around((0, 0), ROAMED_M / 2), ["village", "town", "bridge", "castle", "dock", "river"])
    for _ in range(PLACES_A_WORLD):
        at = (
            sights[rng.integers(len(sights))].at
            if sights and rng.random() < 0.5
            else rng.uniform(-1, 1, 2) * ROAMED_M / 2
        )
        box = Box.around(cell_of((at[0], at[1]), 1), TILE_M / 2)
        works = list(_works(box, rng)) if recipe.preset == "blank" or rng.random() < 0.5 else []
        sources = sources_of(recipe, works, planner)
        things = contents_of(sources, box.grown(REACH_M)).objects()
        tile = cache(lambda tx, ty, sources=sources: compile_tile(tile_scene(sources, (tx, ty))))
        built = (item for item in things if item.family != "creature" and "plant" not in KINDS[item.kind].groups)
        yield Scenery(tile, things, box), [item.at for item in built if box.holds(item.at)]


def crowd(box: Box, count: int, rng: np.random.Generator) -> list[tuple[WorldObject, list[int]]]:
    """One to a cell, some in knots."""
    kinds = [name for name, kind in KINDS.items() if kind.family == "creature"]
    kinds += 2 * [name for name in kinds if KINDS[name].look.shape == "person"]
    points = rng.uniform(box[:2], box[2:], (count, 2))
    points[count // 2 :] = np.where(
        rng.random((count - count // 2, 1)) < 0.6,
        points[: count - count // 2] + rng.normal(0, 2, (count - count // 2, 2)),
        points[count // 2 :],
    )
    creatures = []
    for number, (x, y) in enumerate({cell_of((x, y), 1): (x, y) for x, y in points.tolist()}.values()):
        fields, kind = [0] * len(Field), str(rng.choice(kinds))
        mode = fields[Field.MODE] = int(rng.choice(len(Mode), p=MODE_ODDS))
        speed = fields[Field.SPEED] = int(rng.integers(len(SPEEDS_M_S)))
        ticks = {Mode.STRIKE: STRIKE_TICKS, Mode.SHOOT: SHOOT_TICKS}.get(Mode(mode), STRIDE_TICKS[speed])
        fields[Field.PROGRESS] = int(rng.integers(ticks))
        fields[Field.SHOT] = int(rng.integers(MISSILE_RANGE // 2)) * (mode == Mode.SHOOT)
        is_as_made = mode == Mode.IDLE and rng.random() < 0.7
        heading = rng.uniform(0, 360) if is_as_made and rng.random() < 0.6 else 90 * int(rng.integers(4))
        health = int(rng.choice([100, int(rng.integers(1, 100)), 0], p=[0.82, 0.15, 0.03]))
        attributes = _looks(kind, rng, 0.25) | {"heading": heading, "health": health}
        at = (x, y) if is_as_made else (x // 1 + 0.5, y // 1 + 0.5)
        creatures.append((WorldObject(id=f"c{number}", kind=kind, at=at, attributes=attributes), fields))
    return creatures


def earlier(creatures: list[tuple[WorldObject, list[int]]], ticks: int) -> list[tuple[WorldObject, Pose]]:
    """The same crowd some ticks before."""
    change = np.zeros(len(Field), np.int64)
    change[Field.PROGRESS], change[Field.SHOT] = ticks, -ticks
    return [(item, np.maximum(fields + change, 0).tolist()) for item, fields in creatures]


def _looks(kind: str, rng: np.random.Generator, odds: float) -> dict[str, Any]:
    looks: dict[str, Any] = {}
    if rng.random() < odds:
        channels = rng.integers(256, size=3) if rng.random() < 0.65 else rng.choice([0, 128, 255], 3, p=[0.4, 0.2, 0.4])
        looks["color"] = "#{:02x}{:02x}{:02x}".format(*channels)
    if rng.random() < odds and KINDS[kind].family in ("placed", "line") and kind != "river":
        looks["material"] = str(rng.choice(MATERIALS))
    if rng.random() < odds:
        scale = rng.uniform(0.6, 1.8)
        looks |= {name: size * scale for name in ("width", "length", "height") if (size := getattr(KINDS[kind], name))}
    return looks | ({"species": str(rng.choice(SPECIES))} if kind == "tree" else {})


def _works(box: Box, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    def somewhere() -> Point:
        x, y = rng.uniform(box[:2], box[2:]).tolist()
        return (round(x), round(y)) if rng.random() < 0.3 else (x, y)

    def heading() -> float:
        return rng.uniform(0, 360) if rng.random() < 0.55 else 90.0 * int(rng.integers(4))

    for kind in rng.choice(SMALL_AREAS, rng.integers(6)).tolist():
        yield {"kind": kind, "at": somewhere(), "radius": rng.uniform(5, 28), "attributes": _looks(kind, rng, 0.2)}
    lines = [name for name, kind in KINDS.items() if kind.family == "line"]
    for kind in rng.choice([*lines, "road", "wall"], rng.integers(3, 11)).tolist():
        path, course = [somewhere()], heading()
        for _ in range(rng.integers(1, 4)):
            path.append(step(path[-1], course, rng.uniform(0.2, 0.8) * min(KINDS[kind].length * 2, 100)))
            course += rng.choice([rng.uniform(-50, 50), 90])
        yield {"kind": kind, "at": path[0], "path": tuple(path), "attributes": _looks(kind, rng, 0.3)}
    placed = [name for name, kind in KINDS.items() if kind.family == "placed"]
    for kind in rng.choice([*placed, *3 * ["house", "tower", "tree"]], rng.integers(15, 60)).tolist():
        yield {"kind": kind, "at": somewhere(), "attributes": _looks(kind, rng, 0.4) | {"heading": heading()}}
