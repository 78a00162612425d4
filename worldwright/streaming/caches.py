"""The one store of compiled land that all the worlds of a process share."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import cast

from cachetools import LRUCache

from compiler.sources import Kept, Weighed
from planner.choosing import PRIORS, Decider

DEFAULT_BUDGET_BYTES = 128 * 2**20
ENTRY_BYTES = 400
"""What a key and the cache's own bookkeeping weigh."""


class LandCaches:
    """Keys are digests of inputs, so nothing is ever invalidated: what is no longer asked for ages out."""

    def __init__(
        self,
        budget_bytes: int = DEFAULT_BUDGET_BYTES,
        deciders: Callable[[str], Decider] = lambda name: PRIORS,
        height_block: Callable[[str], str | None] = lambda key: None,
    ) -> None:
        self.deciders, self.height_block = deciders, height_block
        self.hits = self.misses = 0
        self._kept: LRUCache[Hashable, Weighed] = LRUCache(budget_bytes, getsizeof=_weight)
        self._under_way: dict[Hashable, Future[Weighed]] = {}
        self._lock = threading.Lock()

    @property
    def used_bytes(self) -> int:
        return int(self._kept.currsize)

    def holds(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._kept

    def release(self, key: Hashable) -> None:
        with self._lock:
            self._kept.pop(key, None)

    def remembered(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """Threads that ask for one key at the same time share one call of `make`."""
        with self._lock:
            if key in self._kept:
                self.hits += 1
                return cast(Kept, self._kept[key])
            self.misses += 1
            theirs = self._under_way.get(key)
            mine = self._under_way.setdefault(key, Future())
        if theirs:
            return cast(Kept, theirs.result())
        try:
            value = make()
        except BaseException as error:
            with self._lock:
                del self._under_way[key]
            mine.set_exception(error)
            raise
        with self._lock:
            del self._under_way[key]
            if _weight(value) <= self._kept.maxsize:
                self._kept[key] = value
        mine.set_result(value)
        return value


def _weight(value: Weighed) -> int:
    return value.nbytes + ENTRY_BYTES
