"""Trigonometry in degrees, from nothing but the arithmetic that IEEE 754 makes the same on every machine.

Each C library rounds its sine in its own way, and one such last bit can turn a choice in the generator.
These take floats or numpy arrays alike, so they choose by multiplying with truth values.
"""

import math
from typing import Any, TypeVar

Real = TypeVar("Real", bound=Any)

_RADIANS = math.pi / 180
_S1, _S2, _S3, _S4, _S5, _S6, _S7 = ((-1) ** n / math.factorial(2 * n + 1) for n in range(1, 8))
_C1, _C2, _C3, _C4, _C5, _C6, _C7, _C8 = ((-1) ** n / math.factorial(2 * n) for n in range(1, 9))
_ARCTAN = tuple((-1) ** n / (2 * n + 1) / _RADIANS for n in reversed(range(16)))
_TAN_22_5 = math.sqrt(2) - 1


def sin_cos(degrees: Real) -> tuple[Real, Real]:
    """Exact at right angles."""
    quarters = (degrees + 45) // 90
    x = (degrees - 90 * quarters) * _RADIANS
    xx = x * x
    sin = x + x * xx * (_S1 + xx * (_S2 + xx * (_S3 + xx * (_S4 + xx * (_S5 + xx * (_S6 + xx * _S7))))))
    cos = 1 + xx * (_C1 + xx * (_C2 + xx * (_C3 + xx * (_C4 + xx * (_C5 + xx * (_C6 + xx * (_C7 + xx * _C8)))))))
    odd, sign = quarters % 2, 1 - quarters % 4 // 2 * 2
    return sign * (sin * (1 - odd) + cos * odd), sign * (cos * (1 - odd) - sin * odd)


def bearing(east: Real, north: Real) -> Real:
    """Of a vector, clockwise from north, from -180 to 180; 0 for one of no length."""
    wide, tall = abs(east), abs(north)
    is_wide, is_tall = wide > tall, wide <= tall
    slope = (tall * is_wide + wide * is_tall) / (wide * is_wide + tall * is_tall + (wide + tall == 0))
    past_half = slope > _TAN_22_5
    x = (slope - past_half) / (1 + slope * past_half)
    series, xx = _ARCTAN[0], x * x
    for term in _ARCTAN[1:]:
        series = series * xx + term
    angle = 45 * past_half + x * series
    angle = 90 * is_wide + angle * (1 - 2 * is_wide)
    angle = 180 * (north < 0) + angle * (1 - 2 * (north < 0))
    turned: Real = angle * (1 - 2 * (east < 0))
    return turned
