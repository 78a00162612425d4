"""How an export's time and memory grow with its area: `python -m benchmarks.export`.

A box of natural land is exported whole, and each of its ten tenths alone, so both sides hold the same land. Every
export runs in a process of its own, with the kernels compiled and nothing planned yet. Times are CPU seconds.
"""

import argparse
import multiprocessing
import resource
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import worldwright
from renderer.exports.formats import FORMATS
from world_record.geometry import Box
from worldwright.hosting import Hosting

ACROSS, DOWN = 5, 2
TARGET_RATIO = 12
MAP_PIXEL_M = 2
FAR_AWAY = Box.around((500_000, 500_000), 200)


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    file_mb: float


def export(db: Path, format_name: str, box: Box) -> Cost:
    size = round((box.x1 - box.x0) / MAP_PIXEL_M) if format_name == "map" else None
    with worldwright.Studio(db) as studio, tempfile.TemporaryDirectory(dir=db.parent) as folder:
        world, started = studio.open("Bench"), time.process_time()
        files = world.export(Path(folder, "w"), box, format=format_name, size=size).files
        seconds, file_bytes = time.process_time() - started, sum(file.stat().st_size for file in files)
    return Cost(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10, file_bytes / 2**20)


def apart(db: Path, format_name: str, box: Box) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(export, db, format_name, box).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=1024, help="metres a side of one tenth")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    asked = parser.parse_args()
    tenths = [Box.of_cell((x, y), asked.side) for x in range(ACROSS) for y in range(DOWN)]
    whole = Box(0, 0, ACROSS * asked.side, DOWN * asked.side)
    print(f"A tenth is {asked.side**2 / 1e6:.2f} km². The target is a ratio of at most {TARGET_RATIO}.\n")
    print("| format | a tenth, mean | the whole | ratio | peak memory, a tenth | the whole | the whole's files |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "worlds.db")
        with worldwright.Studio(db) as studio:
            studio.create("Bench", seed=asked.seed)
            Hosting(studio).warm_up_land()
        for name in asked.formats:
            export(db, name, FAR_AWAY)
            small, large = [apart(db, name, box) for box in tenths], apart(db, name, whole)
            seconds, peak_mb = statistics.mean(cost.seconds for cost in small), max(cost.peak_mb for cost in small)
            print(
                f"| {name} | {seconds:.2f} s | {large.seconds:.1f} s | {large.seconds / seconds:.1f} "
                f"| {peak_mb:.0f} MB | {large.peak_mb:.0f} MB | {large.file_mb:.0f} MB |",
                flush=True,
            )


if __name__ == "__main__":
    main()
