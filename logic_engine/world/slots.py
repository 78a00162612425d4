"""Projectile slots. A missile flies farther than a record can see, so for a step it is a record at its own cell.

This only changes how the same facts are written: whether a missile is loosed, flies on or hits is the engine's to say.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from logic_engine.schema import Range, Schema
from logic_engine.state import NO_ACTION, Engine, Ints, State, Step, Tie
from logic_engine.world.schema import BODY_FIELDS, DIRECTIONS, MISSILE_RANGE, SCHEMA, STEPS, Action, Field

RECORD_SCHEMA = Schema(
    map=SCHEMA.map,
    kinds={
        "creature": BODY_FIELDS | {"loosed": (False, True)},
        "missile": {"facing": DIRECTIONS, "flown": Range(min=1, max=MISSILE_RANGE)},
    },
    actions=SCHEMA.actions,
    window=SCHEMA.window,
)
"""What the network and its teacher step."""
CREATURE, MISSILE = range(2)
LOOSED = RECORD_SCHEMA.column("creature", "loosed")
FLOWN = RECORD_SCHEMA.column("missile", "flown")


def unfolded(state: State, actions: Ints) -> tuple[State, Ints]:
    """The creatures, and then a record for each slot in use, under the complement of its owner's id."""
    shots = state.fields[:, Field.SHOT]
    owners = np.flatnonzero(shots)
    facing, count = state.fields[owners, Field.FACING], len(state)
    fields = np.zeros((count + len(owners), len(RECORD_SCHEMA.columns)), np.int64)
    fields[:count, :LOOSED], fields[:count, LOOSED] = state.fields[:, :LOOSED], shots == 1
    fields[count:, Field.FACING], fields[count:, FLOWN] = facing, shots[owners]
    records = State(
        np.concatenate([state.ids, ~state.ids[owners]]),
        np.repeat([CREATURE, MISSILE], [count, len(owners)]),
        np.concatenate([state.xy, state.xy[owners] + STEPS[facing] * shots[owners, None]]),
        fields,
        state.terrain,
    )
    return records, np.concatenate([np.maximum(actions, Action.WAIT), np.full(len(owners), NO_ACTION)])


def folded(before: State, records: State) -> State:
    """The creatures of `before` that are still among the records, each with its missile back in its slot."""
    count = np.count_nonzero(records.kinds == CREATURE)
    ids, fields = records.ids[:count], records.fields[:count].copy()
    survivors = slice(None) if count == len(before) else np.isin(before.ids, ids)
    fields[:, Field.FACTION] = before.fields[survivors, Field.FACTION]
    if count < len(records):
        _, owners, missiles = np.intersect1d(ids, ~records.ids[count:], assume_unique=True, return_indices=True)
        fields[owners, Field.SHOT] = records.fields[count + missiles, FLOWN]
    return State(ids, records.kinds[:count], records.xy[:count], fields, records.terrain)


@dataclass(frozen=True)
class WorldEngine:
    """Steps states of SCHEMA, whose ids must not be negative, with an engine for RECORD_SCHEMA."""

    core: Engine
    digest: str

    def step(self, state: State, actions: Ints, forced: Sequence[Tie] = ()) -> Step:
        step = self.core.step(*unfolded(state, actions), forced)
        return replace(step, state=folded(state, step.state))
