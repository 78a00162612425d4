"""Everything that touches a box, and finding a generated object again from its id."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from compiler import plants, wildlife
from compiler.flora import WIDEST_M, Plant
from compiler.outlines import touching
from compiler.scene import Scene
from compiler.sources import Sources, with_origin
from compiler.traits import WOOD_KINDS
from world_record.catalogue import KINDS
from world_record.features import MEMBER_MARK, WorldObject
from world_record.geometry import WORLD_EDGE_M, Box, Cell, Point, cell_of
from world_record.reach import SETTLEMENT_KINDS

THING_BYTES, PLANT_BYTES = 600, 420
SCATTERED_KINDS = frozenset({"tree", "bush", "flower", "rock"})
OUTLINE_KINDS = frozenset({"river", "lake", "village", "town", "forest", "hill", "mountain", "pit", "dock", "fence"})
"""These are never a settlement's members and never give way, so they are listed without laying anything out."""
MARGIN_M = WIDEST_M / 2
"""How far outside a box a scattered thing can stand and still touch it."""


@dataclass(frozen=True)
class Contents:
    things: list[WorldObject]
    plants: list[Plant]

    def __len__(self) -> int:
        return len(self.things) + len(self.plants)

    @property
    def nbytes(self) -> int:
        return THING_BYTES * (len(self.things) + 1) + PLANT_BYTES * len(self.plants)

    def objects(self, start: int = 0, stop: int | None = None) -> list[WorldObject]:
        stop, skipped = len(self) if stop is None else stop, len(self.things)
        scattered = self.plants[max(start - skipped, 0) : max(stop - skipped, 0)]
        return [*self.things[start:stop], *(plant.as_object() for plant in scattered)]

    def find(self, object_id: str) -> WorldObject | None:
        thing = next((item for item in self.things if item.id == object_id), None)
        return thing or next((plant.as_object() for plant in self.plants if plant.id == object_id), None)


def contents_of(sources: Sources, box: Box, kinds: Collection[str] | None = None) -> Contents:
    """Of any kinds, or only of those given."""
    wanted = frozenset(KINDS if kinds is None else kinds)
    creatures = any(KINDS[kind].family == "creature" for kind in wanted if kind in KINDS)
    planned = wanted if wanted <= OUTLINE_KINDS else None
    scene = Scene.of(sources, box.grown(MARGIN_M), creatures=creatures, planned=planned)
    return sources.memo.remembered(("contents", scene.key, wanted), lambda: _list(scene, box, wanted, creatures))


def contents_of_tile(sources: Sources, tile: Cell) -> Contents:
    return contents_of(sources, Box.of_cell(tile).grown(MARGIN_M))


def find(sources: Sources, object_id: str, listing: Callable[[Cell], Contents]) -> WorldObject | None:
    """A stored object as it is; a generated one with its `origin` set; None for one that was removed or gave way.

    `listing` is `contents_of_tile`, remembered: a conversation may look up hundreds of one tile's trees.
    """
    if stored := sources.features.get(object_id):
        return stored if isinstance(stored, WorldObject) else None
    planned = sources.planner.find(object_id) if MEMBER_MARK not in object_id else None
    if planned and planned.family in ("line", "area"):
        return with_origin(planned)
    place = planned.at if planned else _whereabouts(sources, object_id, listing)
    if place is None or max(map(abs, place)) > 2 * WORLD_EDGE_M:
        return None
    found = listing(cell_of(place)).find(object_id)
    return with_origin(found) if found else None


def _list(scene: Scene, box: Box, kinds: frozenset[str], creatures: bool) -> Contents:
    things = scene.outline if kinds <= OUTLINE_KINDS else scene.things
    things = [*things, *(wildlife.wildlife(scene, scene.box) if creatures else ())]
    scattered = plants.plants_within(scene, scene.box) if kinds & SCATTERED_KINDS else []
    return Contents(
        touching([item for item in things if item.kind in kinds], box),
        [plant for plant in scattered if plant.kind in kinds and plant_touches(plant, box)],
    )


def plant_touches(plant: Plant, box: Box) -> bool:
    x, y = plant.at
    return (
        box.holds(plant.at)
        or max(box.x0 - x, 0, x - box.x1) ** 2 + max(box.y0 - y, 0, y - box.y1) ** 2 <= (plant.width / 2) ** 2
    )


def _whereabouts(sources: Sources, object_id: str, listing: Callable[[Cell], Contents]) -> Point | None:
    area_id, is_member, _ = object_id.partition(MEMBER_MARK)
    if not is_member:
        return plants.whereabouts(object_id, None) or wildlife.whereabouts(object_id)
    area = find(sources, area_id, listing)
    if area and area.kind in SETTLEMENT_KINDS and (member := sources.layout(area).members.get(object_id)):
        return member.path[0] if member.path else member.at
    return plants.whereabouts(object_id, area) if area and area.kind in WOOD_KINDS else None
