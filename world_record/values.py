"""Validated field types, and the limits that they hold."""

from typing import Annotated

from pydantic import AfterValidator, Field

from world_record.catalogue import known_kind
from world_record.geometry import WORLD_EDGE_M, Point, path_length

MAX_NAME_CHARS = 500
MIN_SIZE_M = 0.001
"""Anything smaller can vanish when it is added to a far coordinate, and the land would divide by zero."""
MAX_RADIUS_M = 2_000
MAX_SIZE_M = 2_000
MAX_PATH_M = 50_000
MAX_PATH_POINTS = 5_000
MAX_SEED = 2**63 - 1


def storable(text: str) -> str:
    """Refuses the two things that no database can hand back unchanged."""
    if "\x00" in text or any("\ud800" <= character <= "\udfff" for character in text):
        raise ValueError("text cannot hold a NUL character or half of a surrogate pair")
    return text


def _followable(path: tuple[Point, ...]) -> tuple[Point, ...]:
    length_m = path_length(path)
    if length_m < MIN_SIZE_M:
        raise ValueError("a path needs two different points")
    if length_m > MAX_PATH_M:
        raise ValueError(f"the path is {length_m:,.0f} m long; the limit is {MAX_PATH_M:,} m")
    return path


Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Coordinate = Annotated[Number, Field(ge=-WORLD_EDGE_M, le=WORLD_EDGE_M)]
Position = tuple[Coordinate, Coordinate]
Path = Annotated[tuple[Position, ...], Field(min_length=2, max_length=MAX_PATH_POINTS), AfterValidator(_followable)]
Radius = Annotated[Number, Field(ge=MIN_SIZE_M, le=MAX_RADIUS_M)]
Size = Annotated[Number, Field(ge=MIN_SIZE_M, le=MAX_SIZE_M)]
Name = Annotated[str, Field(max_length=MAX_NAME_CHARS), AfterValidator(storable)]
Id = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(storable)]
KindName = Annotated[str, AfterValidator(known_kind)]
