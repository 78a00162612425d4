"""The attributes that an Edit may set on an object."""

import re
from typing import Annotated, Any, Literal, Self

from PIL import ImageColor
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    StrictBool,
    StrictInt,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from world_record.values import MAX_NAME_CHARS, MAX_SIZE_M, Id, Name, Number, Position, Size, storable

COLOR_NAMES = frozenset(ImageColor.colormap)
MAX_FREE_ATTRIBUTES = 32
MAX_TAGS = 64

OrderAction = Literal["go_to", "follow", "guard", "patrol", "attack", "flee", "wander", "stop"]
DESIGNER = "designer"


def _css_color(color: str) -> str:
    if color.lower() in COLOR_NAMES or re.fullmatch(r"#[0-9a-fA-F]{6}", color):
        return color
    raise ValueError(f"{color[:40]!r} is neither a CSS colour name nor #rrggbb")


def _compass_heading(degrees: float) -> float:
    return degrees % 360 % 360  # twice: a tiny negative angle first rounds up to 360


def _listed(things: object) -> object:
    """Reads "a sword, a lamp and bread" as three things."""
    return list(filter(None, map(str.strip, re.split(r",|\band\b", things)))) if isinstance(things, str) else things


def _one_complaint(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Pydantic would complain once for each type that the value is not."""
    try:
        return validate(value)
    except ValidationError:
        raise ValueError(f"give a finite number, a flag, or text of up to {MAX_NAME_CHARS} characters") from None


Whole = Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)]
FreeValue = Annotated[Name | StrictBool | Whole | Number | None, WrapValidator(_one_complaint)]
Heading = Annotated[Number, AfterValidator(_compass_heading)]


class Order(BaseModel, frozen=True, extra="forbid"):
    action: OrderAction
    target: Id | None = Field(None, description='An object\'s id, or "designer".')
    at: Position | None = None
    path: Annotated[tuple[Position, ...], Field(max_length=100)] | None = Field(
        None, description="A patrol's further stops."
    )
    via: Annotated[tuple[Position, ...], Field(max_length=100)] | None = Field(
        None, description="Places to pass on the way."
    )


class Attributes(BaseModel, frozen=True, extra="allow"):
    """Any other name holds a free text, number or flag. In an update, null takes an attribute away."""

    __pydantic_extra__: dict[str, FreeValue]

    color: Annotated[str, AfterValidator(_css_color)] | None = Field(None, description="A CSS colour name or #rrggbb.")
    material: Name | None = None
    species: Name | None = None
    height: Size | None = None
    width: Size | None = None
    length: Size | None = None
    depth: Size | None = Field(None, description="Of a river, a lake or a pit.")
    elevation: Annotated[Number, Field(ge=0, le=MAX_SIZE_M)] | None = Field(None, description="Above the ground.")
    heading: Heading | None = None
    tags: Annotated[list[Name], Field(max_length=MAX_TAGS)] | None = None
    health: Annotated[Number, Field(ge=0, le=1_000_000)] | None = None
    order: Order | None = None
    faction: Name | None = Field(None, description="Whose side a creature is on.")
    inventory: Annotated[list[Name], BeforeValidator(_listed), Field(max_length=MAX_TAGS)] | None = None
    bare: bool | None = Field(None, description="A bare wood or settlement grows no members of its own.")
    awake: bool | None = Field(None, description="The creatures in an area that is awake go about their lives.")

    @model_validator(mode="before")
    @classmethod
    def _null_is_empty(cls, given: Any) -> Any:
        return {} if given is None else given

    @model_validator(mode="after")
    def _few_and_short(self) -> Self:
        free = self.model_extra or {}
        if len(free) > MAX_FREE_ATTRIBUTES or any(not 0 < len(storable(name)) <= 64 for name in free):
            raise ValueError(f"give at most {MAX_FREE_ATTRIBUTES} attributes of your own, named in 1 to 64 characters")
        return self

    def named(self) -> dict[str, Any]:
        """The attributes that were given, as JSON values."""
        return self.model_dump(mode="json", exclude_unset=True)
