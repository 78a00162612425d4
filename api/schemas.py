"""The bodies of requests and answers."""

from datetime import datetime
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, model_validator

from assistant.results import Context
from world_record.creatures import Progress
from world_record.edits import Create, PlanEdit
from world_record.geometry import Point
from world_record.recipe import Brief, Preset, Seed
from world_record.store.worlds import WorldRow
from world_record.values import Name
from worldwright.access.caller import Rank, Role
from worldwright.access.roles import Holdings
from worldwright.access.tokens import Days, PersonName
from worldwright.facets.handle import Terms
from worldwright.inputs import CommandText, Edits, Points, Steps, Ticks, WorldName

Item = TypeVar("Item")
Version = Annotated[int, Field(strict=True, ge=0)]


def _examples(*bodies: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": list(bodies)})


def _without_nulls(fields: Any) -> Any:
    return {name: value for name, value in fields.items() if value is not None} if isinstance(fields, dict) else fields


class _Body(BaseModel, extra="forbid"):
    @model_validator(mode="before")
    @classmethod
    def _null_means_left_out(cls, fields: Any) -> Any:
        return _without_nulls(fields)


class NewWorld(_Body):
    model_config = _examples({"name": "Vale", "seed": 7, "brief": {"climate": "cold", "relief": "coastal"}})

    name: WorldName
    seed: Seed | None = Field(None, description="Random if left out.")
    preset: Preset = Field("natural", description="`blank` is flat, empty grassland at height 10.")
    brief: Brief = Brief()
    prompt: str | None = Field(None, description="The brief in words; where both speak, `brief` counts.")


class NewFork(_Body):
    model_config = _examples({"name": "Vale, second try"})

    name: WorldName | None = Field(None, description="The parent's if left out.")
    version: Version | None = Field(None, description="The newest if left out.")
    tick: Version | None = Field(None, description="The present if left out; with `version`, the tick of its making.")


class TimeStep(_Body):
    model_config = _examples({"ticks": 150})

    ticks: Ticks = Field(1, description="15 make a second.")
    expected_version: Version | None = Field(None, description="409 if the world is at any other version.")


class _Change(_Body):
    dry_run: StrictBool = Field(False, description="Answer with a preview and change nothing.")
    expected_version: Version | None = Field(None, description="409 if the world is at any other version.")
    author: Name | None = Field(None, description="Kept in the history. With a token, its name is kept instead.")

    def terms(self, idempotency_key: str | None) -> Terms:
        return Terms(
            dry_run=self.dry_run,
            expected_version=self.expected_version,
            author=self.author,
            idempotency_key=idempotency_key,
        )


class Command(_Change):
    model_config = _examples(
        {"text": "build a tower here", "context": {"position": [0, 0], "cursor": [30, 10], "conversation": "ana"}}
    )

    text: CommandText
    context: Annotated[Context, BeforeValidator(_without_nulls)] = Context()


class Batch(_Change):
    model_config = _examples(
        {
            "edits": [
                {"op": "create", "kind": "tower", "name": "Old Watch", "at": [20, 80], "attributes": {"height": 12}},
                {"op": "create", "kind": "road", "path": [[0, 0], [20, 70]]},
                {"op": "raise_ground", "at": [-60, 40], "radius": 30, "rise": 5},
                {"op": "intend", "kind": "village", "at": [12000, 0], "trade": "fishing"},
            ]
        }
    )

    edits: Edits


class Resetting(_Change):
    model_config = _examples({})


class Stepping(_Change):
    model_config = _examples({})

    steps: Steps = Field(1, description="Each step adds a version.")


class GroundQuery(_Body):
    model_config = _examples({"points": [[0, 0], [30, 10]]})

    points: Points
    version: Version | None = None
    tick: Version | None = None
    preview: str | None = None


class SignIn(_Body):
    token: str = Field(max_length=200, repr=False)


class NewToken(_Body):
    model_config = _examples({"name": "ana", "rank": "admin"})

    name: PersonName
    rank: Rank = Field("member", description="A guest has only roles, a member may make worlds, an admin owns all.")
    days: Days | None = Field(None, description="It expires after so many; never if left out.")


class NewRole(_Body):
    role: Role


class WorldSummary(BaseModel):
    id: str
    name: str
    seed: int
    version: int
    tick: int
    playing: bool = Field(description="Whether ticks pass by themselves.")
    preset: Preset
    brief: Brief
    generator: int
    planner: str = Field(description='"priors", or the model that makes the planning decisions.')
    parent: str | None = Field(description="The world that this one was forked from.")
    forked_at: int | None
    created_at: datetime
    role: Role | None = Field(description="The caller's.")

    @classmethod
    def of(cls, world: WorldRow, roles: Holdings | None = None) -> Self:
        role = roles.role_in(world.id) if roles else None
        return cls(**vars(world), **dict(world.recipe), planner=world.recipe.decider, role=role)


class ObjectSummary(BaseModel, from_attributes=True):
    id: str
    kind: str
    name: str | None
    at: Point = Field(description="Of a line, its middle.")
    path: tuple[Point, ...] | None
    radius: float | None
    parent: str | None = Field(description="The area that produced it.")
    attributes: dict[str, Any]
    locked: bool
    progress: Progress | None = Field(None, description="How a creature's order is going.")
    animation: str | None = Field(
        None, description="A creature's: idle, walk, wade, push, strike, shoot, hurt or dead."
    )
    avatar: bool = Field(False, description="A player's body, which edits cannot change.")


class IntentSummary(BaseModel, from_attributes=True):
    id: str = Field(description="A `remove` edit with this id withdraws it.")
    edit: Annotated[PlanEdit, Field(discriminator="op")]


class PrefabSummary(BaseModel, from_attributes=True):
    id: str = Field(description="A `remove` edit with this id deletes it; placed copies stay.")
    name: str
    parts: tuple[Create, ...] = Field(description="Placed relative to (0, 0).")


class TileHeights(BaseModel):
    digest: str = Field(description="Equal tiles have equal digests, in any world and at any version.")
    heights: list[list[float]] = Field(description="Rows south to north, columns west to east, both edges included.")


class Items(BaseModel, Generic[Item]):
    items: list[Item]


class Page(Items[Item], Generic[Item]):
    next: str | None = Field(description="The `cursor` of the next page; null on the last.")
