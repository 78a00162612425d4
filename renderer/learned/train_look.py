"""Teaches a U-Net a game's art, and judges it on episodes that were held out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from logic_engine.lessons import HELD_OUT_SHARE
from logic_engine.schema import Schema
from renderer.learned import weights
from renderer.learned.batches import Lessons, cut
from renderer.learned.frames import Shown
from renderer.learned.layers import as_bytes
from renderer.learned.look import LEAST_SIDE, LOOK_FILE, LookShape
from renderer.learned.study import Plan, decibels, study
from renderer.learned.unet import UNet, UNetShape

SQUARES_A_BATCH = 6
PERIOD_CELLS = 8
FRAMES_COMPARED = 50
MOST_HELD_OUT = 100


class Fidelity(NamedTuple):
    """PSNR in decibels, from the error pooled over all frames."""

    frames: int
    overall: float
    on_entities: float | None


def split(frames: Sequence[Shown], rng: np.random.Generator) -> tuple[list[Shown], list[Shown]]:
    """Frames to learn from, and to be judged on: whole episodes, or the end of the only long one."""
    wanted, episodes = min(int(HELD_OUT_SHARE * len(frames)), MOST_HELD_OUT), [frame.episode for frame in frames]
    names, chosen, count = list(dict.fromkeys(episodes)), set(), 0
    for name in (names[index] for index in rng.permutation(len(names))[:MOST_HELD_OUT]):
        if count + episodes.count(name) <= wanted:
            chosen.add(name)
            count += episodes.count(name)
    if not chosen:
        return list(frames[: len(frames) - wanted]), list(frames[len(frames) - wanted :])
    return [each for each in frames if each.episode not in chosen], [each for each in frames if each.episode in chosen]


def train_look(
    schema: Schema, frames: Sequence[Shown], out: Path, plan: Plan, rng: np.random.Generator
) -> tuple[LookShape, UNet]:
    """Writes the look into `out`."""
    (_, records, pixels, cell), device = frames[0], weights.best_device()
    unet = UNetShape(channels=records.shape[-1], cell=cell, period_cells=PERIOD_CELLS)
    board = (0, 0) if schema.map else (pixels.shape[1] // cell, pixels.shape[0] // cell)
    shape = LookShape(game=schema, unet=unet, y_is_up=_y_is_up(frames[:FRAMES_COMPARED]), board=board)
    shelves = [_as_lessons(frame, shape) for frame in frames]
    with torch.random.fork_rng([]):
        torch.manual_seed(int(rng.integers(2**32)))
        network = UNet(unet).to(device)

    def loss() -> Tensor:
        records, places, colors = cut(shelves, SQUARES_A_BATCH, LEAST_SIDE, 1, rng, device)
        errors = functional.avg_pool2d((network(records, places) - colors[:, 0]).square().mean(-1), cell)
        worth = records[..., 0] + records[..., 1]
        return (errors * worth).sum() / worth.sum().clamp(min=1)

    seconds = study(network, shape, loss, plan)
    weights.save(out / LOOK_FILE, shape, network, seconds=seconds)
    return shape, network


@torch.inference_mode()
def judge(shape: LookShape, network: UNet, frames: Sequence[Shown]) -> Fidelity:
    sums, cells, device = torch.zeros(2), torch.zeros(2), weights.best_device()
    for records, places, pixels in (_as_lessons(frame, shape) for frame in frames):
        drawn = as_bytes(network(records.to(device), places.to(device))).cpu()
        errors = functional.avg_pool2d((drawn / 255 - pixels[:, 0] / 255).square().mean(-1), shape.unet.cell)
        sums += (errors[..., None] * records[..., :2]).sum((0, 1, 2))
        cells += records[..., :2].sum((0, 1, 2))
    overall, on_entities = (sums / cells).tolist()
    return Fidelity(len(frames), decibels(overall), decibels(on_entities) if cells[1] else None)


def _as_lessons(frame: Shown, shape: LookShape) -> Lessons:
    pixels = frame.pixels[::-1] if shape.y_is_up else frame.pixels
    padding = [
        (0, frame.cell * cells - side) for cells, side in zip(frame.records.shape[:2], pixels.shape[:2], strict=True)
    ]
    padded = torch.from_numpy(np.pad(pixels, [*padding, (0, 0)]))
    return Lessons(torch.from_numpy(frame.records)[None], torch.zeros(1, 3, dtype=torch.long), padded[None, None])


def _y_is_up(frames: Sequence[Shown]) -> bool:
    """Whichever way up the cells' mean colours follow better from their records."""
    records, colors = [], []
    for _, cells, pixels, cell in frames:
        means = pixels.reshape(len(pixels) // cell, cell, -1, cell, 3).mean(axis=(1, 3))
        records.append(cells[: len(means), : means.shape[1]].reshape(-1, cells.shape[-1]))
        colors.append(np.dstack([means, means[::-1]]).reshape(-1, 6))
    known, seen = np.vstack(records).astype(float), np.vstack(colors)
    fitted = known @ np.linalg.solve(known.T @ known + 1e-3 * np.eye(known.shape[1]), known.T @ seen)
    down, up = np.square(fitted - seen).reshape(-1, 2, 3).sum(axis=(0, 2))
    return bool(up < down)
