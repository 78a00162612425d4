"""Failures that a caller can act on. Each message names its cause."""

from collections.abc import Mapping, Sequence
from typing import Any

FAULTS_NAMED = 3
MAX_MESSAGE_CHARS = 1_000


class WorldwrightError(Exception):
    """The base of every error that Worldwright raises on purpose."""


class NotFoundError(WorldwrightError):
    """No such world or version."""


class EditError(WorldwrightError):
    """An Edit that cannot be applied, such as one that names an unknown id."""


class LimitError(WorldwrightError):
    """A request beyond a stated limit."""


class ConflictError(WorldwrightError):
    """The world has moved on from the version that the caller expected."""


class InputError(WorldwrightError):
    """A malformed value, such as a coordinate that is not a number."""


class KeyReuseError(WorldwrightError):
    """An idempotency key that was first sent with a different request."""


class StorageError(WorldwrightError):
    """The database cannot be opened, reached or written."""


def fault_place(fault: Mapping[str, Any]) -> str:
    return ".".join(str(part)[:40] for part in fault["loc"])


def fault_message(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "union_tag_not_found":
        return f"it needs the field {fault['ctx']['discriminator']}"
    return str(fault["msg"]).removeprefix("Value error, ")[:MAX_MESSAGE_CHARS]


def describe_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's errors in a sentence. It leaves out the input, which may be huge."""
    named = (": ".join(filter(None, (fault_place(fault), fault_message(fault)))) for fault in faults[:FAULTS_NAMED])
    return "; ".join(named) + (f"; and {len(faults) - FAULTS_NAMED} more" if len(faults) > FAULTS_NAMED else "")
