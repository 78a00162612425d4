"""Limits on how often one person may ask, and on how many connections are open."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from api.operating.metrics import CONNECTIONS
from api.operating.settings import REQUESTS_PER_MINUTE, Settings
from worldwright.access.caller import Caller
from worldwright.errors import TooManyError


class Quotas:
    """Counted in each process, by person, so that a second token does not double them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._open: Counter[str | None] = Counter()

    def count(self, caller: Caller, things: str = "requests") -> None:
        limit = self._settings.requests_per_minute
        if limit is None and caller.name is not None:
            limit = REQUESTS_PER_MINUTE
        if limit and not self._limiter.hit(rate := RateLimitItemPerMinute(limit), things, caller.name or ""):
            resets_at = self._limiter.get_window_stats(rate, things, caller.name or "").reset_time
            wait_s = max(1, math.ceil(resets_at - time.time()))
            raise TooManyError(f"the limit is {limit:,} {things} a minute; try again in {wait_s} s", wait_s)

    @contextmanager
    def connection(self, caller: Caller, sort: str) -> Iterator[None]:
        """For the event loop's thread alone."""
        in_all, each = self._settings.connections, self._settings.connections_per_person
        if caller.name is not None and self._open[caller.name] >= each:
            raise TooManyError(f"{caller.name} has {each:,} requests and WebSockets open, which is the limit")
        if self._open.total() >= in_all:
            raise TooManyError(f"the server has {in_all:,} requests and WebSockets open, which is its limit")
        self._open[caller.name] += 1
        try:
            with CONNECTIONS.labels(sort).track_inprogress():
                yield
        finally:
            self._open[caller.name] -= 1
