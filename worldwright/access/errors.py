"""Refusals that depend on who asks."""

from world_record.errors import WorldwrightError


class UnauthorizedError(WorldwrightError):
    """A token is missing, unknown, expired or revoked."""


class ForbiddenError(WorldwrightError):
    """The caller is known, and may not do this."""


class TooManyError(WorldwrightError):
    """A rate, a number of connections or a budget is used up for now."""

    def __init__(self, message: str, retry_after_s: int = 1) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s
