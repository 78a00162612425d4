"""A game's state as arrays, and the interface that learned engines and their teachers share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

NO_ACTION = -1
OUTSIDE = -1  # what every layer reads as beyond the map's edge


def _no_cells() -> Ints:
    return np.empty((0, 2), np.int64)


@lru_cache(maxsize=64)
def cells_of(size: tuple[int, int]) -> Ints:
    """Every cell of a bounded map, row by row."""
    return np.ascontiguousarray(np.indices(size[::-1], np.int64).reshape(2, -1)[::-1].T)


@lru_cache
def cells_around(window: int) -> Ints:
    """The offsets within a square window, nearest first."""
    offsets = cells_of((2 * window + 1, 2 * window + 1)) - window
    return offsets[np.argsort((offsets**2).sum(axis=1), kind="stable")]


def cell_keys(cells: Ints) -> Ints:
    """One number for each cell."""
    return cells[..., 0] * 2**32 + cells[..., 1]


class CellMap(Protocol):
    """Map layers, read by cell so that a map may be endless. A map never changes in place."""

    @property
    def size(self) -> tuple[int, int] | None:
        """(width, height) from cell (0, 0), or None for an endless map."""

    def read(self, cells: Ints) -> NDArray[np.integer]:
        """For cells [n, 2] as (x, y), the index of each layer's value: [n, layers]."""

    def with_cells(self, cells: Ints, values: Ints) -> "CellMap":
        """This map with `values` [n, layers] in `cells` [n, 2]. Called only in games whose map changes."""


class GridMap:
    """A bounded map, from `layers[layer][y][x]`."""

    def __init__(self, layers: NDArray[np.integer]) -> None:
        self.layers = np.ascontiguousarray(layers, np.int16)
        self.size = (layers.shape[2], layers.shape[1])

    def read(self, cells: Ints) -> NDArray[np.integer]:
        (width, height), (x, y) = self.size, np.asarray(cells, np.int64).T
        # Read as unsigned, a negative coordinate is beyond the far edge too.
        inside = (x.view(np.uint64) < width) & (y.view(np.uint64) < height)
        found = self.layers.reshape(len(self.layers), -1).take(y * width + x, axis=1, mode="clip")
        return np.where(inside, found, OUTSIDE).T

    def with_cells(self, cells: Ints, values: Ints) -> "GridMap":
        layers = self.layers.copy()
        layers[:, cells[:, 1], cells[:, 0]] = values.T
        return GridMap(layers)


class NoMap:
    """The endless, plain ground of a game without map layers."""

    size = None

    def read(self, cells: Ints) -> NDArray[np.integer]:
        return np.zeros((len(cells), 1), np.int16)

    def with_cells(self, cells: Ints, values: Ints) -> "NoMap":
        return self


@dataclass(frozen=True, eq=False)
class State:
    """One row for each entity. The arrays are never written to once they are here."""

    ids: Ints  # [n], distinct; an engine sees only which of two ids is the lower
    kinds: Ints  # [n], indexes into Schema.kinds
    xy: Ints  # [n, 2], cells
    fields: Ints  # [n, len(Schema.columns)]; a column that the kind lacks is ignored
    terrain: CellMap
    inputs: tuple[int, ...] = ()  # one for each of Schema.inputs

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Ints | NDArray[np.bool_]) -> "State":
        return State(self.ids[rows], self.kinds[rows], self.xy[rows], self.fields[rows], self.terrain, self.inputs)


class Tie(NamedTuple):
    """A choice so close that another machine might make it differently: log it, and force it on replay."""

    record: tuple[int, ...]  # (id,) of an entity, or (x, y) of a map cell
    head: int  # which of the record's outputs
    value: int


@dataclass(frozen=True, eq=False)
class Step:
    state: State  # survivors in their old order, on the changed map
    changed_cells: Ints = field(default_factory=_no_cells)  # [m, 2]
    overruled: int = 0  # records for which the selector set the network's choice aside
    ties: tuple[Tie, ...] = ()


class Transition(NamedTuple):
    """What an engine learns from. Entities are matched by id: one missing afterwards is gone, a new one is ignored."""

    before: State
    actions: Ints
    after: State

    def rows_after(self) -> Ints:
        """For each entity of `before`, its row in `after`, or -1 if it is gone."""
        rows = {entity: row for row, entity in enumerate(self.after.ids.tolist())}
        return np.array([rows.get(entity, -1) for entity in self.before.ids.tolist()], np.int64)


class Engine(Protocol):
    def step(self, state: State, actions: Ints, forced: Sequence[Tie] = ()) -> Step:
        """One tick. `actions` [n] index Schema.actions or are NO_ACTION; `forced` are this tick's logged ties."""
