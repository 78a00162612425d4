"""Close views: any number of cameras on one stage, drawn by the reference or by a network."""

from collections.abc import Sequence
from typing import Protocol

from PIL import Image

from renderer.choices import RendererName
from renderer.frame import Frame
from renderer.stage import Stage
from renderer.stage.scenery import box_around
from renderer.stage.sheet import Pixels, Sheet
from world_record.geometry import Box


class Renderer(Protocol):
    def fill(self, stage: Stage, sheets: Sequence[Sheet]) -> list[Pixels]:
        """The pixels of each sheet. Successive calls are taken as successive frames of the same cameras."""


def new_renderer(name: RendererName) -> Renderer:
    """Cheap after the first of its name. One belongs to one thread at a time."""
    if name == "reference":
        from renderer.reference import Reference

        return Reference()
    from renderer.learned.renderers import FlowRenderer, UNetRenderer

    return UNetRenderer() if name == "unet" else FlowRenderer()


def box_for(cameras: Sequence[Frame]) -> Box:
    """What the stage's scenery must cover."""
    boxes = [Sheet.under(camera).box for camera in cameras]
    return box_around(Box.holding([corner for box in boxes for corner in (box[:2], box[2:])]))


def draw(renderer: Renderer, stage: Stage, cameras: Sequence[Frame]) -> list[Image.Image]:
    sheets = [Sheet.under(camera) for camera in cameras]
    return list(map(Sheet.seen_by, sheets, cameras, renderer.fill(stage, sheets)))
