"""Builds an archive's worlds in a throwaway database, checking each line on the way."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Table

from world_record.errors import InputError
from world_record.features import Change, Feature
from world_record.patches import Patch
from world_record.recipe import GENERATOR_VERSION
from world_record.store import tables, worlds
from world_record.store.digests import entry_digest, read_digest
from world_record.store.height_grids import HeightGrids, grids_named
from world_record.store.log import position_in
from world_record.store.named_checkpoints import folded
from world_record.store.own_weights import MAX_WEIGHTS_BYTES, OwnWeights
from world_record.store.projecting import project
from world_record.store.projection import StoredFeatures
from world_record.store.store import Store
from world_record.store.tables import named_checkpoints
from world_record.store.worlds import WorldRow
from worldwright.history.archive import records, vetting
from worldwright.history.archive.container import inflated
from worldwright.history.archive.saving import PART_BYTES

ROWS_AT_ONCE = 1_000
BYTES_AT_ONCE = 8 * 2**20
MAX_WORLDS = 1_000
_TABLES = {
    "entry": tables.entries, "run": tables.runs, "state": tables.checkpoints, "report": tables.reports,
    "checkpoint": named_checkpoints, "plan": tables.plans, "answer": tables.answers,
}  # fmt: skip


class Staging:
    """Its methods raise ValueError for a line that cannot be right."""

    def __init__(self, store: Store) -> None:
        self.worlds: list[records.World] = []
        self._store, self._database = store, store.database
        self._rows: defaultdict[Table, list[dict[str, Any]]] = defaultdict(list)
        self._weight = 0.0
        self._patches: list[tuple[int, Patch]] = []
        self._file = bytearray()
        self._grids_wanted: set[str] = set()
        self._row: WorldRow
        self._version = self._projected = self._tick = 0
        self._digest = ""

    def take(self, record: records.AnyRecord) -> None:
        if isinstance(record, records.World):
            return self._begin(record)
        if (
            not self.worlds
            or isinstance(record, records.Kinds)
            or (self._file and not isinstance(record, records.Part))
        ):
            raise ValueError(f"a line of the sort {record.record!r} is out of place")
        world, row = self.worlds[-1], record.columns() | {"world": self._row.key}
        match record:
            case records.Part():
                return self._take_part(record)
            case records.Entry():
                self._take_entry(record, row)
                row["stood_at"] = position_in(record.context)
            case records.Run() | records.State():
                self._take_time(record)
            case records.Checkpoint():
                if record.version > world.version or record.tick > world.tick:
                    raise ValueError(f"the checkpoint {record.name!r} lies past the world's end")
                row["folded"] = folded(record.name)
            case records.Shelved():
                vetting.vet_shelved(record, world.recipe.digest)
                del row["world"]
        self._rows[_TABLES[record.record]].append(row)
        self._weight += (
            1 / ROWS_AT_ONCE
            + sum(len(value) for value in row.values() if isinstance(value, bytes | str)) / BYTES_AT_ONCE
        )
        return self._flush() if self._weight >= 1 or len(self._patches) >= ROWS_AT_ONCE else None

    def finish(self) -> None:
        self._end()
        if not self.worlds or self._file or self._grids_wanted:
            raise ValueError("a world, a heightmap or part of a file is missing from it")

    def _begin(self, world: records.World) -> None:
        self._end()
        if not 1 <= world.recipe.generator <= GENERATOR_VERSION:
            raise InputError(
                f"the archive is from a newer release: its land is made by generator {world.recipe.generator}, and "
                f"this release has {GENERATOR_VERSION}; upgrade Worldwright to open it"
            )
        parent = next((each for each in self.worlds if each.id == world.parent), None)
        is_fork = parent and parent.recipe == world.recipe and (world.forked_at or 0) <= parent.version
        if (not is_fork if self.worlds else world.parent or world.forked_at) or len(self.worlds) == MAX_WORLDS:
            raise ValueError(f"the world {world.id} is not a fork of one before it")
        self._version = self._projected = world.forked_at or 0
        made = {"id": world.id, "created_ms": world.created_ms}
        with self._database.writing() as connection:
            if parent:
                parents_row = worlds.read_world(connection, parent.id)
                self._row = worlds.insert_fork(connection, parents_row, world.name, self._version, 0, **made)
                connection.execute(named_checkpoints.delete().where(named_checkpoints.c.world == self._row.key))
            else:
                self._row = worlds.insert_world(connection, world.name, world.recipe, **made)
            worlds.update_world(connection, self._row.key, version=world.version, tick=world.tick)
            self._digest, self._tick = read_digest(connection, self._row.key, self._version), 0
        self.worlds.append(world)

    def _end(self) -> None:
        if self.worlds:
            self._flush()
            world = self.worlds[-1]
            if (self._version, self._digest, self._tick) != (world.version, world.digest, world.tick):
                raise ValueError(f"the log of {world.name!r} ends before the world's version or tick")

    def _take_entry(self, entry: records.Entry, row: dict[str, Any]) -> None:
        self._version, self._digest = self._version + 1, entry_digest(self._digest, row)
        if (entry.version, entry.digest) != (self._version, self._digest):
            raise ValueError(f"the entry of version {self._version} is missing, or was altered after it was written")
        vetting.vet_entry(entry, self.worlds[-1].tick)
        self._patches += [(entry.version, Patch.model_validate(patch)) for patch in entry.changes]
        self._grids_wanted |= grids_named(entry.edits)

    def _take_time(self, record: records.Run | records.State) -> None:
        vetting.vet_time(record, self.worlds[-1])
        if isinstance(record, records.Run):
            if record.first != self._tick:
                raise ValueError(f"its ticks jump from {self._tick} to {record.first}")
            self._tick = record.last

    def _take_part(self, part: records.Part) -> None:
        self._file += inflated(part.data, PART_BYTES + 1)
        if len(self._file) > MAX_WEIGHTS_BYTES:
            raise ValueError(f"{part.name} is larger than {MAX_WEIGHTS_BYTES // 2**20} MiB")
        if not part.is_last:
            return
        data, self._file = bytes(self._file), bytearray()
        if part.record == "weights":
            OwnWeights(self._database).put(self._row, part.name, data)
        else:
            with self._database.writing() as connection:
                HeightGrids(self._database).restore(connection, part.name, data)
            self._grids_wanted.discard(part.name)

    def _flush(self) -> None:
        changes = self._changes()
        with self._database.writing() as connection:
            for table, rows in self._rows.items():
                connection.execute(table.insert(), rows)
            project(self._database, connection, self._row.key, changes)
        self._rows.clear()
        self._patches, self._projected, self._weight = [], self._version, 0

    def _changes(self) -> list[tuple[int, Change]]:
        """The projection is not in the archive. It follows from the log's patches, each of which must fit."""
        stored = StoredFeatures(self._database, self._row.key, self._projected)
        stored.load(list({patch.id for _, patch in self._patches}))
        written: dict[str, Feature | None] = {}
        changes = []
        for version, patch in self._patches:
            before = written[patch.id] if patch.id in written else stored.get(patch.id)
            written[patch.id] = after = patch.applied_to(before)
            if not (patch.inverse().still_holds(before) and (before or after)):
                raise ValueError(
                    f"what version {version} does to {patch.id[:80]} does not follow from the log before it"
                )
            if after:
                vetting.vet_feature(after)
            changes.append((version, Change(before, after)))
        return changes
