"""How things move in a game: within which edges, whether those wrap, and by which steps and jumps."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from logic_engine.compass import turned
from logic_engine.state import Ints

MAX_MOVES = 64
MAX_JUMPS = 8
MAX_BOARD = 512
MIN_SIGHTINGS = 3
MIN_EDGE_SHARE = 0.05  # of an average row's visits; fewer, and it is only as far as anyone happened to roam
MIN_JUMP_SHARE = 0.1  # of a kind's leaps; fewer, and it is one of many places chosen at random

Cell = tuple[int, int]


class Board(BaseModel, frozen=True):
    """The cells that the entities of a game without a map keep to."""

    corner: Cell
    size: Cell

    def holds(self, cells: Ints) -> NDArray[np.bool_]:
        return np.asarray(((cells >= self.corner) & (cells - self.corner < self.size)).all(axis=1))


def find_board(xy: Ints) -> Board | None:
    if not len(xy) or (size := np.ptp(xy, axis=0) + 1).max() > MAX_BOARD:
        return None
    corner = xy.min(axis=0)
    visits = [np.bincount(along) for along in (xy - corner).T]
    if any(min(rows[0], rows[-1]) < max(MIN_SIGHTINGS, MIN_EDGE_SHARE * rows.mean()) for rows in visits):
        return None
    return Board(corner=corner.tolist(), size=size.tolist())


def shortest(moves: Ints, periods: Ints) -> Ints:
    """Moves the short way round a map that wraps. A period of 0 is an axis that does not."""
    half = periods // 2
    return np.where(periods > 0, (moves + half) % np.maximum(periods, 1) - half, moves)


def is_leap(moves: Ints, window: int) -> NDArray[np.bool_]:
    return np.asarray((np.abs(moves) > max(window, 1)).any(axis=1))


def find_wraps(kinds: Ints, moves: Ints, sizes: Ints, window: int) -> tuple[bool, bool]:
    """An axis wraps if most of some kind's leaps along it are short steps the other way."""
    is_short = ~is_leap(shortest(moves, sizes), window)

    def wraps(axis: int) -> bool:
        leaps = is_leap(moves[:, [axis]], window)
        short = np.bincount(kinds[leaps], is_short[leaps])
        return bool((short >= np.maximum(MIN_SIGHTINGS, 0.6 * np.bincount(kinds[leaps]))).any())

    return wraps(0), wraps(1)


def find_jumps(kinds: Ints, moves: Ints, ends: Ints, window: int) -> list[Cell]:
    """The cells that things leap to from all over, such as a start to which they are sent back."""
    leaps = is_leap(moves, window)
    ways = np.unique(np.column_stack([kinds, ends, moves])[leaps], axis=0)
    of_kind, jumps = np.bincount(ways[:, 0]), []
    for (kind, x, y), origins in Counter(map(tuple, ways[:, :3].tolist())).most_common():
        if origins >= max(2 * MIN_SIGHTINGS, MIN_JUMP_SHARE * of_kind[kind]):
            jumps.append((x, y))
    return list(dict.fromkeys(jumps))[:MAX_JUMPS]


def common_moves(moves: Ints, turning: bool) -> list[Cell]:
    """Staying comes first. Where records are turned, a move seen one way is possible all four ways."""
    counts = Counter(map(tuple, moves[moves.any(axis=1)].tolist()))
    common = np.array([(0, 0), *(move for move, _ in counts.most_common(MAX_MOVES))], np.int64)
    return list(dict.fromkeys((x, y) for turn in range(4 if turning else 1) for x, y in turned(common, turn).tolist()))
