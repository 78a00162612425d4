"""The one way in which inner loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: Any) -> Function:
    """Cached beside the source, else in the user's cache folder; where neither can be written, compiled each run."""
    try:
        return cast(Function, njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:
        return cast(Function, njit(nogil=True, **options)(function))


def kernel_with(**options: Any) -> Callable[[Function], Function]:
    """`kernel` with further options of numba's."""
    return lambda function: kernel(function, **options)
