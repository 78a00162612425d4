"""A look: the U-Net that has learned one game's art, from a recording and its frames."""

from pathlib import Path
from typing import Self

import numpy as np
import torch
from PIL import Image
from pydantic import BaseModel

from logic_engine.schema import Column, Range, Schema
from logic_engine.state import Ints, State, cells_of
from renderer.learned import weights
from renderer.learned.layers import as_bytes
from renderer.learned.unet import STRIDE, UNet, UNetShape
from renderer.stage.terrain import Singles

LOOK_FILE = "look.safetensors"
LEAST_SIDE = 16
"""In cells. A smaller board is padded to this."""
MOST_CHOICES = 32
"""A field with more values is given by its binary digits."""


class LookShape(BaseModel, frozen=True):
    game: Schema
    unet: UNetShape
    y_is_up: bool
    board: tuple[int, int]
    """Cells wide and high, for a game without a map."""


class Look:
    def __init__(self, shape: LookShape, network: UNet) -> None:
        self.shape, self._network = shape, network

    @classmethod
    def load(cls, folder: Path) -> Self:
        shape, network, _ = weights.load(Path(folder) / LOOK_FILE, LookShape, lambda shape: UNet(shape.unet))
        return cls(shape, network.to(weights.best_device()))

    @torch.inference_mode()
    def draw(self, state: State) -> Image.Image:
        (width, height), device = state.terrain.size or self.shape.board, weights.best_device()
        records = torch.from_numpy(records_of(self.shape.game, state, (width, height)))[None].to(device)
        colors, cell = self._network(records, torch.zeros(1, 3, dtype=torch.long, device=device)), self.shape.unet.cell
        pixels = as_bytes(colors)[0, : cell * height, : cell * width].cpu().numpy()
        return Image.fromarray(pixels[::-1] if self.shape.y_is_up else pixels)


def records_of(schema: Schema, state: State, size: tuple[int, int]) -> Singles:
    """[y, x, channels], padded. The first channel marks the board, the second any entity; the schema gives the rest."""
    (width, height), xy = size, state.xy
    is_on = ((xy >= 0) & (xy < size)).all(axis=1)
    places, layers = xy[:, 1] * width + xy[:, 0], state.terrain.read(cells_of(size))
    blocks = [np.ones((width * height, 1)), np.isin(np.arange(width * height), places[is_on])[:, None]]
    blocks += (_coded(Column(*layer), values) for layer, values in zip(schema.layers.items(), layers.T, strict=True))
    blocks += (
        _coded(*each)
        for each in zip(schema.input_columns, np.outer(state.inputs, np.ones(width * height, np.int64)), strict=True)
    )
    for kind, columns in enumerate(schema.kind_columns):
        rows = np.flatnonzero(is_on & (state.kinds == kind))
        fields = np.hstack(
            [np.ones((len(rows), 1)), *(_coded(schema.columns[at], state.fields[rows, at]) for at in columns)]
        )
        blocks.append(block := np.zeros((width * height, fields.shape[1])))
        block[places[rows]] = fields  # of two of a kind in one cell, the one listed later
    padding = [(0, max(LEAST_SIDE - side, -side % STRIDE)) for side in (height, width)]
    return np.pad(np.hstack(blocks, dtype=np.float32).reshape(height, width, -1), [*padding, (0, 0)])


def _coded(column: Column, values: Ints) -> Singles:
    steps, most = values.astype(np.int64)[:, None] - column.low, column.high - column.low
    code = steps == np.arange(most + 1) if most < MOST_CHOICES else steps >> np.arange(most.bit_length()) & 1
    amounts = [steps / max(most, 1)] if isinstance(column.values, Range) else []
    return np.hstack([code, *amounts], dtype=np.float32)
