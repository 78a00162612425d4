"""A small studio that uses everything a release stores, and what must be read from it ever after."""

import io
import json

import numpy as np
from PIL import Image

KINDS = """
watermill:
  family: placed
  words: [water mill]
  groups: [building]
  width: 9
  length: 12
  height: 8
  look: {shape: mill, color: saddlebrown}
"""
BOX = (-128, -128, 256, 128)
TILES = [(tx, ty) for tx in (-1, 0, 1) for ty in (-1, 0)] + [(23, 0)]
KEYED_EDIT, KEY = {"op": "create", "kind": "well", "name": "Puits d'Été 井", "at": [-20, 14]}, "the-well"
BRIEFS = [{}, {"climate": "dry", "relief": "mountainous"}, {"climate": "cold", "relief": "coastal", "settled": "dense"}]
GOLDEN_TILES = [(0, 0), (-1, 0), (1, -2), (7, 8), (-300, 41), (78_000, -78_000)]


def furnish(studio):
    """Returns a token that was issued. It opens nothing but this database."""
    studio.add_kinds(KINDS)
    world = studio.create("Vale", seed=7)
    assert world.say("build a bridge over the river", position=(0, 0), author="Ana").status == "applied"
    assert world.say("build a tower called Old Watch here", cursor=(30, 10), conversation="ana").status == "applied"
    world.edit(KEYED_EDIT, idempotency_key=KEY)
    mill, mira = world.edit(
        {"op": "create", "kind": "watermill", "at": [60, -30], "attributes": {"color": "red", "quest": "flour"}},
        {"op": "create", "kind": "guard", "name": "Mira", "at": [10, 10]},
    ).created
    world.edit({"op": "update", "id": mira, "attributes": {"order": {"action": "go_to", "at": [18, 10]}}})
    world.edit({"op": "intend", "kind": "village", "name": "Far End", "at": [3_000, 0], "trade": "farming"})
    world.edit({"op": "raise_ground", "at": [-80, 60], "radius": 30, "rise": 6})
    world.edit({"op": "paint_ground", "at": [-80, 60], "radius": 12, "biome": "snow"})
    world.edit({"op": "save_prefab", "name": "post", "parts": [{"op": "create", "kind": "tent", "at": [2, 0]}]})
    world.edit({"op": "place_prefab", "name": "post", "at": [-50, -50], "heading": 90})
    world.import_heightmap(_slope(), bbox=(160, 40, 224, 104), min_height=20, max_height=30)
    world.edit({"op": "lock", "id": mill})
    world.step(120)
    world.checkpoint("first draft", note="before play")
    _play(world.simulation())
    world.edit({"op": "remove", "id": world.objects(BOX, "tree")[0].id}, author="Bo")
    world.undo(author="Bo")
    world.redo(author="Bo")
    fork = world.fork("Vale, walled")
    fork.edit({"op": "create", "kind": "wall", "path": [[20, 30], [50, 30]]})
    world.merge(fork)
    fork.edit({"op": "update", "id": mill, "name": "Fork Mill"})
    fork.step(20)
    world.keep_weights("look.safetensors", b"\x02\0\0\0\0\0\0\0{}")
    token = studio.access.issue("eve").token
    studio.access.grant("eve", world.id, "editor")
    return token


def _slope():
    Image.fromarray((np.indices((17, 17)).sum(0) * 2_000).astype(np.uint16)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _play(living):
    avatar = living.join("Ana", (5, 5))
    for action in (1, 1, 2, 2, 0, 3):
        living.tick({avatar: action})
    living.leave(avatar)
    living.save()


def contents(world):
    """As plain JSON."""
    listed = {
        "history": world.history(),
        "objects": [each for each in world.objects(BOX) if each.kind not in ("tree", "bush", "flower", "rock")],
        "intents": world.intents(),
        "prefabs": world.prefabs(),
        "checkpoints": world.checkpoints(),
        "reports": world.reports(),
    }
    found = {name: [each.model_dump(mode="json") for each in items] for name, items in listed.items()}
    return found | {
        "moment": [world.version, world.tick],
        "tiles": [world.tile(*tile).digest for tile in TILES],
        "tiles at version 4": [world.tile(*tile, version=4).digest for tile in TILES[:4]],
        "weights": {name: world.read_weights(name).hex() for name in world.weights()},
    }


def golden_recipes():
    return [{"seed": seed, "brief": brief} for seed, brief in zip((3, -(2**62), 1_789), BRIEFS, strict=True)]


def golden_digests(studio, recipe):
    world = studio.create("Golden", **recipe)
    return {json.dumps(tile): world.tile(*tile).digest for tile in GOLDEN_TILES}
