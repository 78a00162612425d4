"""How long a settled tile takes to compile, against pyfastnoiselite's six octaves on the same grid.

python -m benchmarks.tile [--seeds N]
"""

import argparse
import math
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, FractalType, NoiseType

from compiler.tile import SIDE
from world_record.geometry import Box, Cell, cell_of
from world_record.reach import SETTLEMENT_KINDS
from worldwright import Studio
from worldwright.hosting import Hosting
from worldwright.streaming.land import Land

TARGET_RATIO = 20
REPEATS = 7
SEARCHED = Box.around((0, 0), 2_000)


def cpu_ms(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def yardstick() -> Callable[[], object]:
    generator = FastNoiseLite(1)
    generator.noise_type = NoiseType.NoiseType_Perlin  # faster than its default, so the stricter measure
    generator.fractal_type, generator.fractal_octaves = FractalType.FractalType_FBm, 6
    grid = np.indices((SIDE, SIDE), np.float32).reshape(2, -1)
    return partial(generator.gen_from_coords, grid)


def settled_tiles(land: Land) -> list[Cell]:
    """The tiles at the middle of the settlement nearest to the start, and of the largest one around."""
    settlements = land.landmarks(SEARCHED, SETTLEMENT_KINDS)
    nearest = min(settlements, key=lambda settlement: math.hypot(*settlement.at))
    return [cell_of(nearest.at), cell_of(max(settlements, key=lambda settlement: settlement.radius or 0).at)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    seeds, noise = parser.parse_args().seeds, yardstick()
    cold_ms, warm_ms, noise_ms = [], [], []
    with tempfile.TemporaryDirectory() as folder, Studio(Path(folder) / "worlds.db") as studio:
        Hosting(studio).warm_up_land()
        for seed in range(seeds):
            land = studio.create("benchmark", seed=seed).land()
            cold_ms.append(cpu_ms(partial(land.tile, 0, 0)))
            for tile in settled_tiles(land):
                land.tile(*tile)
                pairs = [(cpu_ms(partial(land.compile, *tile)), cpu_ms(noise)) for _ in range(REPEATS)]
                warm_ms.append(statistics.median(tile_ms for tile_ms, _ in pairs))
                noise_ms += [octaves_ms for _, octaves_ms in pairs]
            print(
                f"seed {seed}: cold {cold_ms[-1]:.0f} ms, warm {warm_ms[-2]:.1f} and {warm_ms[-1]:.1f} ms", flush=True
            )
    warm, octaves = statistics.median(warm_ms), statistics.median(noise_ms)
    print(f"pyfastnoiselite, six octaves on {SIDE} x {SIDE}: {octaves:.2f} ms")
    print(f"settled tile, plans and street layout at hand: median {warm:.1f} ms, worst {max(warm_ms):.1f} ms")
    print(f"ratio: median {warm / octaves:.1f}, worst {max(warm_ms) / octaves:.1f} (target: at most {TARGET_RATIO})")
    cold = statistics.median(cold_ms)
    print(f"first tile of a new world, planning included: median {cold:.0f} ms, worst {max(cold_ms):.0f} ms")


if __name__ == "__main__":
    main()
