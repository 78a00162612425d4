"""Trains the renderers that ship, on the reference's pictures of made-up places.

python -m renderer.learned.train unet|flow [--minutes M] [--worlds N] [--seed N] [--work DIR] [--resume] [--out DIR]
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from renderer.learned import projection as record
from renderer.learned import weights
from renderer.learned.batches import Lessons, cut
from renderer.learned.flow import SOLVER_STEPS, WINDOW, Flow, FlowShape
from renderer.learned.lessons import LESSON_WORLDS, world_lessons
from renderer.learned.prefix import RECENT_FRAMES, Recent
from renderer.learned.sprites import Slot, SpriteShape
from renderer.learned.study import Plan, Progress, decibels, study
from renderer.learned.unet import UNet, UNetShape
from renderer.stage.sheet import CELL, ZOOMS

SPARE_BODIES = range(record.SPARE_BODIES, record.SPARE_EFFECTS, record.SPARE_BODY_TRAITS)
SPARE_EFFECTS = range(record.SPARE_EFFECTS, record.RECORD, record.EFFECT_TRAITS)
BODY_SLOTS = (
    *(Slot(first=first, tint=first + record.BODY_TRAITS) for first in reversed(SPARE_BODIES)),
    Slot(first=record.BODIES + record.BODY_TRAITS, tint=record.BODY_TINTS + 3),
    Slot(first=record.BODIES, tint=record.BODY_TINTS),
)
SPRITES = (
    SpriteShape(traits=record.BODY_TRAITS, slots=BODY_SLOTS),
    SpriteShape(
        traits=record.EFFECT_TRAITS, slots=tuple(Slot(first=at) for at in (*reversed(SPARE_EFFECTS), record.EFFECTS))
    ),
)
WORLD_UNET = UNetShape(
    channels=record.CHANNELS, cell=CELL, tints=record.BODY_TINTS // 3, sprites=SPRITES, zooms=len(ZOOMS)
)
CELLS_A_BATCH = 3_456
UNET_SIDE = 12
FLOW_SIDES, FLOW_SIDE_ODDS = (8, 12, 16, 20, WINDOW), (0.62, 0.24, 0.05, 0.06, 0.03)
"""Small windows are the cheapest to learn from, and a few large ones show that it may be asked for those."""
CODEC_SHARE, CODEC_NOISE = 0.03, 0.02
HISTORY_DROPPED = 0.5
HISTORY_NOISE = 0.4
"""At most. In use, the frames before are the renderer's own, mistakes and all."""
MOST_MINUTES = 180
RATE = 0.001
"""A look's rate suits a few minutes; in a longer run, its noise stops all progress."""


def train_unet(shelves: Sequence[Lessons], plan: Plan, rng: np.random.Generator) -> tuple[UNet, float]:
    network = UNet(WORLD_UNET).to(device := weights.best_device())

    def loss() -> Tensor:
        records, places, pixels = cut(shelves, CELLS_A_BATCH // UNET_SIDE**2, UNET_SIDE, 1, rng, device)
        errors = functional.avg_pool2d((network(records, places) - pixels[:, 0]).square().mean(-1), CELL)
        return _weighed(errors, records)

    return network, study(network, network.shape, loss, plan)


def train_flow(shelves: Sequence[Lessons], plan: Plan, rng: np.random.Generator) -> tuple[Flow, float]:
    network = Flow(FlowShape()).to(device := weights.best_device())
    codec = network.codec

    def codec_loss() -> Tensor:
        colors = cut(shelves, 24, UNET_SIDE, 1, rng, device).pixels[:, 0]
        latents = codec.encode(colors)
        return functional.mse_loss(codec.decode(latents + CODEC_NOISE * torch.randn_like(latents)), colors)

    def loss() -> Tensor:
        side = int(rng.choice(FLOW_SIDES, p=FLOW_SIDE_ODDS))
        records, places, pixels = cut(shelves, CELLS_A_BATCH // side**2, side, 1 + RECENT_FRAMES, rng, device)
        ends, recent = codec.encode(pixels[:, 0]), []
        for age in np.flatnonzero(rng.random(RECENT_FRAMES) >= HISTORY_DROPPED).tolist():
            blurred = codec.encode(pixels[:, 1 + age]) + rng.uniform(0.4, 1) * HISTORY_NOISE * torch.randn_like(ends)
            recent.append(Recent(age, blurred, torch.ones_like(ends[..., 0], dtype=torch.bool)))
        times = torch.rand(len(ends), device=device) * (1 - 0.9 / SOLVER_STEPS)
        noisy = torch.lerp(torch.randn_like(ends), ends, times[:, None, None, None])
        # Matching the flow's end is matching its velocity, weighed by the time that is left, squared.
        with sdpa_kernel(SDPBackend.MATH):  # the fused kernel's backward pass is slow on a CPU
            errors = (network(noisy, times, network.prefix(records, places, recent)) - ends).square()
        return _weighed(errors.sum(-1), records) / (3 * CELL**2 * 4)

    codec.requires_grad_().start_from(cut(shelves, 400, UNET_SIDE, 1, rng, device).pixels[:, 0])
    codec_plan = replace(plan, minutes=CODEC_SHARE * plan.minutes, checkpoint=plan.checkpoint.with_stem("codec"))
    if plan.resume and plan.checkpoint.exists():  # the flow's checkpoint holds the codec, which has had its time
        codec_plan = replace(codec_plan, minutes=1e-9, steps=None)
    seconds = study(codec, codec.shape, codec_loss, codec_plan)
    codec.requires_grad_(False)
    return network, seconds + study(network, network.shape, loss, replace(plan, minutes=plan.minutes - seconds / 60))


def _weighed(errors: Tensor, records: Tensor) -> Tensor:
    """A creature's cells count double."""
    worth = 1 + records[..., record.BODIES]
    return (errors * worth).sum() / worth.sum()


def _show(progress: Progress) -> None:
    print(f"{progress.seconds:.0f} s: {progress.steps:,} steps, {decibels(progress.error):.2f} dB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("renderer", choices=("unet", "flow"))
    parser.add_argument("--minutes", type=float, default=25, help="of processor time, counting earlier runs'")
    parser.add_argument("--worlds", type=int, default=LESSON_WORLDS, help="each takes 4 s to draw, and 50 MB")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=Path, default=Path("build/renderers"), help="for lessons and checkpoints")
    parser.add_argument("--resume", action="store_true", help="go on from the checkpoint")
    parser.add_argument("--out", type=Path, default=weights.SHIPPED)
    options = parser.parse_args()
    if not 0 < options.minutes <= MOST_MINUTES:
        parser.error(f"--minutes must be more than 0, and {MOST_MINUTES} at most")
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    seeds = range(options.seed * options.worlds, (options.seed + 1) * options.worlds)
    shelves = [world_lessons(seed, options.work / "lessons") for seed in track(seeds, "Drawing lessons")]
    name = f"{options.renderer}.safetensors"
    plan = Plan(options.minutes, options.work / name, options.resume, RATE, clock=time.process_time, on_progress=_show)
    rng = np.random.default_rng(options.seed)
    network, seconds = train_unet(shelves, plan, rng) if options.renderer == "unet" else train_flow(shelves, plan, rng)
    options.out.mkdir(parents=True, exist_ok=True)
    weights.save(options.out / name, network.shape, network, seconds=seconds)


if __name__ == "__main__":
    main()
