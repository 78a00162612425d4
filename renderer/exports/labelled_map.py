"""The top-down map of any box, with the names of places and a scale bar. It is drawn in square panels."""

import math
from itertools import product

from PIL import Image

from compiler.outlines import touching
from compiler.scene import Scene
from renderer.exports.output import Output
from renderer.exports.subject import Subject
from renderer.frame import Frame
from renderer.labels import draw_labels
from renderer.map import HOUSES_M, map_image
from world_record.features import WorldObject

DEFAULT_PIXELS = 2_048
PANEL_PIXELS = 512


def write(subject: Subject, output: Output) -> None:
    box, size = subject.box, subject.options.size or DEFAULT_PIXELS
    span_m = max(subject.options.extent_m)
    pixel_m = span_m / size
    width, height = (max(round(side_m / pixel_m), 1) for side_m in subject.options.extent_m)

    def frame(left: int, top: int, pixels: int) -> Frame:
        centre = box.x0 + (left + pixels / 2) * pixel_m, box.y1 - (top + pixels / 2) * pixel_m
        return Frame(centre, pixels * pixel_m, pixels)

    side = max(math.ceil(min(width, height) / math.ceil(min(width, height) / PANEL_PIXELS)), PANEL_PIXELS // 8)
    image, corners = Image.new("RGB", (width, height)), list(product(range(0, width, side), range(0, height, side)))
    named: dict[str, WorldObject] = {}
    for done, corner in enumerate(corners, start=1):
        panel = frame(*corner, side)
        image.paste(map_image(subject.sources, panel, living=subject.living), corner)
        scene = Scene.of(subject.sources, panel.box, creatures=True)
        things = subject.living(scene.things if panel.span_m <= HOUSES_M else scene.outline, panel.box)
        named |= {item.id: item for item in things if item.name}
        subject.progress(done / (len(corners) + 1))
    draw_labels(image, frame(0, 0, size), touching(list(named.values()), box))
    with output.binary(output.name) as file:
        image.save(file, "PNG", compress_level=3)
    output.notes.append(f"{width} x {height} pixels of {pixel_m:.3g} m, north up.")
