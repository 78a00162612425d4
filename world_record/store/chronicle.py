"""Questions about all of one world's past at once: its raw log, and every state that a feature has had."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, RowMapping, Select, Text, cast, select, union

from world_record.features import Feature
from world_record.geometry import Box
from world_record.patches import FEATURE
from world_record.store.database import Database
from world_record.store.digests import read_digest
from world_record.store.lineage import up_to
from world_record.store.projecting import squares_of
from world_record.store.projection import CELL_SIZES_M, IDS_AT_ONCE, squares_under, stays_in
from world_record.store.tables import entries, features, lineage
from world_record.store.worlds import WorldRow

ROWS_AT_ONCE = 200


class Chronicle:
    """Up to one version. It holds no connection between the rows that it yields."""

    def __init__(self, database: Database, world: WorldRow, version: int | None = None) -> None:
        self.version = world.checked(version)
        self._database, self._key = database, world.key
        mine, last = lineage.c.world == world.key, up_to(self.version)
        self._entries = mine, entries.c.world == lineage.c.source
        self._features = mine, features.c.world == lineage.c.source, features.c.since <= last

    def digest(self, version: int) -> str:
        with self._database.reading() as connection:
            return read_digest(connection, self._key, version)

    def holds(self, version: int, digest: str) -> bool:
        """Whether the history with that digest is how this one begins."""
        return 0 <= version <= self.version and self.digest(version) == digest

    def shared_with(self, other: "Chronicle") -> int:
        """The last version that both have in common; -1 if they do not even have the same recipe."""
        versions = range(min(self.version, other.version) + 1)
        return bisect_left(versions, True, key=lambda version: self.digest(version) != other.digest(version)) - 1

    def rows(self, first: int = 1, *columns: str) -> Iterator[RowMapping]:
        """Entries as they are stored, oldest first: whole, or only some columns."""
        query = select(*entries.c[columns]) if columns else select(entries)
        for start in range(first, self.version + 1, ROWS_AT_ONCE):
            within = entries.c.version.between(start, up_to(min(start + ROWS_AT_ONCE - 1, self.version)))
            yield from self._all(query.where(*self._entries, within).order_by(entries.c.version))

    def changed_ids(self, first: int) -> list[str]:
        """In the order of their first change from that version on."""
        return list(dict.fromkeys(patch["id"] for row in self.rows(first, "changes") for patch in row["changes"]))

    def versions_by(self, author: str, first: int, last: int, *, newest: bool, limit: int) -> list[int]:
        query = select(entries.c.version).where(*self._entries, entries.c.author == author)
        query = query.where(entries.c.version.between(min(first, self.version + 1), up_to(min(last, self.version))))
        order = entries.c.version.desc() if newest else entries.c.version
        return [row["version"] for row in self._all(query.order_by(order).limit(limit))]

    def standing_merges(self, first: int) -> list[dict[str, Any]]:
        """What each merge from that version on noted of its source, and the version `made`, unless it was undone."""
        context = entries.c.context
        marked = context["merged"].as_string().is_not(None) | context["reverted"].as_string().is_not(None)
        takes_back = entries.c.reverts.is_not(None) | cast(entries.c.edits, Text).contains('"op":"revert"')
        query = select(*entries.c["version", "reverts", "context", "edits"]).order_by(entries.c.version.desc())
        within = entries.c.version.between(first, up_to(self.version))
        taken_back: set[int | None] = set()
        merges = []
        for row in self._all(query.where(*self._entries, within, marked | takes_back)):
            if row["version"] not in taken_back:
                noted = row["context"] or {}
                taken_back |= {row["reverts"], noted.get("reverted")}
                taken_back |= {edit["version"] for edit in row["edits"] if edit["op"] == "revert"}
                merges += [noted["merged"] | {"made": row["version"]}] if "merged" in noted else []
        return merges

    def states(self, feature_id: str) -> list[tuple[int, Feature | None]]:
        """Each version that changed the feature, and what it left, oldest first."""
        rows = self._feature_rows(("since", "body"), features.c.id == feature_id)
        return sorted((row["since"], row["body"] and FEATURE.validate_json(row["body"])) for row in rows)

    def ever_near(self, box: Box) -> Iterator[Feature]:
        """Every state of every feature that has reached the tiles of a small box."""
        stays = union(*map(stays_in, range(len(CELL_SIZES_M))))
        with self._database.reading() as connection:
            ids = connection.scalars(stays, {"reader": self._key, "version": self.version, **squares_under(box)}).all()
        squares = {(level, cell) for level, size_m in enumerate(CELL_SIZES_M) for cell in box.cells(size_m)}
        return (state for state in self.ever_as(ids) if not squares.isdisjoint(squares_of(state)))

    def ever_named(self) -> list[tuple[str, str]]:
        """The id and the name of all that has ever had a name."""
        return [(row["id"], row["name"]) for row in self._feature_rows(("id", "name"), features.c.name.is_not(None))]

    def ever_of(self, kinds: Collection[str]) -> list[str]:
        return sorted(row["id"] for row in self._feature_rows(("id",), features.c.kind.in_(list(kinds))))

    def ever_ordered(self, first: int) -> set[str]:
        """The creatures that the versions from `first` on leave with an order."""
        ordered = features.c.order_action.is_not(None) & (features.c.since >= first)
        return {row["id"] for row in self._feature_rows(("id",), ordered)}

    def ever_as(self, ids: Collection[str]) -> list[Feature]:
        """Every state of these features, in no order."""
        rows = (row for some in _batches(ids) for row in self._feature_rows(("body",), features.c.id.in_(some)))
        return [FEATURE.validate_json(row["body"]) for row in rows if row["body"]]

    def versions_changing(self, ids: Collection[str], first: int) -> list[int]:
        wanted = (features.c.id.in_(some) & (features.c.since >= first) for some in _batches(ids))
        return sorted({row["since"] for some in wanted for row in self._feature_rows(("since",), some)})

    def versions_with_intents(self) -> list[int]:
        return sorted(row["since"] for row in self._feature_rows(("since",), features.c.type == "intent"))

    def projected(self) -> Iterator[tuple[int, str, str | None]]:
        """The version, the id and the body of every row of the projection, in no order."""
        query = select(*features.c["key", "since", "id", "body"]).order_by(features.c.key).limit(10 * ROWS_AT_ONCE)
        query, after = query.where(*self._features), 0
        while rows := self._all(query.where(features.c.key > after)):
            yield from ((row["since"], row["id"], row["body"]) for row in rows)
            after = rows[-1]["key"]

    def _feature_rows(self, columns: tuple[str, ...], wanted: ColumnElement[bool]) -> Sequence[RowMapping]:
        query = select(*features.c[columns]).distinct()
        return self._all(query.where(*self._features, wanted))

    def _all(self, query: Select[Any]) -> Sequence[RowMapping]:
        with self._database.reading() as connection:
            return connection.execute(query).mappings().all()


def _batches(ids: Collection[str]) -> Iterator[list[str]]:
    listed = list(ids)
    return (listed[start : start + IDS_AT_ONCE] for start in range(0, len(listed), IDS_AT_ONCE))
