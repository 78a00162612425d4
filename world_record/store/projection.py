"""The features of a world at any version, found by place or by id without reading the log."""

import threading
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Select,
    and_,
    bindparam,
    exists,
    func,
    or_,
    select,
    union,
)

from world_record.features import Change, Feature, FeatureType, Intent, Prefab, WorldObject, in_rank_order
from world_record.geometry import TILE_M, Box, Cell, cell_of
from world_record.patches import FEATURE, Patch, feature_json
from world_record.reach import reach
from world_record.store.database import Database, compact_json
from world_record.store.log import read_entries
from world_record.store.tables import cells, features, lineage

CELL_SIZES_M = (TILE_M, TILE_M * 8, TILE_M * 64, TILE_M * 512)
MAX_CELLS_PER_FEATURE = 12
WIDE_BOX_M = 64 * TILE_M
IDS_AT_ONCE = 500
DECODED_CHARS = 4_000_000
"""How much stored JSON is kept parsed."""

_WORLD: BindParameter[int] = bindparam("reader")
_VERSION: BindParameter[int] = bindparam("version")
_IN_LINEAGE = and_(lineage.c.world == _WORLD, features.c.since <= lineage.c.last, features.c.since <= _VERSION)


def _in_force(owner: ColumnElement[int] = features.c.world) -> Select[Any]:
    """Rows that their own world had not replaced by the version read, and that no fork on the way here replaced."""
    fork, newer = lineage.alias("fork"), features.alias("newer")
    replaced_in_fork = exists().where(
        fork.c.world == _WORLD,
        fork.c.first > lineage.c.last,
        newer.c.world == fork.c.source,
        newer.c.id == features.c.id,
        newer.c.since <= fork.c.last,
        newer.c.since <= _VERSION,
    )
    current = or_(features.c.until.is_(None), features.c.until > lineage.c.last, features.c.until > _VERSION)
    return select(features.c.body).where(owner == lineage.c.source, _IN_LINEAGE, current, ~replaced_in_fork)


def _in_cells(level: int, *, wide: bool) -> Select[Any]:
    # Naming each column lets the index skip what lies north and south of the box; a range cannot, but has no limit.
    in_range = cells.c.x.between(bindparam(f"west{level}"), bindparam(f"east{level}"))
    # The world is matched on the cell alone, which leaves PostgreSQL no plan that begins with all of its features.
    return _in_force(cells.c.world).where(
        cells.c.level == level,
        in_range if wide else cells.c.x.in_(bindparam(f"columns{level}", expanding=True)),
        cells.c.y.between(bindparam(f"south{level}"), bindparam(f"north{level}")),
        features.c.key == cells.c.feature,
    )


_TOUCHING = {
    wide: union(*(_in_cells(level, wide=wide) for level in range(len(CELL_SIZES_M)))) for wide in (False, True)
}
_CHILDREN = _in_force().where(features.c.parent == bindparam("parent"))
_OF_TYPE = _in_force().where(features.c.type == bindparam("type"))
_BY_IDS = _in_force().add_columns(features.c.id).where(features.c.id.in_(bindparam("ids", expanding=True)))
_NEWEST = _in_force().where(lineage.c.source == bindparam("source")).order_by(features.c.rank.desc())
_SOURCES = select(lineage.c.source).where(lineage.c.world == _WORLD)

_earlier = features.alias("earlier")
_LAST_IN_SOURCE = (
    select(_earlier.c.key)
    .where(_earlier.c.world == lineage.c.source, _earlier.c.id == bindparam("id"))
    .where(_earlier.c.since <= lineage.c.last, _earlier.c.since <= _VERSION)
    .order_by(_earlier.c.since.desc())
    .limit(1)
    .scalar_subquery()
)
# Along a lineage, later rows have higher keys.
_LAST_IN_LINEAGE = select(func.max(_LAST_IN_SOURCE)).where(lineage.c.world == _WORLD).scalar_subquery()
_LATEST = select(features.c.body).where(features.c.key == _LAST_IN_LINEAGE)
_CLOSE = (
    features.update()
    .where(features.c.world == _WORLD, features.c.id == bindparam("closing"), features.c.until.is_(None))
    .values(until=_VERSION)
)
_INSERT = features.insert().returning(features.c.key, sort_by_parameter_order=True)


class _Decoded(NamedTuple):
    feature: Feature
    reach: list[Box]
    chars: int


@cached(LRUCache(DECODED_CHARS, getsizeof=lambda decoded: decoded.chars), key=str, lock=threading.Lock())
def _decode(body: str) -> _Decoded:
    feature = FEATURE.validate_json(body)
    return _Decoded(feature, reach(feature), len(body))


class StoredFeatures:
    """One committed version of one world, as a FeatureSource. It stays true whatever is committed later."""

    def __init__(self, database: Database, world_key: int, version: int) -> None:
        self.version = version
        self._database = database
        self._reader = {"reader": world_key, "version": version}
        self._latest: dict[str, Sequence[str | None]] = {}

    def touching(self, box: Box, types: Collection[FeatureType] | None = None) -> list[Feature]:
        wide = box.x1 - box.x0 > WIDE_BOX_M
        squares: dict[str, Any] = {}
        for level, size_m in enumerate(CELL_SIZES_M):
            (west, south), (east, north) = cell_of(box[:2], size_m), cell_of(box[2:], size_m)
            columns = {"west": west, "east": east} if wide else {"columns": list(range(west, east + 1))}
            squares |= {f"{name}{level}": value for name, value in (columns | {"south": south, "north": north}).items()}
        return in_rank_order(
            near.feature
            for near in map(_decode, self._values(_TOUCHING[wide], **squares))
            if (types is None or near.feature.type in types) and any(box.touches(part) for part in near.reach)
        )

    def get(self, feature_id: str) -> Feature | None:
        return next((_decode(body).feature for body in self._last_row(feature_id) if body), None)

    def load(self, feature_ids: Sequence[str]) -> None:
        """Fetches many at once, for `get` and `ever_held` to come."""
        with self._database.reading() as connection:
            for start in range(0, len(feature_ids), IDS_AT_ONCE):
                ids = list(feature_ids[start : start + IDS_AT_ONCE])
                rows = connection.execute(_BY_IDS, self._reader | {"ids": ids})
                self._latest |= dict.fromkeys(ids, ()) | {row.id: [row.body] for row in rows}

    def ever_held(self, feature_id: str) -> bool:
        return bool(self._last_row(feature_id))

    def patches(self, version: int) -> list[Patch]:
        with self._database.reading() as connection:
            return read_entries(connection, self._reader["reader"], version, version)[0].changes

    def children(self, parent_id: str) -> list[Feature]:
        return self._features(_CHILDREN, parent=parent_id)

    def objects(
        self, *, kinds: Collection[str] | None = None, named: bool = False, limit: int = 1000
    ) -> list[WorldObject]:
        query = _NEWEST.where(features.c.type == "object" if kinds is None else features.c.kind.in_(list(kinds)))
        query = (query.where(features.c.name.is_not(None)) if named else query).limit(limit)
        # One query for each ancestor can walk an index backwards and stop; one for all would sort every row.
        found = (feature for source in self._values(_SOURCES) for feature in self._features(query, source=source))
        return in_rank_order(feature for feature in found if isinstance(feature, WorldObject))[-limit:]

    def intents(self) -> list[Intent]:
        return [feature for feature in self._features(_OF_TYPE, type="intent") if isinstance(feature, Intent)]

    def prefabs(self) -> list[Prefab]:
        return [feature for feature in self._features(_OF_TYPE, type="prefab") if isinstance(feature, Prefab)]

    def _last_row(self, feature_id: str) -> Sequence[str | None]:
        if feature_id not in self._latest:
            self._latest[feature_id] = self._values(_LATEST, id=feature_id)
        return self._latest[feature_id]

    def _features(self, query: Any, **parameters: Any) -> list[Feature]:
        return in_rank_order(_decode(body).feature for body in self._values(query, **parameters) if body)

    def _values(self, query: Any, **parameters: Any) -> Sequence[Any]:
        with self._database.reading() as connection:
            return connection.scalars(query, self._reader | parameters).all()


def project(connection: Connection, world_key: int, version: int, changes: Sequence[Change]) -> None:
    """Brings the projection up to a new version."""
    project_many(connection, world_key, [(version, change) for change in changes])


def project_many(connection: Connection, world_key: int, changes: Sequence[tuple[int, Change]]) -> None:
    """The same for the changes of many versions, oldest first, in three statements."""
    rows = [_row(world_key, version, change) | {"until": None} for version, change in changes]
    next_change: dict[str, int] = {}
    for row in reversed(rows):
        row["until"], next_change[row["id"]] = next_change.get(row["id"]), row["since"]
    if rows:
        closing = [{"reader": world_key, "version": since, "closing": each} for each, since in next_change.items()]
        connection.execute(_CLOSE, closing)
        _insert(connection, world_key, rows)


def _insert(connection: Connection, world_key: int, rows: list[dict[str, Any]]) -> None:
    squares = [
        {"world": world_key, "level": level, "x": x, "y": y, "feature": key}
        for key, row in zip(connection.scalars(_INSERT, rows).all(), rows, strict=True)
        if row["body"]
        for level, (x, y) in squares_of(_decode(row["body"]).reach)
    ]
    if squares:
        connection.execute(cells.insert(), squares)


def _row(world_key: int, version: int, change: Change) -> dict[str, Any]:
    columns = {name: getattr(change.after, name, None) for name in ("type", "kind", "parent", "rank")}
    columns["name"] = getattr(change.after, "name", None) or None
    columns["body"] = change.after and compact_json(feature_json(change.after))
    return columns | {"world": world_key, "id": change.id, "since": version}


def squares_of(boxes: list[Box]) -> list[tuple[int, Cell]]:
    """The finest grid in which the boxes take few squares."""
    for level, size_m in enumerate(CELL_SIZES_M):
        squares = [(level, cell) for cell in {cell for box in boxes for cell in box.cells(size_m)}]
        if len(squares) <= MAX_CELLS_PER_FEATURE:
            break
    return squares
