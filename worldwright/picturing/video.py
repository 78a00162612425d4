"""H.264 in MP4."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

from logic_engine.world import TICKS_A_SECOND
from world_record.errors import InputError


def check_video(path: Path, size: int) -> None:
    if not find_spec("av"):
        raise InputError('writing video needs PyAV: pip install "worldwright[video]"')
    if path.suffix.lower() != ".mp4":
        raise InputError(f"a video is an .mp4 file, and {path.name} is not named so")
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"{path} is a folder" if path.is_dir() else f"there is no folder {path.parent}")
    if size % 2:
        raise InputError(f"H.264 needs an even size, not {size}")


def write_video(path: Path, images: Iterable[Image.Image], size: int) -> int:
    """Returns the number of frames. A failure leaves what was there before."""
    import av

    unfinished, count = path.with_name(f"{path.name}.partial"), 0
    try:
        # An absolute path, or FFmpeg would read a name such as "a:b.mp4" as an address.
        with av.open(str(unfinished.absolute()), "w", "mp4", options={"movflags": "+faststart"}) as file:
            stream = file.add_stream("h264", TICKS_A_SECOND, {"crf": "18", "preset": "veryfast"})
            stream.width, stream.height, stream.pix_fmt = size, size, "yuv420p"
            for image in images:
                file.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(image), "rgb24")))
                count += 1
            file.mux(stream.encode())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    return count
