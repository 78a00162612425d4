"""The append-only log, and the undo and redo stacks that run through it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select

from world_record.features import Change
from world_record.geometry import Point
from world_record.patches import Patch
from world_record.store.digests import entry_digest, read_digest
from world_record.store.hands import Hand
from world_record.store.lineage import IN_LINEAGE, up_to
from world_record.store.tables import entries, lineage

Action = Literal["edit", "undo", "redo"]
Json = dict[str, Any]


class Cause(BaseModel, frozen=True):
    """Who asked for a change and how, kept so that a replay never calls a model."""

    text: str = Field(description="The command as it was said; for a typed edit, the report of what it did.")
    author: str | None = None
    by_account: bool = Field(False, description="Whether the author gave no name, and this is only their account's.")
    context: Json | None = None
    model: str | None = None
    decision: Json | None = None


class Entry(Cause, frozen=True):
    """One version of a world."""

    version: int
    tick: int
    created_at: datetime
    action: Action
    reverts: int | None = Field(description="For an undo or a redo, the version whose changes it takes back.")
    edits: list[Json]
    changes: list[Patch]
    digest: str = Field(description="Of this entry and all before it.")


class Stacks(NamedTuple):
    """The entries that one author's undo and redo would revert next.

    Every entry keeps the tops of its author's stacks as it left them. What lies under it is the top that their entry
    before it left, so each step costs the same at any depth, and a fork inherits the stacks without copying them.
    """

    next_undo: int | None = None
    next_redo: int | None = None


class Step(NamedTuple):
    """An entry that is yet to be appended."""

    action: Action
    cause: Cause
    changes: list[Change]
    edits: tuple[Json, ...] = ()
    reverts: int | None = None


def stacks_after(action: Action, version: int, under_reverted: Stacks) -> Stacks:
    """The stacks that an entry leaves, given those from just before the entry that it reverts."""
    match action:
        case "edit":
            return Stacks(next_undo=version)
        case "undo":
            return Stacks(under_reverted.next_undo, next_redo=version)
        case "redo":
            return Stacks(version, under_reverted.next_redo)


_own = entries.alias("own")


def _last_version(wanted: ColumnElement[bool]) -> Select[Any]:
    of_ancestor = _own.c.world == lineage.c.source, _own.c.version <= up_to(bindparam("last"))
    last = select(_own.c.version).where(wanted, *of_ancestor).order_by(_own.c.version.desc()).limit(1)
    return select(func.max(last.scalar_subquery())).where(IN_LINEAGE)


_OWN_AND_INHERITED = (
    IN_LINEAGE,
    entries.c.world == lineage.c.source,
    entries.c.version.between(bindparam("first"), up_to(bindparam("last"))),
)
_ENTRIES = select(entries).where(*_OWN_AND_INHERITED).order_by(entries.c.version)
_HAND = select(*entries.c[Hand._fields]).where(*_OWN_AND_INHERITED)
_STACKS = select(entries.c.next_undo, entries.c.next_redo).where(*_OWN_AND_INHERITED)
_TICK = select(entries.c.tick).where(*_OWN_AND_INHERITED)
_POSITION = select(entries.c.stood_at).where(*_OWN_AND_INHERITED)
_LAST_OF_HAND = _last_version(_own.c.hand == bindparam("hand"))
_LAST_PLACED = _last_version(_own.c.stood_at.is_not(None))


def read_entries(connection: Connection, world_key: int, first: int, last: int) -> list[Entry]:
    rows = connection.execute(_ENTRIES, {"reader": world_key, "first": first, "last": last}).mappings()
    return [Entry.model_validate({**row, "created_at": moment(row["created_ms"])}) for row in rows]


def read_stacks(connection: Connection, world_key: int, hand: str, version: int) -> Stacks:
    last = connection.scalar(_LAST_OF_HAND, {"reader": world_key, "hand": hand, "last": version})
    if last is None:
        return Stacks()
    return Stacks(*connection.execute(_STACKS, {"reader": world_key, "first": last, "last": last}).one())


def read_hand(connection: Connection, world_key: int, version: int) -> Hand:
    row = connection.execute(_HAND, {"reader": world_key, "first": version, "last": version}).first()
    return Hand(*row) if row else Hand()


def next_hand(connection: Connection, world_key: int, version: int, cause: Cause) -> Hand:
    """Of an entry with this cause that follows the version."""
    return read_hand(connection, world_key, version).passed_to(cause.author, by_account=cause.by_account)


def read_tick(connection: Connection, world_key: int, version: int) -> int:
    """The tick at which a version was made."""
    return connection.scalar(_TICK, {"reader": world_key, "first": version, "last": version}) or 0


def read_position(connection: Connection, world_key: int, version: int) -> Point | None:
    """Where the designer last stood when giving a command, up to that version."""
    last = connection.scalar(_LAST_PLACED, {"reader": world_key, "last": version})
    if last is None:
        return None
    x, y = connection.execute(_POSITION, {"reader": world_key, "first": last, "last": last}).scalar_one()
    return x, y


def position_in(context: Json | None) -> Any:
    return context.get("position") if context else None


def append(connection: Connection, world_key: int, last: int, tick: int, steps: Sequence[Step]) -> None:
    """After the version `last`. A step may revert only an entry that is stored already."""
    hand, digest, rows = read_hand(connection, world_key, last), read_digest(connection, world_key, last), []
    for version, step in enumerate(steps, start=last + 1):
        hand, under_reverted = hand.passed_to(step.cause.author, by_account=step.cause.by_account), Stacks()
        if step.reverts:
            hand = hand._replace(hand=read_hand(connection, world_key, step.reverts).hand)
            under_reverted = read_stacks(connection, world_key, hand.hand, step.reverts - 1)
        row: Json = {
            "world": world_key,
            "version": version,
            "tick": tick,
            "created_ms": now_ms(),
            "action": step.action,
            "reverts": step.reverts,
            "edits": step.edits,
            "changes": [Patch.of(change).model_dump(exclude_defaults=True) for change in step.changes],
            "stood_at": position_in(step.cause.context),
            **hand._asdict(),
        }
        row |= step.cause.model_dump() | stacks_after(step.action, version, under_reverted)._asdict()
        row["digest"] = digest = entry_digest(digest, row)
        rows.append(row)
    connection.execute(entries.insert(), rows)


def now_ms() -> int:
    return round(datetime.now(UTC).timestamp() * 1000)


def moment(epoch_ms: int) -> datetime:
    return datetime.fromtimestamp(epoch_ms / 1000, UTC)
