"""Seamless textures, made from hashes. Each repeats every 8 m and is kept at every zoom, averaged as a mipmap is."""

from functools import cache

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from planner.noise import Floats, white
from renderer.frame import SUN
from renderer.stage.sheet import CELL, ZOOMS, Sheet
from renderer.stage.terrain import Singles

GRASS, GRIT, STONES, CLUMPS, FOLIAGE, WAVE, SWELL = range(7)
PERIOD_M = 8
SIDE = PERIOD_M * ZOOMS[-1]


def textures_on(sheet: Sheet) -> Singles:
    """[rows, columns, textures], each about -1 to 1."""
    mipmap = _mipmap(sheet.zoom)
    rows, columns = (
        (CELL * start + np.arange(CELL * count)) % len(mipmap)
        for start, count in ((sheet.south, sheet.rows), (sheet.west, sheet.columns))
    )
    return mipmap[rows][:, columns]


@cache
def _mipmap(zoom: int) -> Singles:
    side = PERIOD_M * zoom
    return np.asarray(_finest().reshape(side, SIDE // side, side, SIDE // side, -1).mean(axis=(1, 3)), np.float32)


@cache
def _finest() -> Floats:
    tufts = _lit(np.maximum(_speckle(1, 3.5) - 0.5, 0))
    grass = 0.42 * _speckle(2, (2.2, 0.8)) + 0.2 * _speckle(3, 5) + 0.38 * tufts
    pebbles = np.maximum(_speckle(5, 2) - 1.3, 0)
    grit = 0.35 * _speckle(6, 0.9) + 0.22 * _speckle(7, 5) + 0.4 * _lit(pebbles) + 0.8 * pebbles
    nearest, second, tone = _cells(8, 13)
    face = np.clip((second - nearest) / 0.22, 0, 1)
    stones = (
        1.5 * (face - face.mean())
        + 0.9 * (tone - 0.5) * face
        + 0.25 * _lit(ndimage.gaussian_filter(face, 1.5, mode="wrap"))
    )
    large, small = (
        ndimage.gaussian_filter(1 - _cells(seed, count)[0] ** 2, 1, mode="wrap") for seed, count in ((9, 5), (10, 19))
    )
    clumps = 0.5 * _even(large) + 0.2 * _even(small)
    foliage = 0.55 * _lit(large) + 0.35 * _even(large) + 0.3 * _lit(small) + 0.15 * _even(small)
    wave, swell = (0.6 * _speckle(seed, (3, 11)) + 0.35 * _speckle(seed + 1, (9, 20)) for seed in (11, 13))
    return np.dstack([grass, grit, stones, np.clip(clumps, -1, 1), foliage, wave, swell])


def _even(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / values.std())


def _speckle(seed: int, blur: float | tuple[float, float]) -> Floats:
    rows, columns = np.indices((SIDE, SIDE)).reshape(2, -1)
    return _even(ndimage.gaussian_filter(white(seed, columns, rows).reshape(SIDE, SIDE), blur, mode="wrap"))


def _lit(heights: Floats) -> Floats:
    east, north = (np.roll(heights, 1, axis) - np.roll(heights, -1, axis) for axis in (1, 0))
    return _even(SUN[0] * east + SUN[1] * north)


def _cells(seed: int, count: int) -> tuple[Floats, Floats, Floats]:
    """Among jittered points, count to a side: how far the nearest two are, and a number that the nearest one drew."""
    rows, columns = np.indices((count, count)).reshape(2, -1)
    points = np.column_stack([rows + 0.8 * white(seed, columns, rows), columns + 0.8 * white(seed + 99, columns, rows)])
    gaps, owners = KDTree(points, boxsize=count).query(np.indices((SIDE, SIDE)).reshape(2, -1).T * count / SIDE, k=2)
    tone = white(seed + 199, columns, rows)[owners[:, 0]]
    return gaps[:, 0].reshape(SIDE, SIDE), gaps[:, 1].reshape(SIDE, SIDE), tone.reshape(SIDE, SIDE)
