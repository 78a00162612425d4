"""The bodies of the history's requests."""

from typing import Annotated

from pydantic import Field, StrictBool, StrictStr

from api.schemas import Version, _Body, _Change, _examples
from world_record.values import Id, Name
from worldwright.history.asking import CheckpointName, Note, Resolutions
from worldwright.history.shapes import Side
from worldwright.inputs import CommandText

Ref = Annotated[Version | StrictStr, Field(description="A version's number, a checkpoint's name, or `latest~3`.")]


class NewCheckpoint(_Body):
    model_config = _examples({"name": "before the flood"})

    name: CheckpointName
    version: Ref | None = None
    tick: Version | None = None
    note: Note | None = None
    replace: StrictBool = Field(False, description="Move the name here if it is taken.")
    author: Name | None = None


class _Settling(_Change):
    resolutions: Resolutions = Field({}, description="By a conflict's `key`, or by an object's id for all of its own.")
    prefer: Side | None = Field(None, description="Settles every conflict that `resolutions` does not.")


class Reverting(_Settling):
    model_config = _examples({"version": 1, "dry_run": True})

    version: Ref


class Merging(_Settling):
    model_config = _examples({"source": "3f9a1c0b7d2e", "dry_run": True})

    source: Id = Field(description="The id of a fork, a parent or a restored copy.")
    version: Ref | None = Field(None, description="Of the source; its newest if left out.")


class Checking(_Body):
    model_config = _examples({"check": "one can walk from 0,0 to 200,0"})

    check: CommandText
    version: Ref | None = None


class Bisecting(_Body):
    model_config = Checking.model_config

    check: CommandText
    good: Ref | None = Field(None, description="A version in which the check holds; sought if left out.")
    bad: Ref | None = Field(None, description="The newest if left out.")
    first: StrictBool = Field(False, description="The earliest failure, and not the one that lasts until `bad`.")


class Replaying(_Body):
    model_config = _examples({})

    until: Ref | None = None
