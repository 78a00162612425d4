"""Commits proposals: once for each idempotency key, and never on a world that has moved on."""

import random
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from world_record.errors import ConflictError
from world_record.store.receipts import Ticket
from world_record.store.store import StaleError, Store
from world_record.store.worlds import WorldRow
from worldwright.outcome import Outcome
from worldwright.proposals import Proposal
from worldwright.simulation.lives import Lives

MAX_ATTEMPTS = 40
BACKOFF_S = 0.01

Propose = Callable[[WorldRow], Proposal]


@dataclass(frozen=True)
class Write:
    """The terms on which a request is to be carried out."""

    world_id: str
    ticket: Ticket | None = None
    expected_version: int | None = None
    dry_run: bool = False


class Writer:
    def __init__(self, store: Store, lives: Lives) -> None:
        self._store, self._lives = store, lives
        self._locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._locks_guard = threading.Lock()

    def carry_out(self, write: Write, prepare: Callable[[WorldRow], Propose]) -> Outcome:
        """`prepare` does the slow part that no edit can make stale, such as asking a model. It runs at most once."""
        with self._lock(write.ticket):
            world = self._store.world(write.world_id)
            if answer := self._store.first_answer(write.ticket):
                return Outcome.model_validate(answer)
            propose = prepare(check_version(write.expected_version, world))
            world = check_version(write.expected_version, self._store.world(write.world_id))
            if write.dry_run:
                return self._preview(world, propose(world))
            return self._commit(write, propose, world)

    def _preview(self, world: WorldRow, proposal: Proposal) -> Outcome:
        if not proposal.steps:
            return proposal.outcome
        outcome = proposal.telling(edits=[edit for step in proposal.steps for edit in step.edits]).outcome
        return outcome.as_preview(self._store.previews.keep(world, proposal.model_dump_json()), world.version)

    def _commit(self, write: Write, propose: Propose, world: WorldRow) -> Outcome:
        # The first try is worked out in the open, so that a slow one holds up nobody. Later tries keep this
        # process's other writers waiting, so that only another process can overtake them.
        proposal = propose(world)
        with self._lock(write.world_id):
            for attempt in range(MAX_ATTEMPTS):
                with suppress(StaleError):
                    return self._store_proposal(write, world, proposal)
                time.sleep(random.uniform(0, BACKOFF_S * attempt))
                world = check_version(write.expected_version, self._store.world(write.world_id))
                proposal = propose(world)
        raise ConflictError("other processes keep changing this world; nothing was changed, so try again")

    def _store_proposal(self, write: Write, world: WorldRow, proposal: Proposal) -> Outcome:
        answer = proposal.outcome.model_dump(mode="json", exclude_defaults=True)
        with self._lives.standing_still(world.id) if proposal.steps else nullcontext():
            kept = self._store.commit(world, proposal.steps, answer, ticket=write.ticket, memory=proposal.memory)
        return proposal.outcome if kept is answer else Outcome.model_validate(kept)

    def _lock(self, key: Hashable) -> AbstractContextManager[Any]:
        if key is None:
            return nullcontext()
        with self._locks_guard:
            return self._locks.setdefault(key, threading.Lock())


def check_version(expected: int | None, world: WorldRow) -> WorldRow:
    if expected not in (None, world.version):
        raise ConflictError(f"the world is at version {world.version}, not {expected}")
    return world
