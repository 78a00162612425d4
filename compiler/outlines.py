"""Objects as shapely geometry, for asking what overlaps what."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from compiler.blobs import Blob
from compiler.traits import WOOD_KINDS, extent_m, heading_of, radius_of
from planner.noise import Floats, Mask
from planner.portable import hypot
from world_record.angles import sin_cos
from world_record.features import WorldObject
from world_record.geometry import Box
from world_record.reach import is_water

Geometries = NDArray[Any]
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


def oblongs(centres: Floats, headings: Floats, widths_m: Floats | float, lengths_m: Floats | float) -> Geometries:
    sin, cos = sin_cos(headings)
    ahead = np.column_stack([sin * lengths_m, cos * lengths_m])
    right = np.column_stack([cos * widths_m, -sin * widths_m])
    corners = centres[:, None] + _CORNERS[:, :1] * right[:, None] + _CORNERS[:, 1:] * ahead[:, None]
    return np.asarray(shapely.polygons(corners))


def footprints(items: Sequence[WorldObject], longest_m: float = np.inf, shrunk_m: float = 0) -> Geometries:
    """Placed objects as oblongs. One whose diagonal is over `longest_m` has it shrunk to `shrunk_m`."""
    rows = [(*item.at, heading_of(item), *extent_m(item)) for item in items]
    xs, ys, headings, widths_m, lengths_m = np.array(rows).reshape(-1, 5).T
    diagonals_m = hypot(widths_m, lengths_m)
    scale = np.where(diagonals_m > longest_m, shrunk_m / diagonals_m, 1)
    return oblongs(np.column_stack([xs, ys]), headings, widths_m * scale, lengths_m * scale)


class Obstacles:
    """The ground that some objects take. Lines are kept as their middles, since buffering a long one is slow."""

    def __init__(self, items: Sequence[WorldObject]) -> None:
        placed = [item for item in items if item.family in ("placed", "creature")]
        others = [item for item in items if item.family in ("line", "area")]
        self.items = placed + others
        cores = [_core(item) for item in others]
        self._cores = np.array([*footprints(placed), *(core for core, _ in cores)], dtype=object)
        self._halves_m = np.array([0.0] * len(placed) + [half_m for _, half_m in cores])

    def hits(self, shapes: Geometries, clearance_m: float = 0) -> NDArray[np.int64]:
        """Pairs of an index into `items` and one into `shapes`, as two rows, for all that come within the clearance."""
        if not (len(shapes) and self.items):
            return np.empty((2, 0), np.int64)
        return np.asarray(shapely.STRtree(shapes).query(self._cores, "dwithin", self._halves_m + clearance_m))

    def clear(self, shapes: Geometries, clearance_m: float = 0) -> Mask:
        free = np.ones(len(shapes), bool)
        free[self.hits(shapes, clearance_m)[1]] = False
        return free


def touching(items: Sequence[WorldObject], box: Box) -> list[WorldObject]:
    """The objects with any part in the box, in the order given. An area counts as its whole circle."""
    doubtful = [item for item in items if not box.holds(item.path[0] if item.path else item.at)]
    missing = {item.id for item in doubtful}
    missing -= {item.id for item in doubtful if item.family == "area" and _distance_m(item, box) <= radius_of(item)}
    others = Obstacles([item for item in doubtful if item.family != "area"])
    window = shapely.box(*box.grown(1e-6))
    missing -= {others.items[index].id for index in others.hits(np.array([window]))[0]}
    return [item for item in items if item.id not in missing]


def _distance_m(item: WorldObject, box: Box) -> float:
    x, y = item.at
    return float(hypot(max(box.x0 - x, 0, x - box.x1), max(box.y0 - y, 0, y - box.y1)))


def _core(item: WorldObject) -> tuple[Any, float]:
    if item.path:
        return shapely.linestrings(item.path), item.size("width") / 2
    if is_water(item) or item.kind in WOOD_KINDS:
        return shapely.polygons(Blob.of(item).outline()), 0.0
    return shapely.points(item.at), radius_of(item)
