"""How long a walk takes. Commands and level checks give the same answer."""

from collections.abc import Sequence

from world_record.catalogue import KINDS
from world_record.geometry import Point, path_length

WALKER = "villager"


def walking_seconds(way: Sequence[Point]) -> float:
    return path_length(way) / KINDS[WALKER].speed


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return " ".join([*([f"{minutes} min"] if minutes else []), *([f"{rest} s"] if rest or not minutes else [])])
