"""A residual U-Net from records of cells to pixels. Only its shape says which game it draws."""

import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional

from renderer.learned.layers import Gated, Grain, Mixer, convolved, gathered, spread
from renderer.learned.sprites import Sprite, SpriteShape

STRIDE = 4
"""Rows and columns must be multiples of this."""
CELLS_AT_ONCE = 4_096


class UNetShape(BaseModel, frozen=True):
    channels: int
    """Any beyond these are for the sprites alone."""
    cell: int
    """Pixels a side."""
    tints: int = 0
    """How many colours a record begins with. The network may mix them into a pixel, and so needs no palette."""
    sprites: tuple[SpriteShape, ...] = ()
    zooms: int = 1
    period_cells: int = 4
    textures: int = 8
    width: int = 96


class _Level(nn.Module):
    """Down to half the resolution, a residual pair of convolutions there, and back up to join the skip."""

    def __init__(self, above: int, width: int, below: "_Level | None" = None) -> None:
        super().__init__()
        self.down, self.up, self.below = nn.Linear(4 * above, width), nn.Linear(width, 4 * above), below
        self.first, self.second = (nn.Conv2d(width, width, 3, padding=1) for _ in range(2))
        nn.init.zeros_(self.up.weight)

    def forward(self, skip: Tensor) -> Tensor:
        grid = self.down(gathered(skip, 2))
        grid = self.below(grid) if self.below else grid
        grid = grid + convolved(self.second, functional.silu(convolved(self.first, grid)))
        return skip + spread(self.up(grid), 2)


class UNet(nn.Module):
    """It works on cells, and only its last layer unfolds each into pixels."""

    def __init__(self, shape: UNetShape) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.body = nn.Sequential(
            nn.Linear(shape.channels, width),
            Gated(width, width),
            _Level(width, width // 3, _Level(width // 3, width // 2)),
            *(Gated(width, width) for _ in range(2)),
        )
        self.grain = Grain(shape.textures, shape.cell, shape.period_cells, shape.zooms)
        self.mixer = Mixer(width, shape.tints, shape.textures, shape.cell)
        self.sprites = nn.ModuleList(Sprite(sprite, shape.cell) for sprite in shape.sprites)

    def forward(self, records: Tensor, places: Tensor) -> Tensor:
        """Colours from 0 to 1, as [batch, rows * cell, columns * cell, 3]. `places` are as for Grain."""
        batch, rows, columns, _ = records.shape
        grids = self.body(records[..., : self.shape.channels]), self.grain(places, rows, columns), records
        chunks = zip(*(grid.flatten(0, 2).split(CELLS_AT_ONCE) for grid in grids), strict=True)
        colors = torch.cat([self._unfolded(*chunk) for chunk in chunks])
        return spread(colors.mT.reshape(batch, rows, columns, -1), self.shape.cell)

    def _unfolded(self, cells: Tensor, grain: Tensor, records: Tensor) -> Tensor:
        colors = self.mixer.forward(cells, grain, records)
        for sprite in self.sprites:
            colors = sprite(colors, records)
        return colors
