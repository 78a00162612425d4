"""Pictures of the editor on an unedited world: editor.jpg with its controls, and five landscapes on landscapes.jpg.

python -m benchmarks.editor_pictures [--out FOLDER]
"""

import argparse
from io import BytesIO
from pathlib import Path

from PIL import Image

from benchmarks.editor_session import VIEWS, Session, add_options, editor_on
from tests.editor.watching import picture_of

ROWS = (("village", "town"), ("forest", "coast", "mountains"))
GAP = 6
COMMAND, CURSOR = "build a windmill here", (548, -806)


def at_work(session: Session) -> Image.Image:
    """On a fork, just after a command."""
    editor = session.editor
    editor.go(world=session.world.fork("Gildport").id, camera=VIEWS["village"])
    editor.click_ground(*CURSOR)
    editor.say(COMMAND)
    editor.settle()
    return Image.open(BytesIO(editor.page.screenshot())).convert("RGB")


def landscapes(session: Session) -> Image.Image:
    width, height = session.editor.page.viewport_size.values()
    cells = [((width + GAP) // len(row) - GAP, height // len(row)) for row in ROWS]
    sheet, top = Image.new("RGB", (width, sum(down + GAP for _, down in cells) - GAP), "white"), 0
    session.editor.page.set_viewport_size({"width": 2 * width // 3, "height": 2 * height // 3})
    for row, (across, down) in zip(ROWS, cells, strict=True):
        for column, view in enumerate(row):
            session.show(VIEWS[view])
            picture = picture_of(session.editor).resize((across, down), Image.Resampling.LANCZOS)
            sheet.paste(picture, (column * (across + GAP), top))
        top += down + GAP
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("docs/images"), help="A folder.")
    add_options(parser, size="1440x810")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with editor_on(options) as session:
        for name, take in (("editor", at_work), ("landscapes", landscapes)):
            take(session).save(file := options.out / f"{name}.jpg", quality=84, subsampling=0, optimize=True)
            print(file, flush=True)


if __name__ == "__main__":
    main()
