"""What a tick costs with one camera on it and with 1,024, each of which the U-Net really draws.

python -m benchmarks.camera_cost [--ticks N] [--creatures N]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

from benchmarks.view_scenes import stir
from renderer.frame import Frame as Camera
from renderer.views import box_for, draw, new_renderer
from worldwright import Studio
from worldwright.picturing.staging import stage_of

COUNTS, REACH_M, SPAN_M, SIZE = (1, 1_024), 64, 8, 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ticks", type=int, default=15)
    parser.add_argument("--creatures", type=int, default=256)
    options = parser.parse_args()
    torch.set_num_threads(1)
    rng, renderer = np.random.default_rng(0), new_renderer("unet")
    with tempfile.TemporaryDirectory() as folder, Studio(Path(folder) / "worlds.db") as studio:
        world = studio.create("arena", preset="blank")
        stir(world, (0, 0), options.creatures, REACH_M, rng)
        world.step(60)
        cameras = [Camera((x, y), SPAN_M, SIZE) for x, y in rng.uniform(-REACH_M, REACH_M, (max(COUNTS), 2)).tolist()]
        twins = {count: world.detached() for count in COUNTS}
        seconds = np.zeros((len(COUNTS), options.ticks, 2))
        for row, (count, simulation) in enumerate(twins.items()):
            for tick in range(options.ticks):
                started = time.process_time()
                frame = simulation.tick()
                ticked = time.process_time()
                draw(renderer, stage_of(frame, box_for(cameras[:count]), frame.tick), cameras[:count])
                seconds[row, tick] = ticked - started, time.process_time() - ticked
        for count, (tick_ms, draw_ms) in zip(COUNTS, 1000 * np.median(seconds, axis=1), strict=True):
            print(
                f"{count:,} cameras of {SIZE} pixels: a tick takes {tick_ms:.1f} ms of CPU, drawing {draw_ms:,.0f} ms"
            )
        few, many = (simulation.moment.encoded() for simulation in twins.values())
        print(f"the states after {options.ticks} ticks are {'the same' if few == many else 'DIFFERENT'}")


if __name__ == "__main__":
    main()
