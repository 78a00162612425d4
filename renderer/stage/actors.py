"""What changes from tick to tick: creatures in their poses, and effects. One row of numbers each."""

import math
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from compiler.traits import heading_of, number
from logic_engine.world.schema import FULL_HEALTH, Field, Mode
from logic_engine.world.teacher import SHOOT_TICKS, STRIDE_TICKS, STRIKE_TICKS, WADING_TICKS
from planner.kernels import kernel
from planner.noise import Floats
from renderer.palette import color_of
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Point, step

X, Y, AHEAD_X, AHEAD_Y, HALF_WIDTH, HALF_LENGTH = range(6)
IS_PERSON, IS_ARMED, IS_DEAD, SWING, LUNGE, RED, GREEN, BLUE, BODY_COLUMNS = range(6, 15)
SORT, PHASE, EFFECT_COLUMNS = range(6, 9)
LARGER_THAN_LIFE, LARGEST_GAIN_M = 1.6, 0.22
"""Seen from above at its true size, a person would be hard to make out."""
LEAST_HALF_PIXELS = 1.6
BODY_REACH = 1.9
"""How far a limb or a shadow may lie from a body's middle, in halves of its length."""
FLICKER_TICKS = 9
_STRIDES = (Mode.WALK, Mode.WADE)

Pose = Sequence[int] | None
"""A creature's row of the engine's fields. One that has never woken needs none."""


class Effect(IntEnum):
    FLAME = 0
    RIPPLE = 1
    HEALTH = 2
    SLASH = 3
    WOUND = 4
    MISSILE = 5


class Cast(NamedTuple):
    """Both tables are in the order of drawing."""

    bodies: Floats
    effects: Floats

    @classmethod
    def of(cls, creatures: Iterable[tuple[WorldObject, Pose]], fires: Iterable[WorldObject], tick: int) -> Self:
        bodies, effects = [], [_flame(fire, tick) for fire in fires]
        for item, pose in sorted(creatures, key=lambda each: (_health(each[0]) > 0, each[0].id)):
            fields = _fields(item, pose)
            bodies.append(body := _body(item, fields))
            effects += _effects(body, fields, _health(item))
        effects.sort(key=lambda effect: effect[SORT])
        return cls(
            np.array(bodies, float).reshape(-1, BODY_COLUMNS), np.array(effects, float).reshape(-1, EFFECT_COLUMNS)
        )


@kernel
def halves(row: Floats, pixel_m: float) -> tuple[float, float]:
    """Half the width and the length at which a body or an effect is drawn: never so small as to be lost."""
    scale = max(1.0, LEAST_HALF_PIXELS * pixel_m / max(row[HALF_WIDTH], row[HALF_LENGTH]))
    return max(scale * row[HALF_WIDTH], pixel_m), max(scale * row[HALF_LENGTH], pixel_m)


@kernel
def own_place(row: Floats, x: float, y: float) -> tuple[float, float]:
    """Metres to its right, and ahead of it."""
    dx, dy = x - row[X], y - row[Y]
    return dx * row[AHEAD_Y] - dy * row[AHEAD_X], dx * row[AHEAD_X] + dy * row[AHEAD_Y]


def place_shown(item: WorldObject, pose: Pose) -> Point:
    """A stride takes effect at once, so a body is drawn sliding in from the cell behind."""
    fields = _fields(item, pose)
    return step(item.at, heading_of(item), _done(fields) - 1) if fields[Field.MODE] in _STRIDES else item.at


def _fields(item: WorldObject, pose: Pose) -> Sequence[int]:
    return pose if pose and _health(item) else [0] * len(Field)


def _health(item: WorldObject) -> float:
    return number(item, "health", FULL_HEALTH, 0, FULL_HEALTH)


def _done(fields: Sequence[int]) -> float:
    """How much of the present deed lies behind."""
    mode = Mode(fields[Field.MODE])
    stride = int(STRIDE_TICKS[fields[Field.SPEED]]) + WADING_TICKS * (mode == Mode.WADE)
    ticks = {Mode.WALK: stride, Mode.WADE: stride, Mode.STRIKE: STRIKE_TICKS, Mode.SHOOT: SHOOT_TICKS}.get(mode, 1)
    return max(1 - fields[Field.PROGRESS] / ticks, 0)


def _body(item: WorldObject, fields: Sequence[int]) -> tuple[float, ...]:
    kind, mode, done, angle = KINDS[item.kind], fields[Field.MODE], _done(fields), math.radians(heading_of(item))
    halves_m = (
        min(LARGER_THAN_LIFE * half, half + LARGEST_GAIN_M)
        for half in (item.size("width") / 2, item.size("length") / 2)
    )
    foot = 1 if (math.floor(item.at[0]) + math.floor(item.at[1])) % 2 else -1
    lunges: dict[int, float] = {Mode.STRIKE: math.sin(math.pi * done), Mode.SHOOT: 0.7, Mode.PUSH: 0.4}
    traits = kind.look.shape == "person", kind.ranged, not _health(item)
    pose = foot * math.sin(math.pi * done) * (mode in _STRIDES), lunges.get(mode, 0)
    return *place_shown(item, fields), math.sin(angle), math.cos(angle), *halves_m, *traits, *pose, *color_of(item)


def _effects(body: tuple[float, ...], fields: Sequence[int], health: float) -> Iterator[tuple[float, ...]]:
    (x, y, sin, cos), mode, half_m = body[:4], fields[Field.MODE], max(body[HALF_WIDTH], body[HALF_LENGTH])
    if mode == Mode.WADE:
        yield x, y, sin, cos, half_m + 0.55, half_m + 0.55, Effect.RIPPLE, _done(fields)
    if 0 < health < FULL_HEALTH:
        yield x, y + half_m + 0.35, 0, 1, 0.55, 0.1, Effect.HEALTH, health / FULL_HEALTH
    if mode == Mode.STRIKE:
        yield x + half_m * sin, y + half_m * cos, sin, cos, 0.8, 0.8, Effect.SLASH, _done(fields)
    if mode == Mode.HURT:
        yield x, y, sin, cos, half_m + 0.35, half_m + 0.35, Effect.WOUND, 0
    if flown_m := fields[Field.SHOT]:
        yield x + flown_m * sin, y + flown_m * cos, sin, cos, 0.14, 0.6, Effect.MISSILE, 0


def _flame(fire: WorldObject, tick: int) -> tuple[float, ...]:
    half_m = 0.8 * fire.size("width")
    return *fire.at, 0, 1, half_m, half_m, Effect.FLAME, tick % FLICKER_TICKS / FLICKER_TICKS
