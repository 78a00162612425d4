"""The map in docs/land.md: what `view.png` shows of an unedited world, reduced to 256 colours.

python -m benchmarks.manual_map [--out docs/images/map.png]
"""

import argparse
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image

from worldwright import Studio

SEED, CENTRE, SPAN_M, SIZE = 3, (565, -750), 330, 900


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("docs/images/map.png"))
    out = parser.parse_args().out
    with tempfile.TemporaryDirectory() as folder, Studio(Path(folder) / "worlds.db") as studio:
        png = studio.create("manual", seed=SEED).land().picture(*CENTRE, SPAN_M, SIZE, labels=True)
    # Median cut would spend its colours on the grass and leave the roofs grey.
    picture = Image.open(BytesIO(png))
    palette = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4_000)
    picture.quantize(palette=palette).save(out, optimize=True)
    print(f"wrote {out}, {out.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
