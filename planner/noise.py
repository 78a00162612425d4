"""Gradient noise over an integer hash: the same value for a point however it is asked for, at any distance."""

import math

import numpy as np
from numpy.typing import NDArray

from planner.kernels import kernel
from world_record.angles import sin_cos

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_ANGLES = (np.arange(16) + 0.5) * 22.5
_GRADIENTS = np.round(np.column_stack(sin_cos(_ANGLES)[::-1]) * 1.6, 4)
_X_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_Y_STRIDE = np.uint64(0xC2B2AE3D27D4EB4F)
_MIXER = np.uint64(0xD6E8FEB86659FD93)


def noise(seed: int, xs: Floats, ys: Floats, wavelength_m: float, octaves: int = 1, gain: float = 0.5) -> Floats:
    """Smooth values around 0, mostly within ±0.7, for flat arrays of points."""
    values: Floats = _octaves(np.uint64(seed), xs, ys, float(wavelength_m), octaves, gain, False)
    return values


def ridges(seed: int, xs: Floats, ys: Floats, wavelength_m: float, octaves: int) -> Floats:
    """Values from 0 to 1 with sharp crests, rough on the heights and smooth in the hollows."""
    values: Floats = _octaves(np.uint64(seed), xs, ys, float(wavelength_m), octaves, 0.45, True)
    return values


def white(seed: int, columns: NDArray[np.int64], rows: NDArray[np.int64]) -> Floats:
    """An independent value in [0, 1) for each cell of a lattice."""
    bits = np.uint64(seed) + columns.astype(np.uint64) * _X_STRIDE + rows.astype(np.uint64) * _Y_STRIDE
    for _ in range(2):
        bits = (bits ^ (bits >> np.uint64(32))) * _MIXER
    return np.asarray((bits >> np.uint64(11)).astype(np.float64) / 2**53)


def ramp(values: Floats, start: float, end: float) -> Floats:
    """0 at `start` and 1 at `end`, easing in between."""
    share = np.minimum(np.maximum((values - start) / (end - start), 0.0), 1.0)
    return np.asarray(share * share * (3 - 2 * share))


@kernel
def _slope(corner: np.uint64, dx: float, dy: float) -> float:
    index = ((corner ^ (corner >> np.uint64(32))) * _MIXER) >> np.uint64(60)
    return float(_GRADIENTS[index, 0] * dx + _GRADIENTS[index, 1] * dy)


@kernel
def _octaves(
    seed: np.uint64, xs: Floats, ys: Floats, wavelength_m: float, octaves: int, gain: float, ridged: bool
) -> Floats:
    total = np.zeros(xs.size)
    crest = np.ones(xs.size)
    cos, sin, weight, weights = 0.96 / wavelength_m, 0.28 / wavelength_m, 1.0, 0.0
    for _ in range(octaves):
        seed = (seed ^ (seed >> np.uint64(29))) * _MIXER + _X_STRIDE
        shift_u, shift_v = (seed >> np.uint64(54)) / 1024, (seed & np.uint64(1023)) / 1024
        for i in range(xs.size):
            u, v = xs[i] * cos - ys[i] * sin + shift_u, xs[i] * sin + ys[i] * cos + shift_v
            column, row = math.floor(u), math.floor(v)
            u, v = u - column, v - row
            corner = seed + np.uint64(column) * _X_STRIDE + np.uint64(row) * _Y_STRIDE
            ease_u, ease_v = u * u * u * (u * (u * 6 - 15) + 10), v * v * v * (v * (v * 6 - 15) + 10)
            south, north = _slope(corner, u, v), _slope(corner + _Y_STRIDE, u, v - 1)
            south += (_slope(corner + _X_STRIDE, u - 1, v) - south) * ease_u
            north += (_slope(corner + _X_STRIDE + _Y_STRIDE, u - 1, v - 1) - north) * ease_u
            value = south + (north - south) * ease_v
            if ridged:
                value = (1 - abs(value)) ** 2 * crest[i]
                crest[i] = min(1.0, value * 1.5)
            total[i] += value * weight
        weights += weight
        weight *= gain
        # Each octave is turned as well as halved, so that their lattices never line up.
        cos, sin = 2 * (0.8 * cos - 0.6 * sin), 2 * (0.6 * cos + 0.8 * sin)
    return total / weights
