"""Any box of the land as one glTF scene, written tile by tile."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO

import numpy as np

from compiler.contents import MARGIN_M, plant_touches
from compiler.outlines import touching
from compiler.plants import plants_within
from compiler.sources import Sources
from renderer.meshes.blocks import is_drawn_whole, owns, spread_nodes, whole_nodes
from renderer.meshes.faces import Faces, Finish, Model, Node, Vector
from renderer.meshes.gltf import GlbWriter, Json
from renderer.meshes.land.patch import Patch
from renderer.meshes.land.standing import identity, node_name, plant_nodes
from world_record.features import WorldObject
from world_record.geometry import TILE_M, Box, Cell, cell_of

Keep = Callable[[WorldObject], bool]
Progress = Callable[[int, int], None]


def write_glb(
    sources: Sources,
    out: BinaryIO,
    box: Box,
    *,
    creatures: Sequence[WorldObject] = (),
    about: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    keep: Keep | None = None,
) -> None:
    """One node for each object that touches the box. `progress` is told the tiles done and their number.

    `keep` picks among what is drawn whole, for a caller that shares objects out between several boxes.
    """
    reach = box.grown(MARGIN_M)
    (west, south), (east, north) = cell_of(reach[:2]), cell_of(reach[2:])
    residents: defaultdict[Cell, list[WorldObject]] = defaultdict(list)
    for creature in creatures:
        x, y = cell_of(creature.at)
        residents[min(max(x, west), east), min(max(y, south), north)].append(creature)
    with GlbWriter("material", TILE_M) as writer:
        export = _Export(writer, box, keep)
        for done, tile in enumerate(reach.cells(), start=1):
            export.add(Patch.of(sources, tile), residents.pop(tile, []))
            if progress:
                progress(done, (east - west + 1) * (north - south + 1))
        export.add_lines_and_areas()
        writer.finish(out, "world", {**(about or {}), "origin": box.centre, "bbox": box})


@dataclass
class _Spread:
    """A line or an area, with the primitives of its stretches so far."""

    item: WorldObject
    height_m: float = 0
    primitives: list[Json] = field(default_factory=list)
    pivot: Vector | None = None


class _Export:
    def __init__(self, writer: GlbWriter, box: Box, keep: Keep | None) -> None:
        self._writer, self._box, self._keep = writer, box, keep
        self._spread: dict[str, _Spread] = {}
        self._strays: set[str] = set()
        """What reaches into the box from outside, and so is added by the first tile to see it."""

    def add(self, patch: Patch, creatures: list[WorldObject]) -> None:
        box, things = self._box, touching(patch.scene.things, self._box)
        east, north = (patch.origin - box.centre).tolist()
        for item in (item for item in things if not is_drawn_whole(item)):
            spread = self._spread.setdefault(item.id, _Spread(item))
            if owns(patch, item):
                spread.height_m = float(patch.heights_at(np.array([item.at]) - patch.origin)[0])
        if patch.box.touches(box.grown(-1e-6)):
            self._add_land(patch, east, north)
        whole = [item for item in things if is_drawn_whole(item) and self._claims(patch, item)] + creatures
        plants = [plant for plant in plants_within(patch.scene, patch.box) if plant_touches(plant, box)]
        nodes = [*whole_nodes(patch, whole), *(plant_nodes(patch, plants) if plants else ())]
        for item, node in zip([*whole, *(plant.as_object() for plant in plants)], nodes, strict=True):
            x, y, z = node.at
            at, model = (x + east, y + north, z), node.model
            if item.path and model:
                at = self._pivot(item, model.faces)
                model = Model(model.name, _moved(model.faces, (east - at[0], north - at[1], -at[2])))
            if self._keep is None or self._keep(item):
                self._writer.add(replace(node, at=at, model=model, extras=_properties(item)))

    def add_lines_and_areas(self) -> None:
        """One that has no geometry of its own, such as a village, is an empty node at its place."""
        for spread in self._spread.values():
            x, y = np.subtract(spread.item.at, self._box.centre).tolist()
            at = spread.pivot or (x, y, spread.height_m)
            self._writer.add(Node(node_name(spread.item), None, _properties(spread.item), at), spread.primitives)

    def _add_land(self, patch: Patch, east: float, north: float) -> None:
        window = Box(*(np.array(self._box) - np.tile(patch.origin, 2)))
        is_cut = not (self._box.holds(patch.box[:2]) and self._box.holds(patch.box[2:]))
        for node in spread_nodes(patch, skirt=False):
            assert node.model is not None
            finishes = {key: faces.cropped(window) if is_cut else faces for key, faces in node.model.faces.items()}
            if "layer" in node.extras:
                name = "{} {} {}".format(node.name, *cell_of(patch.box.centre))
                if model := Model(name, finishes):
                    self._writer.add(replace(node, name=name, model=model, at=(east, north, 0)))
            elif (spread := self._spread.get(node.extras["id"])) and any(finishes.values()):
                x, y, z = spread.pivot = spread.pivot or self._pivot(spread.item, finishes)
                spread.primitives.extend(self._writer.primitives(_moved(finishes, (east - x, north - y, -z))))

    def _pivot(self, item: WorldObject, finishes: Mapping[Finish, Faces]) -> Vector:
        """Where an editor puts its handles: the place in the box nearest to the object's, at about its height."""
        x, y = (np.clip(item.at, self._box[:2], self._box[2:]) - self._box.centre).round(2).tolist()
        return x, y, round(float(np.median(Faces.joined(finishes.values()).corners[..., 2])), 2)

    def _claims(self, patch: Patch, item: WorldObject) -> bool:
        if not item.path and self._box.holds(item.at):
            return owns(patch, item)
        is_new = item.id not in self._strays and bool(touching([item], patch.box))
        self._strays.update([item.id] if is_new else [])
        return is_new


def _moved(finishes: Mapping[Finish, Faces], offset: Vector) -> dict[Finish, Faces]:
    return {finish: faces.moved(offset) for finish, faces in finishes.items()}


def _properties(item: WorldObject) -> Json:
    fields = {"at": item.at, "path": item.path, "radius": item.radius, "attributes": item.attributes}
    return identity(item) | {name: value for name, value in fields.items() if value}
