"""A world's past: its log, checkpoints, differences, blame, forks, merges and archive."""

import dataclasses
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, Literal, Self, Unpack

from world_record.errors import InputError, NotFoundError
from world_record.geometry import Point
from world_record.store.log import Entry, moment, now_ms
from world_record.store.named_checkpoints import NamedCheckpoints, Row
from world_record.store.own_weights import OwnWeights
from world_record.store.worlds import WorldRow, list_forks
from worldwright import inputs
from worldwright.facets.handle import Handle, Terms, When
from worldwright.history import asking, differences, merging
from worldwright.history.asking import Settling, View
from worldwright.history.naming import identify, read_point
from worldwright.history.seals import seal
from worldwright.history.shapes import Blame, ChangeFeed, Checkpoint, Diff, Side
from worldwright.history.world_at import Ref, WorldAt, read_ref
from worldwright.inputs import checking
from worldwright.outcome import Outcome
from worldwright.proposals import Proposal

HISTORY_CHUNK = 500
POLL_S = 0.1


class Remembering(Handle):
    """Wherever these take a version, a checkpoint's name will do."""

    def fork(
        self,
        name: str | None = None,
        *,
        version: Ref = None,
        tick: int | None = None,
        idempotency_key: str | None = None,
    ) -> Self:
        """A new world that starts as this one is, or was. It copies nothing."""
        services = self._services
        services.require_maker()
        with checking("name"):
            title = self.name if name is None else inputs.WORLD_NAME.validate_python(name)
        ticket, when = services.ticket(self.id, idempotency_key, "fork", name, version, tick), self.when(version, tick)
        with services.lives.standing_still(self.id, checkpoint=True):
            fork = self._store.fork(self._now(), title, when["version"], when["tick"], ticket)
        return type(self)(services, services.claim(fork))

    def forks(self) -> list[Self]:
        """Its forks and theirs, oldest first."""
        held = self._services.roles.of(self._services.caller)
        return [type(self)(self._services, row) for row in self._forks() if held.role_in(row.id)]

    def history(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        """The entries from version `first` to `last`, oldest first; a fork's begin with its parent's."""
        world = self._now()
        last = world.version if last is None else min(last, world.version)
        for start in range(max(first, 1), last + 1, HISTORY_CHUNK):
            yield from self._store.history(world, start, min(start + HISTORY_CHUNK - 1, last))

    def history_page(
        self, past: int | None, count: int, *, newest_first: bool = False, author: str | None = None
    ) -> tuple[list[Entry], int | None]:
        """The entries beyond the version `past` and, if more follow, the next `past`."""
        now = self._at(None)
        first, last = (1, now.version) if past is None else (1, past - 1) if newest_first else (past + 1, now.version)
        if author is None:
            every = range(first, min(last, now.version) + 1)
            versions: Sequence[int] = (every[::-1] if newest_first else every)[: count + 1]
            listed = list(self.history(min(versions[:count]), max(versions[:count]))) if versions else []
            listed = listed[::-1] if newest_first else listed
        else:
            with checking("author"):
                author = asking.NAME.validate_python(author)
            versions = now.chronicle.versions_by(author, first, last, newest=newest_first, limit=count + 1)
            listed = list(map(now.entry, versions[:count]))
        return listed, versions[count - 1] if len(versions) > count else None

    def version_of(self, version: Ref) -> int:
        """From a number, a checkpoint's name, `latest`, or `NAME~3` for three before NAME."""
        return read_ref(self._services, self._now(), version)[0]

    def when(self, version: Ref, tick: int | None = None) -> When:
        """The keywords with which to read that version. A checkpoint also has its tick."""
        number, its_tick = (None, None) if version is None else read_ref(self._services, self._now(), version)
        return {"version": number, "tick": its_tick if tick is None else tick}

    def checkpoint(
        self,
        name: str,
        *,
        version: Ref = None,
        tick: int | None = None,
        note: str | None = None,
        replace: bool = False,
        author: str | None = None,
    ) -> Checkpoint:
        """Names the present, or a past moment. It keeps digests of some tiles, which a replay checks."""
        self._services.require(self.id, "editor")
        with checking("checkpoint"):
            naming = asking.Naming(name=name, note=note)
        when = self.when(version, tick)
        with self._services.lives.standing_still(self.id, checkpoint=True):
            number, tick = self._store.timeline.moment(self._now(), when["version"], when["tick"])
        row = dict(naming) | {"version": number, "tick": tick, "created_ms": now_ms(), "tiles": seal(self._at(number))}
        row["author"] = self._cause("", {"author": author}).author
        self._named().add(row, replace=replace)
        return _checkpoint(row)

    def checkpoints(self) -> list[Checkpoint]:
        return list(map(_checkpoint, self._named().rows()))

    def forget_checkpoint(self, name: str) -> None:
        """Only the name goes."""
        self._services.require(self.id, "editor")
        self._named().delete(name)

    def diff(
        self,
        before: Ref = None,
        after: Ref = None,
        *,
        other: "Handle | str | None" = None,
        start: int = 0,
        limit: int | None = None,
    ) -> Diff:
        """`before` is of this world, and `after` of `other` if given. By default the last change, or the two newest."""
        return differences.diff(*self._pair(before, after, other), start, limit)

    def diff_picture(
        self,
        before: Ref = None,
        after: Ref = None,
        *,
        other: "Handle | str | None" = None,
        layout: Literal["overlay", "side_by_side"] = "overlay",
        **view: Unpack[View],
    ) -> bytes:
        """A PNG. It frames the changes, unless `x`, `y` and `span` say otherwise."""
        from worldwright.history.pictures import diff_picture

        if layout not in ("overlay", "side_by_side"):
            raise InputError("the layout is overlay or side_by_side")
        return diff_picture(*self._pair(before, after, other), view, side_by_side=layout == "side_by_side")

    def changes(self, since: Ref, *, wait_s: float = 0, bbox: Sequence[float | str] | None = None) -> ChangeFeed:
        """The tiles and objects to refresh. If there is no later version yet, it waits up to `wait_s` for one."""
        box = asking.any_box(bbox) if bbox else None
        version, ends_at = self.version_of(since), time.monotonic() + wait_s
        while self.version == version and time.monotonic() < ends_at:
            time.sleep(POLL_S)
        return differences.feed(self._at(version), box)

    def blame(self, subject: str | Point, *, radius: float = 2, version: Ref = None, limit: int = 50) -> Blame:
        """The commands that made an object, or a place, what it is. An object may be generated, or gone."""
        from worldwright.history.blame import blame_object, blame_place

        at = read_point(subject) if isinstance(subject, str) else subject
        with checking("blame"):
            asked = asking.Blaming(at=at, radius=radius, limit=limit)
        world = self._at(version)
        if asked.at:
            return blame_place(world, asked.at, asked.radius, asked.limit)
        return blame_object(world, identify(world, str(subject)), asked.limit)

    def revert(
        self,
        version: int | str,
        *,
        resolutions: Mapping[str, Side] | None = None,
        prefer: Side | None = None,
        **terms: Unpack[Terms],
    ) -> Outcome:
        """Takes back one old version and keeps later work. Where that work changed the same thing, it asks."""
        settling, cause = Settling.of(resolutions, prefer), self._cause("", terms)

        def prepare(world: WorldRow) -> Callable[[WorldRow], Proposal]:
            number = read_ref(self._services, world, version)[0]
            return lambda now: merging.revert(
                WorldAt(self._services, now), number, self._snapshot(now), cause, settling
            )

        return self._write(terms, ["revert", version, settling.model_dump()], prepare)

    def merge(
        self,
        source: "Handle | str",
        *,
        version: Ref = None,
        resolutions: Mapping[str, Side] | None = None,
        prefer: Side | None = None,
        **terms: Unpack[Terms],
    ) -> Outcome:
        """Brings in what a fork, a parent or a copy has changed since the two last met, as one version."""
        settling, cause, theirs = Settling.of(resolutions, prefer), self._cause("", terms), self._at(version, source)
        if theirs.world.id == self.id:
            raise InputError("a world cannot be merged into itself; name one of its forks")

        def propose(now: WorldRow) -> Proposal:
            return merging.merge(WorldAt(self._services, now), theirs, self._snapshot(now), cause, settling)

        return self._write(terms, ["merge", theirs.world.id, version, settling.model_dump()], lambda _: propose)

    def weights(self) -> list[str]:
        """The names of the trained files that are kept with this world, or with an ancestor."""
        return OwnWeights(self._store.database).names(self._now())

    def keep_weights(self, name: str, content: bytes) -> None:
        """Keeps a trained file with the world, in place of any of that name. Its forks and its archive have it too."""
        self._services.require(self.id, "editor")
        OwnWeights(self._store.database).put(self._now(), name, content)

    def read_weights(self, name: str) -> bytes:
        if (content := OwnWeights(self._store.database).get(self._now(), name)) is None:
            raise NotFoundError(f"the world keeps no weights named {name[:80]!r}")
        return content

    def archive(
        self, file: str | Path | BinaryIO, *, forks: bool = False, progress: Callable[[int], None] | None = None
    ) -> None:
        """Writes the whole world for `Studio.restore`. `progress` is told how many bytes are written."""
        if isinstance(file, str | Path):
            return _write_whole(Path(file), lambda opened: self.archive(opened, forks=forks, progress=progress))
        from worldwright.history.archive.container import packed
        from worldwright.history.archive.saving import records_of

        worlds = [self._at_rest(self.id)]
        for fork in self.forks() if forks else ():
            if any(each.world.id == fork.opened.parent for each in worlds):
                worlds.append(self._at_rest(fork.id, fork.opened))
        written = 0
        for piece in packed(records_of(self._store, worlds)):
            written += file.write(piece)
            if progress:
                progress(written)
        return None

    def _at(self, version: Ref, other: "Handle | str | None" = None) -> WorldAt:
        world_id = self.id if other is None else other if isinstance(other, str) else other.id
        if world_id != self.id:
            self._services.require(world_id, "viewer")
        return WorldAt(self._services, self._store.world(world_id), version)

    def _at_rest(self, world_id: str, as_listed: WorldRow | None = None) -> WorldAt:
        """With all its ticks stored."""
        with self._services.lives.standing_still(world_id, checkpoint=True):
            row = self._store.world(world_id)
        if as_listed:
            row = dataclasses.replace(row, parent=as_listed.parent, forked_at=as_listed.forked_at)
        return WorldAt(self._services, row)

    def _pair(self, before: Ref, after: Ref, other: "Handle | str | None") -> tuple[WorldAt, WorldAt]:
        later = self._at(after, other)
        return self._at(max(later.version - 1, 0) if before is None and other is None else before), later

    def _named(self) -> NamedCheckpoints:
        return NamedCheckpoints(self._store.database, self._now().key)

    def _forks(self) -> list[WorldRow]:
        world = self._now()
        with self._store.database.reading() as connection:
            return list_forks(connection, world)


def _checkpoint(row: Row) -> Checkpoint:
    return Checkpoint.model_validate(row | {"created_at": moment(row["created_ms"])})


def _write_whole(path: Path, write: Callable[[BinaryIO], None]) -> None:
    """A failure leaves what was there before."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} is a folder" if path.is_dir() else f"there is no folder {path.parent}")
    unfinished = path.with_name(f".{os.getpid()}-{path.name[:100]}.partial")
    try:
        with unfinished.open("wb") as file:
            write(file)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
