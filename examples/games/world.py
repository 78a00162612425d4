"""Our own world: a crowd on a walled piece of generated land, under the exact rules that its engine learned from."""

import random
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
from PIL import Image
from scipy import ndimage

from examples.games.grid import Entity, Layers, Line
from logic_engine.recorder import state_document
from logic_engine.state import NO_ACTION, GridMap
from logic_engine.world.grounds import Grounds, make_grounds
from logic_engine.world.recordings import play
from logic_engine.world.schema import DIRECTIONS, Field, Structure
from logic_engine.world.schema import SCHEMA as RULES
from logic_engine.world.slots import RECORD_SCHEMA
from renderer.reference import rasterise
from renderer.stage import Pose, Scenery, Stage
from renderer.stage.sheet import CELL, Sheet
from world_record.features import WorldObject
from world_record.geometry import TILE_M, Box
from worldwright.picturing.ground import SentGround

SIDE, CREATURES = 32, 40
BUILT = {Structure.SOLID: ("stone", 1.5), Structure.DECK: ("wood", 0.1), Structure.GATE: ("iron", 0.2)}
BODIES = {"small": "dog", "medium": "villager", "large": "cow"}
SCHEMA: Line = RECORD_SCHEMA.model_dump(exclude={"inputs"})


def episode(rng: random.Random) -> Iterator[Line]:
    grounds = make_grounds(rng.getrandbits(32))
    x, y = (rng.randrange(grounds.side - SIDE) for _ in "xy")
    layers = grounds.layers.T.reshape(-1, grounds.side, grounds.side)[:, y : y + SIDE, x : x + SIDE].copy()
    layers[1, [0, -1]] = layers[1, :, [0, -1]] = Structure.SOLID
    if (layers == 0).all(axis=0).mean() < 0.3:
        return
    lessons = play(Grounds(GridMap(layers), SIDE), CREATURES, np.random.default_rng(rng.getrandbits(32)))
    for tick, (state, actions, _) in enumerate(islice(lessons, 100)):
        names = state.ids.tolist()
        taken = {name: SCHEMA["actions"][act] for name, act in zip(names, actions, strict=True) if act != NO_ACTION}
        yield state_document(RECORD_SCHEMA, state, names, with_map=not tick) | {"actions": taken}


def picture(layers: Layers, entities: list[Entity]) -> Image.Image:
    """The reference rasteriser's, of what the recording holds."""
    scenery = _scenery(np.array(list(layers.values()), np.int8).tobytes())
    flown = {~thing["id"]: thing["flown"] for thing in entities if thing["kind"] == "missile"}
    creatures = [_creature(thing, flown.get(thing["id"], 0)) for thing in entities if thing["kind"] == "creature"]
    return Image.fromarray(rasterise(Stage(scenery, creatures, 0), Sheet(CELL, 0, 0, SIDE, SIDE))[::-1])


@lru_cache(maxsize=1)
def _scenery(layers: bytes) -> Scenery:
    ground, structure = np.frombuffer(layers, np.int8).reshape(2, SIDE, SIDE)
    corners = ndimage.uniform_filter(np.array([0, -0.8, -3, 1.5])[np.pad(ground, (0, TILE_M + 1 - SIDE))], 2)
    codes = np.zeros(corners.shape, np.uint8)
    depths = np.maximum(-corners - 0.3, 0)
    tile = SentGround(corners, depths, codes, codes, codes == 0)
    things = []
    for y, x in np.argwhere(structure).tolist():
        material, height = BUILT[structure[y, x]]
        attributes = {"material": material, "width": 1, "length": 1, "height": height}
        things.append(WorldObject(id=f"{x},{y}", kind="box", at=(x + 0.5, y + 0.5), attributes=attributes))
    return Scenery(lambda tx, ty: tile, things, Box(0, 0, SIDE, SIDE))


def _creature(thing: Entity, flown: int) -> tuple[WorldObject, Pose]:
    columns = RULES.columns[: Field.SHOT]
    pose = [
        each.values.index(thing[each.name]) if isinstance(each.values, tuple) else thing[each.name] for each in columns
    ]
    kind = "guard" if thing["ranged"] and thing["size"] == "medium" else BODIES[thing["size"]]
    attributes = {"heading": 90 * DIRECTIONS.index(thing["facing"]), "health": thing["health"]}
    at = thing["x"] + 0.5, thing["y"] + 0.5
    return WorldObject(id=str(thing["id"]), kind=kind, at=at, attributes=attributes), [*pose, flown, 0]
