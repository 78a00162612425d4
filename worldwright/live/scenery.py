"""What changes only with a world's version: standing objects, the engine's map, and the edits themselves."""

import base64
import threading
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache, cached

from world_record.draft import Draft
from world_record.features import Change, WorldObject
from world_record.geometry import Box, Cell
from world_record.reach import is_creature, tiles_changed
from worldwright.live.protocol import SQUARE_M, EditNotice, ObjectRecord
from worldwright.live.tables import Record, Table, without_nulls
from worldwright.outcome import Outcome
from worldwright.snapshot import Snapshot

if TYPE_CHECKING:
    from logic_engine.state import CellMap
    from worldwright.services import Services

MAX_TILES_LISTED = 2_000
NOTICES_KEPT = 256
CELL_TABLES_KEPT = 32
OBJECTS_KEPT = 200_000
_OBJECT_FIELDS = set(ObjectRecord.model_fields)
_CELLS_OF_A_SQUARE = np.indices((SQUARE_M, SQUARE_M)).reshape(2, -1)[::-1].T


class Scenery:
    """Slow at first, so it is never read on the clock's thread. Viewers who ask the same wait for one answer."""

    def __init__(self, services: "Services", world_id: str) -> None:
        self._services, self._world_id = services, world_id
        tables: LRUCache[object, Table] = LRUCache(OBJECTS_KEPT, getsizeof=lambda table: len(table.records) + 100)
        self.objects = cached(tables, condition=threading.Condition())(self._objects)
        self.cells = cached(LRUCache(CELL_TABLES_KEPT), condition=threading.Condition())(_cell_table)
        self.notice = cached(LRUCache(NOTICES_KEPT), condition=threading.Condition())(self._notice)

    def _objects(self, version: int, area: Box) -> Table:
        land = self._services.lands.at(self._services.store.world(self._world_id), version)
        return Table({item.id: _object_record(item) for item in land.objects(area) if not is_creature(item)})

    def _notice(self, version: int) -> EditNotice:
        """Read from the record, so that it does not matter which process made the edit."""
        store = self._services.store
        world = store.world(self._world_id)
        (entry,) = store.history(world, version, version)
        maker = self._services.lands.maker(world)
        before, after = (Snapshot(maker, Draft(store.features(world, at))) for at in (version - 1, version))
        ids = [patch.id for patch in entry.changes]
        tiles = tiles_changed((Change(before.draft.get(key), after.draft.get(key)) for key in ids), after.draft)
        outcome = Outcome.applied(entry.text, version, before.changes_until(after, ids), tiles)
        return EditNotice(
            **entry.model_dump(include={"version", "tick", "action", "author", "text"}),
            **outcome.model_dump(include={"created", "updated", "removed"}),
            tiles=outcome.tiles if len(tiles) <= MAX_TILES_LISTED else None,
        )


def _object_record(item: WorldObject) -> Record:
    return Record(item.id, without_nulls(item.model_dump(mode="json", include=_OBJECT_FIELDS)))


def _cell_table(terrain: "CellMap", area: Box) -> Table:
    records = (_square_record(terrain, square) for square in area.grown(-1).cells(SQUARE_M))
    return Table({record.key: record for record in records})


def _square_record(terrain: "CellMap", square: Cell) -> Record:
    layers = terrain.read(_CELLS_OF_A_SQUARE + np.multiply(square, SQUARE_M)).astype(np.int8)
    return Record(f"{square[0]},{square[1]}", base64.b64encode(layers.tobytes()).decode())
