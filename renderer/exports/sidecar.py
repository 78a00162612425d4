"""What a heightmap's samples mean. It is written beside every heightmap, and inside a PNG too."""

from typing import Literal

from pydantic import BaseModel, Field

from renderer.exports.options import Corners, Finite

PNG_KEYWORD = "worldwright"
FirstRow = Literal["south", "north"]


class Sidecar(BaseModel, frozen=True):
    """The values 0 and 65535 are `min_height` and `max_height`, and the outer samples lie on the edges of `bbox`."""

    columns: int = Field(ge=2)
    rows: int = Field(ge=2)
    min_height: Finite
    max_height: Finite
    first_row: FirstRow
    bbox: Corners
