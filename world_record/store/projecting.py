"""Keeps the projection in step with the log."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select

from world_record.features import Change, Feature
from world_record.geometry import Cell
from world_record.patches import feature_json
from world_record.reach import reach
from world_record.store.database import Database, compact_json
from world_record.store.projection import CELL_SIZES_M
from world_record.store.tables import NO_LAST_VERSION, cells, features

MAX_CELLS_PER_FEATURE = 12

Row = dict[str, Any]
Square = tuple[int, Cell]

_SQUARE = ("world", "level", "x", "y", "feature")
_state = features.alias("state")
_LAST_STATE = (
    select(_state.c.key)
    .where(_state.c.id == bindparam("of_id"), _state.c.world == bindparam("of_world"))
    .order_by(_state.c.since.desc())
    .limit(1)
)
_END_STATE = features.update().where(features.c.key == _LAST_STATE.scalar_subquery())
_END_STAY = cells.update().where(
    *(cells.c[name] == bindparam(f"of_{name}") for name in _SQUARE), cells.c.until == NO_LAST_VERSION
)


def project(database: Database, connection: Connection, world_key: int, changes: Sequence[tuple[int, Change]]) -> None:
    """Takes in the changes of any number of versions, oldest first, in four statements."""
    if changes:
        _write_states(connection, world_key, changes)
        _write_stays(database, connection, world_key, changes)


def squares_of(feature: Feature | None) -> set[Square]:
    """In the finest grid in which it takes few."""
    boxes = reach(feature) if feature else []
    for level, size_m in enumerate(CELL_SIZES_M):
        squares = {(level, cell) for box in boxes for cell in box.cells(size_m)}
        if len(squares) <= MAX_CELLS_PER_FEATURE:
            break
    return squares


def _write_states(connection: Connection, world_key: int, changes: Sequence[tuple[int, Change]]) -> None:
    rows = [_state_row(change) | {"world": world_key, "since": version} for version, change in changes]
    next_change: dict[str, int] = {}
    for row in reversed(rows):
        row["until"], next_change[row["id"]] = next_change.get(row["id"], NO_LAST_VERSION), row["since"]
    ends = [{"of_world": world_key, "of_id": each, "until": version} for each, version in next_change.items()]
    connection.execute(_END_STATE, ends)
    connection.execute(features.insert(), rows)


def _state_row(change: Change) -> Row:
    feature = change.after
    row = {name: getattr(feature, name, None) for name in ("type", "kind", "parent", "rank")}
    order = getattr(feature, "attributes", {}).get("order")
    row |= {"id": change.id, "name": getattr(feature, "name", None) or None}
    row["order_action"] = order.get("action") if isinstance(order, dict) else None
    return row | {"body": feature and compact_json(feature_json(feature))}


def _write_stays(
    database: Database, connection: Connection, world_key: int, changes: Sequence[tuple[int, Change]]
) -> None:
    ends: list[Row] = []
    stays: list[Row] = []
    lasting: dict[tuple[Any, ...], Row] = {}
    for version, change in changes:
        before, after = squares_of(change.before), squares_of(change.after)
        for level, cell in before | after:
            key = world_key, level, *cell, change.id
            if (level, cell) not in after:
                if key in lasting:
                    lasting.pop(key)["until"] = version
                ends.append(
                    {f"of_{name}": value for name, value in zip(_SQUARE, key, strict=True)} | {"until": version}
                )
            elif key not in lasting:
                lasting[key] = dict(zip(_SQUARE, key, strict=True)) | {"since": version, "until": NO_LAST_VERSION}
                stays.append(lasting[key])
    if ends:
        connection.execute(_END_STAY, ends)
    if stays:
        # A feature that has not moved has its stay already, unless that is in an ancestor.
        connection.execute(database.insert(cells).on_conflict_do_nothing(), stays)
