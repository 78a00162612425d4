"""Laying flat shapes on the ground's triangles, so that they follow every fold and keep their own outline."""

from typing import Any

import numpy as np
import shapely

from planner.kernels import kernel
from planner.noise import Floats


def draped(shape: Any, ground: Floats) -> Floats:
    """The parts of the ground's triangles that lie in a shapely polygon.

    Those come in the order of their southmost corners, which hold x, y and any further channels.
    """
    pieces = shapely.get_parts(shapely.constrained_delaunay_triangles(shape))
    flat = shapely.get_coordinates(pieces).reshape(-1, 4, 2)[:, :3].copy()
    room = 4 * len(ground)
    while (count := _overlaps(flat, ground, out := np.empty((room, 3, ground.shape[2])))) > room:
        room = count
    return out[:count]


@kernel
def _overlaps(flat: Floats, ground: Floats, out: Floats) -> int:
    """Cuts each of the ground's triangles by the three sides of each flat one. It counts on when `out` is full."""
    count, channels = 0, ground.shape[2]
    rings = np.empty((2, 12, channels))
    spans = np.empty((len(ground), 4))
    for face in range(len(ground)):
        for axis in range(2):
            first, second, third = ground[face, 0, axis], ground[face, 1, axis], ground[face, 2, axis]
            spans[face, axis], spans[face, 2 + axis] = min(first, second, third), max(first, second, third)
    souths, tallest = spans[:, 1].copy(), (spans[:, 3] - spans[:, 1]).max()
    for cutter in flat:
        ax, ay, bx, by, cx, cy = cutter[0, 0], cutter[0, 1], cutter[1, 0], cutter[1, 1], cutter[2, 0], cutter[2, 1]
        turn = 1.0 if (bx - ax) * (cy - ay) > (by - ay) * (cx - ax) else -1.0
        west, east, south, north = min(ax, bx, cx), max(ax, bx, cx), min(ay, by, cy), max(ay, by, cy)
        for face in range(np.searchsorted(souths, south - tallest), np.searchsorted(souths, north)):
            if spans[face, 0] >= east or spans[face, 2] <= west or spans[face, 3] <= south:
                continue
            size = 3
            for corner in range(3):
                for k in range(channels):
                    rings[0, corner, k] = ground[face, corner, k]
            for side in range(3):
                x, y, old, new, kept = cutter[side, 0], cutter[side, 1], side % 2, 1 - side % 2, 0
                dx, dy = turn * (cutter[(side + 1) % 3, 0] - x), turn * (cutter[(side + 1) % 3, 1] - y)
                for here in range(size):
                    after = (here + 1) % size
                    inside = dx * (rings[old, here, 1] - y) - dy * (rings[old, here, 0] - x)
                    then = dx * (rings[old, after, 1] - y) - dy * (rings[old, after, 0] - x)
                    for is_crossing in range(2):
                        if (inside * then < 0) if is_crossing else (inside >= 0):
                            share = inside / (inside - then) if is_crossing else 0.0
                            for k in range(channels):
                                rings[new, kept, k] = (1 - share) * rings[old, here, k] + share * rings[old, after, k]
                            kept += 1
                size = kept
            for fan in range(1, size - 1):
                for k in range(channels if count < len(out) else 0):
                    out[count, 0, k], out[count, 1, k] = rings[1, 0, k], rings[1, fan, k]
                    out[count, 2, k] = rings[1, fan + 1, k]
                count += 1
    return count
