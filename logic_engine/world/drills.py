"""Lessons for the engine: made-up moments on compiled ground, far richer in rare cases than play is."""

import numpy as np

from logic_engine.state import NO_ACTION, Ints, State, Transition, cell_keys
from logic_engine.world.grounds import Grounds
from logic_engine.world.occupancy import NOBODY, Occupancy
from logic_engine.world.schema import BLOWS, STEPS, Action, Field
from logic_engine.world.slots import CREATURE, MISSILE, RECORD_SCHEMA
from logic_engine.world.teacher import Teacher
from logic_engine.world.terrain import is_passable

HUDDLE_SIZES = (1, 2, 3, 4, 6, 9, 16, 60)
HUDDLE_ODDS = (0.2, 0.26, 0.22, 0.15, 0.1, 0.05, 0.016, 0.004)
_LOWS, _HIGHS = np.array([(column.low, column.high) for column in RECORD_SCHEMA.columns]).T


class Drills:
    def __init__(self, grounds: Grounds, rng: np.random.Generator) -> None:
        self._terrain, self._rng = grounds.terrain, rng
        # Each sort of cell is about as likely a place as any other, however rare it is.
        sorts = cell_keys(grounds.layers.astype(np.int64))
        _, sort, counts = np.unique(sorts, return_inverse=True, return_counts=True)
        odds = 1 / np.maximum(counts, 30)[sort] * np.where(is_passable(grounds.layers), 2, 1)
        self._places = rng.choice(grounds.cells, 20_000, p=odds / odds.sum())

    def lesson(self, huddles: int = 400) -> Transition:
        rng, xy = self._rng, self._creatures(huddles)
        missiles = rng.choice(xy, len(xy) // 7)
        missiles += rng.integers(-2, 3, missiles.shape) * (rng.random((len(missiles), 1)) < 0.55)
        missiles = np.concatenate([missiles, rng.choice(self._places, len(missiles) // 3)])
        kinds = np.repeat([CREATURE, MISSILE], [len(xy), len(missiles)])
        fields = rng.integers(_LOWS, _HIGHS + 1, (len(kinds), len(_LOWS)))
        fields[rng.random(len(kinds)) < 0.72, Field.PROGRESS] = 0
        frail = rng.random(len(kinds)) < 0.35
        fields[frail, Field.HEALTH] = rng.integers(1, max(BLOWS) + 4, np.count_nonzero(frail))
        for kind, columns in enumerate(RECORD_SCHEMA.kind_columns):
            fields[np.ix_(kinds == kind, np.setdiff1d(np.arange(len(_LOWS)), columns))] = 0
        actions = np.concatenate([self._actions(xy), np.full(len(missiles), NO_ACTION)])
        ids = np.where(kinds == MISSILE, -1, 1) * (1 + rng.permutation(len(kinds)))
        before = State(ids, kinds, np.concatenate([xy, missiles]), fields, self._terrain)
        return Transition(before, actions, Teacher().step(before, actions).state)

    def _creatures(self, huddles: int) -> Ints:
        """Some stand where nobody could walk, as an edit may leave them."""
        rng = self._rng
        sizes = rng.choice(HUDDLE_SIZES, huddles, p=HUDDLE_ODDS)
        spread = np.repeat(1 + (sizes > 9), sizes)[:, None]
        xy = np.repeat(rng.choice(self._places, huddles), sizes, axis=0)
        xy += rng.integers(-spread, spread + 1, xy.shape)
        xy = xy[is_passable(self._terrain.read(xy)) | (rng.random(len(xy)) < 0.35)]
        return xy[np.unique(cell_keys(xy), return_index=True)[1]]

    def _actions(self, xy: Ints) -> Ints:
        """Mostly aimed at a body, or at a cell that another could also enter."""
        rng, bodies = self._rng, Occupancy(xy)
        deed = rng.choice(
            [Action.WAIT, Action.MOVE_N, Action.STRIKE_N, Action.SHOOT_N], len(xy), p=(0.1, 0.6, 0.22, 0.08)
        )
        ahead = xy[:, None] + STEPS
        taken = bodies.at(ahead) != NOBODY
        has_rival = np.count_nonzero(bodies.at(ahead[:, :, None] + STEPS) != NOBODY, axis=-1) > 1
        appeal = np.where((deed == Action.MOVE_N)[:, None], 1.3 * taken + 1.6 * (has_rival & ~taken), 2 * taken)
        return np.asarray(deed + (deed != Action.WAIT) * (appeal + rng.gumbel(size=appeal.shape)).argmax(axis=1))
