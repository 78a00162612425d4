"""Bridges and docks, at the heights at which the compiler lets people walk on them."""

import math

import numpy as np

from compiler.bars import SQUARE, X0, X1, Y0, Y1, Z0, Z1, subdivided
from planner.noise import Floats
from renderer.meshes.builder import Builder
from renderer.meshes.colors import PALE_WOOD, STONE, TIMBER, WOOD, mixed
from renderer.meshes.faces import Model
from renderer.meshes.land.lines import METALS, Leg, bar, legs_of, material_of
from renderer.meshes.land.patch import Patch
from renderer.palette import MATERIALS, Color, color_of, lit
from world_record.features import WorldObject
from world_record.geometry import TILE_M, path_length

TREAD_M = 0.08
"""How far the planks lie above the deck's height, which keeps them clear of the ramps at its ends."""
PLANK_M, ARCH_M, RAIL_M = 0.6, 9.0, 1.1
TIMBERS = frozenset({"wood", "rope", "thatch", "cloth"})


def is_whole(deck: WorldObject) -> bool:
    """Whether one tile draws all of it."""
    return path_length(deck.path or ()) <= TILE_M


def deck_model(patch: Patch, deck: WorldObject) -> Model:
    material = material_of(deck)
    is_arched = material in MATERIALS and material not in TIMBERS | METALS
    line, along_m = _middle(patch, deck, (1.0 if is_arched else 2.5) if patch.is_near else 3.0 * patch.level)
    middles = (line[:-1, :2] + line[1:, :2]) / 2
    mine = np.arange(len(middles)) if is_whole(deck) else np.flatnonzero(patch.owns(middles))
    beds_m = patch.heights_at(middles[mine]) - 1.5
    b, width_m = Builder(fine=patch.is_near), max(deck.size("width"), 1.6)
    is_plain = deck.kind in ("bridge", "dock") and not deck.attributes.get("color")
    color = ({"wood": mixed(WOOD, PALE_WOOD, 0.55), "stone": STONE}.get(material) if is_plain else None) or color_of(
        deck
    )
    frame = mixed(TIMBER, WOOD, 0.4) if is_plain and material == "wood" else lit(color, 0.75)
    for leg, bed_m in zip(legs_of(line, mine.tolist()), beds_m.tolist(), strict=True):
        if is_arched:
            shares = along_m[leg.number : leg.number + 2] / along_m[-1]
            arches = max(1, round(along_m[-1] / ARCH_M)) | 1
            _masonry(b, leg, width_m, color, bed_m, (arches * shares).tolist(), deck.kind != "dock")
        else:
            _planks(b, leg, width_m, color, frame)
            _piles(b, leg, width_m, frame, bed_m, deck.kind != "dock")
    return b.model(deck.kind)


def _middle(patch: Patch, deck: WorldObject, step_m: float) -> tuple[Floats, Floats]:
    """Local points along the deck with its height at each, and how far along they lie."""
    bars = patch.scene.sources.deck(deck).bars.table
    bars = bars[bars[:, SQUARE] > 0]
    joints = np.vstack([bars[:, [X0, Y0, Z0]], bars[-1, [X1, Y1, Z1]]])
    path = np.array(deck.path, float)
    path[[0, -1]] = joints[[0, -1], :2]
    places, along_m = subdivided(path.round(3) - patch.origin, step_m)
    joints_m = np.append(0, np.cumsum(np.hypot(*np.diff(joints[:, :2], axis=0).T)))
    return np.column_stack([places, np.interp(along_m, joints_m, joints[:, 2]) + TREAD_M]), along_m


def _planks(b: Builder, leg: Leg, width_m: float, color: Color, frame: Color) -> None:
    count = max(1, round(leg.length_m / PLANK_M)) if b.fine else 1
    for plank in range(count):
        turn = (7 * leg.number + 3 * plank) % 5
        shares = plank / count, (plank + (0.92 if b.fine else 1)) / count
        leg.sweep(b, bar(0, width_m + 0.06 * turn, -0.12, 0), lit(color, (1, 0.92, 1.06)[turn % 3]), shares)
    if b.fine:
        leg.sweep(b, bar(0, width_m - 0.3, -0.42, -0.1), frame)


def _piles(b: Builder, leg: Leg, width_m: float, color: Color, bed_m: float, has_rails: bool) -> None:
    edge_m = width_m / 2 - 0.05
    for share in (0, 1) if leg.is_last else (0,):
        is_pier = leg.number % 2 == 0 or share == 1
        feet = [leg.point(share, side * edge_m) for side in (-1, 1)]
        for x, y, z in feet:
            if is_pier:
                top_m = z + (RAIL_M + 0.2 if has_rails else 0.55)
                b.beam((x, y, min(bed_m - 1, z - 1)), (x, y, top_m), 0.34, color, sides=6 if b.fine else 3)
            elif has_rails and b.fine:
                b.box((x, y, z - 0.4), (0.16, 0.16, RAIL_M + 0.4), color)
        drop_m = min(feet[0][2] - bed_m - 1.5, 3)
        for side in (-1, 1) if is_pier and b.fine and drop_m > 1.2 else ():
            b.beam(leg.point(share, side * edge_m, -0.4), leg.point(share, -side * edge_m, -drop_m), 0.17, color)
    for side in (-1, 1) if has_rails else ():
        for up_m in (RAIL_M, RAIL_M / 2) if b.fine else (RAIL_M,):
            ends = leg.point(0, side * edge_m, up_m), leg.point(1, side * edge_m, up_m)
            b.beam(*ends, 0.16 if up_m == RAIL_M else 0.1, lit(color, 1.25), ends="none")


def _masonry(
    b: Builder, leg: Leg, width_m: float, color: Color, bed_m: float, arches: list[float], has_parapets: bool
) -> None:
    """`arches` says how many arches lie behind each end of the leg."""
    rings = []
    for share, behind in enumerate(arches):
        outward = min(abs(2 * (behind % 1) - 1) / 0.86, 1)
        rings.append(
            [
                leg.point(share, *corner)
                for corner in bar(0, width_m, -0.35 - 1.9 * (1 - math.sqrt(1 - outward**2)), -0.02)
            ]
        )
    b.loft(rings, lit(color, 1 - 0.05 * (leg.number % 2)), ends="both" if leg.is_open else "none")
    b.polygon(
        [leg.point(share, side * width_m / 2) for share, side in ((0, -1), (0, 1), (1, 1), (1, -1))],
        lit(color, 0.94 + 0.04 * (leg.number % 2)),
    )
    if is_pier := int(arches[0] + 1e-9) != int(arches[1] + 1e-9) or leg.number == 0:
        leg = leg._replace(is_open=True)
        leg.sweep(b, bar(0, width_m + 0.7, min(bed_m - 1 - leg.start[2], -1), -0.05), lit(color, 0.86))
    for side in (-1, 1) if has_parapets else ():
        thick_m, top_m = (0.62, RAIL_M + 0.1) if is_pier else (0.36, 0.8)
        leg.sweep(b, bar(side * width_m / 2, thick_m, -0.2, top_m), lit(color, 1.08))
