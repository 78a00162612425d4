"""Any moment of a world, from the checkpoint before it and the inputs since."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from world_record.errors import ConflictError
from world_record.geometry import Cell
from world_record.store.chronicle import Chronicle
from world_record.store.store import Store
from world_record.store.timeline import Run
from world_record.store.worlds import WorldRow
from worldwright.simulation.backlog import joined, versions_that_matter
from worldwright.simulation.habitat import Habitat
from worldwright.simulation.journal import Inputs
from worldwright.simulation.moment import Moment
from worldwright.simulation.revisions import Revision, revised
from worldwright.simulation.rules import Rules
from worldwright.simulation.simulation import Simulation

if TYPE_CHECKING:
    from worldwright.streaming.lands import Lands

ENTRIES_AT_ONCE = 500
FEW_ENTRIES = 4


class Past:
    """Of one world, up to where it stood when its row was read."""

    def __init__(self, store: Store, lands: "Lands", world: WorldRow) -> None:
        self._store, self._maker, self._world = store, lands.maker(world), world

    def restore(self, version: int, tick: int, rules: Rules, *, exactly: bool = True) -> Simulation:
        """It goes on under `rules`. Unless `exactly`, today's weights may stand in for those that ran a tick."""
        checkpoint = self._store.timeline.checkpoint(self._world, tick)
        moment = Moment.decoded(checkpoint.body) if checkpoint else Moment()
        simulation = Simulation(moment, self._habitat(moment.version), rules)
        self.replay(simulation, tick, exactly=exactly)
        if simulation.now and version > simulation.moment.version:
            simulation.resume(self._skimmed(simulation.moment, version), self._habitat(version))
        self.catch_up(simulation, version)
        return simulation

    def beginning(self, rules: Rules) -> Simulation:
        return Simulation(Moment(), self._habitat(0), rules)

    def replay(self, simulation: Simulation, tick: int, *, exactly: bool = True) -> None:
        """Runs the stored ticks, joins and leaves from where the simulation is. It then goes on under its own rules."""
        rules = simulation.rules
        for run in self._store.timeline.runs(self._world, simulation.now, tick):
            self.run(simulation, run, exactly=exactly)
        simulation.rules = rules

    def run(self, simulation: Simulation, run: Run, *, exactly: bool = True) -> None:
        """Up to the run's last tick, under the rules that ran it."""
        if run.engine:
            simulation.rules = _rules_of(run, exactly)
        inputs = Inputs.decoded(run.inputs)
        if inputs.joined:
            simulation.admit(inputs.joined)
        if inputs.left:
            simulation.leave(inputs.left)
        if run.first < run.last:
            self.catch_up(simulation, run.version)
        stops = sorted({*inputs.actions, run.last})
        while (now := simulation.now) < run.last:
            most = min(stops[bisect_right(stops, now)], run.last) - now
            simulation.stride(most, inputs.actions.get(now, {}), inputs.ties.get(now, ()))

    def catch_up(self, simulation: Simulation, version: int) -> None:
        if version > simulation.moment.version:
            simulation.resume(*self.caught_up(simulation.moment, simulation.habitat, version))

    def caught_up(self, moment: Moment, habitat: Habitat, version: int) -> tuple[Moment, Habitat]:
        """Entries are taken in one by one, so that it makes no odds whether anyone looked in between."""
        later = self._habitat(version)
        if moment.tick == 0:
            return moment._replace(version=version), later
        if version - moment.version > FEW_ENTRIES:
            return self._skimmed(moment, version), later
        residents, revisions = moment.residents, list(self._revisions(moment.version + 1, version, later))
        for revision in revisions:
            residents = revised(residents, revision)
        reshaped, entered = _stirred(revisions)
        later.take_over(habitat, reshaped | entered)
        waiting = {"reshaped": joined(moment.reshaped, reshaped), "entered": joined(moment.entered, entered)}
        return Moment(moment.tick, version, residents, moment.worked, **waiting), later

    def _skimmed(self, moment: Moment, version: int) -> Moment:
        """The same moment, from only the entries that bear on creatures. The others wait until a tick needs them."""
        first, residents = moment.version + 1, moment.residents
        for each in versions_that_matter(Chronicle(self._store.database, self._world, version), first, residents):
            for revision in self._revisions(each, each, self._habitat(each)):
                residents = revised(residents, revision)
        stirred = cache(lambda: _stirred(self._revisions(first, version, self._habitat(version), with_land=False)))
        reshaped = joined(moment.reshaped, set(), lambda: stirred()[0])
        entered = joined(moment.entered, set(), lambda: stirred()[1])
        return Moment(moment.tick, version, residents, moment.worked, reshaped, entered)

    def _revisions(self, first: int, last: int, latest: Habitat, *, with_land: bool = True) -> Iterator[Revision]:
        """A revision's tiles do not depend on its land, which is dear to make for each."""
        for start in range(first, last + 1, ENTRIES_AT_ONCE):
            for entry in self._store.history(self._world, start, min(start + ENTRIES_AT_ONCE - 1, last)):
                features = self._store.features(self._world, entry.version)
                land = self._maker.land(features) if with_land and entry.version < last else latest.land
                yield Revision.of_entry(entry, features, land)

    def _habitat(self, version: int) -> Habitat:
        features = self._store.features(self._world, version)
        return Habitat(
            self._maker.land(features), features, lambda: self._store.designer_position(self._world, version)
        )


def _stirred(revisions: Iterable[Revision]) -> tuple[set[Cell], set[Cell]]:
    """The tiles that they reshaped, and those that they put a creature in."""
    reshaped: set[Cell] = set()
    entered: set[Cell] = set()
    for revision in revisions:
        reshaped |= revision.reshaped
        entered |= revision.entered
    return reshaped, entered


def _rules_of(run: Run, exactly: bool) -> Rules:
    rules = Rules.of_signature(run.engine)
    if exactly and rules.signature != run.engine:
        raise ConflictError(
            f"ticks {run.first} to {run.last} were run by the weights {run.engine}, and these are {rules.signature}; "
            "replay them with the release that ran them"
        )
    return rules
