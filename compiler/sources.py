"""What the compiler reads: one world's plans and stored features, and the measurements that it keeps from them."""

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from compiler.earthworks import Deck
from compiler.imported_ground import ImportedGround
from compiler.landforms import Landform
from compiler.levels import measure_deck, measure_water
from compiler.relief import Relief
from compiler.settlements.layout import Layout, lay_out
from compiler.terrain import Terrain
from compiler.waters import Water
from planner.planner import Planner
from world_record.edits import ImportGround
from world_record.errors import StorageError
from world_record.features import Feature, FeatureSource, Stroke, WorldObject, in_rank_order
from world_record.geometry import REGION_M, Box
from world_record.height_grid import unpack_block
from world_record.reach import (
    BLEND_M,
    SETTLEMENT_KINDS,
    bounds,
    is_deck,
    is_landform,
    is_road,
    is_water,
    origin_of,
    outline_boxes,
    stands_as_generated,
    supports,
)
from world_record.recipe import Recipe


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


Kept = TypeVar("Kept", bound=Weighed)


class Memo(Protocol):
    def remembered(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """What `make` returns, which may be kept from an earlier call with the same key."""


@dataclass(frozen=True)
class Sources:
    recipe: Recipe
    planner: Planner
    features: FeatureSource
    memo: Memo
    height_block: Callable[[str], str | None] = lambda key: None
    """Gives a packed block of an imported heightmap."""
    _supports: dict[str, list[Feature]] = field(default_factory=dict)

    def planned(self, boxes: Iterable[Box], kinds: Collection[str] | None = None) -> list[WorldObject]:
        """The planned objects that touch any of the boxes, as the plans have them, and ready to be pinned."""
        found = {item.id: item for box in boxes for item in self.planner.objects(box, kinds)}
        return [with_origin(item) for item in found.values()]

    def supports(self, item: WorldObject) -> list[Feature]:
        """What is planned or laid out rests on the plans alone, and goes on doing so when it is pinned."""
        if stands_as_generated(item):
            return []
        if item.id not in self._supports:
            self._supports[item.id] = supports(item, self.features)
        return self._supports[item.id]

    def water(self, item: WorldObject) -> Water:
        return self._measured(item, lambda: measure_water(item, lambda: self._beneath(item)))

    def deck(self, item: WorldObject) -> Deck:
        return self._measured(item, lambda: measure_deck(item, lambda: self._beneath(item)))

    def layout(self, settlement: WorldObject) -> Layout:
        return self._measured(settlement, lambda: lay_out(settlement, self._beneath(settlement)))

    def landforms(self, features: Iterable[Feature]) -> list[Landform]:
        found = {item.id: item for item in features if isinstance(item, WorldObject | Stroke) and is_landform(item)}
        return [raised for item in in_rank_order(found.values()) if (raised := self._above_the_plan(item))]

    def footing(self, item: WorldObject) -> bytes:
        """A digest of all that the object's levels or layout are made from."""
        return fingerprint([item, *self.supports(item)], self.planner.key(origin_of(item)))

    def measure_key(self, item: WorldObject) -> Hashable:
        return "measured", self.footing(item)

    def _measured(self, item: WorldObject, make: Callable[[], Kept]) -> Kept:
        return self.memo.remembered(self.measure_key(item), make)

    def _unpacked_block(self, key: str) -> NDArray[np.uint16]:
        def unpack() -> NDArray[np.uint16]:
            if (packed := self.height_block(key)) is None:
                raise StorageError(f"the database has lost the imported heightmap {key}")
            return unpack_block(packed)

        return self.memo.remembered(("heights", key), unpack)

    def _beneath(self, item: WorldObject) -> Terrain:
        stored = self.supports(item)
        box = bounds(item).grown(BLEND_M)
        if item.path and max(box.x1 - box.x0, box.y1 - box.y0) > 2 * REGION_M:
            # Rivers are known without planning every region that a long line passes through.
            planned = self.planned(outline_boxes(item, BLEND_M), ["river"])
        else:
            planned = self.planned([box], ["river", "lake", "road"] if is_deck(item) else ["river", "lake"])
        things = {thing.id: thing for thing in (*planned, *stored) if isinstance(thing, WorldObject)}
        others = in_rank_order(thing for thing in things.values() if thing.id != item.id)
        return Terrain(
            Relief(self.planner, bounds(item) if item.kind in SETTLEMENT_KINDS else None),
            box,
            landforms=self.landforms(stored),
            roads=[road for road in others if is_road(road)],
            waters=[self.water(water) for water in others if is_water(water)],
        )

    def _above_the_plan(self, landform: WorldObject | Stroke) -> Landform | None:
        """A planned mountain is already in the planned heights: only what was added to it is raised."""
        if isinstance(landform, Stroke) and isinstance(landform.edit, ImportGround):
            return ImportedGround(landform.edit, self._unpacked_block)
        if isinstance(landform, Stroke) or not (landform.attributes.get("natural") and stands_as_generated(landform)):
            return landform
        added_m = landform.size("height") - (self.planner.find(landform.id) or landform).size("height")
        return landform.model_copy(update={"attributes": {"height": added_m}}) if added_m else None


def with_origin(item: WorldObject) -> WorldObject:
    return item if item.origin else item.model_copy(update={"origin": origin_of(item)})


def fingerprint(features: Iterable[Feature], *more: object) -> bytes:
    digest = blake2b(repr(more).encode(), digest_size=16)
    for feature in features:
        digest.update(feature.model_dump_json(exclude={"locked"}).encode())
    return digest.digest()
