"""Squares of state with their pictures, and random batches cut from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from renderer.learned.unet import STRIDE


class Lessons(NamedTuple):
    records: Tensor  # [n, rows, columns, channels]
    places: Tensor  # [n, 3]: the level of zoom, and the first cell's column and row
    pixels: Tensor  # [n, frames, rows, columns, 3] bytes; the first frame is the present, and any others go back


def cut(
    shelves: Sequence[Lessons], count: int, side: int, frames: int, rng: np.random.Generator, device: torch.device
) -> Lessons:
    """`count` squares of `side` cells, in single precision and with colours from 0 to 1."""
    pieces = []
    for shelf in rng.integers(len(shelves), size=count).tolist():
        records, places, pixels = shelves[shelf]
        number, cell = rng.integers(len(records)), pixels.shape[2] // records.shape[1]
        y, x = (STRIDE * int(rng.integers((whole - side) // STRIDE + 1)) for whole in records.shape[1:3])
        picture = pixels[number, :frames, cell * y : cell * (y + side), cell * x : cell * (x + side)]
        square = records[number, y : y + side, x : x + side].float()
        pieces.append((square, places[number] + torch.tensor([0, x, y]), picture))
    records, places, pixels = (torch.stack(column).to(device) for column in zip(*pieces, strict=True))
    return Lessons(records, places, pixels / 255)
