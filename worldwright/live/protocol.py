"""The messages of a live connection. docs/live.md explains them."""

from enum import IntEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictBool, TypeAdapter, ValidationError

from logic_engine.world.schema import Action
from logic_engine.world.schema import Field as BodyField
from world_record.creatures import Progress, Report
from world_record.errors import InputError, describe_faults
from world_record.geometry import Box, Cell, Point
from world_record.values import Id, Name, Number, Position

PROTOCOL = 1
SQUARE_M = 32
"""Areas of interest are whole squares of this size, so that they seldom move and neighbours share them."""
MAX_MESSAGE_CHARS = 32_768
MAX_RADIUS_M = 512
MAX_TIMES = 1_000
MAX_SELECTED = 100
ACTIONS = {action.name.lower(): action for action in Action}
BODY_FIELDS = tuple(field.name.lower() for field in BodyField)

Count = Annotated[int, Field(strict=True, ge=0, le=2**53)]
Reach = Annotated[Number, Field(ge=1, le=MAX_RADIUS_M)]
Role = Literal["player", "spectator"]
ActionName = Literal[
    "wait",
    "move_n", "move_e", "move_s", "move_w",
    "strike_n", "strike_e", "strike_s", "strike_w",
    "shoot_n", "shoot_e", "shoot_s", "shoot_w",
]  # fmt: skip


class Closing(IntEnum):
    """Close codes after which it is no use to reconnect. They are 4000 + the HTTP status that fits."""

    UNAUTHORIZED = 4401
    FORBIDDEN = 4403
    GONE = 4404
    REPLACED = 4409
    TOO_MANY = 4429


class _Request(BaseModel, frozen=True, extra="forbid"):
    pass


class Seen(_Request, frozen=True):
    version: Count
    tick: Count


class Join(_Request, frozen=True):
    type: Literal["join"] = "join"
    protocol: Literal[1] = 1
    role: Role = "spectator"
    name: Name | None = None
    at: Position = Field((0, 0), description="Where an avatar starts, or where a spectator looks.")
    radius: Reach = 64
    kind: Id = Field("villager", description="What a player's avatar is.")
    designer: StrictBool = Field(False, description='Whether creatures told to "follow me" follow this avatar.')
    objects: StrictBool = Field(True, description="Whether to be sent what stands in the area.")
    cells: StrictBool = Field(False, description="Whether to be sent the engine's map around the avatar.")
    resume: Id | None = Field(None, description="The `viewer` of an earlier welcome.")
    since: Seen | None = Field(None, description="The snapshot is to hold the edits and reports after this.")


class Act(_Request, frozen=True):
    type: Literal["act"] = "act"
    action: ActionName
    seq: Annotated[Count, Field(ge=1)] | None = Field(None, description="Rising. A repeat is ignored.")
    times: Annotated[int, Field(strict=True, ge=1, le=MAX_TIMES)] = 1
    hold: StrictBool = Field(False, description="Go on until the next action comes.")


class Look(_Request, frozen=True):
    """Changes only what it names."""

    type: Literal["look"] = "look"
    at: Position = Field((0, 0), description="For spectators. A player's area follows the avatar.")
    radius: Reach = 64
    cursor: Position | None = None
    selection: Annotated[tuple[Id, ...], Field(max_length=MAX_SELECTED)] = ()


class Leave(_Request, frozen=True):
    type: Literal["leave"] = "leave"


class Welcome(BaseModel, frozen=True):
    type: Literal["welcome"] = "welcome"
    protocol: int = PROTOCOL
    viewer: str = Field(description="Your key in `viewers`, and what to resume with.")
    avatar: str | None = Field(description="Your key in `creatures`.")
    resumed: bool
    received: int = Field(description="The highest `seq` that the server has. Send again what came after it.")
    ticks_a_second: int
    engine: str
    weights: str | None = Field(description="For a player, the hash of the engine's weights.")


class Failure(BaseModel, frozen=True):
    type: Literal["error"] = "error"
    status: int = Field(description="As in HTTP.")
    detail: str


class ObjectRecord(BaseModel, frozen=True):
    id: str
    kind: str
    name: str | None = None
    at: Point
    path: tuple[Point, ...] | None = None
    radius: float | None = None
    parent: str | None = None
    attributes: dict[str, Any] = {}
    locked: bool = False


class CreatureRecord(ObjectRecord, frozen=True):
    animation: str = "idle"
    progress: Progress | None = Field(None, description="How its order is going.")
    avatar: bool = False
    body: dict[str, int] | None = Field(None, description="Its record in the engine. The dead have none.")


class ViewerRecord(BaseModel, frozen=True):
    name: str | None = None
    person: str | None = Field(None, description="Whose token the viewer came with.")
    role: Role
    connected: bool
    avatar: str | None = None
    at: Point | None = Field(None, description="Where a spectator looks.")
    cursor: Point | None = None
    selection: tuple[str, ...] = ()


class EditNotice(BaseModel, frozen=True):
    version: int
    tick: int
    action: Literal["edit", "undo", "redo"]
    author: str | None
    text: str
    created: list[str]
    updated: list[str]
    removed: list[str]
    tiles: list[Cell] | None = Field(description="The tiles that may have changed; null if too many to list.")


class _Update(BaseModel, frozen=True):
    tick: int
    version: int
    playing: bool
    area: Box
    ack: int = Field(description="The `seq` of the last action begun.")
    left: int = Field(description="How many of its `times` are yet to begin.")
    edits: list[EditNotice] = []
    reports: list[Report] = []


class Snapshot(_Update, frozen=True):
    """Replaces all that the client holds."""

    type: Literal["snapshot"] = "snapshot"
    creatures: dict[str, CreatureRecord]
    objects: dict[str, ObjectRecord]
    viewers: dict[str, ViewerRecord]
    cells: dict[str, str] = Field(description='By square, as "x,y": one byte for each cell and layer, in base64.')


class Delta(_Update, frozen=True):
    """Each of its four tables is a JSON Merge Patch (RFC 7386) to the client's table of that name."""

    type: Literal["delta"] = "delta"
    creatures: dict[str, dict[str, Any] | None] = {}
    objects: dict[str, dict[str, Any] | None] = {}
    viewers: dict[str, dict[str, Any] | None] = {}
    cells: dict[str, str | None] = {}


TABLES = ("creatures", "objects", "viewers", "cells")
Request = Annotated[Join | Act | Look | Leave, Field(discriminator="type")]
Reply = Annotated[Welcome | Snapshot | Delta | Failure, Field(discriminator="type")]
REQUEST: TypeAdapter[Request] = TypeAdapter(Request)
REPLY: TypeAdapter[Reply] = TypeAdapter(Reply)


def read_request(text: str | bytes) -> Request:
    if len(text) > MAX_MESSAGE_CHARS:
        raise InputError(f"a message holds at most {MAX_MESSAGE_CHARS:,} characters")
    try:
        return REQUEST.validate_json(text)
    except ValidationError as error:
        raise InputError(describe_faults(error.errors())) from None
