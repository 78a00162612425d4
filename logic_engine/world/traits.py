"""A creature's starting fields, from its kind's traits and its own attributes. No network ever sees a kind's name."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from logic_engine.state import Ints
from logic_engine.world.schema import BLOWS, DIRECTIONS, FULL_HEALTH, SPEEDS_M_S, Field
from world_record.catalogue import KINDS

SIZE_LIMITS_M = (1.0, 2.0)
"""A creature is small below the first and large from the second, by the greater of its height and its length."""


def fields_of(kind: str, attributes: Mapping[str, Any] | None = None, faction: str = "") -> Ints:
    """One row of `State.fields`: unhurt and at rest, with each trait rounded to the nearest that the rules know."""
    traits, own = KINDS[kind], attributes or {}

    def trait(name: str) -> float:
        """Free attributes can hold anything: what is no number is left to the kind."""
        value = own.get(name)
        return float(value if isinstance(value, int | float) else getattr(traits, name, 0))

    fields = np.zeros(len(Field), np.int64)
    fields[Field.FACING] = round(trait("heading") / 90) % len(DIRECTIONS)
    fields[Field.HEALTH] = FULL_HEALTH
    fields[Field.SPEED] = _nearest(SPEEDS_M_S, trait("speed"))
    fields[Field.SIZE] = sum(max(trait("height"), trait("length")) >= limit_m for limit_m in SIZE_LIMITS_M)
    fields[Field.BLOW] = _nearest(BLOWS, trait("damage"))
    fields[Field.RANGED] = trait("ranged") > 0
    fields[Field.FACTION] = zlib.crc32(faction.encode())
    return fields


def _nearest(choices: Sequence[float], value: float) -> int:
    return int(np.abs(np.subtract(choices, min(max(value, choices[0]), choices[-1]))).argmin())
