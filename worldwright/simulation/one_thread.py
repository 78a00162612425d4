"""A tick's matrices are small. Split among threads they gain little, and on a busy machine take many times as long."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from logic_engine.world import REFERENCE


@contextmanager
def on_one_thread(engine: str) -> Iterator[None]:
    """Afterwards the language model, or the user's own code, has its threads back."""
    wide = [(pool, count) for pool in _pools(engine) if (count := pool.get_num_threads() or 1) > 1]
    for pool, _ in wide:
        pool.set_num_threads(1)
    try:
        yield
    finally:
        for pool, count in wide:
            pool.set_num_threads(count)


@cache
def _pools(engine: str) -> list[Any]:
    """numpy's, which runs the policy, and torch's. The teachers use neither."""
    if engine == REFERENCE:
        return []
    import torch

    return [*ThreadpoolController().select(user_api="blas").lib_controllers, torch]
