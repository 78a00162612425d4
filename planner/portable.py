"""What the generator uses in place of numpy's and scipy's functions whose last bit depends on the machine.

Those call the C library, pick vector code by processor, or fuse a multiplication with an addition. These only add,
multiply, divide and take square roots. `world_record.angles` has the trigonometry.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_EXPONENT_BITS = 12


def hypot(east: Any, north: Any) -> Floats:
    length: Floats = np.sqrt(east * east + north * north)
    return length


def power(base: Any, exponent: float) -> Floats:
    """The exponent counts to the nearest 4,096th. Each of its binary places costs a square root."""
    whole, rest = divmod(round(abs(exponent) * (1 << _EXPONENT_BITS)), 1 << _EXPONENT_BITS)
    result = base if whole else np.ones_like(base, float)
    for _ in range(whole - 1):
        result = result * base
    while rest:
        base = np.sqrt(base)
        is_set, rest = divmod(2 * rest, 1 << _EXPONENT_BITS)
        result = result * base if is_set else result
    raised: Floats = result if exponent >= 0 else 1 / result
    return raised


def interp(wanted: ArrayLike, marks: ArrayLike, values: ArrayLike) -> Floats:
    """Between the values at rising marks, and level beyond the outer ones."""
    marks, values = np.asarray(marks, float), np.asarray(values, float)
    before = np.maximum(marks.searchsorted(wanted, "right") - 1, 0)
    slopes = np.zeros(marks.size)
    gaps = marks[1:] - marks[:-1]
    np.divide(values[1:] - values[:-1], gaps, out=slopes[:-1], where=gaps > 0)
    found: Floats = values[before] + slopes[before] * np.maximum(wanted - marks[before], 0)
    return found


def blurred(values: Floats, reach: int) -> Floats:
    """By a bell of binomial weights along the first axis, which leaves it shorter by `reach` at each end."""
    count = len(values) - 2 * reach
    total = np.zeros_like(values[:count])
    for shift in range(2 * reach + 1):
        total += values[shift : shift + count] * (math.comb(2 * reach, shift) / (1 << 2 * reach))
    return total
