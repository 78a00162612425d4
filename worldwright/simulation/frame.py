"""The world as it is seen at one tick: the land's objects, with each creature at its present place."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter

from propcache.api import cached_property

from logic_engine.state import State
from world_record.creatures import Report
from world_record.features import WorldObject
from world_record.geometry import Box
from worldwright.simulation.creature import Creature, shown_asleep, state_of
from worldwright.simulation.habitat import Habitat
from worldwright.simulation.moment import Moment
from worldwright.streaming.land import Land


class Presence:
    """Answers as the land does. Safe to share between threads."""

    def __init__(self, land: Land, creatures: Mapping[str, Creature]) -> None:
        self.land, self.creatures = land, creatures

    def find(self, object_id: str) -> WorldObject | None:
        if resident := self.creatures.get(object_id):
            return None if resident.removed else resident.shown()
        return (item := self.land.find(object_id)) and self.shown(item)

    def objects(self, box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        return self.among(self.land.objects(box, kinds), box, kinds)

    def object_page(
        self, box: Box, kinds: Collection[str] | None, start: int, count: int
    ) -> tuple[list[WorldObject], bool]:
        """A part of `objects`, and whether more follows. It is short by the creatures that have left their places."""
        residents = self._residents(box, kinds)
        first = residents[start : start + count]
        listed, more = self.land.object_page(box, kinds, max(start - len(residents), 0), count - len(first))
        return [*(each.shown() for each in first), *self._unmoved(listed)], more or start + count < len(residents)

    def picture(self, x: float, y: float, span: float, size: int, labels: bool = False) -> bytes:
        return self.land.picture(x, y, span, size, labels=labels, living=self.among)

    def among(self, listed: Iterable[WorldObject], box: Box, kinds: Collection[str] | None = None) -> list[WorldObject]:
        """The land's listing of a box, with its creatures as they are now."""
        return [*(each.shown() for each in self._residents(box, kinds)), *self._unmoved(listed)]

    def shown(self, item: WorldObject) -> WorldObject:
        if item.family != "creature":
            return item
        return resident.shown() if (resident := self.creatures.get(item.id)) else shown_asleep(item)

    def _residents(self, box: Box, kinds: Collection[str] | None) -> list[Creature]:
        found = [each for each in self.creatures.values() if box.holds(each.at) and not each.removed]
        wanted = found if kinds is None else [each for each in found if each.item.kind in kinds]
        return sorted(wanted, key=attrgetter("item.rank", "item.id"))

    def _unmoved(self, listed: Iterable[WorldObject]) -> list[WorldObject]:
        unmoved = (item for item in listed if item.id not in self.creatures)
        return [shown_asleep(item) if item.family == "creature" else item for item in unmoved]


class Frame(Presence):
    """One tick, for those who watch or play. It never changes."""

    def __init__(
        self,
        moment: Moment,
        habitat: Habitat,
        active: Collection[str] = (),
        reports: Sequence[Report] = (),
        overruled: int = 0,
    ) -> None:
        super().__init__(habitat.land, moment.residents)
        self.moment, self.habitat, self.terrain = moment, habitat, habitat.terrain
        self.tick, self.version = moment.tick, moment.version
        self.reports = reports
        """What creatures have said since the frame before."""
        self.overruled = overruled
        """How often the engine's selector has stepped in since then."""
        self._active = active

    @cached_property
    def avatars(self) -> list[str]:
        """Oldest first."""
        avatars = (each for each in self.creatures.values() if each.is_avatar)
        return [each.id for each in sorted(avatars, key=lambda each: each.item.rank)]

    @cached_property
    def ids(self) -> list[str]:
        """The living avatars, and the creatures that are awake or under orders."""
        return sorted({*self._active, *(each for each in self.avatars if self.creatures[each].alive)})

    @cached_property
    def state(self) -> State:
        """A row for each of `ids`."""
        return state_of([self.creatures[creature_id] for creature_id in self.ids], self.terrain)

    def within(self, box: Box) -> list[Creature]:
        """Everyone in the box, asleep, awake or dead."""
        natives = (native for tile in box.cells() for native in self.habitat.natives(tile))
        sleepers = (each for each in natives if box.holds(each.at) and each.id not in self.creatures)
        return [*self._residents(box, None), *sleepers]
