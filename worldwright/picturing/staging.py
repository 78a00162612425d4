"""From a world's land and creatures to the renderers' stage."""

from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple
from weakref import WeakKeyDictionary

from PIL import Image

from compiler.scene import Scene
from logic_engine.world import LEARNED, REFERENCE
from renderer.frame import Frame as Camera
from renderer.labels import draw_labels
from renderer.reference import Reference
from renderer.stage import Scenery, Stage
from renderer.stage.scenery import REACH_M
from renderer.views import Renderer, box_for, draw, new_renderer
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box
from worldwright.picturing.settings import Picture
from worldwright.simulation.frame import Presence
from worldwright.simulation.one_thread import on_one_thread
from worldwright.streaming.land import Land


class _Place(NamedTuple):
    scenery: Scenery
    natives: list[WorldObject]


_latest: WeakKeyDictionary[Land, _Place] = WeakKeyDictionary()


def stage_of(seen: Presence, box: Box, tick: int, version: int = 0) -> Stage:
    """Each further tick of the same land costs only its creatures."""
    land, around = seen.land, box.grown(REACH_M)
    if not (latest := _latest.get(land)) or latest.scenery.box != box:
        # Kept under its inputs, as a tile is, so an edit elsewhere leaves it be.
        key = "scenery", Scene.of(land.sources, around, creatures=False).key
        scenery = land.sources.memo.remembered(key, lambda: Scenery(land.tile, land.objects(around), box))
        kinds = [name for name, kind in KINDS.items() if kind.family == "creature"]
        latest = _latest[land] = _Place(scenery, land.objects(around, kinds))
    creatures = seen.among(latest.natives, around)
    poses = (resident.fields if (resident := seen.creatures.get(item.id)) else None for item in creatures)
    return Stage(latest.scenery, zip(creatures, poses, strict=True), tick, version)


def drawn(renderer: Renderer, stage: Stage, cameras: Sequence[Camera]) -> list[Image.Image]:
    with on_one_thread(REFERENCE if isinstance(renderer, Reference) else LEARNED):
        return draw(renderer, stage, cameras)


def close_view(seen: Presence, tick: int, asked: Picture, labels: bool) -> bytes:
    """A PNG."""
    camera, png = Camera((asked.x, asked.y), asked.span, asked.size), BytesIO()
    (image,) = drawn(new_renderer(asked.renderer), stage_of(seen, box_for([camera]), tick), [camera])
    if labels:
        draw_labels(image, camera, seen.objects(camera.box))
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()
