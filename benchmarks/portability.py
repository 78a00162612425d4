"""Compiles the same tiles as other processors and other maths libraries would, and compares their digests.

python -m benchmarks.portability [--seeds 6]
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy._core._multiarray_umath import __cpu_dispatch__  # type: ignore[import-not-found]

import worldwright
from compiler.warm_up import warm_up
from world_record.geometry import Box
from world_record.reach import bounds

OLD_PROCESSOR = {
    "NUMBA_CPU_NAME": "generic",
    "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__),
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX2,-AVX,-FMA,-FMA4,-SSE4_1",
    "OPENBLAS_CORETYPE": "Nehalem",
}
"""No fused multiply-add and no wide vectors, in numba, numpy, the C library or BLAS."""
INEXACT = {np: ("sin", "cos", "arctan2", "hypot", "interp", "exp"), math: ("sin", "cos", "tan", "atan2", "log")}
"""What IEEE 754 lets each library round in its own way."""
RELIEFS = ("varied", "hilly", "coastal", "mountainous")


def rounding_otherwise(function: Callable[..., Any]) -> Callable[..., Any]:
    """Moves two results in three by their last bit. Short ones, such as 0, 1 and 2.5, are exact in every library."""

    def nudged(*arguments: Any) -> Any:
        exact = np.asarray(function(*arguments), float)
        bits = exact.view(np.int64)
        moved = np.asarray(np.where(bits & 0xFFFFF, bits + (bits >> 3) % 3 - 1, bits)).view(float)
        return moved if moved.ndim else float(moved)

    return nudged


def digests(seeds: int) -> dict[str, str]:
    """Of each world's start, its settlements, a place near the world's edge, and one of everything made by hand."""
    found: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as folder, worldwright.Studio(f"sqlite:///{folder}/worlds.db") as studio:
        for seed in range(seeds):
            world = studio.create("Anywhere", seed=seed, brief={"relief": RELIEFS[seed % len(RELIEFS)]})
            world.edit(*_by_hand(seed))
            land = world.land()
            boxes = [Box(-200, -200, 200, 200), Box(2_900, -300, 3_700, 300), Box.around((9_000_000, -7_000_000), 150)]
            boxes += map(bounds, land.landmarks(Box(-1_500, -1_500, 1_500, 1_500), ["village", "town"]))
            found |= {f"{seed} {tile}": land.tile(*tile).digest for box in boxes for tile in box.cells()}
    return found


def _by_hand(seed: int) -> list[dict[str, Any]]:
    """Round numbers and right angles put results exactly on thresholds, as generated land seldom does."""
    things: list[dict[str, Any]] = [
        {"kind": "town", "at": [3_050, 150], "radius": 100 + 10 * seed},
        {"kind": "village", "at": [3_050, -150], "radius": 50 + 5 * seed},
        *({"kind": kind, "at": [3_300 + 100 * n, 200], "radius": 45} for n, kind in enumerate(("hill", "lake", "pit"))),
        {"kind": "mountain", "at": [3_600, -150], "radius": 100},
        {"kind": "forest", "at": [3_400, -200], "radius": 80},
        {"kind": "field", "at": [3_300, 80], "radius": 50, "attributes": {"heading": 90}},
        {"kind": "river", "path": [[3_220, -280], [3_220, 0], [3_250, 40], [3_250, 280]]},
        {"kind": "road", "path": [[3_100, -30], [3_400, -30], [3_460, 50]]},
        {"kind": "bridge", "path": [[3_205, -30], [3_235, -30]]},
        {"kind": "wall", "path": [[3_300, -60], [3_330, -100], [3_380, -100]]},
        *({"kind": "house", "at": [3_280 + 20 * n, 0], "attributes": {"heading": 30 * n}} for n in range(12)),
    ]
    return [{"op": "create", **thing} for thing in things]


def digests_elsewhere(seeds: int, environment: dict[str, str], *flags: str) -> dict[str, str]:
    command = [sys.executable, "-m", "benchmarks.portability", "--list", f"--seeds={seeds}", *flags]
    return dict(json.loads(subprocess.check_output(command, env=os.environ | environment)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--list", action="store_true", help="print this process's digests as JSON")
    parser.add_argument("--other-library", action="store_true", help="with --list: round inexact functions otherwise")
    options = parser.parse_args()
    if options.list:
        warm_up()  # numba looks numpy's own functions up as it starts
        for module, names in INEXACT.items() if options.other_library else ():
            for name in names:
                setattr(module, name, rounding_otherwise(getattr(module, name)))
        print(json.dumps(digests(options.seeds)))
        return
    here = digests(options.seeds)
    elsewhere = {"another maths library": ({}, ["--other-library"]), "an old processor": (OLD_PROCESSOR, [])}
    for label, (environment, flags) in elsewhere.items():
        there = digests_elsewhere(options.seeds, environment, *flags)
        different = sorted(tile for tile in here.keys() | there.keys() if here.get(tile) != there.get(tile))
        print(f"With {label}, {len(different)} of {len(here):,} tiles differ", *different[:12], sep="; ", flush=True)


if __name__ == "__main__":
    main()
