"""Failures of a model. None of them changes a world."""

from world_record.errors import WorldwrightError

BAD_ANSWER = 502
UNAVAILABLE = 503
TIMED_OUT = 504


class ModelError(WorldwrightError):
    """The model gave no usable answer; `status` is the HTTP status that fits."""

    def __init__(self, message: str, status: int = BAD_ANSWER) -> None:
        super().__init__(message)
        self.status = status
