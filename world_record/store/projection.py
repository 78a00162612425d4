"""The features of a world at any version, found by place or by id without reading the log."""

import threading
from collections.abc import Collection, Sequence
from itertools import product
from typing import Any, NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import JSON, BindParameter, ColumnElement, Select, bindparam, cast, func, select, union

from world_record.features import Feature, FeatureType, Intent, Prefab, WorldObject, in_rank_order
from world_record.geometry import TILE_M, Box, cell_of
from world_record.patches import FEATURE, Patch
from world_record.reach import reach
from world_record.store.database import Database
from world_record.store.lineage import IN_LINEAGE, up_to
from world_record.store.log import read_entries
from world_record.store.tables import NO_LAST_VERSION, cells, features, lineage

CELL_SIZES_M = (TILE_M, TILE_M * 8, TILE_M * 64, TILE_M * 512)
WIDE_BOX_M = 64 * TILE_M
IDS_AT_ONCE = 500
DECODED_CHARS = 4_000_000
"""How much stored JSON is kept parsed."""

_VERSION: BindParameter[int] = bindparam("version")
_LAST_READ = up_to(_VERSION)


def _last_key(feature_id: ColumnElement[str]) -> ColumnElement[int]:
    """Of the feature's last row up to the version read. Along a lineage, later rows have higher keys."""
    state = features.alias("state")
    of_ancestor = state.c.id == feature_id, state.c.world == lineage.c.source, state.c.since <= _LAST_READ
    last = select(state.c.key).where(*of_ancestor).order_by(state.c.since.desc()).limit(1).correlate_except(state)
    return select(func.max(last.scalar_subquery())).where(IN_LINEAGE).correlate_except(lineage).scalar_subquery()


def _last_rows(ids: ColumnElement[Any]) -> Select[Any]:
    return select(features.c.body, features.c.id).where(
        features.c.key.in_(select(_last_key(ids)).select_from(ids.table))
    )


def _in_force() -> Select[Any]:
    own = features.c.world == lineage.c.source, features.c.since <= _LAST_READ
    return select(features.c.body).where(IN_LINEAGE, *own, features.c.key == _last_key(features.c.id))


def stays_in(level: int, *, wide: bool = False) -> Select[Any]:
    """The features that have come, by the version read, to the squares that `squares_under` gives."""
    # Naming each column and row lets the index go straight to the stays that last; a range cannot, but has no limit.
    in_squares = (
        axis.between(bindparam(f"least_{axis.name}{level}"), bindparam(f"most_{axis.name}{level}"))
        if wide
        else axis.in_(bindparam(f"{axis.name}{level}", expanding=True))
        for axis in (cells.c.x, cells.c.y)
    )
    own = cells.c.world == lineage.c.source, cells.c.since <= _LAST_READ
    return select(cells.c.feature).where(IN_LINEAGE, *own, cells.c.level == level, *in_squares)


def squares_under(box: Box, *, wide: bool = False) -> dict[str, Any]:
    squares: dict[str, Any] = {}
    for level, size_m in enumerate(CELL_SIZES_M):
        for axis, least, most in zip("xy", cell_of(box[:2], size_m), cell_of(box[2:], size_m), strict=True):
            name = f"{axis}{level}"
            squares |= {f"least_{name}": least, f"most_{name}": most} if wide else {name: [*range(least, most + 1)]}
    return squares


def _touching(*, wide: bool) -> Select[Any]:
    stays = (stays_in(level, wide=wide).where(cells.c.until > _LAST_READ) for level in range(len(CELL_SIZES_M)))
    return _last_rows(union(*stays).subquery().c.feature)


_TOUCHING = {wide: _touching(wide=wide) for wide in (False, True)}
_LATEST = select(features.c.body).where(features.c.key == _last_key(bindparam("id")))
_IDS = bindparam("ids", type_=JSON)
_BY_IDS = {
    "sqlite": _last_rows(func.json_each(_IDS).table_valued("value").c.value),
    "postgresql": _last_rows(func.json_array_elements_text(cast(_IDS, JSON)).table_valued("value").c.value),
}
_CHILDREN = _in_force().where(features.c.parent == bindparam("parent"), features.c.until > _LAST_READ)
_OF_TYPE = _in_force().where(features.c.type == bindparam("type"), features.c.until > _LAST_READ)
# Apart, and for one ancestor at a time, the rows that are still open come in order of rank straight from an index.
_NEWEST = [
    _in_force().where(lineage.c.source == bindparam("source"), lasting).order_by(features.c.rank.desc())
    for lasting in (features.c.until == NO_LAST_VERSION, features.c.until.between(_LAST_READ + 1, NO_LAST_VERSION - 1))
]
_SOURCES = select(lineage.c.source).where(IN_LINEAGE)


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
        wide = max(box.x1 - box.x0, box.y1 - box.y0) > WIDE_BOX_M
        bodies = self._values(_TOUCHING[wide], **squares_under(box, wide=wide))
        return in_rank_order(
            near.feature
            for near in map(_decode, filter(None, bodies))
            if (types is None or near.feature.type in types) and any(box.touches(part) for part in near.reach)
        )

    def get(self, feature_id: str) -> Feature | None:
        return next((_decode(body).feature for body in self._last_row(feature_id) if body), None)

    def load(self, feature_ids: Sequence[str]) -> None:
        """Fetches many at once, for `get` and `ever_held` to come."""
        with self._database.reading() as connection:
            for start in range(0, len(feature_ids), IDS_AT_ONCE):
                ids = list(feature_ids[start : start + IDS_AT_ONCE])
                rows = connection.execute(_BY_IDS[connection.dialect.name], self._reader | {"ids": ids})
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
        wanted = [features.c.type == "object" if kinds is None else features.c.kind.in_(list(kinds))]
        wanted += [features.c.name.is_not(None)] if named else []
        queries = product((query.where(*wanted).limit(limit) for query in _NEWEST), self._values(_SOURCES))
        found = (feature for query, source in queries for feature in self._features(query, source=source))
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
