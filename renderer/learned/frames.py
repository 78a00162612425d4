"""A folder of a game's frames, each named for the episode and the tick of the recording's line that it shows."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from logic_engine.recording import Line, Name, Recording
from renderer.learned.look import records_of
from renderer.stage.sheet import Pixels
from renderer.stage.terrain import Singles
from world_record.errors import InputError

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP"}
LARGEST_CELL = 32
"""In pixels."""
MOST_PIXELS = 4_096**2
MOST_BYTES = 2**30


class Shown(NamedTuple):
    episode: Name
    records: Singles
    pixels: Pixels
    cell: int


def frame_name(line: Line) -> str:
    """Without its ending. An episode's name is a user's text, and must not reach outside the folder."""
    episode = re.sub(r"[^\w.-]", "-", str(line.episode))[:100]
    return f"{episode}_{line.tick}"


def read_frames(
    recording: Recording, folder: Path, cell: int | None, is_late: Callable[[], bool] = bool
) -> Iterator[Shown]:
    """Each line that has a frame. `cell` is how many pixels a cell is wide, which a game with a map need not say."""
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}")
    paths = {_unpadded(path.stem): path for path in folder.iterdir() if path.suffix.lower() in FORMATS}
    held, first = 0, None
    for line in recording:
        first = first or frame_name(line)
        if not (path := paths.get(_unpadded(frame_name(line)))):
            continue
        pixels = _pixels(path)
        cell, size = _fit(path, pixels, line.state.terrain.size, cell)
        yield (shown := Shown(line.episode, records_of(recording.schema, line.state, size), pixels, cell))
        held += shown.records.nbytes + pixels.nbytes
        if held > MOST_BYTES or is_late():
            cause = "as more frames would not fit in memory" if held > MOST_BYTES else "to leave time for training"
            recording.warnings[f"reading stopped here {cause}"] = line.number
            return
    if not held:
        example = f", such as {first}.png" if first else ""
        raise InputError(f"{folder} has no frame of {recording.path}; name each EPISODE_TICK.png{example}")


def _unpadded(name: str) -> str:
    return re.sub(r"(^|_)0+(?=\d+(_|$))", r"\1", name)


def _pixels(path: Path) -> Pixels:
    """What is transparent counts as black."""
    try:
        with Image.open(path, formats=list(FORMATS.values())) as image:
            if image.width * image.height > MOST_PIXELS:
                raise InputError(f"{path} is {image.width} x {image.height} pixels; a frame may have {MOST_PIXELS:,}")
            eight_bits = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if image.mode == "I;16" else image
            colors = eight_bits.convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} cannot be read as a picture ({error})") from None
    return np.asarray(Image.alpha_composite(Image.new("RGBA", colors.size, "black"), colors).convert("RGB"))


def _fit(path: Path, pixels: Pixels, size: tuple[int, int] | None, cell: int | None) -> tuple[int, tuple[int, int]]:
    height, width, _ = pixels.shape
    if not (size or cell):
        raise InputError("the game has no map, so say with --cell how many pixels a cell is wide")
    cell = cell or max(width // (size or (1, 1))[0], 1)
    size = size or (max(width // cell, 1), max(height // cell, 1))
    if (width, height) != (cell * size[0], cell * size[1]):
        raise InputError(
            f"{path} is {width} x {height} pixels, which is not {size[0]} x {size[1]} square cells of {cell} pixels; "
            "a frame shows the whole map and nothing else"
        )
    if cell > LARGEST_CELL:
        raise InputError(f"{path} has {cell} pixels to a cell's side; scale the frames down to {LARGEST_CELL} at most")
    return cell, size
