"""Keeps the projection in step with the log."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, bindparam, exists, func, select

from world_record.features import Change, Feature
from world_record.geometry import Cell
from world_record.patches import feature_json
from world_record.reach import reach
from world_record.store.database import Database, compact_json
from world_record.store.projection import CELL_SIZES_M
from world_record.store.tables import NO_LAST_VERSION, cells, features

MAX_CELLS_PER_FEATURE = 12
STAYS_RECALLED = 64
"""A feature that comes back to a square before this many others have left it resumes its stay there."""

Row = dict[str, Any]
Square = tuple[int, Cell]

_STAY = ("world", "level", "x", "y", "feature")
_state = features.alias("state")
_LAST_STATE = (
    select(_state.c.key)
    .where(_state.c.id == bindparam("of_id"), _state.c.world == bindparam("of_world"))
    .order_by(_state.c.since.desc())
    .limit(1)
)
_END_STATE = features.update().where(features.c.key == _LAST_STATE.scalar_subquery())


def _in_square(stays: FromClause) -> list[ColumnElement[bool]]:
    return [stays.c[name] == bindparam(f"of_{name}") for name in _STAY if name != "feature"]


def _of_feature(stays: FromClause) -> ColumnElement[bool]:
    return stays.c.feature == bindparam("of_feature")


_ended, _lasting = cells.alias("ended"), cells.alias("lasting")
_recent = (
    select(_ended.c.until, _ended.c.feature)
    .where(*_in_square(_ended), _ended.c.until < NO_LAST_VERSION)
    .order_by(_ended.c.until.desc())
    .limit(STAYS_RECALLED)
    .subquery()
)
_RESUME_STAY = cells.update().where(
    *_in_square(cells),
    _of_feature(cells),
    cells.c.until == select(func.max(_recent.c.until)).where(_of_feature(_recent)).scalar_subquery(),
    ~exists().where(*_in_square(_lasting), _of_feature(_lasting), _lasting.c.until == NO_LAST_VERSION),
)
_END_STAY = cells.update().where(*_in_square(cells), _of_feature(cells), cells.c.until == NO_LAST_VERSION)


def project(database: Database, connection: Connection, world_key: int, changes: Sequence[tuple[int, Change]]) -> None:
    """Takes in the changes of any number of versions, oldest first, in five statements."""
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
    rows: list[Row] = [_state_row(change) | {"world": world_key, "since": version} for version, change in changes]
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
    arrived: dict[tuple[Any, ...], int] = {}
    held: dict[tuple[Any, ...], int] = {}
    left: dict[tuple[Any, ...], int] = {}
    for version, change in changes:
        before, after = squares_of(change.before), squares_of(change.after)
        for square in before | after:
            stay = world_key, square[0], *square[1], change.id
            if square not in after:
                left[stay] = version
                continue
            held.setdefault(stay, version)
            left.pop(stay, None)
            if square not in before:
                arrived[stay] = NO_LAST_VERSION
    if arrived:
        connection.execute(_RESUME_STAY, _with_new_ends(arrived))
    if held:
        # One that was there before has its stay already, unless that is in an ancestor.
        rows = [dict(zip(_STAY, stay, strict=True), since=since, until=NO_LAST_VERSION) for stay, since in held.items()]
        connection.execute(database.insert(cells).on_conflict_do_nothing(), rows)
    if left:
        connection.execute(_END_STAY, _with_new_ends(left))


def _with_new_ends(stays: dict[tuple[Any, ...], int]) -> list[Row]:
    names = [f"of_{name}" for name in _STAY]
    return [dict(zip(names, stay, strict=True), until=until) for stay, until in stays.items()]
