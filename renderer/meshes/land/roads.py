"""Roads, laid on the ground with their own outlines."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import shapely

from planner.noise import white
from renderer.meshes.colors import mixed
from renderer.meshes.faces import Faces
from renderer.meshes.land.patch import Patch
from renderer.meshes.land.terrain import Terrain
from renderer.palette import Color, color_of, lit, rgb
from world_record.features import WorldObject
from world_record.reach import is_deck

DIRT, COBBLES, VERGE = rgb("#d4b681"), rgb("#b4ac9c"), rgb("#8f9a56")
PAVINGS = frozenset({"stone", "cobblestone", "brick", "granite", "marble", "sandstone"})
VERGE_M = 0.35
STONE_GAP_M = 1.6


@dataclass(frozen=True)
class Roads:
    surfaces: list[tuple[WorldObject, Any]]
    """Each road with the part of the ground where it lies on top, as a local polygon."""
    whole: Any
    decks: Any

    @classmethod
    def of(cls, patch: Patch) -> Self:
        """A paved road covers an unpaved one, and otherwise the later one covers the earlier."""
        decks = shapely.union_all([_outline(patch, item, "flat") for item in patch.scene.things if is_deck(item)])
        surfaces, whole = [], shapely.Polygon()
        for road in sorted(patch.scene.terrain.roads, key=_is_paved)[::-1]:
            if not (outline := _outline(patch, road, "round").difference(decks)).is_empty:
                surfaces.append((road, outline.difference(whole)))
                whole = whole.union(outline)
        return cls(surfaces, whole, decks)

    def faces(self, terrain: Terrain) -> list[tuple[WorldObject, Faces]]:
        return [
            (road, Faces.joined([terrain.decal(shape, _color(road), 1.2), _stones(terrain, road, shape)]))
            for road, shape in self.surfaces
        ]

    def verges(self, terrain: Terrain) -> Faces:
        """A darker edge, in the colour of the road beside it."""
        if not (terrain.patch.is_near and self.surfaces):
            return Faces.joined([])
        edges = self.whole.buffer(VERGE_M, join_style="bevel").difference(self.whole).difference(self.decks)
        faces = terrain.decal(edges, VERGE, 1.2)
        soil = np.rint(terrain.patch.nearest(terrain.colors, faces.corners.mean(axis=1)) / 48) * 48
        return Faces.colored(faces.corners, 0.25 * soil + 0.62 * np.array(DIRT))


def _outline(patch: Patch, line: WorldObject, ends: str) -> Any:
    half_m = max(line.size("width") / 2, 0.1 * patch.pitch_m)
    reach_m = half_m + 4 * patch.pitch_m
    middle = shapely.linestrings(np.array(line.path) - patch.origin)
    middle = shapely.clip_by_rect(middle, -reach_m, -reach_m, patch.side_m + reach_m, patch.side_m + reach_m)
    middle = middle if patch.is_near else middle.simplify(patch.pitch_m / 10)
    return middle.buffer(half_m, quad_segs=4 if patch.is_near else 1, cap_style=ends)


def _is_paved(road: WorldObject) -> bool:
    return str(road.attributes.get("material")).casefold() in PAVINGS


def _color(road: WorldObject) -> Color:
    if road.kind == "road" and not road.attributes.get("color"):
        own = {"none": DIRT, "dirt": DIRT, "cobblestone": COBBLES, "gravel": mixed(DIRT, COBBLES, 0.45)}
        return own.get(str(road.attributes.get("material")).casefold()) or color_of(road)
    return color_of(road)


def _stones(terrain: Terrain, road: WorldObject, shape: Any) -> Faces:
    """Flagstones that stand out from a paved road, and fewer pebbles on any other."""
    patch, is_paved = terrain.patch, _is_paved(road)
    if not patch.is_near or shape.is_empty:
        return Faces.joined([])
    west, south, east, north = np.clip(shape.bounds, 0, patch.side_m) // STONE_GAP_M
    columns, rows = (each.ravel() for each in np.mgrid[int(west) : int(east), int(south) : int(north)])
    chosen = white(1, columns, rows) < (0.4 if is_paved else 0.1)
    east, north, turn, shade = (white(seed, columns[chosen], rows[chosen]) for seed in range(2, 6))
    places = STONE_GAP_M * np.column_stack([columns[chosen] + 0.25 + east / 2, rows[chosen] + 0.25 + north / 2])
    kept = shapely.contains_xy(shape.buffer(-0.4), *places.T) & (patch.nearest(patch.depths_m, places) < -0.2)
    angles = turn[kept, None] * np.pi + (0.6, 2.54, 3.74, 5.68)
    radii_m = (0.3 + 0.15 * east[kept, None, None]) * (1 if is_paved else 0.55)
    corners = places[kept, None] + radii_m * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    heights_m = patch.heights_at(corners.reshape(-1, 2)).reshape(-1, 4, 1) + 0.12
    quads = np.concatenate([corners, heights_m], axis=2)
    colors = np.where(shade[kept, None] < 0.6, lit(_color(road), 0.9), lit(_color(road), 1.07))
    return Faces.colored(quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3), np.repeat(colors, 2, axis=0))
