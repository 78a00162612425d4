"""Commits proposals: once for each idempotency key, and never on a world that has moved on."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

from cachetools import LRUCache

from world_record.errors import ConflictError, StorageError, WorldwrightError
from world_record.store.receipts import Ticket
from world_record.store.store import StaleError, Store
from world_record.store.worlds import WorldRow
from worldwright.outcome import Outcome
from worldwright.proposals import Proposal
from worldwright.simulation.lives import Lives

PATIENCE_S = 60
POLL_S = 0.002
LEAST_RESERVED_S = 1.0
WORLDS_REMEMBERED = 256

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
        self._made: LRUCache[str, range] = LRUCache(WORLDS_REMEMBERED)
        self._guard = threading.Lock()

    def carry_out(self, write: Write, prepare: Callable[[WorldRow], Propose]) -> Outcome:
        """`prepare` does the slow part that no edit can make stale, such as asking a model. It runs at most once."""
        with self._lock(write.ticket) if write.ticket else nullcontext():
            world = self._store.world(write.world_id)
            try:
                return self._first_answer(write) or self._afresh(write, prepare, world)
            except WorldwrightError:
                # The same request, sent to another process too, may be what has changed the world under this one.
                if answer := self._first_answer(write):
                    return answer
                raise

    def has_made(self, world_id: str, first: int, last: int) -> bool:
        """Whether this process made all those versions, of late."""
        with self._guard:
            made = self._made.get(world_id, ())
        return first in made and last in made

    def _first_answer(self, write: Write) -> Outcome | None:
        answer = self._store.first_answer(write.ticket)
        return Outcome.model_validate(answer) if answer else None

    def _afresh(self, write: Write, prepare: Callable[[WorldRow], Propose], world: WorldRow) -> Outcome:
        propose = prepare(check_version(write.expected_version, world))
        if write.dry_run:
            world = self._latest(write)
            return self._preview(world, propose(world))
        return self._commit(write, propose)

    def _preview(self, world: WorldRow, proposal: Proposal) -> Outcome:
        if not proposal.steps:
            return proposal.outcome
        outcome = proposal.telling(edits=[edit for step in proposal.steps for edit in step.edits]).outcome
        return outcome.as_preview(self._store.previews.keep(world, proposal.model_dump_json()), world.version)

    def _commit(self, write: Write, propose: Propose) -> Outcome:
        # While nobody else is writing, a try is worked out in the open, so that a slow one holds up nobody. The next
        # keeps this process's other writers waiting, and those after it every process's.
        queue = self._lock(write.world_id)
        in_the_open = None if queue.locked() else (world := self._latest(write), propose(world))
        with queue:
            if in_the_open:
                with suppress(StaleError):
                    return self._store_proposal(write, *in_the_open)
            began, tried_s = time.monotonic(), 0.0
            while time.monotonic() < began + PATIENCE_S:
                with self._turn(write, tried_s) as world:
                    started = time.monotonic()
                    with suppress(StaleError):
                        return self._store_proposal(write, world, propose(world))
                    tried_s = time.monotonic() - started
        raise ConflictError("other processes keep changing this world; nothing was changed, so try again")

    @contextmanager
    def _turn(self, write: Write, lost_s: float) -> Iterator[WorldRow]:
        """Waits out other processes' reservations. After a try that was lost, it makes one for time enough."""
        process, reserve_s = self._store.process, max(LEAST_RESERVED_S, 3 * lost_s)
        try:
            while True:
                while (world := self._latest(write)).tenure.is_reserved_from(process):
                    time.sleep(POLL_S)
                if not lost_s or self._store.reserve(world.id, reserve_s):
                    break
            yield self._latest(write) if lost_s else world
        finally:
            with suppress(StorageError):  # it runs out by itself
                if lost_s and self._store.world(write.world_id).tenure.reserved_by == process:
                    self._store.reserve(write.world_id, 0)

    def _latest(self, write: Write) -> WorldRow:
        return check_version(write.expected_version, self._store.world(write.world_id))

    def _store_proposal(self, write: Write, world: WorldRow, proposal: Proposal) -> Outcome:
        answer = proposal.outcome.model_dump(mode="json", exclude_defaults=True)
        with self._lives.standing_still(world.id) if proposal.steps else nullcontext():
            kept = self._store.commit(world, proposal.steps, answer, ticket=write.ticket, memory=proposal.memory)
        if kept is not answer:
            return Outcome.model_validate(kept)
        with self._guard:
            made, first = self._made.get(world.id, range(0)), world.version + 1
            self._made[world.id] = range(made.start if made.stop == first else first, first + len(proposal.steps))
        return proposal.outcome

    def _lock(self, key: Hashable) -> threading.Lock:
        with self._guard:
            return self._locks.setdefault(key, threading.Lock())


def check_version(expected: int | None, world: WorldRow) -> WorldRow:
    if expected not in (None, world.version):
        raise ConflictError(f"the world is at version {world.version}, not {expected}")
    return world
