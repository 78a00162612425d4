"""Who is in a cell."""

import numpy as np

from logic_engine.state import Ints, cell_keys

NOBODY = -1


class Occupancy:
    def __init__(self, cells: Ints) -> None:
        keys = cell_keys(cells)
        order = np.argsort(keys, kind="stable")
        # A last key above all others keeps every search within the arrays.
        self._keys, self._rows = np.append(keys[order], np.iinfo(np.int64).max), np.append(order, NOBODY)

    def at(self, cells: Ints) -> Ints:
        """For cells [..., 2], the first row of those given that is there, or NOBODY."""
        keys = cell_keys(cells)
        places = self._keys.searchsorted(keys)
        return np.where(self._keys[places] == keys, self._rows[places], NOBODY)
