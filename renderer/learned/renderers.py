"""The shipped networks behind the renderers' interface. They run on a GPU where there is one."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from renderer.learned import weights
from renderer.learned.flow import SOLVER_STEPS, WINDOW, Flow, FlowShape
from renderer.learned.layers import as_bytes
from renderer.learned.prefix import PATCH, RECENT_FRAMES, Recent
from renderer.learned.projection import project
from renderer.learned.unet import UNet, UNetShape
from renderer.stage import Stage
from renderer.stage.sheet import ZOOMS, Pixels, Sheet

CELLS_A_BATCH = 8_192


@cache
def load_unet(folder: Path) -> UNet:
    return weights.for_drawing(weights.load(folder / "unet.safetensors", UNetShape, UNet)[1])


@cache
def load_flow(folder: Path) -> Flow:
    return weights.load(folder / "flow.safetensors", FlowShape, Flow)[1].to(weights.best_device())


class UNetRenderer:
    def __init__(self, folder: Path = weights.SHIPPED) -> None:
        self._network, self._device = load_unet(folder), weights.best_device()

    @torch.inference_mode()
    def fill(self, stage: Stage, sheets: Sequence[Sheet]) -> list[Pixels]:
        """Sheets of one size go through the network together."""
        by_size: dict[tuple[int, int], list[Sheet]] = defaultdict(list)
        for sheet in dict.fromkeys(sheets):
            by_size[sheet.rows, sheet.columns].append(sheet)
        filled: dict[Sheet, Pixels] = {}
        for (rows, columns), alike in by_size.items():
            count = math.ceil(CELLS_A_BATCH / (rows * columns))
            for batch in (alike[first : first + count] for first in range(0, len(alike), count)):
                records = torch.from_numpy(np.stack([project(stage, sheet) for sheet in batch])).to(self._device)
                with weights.quickly(self._device):
                    colors = self._network(records, torch.tensor(list(map(_place_of, batch)), device=self._device))
                filled |= zip(batch, as_bytes(colors).cpu().numpy(), strict=True)
        return [filled[sheet] for sheet in sheets]


class _Drawn(NamedTuple):
    version: int
    tick: int
    sheet: Sheet
    latents: Tensor


class FlowRenderer:
    """It remembers each camera's last frames, and attends to those of the two ticks before unless an edit has come."""

    def __init__(self, folder: Path = weights.SHIPPED, steps: int = SOLVER_STEPS) -> None:
        self._network, self._device, self._steps = load_flow(folder), weights.best_device(), steps
        self._drawn: dict[int, list[_Drawn]] = defaultdict(list)

    @torch.inference_mode()
    def fill(self, stage: Stage, sheets: Sequence[Sheet]) -> list[Pixels]:
        with weights.quickly(self._device):
            return [self._fill(stage, sheet, self._drawn[camera]) for camera, sheet in enumerate(sheets)]

    def _fill(self, stage: Stage, sheet: Sheet, drawn: list[_Drawn]) -> Pixels:
        windows, device = _Windows(sheet), self._device
        records = windows.cut(torch.from_numpy(project(stage, windows.whole)).to(device))
        places = torch.tensor(windows.places(), device=device)
        drawn[:] = [
            each for each in drawn if each.version == stage.version and 0 < stage.tick - each.tick <= RECENT_FRAMES
        ]
        earlier = [
            (stage.tick - each.tick - 1, windows.cut(_laid_on(windows.whole, each)))
            for each in drawn
            if each.sheet.zoom == sheet.zoom
        ]
        # The same request gives the same picture.
        noise = torch.randn(
            *records.shape[:3], self._network.shape.codec.latents, generator=torch.Generator().manual_seed(stage.tick)
        )
        batches = []
        for batch in torch.split(torch.arange(len(records)), CELLS_A_BATCH // WINDOW**2):
            recent = [Recent(age, laid[batch, ..., :-1], laid[batch, ..., -1] > 0) for age, laid in earlier]
            batches.append(
                self._network.sample(noise[batch].to(device), records[batch], places[batch], recent, self._steps)
            )
        latents = windows.joined(torch.cat(batches))[: sheet.rows, : sheet.columns]
        drawn.append(_Drawn(stage.version, stage.tick, sheet, latents))
        return as_bytes(self._network.codec.decode(latents[None]))[0].cpu().numpy()


class _Windows:
    """Equal windows that cover a sheet, as few as can."""

    def __init__(self, sheet: Sheet) -> None:
        self._high, self._wide = (math.ceil(cells / WINDOW) for cells in (sheet.rows, sheet.columns))
        self._rows = PATCH * math.ceil(sheet.rows / self._high / PATCH)
        self._columns = PATCH * math.ceil(sheet.columns / self._wide / PATCH)
        self.whole = sheet._replace(rows=self._high * self._rows, columns=self._wide * self._columns)

    def places(self) -> list[tuple[int, int, int]]:
        level, west, south = _place_of(self.whole)
        return [
            (level, west + x * self._columns, south + y * self._rows)
            for y in range(self._high)
            for x in range(self._wide)
        ]

    def cut(self, cells: Tensor) -> Tensor:
        return cells.reshape(self._high, self._rows, self._wide, self._columns, -1).transpose(1, 2).flatten(0, 1)

    def joined(self, windows: Tensor) -> Tensor:
        return (
            torch.unflatten(windows, 0, (self._high, self._wide))
            .transpose(1, 2)
            .reshape(self.whole.rows, self.whole.columns, -1)
        )


def _place_of(sheet: Sheet) -> tuple[int, int, int]:
    return ZOOMS.index(sheet.zoom), sheet.west, sheet.south


def _laid_on(sheet: Sheet, old: _Drawn) -> Tensor:
    """An earlier frame's latents where they now lie, with one more channel that is 1 where there are any."""
    marked = functional.pad(old.latents, (0, 1), value=1)
    laid = marked.new_zeros(sheet.rows, sheet.columns, marked.shape[-1])
    x, y = old.sheet.west - sheet.west, old.sheet.south - sheet.south
    shared = marked[max(-y, 0) : max(sheet.rows - y, 0), max(-x, 0) : max(sheet.columns - x, 0)]
    laid[max(y, 0) : max(y, 0) + shared.shape[0], max(x, 0) : max(x, 0) + shared.shape[1]] = shared
    return laid
