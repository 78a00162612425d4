"""This process's simulation of one world, kept in step with the store, whichever process writes there."""

import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol

from world_record.store.receipts import AlreadyAnsweredError, Ticket
from world_record.store.store import StaleError, Store
from world_record.store.tenure import Claim
from world_record.store.timeline import Checkpoint
from world_record.store.worlds import WorldRow
from worldwright.simulation.frame import Frame
from worldwright.simulation.habitat import Habitat
from worldwright.simulation.journal import Journal
from worldwright.simulation.moment import Moment
from worldwright.simulation.past import Past
from worldwright.simulation.rules import Rules
from worldwright.simulation.simulation import Simulation

if TYPE_CHECKING:
    from worldwright.streaming.lands import Lands

FOLLOWED_TICKS = 60
"""Further behind than this, a checkpoint is the quicker way."""
REPORTS_RECALLED = 1_000

Listener = Callable[[Frame], None]


class Host(Protocol):
    """Whoever seats the world's players in this process."""

    @property
    def has_guests(self) -> bool:
        """Whether other processes have viewers, who see a tick only once it is stored."""

    def steer(self, frame: Frame) -> Mapping[str, int]:
        """What the avatars do. It is asked before every tick, of a step too."""

    def acks(self) -> str:
        """How far the ticks so far have got through the players' actions."""

    def follow(self, acks: str | None) -> None:
        """The same, as another process has stored it."""


class Present:
    """Its methods belong to one thread at a time. `frame` and `row` may be read by any."""

    frame: Frame
    row: WorldRow
    """The newest that has been taken in."""
    _simulation: Simulation
    _is_lost: bool
    """Whether the simulation holds something that will never be stored, and must be restored."""
    _journal: Journal
    _arrived: Moment | None
    """The moment that the last tick led to, before any edit or visit."""
    _checkpointed: tuple[int, int]
    """The work done and the version at the last checkpoint. Until one of them changes, no other is needed."""
    _unedited: tuple[Moment, Habitat] | None
    """The state before the edits since the last tick, which another process may have run on without."""

    def __init__(self, store: Store, lands: "Lands", world: WorldRow, engine: str) -> None:
        self.engine = engine
        self.host: Host | None = None
        self._store, self._lands, self._id = store, lands, world.id
        self._listeners: list[Listener] = []
        self._owed = self._unsaved = 0
        """The ticks of a step that are yet to be run, and those that are run and not stored."""
        self._ticket: Ticket | None = None
        self._saved_at = time.monotonic()
        self._restore(world)

    def listen(self, listener: Listener) -> Callable[[], None]:
        """It is given every new frame, and must return at once. Returns the function that ends this."""
        self._listeners = [*self._listeners, listener]

        def stop() -> None:
            self._listeners = [each for each in self._listeners if each is not listener]

        return stop

    def is_abreast_of(self, world: WorldRow) -> bool:
        """Whether it has all the time that the row has, edits apart."""
        is_own = world.tenure.keeper == self._store.process and self.frame.tick >= world.tick
        is_known = world.tenure.passages <= self.row.tenure.passages
        return not self._is_lost and (is_known or (is_own and world.tenure.passages == self.row.tenure.passages + 1))

    def _checkpoint(self, moment: Moment, *, kept: bool) -> None:
        engine = self._simulation.rules.signature if moment.worked != self._checkpointed[0] else ""
        self._journal.checkpoints.append(Checkpoint(moment.tick, engine, moment.encoded(), kept))
        self._checkpointed = moment.worked, moment.version

    def _save(self, *, checkpoint: bool = False, always: bool = False) -> bool:
        """False if another process stored time first, which then counts. `always` also takes or gives up the tick."""
        if self._is_lost:
            self._take_in()
        arrived, host = self._arrived, self.host
        if checkpoint and arrived and (arrived.worked, arrived.version) != self._checkpointed:
            self._checkpoint(arrived, kept=False)
        if not (self._journal or always):
            return True
        ticket = self._ticket if self._unsaved else None
        claim = Claim(self.row.tenure.passages, self._owed, ticket, host is not None, host.acks() if host else None)
        try:
            self.row = self._store.pass_time(self._id, self._journal.passage(), claim)
        except (StaleError, AlreadyAnsweredError):
            self._is_lost = bool(self._journal)
            self._take_in()
            return False
        self._journal, self._unsaved, self._saved_at = Journal(self.row.tick), 0, time.monotonic()
        self._catch_up(self.row)
        return True

    def _take_in(self) -> WorldRow:
        """Whatever has been edited or stepped, by any process."""
        world = self._store.world(self._id)
        if self._is_lost or world.tenure.passages != self.row.tenure.passages:
            is_near = world.tenure.era == self.row.tenure.era and world.tick <= self.row.tick + FOLLOWED_TICKS
            can_follow = is_near and not (self._is_lost or self._journal)
            self._is_lost, self._saved_at = True, time.monotonic()
            if self.host:
                self.host.follow(world.tenure.acks)
            (self._follow if can_follow else self._restore)(world)
        else:
            self._catch_up(world)
            self.row = world
        return world

    def _follow(self, world: WorldRow) -> None:
        """Runs another process's ticks again. They are a pure function of what it stored."""
        simulation = self._simulation
        if self._unedited:
            runs = self._store.timeline.runs(world, simulation.now, world.tick)
            if any(run.first < run.last and run.version < self.frame.version for run in runs):
                simulation.resume(*self._unedited)
        self._unedited = self._unedited if world.tick == simulation.now else None
        self._past(world).replay(simulation, world.tick, exactly=False)
        self._settle(world)

    def _restore(self, world: WorldRow) -> None:
        self._simulation = self._past(world).restore(0, world.tick, Rules(self.engine), exactly=False).copy()
        if self._listeners:
            missed = self._store.timeline.reports(world, since=self.frame.tick + 1, limit=REPORTS_RECALLED)
            self._simulation.recall([report for _, report in missed if report.tick <= world.tick])
        self._owed, self._unsaved, self._unedited = self._owed + self._unsaved, 0, None
        self._settle(world)

    def _settle(self, world: WorldRow) -> None:
        self._journal, self._arrived, self._checkpointed = Journal(world.tick), None, (self._simulation.worked, -1)
        self._apply_edits(world)
        self._publish(world)
        self._journal.reports.clear()  # whoever ran the ticks has stored them
        self._is_lost = False

    def _catch_up(self, world: WorldRow) -> None:
        if world.version > self.frame.version:
            self._apply_edits(world)
            self._publish()

    def _apply_edits(self, world: WorldRow) -> None:
        simulation = self._simulation
        if world.version > (moment := simulation.moment).version:
            self._unedited = self._unedited or (moment, simulation.habitat)
            self._past(world).catch_up(simulation, world.version)

    def _publish(self, world: WorldRow | None = None) -> None:
        is_news = self._simulation.frame is not vars(self).get("frame")
        self.frame = self._simulation.frame
        self.row = world or self.row
        if is_news:
            self._journal.reports += self.frame.reports
            for listener in self._listeners:
                listener(self.frame)

    def _past(self, world: WorldRow) -> Past:
        return Past(self._store, self._lands, world)
