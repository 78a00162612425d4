"""The one rule around the network: nothing leaves a bounded map, and kinds that never share a cell do not.

It reads no terrain and none of the network's chances, so it decides alike on every machine.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from logic_engine.state import State, Step, cell_keys


def select(before: State, proposal: Step, apart: NDArray[np.bool_]) -> Step:
    """Sends back whoever stepped off the map or into a taken cell: who stayed keeps it, else the lowest id."""
    after = proposal.state
    origins = before.xy if len(after) == len(before) else before.xy[np.isin(before.ids, after.ids)]
    xy, overruled = after.xy.copy(), 0
    refused = _intruders(after, origins, apart)
    if after.terrain.size:
        refused |= ((xy < 0) | (xy >= after.terrain.size)).any(axis=1) & (xy != origins).any(axis=1)
    while refused.any():  # one who is sent back may turn another away in turn
        xy[refused] = origins[refused]
        overruled += int(refused.sum())
        after = replace(after, xy=xy)
        refused = _intruders(after, origins, apart)
    return replace(proposal, state=after, overruled=overruled) if overruled else proposal


def _intruders(state: State, origins: NDArray[np.int64], apart: NDArray[np.bool_]) -> NDArray[np.bool_]:
    refused = np.zeros(len(state), np.bool_)
    keys = cell_keys(state.xy)
    in_order = np.sort(keys)
    if not len(shared := in_order[1:][in_order[1:] == in_order[:-1]]):
        return refused
    has_moved = keys != cell_keys(origins)
    crowded = np.flatnonzero(np.isin(keys, shared))
    admitted: dict[int, list[int]] = defaultdict(list)
    for row in crowded[np.lexsort((state.ids[crowded], has_moved[crowded]))].tolist():
        kind, others = state.kinds[row], admitted[keys[row]]
        if has_moved[row] and any(apart[kind, other] for other in others):
            refused[row] = True
        else:
            others.append(kind)
    return refused
