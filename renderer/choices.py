"""The renderers of close views, by name. Importing this is quick."""

from typing import Literal

RendererName = Literal["reference", "unet", "flow"]
WIDEST_VIEW_M = 128
"""Beyond this span a picture is a map, which only `reference` draws."""
