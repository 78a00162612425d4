"""What the mesher makes: coloured triangles, models made of them, and nodes that place models.

All of it is in the world's own axes (x east, y north, z up). Only the glTF writer turns it to Y up.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from planner.noise import Floats, Mask
from world_record.geometry import Box

Vector = tuple[float, float, float]
Bytes = NDArray[np.uint8]
Finish = Literal["ground", "decal", "solid", "glow", "water"]
LEAST_AREA_M2 = 1e-7


@dataclass(frozen=True)
class Faces:
    corners: Floats
    """[face, corner, axis], counter-clockwise from the side that shows."""
    colors: Bytes
    """[face, corner, channel], in sRGB with alpha."""
    picture: Callable[[], Bytes] | None = None
    """For faces whose colours vary freely: paints them from above, over the whole block, rows south to north."""

    @classmethod
    def colored(cls, corners: Floats, colors: ArrayLike) -> Self:
        """Opaque, in one colour or in one for each face."""
        rgba = np.full((len(corners), 3, 4), 255, np.uint8)
        rgba[..., :3] = np.clip(np.reshape(colors, (-1, 1, 3)), 0, 255)
        return cls(corners, rgba)

    @classmethod
    def joined(cls, parts: Iterable["Faces"]) -> Self:
        every: list[Faces] = [cls.colored(np.empty((0, 3, 3)), (0, 0, 0)), *parts]
        picture = next((part.picture for part in every if part.picture is not None), None)
        corners, colors = zip(*((part.corners, part.colors) for part in every), strict=True)
        return cls(np.concatenate(corners), np.concatenate(colors), picture)

    def __len__(self) -> int:
        return len(self.corners)

    def where(self, chosen: Mask) -> "Faces":
        return Faces(self.corners[chosen], self.colors[chosen], self.picture)

    def moved(self, offset: Vector) -> "Faces":
        return replace(self, corners=self.corners + offset)

    def without_slivers(self) -> "Faces":
        shows = np.square(normals_of(self.corners)) @ np.ones(3) > (2 * LEAST_AREA_M2) ** 2
        return self if shows.all() else self.where(shows)

    def cropped(self, box: Box) -> "Faces":
        rows = np.concatenate([self.corners, self.colors], axis=2)
        for axis, edge, side in ((0, box.x0, 1), (1, box.y0, 1), (0, box.x1, -1), (1, box.y1, -1)):
            rows = clipped(rows, side * (rows[..., axis] - edge))
        return Faces(rows[..., :3], np.rint(rows[..., 3:]).astype(np.uint8), self.picture)


def normals_of(corners: Floats) -> Floats:
    """As long as twice each triangle's area."""
    (ax, ay, az), (bx, by, bz) = (corners[:, 1] - corners[:, 0]).T, (corners[:, 2] - corners[:, 0]).T
    return np.column_stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def clipped(triangles: Floats, values: Floats) -> Floats:
    """The parts of the triangles where a value, given at their corners, is above 0, with every channel interpolated."""
    inside = values > 0
    if inside.all():
        return triangles.copy()
    count = inside.sum(axis=1)
    cut = np.flatnonzero((count == 1) | (count == 2))
    is_tip = count[cut] == 1
    # The corner that is alone on its side comes first.
    order = ((inside[cut] == is_tip[:, None]).argmax(axis=1)[:, None] + np.arange(3)) % 3
    (lone, second, third), levels = triangles[cut[:, None], order].swapaxes(0, 1), values[cut[:, None], order].T
    near, far = (
        lone + (other - lone) * (levels[0] / (levels[0] - level))[:, None]
        for other, level in ((second, levels[1]), (third, levels[2]))
    )
    pieces = ((lone, near, far), is_tip), ((near, second, third), ~is_tip), ((near, third, far), ~is_tip)
    return np.concatenate([triangles[count == 3], *(np.stack(piece, axis=1)[kept] for piece, kept in pieces)])


@dataclass(frozen=True)
class Model:
    name: str
    faces: Mapping[Finish, Faces]
    parts: Mapping[str, tuple[Vector, "Model"]] = field(default_factory=dict)
    """What moves, each with its pivot."""
    shared: bool = False
    """Whether the name stands for this geometry everywhere."""

    def __bool__(self) -> bool:
        return bool(self.parts) or any(map(len, self.faces.values()))


@dataclass(frozen=True)
class Node:
    name: str
    model: Model | None
    extras: Mapping[str, Any]
    at: Vector = (0, 0, 0)
    heading: float = 0
    scale: Vector = (1, 1, 1)

    @classmethod
    def layer(cls, name: str, faces: Mapping[Finish, Faces]) -> Self:
        return cls(name, Model(name, faces), {"layer": name})

    def baked(self) -> Faces:
        """All its faces where they stand, moving parts at rest."""
        assert self.model is not None
        parts = (faces.moved(pivot) for pivot, part in self.model.parts.values() for faces in part.faces.values())
        whole = Faces.joined([*self.model.faces.values(), *parts])
        sin, cos = np.sin(np.radians(self.heading)), np.cos(np.radians(self.heading))
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        return Faces((whole.corners * self.scale) @ turn + self.at, whole.colors)
