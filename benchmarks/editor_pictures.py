"""Screenshots of the editor on an unedited world, to judge its look by.

python -m benchmarks.editor_pictures [village town forest coast mountains street | x,y,heading,pitch,distance ...]
"""

import argparse
from io import BytesIO
from pathlib import Path

from PIL import Image

from benchmarks.editor_session import SEED, VIEWS, add_options, editor_on


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("views", nargs="*", default=list(VIEWS))
    parser.add_argument("--out", type=Path, default=Path("pictures"), help="A folder.")
    parser.add_argument("--seed", type=int, default=SEED)
    add_options(parser)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with editor_on(options) as session:
        world = session.create("Vale", seed=options.seed)
        for view in options.views:
            stats = session.show(world, VIEWS.get(view, view))
            file = options.out / f"{view}.jpg"
            Image.open(BytesIO(session.editor.page.screenshot())).convert("RGB").save(file, quality=88, subsampling=0)
            print(f"{file}: {stats['calls']} draw calls, {stats['triangles']:,} triangles", flush=True)


if __name__ == "__main__":
    main()
