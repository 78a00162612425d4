"""The small codec between a cell's pixels and the latents that the flow renderer makes."""

import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional

from renderer.learned.layers import Gated, convolved, gathered, spread
from renderer.stage.sheet import CELL

LATENT_GAIN = 2.0


class CodecShape(BaseModel, frozen=True):
    latents: int = 24
    width: int = 48


class Codec(nn.Module):
    """Its encoder is orthogonal, so an error among latents is as large among pixels. Its decoder restores detail."""

    def __init__(self, shape: CodecShape) -> None:
        super().__init__()
        numbers = 3 * CELL**2
        self.shape = shape
        self.basis: Tensor
        self.register_buffer("basis", torch.zeros(numbers, shape.latents))
        self.around = nn.Conv2d(shape.latents, shape.width, 3, padding=1, padding_mode="replicate")
        self.mend = nn.Sequential(Gated(shape.width, shape.width), nn.Linear(shape.width, numbers, bias=False))
        nn.init.zeros_(self.mend[1].get_parameter("weight"))

    def start_from(self, colors: Tensor) -> None:
        """Takes the principal components of some pictures as the basis."""
        cells = gathered(colors, CELL).flatten(0, 2)
        self.basis.copy_(torch.linalg.eigh(torch.cov(cells.T.cpu())).eigenvectors[:, -self.shape.latents :])

    def encode(self, colors: Tensor) -> Tensor:
        return self.encode_cells(gathered(colors, CELL))

    def encode_cells(self, cells: Tensor) -> Tensor:
        return functional.linear(LATENT_GAIN * (cells - 0.5), self.basis.T).float()

    def decode(self, latents: Tensor) -> Tensor:
        cells = functional.linear(latents, self.basis) + 0.3 * self.mend(convolved(self.around, latents))
        return spread(cells.float() / LATENT_GAIN + 0.5, CELL)
