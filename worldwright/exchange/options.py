"""What exports and imports take and give. The library and the HTTP client share these, so they import lightly."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

from pydantic import BaseModel, BeforeValidator, Field

from renderer.exports.options import Corners, Edge, Engine, Finite
from renderer.exports.sidecar import FirstRow
from world_record.edits import MAX_BLEND_M
from world_record.geometry import Point
from world_record.values import Name
from worldwright.facets.handle import Terms

MAX_HEIGHTMAP_BYTES = 40 * 2**20
MAX_OBJECTS_BYTES = 16 * 2**20
MAX_SIDECAR_BYTES = 2**16

Source = str | Path | bytes
"""A file's path, or its content."""
RawSamples = Literal["u16le", "u16be", "u8"]
WaterRule = Literal["fit", "keep"]
Units = Literal["metres", "degrees"]
DecimalMark = Literal["point", "comma"]
Encoding = Annotated[
    str, Field(pattern=r"(?i)^(ascii|big5|cp|euc|gb|iso|koi8|latin|mac|shift|utf|windows)[\w-]{0,20}$")
]
"""Python has codecs that are no character sets, and some of them take quadratic time."""


def listed(value: Any) -> Any:
    """A query or a flag gives several numbers as one text, with commas between."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value.split(",") if isinstance(value, str) else value


class ExportTerms(TypedDict, total=False):
    """The keywords of an export: the fields of `ExportOptions`, and the moment."""

    version: int | None
    tick: int | None
    preset: Engine | None
    resolution: float | None
    tiles: tuple[int, int] | None
    masks: bool | None
    height_range: tuple[float, float] | None
    size: int | None
    part_of: Sequence[float] | None


class Exported(NamedTuple):
    files: list[Path]
    """The main file first."""
    version: int
    notes: list[str]
    """Lines for the designer, such as the numbers to type in an engine."""


class ExportJob(BaseModel):
    id: str
    status: Literal["waiting", "running", "done", "failed"] = "waiting"
    progress: float = Field(0, description="From 0 to 1.")
    version: int = Field(description="Of the world, fixed when the export was asked for.")
    error: str | None = None
    file_name: str | None = Field(None, description="Of the download, which is a zip if there are several files.")
    size: int | None = Field(None, description="Of the download, in bytes.")
    files: list[str] = []
    notes: list[str] = Field([], description="Lines for the designer, such as the numbers to type in an engine.")
    finished_at: datetime | None = None


class HeightmapOptions(BaseModel, frozen=True, extra="forbid"):
    """What is given here counts over what a sidecar says."""

    bbox: Annotated[Corners | None, BeforeValidator(listed)] = Field(
        None, description="x0,y0,x1,y1: where the outer samples lie."
    )
    min_height: Finite | None = Field(None, description="Of black, in metres; 0 if left out.")
    max_height: Finite | None = Field(None, description="Of white, in metres.")
    first_row: FirstRow | None = Field(None, description="North if left out, as in a picture; Unity's is south.")
    columns: int | None = Field(None, ge=2, description="Of a RAW file that is not square.")
    raw: RawSamples | None = Field(None, description="A RAW file's samples; 16-bit little-endian where that fits.")
    blend: Finite | None = Field(
        None,
        ge=0,
        le=MAX_BLEND_M,
        description="Metres outside the box in which it meets the land; to suit if left out.",
    )
    water: WaterRule | None = Field(
        None, description="`keep` leaves rivers and lakes at their old level even where they do not fit the new ground."
    )
    sidecar: str | None = Field(None, max_length=MAX_SIDECAR_BYTES, description="The text of an export's .json file.")
    name: Name | None = Field(None, description="The file's name, for the history.")


class HeightmapTerms(Terms, total=False):
    min_height: float | None
    max_height: float | None
    first_row: FirstRow | None
    columns: int | None
    raw: RawSamples | None
    blend: float | None
    water: WaterRule | None
    sidecar: str | None
    name: str | None


class ObjectOptions(BaseModel, frozen=True, extra="forbid"):
    kind: Name | None = Field(None, description="For the objects that name none.")
    units: Units | None = Field(None, description="Of the coordinates, where the file leaves it open.")
    origin: Annotated[tuple[Edge, Edge] | None, BeforeValidator(listed)] = Field(
        None, description="x,y: where the file's (0, 0) goes or, for a real place in degrees, its middle."
    )
    decimal: DecimalMark | None = Field(None, description="Settles whether 1,234 is a thousand or one and a bit.")
    encoding: Encoding | None = Field(None, description="Of a file that is not Unicode, such as cp1252.")
    name: Name | None = Field(None, description="The file's name, for the history.")


class ObjectTerms(Terms, total=False):
    kind: str | None
    units: Units | None
    origin: Point | None
    decimal: DecimalMark | None
    encoding: str | None
    name: str | None
