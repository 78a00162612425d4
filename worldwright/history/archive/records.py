"""The lines of an archive. Whatever is read passes through these, since a file may come from anyone."""

import base64
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, PlainSerializer, TypeAdapter

from world_record.creatures import OrderStatus
from world_record.recipe import Recipe
from world_record.store.log import Action, Json
from world_record.store.own_weights import NAME
from world_record.values import Id, Name, storable
from worldwright.history.seals import SEALED_TILES
from worldwright.inputs import WorldName

FORMAT = "worldwright-archive"
FORMAT_VERSION = 1


def _from_base64(text: Any) -> Any:
    return base64.b64decode(text, validate=True) if isinstance(text, str) else text


Bytes = Annotated[bytes, BeforeValidator(_from_base64), PlainSerializer(lambda data: base64.b64encode(data).decode())]
Text = Annotated[str, AfterValidator(storable)]
Version = Annotated[int, Field(strict=True, ge=0, lt=2**31 - 1)]
Tick = Annotated[int, Field(strict=True, ge=0, lt=2**40)]
Milliseconds = Annotated[int, Field(strict=True, ge=0, lt=2**47)]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
TileName = Annotated[str, Field(pattern="^-?[0-9]{1,5},-?[0-9]{1,5}$")]
Seal = Annotated[dict[TileName, Digest], Field(max_length=SEALED_TILES)]


class Record(BaseModel, frozen=True, extra="forbid"):
    def columns(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "record"}


class Kinds(Record, frozen=True):
    record: Literal["kinds"] = "kinds"
    entries: dict[str, Any]
    used: list[str]


class World(Record, frozen=True):
    """The lines up to the next of these are its own. A fork has only the entries after `forked_at`."""

    record: Literal["world"] = "world"
    id: Annotated[str, Field(pattern="^[0-9a-f]{12}$")]
    name: WorldName
    recipe: Recipe
    created_ms: Milliseconds
    parent: str | None
    forked_at: Version | None
    version: Version
    tick: Tick
    digest: Digest
    tiles: Seal


class Entry(Record, frozen=True):
    record: Literal["entry"] = "entry"
    version: Version
    tick: Tick
    created_ms: Milliseconds
    action: Action
    reverts: Version | None
    next_undo: Version | None
    next_redo: Version | None
    author: Name | None
    by_account: bool
    founder: Name | None
    shared: bool
    hand: Annotated[Text, Field(max_length=600)]
    text: Text
    context: Json | None
    model: Text | None
    decision: Json | None
    edits: list[Json]
    changes: list[Json]
    digest: Digest


class Run(Record, frozen=True):
    record: Literal["run"] = "run"
    first: Tick
    last: Tick
    version: Version
    engine: Annotated[str, Field(pattern=r"^((learned|reference):[\w:]{1,200})?$")]
    inputs: Bytes | None


class State(Record, frozen=True):
    record: Literal["state"] = "state"
    tick: Tick
    engine: Name
    kept: bool
    body: Bytes


class Report(Record, frozen=True):
    record: Literal["report"] = "report"
    tick: Tick
    creature: Id
    status: OrderStatus | Literal["died"]
    message: Text


class Checkpoint(Record, frozen=True):
    record: Literal["checkpoint"] = "checkpoint"
    name: Name
    version: Version
    tick: Tick
    created_ms: Milliseconds
    author: Name | None
    note: Text | None
    tiles: Seal


class Shelved(Record, frozen=True):
    record: Literal["plan", "answer"]
    key: Id
    value: Text


class Part(Record, frozen=True):
    """A piece of a file, compressed with zlib."""

    record: Literal["weights", "heightmap"]
    name: Annotated[str, Field(pattern=f"^{NAME.pattern}$")]
    data: Bytes
    is_last: bool


AnyRecord = Kinds | World | Entry | Run | State | Report | Checkpoint | Shelved | Part
RECORD: TypeAdapter[AnyRecord] = TypeAdapter(Annotated[AnyRecord, Field(discriminator="record")])
