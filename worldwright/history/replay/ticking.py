"""Runs a world's stored ticks again from the first, and compares the creatures with each stored state."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator

from world_record.errors import ConflictError
from world_record.store.store import Store
from world_record.store.timeline import Run
from world_record.store.worlds import WorldRow
from worldwright.history.shapes import Divergence
from worldwright.simulation.creature import Creature
from worldwright.simulation.frame import Frame
from worldwright.simulation.moment import Moment
from worldwright.simulation.past import Past
from worldwright.simulation.rules import Rules
from worldwright.streaming.lands import Lands

SHOWN_CHARS = 100


class Ticking:
    """It reads the stored features only of versions that the replay has already found true."""

    def __init__(self, store: Store, lands: Lands, world: WorldRow, last_tick: int, every: int) -> None:
        self.compared = 0
        self.divergence: Divergence | None = None
        self._timeline, self._world, self._last_tick, self._every = store.timeline, world, last_tick, every
        self._past = Past(store, lands, world)
        self._simulation = self._past.beginning(Rules("learned"))
        self._runs = store.timeline.all_runs(world, last_tick)
        self._next_run = next(self._runs, None)
        self._stored_ticks = store.timeline.checkpoint_ticks(world)
        self._agreed_at = 0

    @property
    def now(self) -> int:
        return self._simulation.now

    def frame(self, version: int) -> Frame:
        """It leaves the simulation as it is, since the next ticks may have been run on an older version."""
        simulation = self._simulation
        return Frame(*self._past.caught_up(simulation.moment, simulation.habitat, version))

    def through(self, version: int, *, is_last: bool) -> Iterator[int]:
        """Runs the ticks that were run on that version or before, and yields a tick now and then."""
        while (run := self._next_run) and run.version <= version and not self.divergence:
            if run.first != self.now:
                self._diverge(run.version, f"the log of ticks jumps from tick {self.now:,} to {run.first:,}")
                return
            yield from self._run(run)
            self._next_run = next(self._runs, None)
        if is_last and self.now < self._last_tick and not self.divergence:
            self._diverge(version, f"the log of ticks ends at tick {self.now:,}, short of {self._last_tick:,}")

    def _run(self, run: Run) -> Iterator[int]:
        while not self.divergence:
            stored = self._stored_ticks[bisect_right(self._stored_ticks, self.now) :][:1]
            stop = min(run.last, (self.now // self._every + 1) * self._every, *stored)
            try:
                self._past.run(self._simulation, run._replace(last=stop))
                if stop in stored:
                    self._compare(run.version)
            except ConflictError as error:
                self.divergence = Divergence(sort="weights", version=run.version, tick=self.now, message=str(error))
            except (ValueError, zlib.error):
                self._diverge(run.version, f"what is stored of ticks {run.first:,} to {stop:,} cannot be read")
            if run.first < run.last and not self.divergence:
                yield stop
            if stop == run.last:
                return

    def _compare(self, version: int) -> None:
        checkpoint = self._timeline.checkpoint(self._world, self.now)
        if checkpoint is None or checkpoint.tick != self.now:  # live play has replaced it with a later one
            return
        stored, replayed = Moment.decoded(checkpoint.body), Moment.decoded(self._simulation.moment.encoded())
        if stored != replayed:
            ids = sorted(stored.residents.keys() | replayed.residents.keys())
            pairs = ((replayed.residents.get(each), stored.residents.get(each)) for each in ids)
            unlike = next(
                (_difference(*pair) for pair in pairs if pair[0] != pair[1]), "the count of busy ticks differs"
            )
            self._diverge(version, f"{unlike}; they last agreed at tick {self._agreed_at:,}")
        else:
            self.compared, self._agreed_at = self.compared + 1, self.now

    def _diverge(self, version: int, message: str) -> None:
        self.divergence = Divergence(sort="tick", version=version, tick=self.now, message=message)


def _difference(replayed: Creature | None, stored: Creature | None) -> str:
    creature = replayed or stored
    assert creature, "one side has it"
    label = f"{creature.item.name} ({creature.id})" if creature.item.name else creature.id
    if replayed is None or stored is None:
        return f"{label} has woken only in the {'replay' if replayed else 'stored state'}"
    name = next(name for name in Creature._fields if getattr(replayed, name) != getattr(stored, name))
    now, then = (str(getattr(each, name))[:SHOWN_CHARS] for each in (replayed, stored))
    return f"`{name}` of {label} is {now} in the replay, and {then} in the stored state"
