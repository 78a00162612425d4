"""The simulations of all the worlds in one store. Nothing heavy is imported until one is needed."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, get_args
from weakref import WeakValueDictionary

from cachetools import LRUCache

from world_record.errors import InputError, NotFoundError, StorageError
from world_record.store.store import Store
from world_record.store.worlds import WorldRow

if TYPE_CHECKING:
    from worldwright.simulation.frame import Frame
    from worldwright.simulation.living import Living
    from worldwright.simulation.simulation import Simulation
    from worldwright.streaming.lands import Lands

EngineName = Literal["learned", "reference"]
WORLDS_KEPT = 16
FRAMES_KEPT = 16


class Lives:
    def __init__(self, store: Store, lands: Callable[[], "Lands"], engine: EngineName) -> None:
        if engine not in get_args(EngineName):
            raise InputError(f"there is no engine {engine!r}; choose learned or reference")
        self.engine = engine
        self._store, self._lands = store, lands
        self._in_use: WeakValueDictionary[str, Living] = WeakValueDictionary()
        self._recent: LRUCache[str, Living] = LRUCache(WORLDS_KEPT)
        self._frames: LRUCache[tuple[str, int, int, int], Frame] = LRUCache(FRAMES_KEPT)
        self._lock = threading.Lock()

    def close(self) -> None:
        with self._lock:
            livings = list(self._in_use.values())
        for living in livings:
            with suppress(NotFoundError, StorageError):
                living.close()

    def living(self, world: WorldRow) -> "Living":
        from worldwright.simulation.living import Living

        living = self._in_use.get(world.id) or Living(
            self._store, self._lands(), self._store.world(world.id), self.engine
        )
        with self._lock:
            self._recent[world.id] = living = self._in_use.setdefault(world.id, living)
        return living

    def up_to_date(self, world: WorldRow) -> WorldRow:
        """The row, with the ticks that this process has run and not yet stored."""
        living = self._in_use.get(world.id)
        is_ahead = living and living.is_abreast_of(world) and living.frame.tick > world.tick
        return replace(world, tick=living.frame.tick) if living and is_ahead else world

    def standing_still(self, world_id: str, *, checkpoint: bool = False) -> AbstractContextManager[None]:
        living = self._in_use.get(world_id)
        return living.standing_still(checkpoint=checkpoint) if living else nullcontext()

    def frame(self, world: WorldRow, version: int | None = None, tick: int | None = None) -> "Frame":
        """The present, unless an older version or a tick is named."""
        if tick is None and world.checked(version) == world.version:
            present = self.living(world).present(world)
            if version in (None, present.version):
                return present
        version, tick = self._store.timeline.moment(self.up_to_date(world), version, tick)
        with self._lock:
            kept = self._frames.get((world.id, world.tenure.era, version, tick))
        if tick == self.up_to_date(world).tick:
            present = self.living(world).present(world)
            kept = present if (present.version, present.tick) == (version, tick) else kept
        return kept or self.keep(world, self._restored(world, version, tick).frame)

    def keep(self, world: WorldRow, frame: "Frame") -> "Frame":
        """For a frame that is likely to be asked for again, as by the next page of a listing."""
        with self._lock:
            self._frames[world.id, world.tenure.era, frame.version, frame.tick] = frame
        return frame

    def detached(self, world: WorldRow, version: int | None, tick: int | None) -> "Simulation":
        from worldwright.simulation.rules import Rules
        from worldwright.simulation.simulation import Simulation

        frame = self.frame(world, version, tick)
        return Simulation(frame.moment, frame.habitat, Rules(self.engine))

    def _restored(self, world: WorldRow, version: int, tick: int) -> "Simulation":
        from worldwright.simulation.past import Past
        from worldwright.simulation.rules import Rules

        if tick >= world.tick:
            with self.standing_still(world.id):
                world = self._store.world(world.id)
        return Past(self._store, self._lands(), world).restore(version, tick, Rules(self.engine))
