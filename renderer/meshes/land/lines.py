"""Walls, fences and marked areas, which follow the ground leg by leg."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from compiler.bars import subdivided
from compiler.traits import gateway_m, number, radius_of
from planner.noise import Floats
from renderer.meshes.builder import Builder, around, spaced
from renderer.meshes.colors import IRON, LEAF, STONE, WOOD
from renderer.meshes.faces import Model, Vector
from renderer.meshes.land.patch import Patch
from renderer.meshes.models.houses import MASONRY
from renderer.meshes.models.joinery import stonework
from renderer.meshes.models.plants import foliage
from renderer.palette import Color, color_of, lit
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import heading_to

METALS = frozenset({"metal", "iron", "gold", "silver", "bronze", "copper"})
WALL_LEG_M, FENCE_LEG_M = 4.0, 2.4
BATTLEMENTS_FROM_M = 2.5


class Leg(NamedTuple):
    number: int
    start: Vector
    end: Vector
    asides: tuple[Vector, Vector]
    """At each end, the step to the right that keeps a strip 2 m wide round a bend."""
    is_last: bool
    is_open: bool
    """Whether an end of it may show. Between others it needs no end faces, which would flicker along the joints."""

    def point(self, share: float, right_m: float = 0, up_m: float = 0) -> Vector:
        (x0, y0, z0), (x1, y1, z1), ((dx0, dy0, _), (dx1, dy1, _)) = self.start, self.end, self.asides
        x, y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
        dx, dy = dx0 + (dx1 - dx0) * share, dy0 + (dy1 - dy0) * share
        return x + right_m * dx, y + right_m * dy, z0 + (z1 - z0) * share + up_m

    @property
    def length_m(self) -> float:
        return math.dist(self.start[:2], self.end[:2])

    def sweep(
        self, b: Builder, section: Sequence[tuple[float, float]], color: Color, shares: tuple[float, float] = (0, 1)
    ) -> None:
        """Draws a convex section of (right, up) points along it."""
        ends = "both" if self.is_open or shares != (0, 1) else "none"
        b.loft([[self.point(share, *corner) for corner in section] for share in shares], color, ends=ends)


def bar(middle_m: float, width_m: float, low_m: float, high_m: float) -> list[tuple[float, float]]:
    left_m, right_m = middle_m - width_m / 2, middle_m + width_m / 2
    return [(left_m, low_m), (right_m, low_m), (right_m, high_m), (left_m, high_m)]


def legs_of(line: Floats, chosen: Sequence[int]) -> Iterator[Leg]:
    """`line` holds x, y and z."""
    steps = np.diff(line[:, :2], axis=0)
    rights = steps[:, ::-1] * (1, -1) / np.hypot(*steps.T)[:, None]
    is_closed = len(line) > 3 and (line[0, :2] == line[-1, :2]).all()
    before, after = (
        np.vstack([rights[-1 if is_closed else 0], rights]),
        np.vstack([rights, rights[0 if is_closed else -1]]),
    )
    asides = np.pad((before + after) / np.maximum(1 + (before * after).sum(axis=1), 0.5)[:, None], ((0, 0), (0, 1)))
    for index in chosen:
        start, end, first, second = map(tuple, (*line[index : index + 2].tolist(), *asides[index : index + 2].tolist()))
        yield Leg(index, start, end, (first, second), index == len(steps) - 1, index in (0, len(steps) - 1))


def material_of(item: WorldObject) -> str:
    return str(item.attributes.get("material") or KINDS[item.kind].material).casefold()


def barrier(patch: Patch, item: WorldObject) -> Model:
    """The patch's stretch of a wall, a fence, or any other line that is no road, river or deck."""
    b, material, shape = Builder(fine=patch.is_near), material_of(item), KINDS[item.kind].look.shape
    is_plain = item.kind in ("wall", "fence") and not item.attributes.get("color")
    color = {"stone": STONE, "wood": WOOD, "metal": IRON}.get(material) if is_plain else None
    color, width_m, height_m = color or color_of(item), item.size("width"), item.size("height")
    is_fence = shape == "rails" and material not in MASONRY
    for leg in _legs_on_the_ground(
        patch, item, FENCE_LEG_M if is_fence and patch.is_near else WALL_LEG_M * patch.pitch_m
    ):
        if species := item.attributes.get("species"):
            _hedge(b, leg, width_m, height_m, foliage(species, leg.number, LEAF) if is_plain else color)
        elif not patch.is_near:
            leg.sweep(b, bar(0, width_m, -1, height_m * (0.6 if is_fence else 1)), color)
        elif is_fence:
            _fence(b, leg, height_m, color, material in METALS)
        elif material == "wood" and shape == "rampart":
            _palisade(b, leg, width_m, height_m, color)
        else:
            _wall(b, leg, width_m, height_m, color, shape == "rampart" and height_m >= BATTLEMENTS_FROM_M)
    return b.model(item.kind)


def marked_area(patch: Patch, area: WorldObject) -> Model:
    """A dashed ring, with a peg between the dashes."""
    b, color, radius_m = Builder(), color_of(area), radius_of(area)
    ring = (
        np.array([place[:2] for place in around(2 * max(8, round(1.5 * radius_m)), radius_m)]) + area.at - patch.origin
    )
    dashes = ring.reshape(-1, 2, 2)[patch.owns(ring[::2])].reshape(-1, 2)
    with b.glowing():
        for start, end in np.column_stack([dashes, patch.heights_at(dashes) + 0.2]).reshape(-1, 2, 3).tolist():
            b.beam(tuple(start), tuple(end), 0.2, color)
            b.box((start[0], start[1], start[2] - 0.4), (0.16, 0.16, 1.1), color, 0.4)
    return b.model(area.kind)


def _legs_on_the_ground(patch: Patch, item: WorldObject, longest_m: float) -> Iterator[Leg]:
    """Those whose middles are the patch's, less the openings for gates and, in a generated wall, for roads."""
    places = subdivided(np.round(item.path or (), 3), longest_m)[0] - patch.origin
    mine = np.flatnonzero(patch.owns((places[:-1] + places[1:]) / 2))
    ends = np.union1d(mine, mine + 1)
    line = np.column_stack([places, np.zeros(len(places))])
    line[ends, 2] = patch.heights_at(places[ends]) + number(item, "elevation", 0, 0, math.inf)
    gates = [thing for thing in patch.scene.things if KINDS[thing.kind].look.shape == "gate" and not thing.path]
    gaps = [shapely.Point(gate.at - patch.origin).buffer(gateway_m(gate, item) - 0.3) for gate in gates]
    for road in patch.scene.terrain.roads if item.origin else ():
        gaps.append(shapely.linestrings(np.array(road.path) - patch.origin).buffer(road.size("width") / 2))
    middles = shapely.linestrings(np.stack([places[mine], places[mine + 1]], axis=1))
    opening = shapely.union_all([gap for gap in gaps if shapely.intersects(gap, middles).any()])
    for leg, middle, is_cut in zip(
        legs_of(line, mine.tolist()), middles, shapely.dwithin(opening, middles, 0.3), strict=True
    ):
        if not is_cut:
            yield leg
            continue
        for piece in (piece for piece in shapely.get_parts(middle.difference(opening)) if piece.length > 0.2):
            first, last = (middle.project(shapely.Point(piece.coords[end]), normalized=True) for end in (0, -1))
            yield leg._replace(
                start=leg.point(first), end=leg.point(last), is_last=last < 1 or leg.is_last, is_open=True
            )


def _wall(b: Builder, leg: Leg, width_m: float, height_m: float, color: Color, has_battlements: bool) -> None:
    merlon_m = min(0.22 * height_m, 0.9) if has_battlements else 0.0
    walk_m, coping_m = height_m - merlon_m, min(0.3, 0.15 * height_m)
    leg.sweep(b, bar(0, width_m, -1 - width_m / 2, walk_m - coping_m), lit(color, 1 - 0.04 * (leg.number % 2)))
    leg.sweep(b, bar(0, width_m + 0.2, walk_m - coping_m, walk_m), lit(color, 1.07))
    bays = spaced(1, 1.9 / leg.length_m) if has_battlements else []
    rows = [(side * (width_m / 2 - 0.1), 0.4) for side in (-1, 1)] if width_m > 1.5 else [(0.0, width_m + 0.2)]
    for share in bays:
        for right_m, thick_m in rows:
            shares = 0.5 + share - 0.27 / len(bays), 0.5 + share + 0.27 / len(bays)
            leg.sweep(b, bar(right_m, thick_m, walk_m, height_m), color, shares)
    for flank in (-1, 1) if leg.length_m > 2 else ():
        rise_m = abs(leg.end[2] - leg.start[2]) / 2
        with b.at(leg.point(0.5, flank * width_m / 2), heading_to(leg.start[:2], leg.end[:2]) + 90 * flank):
            stonework(b, leg.length_m, 0.1, max(walk_m - coping_m - rise_m, 0.1), color, 37 * leg.number + flank)


def _palisade(b: Builder, leg: Leg, width_m: float, height_m: float, color: Color) -> None:
    radius_m = min(max(width_m / 2, 0.15), 0.32)
    for index, share in enumerate(spaced(1, 1.8 * radius_m / leg.length_m)):
        top_m = height_m * (1 - 0.04 * ((index + leg.number) % 3))
        stake = [(radius_m, -0.8), (radius_m, top_m - 2 * radius_m), (0, top_m)]
        b.lathe(leg.point(share + 0.5), stake, [lit(color, 1 - 0.1 * (index % 2)), lit(color, 1.3)], 5)


def _fence(b: Builder, leg: Leg, height_m: float, color: Color, is_metal: bool) -> None:
    for share in (0.0, 1.0) if leg.is_last else (0.0,):
        b.box(leg.point(share, 0, -0.4), (0.17, 0.17, height_m + 0.4), lit(color, 0.82), 0.85)
    for rail in (0.15, 0.8) if is_metal else (0.4, 0.8):
        b.beam(leg.point(0, 0, rail * height_m), leg.point(1, 0, rail * height_m), 0.11, color, ends="none")
    for share in spaced(1, 0.35 / leg.length_m) if is_metal else ():
        b.box(leg.point(share + 0.5, 0, -0.1), (0.06, 0.06, height_m), color, 0.5)


def _hedge(b: Builder, leg: Leg, width_m: float, height_m: float, color: Color) -> None:
    half_m, top_m = max(width_m / 2, 0.4), height_m * (1 - 0.05 * (leg.number % 2))
    flank = [(0.85 * half_m, -0.4), (1.1 * half_m, 0.65 * top_m), (0.6 * half_m, top_m)]
    leg._replace(is_open=True).sweep(b, [*flank, *((-right_m, up_m) for right_m, up_m in flank[::-1])], color)
