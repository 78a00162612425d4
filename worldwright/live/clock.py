"""A steady beat on a thread of its own."""

import threading
import time
from collections.abc import Callable

from logic_engine.world.schema import TICKS_A_SECOND

BEAT_S = 1 / TICKS_A_SECOND
MOST_BEATS_OWED = 5
"""A short delay is made up for. After a longer one the world would race, so that time is let go."""


class Clock:
    def __init__(self, name: str, beat: Callable[[], None]) -> None:
        self._beat = beat
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Waits for a beat that is under way."""
        self._stopped.set()
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def _run(self) -> None:
        due = time.monotonic() + BEAT_S
        while not self._stopped.wait(due - time.monotonic()):
            self._beat()
            due = max(due + BEAT_S, time.monotonic() - MOST_BEATS_OWED * BEAT_S)
