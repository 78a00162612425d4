"""Every error that the library and the client raise on purpose."""

from assistant.errors import ModelError
from world_record.errors import (
    ConflictError,
    EditError,
    InputError,
    KeyReuseError,
    LimitError,
    NotFoundError,
    StorageError,
    WorldwrightError,
)

__all__ = [
    "BakeError",
    "ConflictError",
    "EditError",
    "ForbiddenError",
    "InputError",
    "KeyReuseError",
    "LimitError",
    "ModelError",
    "NotFoundError",
    "StorageError",
    "TooManyError",
    "UnauthorizedError",
    "UnreachableError",
    "WorldwrightError",
]


class UnauthorizedError(WorldwrightError):
    """A token is missing, unknown, expired or revoked."""


class ForbiddenError(WorldwrightError):
    """The caller is known, and may not do this."""


class TooManyError(WorldwrightError):
    """A rate, a number of connections or a budget is used up for now."""

    def __init__(self, message: str, retry_after_s: int = 1) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


class UnreachableError(WorldwrightError):
    """The server did not answer. A write may have been made; repeat it with the same `idempotency_key`."""


class BakeError(WorldwrightError):
    """The cluster cannot be reached, or cannot do a piece."""
