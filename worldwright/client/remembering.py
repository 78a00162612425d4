"""A world's past on a server: its log, checkpoints, differences, blame, forks, merges and archive."""

import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO, Literal, Self, Unpack

from renderer.exports.output import Output
from world_record.geometry import Point
from world_record.store.log import Entry
from world_record.store.named_checkpoints import folded
from worldwright.client.handle import RemoteHandle
from worldwright.client.transport import joined, segment
from worldwright.exchange.files import staging
from worldwright.facets.handle import Terms, When
from worldwright.history.asking import View
from worldwright.history.shapes import Blame, ChangeFeed, Checkpoint, Diff, Difference, Side
from worldwright.history.world_at import Ref
from worldwright.outcome import Outcome

LONGEST_PAGE = 1_000
LONGEST_WAIT_S = 30


class RemoteRemembering(RemoteHandle):
    def fork(
        self,
        name: str | None = None,
        *,
        version: Ref = None,
        tick: int | None = None,
        idempotency_key: str | None = None,
    ) -> Self:
        return type(self)(self._http, self._post("/fork", idempotency_key, name=name, **self.when(version, tick)))

    def forks(self) -> list[Self]:
        return [type(self)(self._http, summary) for summary in self._items("/forks")]

    def history(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        listed = self._http.pages(f"{self._route}/history", cursor=str(first - 1) if first > 1 else None)
        return takewhile(lambda entry: last is None or entry.version <= last, map(Entry.model_validate, listed))

    def version_of(self, version: Ref) -> int:
        return self.diff(_named(version), version).after.version

    def when(self, version: Ref, tick: int | None = None) -> When:
        if not isinstance(version, str):
            return {"version": version, "tick": tick}
        ticks = {folded(checkpoint.name): checkpoint.tick for checkpoint in self.checkpoints()}
        return {"version": self.version_of(version), "tick": ticks.get(folded(version)) if tick is None else tick}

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
        fields = {"version": version, "tick": tick, "note": note, "replace": replace, "author": author}
        return Checkpoint.model_validate(self._post("/checkpoints", None, name=name, **fields))

    def checkpoints(self) -> list[Checkpoint]:
        return list(map(Checkpoint.model_validate, self._items("/checkpoints")))

    def forget_checkpoint(self, name: str) -> None:
        self._http.delete(f"{self._route}/checkpoints/{segment(name)}")

    def diff(
        self,
        before: Ref = None,
        after: Ref = None,
        *,
        other: RemoteHandle | str | None = None,
        start: int = 0,
        limit: int | None = None,
    ) -> Diff:
        """Later pages name the versions of the first, in case the world moves on."""
        items, cursor = list[Difference](), str(start)
        while True:
            count = LONGEST_PAGE if limit is None else min(limit - len(items), LONGEST_PAGE)
            query = {"before": before, "after": after, "other": _id_of(other), "cursor": cursor, "limit": count}
            page = Diff.model_validate(self._get("/diff", **query).json())
            items += page.items
            if page.next is None or len(items) == limit:
                return page.model_copy(update={"items": items})
            before, after, cursor = page.before.version, page.after.version, page.next

    def diff_picture(
        self,
        before: Ref = None,
        after: Ref = None,
        *,
        other: RemoteHandle | str | None = None,
        layout: Literal["overlay", "side_by_side"] = "overlay",
        **view: Unpack[View],
    ) -> bytes:
        return self._get("/diff.png", before=before, after=after, other=_id_of(other), layout=layout, **view).content

    def changes(self, since: Ref, *, wait_s: float = 0, bbox: Sequence[float | str] | None = None) -> ChangeFeed:
        deadline, since = time.monotonic() + wait_s, _named(since)
        while True:
            wait = min(max(deadline - time.monotonic(), 0), LONGEST_WAIT_S)
            feed = ChangeFeed.model_validate(self._get("/changes", since=since, wait=wait, bbox=joined(bbox)).json())
            if feed.version != feed.since or wait < LONGEST_WAIT_S:
                return feed
            since = feed.since

    def blame(self, subject: str | Point, *, radius: float = 2, version: Ref = None, limit: int = 50) -> Blame:
        asked = {"object": subject} if isinstance(subject, str) else {"x": subject[0], "y": subject[1]}
        return Blame.model_validate(self._get("/blame", **asked, radius=radius, version=version, limit=limit).json())

    def revert(
        self,
        version: int | str,
        *,
        resolutions: Mapping[str, Side] | None = None,
        prefer: Side | None = None,
        **terms: Unpack[Terms],
    ) -> Outcome:
        return self._change("/revert", version=version, resolutions=dict(resolutions or {}), prefer=prefer, **terms)

    def merge(
        self,
        source: RemoteHandle | str,
        *,
        version: Ref = None,
        resolutions: Mapping[str, Side] | None = None,
        prefer: Side | None = None,
        **terms: Unpack[Terms],
    ) -> Outcome:
        settling = {"resolutions": dict(resolutions or {}), "prefer": prefer}
        return self._change("/merge", source=_id_of(source), version=version, **settling, **terms)

    def weights(self) -> list[str]:
        return self._items("/weights")

    def keep_weights(self, name: str, content: bytes) -> None:
        self._http.put_file(f"{self._route}/weights/{segment(name)}", content)

    def read_weights(self, name: str) -> bytes:
        return self._get(f"/weights/{segment(name)}").content

    def archive(self, file: str | Path | BinaryIO, *, forks: bool = False) -> None:
        if not isinstance(file, str | Path):
            self._http.download(f"{self._route}/archive", file, forks=forks)
            return
        with staging(path := Path(file)) as folder:
            output = Output(folder, path.name, "archive")
            with output.binary(path.name) as opened:
                self.archive(opened, forks=forks)
            output.publish(path.parent)


def _id_of(world: RemoteHandle | str | None) -> str | None:
    return world.id if isinstance(world, RemoteHandle) else world


def _named(version: Ref) -> int | str:
    return "latest" if version is None else version
