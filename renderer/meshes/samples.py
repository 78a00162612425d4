"""One kind by itself: a model at the origin, or for a line or an area a small piece of land that holds one."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from compiler.sources import Kept, Sources
from planner.choosing import PRIORS
from planner.planner import Planner
from renderer.meshes.blocks import near_nodes
from renderer.meshes.faces import Model, Node
from renderer.meshes.gltf import glb_of
from renderer.meshes.land.patch import Patch
from renderer.meshes.models.choosing import model_of
from renderer.meshes.packed import Colors
from world_record.catalogue import KINDS
from world_record.features import Feature, FeatureType, Intent, WorldObject
from world_record.geometry import TILE_M, Box
from world_record.reach import is_deck
from world_record.recipe import Recipe

MIDDLE_M, WIDEST_M, LONGEST_M = TILE_M / 2, 55, 30


def kind_glb(
    kind: str, attributes: Mapping[str, Any] | None = None, variant: int = 0, colors: Colors = "material"
) -> bytes:
    item = WorldObject(id=f"{kind}-{variant}", kind=kind, at=(MIDDLE_M, MIDDLE_M), attributes=dict(attributes or {}))
    if item.family in ("placed", "creature"):
        model, scale = model_of(item, variant, 0)
        return glb_of([Node(kind, model, {"kind": kind}, scale=scale)], kind, {}, colors)
    return glb_of(_diorama(item), kind, {}, colors, TILE_M)


def _diorama(item: WorldObject) -> Iterator[Node]:
    if item.family == "line":
        half_m = min(item.size("length"), LONGEST_M) / 2
        item = item.model_copy(update={"path": ((MIDDLE_M, MIDDLE_M - half_m), (MIDDLE_M, MIDDLE_M + half_m))})
    else:
        half_m = min(KINDS[item.kind].radius, WIDEST_M)
        height = {"height": item.size("height") * half_m / KINDS[item.kind].radius} if KINDS[item.kind].height else {}
        item = item.model_copy(update={"radius": half_m, "attributes": item.attributes | height})
    shore = ((0, MIDDLE_M + 4 * (item.kind == "dock")), (TILE_M, MIDDLE_M + 4 * (item.kind == "dock")))
    river = WorldObject(id="river", kind="river", at=item.at, path=shore, attributes={"width": 12}, rank=-1)
    recipe = Recipe(seed=0, preset="blank")
    stage = _Stage([river, item] if is_deck(item) else [item])
    patch = Patch.of(Sources(recipe, Planner(recipe, [], PRIORS), stage, stage), (0, 0))
    window, floor_m = Box.around(item.at, half_m + 4), patch.heights_m[0, 0]
    for node in near_nodes(patch, skirt=False):
        x, y, z = node.at
        model = node.model
        if model and not any(node.at):
            model = Model(model.name, {finish: faces.cropped(window) for finish, faces in model.faces.items()})
        extras = {name: value for name, value in node.extras.items() if name in ("layer", "kind")}
        yield replace(node, model=model, extras=extras, at=(x - MIDDLE_M, y - MIDDLE_M, z - floor_m))


@dataclass(frozen=True)
class _Stage:
    """A record of a few objects on blank land, and a memo that keeps nothing."""

    items: list[WorldObject]

    def touching(self, box: Box, types: Collection[FeatureType] | None = None) -> list[Feature]:
        return list(self.items)

    def get(self, feature_id: str) -> Feature | None:
        return next((item for item in self.items if item.id == feature_id), None)

    def children(self, parent_id: str) -> list[Feature]:
        return []

    def objects(
        self, *, kinds: Collection[str] | None = None, named: bool = False, limit: int = 1000
    ) -> list[WorldObject]:
        return self.items

    def intents(self) -> list[Intent]:
        return []

    def remembered(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        return make()
