"""The nodes of one tile, or of one far block of tiles."""

from collections.abc import Iterator

import numpy as np

from compiler.flora import Plant
from compiler.outlines import touching
from compiler.plants import plants_within
from renderer.meshes.faces import Faces, Finish, Model, Node
from renderer.meshes.gltf import glb_of
from renderer.meshes.land import scenery
from renderer.meshes.land.crops import sown
from renderer.meshes.land.decks import deck_model, is_whole
from renderer.meshes.land.lines import barrier, marked_area
from renderer.meshes.land.patch import COARSEST_PLANNED, Patch
from renderer.meshes.land.roads import Roads
from renderer.meshes.land.standing import identity, node_name, placed_nodes, plant_nodes
from renderer.meshes.land.terrain import Terrain
from renderer.meshes.models.choosing import SMALLEST_M, size_of
from renderer.meshes.packed import Colors
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import path_length, walk_path
from world_record.reach import is_deck, is_road, is_water

SMALLEST_SHARE = 0.3
"""From afar, what is smaller than this share of the grid's pitch is left out."""


def block_glb(patch: Patch, colors: Colors) -> bytes:
    extras = {"origin": patch.box[:2], "size": patch.side_m, "level": patch.level}
    return glb_of(near_nodes(patch) if patch.is_near else _far_nodes(patch), "land", extras, colors, patch.side_m)


def near_nodes(patch: Patch, *, skirt: bool = True) -> Iterator[Node]:
    yield from spread_nodes(patch, skirt=skirt)
    yield from whole_nodes(patch, [item for item in patch.scene.things if is_drawn_whole(item) and owns(patch, item)])
    yield from plant_nodes(patch, plants_within(patch.scene, patch.box))


def is_drawn_whole(item: WorldObject) -> bool:
    return item.family in ("placed", "creature") or (is_deck(item) and is_whole(item))


def owns(patch: Patch, item: WorldObject) -> bool:
    place = walk_path(item.path, path_length(item.path) / 2)[0] if item.path else item.at
    return patch.box.x0 <= place[0] < patch.box.x1 and patch.box.y0 <= place[1] < patch.box.y1


def whole_nodes(patch: Patch, items: list[WorldObject]) -> list[Node]:
    """In the order of the items."""
    placed = iter(placed_nodes(patch, [item for item in items if not item.path]))
    return [_node(item, deck_model(patch, item)) if item.path else next(placed) for item in items]


def spread_nodes(patch: Patch, *, skirt: bool) -> Iterator[Node]:
    """The land's own layers, and the patch's share of each line and area."""
    terrain, roads = Terrain.of(patch), Roads.of(patch)
    fields = list(sown(terrain, roads.whole))
    farmland = [each for each in fields if each.field is None]
    greenery = [scenery.tufts(terrain)] if patch.is_near else []
    nodes = [
        Node.layer("ground", {"ground": terrain.ground(skirt=skirt)}),
        Node.layer("water", {"water": terrain.water()}),
        Node.layer("foam", {"water": terrain.foam()}),
        Node.layer("decals", {"decal": Faces.joined([roads.verges(terrain), *(each.bed for each in farmland)])}),
        Node.layer("scenery", {"solid": Faces.joined([*greenery, *(each.rows for each in farmland)])}),
        *(_node(road, Model(road.kind, {"decal": faces})) for road, faces in roads.faces(terrain)),
        *(_node(field, Model("field", {"decal": bed, "solid": rows})) for field, bed, rows in fields if field),
    ]
    for item in touching([item for item in patch.scene.things if item.family in ("line", "area")], patch.box):
        if item.family == "area":
            is_marked = patch.is_near and KINDS[item.kind].look.shape not in ("ground", "water")
            nodes += [_node(item, marked_area(patch, item))] if is_marked else []
        elif np.ptp(np.array(item.path), axis=0).max() < SMALLEST_M:
            continue
        elif is_deck(item):
            nodes += [] if is_whole(item) else [_node(item, deck_model(patch, item))]
        elif not (is_road(item) or is_water(item)) and item.size("height") >= SMALLEST_SHARE * patch.pitch_m / 2:
            nodes.append(_node(item, barrier(patch, item)))
    return (node for node in nodes if node.model)


def _far_nodes(patch: Patch) -> Iterator[Node]:
    """All that has one finish is one node."""
    items = [item for item in patch.scene.things if is_drawn_whole(item) and owns(patch, item)]
    items = [item for item in items if item.path or max(size_of(item)) >= SMALLEST_SHARE * patch.pitch_m]
    layers: dict[Finish, list[Faces]] = {"ground": [], "water": [], "decal": [], "solid": []}
    for node in spread_nodes(patch, skirt=True):
        for finish, faces in node.model.faces.items() if node.model else ():
            layers[finish].append(faces)
    planted = [item for item in items if item.kind == "tree"]
    layers["solid"] += [node.baked() for node in whole_nodes(patch, [item for item in items if item.kind != "tree"])]
    trees = [
        Plant(
            item.id, "tree", item.at, *size_of(item)[1:], item.attributes.get("species"), item.attributes.get("color")
        )
        for item in planted
    ]
    if patch.level == 1:
        trees += [plant for plant in plants_within(patch.scene, patch.box) if plant.kind == "tree"]
    elif patch.level <= COARSEST_PLANNED:
        layers["solid"].append(scenery.far_woods(patch))
    layers["solid"].append(scenery.far_trees(patch, trees))
    names = {"decal": "decals", "solid": "scenery"}
    nodes = (Node.layer(names.get(finish, finish), {finish: Faces.joined(parts)}) for finish, parts in layers.items())
    return (node for node in nodes if node.model)


def _node(item: WorldObject, model: Model) -> Node:
    return Node(node_name(item), model, identity(item))
