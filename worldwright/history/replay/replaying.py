"""The replay itself: entries and ticks in the order in which they happened, up to the first divergence."""

import json
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from propcache.api import cached_property

from world_record.features import Change
from world_record.patches import feature_json
from world_record.store.chronicle import Chronicle
from world_record.store.digests import canonical_json, entry_digest
from world_record.store.named_checkpoints import NamedCheckpoints
from world_record.store.store import Store
from world_record.store.worlds import WorldRow
from worldwright.history.replay.rebuilt import Rebuilt
from worldwright.history.replay.redoing import LateGenerator, UnlikeError, redo
from worldwright.history.seals import broken_seal
from worldwright.history.shapes import Divergence, Replayed

if TYPE_CHECKING:
    from worldwright.history.replay.ticking import Ticking
    from worldwright.simulation.frame import Presence
    from worldwright.streaming.land import Land
    from worldwright.streaming.lands import Lands

TICKS_A_STOP = 450
PLANS_COMPARED = 24


class Stop(NamedTuple):
    """Where a replay stands: just after an entry or, without `text`, after some ticks."""

    version: int
    tick: int
    text: str | None = None
    author: str | None = None


class _DivergedError(Exception):
    def __init__(self, divergence: Divergence) -> None:
        self.divergence = divergence


class Replay:
    """Iterate to step through it, and call `finish` for the verdict. It writes nothing and calls no model."""

    def __init__(
        self, store: Store, world: WorldRow, version: int, tick: int, ticks_a_stop: int = TICKS_A_STOP
    ) -> None:
        self.last_version, self.last_tick = version, tick
        self.stop = Stop(0, 0)
        self._store, self._world, self._ticks_a_stop = store, world, ticks_a_stop
        self._chronicle = Chronicle(store.database, world, version)
        self._rebuilt = Rebuilt(store.features(world).patches)
        self._generator = LateGenerator(lambda: self._lands.maker(world))
        self._digest, self._tiles = world.recipe.digest, 0
        self._divergence: Divergence | None = None
        self._stops = self._until_it_diverges()

    def __iter__(self) -> Iterator[Stop]:
        return self

    def __next__(self) -> Stop:
        self.stop = next(self._stops)
        return self.stop

    def share_done(self, stop: Stop) -> float:
        """From 0 to 1. An entry counts for as much as the ticks between two stops."""
        done, whole = (stop.version, stop.tick), (self.last_version, self.last_tick)
        done_stops, all_stops = (version + tick / self._ticks_a_stop for version, tick in (done, whole))
        return done_stops / all_stops if all_stops else 1

    def seen(self) -> "Presence":
        """The world as it has been rebuilt so far. It is good until the next step."""
        from worldwright.simulation.frame import Presence

        return Presence(self._land(), self._ticking.frame(self._rebuilt.version).creatures if self._ticking else {})

    def finish(self) -> Replayed:
        for _ in self:
            pass
        return self.so_far()

    def so_far(self) -> Replayed:
        version, tick, found = self._rebuilt.version, self.stop.tick, self._divergence
        states = self._ticking.compared if self._ticking else 0
        if found:
            message = f"The first divergence is at version {found.version}, tick {found.tick:,}: {found.message}."
        else:
            stored = {"states of creatures": states, "digests of tiles": self._tiles}
            also = "".join(f" Stored {what} that match: {count:,}." for what, count in stored.items() if count)
            message = (
                f"Replayed {version:,} versions and {tick:,} ticks with no divergence.{also} "
                f"The log's digest is {self._digest}."
            )
        counts = {"states": states, "tiles": self._tiles, "divergence": found}
        return Replayed(message=message, version=version, tick=tick, digest=self._digest, **counts)

    @cached_property
    def _lands(self) -> "Lands":
        from worldwright.history.replay.offline import OfflineLands

        return OfflineLands(self._store)

    @cached_property
    def _ticking(self) -> "Ticking | None":
        if not self.last_tick:
            return None
        from worldwright.history.replay.ticking import Ticking

        return Ticking(self._store, self._lands, self._world, self.last_tick, self._ticks_a_stop)

    def _land(self) -> "Land":
        return self._lands.maker(self._world).land(self._rebuilt)

    def _until_it_diverges(self) -> Generator[Stop, None, None]:
        try:
            yield from self._in_order()
        except _DivergedError as error:
            self._divergence = error.divergence

    def _in_order(self) -> Iterator[Stop]:
        projected, seals = self._projected(), self._seals()
        self._check_land(seals[0])
        rows = self._rows()
        for version in range(1, self.last_version + 1):
            yield from self._ticks(is_last=False)
            row = next(rows, None)
            if row is None or row["version"] != version:
                raise self._diverged("log", version, "its entry is missing from the log, or cannot be read")
            self._rebuilt.advance(self._redone(row, projected[version]))
            self._check_land(seals.get(version, ()))
            yield Stop(version, self.stop.tick, row["text"], row["author"])
        yield from self._ticks(is_last=True)
        self._check_plans()

    def _rows(self) -> Iterator[Mapping[Any, Any]]:
        """Rows are fetched many at a time. One that is not JSON spoils its batch, which is then read one by one."""
        try:
            yield from self._chronicle.rows()
        except ValueError:
            for version in range(self._rebuilt.version + 1, self.last_version + 1):
                try:
                    yield from Chronicle(self._store.database, self._world, version).rows(version)
                except ValueError:
                    return

    def _redone(self, row: Mapping[str, Any], projected: int) -> Sequence[Change]:
        version, said = row["version"], f'("{row["text"][:80]}")'
        if (digest := entry_digest(self._digest, row)) != row["digest"]:
            altered = "or the world's seed and settings were" if version == 1 else "was"
            raise self._diverged("log", version, f"its entry {said} {altered} altered after it was written")
        try:
            changes = redo(row, self._rebuilt, self._generator)
        except UnlikeError as error:
            raise self._diverged("edit", version, f"its entry {said} comes out differently: {error}") from None
        if projected != sum(_mark(change.id, change.after and feature_json(change.after)) for change in changes):
            raise self._diverged("projection", version, f"the stored objects are not what its entry {said} makes")
        self._digest = digest
        return changes

    def _ticks(self, *, is_last: bool) -> Iterator[Stop]:
        if ticking := self._ticking:
            version = self._rebuilt.version
            yield from (Stop(version, tick) for tick in ticking.through(version, is_last=is_last))
            if ticking.divergence:
                raise _DivergedError(ticking.divergence)

    def _projected(self) -> Counter[int]:
        """For each version, one number that stands for all the rows that it added to the projection."""
        marks: Counter[int] = Counter()
        for version, feature_id, body in self._chronicle.projected():
            try:
                marks[version] += _mark(feature_id, body and json.loads(body))
            except ValueError:
                marks[version] += hash(body)
        return marks

    def _seals(self) -> defaultdict[int, list[Mapping[str, Any]]]:
        seals: defaultdict[int, list[Mapping[str, Any]]] = defaultdict(list)
        for named in NamedCheckpoints(self._store.database, self._world.key).rows():
            seals[named["version"]].append(named)
        return seals

    def _check_land(self, checkpoints: Sequence[Mapping[str, Any]]) -> None:
        for named in checkpoints:
            if tile := broken_seal(self._land(), named["tiles"]):
                cause = f"tile {tile} is not compiled as it was for the checkpoint {named['name']!r}"
                raise self._diverged("land", self._rebuilt.version, cause)
            self._tiles += len(named["tiles"])

    def _check_plans(self) -> None:
        """Some of the plans that were accepted when the land was looked at."""
        plans = (json.loads(value) for _, value in self._store.plans.starting_with(f"{self._world.recipe.digest}:"))
        for stored in islice((plan for plan in plans if "region" in plan), PLANS_COMPARED):
            again = self._land().region_plan(*stored["region"])
            if again.key == stored["key"] and again.model_dump(mode="json", exclude={"objects"}) != stored:
                cause = f"region {again.region} is not planned as it was when its plan was accepted"
                raise self._diverged("plan", self._rebuilt.version, cause)

    def _diverged(
        self, sort: Literal["log", "edit", "projection", "land", "plan"], version: int, cause: str
    ) -> Exception:
        return _DivergedError(Divergence(sort=sort, version=version, tick=self.stop.tick, message=cause))


def _mark(feature_id: str, fields: object) -> int:
    return hash((feature_id, canonical_json(fields)))
