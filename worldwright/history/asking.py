"""What may be asked of the history."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Self, TypedDict

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter

from world_record.errors import InputError
from world_record.geometry import Box
from world_record.values import Name, Position, storable
from worldwright.history.shapes import Side
from worldwright.history.world_at import LATEST, NUMBER
from worldwright.inputs import checking

MAX_BLAME_RADIUS_M = 256
MAX_FRAMES = 300


def _cannot_be_mistaken(name: str) -> str:
    if not (name := " ".join(name.split())):
        raise ValueError("it must not be empty")
    if NUMBER.fullmatch(name) or name.casefold() == LATEST or name in (".", "..") or {"~", "/"} & set(name):
        raise ValueError(f"a checkpoint's name cannot be a number or `{LATEST}`, or hold ~ or /")
    return name


CheckpointName = Annotated[str, Field(max_length=100), AfterValidator(storable), AfterValidator(_cannot_be_mistaken)]
Note = Annotated[str, Field(max_length=2_000), AfterValidator(storable)]
Resolutions = Annotated[dict[Annotated[str, Field(max_length=500)], Side], Field(max_length=100_000)]

NAME: TypeAdapter[str] = TypeAdapter(Name)
FRAMES: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(ge=2, le=MAX_FRAMES)])
_EDGES = TypeAdapter(Annotated[list[Annotated[float, Field(allow_inf_nan=False)]], Field(min_length=4, max_length=4)])


class View(TypedDict, total=False):
    """Where a picture looks. What is left out is chosen to suit."""

    x: float | None
    y: float | None
    span: float | None
    size: int | None


class Naming(BaseModel, frozen=True):
    name: CheckpointName
    note: Note | None


class Blaming(BaseModel, frozen=True):
    at: Position | None
    radius: float = Field(ge=0, le=MAX_BLAME_RADIUS_M)
    limit: int = Field(ge=1, le=1_000)


class Settling(BaseModel, frozen=True):
    resolutions: Resolutions
    prefer: Side | None

    @classmethod
    def of(cls, resolutions: Mapping[str, Side] | None, prefer: Side | None) -> Self:
        with checking("conflicts"):
            return cls(resolutions=resolutions or {}, prefer=prefer)


def any_box(corners: Sequence[float | str]) -> Box:
    """Of any size."""
    with checking("bbox"):
        box = Box(*_EDGES.validate_python(list(corners)))
    if box.x0 > box.x1 or box.y0 > box.y1:
        raise InputError("bbox runs from south-west to north-east: x0 <= x1 and y0 <= y1")
    return box
