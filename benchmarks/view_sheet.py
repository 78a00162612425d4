"""The picture in docs/renderers.md: an unseen village as the reference, the U-Net and the flow renderer draw it.

python -m benchmarks.view_sheet [--out docs/images/renderers.png]
"""

import argparse
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from benchmarks.view_scenes import scenes, served
from renderer.choices import RendererName
from renderer.palette import INK

TITLES: dict[RendererName, str] = {"reference": "Reference", "unet": "U-Net", "flow": "Flow"}
SPANS_M, SIZE, GAP, CAPTION = (48, 12), 384, 6, 28


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("docs/images/renderers.png"))
    out, pitch = parser.parse_args().out, SIZE + GAP
    sheet = Image.new("RGB", (len(TITLES) * pitch - GAP, CAPTION + len(SPANS_M) * pitch - GAP), "white")
    village = next(places := scenes(1))
    for column, (name, title) in enumerate(TITLES.items()):
        ImageDraw.Draw(sheet).text((column * pitch + GAP, 4), title, INK, ImageFont.load_default(17))
        for row, span in enumerate(SPANS_M):
            sheet.paste(Image.fromarray(served(*village, span, SIZE, name)), (column * pitch, CAPTION + row * pitch))
    places.close()
    sheet.save(out, optimize=True)
    print(f"wrote {out}, {out.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
