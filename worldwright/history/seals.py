"""Digests of compiled land, kept with checkpoints and archives so that a changed generator is found out."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from world_record.geometry import Cell, cell_of
from worldwright.history.world_at import WorldAt, place_of

if TYPE_CHECKING:
    from worldwright.streaming.land import Land

SEALED_TILES = 12
RECENT_VERSIONS = 200
RECENT_FEATURES = 2_000


def seal(world: WorldAt) -> dict[str, str]:
    """By "tx,ty": of the start's tile, and of those that were edited last."""
    ids = world.chronicle.changed_ids(max(world.version - RECENT_VERSIONS, 1))[-RECENT_FEATURES:]
    world.features.load(ids)
    places = (place_of(feature) for feature in map(world.features.get, reversed(ids)) if feature)
    tiles = list(dict.fromkeys([(0, 0), *(cell_of(place) for place in places if place)]))[:SEALED_TILES]
    return {f"{tx},{ty}": world.services.lands.tile(world.land, (tx, ty)).digest for tx, ty in tiles}


def broken_seal(land: "Land", digests: Mapping[str, str]) -> Cell | None:
    """A tile that no longer comes out as it did."""
    for name, digest in digests.items():
        tx, ty = map(int, name.split(","))
        if land.tile(tx, ty).digest != digest:
            return tx, ty
    return None
