"""All that the simulation is at one tick, and its form in a checkpoint."""

import zlib
from collections.abc import Mapping, Set
from typing import NamedTuple

from pydantic import TypeAdapter

from world_record.geometry import Cell
from worldwright.simulation.creature import Creature

_STORED = TypeAdapter(tuple[int, int, int, list[Creature]])


class Moment(NamedTuple):
    tick: int = 0
    version: int = 0
    residents: Mapping[str, Creature] = {}
    """Every creature that has woken or been given an order. All others are as the land has them."""
    worked: int = 0
    """In how many ticks anything happened."""
    reshaped: Set[Cell] = frozenset()
    """The tiles that edits have changed since the last tick."""
    entered: Set[Cell] = frozenset()
    """The tiles in which edits have put a creature since then."""

    def encoded(self) -> bytes:
        """Of a moment that a tick has just led to, and so without edits waiting."""
        residents = [self.residents[creature_id] for creature_id in sorted(self.residents)]
        stored = _STORED.dump_json((self.tick, self.version, self.worked, residents), exclude_defaults=True)
        return zlib.compress(stored, 1)

    @classmethod
    def decoded(cls, body: bytes) -> "Moment":
        tick, version, worked, residents = _STORED.validate_json(zlib.decompress(body))
        return cls(tick, version, {creature.id: creature for creature in residents}, worked)
