"""What the U-Net and the flow renderer are both built from. Grids are [batch, rows, columns, channels]."""

import torch
from torch import Tensor, nn
from torch.nn import functional

ROWS_A_BUCKET = 64


class Gated(nn.Module):
    """A residual step within each cell. Its products let one trait, such as a colour, scale another."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.gate, self.value, self.out = nn.Linear(width, hidden), nn.Linear(width, hidden), nn.Linear(hidden, width)
        nn.init.zeros_(self.out.weight)

    def forward(self, cells: Tensor) -> Tensor:
        return cells + self.out.forward(functional.silu(self.gate(cells)) * self.value(cells))


class Grain(nn.Module):
    """A learned embedding of where a pixel lies in the world. It repeats, and coarser zooms see it averaged."""

    def __init__(self, channels: int, cell: int, period_cells: int, zooms: int) -> None:
        """`period_cells` is at the coarsest zoom; each further one is twice as fine."""
        super().__init__()
        self.cell, self.periods = cell, [period_cells * 2**level for level in range(zooms)]
        self.texels = nn.Parameter(0.1 * torch.randn(channels, cell * self.periods[-1], cell * self.periods[-1]))
        self._kept: Tensor | None = None

    def forward(self, places: Tensor, rows: int, columns: int) -> Tensor:
        """For `places` [batch, 3] of level, first column and first row: [batch, rows, columns, channels * pixels]."""
        table = self._table() if self.training or self._kept is None else self._kept
        self._kept = None if self.training else table.detach()
        periods = torch.tensor(self.periods, device=places.device)
        level, west, south = places[:, :, None, None].unbind(1)
        period, start = periods[level], ((periods**2).cumsum(0) - periods**2)[level]
        column = (west + torch.arange(columns, device=places.device)) % period
        row = (south + torch.arange(rows, device=places.device)[:, None]) % period
        indexes = start + row * period + column
        return table.index_select(0, indexes.flatten()).view(*indexes.shape, -1)

    def _table(self) -> Tensor:
        mipmaps: list[Tensor] = [self.texels]
        for _ in self.periods[1:]:
            mipmaps.insert(0, functional.avg_pool2d(mipmaps[0], 2))
        return torch.cat([functional.pixel_unshuffle(mipmap, self.cell).flatten(1).T for mipmap in mipmaps])


class Mixer(nn.Module):
    """Each pixel takes shares of the tints that its cell's record begins with, and of a colour of the network's own."""

    def __init__(self, width: int, tints: int, textures: int, cell: int) -> None:
        super().__init__()
        self.tints, self.textures = tints, textures
        self.pixels, self.weave = nn.Linear(width, (tints + 5) * cell**2), nn.Linear(width, 2 * (tints + 1) * textures)

    def forward(self, cells: Tensor, grain: Tensor, records: Tensor) -> Tensor:
        """From a row of each for every cell, [cells, 3, pixels]."""
        count, layers = len(cells), self.tints + 1
        shares, own, light = self.pixels(cells).view(count, layers + 4, -1).split([layers, 3, 1], 1)
        woven = torch.bmm(self.weave(cells).view(count, 2 * layers, -1), grain.view(count, self.textures, -1))
        fraying, mottling = torch.split(woven, layers, 1)
        shares = (4 * (shares + fraying)).softmax(1, torch.float32).to(light.dtype)  # slow in bfloat16
        mixed, rest = torch.split(shares.addcmul(shares, mottling + light, value=0.25), [self.tints, 1], 1)
        tints = records[:, : 3 * self.tints].reshape(count, self.tints, 3) / 2 + 0.5
        return torch.baddbmm(rest * (0.5 + own), tints.mT, mixed).float()


def gathered(grid: Tensor, side: int) -> Tensor:
    """Each square of side x side cells as one cell, with all their channels."""
    batch, rows, columns, _ = grid.shape
    return grid.reshape(batch, rows // side, side, columns // side, -1).transpose(2, 3).flatten(3)


def spread(grid: Tensor, side: int) -> Tensor:
    """Undoes `gathered`."""
    batch, rows, columns, _ = grid.shape
    return grid.reshape(batch, rows, columns, side, -1).transpose(2, 3).reshape(batch, rows * side, columns * side, -1)


def convolved(layer: nn.Conv2d, grid: Tensor) -> Tensor:
    return layer.forward(grid.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


def as_bytes(colors: Tensor) -> Tensor:
    return (colors * 255).add_(0.5).clamp_(0, 255).to(torch.uint8)


def bucketed(rows: Tensor) -> Tensor:
    """Padded with zeros to one of a few lengths, because a product of bfloat16 matrices is compiled for each shape."""
    return functional.pad(rows, (0, 0, 0, -len(rows) % ROWS_A_BUCKET))
