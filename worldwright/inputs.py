"""What callers may ask for, and errors that say what was wrong with it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter, ValidationError

from world_record.edits import Edit
from world_record.errors import InputError, LimitError, describe_faults
from world_record.geometry import REGION_M, TILE_M, WORLD_EDGE_M, Box
from world_record.values import MAX_NAME_CHARS, Id, Position, storable

MAX_COMMAND_CHARS = 2_000
MAX_EDITS = 10_000
MAX_TILES_REACHED = 250_000
MAX_GROUND_POINTS = 10_000
MAX_BOX_M = 2_048
MAX_MAP_SPAN_M = 32_768
MIN_MAP_PIXELS = 8
MAX_MAP_PIXELS = 2_048
MAX_STEPS = 1_000
MAX_TICKS = 1_000_000


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be empty")
    return text


def _grid_index(size_m: int) -> Any:
    return Field(ge=-WORLD_EDGE_M // size_m - 1, le=WORLD_EDGE_M // size_m + 1)


CommandText = Annotated[str, Field(max_length=MAX_COMMAND_CHARS), AfterValidator(storable), AfterValidator(_not_blank)]
WorldName = Annotated[str, Field(max_length=MAX_NAME_CHARS), AfterValidator(storable), AfterValidator(_not_blank)]
Edits = Annotated[list[Edit], Field(min_length=1, max_length=MAX_EDITS, fail_fast=True)]
Points = Annotated[list[Position], Field(max_length=MAX_GROUND_POINTS, fail_fast=True)]
Steps = Annotated[int, Field(ge=1, le=MAX_STEPS)]
Ticks = Annotated[int, Field(strict=True, ge=0, le=MAX_TICKS)]
TileIndex = Annotated[int, _grid_index(TILE_M)]
RegionIndex = Annotated[int, _grid_index(REGION_M)]

_Edge = Annotated[float, Field(ge=-WORLD_EDGE_M - MAX_BOX_M, le=WORLD_EDGE_M + MAX_BOX_M)]
_CORNERS = TypeAdapter(tuple[_Edge, _Edge, _Edge, _Edge])
_ROUNDING_M = 1e-6

COMMAND_TEXT: TypeAdapter[str] = TypeAdapter(CommandText)
WORLD_NAME: TypeAdapter[str] = TypeAdapter(WorldName)
EDITS: TypeAdapter[list[Edit]] = TypeAdapter(Edits)
POINTS: TypeAdapter[list[tuple[float, float]]] = TypeAdapter(Points)
STEPS: TypeAdapter[int] = TypeAdapter(Steps)
TICKS: TypeAdapter[int] = TypeAdapter(Ticks)
TILE = TypeAdapter(tuple[TileIndex, TileIndex])
REGION = TypeAdapter(tuple[RegionIndex, RegionIndex])
ID: TypeAdapter[str] = TypeAdapter(Id)


class MapView(BaseModel, frozen=True):
    x: float = Field(0, ge=-WORLD_EDGE_M, le=WORLD_EDGE_M, description="Of the centre, in metres east.")
    y: float = Field(0, ge=-WORLD_EDGE_M, le=WORLD_EDGE_M, description="Of the centre, in metres north.")
    span: float = Field(1024, ge=1, le=MAX_MAP_SPAN_M, description="Metres from edge to edge.")
    size: int = Field(768, ge=MIN_MAP_PIXELS, le=MAX_MAP_PIXELS, description="Pixels from edge to edge.")


@contextmanager
def checking(subject: str) -> Iterator[None]:
    """Turns a failed validation into an InputError."""
    try:
        yield
    except ValidationError as error:
        raise InputError(f"{subject}: {describe_faults(error.errors())}") from None


def checked_box(corners: Sequence[float | str]) -> Box:
    if len(corners) != len(Box._fields):
        raise InputError("bbox needs four numbers: x0,y0,x1,y1")
    with checking("bbox"):
        box = Box(*_CORNERS.validate_python(tuple(corners)))
    if box.x0 > box.x1 or box.y0 > box.y1:
        raise InputError("bbox runs from south-west to north-east: x0 <= x1 and y0 <= y1")
    if max(box.x1 - box.x0, box.y1 - box.y0) > MAX_BOX_M + _ROUNDING_M:
        raise LimitError(f"bbox is at most {MAX_BOX_M:,} m a side")
    return box
