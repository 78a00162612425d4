"""Time in the record: what went into each tick, sparse checkpoints, and what creatures reported."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from world_record.creatures import Report
from world_record.errors import InputError, NotFoundError
from world_record.store import log
from world_record.store.database import Database
from world_record.store.tables import ancestry, checkpoints, reports, runs
from world_record.store.worlds import WorldRow

NO_END = 2**63 - 1
TICKS_AT_ONCE = 50_000


class Run(NamedTuple):
    """The ticks from `first` to `last`, all on one version. With none between, it holds what happened between ticks."""

    first: int
    last: int
    version: int
    engine: str
    """The engine's name and its weights' hash; empty if every creature slept."""
    inputs: bytes | None = None


class Checkpoint(NamedTuple):
    tick: int
    engine: str
    body: bytes
    kept: bool = False
    """One that is not kept gives way to the next."""


class Passage(NamedTuple):
    """Time that has passed and is yet to be stored."""

    first: int
    last: int
    runs: Sequence[Run] = ()
    checkpoints: Sequence[Checkpoint] = ()
    reports: Sequence[Report] = ()


class _Source(NamedTuple):
    source: int
    last_tick: int = NO_END
    last_run: int = NO_END


class Timeline:
    def __init__(self, database: Database) -> None:
        self._database = database

    def moment(self, world: WorldRow, version: int | None, tick: int | None) -> tuple[int, int]:
        """A version and a tick that held together. An old version alone means the tick at which it was made."""
        version = None if version is None else world.checked(version)
        if tick is None:
            is_present = version is None or version == world.version
            return (world.version, world.tick) if is_present else (version or 0, self._made_at(world, version or 0))
        if not 0 <= tick <= world.tick:
            raise NotFoundError(f"the world has no tick {tick}; its ticks run from 0 to {world.tick}")
        if version is None:
            return bisect_right(range(1, world.version + 1), tick, key=lambda each: self._made_at(world, each)), tick
        first = self._made_at(world, version)
        last = world.tick if version == world.version else self._made_at(world, version + 1)
        if not first <= tick <= last:
            raise InputError(f"version {version} held from tick {first} to tick {last}, and not at tick {tick}")
        return version, tick

    def checkpoint(self, world: WorldRow, tick: int) -> Checkpoint | None:
        """The last one up to that tick."""
        query = select(*checkpoints.c[Checkpoint._fields]).order_by(checkpoints.c.tick.desc()).limit(1)
        with self._database.reading() as connection:
            for source in reversed(_sources(connection, world.key)):
                within = checkpoints.c.world == source.source, checkpoints.c.tick <= min(tick, source.last_tick)
                if row := connection.execute(query.where(*within)).first():
                    return Checkpoint(*row)
        return None

    def checkpoint_ticks(self, world: WorldRow) -> list[int]:
        """The ticks of all that it has, in order."""
        ticks: set[int] = set()
        with self._database.reading() as connection:
            for source in _sources(connection, world.key):
                within = checkpoints.c.world == source.source, checkpoints.c.tick <= min(world.tick, source.last_tick)
                ticks.update(connection.scalars(select(checkpoints.c.tick).where(*within)))
        return sorted(ticks)

    def all_runs(self, world: WorldRow, last: int) -> Iterator[Run]:
        """From the first tick on, cut to a window at a time, since hours of play do not fit in memory."""
        for first in range(0, last + 1, TICKS_AT_ONCE):
            end = first + TICKS_AT_ONCE
            yield from (run for run in self.runs(world, first, min(end, last)) if run.first < end)

    def runs(self, world: WorldRow, first: int, last: int) -> list[Run]:
        """Those that touch the ticks from `first` to `last`, cut to them, in order."""
        found = []
        query = select(*runs.c[Run._fields]).where(runs.c.last >= first).order_by(runs.c.last, runs.c.key)
        with self._database.reading() as connection:
            for source in _sources(connection, world.key):
                end = min(last, source.last_tick)
                rows = connection.execute(
                    query.where(runs.c.world == source.source, runs.c.first <= end, runs.c.key <= source.last_run)
                )
                for run in map(Run._make, rows):
                    cut = run._replace(first=max(run.first, first), last=min(run.last, end))
                    if cut.first < cut.last or (run.first == run.last and cut == run):
                        found.append(cut)
        return found

    def reports(
        self, world: WorldRow, *, after_key: int = 0, since: int = 0, creature: str | None = None, limit: int
    ) -> list[tuple[int, Report]]:
        """Oldest first, each with the key by which to page."""
        query = select(reports).where(reports.c.key > after_key, reports.c.tick >= since).order_by(reports.c.key)
        query = query if creature is None else query.where(reports.c.creature == creature)
        found: list[tuple[int, Report]] = []
        with self._database.reading() as connection:
            for source in _sources(connection, world.key):
                within = reports.c.world == source.source, reports.c.tick <= source.last_tick
                rows = connection.execute(query.where(*within).limit(limit - len(found))).mappings()
                found += [(row["key"], Report.model_validate(row)) for row in rows]
        return found

    def _made_at(self, world: WorldRow, version: int) -> int:
        with self._database.reading() as connection:
            return log.read_tick(connection, world.key, version)


def append(database: Database, connection: Connection, world_key: int, passage: Passage) -> None:
    for run in passage.runs:
        if not _prolong(connection, world_key, run):
            connection.execute(runs.insert(), {"world": world_key, **run._asdict()})
    if passage.checkpoints:
        connection.execute(checkpoints.delete().where(checkpoints.c.world == world_key, ~checkpoints.c.kept))
        rows = [{"world": world_key, **row._asdict()} for row in passage.checkpoints]
        connection.execute(database.insert(checkpoints).on_conflict_do_nothing(), rows)
    if passage.reports:
        connection.execute(reports.insert(), [{"world": world_key, **dict(report)} for report in passage.reports])


def inherit(connection: Connection, parent_key: int, fork: WorldRow) -> None:
    """Lets a fork read its parent's past, and keeps the checkpoint that it starts from."""
    *ancestors, _ = _sources(connection, parent_key)
    newest = select(runs.c.key).where(runs.c.world == parent_key).order_by(runs.c.last.desc(), runs.c.key.desc())
    if last_run := connection.scalar(newest.limit(1)):
        ancestors.append(_Source(parent_key, last_run=last_run))
    for source in ancestors:
        row = source._replace(last_tick=min(source.last_tick, fork.tick))._asdict()
        connection.execute(ancestry.insert(), {"world": fork.key, **row})
    before = checkpoints.c.world == parent_key, checkpoints.c.tick <= fork.tick, ~checkpoints.c.kept
    connection.execute(checkpoints.update().where(*before).values(kept=True))


def _sources(connection: Connection, world_key: int) -> list[_Source]:
    """The oldest ancestor first, the world itself last."""
    query = select(*ancestry.c[_Source._fields]).where(ancestry.c.world == world_key).order_by(ancestry.c.source)
    return [*map(_Source._make, connection.execute(query)), _Source(world_key)]


def _prolong(connection: Connection, world_key: int, run: Run) -> bool:
    """Ticks without inputs only lengthen the run before them, so that small steps take no more room than one."""
    if run.inputs is not None:
        return False
    newest = select(func.max(runs.c.key)).where(runs.c.world == world_key, runs.c.last == run.first).scalar_subquery()
    alike = [runs.c.first < runs.c.last, runs.c.version == run.version]
    alike += [runs.c.engine == run.engine] if run.engine else []
    return connection.execute(runs.update().where(runs.c.key == newest, *alike).values(last=run.last)).rowcount > 0
