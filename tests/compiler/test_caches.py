import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from worldwright.streaming.caches import LandCaches


def test_requests_for_one_key_share_one_piece_of_work():
    caches, calls, all_asking = LandCaches(), [], threading.Barrier(4)

    def ask(_):
        all_asking.wait()
        return caches.remembered("tile", lambda: calls.append(1) or np.sort(np.arange(300_000)[::-1]))

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(ask, range(4)))
    assert len(calls) == 1 and all(answer is answers[0] for answer in answers)


def test_the_least_recently_used_goes_when_the_budget_is_spent():
    caches = LandCaches(budget_bytes=25_000)
    for key in ("first", "second", "first", "third", "too large"):
        caches.remembered(key, lambda key=key: np.zeros(99_000 if key == "too large" else 10_000, np.uint8))
    assert [caches.holds(key) for key in ("first", "second", "third", "too large")] == [True, False, True, False]
    assert caches.used_bytes <= 25_000


def test_a_failure_is_not_kept():
    caches = LandCaches()
    with pytest.raises(ZeroDivisionError):
        caches.remembered("tile", lambda: 1 / 0)
    assert caches.remembered("tile", lambda: np.ones(1)) == 1
