"""Edits: every change that can be asked of a world, in ids and metres."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from world_record.attributes import Attributes, Heading
from world_record.catalogue import KINDS, Biome
from world_record.geometry import Box, Point
from world_record.height_grid import GridId
from world_record.plan_edits import Intend, PlanRegion, Reroll
from world_record.values import MAX_RADIUS_M, MAX_SIZE_M, Coordinate, Id, KindName, Name, Number, Path, Position, Radius

MAX_PREFAB_PARTS = 1_000
MAX_IMPORT_M = 16_384
MAX_BLEND_M = 1_000
MAX_IMPORTED_HEIGHT_M = 12_000

Elevation = Annotated[Number, Field(ge=-MAX_SIZE_M, le=MAX_SIZE_M)]
ImportedHeight = Annotated[Number, Field(ge=-MAX_IMPORTED_HEIGHT_M, le=MAX_IMPORTED_HEIGHT_M)]


def check_shape(kind: str, *, path: object, radius: object) -> None:
    """Refuses geometry that the kind's family does not have."""
    family = KINDS[kind].family
    if path is not None and family != "line":
        raise ValueError(f"a {kind} stands at one point: give `at`, not `path`")
    if radius is not None and family != "area":
        raise ValueError(f"a {kind} has no `radius`: set the attribute `width`")


class Create(BaseModel, frozen=True, extra="forbid"):
    """A line takes `path`; everything else takes `at`, and an area also `radius`."""

    op: Literal["create"] = "create"
    kind: KindName
    name: Name | None = None
    at: Position | None = None
    path: Path | None = None
    radius: Radius | None = None
    attributes: Attributes = Attributes()

    @model_validator(mode="after")
    def _has_its_shape(self) -> Self:
        check_shape(self.kind, path=self.path, radius=self.radius)
        needed = "path" if KINDS[self.kind].family == "line" else "at"
        if getattr(self, needed) is None:
            raise ValueError(f"a {self.kind} needs `{needed}`")
        return self


class Update(BaseModel, frozen=True, extra="forbid"):
    """Changes only what it names. `at` alone moves a line whole, and a null `name` takes the name away."""

    op: Literal["update"] = "update"
    id: Id
    name: Name | None = None
    at: Position | None = None
    path: Path | None = None
    radius: Radius | None = None
    attributes: Attributes = Attributes()


class Remove(BaseModel, frozen=True, extra="forbid"):
    """Takes away an object (an area with its members), a stroke of ground or an intent."""

    op: Literal["remove"] = "remove"
    id: Id


class Lock(BaseModel, frozen=True, extra="forbid"):
    """Keeps an object as it is through rerolls and changes of plan."""

    op: Literal["lock"] = "lock"
    id: Id
    locked: bool = True


class Revert(BaseModel, frozen=True, extra="forbid"):
    """Takes back what one version changed and keeps later work, unless that work changed the same attributes."""

    op: Literal["revert"] = "revert"
    version: Annotated[int, Field(strict=True, ge=1)]


class SavePrefab(BaseModel, frozen=True, extra="forbid"):
    """Saves objects, placed relative to (0, 0), under a name. It replaces a prefab of that name, in any letter case."""

    op: Literal["save_prefab"] = "save_prefab"
    name: Annotated[Name, Field(pattern=r"\S")]
    parts: Annotated[tuple[Create, ...], Field(min_length=1, max_length=MAX_PREFAB_PARTS)]

    @model_validator(mode="after")
    def _lies_about_its_centre(self) -> Self:
        points = (point for part in self.parts for point in part.path or (part.at,) if point)
        if any(math.hypot(*point) > MAX_RADIUS_M for point in points):
            raise ValueError(f"a prefab's parts are placed relative to (0, 0), and within {MAX_RADIUS_M:,} m of it")
        return self


class PlacePrefab(BaseModel, frozen=True, extra="forbid"):
    """Makes a `group` with the prefab's parts as its members. They move, turn and go with it."""

    op: Literal["place_prefab"] = "place_prefab"
    name: Name
    at: Position
    heading: Heading = 0


class _Brush(BaseModel, frozen=True, extra="forbid"):
    at: Position
    radius: Radius


class RaiseGround(_Brush, frozen=True):
    """Lifts the ground by `rise` at the centre, fading to nothing at the rim. A negative `rise` lowers it."""

    op: Literal["raise_ground"] = "raise_ground"
    rise: Elevation


class LevelGround(_Brush, frozen=True):
    """Makes the whole circle flat at `height`, and blends into the land outside it."""

    op: Literal["level_ground"] = "level_ground"
    height: Elevation


class PaintGround(_Brush, frozen=True):
    op: Literal["paint_ground"] = "paint_ground"
    biome: Biome


class ImportGround(BaseModel, frozen=True, extra="forbid"):
    """Lays a heightmap, which an import has stored, as the ground of a box, and blends into the land outside it."""

    op: Literal["import_ground"] = "import_ground"
    grid: GridId
    bbox: tuple[Coordinate, Coordinate, Coordinate, Coordinate]
    min_height: ImportedHeight
    max_height: ImportedHeight
    blend: Annotated[Number, Field(ge=0, le=MAX_BLEND_M)] = 32
    name: Name | None = None

    @model_validator(mode="after")
    def _has_room_and_a_range(self) -> Self:
        x0, y0, x1, y1 = self.bbox
        if not (1 <= x1 - x0 <= MAX_IMPORT_M and 1 <= y1 - y0 <= MAX_IMPORT_M):
            raise ValueError(f"bbox runs from south-west to north-east, and is 1 to {MAX_IMPORT_M:,} m a side")
        if self.min_height > self.max_height:
            raise ValueError("min_height is above max_height")
        return self

    @property
    def at(self) -> Point:
        return Box(*self.bbox).centre

    @property
    def radius(self) -> float:
        return math.dist(self.at, self.bbox[:2])


GroundEdit = RaiseGround | LevelGround | PaintGround | ImportGround
PlanEdit = Intend | PlanRegion | Reroll
Edit = Annotated[
    Create | Update | Remove | Lock | Revert | SavePrefab | PlacePrefab | GroundEdit | PlanEdit,
    Field(discriminator="op", json_schema_extra={"required": ["op"]}),
]


def edit_json(edit: Edit) -> dict[str, Any]:
    """The edit as it was given: in an update, a field that was left out differs from a null one."""
    return {"op": edit.op} | edit.model_dump(mode="json", exclude_unset=True)
