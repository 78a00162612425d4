"""The U-Net's last layers for entities: each lays one over the picture, in only the few cells that have one."""

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from renderer.learned.layers import Gated, bucketed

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
        """`colors` [cells, 3, pixels] with the entities of `records` [cells, channels] laid over them."""
        taken = {slot: at for slot in self.shape.slots if len(at := records[:, slot.first].nonzero()[:, 0])}
        if not taken:
            return colors
        slots, cells, counts = list(taken), list(taken.values()), list(map(len, taken.values()))
        known = [records.index_select(0, each) for each in cells]
        traits = torch.cat(
            [each.narrow(1, slot.first, self.shape.traits) for slot, each in zip(slots, known, strict=True)]
        )
        paints = self._painted(bucketed(traits))[: len(traits)].mT.contiguous().float().split_with_sizes(counts)
        for slot, where, record, paint in zip(slots, cells, known, paints, strict=True):
            (cover, light, own), under = paint.split_with_sizes([1, 1, 3], 1), colors.index_select(0, where)
            tint = 0 if slot.tint is None else record[:, slot.tint : slot.tint + 3, None] / 2 + 0.5
            colors = colors.index_copy(0, where, under + 0.5 * (own + light * tint - cover * under))
        return colors

    def _painted(self, traits: Tensor) -> Tensor:
        traits = self.read(traits)
        coordinates = 3 * self.offsets @ self.frame(traits).unflatten(1, (3, -1))
        paints: Tensor = self.paint(self.place(coordinates) + self.pose(traits)[:, None])
        return paints
