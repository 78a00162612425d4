"""A client's own camera: it draws each snapshot on the client's machine, and costs the server nothing a frame."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from PIL import Image

from renderer.choices import RendererName
from renderer.frame import Frame as Camera
from renderer.stage import Pose, Scenery, Stage
from renderer.stage.actors import place_shown
from renderer.stage.scenery import REACH_M
from renderer.views import box_for, new_renderer
from world_record.catalogue import KINDS, Kind
from world_record.errors import InputError
from world_record.features import WorldObject
from world_record.geometry import Box, Point
from worldwright.inputs import checking
from worldwright.live.protocol import BODY_FIELDS
from worldwright.picturing.ground import unpacked
from worldwright.picturing.settings import Lens
from worldwright.picturing.staging import drawn

if TYPE_CHECKING:
    from worldwright.client.view import View

TILES_KEPT = 16


class LocalCamera:
    """`ground(tx, ty, version)` fetches a tile's ground, once a version, and `kinds()` the server's catalogue."""

    def __init__(
        self,
        ground: Callable[[int, int, int], bytes],
        kinds: Callable[[], Iterable[Kind]],
        renderer: RendererName = "unet",
        span: float = 32,
        size: int = 256,
    ) -> None:
        with checking("camera"):
            self._lens = Lens(renderer=renderer, span=span, size=size)
        self._tile = lru_cache(TILES_KEPT)(lambda tx, ty, version: unpacked(ground(tx, ty, version)))
        self._kinds, self._renderer = kinds, new_renderer(renderer)
        self._scenery: Scenery | None = None
        self._made_from: tuple[int, object] | None = None

    def picture(self, view: "View", at: Point | None = None) -> Image.Image:
        """Around `at`; without it around the avatar, or for a spectator the middle of the area."""
        creatures = {key: (self._object(record), _pose(record)) for key, record in view.tables["creatures"].items()}
        me = creatures.get(view.avatar or "")
        camera = Camera(at or (place_shown(*me) if me else view.area.centre), self._lens.span, self._lens.size)
        if not (view.area.holds(camera.box[:2]) and view.area.holds(camera.box[2:])):
            raise InputError("the picture reaches beyond the area of interest; `look` there, or with a wider radius")
        stage = Stage(self._scenery_of(view, box_for([camera])), creatures.values(), view.tick, view.version)
        return drawn(self._renderer, stage, [camera])[0]

    def _scenery_of(self, view: "View", box: Box) -> Scenery:
        records, around = view.tables["objects"], box.grown(4 * REACH_M)
        if not self._scenery or self._scenery.box != box or self._made_from != (view.version, records):
            near = (each for each in records.values() if "path" in each or "radius" in each or around.holds(each["at"]))
            self._scenery = Scenery(lambda tx, ty: self._tile(tx, ty, view.version), map(self._object, near), box)
            self._made_from = view.version, records
        return self._scenery

    def _object(self, record: Mapping[str, Any]) -> WorldObject:
        if record["kind"] not in KINDS:
            KINDS.update({kind.name: kind for kind in self._kinds() if kind.name not in KINDS})
        return WorldObject.model_validate(record)


def _pose(record: Mapping[str, Any]) -> Pose:
    return [record["body"][name] for name in BODY_FIELDS] if "body" in record else None
