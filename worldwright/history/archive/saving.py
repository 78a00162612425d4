"""Reads a world out of the record as the lines of an archive, a few rows at a time."""

import zlib
from collections.abc import Iterator, Sequence

from world_record.store.height_grids import HeightGrids, grids_named
from world_record.store.named_checkpoints import NamedCheckpoints
from world_record.store.own_weights import OwnWeights
from world_record.store.store import Store
from worldwright.history.archive import records
from worldwright.history.archive.records import Record
from worldwright.history.seals import seal
from worldwright.history.world_at import WorldAt

PART_BYTES = 2**20
REPORTS_AT_ONCE = 1_000
_ENTRY = set(records.Entry.model_fields)


def records_of(store: Store, worlds: Sequence[WorldAt]) -> Iterator[Record]:
    """The first world whole, and then its forks, each after its parent."""
    yield _kinds(store, worlds)
    grids: set[str] = set()
    for world in worlds:
        is_fork, row = world is not worlds[0], world.world
        yield records.World(
            **{name: getattr(row, name) for name in ("id", "name", "recipe", "version", "tick")},
            created_ms=round(row.created_at.timestamp() * 1000),
            parent=row.parent if is_fork else None,
            forked_at=row.forked_at if is_fork else None,
            digest=world.chronicle.digest(row.version),
            tiles=seal(world),
        )
        for entry in world.chronicle.rows((row.forked_at or 0) + 1 if is_fork else 1):
            afters = (patch.get("after") or {} for patch in entry["changes"])
            grids |= grids_named([*entry["edits"], *(after["edit"] for after in afters if "edit" in after)])
            yield records.Entry.model_construct(**{name: value for name, value in entry.items() if name in _ENTRY})
        yield from _time(store, world)
        for named in NamedCheckpoints(store.database, row.key).rows():
            if named["version"] <= row.version and named["tick"] <= row.tick:
                yield records.Checkpoint(**{name: named[name] for name in named.keys() - {"world", "folded"}})
        yield from _weights(store, world, next((each for each in worlds if each.world.id == row.parent), None))
    for grid in sorted(grids):
        yield from _parts("heightmap", grid, HeightGrids(store.database).dump(grid))
    # Last, since sealing the tiles may have planned some land.
    for sort, shelf in (("plan", store.plans), ("answer", store.answers)):
        for key, value in shelf.starting_with(f"{worlds[0].world.recipe.digest}:"):
            yield records.Shelved(record=sort, key=key, value=value)


def _kinds(store: Store, worlds: Sequence[WorldAt]) -> Record:
    entries = store.kinds.entries()
    in_prefabs = {part.kind for world in worlds for prefab in world.features.prefabs() for part in prefab.parts}
    used = [name for name in entries if name in in_prefabs or any(each.chronicle.ever_of([name]) for each in worlds)]
    return records.Kinds(entries=entries, used=used)


def _time(store: Store, world: WorldAt) -> Iterator[Record]:
    """A fork's too from the first tick on, so that it stands alone."""
    timeline, row = store.timeline, world.world
    yield from (records.Run(**run._asdict()) for run in timeline.all_runs(row, row.tick))
    for tick in timeline.checkpoint_ticks(row):
        if (state := timeline.checkpoint(row, tick)) and state.tick == tick:
            yield records.State(**state._asdict())
    after_key = 0
    while reports := timeline.reports(row, after_key=after_key, limit=REPORTS_AT_ONCE):
        yield from (records.Report(**dict(report)) for _, report in reports if report.tick <= row.tick)
        after_key = reports[-1][0]


def _weights(store: Store, world: WorldAt, parent: WorldAt | None) -> Iterator[Record]:
    weights = OwnWeights(store.database)
    inherited = weights.owners(parent.world) if parent else {}
    for name, owner in weights.owners(world.world).items():
        if inherited.get(name) != owner:
            yield from _parts("weights", name, weights.get(world.world, name) or b"")


def _parts(sort: str, name: str, data: bytes) -> Iterator[Record]:
    for start in range(0, len(data) or 1, PART_BYTES):
        piece, is_last = zlib.compress(data[start : start + PART_BYTES]), start + PART_BYTES >= len(data)
        yield records.Part(record=sort, name=name, data=piece, is_last=is_last)
