"""Imported heightmaps. Keyed by content and never by world, so that versions and forks share them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from world_record.errors import InputError, StorageError
from world_record.height_grid import block_key, block_slices, grid_id, grid_size, pack_block, unpack_block
from world_record.store.database import Database
from world_record.store.shelf import Shelf
from world_record.store.tables import height_blocks


class HeightGrids(Shelf):
    """`get` gives one packed block. A grid's blocks are stored all together or not at all."""

    def __init__(self, database: Database) -> None:
        super().__init__(database, height_blocks)

    def keep(self, samples: NDArray[np.uint16]) -> str:
        """Returns the grid's id."""
        grid = grid_id(samples)
        if self.get(block_key(grid, (0, 0))) is None:
            rows = _rows(grid, samples)
            with self._database.writing() as connection:
                self._insert(connection, rows)
        return grid

    def dump(self, grid: str) -> bytes:
        samples = np.empty(grid_size(grid)[::-1], "<u2")
        for block, part in block_slices(grid).items():
            if (packed := self.get(block_key(grid, block))) is None:
                raise StorageError(f"the database has lost the imported heightmap {grid}")
            samples[part] = unpack_block(packed)
        return samples.tobytes()

    def restore(self, connection: Connection, grid: str, data: bytes) -> None:
        """Stores what `dump` gave, unless it is not what its id says."""
        try:
            samples = np.frombuffer(data, "<u2").reshape(grid_size(grid)[::-1])
        except ValueError:
            samples = None
        if samples is None or min(samples.shape) < 2 or grid_id(samples) != grid:
            raise InputError(f"the imported heightmap {grid[:60]} is damaged")
        self._insert(connection, _rows(grid, samples))

    def _insert(self, connection: Connection, rows: list[dict[str, str]]) -> None:
        connection.execute(self._database.insert(height_blocks).on_conflict_do_nothing(), rows)


def grids_named(edits: Iterable[Mapping[str, Any]]) -> set[str]:
    """The grids that some edits, as the log keeps them, need."""
    return {edit["grid"] for edit in edits if edit.get("op") == "import_ground"}


def _rows(grid: str, samples: NDArray[np.uint16]) -> list[dict[str, str]]:
    return [
        {"key": block_key(grid, block), "value": pack_block(samples[part])}
        for block, part in block_slices(grid).items()
    ]
