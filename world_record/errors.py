"""Failures that a caller can act on. Each message names its cause."""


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
