"""A sheet of maps around the start, for many seeds at three zooms: the way to review a change to the generator.

python -m benchmarks.map_sheet [--seeds N] [--first SEED] [--size PIXELS] [--out FILE]
"""

import argparse
import statistics
import tempfile
import time
from io import BytesIO
from pathlib import Path

from PIL import Image
from rich.progress import track

from worldwright import Studio
from worldwright.hosting import Hosting

SPANS_M = (500, 2_000, 8_000)
SEEDS_A_ROW = 2
GUTTER = 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=16)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--size", type=int, default=400)
    parser.add_argument("--out", type=Path, default=Path("map_sheet.png"))
    options = parser.parse_args()
    pitch, columns, rows = options.size + GUTTER, SEEDS_A_ROW * len(SPANS_M), -(-options.seeds // SEEDS_A_ROW)
    sheet = Image.new("RGB", (columns * pitch - GUTTER, rows * pitch - GUTTER), "white")
    seconds: dict[int, list[float]] = {span_m: [] for span_m in SPANS_M}
    with tempfile.TemporaryDirectory() as folder, Studio(Path(folder) / "worlds.db") as studio:
        Hosting(studio).warm_up_land()
        for index in track(range(options.seeds), "Drawing"):
            land = studio.create("sheet", seed=options.first + index).land()
            for zoom, span_m in enumerate(SPANS_M):
                started = time.process_time()
                picture = Image.open(BytesIO(land.picture(0, 0, span_m, options.size, labels=True)))
                seconds[span_m].append(time.process_time() - started)
                row, column = divmod(index * len(SPANS_M) + zoom, columns)
                sheet.paste(picture, (column * pitch, row * pitch))
    sheet.save(options.out)
    for span_m, taken in seconds.items():
        print(
            f"{span_m:>5} m at {options.size} pixels, planning included: median {statistics.median(taken):.1f} s of CPU"
        )
    print(f"wrote {options.out}")


if __name__ == "__main__":
    main()
