"""What the history's questions answer with. Nothing heavy is imported, so that any client can read them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from world_record.geometry import Box, Cell, Point
from world_record.patches import Patch

Side = Literal["ours", "theirs"]
Problem = Literal["unreachable", "too_steep", "overlapping", "in_water"]


class _Shape(BaseModel, frozen=True, json_schema_serialization_defaults_required=True):
    pass


class Checkpoint(_Shape, frozen=True):
    name: str
    version: int
    tick: int
    created_at: datetime
    author: str | None
    note: str | None


class Revision(_Shape, frozen=True):
    world: str
    name: str
    version: int


class Subject(_Shape, frozen=True):
    id: str
    kind: str = Field(description="An object's kind, or else `stroke`, `intent` or `prefab`.")
    name: str | None = None
    at: Point | None = None


class FieldChange(_Shape, frozen=True):
    name: str = Field(description="`name`, `at`, `path`, `radius`, `locked`, or an attribute such as `color`.")
    before: Any
    after: Any


class Difference(Subject, frozen=True):
    change: Literal["added", "changed", "removed"]
    summary: str
    fields: list[FieldChange] = Field([], description="For a changed one, what differs.")


class Diff(_Shape, frozen=True):
    before: Revision
    after: Revision
    summary: str
    added: int
    changed: int
    removed: int
    bbox: Box | None = Field(description="Holds all that differs.")
    items: list[Difference]
    next: str | None = Field(None, description="The `cursor` of the next page; null on the last.")


class ChangeFeed(_Shape, frozen=True):
    since: int
    version: int = Field(description="Pass it as the next `since`.")
    more: bool = Field(description="Whether the world is already past `version`.")
    tiles: list[Cell] = Field(description="Every tile whose digest changed, and perhaps a few more.")
    changed: list[str] = Field(description="Objects to read again; one that is not found is gone.")
    removed: list[str]


class Touch(_Shape, frozen=True):
    """One entry of the log, as far as it bears on what was asked about."""

    version: int
    tick: int
    created_at: datetime
    action: str
    reverts: int | None
    author: str | None
    text: str
    model: str | None
    decision: dict[str, Any] | None
    context: dict[str, Any] | None
    summary: str = Field(description="What it did to the object or the place.")
    changes: list[Patch]


class Blame(_Shape, frozen=True):
    message: str
    version: int
    at: Point | None
    subject: Subject | None = Field(description="Null for a place.")
    exists: bool = True
    generated: bool = Field(description="Whether the generator made it; for a place, anything that stands there.")
    planner: str = Field(description='"priors", or the model that plans this world\'s land.')
    attributes: dict[str, int] = Field({}, description="For each field or attribute, the version that last set it.")
    standing: list[Subject] = Field([], description="What is at the place now.")
    items: list[Touch] = Field(description="Newest first.")
    more: bool = Field(False, description="Whether older entries were left out.")


class Conflict(Subject, frozen=True):
    """Both sides changed one thing, each in its own way. `ours` is the world as it is, `theirs` what would come in."""

    key: str = Field(description="What to name in `resolutions`.")
    attribute: str = Field(description="`exists`, `place`, `name`, `radius`, `locked` or an attribute such as `color`.")
    base: Any
    ours: Any
    theirs: Any
    message: str
    settled: Side | None = None


class Finding(Subject, frozen=True):
    problem: Problem
    message: str
    other: str | None = Field(None, description="The id of what it overlaps.")
    generated: bool


class Walk(Subject, frozen=True):
    metres: float
    seconds: float
    path: list[Point]


class LevelReport(_Shape, frozen=True):
    version: int
    bbox: Box
    start: Point
    summary: str
    reachable_share: float = Field(description="Of the ground on which one can stand, from 0 to 1.")
    findings: list[Finding]
    walks: list[Walk] = Field(description="From `start` to settlements, named things and buildings, nearest first.")


class Verdict(_Shape, frozen=True):
    version: int
    holds: bool
    detail: str


class Bisection(_Shape, frozen=True):
    status: Literal["found", "always_holds", "never_holds"]
    message: str
    culprit: Touch | None = Field(description="The check holds just before this entry, and fails after it.")
    tried: list[Verdict] = Field(description="In order of version.")


class Divergence(_Shape, frozen=True):
    sort: Literal["log", "edit", "projection", "tick", "weights", "land", "plan"]
    version: int
    tick: int
    message: str


class Replayed(_Shape, frozen=True):
    message: str
    version: int = Field(description="The last version that was rebuilt and found true.")
    tick: int
    digest: str = Field(description="Of the log up to that version.")
    states: int = Field(description="How many stored states of the creatures were compared.")
    tiles: int = Field(description="How many stored digests of tiles were compared.")
    divergence: Divergence | None


class Rereading(_Shape, frozen=True):
    version: int
    text: str
    model: str | None = Field(description="The model that read it first.")
    same: bool
    stored: str
    reread: str


class ScriptLine(_Shape, frozen=True):
    line: int
    text: str
    ok: bool
    message: str
    version: int
