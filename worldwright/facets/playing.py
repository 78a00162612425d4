"""Time and creatures."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from world_record.creatures import Report
from world_record.geometry import Point
from world_record.store.worlds import WorldRow
from worldwright import inputs
from worldwright.facets.changing import Changing
from worldwright.facets.handle import Terms
from worldwright.inputs import checking
from worldwright.outcome import Outcome
from worldwright.writer import check_version

if TYPE_CHECKING:
    from worldwright.simulation.living import Living
    from worldwright.simulation.simulation import Simulation

REPORT_CHUNK = 500


class Playing(Changing):
    def step(
        self,
        ticks: int = 1,
        *,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> WorldRow:
        """Lets ticks of 1/15 s pass. The version stays. `progress` is told now and then how many have."""
        with checking("ticks"):
            ticks = inputs.TICKS.validate_python(ticks)
        self._services.require(self.id, "editor")
        ticket = self._services.ticket(self.id, idempotency_key, "step", ticks, expected_version)
        if not self._store.first_answer(ticket):
            check_version(expected_version, self._now())
        with ExitStack() as seated:
            if any(each.is_alive and each.seats for each in self._store.attendance.others(self.id)):
                # The actions that other processes' players have waiting belong in these ticks.
                seated.enter_context(self._services.rooms.entered(self.id)).look_around()
            stepped = self.simulation().step(ticks, ticket, progress) if ticks else self._services.world(self.id)
        return replace(stepped, playing=self.playing)

    def play(self) -> WorldRow:
        """Lets 15 ticks pass each second, on a thread of their own, until `pause` is called in any process."""
        self._services.require(self.id, "editor")
        with self._services.rooms.entered(self.id) as room:
            room.play()
        return self._services.world(self.id)

    def pause(self) -> WorldRow:
        """Returns once the last tick is stored."""
        self._services.require(self.id, "editor")
        with self._services.rooms.entered(self.id) as room:
            room.pause()
        return self._services.world(self.id)

    def wake(self, at: Point, radius: float, *, name: str | None = None, **terms: Unpack[Terms]) -> Outcome:
        """Makes a wake area, in which creatures without orders go about their lives. Remove it to let them sleep."""
        area = {"op": "create", "kind": "trigger", "name": name, "at": at, "radius": radius}
        return self.edit(area | {"attributes": {"awake": True}}, **terms)

    def reset_creatures(self, **terms: Unpack[Terms]) -> Outcome:
        """Puts creatures back where they were placed, healed and with their orders begun afresh, as one edit."""
        cause = self._cause("", terms)
        return self._write_typed(terms, ["reset_creatures"], lambda now: now.reset_creatures(cause))

    def reports(self, creature: str | None = None, *, since: int = 0) -> Iterator[Report]:
        """What creatures have said from a tick on, oldest first: arrivals, deaths, and why they cannot go on."""
        after_key: int | None = 0
        while after_key is not None:
            reports, after_key = self.report_page(creature, since, after_key, REPORT_CHUNK)
            yield from reports

    def report_page(
        self, creature: str | None, since: int, after_key: int, count: int
    ) -> tuple[list[Report], int | None]:
        """Some of `reports`, and the key after which more follow."""
        with checking("creature"):
            creature = creature and inputs.ID.validate_python(creature)
        world = self._now()
        rows = self._store.timeline.reports(
            world, after_key=after_key, since=min(since, world.tick + 1), creature=creature, limit=count + 1
        )
        return [report for _, report in rows[:count]], rows[count - 1][0] if len(rows) > count else None

    def simulation(self) -> "Living":
        """The world's present, tick by tick: avatars, their actions and listeners. Hold it for as long as you play."""
        return self._services.lives.living(self._now())

    def detached(self, version: int | None = None, tick: int | None = None) -> "Simulation":
        """A simulation that starts as this world is, or was, and writes nothing."""
        return self._services.lives.detached(self._now(), version, tick)
