"""How closely the learned renderers follow what `view.png?renderer=reference` serves, and how fast they draw.

python -m benchmarks.renderers quality|speed [--worlds N] [--size PIXELS] [--spans M ...]

Errors are pooled over all pixels of all views before they become PSNR. Rates are by processor time, on one core.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import numpy as np
import torch
from PIL import Image
from skimage.metrics import structural_similarity

from benchmarks.view_scenes import Scene, scenes, served
from planner.noise import Mask
from renderer.choices import RendererName
from renderer.frame import Frame as Camera
from renderer.learned import projection as record
from renderer.learned.renderers import FlowRenderer
from renderer.learned.study import decibels
from renderer.stage import Stage, actors
from renderer.stage.sheet import CELL, Pixels, Sheet
from renderer.stage.terrain import Singles
from renderer.views import Renderer, box_for, draw, new_renderer
from worldwright.picturing.staging import stage_of

LEARNED: tuple[RendererName, ...] = ("unet", "flow")
STREAM_TICKS, STREAM_SPAN_M, WALK_M = 30, 32, 0.14
TIMED_FRAMES, BATCH = 12, 16


@dataclass
class Tally:
    errors: list[float] = field(default_factory=list)
    on_creatures: list[float] = field(default_factory=list)
    similarities: list[float] = field(default_factory=list)

    def count(self, drawn: Pixels, truth: Pixels, creatures: Mask) -> None:
        errors = np.square((drawn.astype(float) - truth) / 255).mean(axis=2)
        self.errors.append(errors.mean())
        self.on_creatures += errors[creatures].tolist()
        self.similarities.append(structural_similarity(drawn, truth, channel_axis=2, data_range=255))  # type: ignore[no-untyped-call]

    def __str__(self) -> str:
        overall, worst = decibels(float(np.mean(self.errors))), decibels(max(self.errors))
        creatures = f"{decibels(float(np.mean(self.on_creatures))):.2f} dB" if self.on_creatures else "none"
        return (
            f"{overall:.2f} dB (worst of {len(self.errors)} views {worst:.1f}), creatures' cells {creatures}, "
            f"SSIM {np.mean(self.similarities):.3f}"
        )


class Unlearned:
    """How much of the picture the projection gives away: each cell's uppermost colour, enlarged bicubically."""

    def fill(self, stage: Stage, sheets: Sequence[Sheet]) -> list[Pixels]:
        return [self._enlarged(record.project(stage, sheet)) for sheet in sheets]

    def _enlarged(self, records: Singles) -> Pixels:
        tints = records[..., : record.GROUND].reshape(*records.shape[:2], record.TINTS, 3)
        parts = np.split(records[..., record.PARTS : record.BODIES], 2, -1)
        bodies = np.split(records[..., record.BODIES : record.EFFECTS], 2, -1)
        shore, road, crop = (records[..., record.GROUND + edge + 1] > 1 for edge in (0, 4, 8))
        is_inside = [bodies[0][..., 9] < 0, bodies[1][..., 9] < 0, parts[0][..., 1] < 0, parts[1][..., 1] < 0]
        uppermost = np.select([*is_inside, shore, road | crop], [5, 6, 3, 4, 2, 1])
        colors = np.take_along_axis(tints, uppermost[..., None, None], 2)[:, :, 0]
        image = Image.fromarray(np.clip(127.5 * colors + 128, 0, 255).astype(np.uint8))
        return np.asarray(image.resize((CELL * image.width, CELL * image.height), Image.Resampling.BICUBIC))


def creature_cells(stage: Stage, camera: Camera) -> Mask:
    """The pixels of each 1 m cell in which a creature is shown."""
    points, cells = camera.points(), np.floor(stage.cast.bodies[:, [actors.X, actors.Y]])
    is_in = np.isin(np.floor(points.xs) + 1j * np.floor(points.ys), cells @ [1, 1j])
    return is_in.reshape(camera.size, camera.size)[::-1]


def stills(scene: Scene, spans: list[float], size: int, tallies: dict[str, Tally]) -> None:
    for span in spans:
        camera, truth = Camera(scene.at, span, size), served(*scene, span, size, "reference")
        stage = stage_of(scene.world.seen(), box_for([camera]), scene.world.tick)
        creatures, (plain,) = creature_cells(stage, camera), draw(Unlearned(), stage, [camera])
        tallies["the projection's colours, enlarged"].count(np.asarray(plain), truth, creatures)
        for name in LEARNED:
            drawn = served(*scene, span, size, name)
            for row in (f"{name}, all spans", f"{name}, {span:g} m"):
                tallies[row].count(drawn, truth, creatures)


def streams(scene: Scene, size: int, tallies: dict[str, Tally]) -> None:
    """A camera at walking pace. The flow renderer has only its own frames to go by."""
    simulation, streaming = scene.world.detached(), FlowRenderer()
    for tick in range(STREAM_TICKS):
        frame, cameras = simulation.tick(), [Camera((scene.at[0] + WALK_M * tick, scene.at[1]), STREAM_SPAN_M, size)]
        stage = stage_of(frame, box_for(cameras), frame.tick)
        ways: dict[str, Renderer] = {"streaming": streaming}
        if tick % 3 == 2:
            ways |= {"from a cold start": FlowRenderer(), "cold, in one solver step": FlowRenderer(steps=1)}
        drawn = {way: np.asarray(draw(renderer, stage, cameras)[0]) for way, renderer in ways.items()}
        truth = np.asarray(draw(new_renderer("reference"), stage, cameras)[0])
        for way in drawn if len(drawn) > 1 else ():
            tallies[f"flow, walking among creatures, {way}"].count(drawn[way], truth, creature_cells(stage, cameras[0]))


def rates(scene: Scene, spans: list[float], size: int) -> None:
    """From a tick's state to the finished picture: staging, projection, network and fitting to the camera."""
    simulation, (x, y) = scene.world.detached(), scene.at
    frames = [simulation.tick() for _ in range(TIMED_FRAMES + 2)]
    for span in spans:
        one, many = (
            [Camera(scene.at, span, size)],
            [Camera((x + span * (n % 4) / 2, y + span * (n // 4) / 2), span, size) for n in range(BATCH)],
        )
        streaming, found = new_renderer("flow"), []
        for name, renderer, cameras in (
            ("reference", partial(new_renderer, "reference"), one),
            ("unet", partial(new_renderer, "unet"), one),
            (f"unet with {BATCH} cameras", partial(new_renderer, "unet"), many),
            ("flow from a cold start", partial(new_renderer, "flow"), one),
            ("flow streaming", partial(lambda kept: kept, streaming), one),
        ):
            seconds = []
            for frame in frames:
                started = time.process_time()
                draw(renderer(), stage_of(frame, box_for(cameras), frame.tick), cameras)
                seconds.append(time.process_time() - started)
            found.append(f"{name} {len(cameras) / np.median(seconds[2:]):.0f}")
        print(f"frames a second at {span:g} m: {', '.join(found)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("quality", "speed"))
    parser.add_argument("--worlds", type=int, default=8)
    parser.add_argument("--size", type=int, default=128)
    parser.add_argument("--spans", type=float, nargs="+", default=[16, 24, 32, 48, 64])
    options = parser.parse_args()
    torch.set_num_threads(1)
    if options.measure == "speed":
        for scene in islice(scenes(1), 1):
            rates(scene, options.spans, options.size)
        print("target: unet 100 frames a second at 128 pixels")
        return
    tallies: dict[str, Tally] = defaultdict(Tally)
    for number, scene in enumerate(scenes(options.worlds)):
        stills(scene, options.spans, options.size, tallies)
        if number % 4 == 0:
            streams(scene, options.size, tallies)
    for row, tally in sorted(tallies.items()):
        print(f"{row}: {tally}")
    print("targets: unet 35 dB, and 30 dB on creatures' cells; flow above 30.11 dB")


if __name__ == "__main__":
    main()
