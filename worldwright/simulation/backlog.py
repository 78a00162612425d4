"""Long stretches of edits between two ticks, of which only a few matter to the creatures until the next one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import Any

from propcache.api import cached_property

from world_record.features import MEMBER_MARK, Feature, WorldObject
from world_record.geometry import Box, Cell
from world_record.reach import is_creature, takes_its_level_from_the_ground, tiles_reached
from world_record.store.chronicle import Chronicle
from worldwright.simulation.creature import Creature


class TilesToCome(Set[Cell]):
    """A set of tiles that is worked out when a tick first asks for it, and so never for a mere look."""

    def __init__(self, known: Set[Cell], *pending: Callable[[], Set[Cell]]) -> None:
        self.known, self.pending = known, pending

    def __contains__(self, tile: object) -> bool:
        return tile in self._tiles

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._tiles)

    def __len__(self) -> int:
        return len(self._tiles)

    @classmethod
    def _from_iterable(cls, tiles: Iterable[Any]) -> frozenset[Any]:
        return frozenset(tiles)

    @cached_property
    def _tiles(self) -> frozenset[Cell]:
        return frozenset(self.known).union(*(work_out() for work_out in self.pending))


def joined(waiting: Set[Cell], tiles: Set[Cell], *pending: Callable[[], Set[Cell]]) -> Set[Cell]:
    if isinstance(waiting, TilesToCome):
        return TilesToCome(waiting.known | tiles, *waiting.pending, *pending)
    return TilesToCome(waiting | tiles, *pending) if pending else waiting | tiles


def versions_that_matter(chronicle: Chronicle, first: int, residents: Mapping[str, Creature]) -> list[int]:
    """Every entry from `first` on that can revise a creature that has woken, and perhaps a few more."""
    ids = {*residents, *chronicle.ever_ordered(first)}
    items = [*(each.item for each in residents.values()), *chronicle.ever_as(ids)]
    generated = [item for item in items if isinstance(item, WorldObject) and (item.parent or not item.rank)]
    homes = chronicle.ever_as({item.id.partition(MEMBER_MARK)[0] for item in generated})
    return chronicle.versions_changing(ids | _ever_under(chronicle, [*generated, *homes]), first)


def _ever_under(chronicle: Chronicle, features: Iterable[Feature]) -> set[str]:
    """All that has ever reached their tiles, and all from which any of that takes its level."""
    ids: set[str] = set()
    searched: set[Cell] = set()
    waiting = {tile for feature in features for tile in tiles_reached(feature)}
    while waiting:
        searched.add(tile := waiting.pop())
        for feature in chronicle.ever_near(Box.of_cell(tile).grown(-1)):
            ids |= set() if is_creature(feature) else {feature.id}
            waiting |= tiles_reached(feature) - searched if takes_its_level_from_the_ground(feature) else set()
    return ids
