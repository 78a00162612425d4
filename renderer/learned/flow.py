"""A flow-matching transformer from noise to a window's latents, given the prefix and the frames before."""

from collections.abc import Sequence

import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional

from renderer.learned.codec import Codec, CodecShape
from renderer.learned.layers import Gated, Mixer, gathered, spread
from renderer.learned.prefix import HEADS, PATCH, TEXTURES, Prefix, PrefixMaker, Recent, turned
from renderer.learned.projection import TINTS
from renderer.stage.sheet import CELL

SOLVER_STEPS = 5
WINDOW = 12 * PATCH
"""Cells a side, at most, that attend to each other."""


class FlowShape(BaseModel, frozen=True):
    codec: CodecShape = CodecShape()
    width: int = 96
    blocks: int = 2


class _Block(nn.Module):
    """The frame's tokens attend to each other, to the prefix and to earlier frames, none of which attends to them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.heads, self.joined = nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.think = Gated(width, width)
        nn.init.zeros_(self.joined.weight)

    def forward(self, tokens: Tensor, prefix: Prefix) -> Tensor:
        queries, keys, values = self.heads(self.norm(tokens)).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        seen = functional.scaled_dot_product_attention(
            turned(queries, prefix.turns),
            torch.cat([prefix.keys, turned(keys, prefix.turns)], 2),
            torch.cat([prefix.values, values], 2),
            functional.pad(prefix.is_there, (0, tokens.shape[1]), value=True)[:, None, None],
        )
        return self.think.forward(tokens + self.joined(seen.transpose(1, 2).flatten(2)))


class Flow(nn.Module):
    def __init__(self, shape: FlowShape) -> None:
        super().__init__()
        self.shape, width, latents = shape, shape.width, shape.codec.latents
        self.codec, self.prefix = Codec(shape.codec).requires_grad_(False), PrefixMaker(width, latents)
        self.noisy, self.when = nn.Linear(PATCH**2 * latents, width), nn.Linear(2, width)
        self.blocks = nn.ModuleList(_Block(width) for _ in range(shape.blocks))
        self.unfold = nn.Linear(width, PATCH**2 * width)
        self.head = Gated(width, width)
        self.mixer = Mixer(width, TINTS, TEXTURES, CELL)
        nn.init.zeros_(self.unfold.weight)

    def forward(self, noisy: Tensor, time: Tensor, prefix: Prefix) -> Tensor:
        """Where the flow through `noisy` ends. `time` [batch] runs from 0 at pure noise to 1."""
        patches = gathered(noisy * time[:, None, None, None], PATCH)
        tokens = (
            self.noisy(patches).flatten(1, 2) + self.when(torch.stack([time, time**2], 1))[:, None] + prefix.map_tokens
        )
        for block in self.blocks:
            tokens = block(tokens, prefix)
        cells = self.head(prefix.cells + spread(self.unfold(tokens).unflatten(1, patches.shape[1:3]), PATCH))
        # The end is said as a mixture of the state's colours, which is learned far sooner than bare latents are.
        colors = self.mixer(*(grid.flatten(0, 2) for grid in (cells, prefix.grain, prefix.tints)))
        return self.codec.encode_cells(colors.mT.reshape(*noisy.shape[:3], -1))

    def sample(
        self, noise: Tensor, records: Tensor, places: Tensor, recent: Sequence[Recent], steps: int = SOLVER_STEPS
    ) -> Tensor:
        """Euler's method along the velocity, which is the way that is left over the time that is left."""
        prefix, latents = self.prefix(records, places, recent), noise
        for step in range(steps):
            end = self(latents, noise.new_full((len(noise),), step / steps), prefix)
            latents = latents + (end - latents) / (steps - step)
        return latents
