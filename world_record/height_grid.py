"""The samples of an imported heightmap. Edits name a grid by its content, and it is kept in blocks beside the log.

Samples are unsigned 16-bit little-endian, in rows from south to north.
"""

import base64
import zlib
from hashlib import blake2b
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from world_record.geometry import Cell

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

TOP_SAMPLE = 65_535
MAX_SAMPLES = 4_097**2
BLOCK_CELLS = 256
"""A block has one more sample a side than this, which it shares with the next, so no cell spans two blocks."""

GridId = Annotated[str, Field(pattern=r"^([2-9]|[1-9][0-9]{1,7})x([2-9]|[1-9][0-9]{1,7})-[0-9a-f]{32}$")]


def grid_id(samples: "NDArray[np.uint16]") -> str:
    rows, columns = samples.shape
    return f"{columns}x{rows}-{blake2b(samples.astype('<u2').tobytes(), digest_size=16).hexdigest()}"


def grid_size(grid: str) -> tuple[int, int]:
    """Columns and rows."""
    columns, _, rows = grid.partition("-")[0].partition("x")
    return int(columns), int(rows)


def block_key(grid: str, block: Cell) -> str:
    return f"{grid}/{block[0]}/{block[1]}"


def block_slices(grid: str) -> dict[Cell, tuple[slice, slice]]:
    """The rows and columns of the grid that each of its blocks holds."""
    across, up = (
        [slice(first, first + BLOCK_CELLS + 1) for first in range(0, count - 1, BLOCK_CELLS)]
        for count in grid_size(grid)
    )
    return {(x, y): (rows, columns) for y, rows in enumerate(up) for x, columns in enumerate(across)}


def pack_block(samples: "NDArray[np.uint16]") -> str:
    """Each row is kept as its difference from the row before, which deflates far better."""
    steps = samples.astype("<u2")
    steps[1:] -= samples[:-1]
    return f"{samples.shape[1]}:{base64.b64encode(zlib.compress(steps.tobytes(), 3)).decode()}"


def unpack_block(packed: str) -> "NDArray[np.uint16]":
    import numpy as np

    columns, _, text = packed.partition(":")
    steps = np.frombuffer(zlib.decompress(base64.b64decode(text)), "<u2").reshape(-1, int(columns))
    return steps.cumsum(axis=0, dtype=np.uint16)
