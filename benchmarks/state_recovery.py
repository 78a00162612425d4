"""How much of the state a parser reads back from the pictures, and whether two overlapping views disagree.

python -m benchmarks.state_recovery [--worlds N] [--minutes M] [--work DIR]

The parser is a small network that has seen only the reference's pictures of the training worlds. For each 1 m cell it
names what is uppermost at the middle, or that a creature is in the cell and which of four ways it faces.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel
from rich.progress import track
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.view_scenes import Scene, scenes, served
from renderer.choices import RendererName
from renderer.frame import Frame as Camera
from renderer.learned import projection as record
from renderer.learned.batches import Lessons, cut
from renderer.learned.layers import Gated, convolved, gathered
from renderer.learned.sketches import crowd, earlier, places
from renderer.learned.study import Plan, study
from renderer.reference import rasterise
from renderer.stage import Stage
from renderer.stage.sheet import ALIGNMENT, CELL, Sheet
from renderer.views import box_for
from worldwright.picturing.staging import stage_of

GROUND, CROP, ROAD, WATER, BUILT, PLANT, FIRST_FACING, CLASSES = *range(7), 10
RENDERERS: tuple[RendererName, ...] = ("reference", "unet", "flow")
SPAN_M, SHIFT_M = 32, (11, 6)
RATE = 0.0015
PARSER_WORLDS, PLACE_M, CREATURES_A_PLACE = 200, 116, 250


class ParserShape(BaseModel, frozen=True):
    width: int = 80


class Parser(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Linear(3 * CELL**2, width), Gated(width, width))
        self.around = nn.ModuleList(nn.Conv2d(width, width, 3, padding=1) for _ in range(3))
        self.last = nn.Sequential(Gated(width, width), nn.Linear(width, CLASSES))

    def forward(self, colors: Tensor) -> Tensor:
        cells = self.first(4 * gathered(colors, CELL) - 2)
        for layer in self.around:
            assert isinstance(layer, nn.Conv2d)
            cells = cells + functional.silu(convolved(layer, functional.layer_norm(cells, cells.shape[-1:])))
        scores: Tensor = self.last(cells)
        return scores


def truth_of(records: Tensor) -> Tensor:
    """From the projected state at 4 pixels a metre, where a record is a 1 m cell."""
    labels = torch.full(records.shape[:-1], GROUND)
    for label, edge in ((CROP, 8), (ROAD, 4), (WATER, 0)):
        labels[records[..., record.GROUND + edge + 1] > 1] = label
    for part in records[..., record.PARTS : record.BODIES].chunk(2, -1)[::-1]:
        labels = torch.where(part[..., 1] < 0, torch.where(part[..., 16] > 0, PLANT, BUILT), labels)
    for body in records[..., record.BODIES : record.EFFECTS].chunk(2, -1)[::-1]:
        is_here = (body[..., 0] > 0) & (body[..., 1:3].abs().amax(-1) < body[..., 7])
        facing = (torch.atan2(body[..., 5], body[..., 6]) / (torch.pi / 2)).round().long() % 4
        labels = torch.where(is_here, FIRST_FACING + facing, labels)
    return labels


def labelled_pictures(seed: int) -> Iterator[Lessons]:
    """Whole places, since a parser learns the renderers' few thousand squares by heart. Labels stand for records."""
    rng = np.random.default_rng(seed)
    for scenery, _ in places(seed, rng):
        west, south = (ALIGNMENT * (int(edge) // ALIGNMENT + 2) for edge in scenery.box[:2])
        sheet = Sheet(CELL, west, south, PLACE_M, PLACE_M)
        stage = Stage(scenery, earlier(crowd(sheet.box, CREATURES_A_PLACE, rng), 0), int(rng.integers(1_000)))
        labels = truth_of(torch.from_numpy(record.project(stage, sheet))).to(torch.uint8)
        pixels = torch.from_numpy(rasterise(stage, sheet))
        yield Lessons(labels[None, ..., None], torch.zeros(1, 3, dtype=torch.long), pixels[None, None])


def trained_parser(work: Path, minutes: float) -> Parser:
    torch.manual_seed(0)
    work.mkdir(parents=True, exist_ok=True)
    shelves = [shelf for seed in track(range(PARSER_WORLDS), "Drawing lessons") for shelf in labelled_pictures(seed)]
    parser, rng = Parser(ParserShape().width), np.random.default_rng(0)

    def loss() -> Tensor:
        labels, _, colors = cut(shelves, 12, 16, 1, rng, torch.device("cpu"))
        return functional.cross_entropy(parser(colors[:, 0]).flatten(0, 2), labels.long().flatten())

    plan = Plan(minutes, work / "parser.safetensors", resume=True, rate=RATE, clock=time.process_time)
    study(parser, ParserShape(), loss, plan)
    return parser


@torch.inference_mode()
def measure(parser: Parser, scene: Scene, found: dict[tuple[str, str], list[Tensor]]) -> None:
    (x, y), (east, north), half = map(round, scene.at), SHIFT_M, SPAN_M // 2
    stage = stage_of(scene.world.seen(), box_for([Camera((x, y), SPAN_M, CELL * SPAN_M)]), scene.world.tick)
    truth = truth_of(torch.from_numpy(record.project(stage, Sheet(CELL, x - half, y - half, SPAN_M, SPAN_M))))
    for name in RENDERERS:
        one, other = (
            torch.from_numpy(served(scene.world, at, SPAN_M, CELL * SPAN_M, name)[::-1] / np.float32(255))
            for at in ((x, y), (x + east, y + north))
        )
        is_right = parser(one[None])[0].argmax(-1) == truth
        found[name, "cells read rightly"].append(is_right.flatten())
        found[name, "creatures with their facing"].append(is_right[truth >= FIRST_FACING])
        shared = torch.stack([one[CELL * north :, CELL * east :], other[: -CELL * north, : -CELL * east]])
        readings, gaps = parser(shared).argmax(-1), 255 * (shared[0] - shared[1]).abs()
        found[name, "overlapping cells read differently"].append((readings[0] != readings[1]).flatten())
        found[name, "overlapping pixels more than 8 of 255 apart"].append((gaps.amax(-1) > 8.5).flatten())
        found[name, "their mean difference, of 255"].append(gaps.flatten())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--worlds", type=int, default=8)
    parser.add_argument("--minutes", type=float, default=10, help="of processor time, to train the parser")
    parser.add_argument("--work", type=Path, default=Path("build/renderers"), help="for the parser")
    options = parser.parse_args()
    torch.set_num_threads(1)
    reader, found = trained_parser(options.work, options.minutes), defaultdict[tuple[str, str], list[Tensor]](list)
    for scene in scenes(options.worlds):
        measure(reader, scene, found)
    for (name, what), values in found.items():
        print(f"{name}: {what} {torch.cat(values).float().mean():.4f} (of {len(torch.cat(values)):,})")
    print("targets: 0.99 of cells read rightly, and no disagreement")


if __name__ == "__main__":
    main()
