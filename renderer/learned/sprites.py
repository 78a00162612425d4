"""The U-Net's last layers for entities: each lays one over the picture, in only the few cells that have one."""

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from renderer.learned.layers import Gated

WIDTH, COORDINATES = 48, 6


class Slot(BaseModel, frozen=True):
    """Where a record describes an entity. Its first trait is 1 if there is one."""

    first: int
    tint: int | None = None
    """Where its colour is, if it has one."""


class SpriteShape(BaseModel, frozen=True):
    traits: int
    slots: tuple[Slot, ...]
    """The lowest first."""


class Sprite(nn.Module):
    """It finds coordinates of its own for each pixel of a cell, so one drawing serves every turn, size and offset."""

    def __init__(self, shape: SpriteShape, cell: int) -> None:
        super().__init__()
        self.shape = shape
        self.read = nn.Sequential(nn.Linear(shape.traits, WIDTH), Gated(WIDTH, WIDTH), Gated(WIDTH, WIDTH))
        self.frame, self.pose = nn.Linear(WIDTH, 3 * COORDINATES), nn.Linear(WIDTH, WIDTH)
        self.place = nn.Linear(COORDINATES, WIDTH, bias=False)
        self.paint = nn.Sequential(Gated(WIDTH, WIDTH), Gated(WIDTH, WIDTH), nn.Linear(WIDTH, 5))
        nn.init.zeros_(self.paint[-1].get_parameter("weight"))
        nn.init.zeros_(self.paint[-1].get_parameter("bias"))
        steps = (torch.arange(cell) + 0.5) * 2 / cell - 1
        self.offsets: Tensor
        self.register_buffer("offsets", torch.cartesian_prod(torch.ones(1), steps, steps), persistent=False)

    def forward(self, colors: Tensor, records: Tensor) -> Tensor:
        """`colors` [cells, pixels, 3] with the entities of `records` [cells, channels] laid over them."""
        for slot in self.shape.slots:
            (cells,) = records[:, slot.first].nonzero(as_tuple=True)
            if len(cells):
                known = records[cells]
                traits = self.read(known[:, slot.first : slot.first + self.shape.traits])
                coordinates = 3 * self.offsets @ self.frame(traits).unflatten(1, (3, -1))
                cover, light, own = self.paint(self.place(coordinates) + self.pose(traits)[:, None]).split([1, 1, 3], 2)
                tint = 0 if slot.tint is None else known[:, None, slot.tint : slot.tint + 3] / 2 + 0.5
                colors = colors.index_add(0, cells, 0.5 * (own + light * tint - cover * colors[cells]))
        return colors
