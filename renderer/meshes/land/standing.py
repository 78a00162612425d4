"""Putting models where their objects stand."""

import math
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from compiler.bars import Bars
from compiler.flora import Plant
from compiler.outlines import oblongs
from compiler.points import Points
from compiler.traits import heading_of, is_building, number
from planner.noise import Floats
from renderer.meshes.faces import Node
from renderer.meshes.land.decks import TREAD_M
from renderer.meshes.land.patch import Patch
from renderer.meshes.models.choosing import model_of, shared_model, size_of
from world_record.catalogue import KINDS
from world_record.features import WorldObject

GROWN_SHAPES = ("crown", "blossom", "stone")
"""Without a heading of their own, these are turned at random."""
FOOTING_M, DEEPEST_FOOTING_M = 0.4, 30


def variant_of(object_id: str) -> int:
    """The CRC-32 of its id. A thing made again, with a `~` suffix, looks the same."""
    return zlib.crc32(object_id.partition("~")[0].encode())


def identity(item: WorldObject | Plant) -> dict[str, Any]:
    fields = {"id": item.id, "kind": item.kind, "name": getattr(item, "name", None), "parent": item.parent}
    return {name: value for name, value in fields.items() if value is not None}


def node_name(item: WorldObject | Plant) -> str:
    return getattr(item, "name", None) or (item.id if item.kind in item.id else f"{item.kind} {item.id}")


def placed_nodes(patch: Patch, items: Sequence[WorldObject]) -> list[Node]:
    """For placed objects and creatures."""
    if not items:
        return []
    places = np.array([item.at for item in items]) - patch.origin
    sizes_m = np.array([size_of(item) for item in items])
    corners = shapely.get_coordinates(oblongs(places, np.array([heading_of(item) for item in items]), *sizes_m.T[:2]))
    lowest_m = patch.heights_at(corners).reshape(-1, 5).min(axis=1)
    rows = zip(
        items, places.tolist(), _floors_m(patch, items, places, lowest_m).tolist(), lowest_m.tolist(), strict=True
    )
    nodes = []
    for item, (x, y), floor_m, low_m in rows:
        variant, elevation_m = variant_of(item.id), number(item, "elevation", 0, 0, math.inf)
        footing_m = 0 if elevation_m else round(min(max(floor_m - low_m, 0) + FOOTING_M, DEEPEST_FOOTING_M), 1)
        variant = variant_of(item.parent) if item.parent and item.kind == "tower" else variant  # a wall's are alike
        model, scale = model_of(item, variant, footing_m, fine=patch.is_near)
        heading = number(item, "heading", _turn(variant) if KINDS[item.kind].look.shape in GROWN_SHAPES else 0, 0, 360)
        nodes.append(Node(node_name(item), model, identity(item), (x, y, floor_m + elevation_m), heading, scale))
    return nodes


def plant_nodes(patch: Patch, plants: Sequence[Plant]) -> list[Node]:
    """What `placed_nodes` would make of them, at a fraction of the cost."""
    places = np.array([plant.at for plant in plants]).reshape(-1, 2) - patch.origin
    nodes = []
    for plant, (x, y), z in zip(plants, places.tolist(), patch.heights_at(places).tolist(), strict=True):
        variant, size = variant_of(plant.id), (plant.width, plant.width, plant.height)
        model, scale = shared_model(KINDS[plant.kind], size, plant.color, None, plant.species, variant)
        nodes.append(Node(node_name(plant), model, identity(plant), (x, y, z), _turn(variant), scale))
    return nodes


def _turn(variant: int) -> int:
    return variant // 8 % 360


def _floors_m(patch: Patch, items: Sequence[WorldObject], places: Floats, lowest_m: Floats) -> Floats:
    """A boat floats, a small thing stands on any deck that is there, and a prop settles into a slope."""
    floors_m, shapes = patch.heights_at(places), np.array([KINDS[item.kind].look.shape for item in items])
    is_small = np.array([not is_building(item) for item in items])
    settles = is_small & ~np.isin(shapes, [*GROWN_SHAPES, "gate", "ruin", "person", "beast"])
    floors_m -= settles * np.clip(floors_m - lowest_m, 0, [0.3 * item.size("height") for item in items])
    points = Points.of(places + patch.origin)
    if (boats := shapes == "boat").any():
        floors_m[boats] = np.maximum(floors_m, patch.scene.terrain.sample(points).level_m)[boats]
    decks = Bars.joined(deck.bars for deck in patch.scene.terrain.decks).near(points)
    on_deck = (is_small & ~boats)[decks.points]
    floors_m[decks.points[on_deck]] = decks.z_m[on_deck] + TREAD_M
    return floors_m
