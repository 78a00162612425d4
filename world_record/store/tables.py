"""The schema. A change here needs a revision in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

from world_record.store.packed_json import PackedJson

metadata = MetaData(naming_convention={"pk": "pk_%(table_name)s", "fk": "fk_%(table_name)s_%(column_0_name)s"})

# SQLite numbers the rows by itself only for a key of exactly this type.
_Serial = BigInteger().with_variant(Integer(), "sqlite")
_Json = JSON(none_as_null=True)

NO_LAST_VERSION = 2**31 - 1
"""Ends a range of versions that is still open. Unlike null, it has its place in an index."""


def _partial(name: str, where: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


worlds = Table(
    "worlds",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("recipe", _Json, nullable=False),
    Column("parent", Text),
    Column("forked_at", Integer),
    Column("version", Integer, nullable=False),
    Column("tick", BigInteger, nullable=False),
    Column("hidden", Boolean, nullable=False),
    Column("created_ms", BigInteger, nullable=False),
    # tenure.py explains these.
    *(
        Column(name, BigInteger, nullable=False, server_default="0")
        for name in ("era", "passages", "kept_until_ms", "plays_until_ms", "reserved_until_ms")
    ),
    *(Column(name, Text) for name in ("keeper", "wanted_by", "acks", "reserved_by")),
    Index("worlds_by_id", "id", unique=True),
    Index("worlds_in_play", "plays_until_ms"),
)

# Whose rows a world reads: its own, and each ancestor's up to the version at which their lines parted.
lineage = Table(
    "lineage",
    metadata,
    Column("world", ForeignKey("worlds.key"), primary_key=True),
    Column("source", ForeignKey("worlds.key"), primary_key=True),
    Column("first", Integer, nullable=False),
    Column("last", Integer, nullable=False),
    sqlite_with_rowid=False,
)

entries = Table(
    "entries",
    metadata,
    Column("world", ForeignKey("worlds.key"), primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("tick", BigInteger, nullable=False),
    Column("created_ms", BigInteger, nullable=False),
    Column("action", Text, nullable=False),
    Column("reverts", Integer),
    Column("next_undo", Integer),
    Column("next_redo", Integer),
    Column("author", Text),
    Column("text", Text, nullable=False),
    Column("context", _Json),
    Column("model", Text),
    Column("decision", PackedJson),
    Column("edits", _Json, nullable=False),
    Column("changes", _Json, nullable=False),
    Column("digest", Text, nullable=False),
    Column("by_account", Boolean, nullable=False),
    # Whose undo and redo stacks the entry is on; hands.py explains these.
    Column("founder", Text),
    Column("shared", Boolean, nullable=False),
    Column("hand", Text, nullable=False),
    # Where its context says that the designer stood.
    Column("stood_at", _Json),
    Index("entries_by_hand", "hand", "world", "version"),
    _partial("entries_with_position", "stood_at IS NOT NULL", "world", "version"),
)

# One row for each state of a feature, in force for since <= version < until.
# A row without a body says that the feature is gone, which hides it from a fork whose parent still has it.
features = Table(
    "features",
    metadata,
    Column("key", _Serial, primary_key=True),
    Column("world", ForeignKey("worlds.key"), nullable=False),
    Column("id", Text, nullable=False),
    Column("since", Integer, nullable=False),
    Column("until", Integer, nullable=False),
    Column("type", Text),
    Column("kind", Text),
    Column("name", Text),
    Column("parent", Text),
    Column("rank", BigInteger),
    Column("order_action", Text),
    Column("body", Text),
    # No index can be entered by the world alone: with stale statistics, PostgreSQL would read the whole world that way.
    Index("features_by_id", "id", "world", "since", unique=True),
    # With `until` in them, a read passes over the states that had ended before its version.
    _partial("features_by_type", "type IS NOT NULL", "world", "type", "until", "rank"),
    _partial("features_by_kind", "kind IS NOT NULL", "world", "kind", "until", "rank"),
    _partial("features_with_name", "name IS NOT NULL", "world", "type", "until", "rank"),
    _partial("features_by_parent", "parent IS NOT NULL", "world", "parent", "until"),
    _partial("features_with_order", "order_action IS NOT NULL", "world", "since"),
)

# One row for each stay of a feature in a square, however often it changed there. The squares are tiles at level 0, and
# coarser for big features. A stay may span an absence, and a fork ends none of its parent's, so a reader checks what
# it finds here.
cells = Table(
    "cells",
    metadata,
    Column("world", Integer, primary_key=True),
    Column("level", Integer, primary_key=True),
    Column("x", Integer, primary_key=True),
    Column("y", Integer, primary_key=True),
    Column("until", Integer, primary_key=True),
    Column("feature", Text, primary_key=True),
    Column("since", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# Whose ticks a fork has lived through: each ancestor's, up to the tick and the run at which their lines parted.
ancestry = Table(
    "ancestry",
    metadata,
    Column("world", ForeignKey("worlds.key"), primary_key=True),
    Column("source", ForeignKey("worlds.key"), primary_key=True),
    Column("last_tick", BigInteger, nullable=False),
    Column("last_run", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

runs = Table(
    "runs",
    metadata,
    Column("key", _Serial, primary_key=True),
    Column("world", ForeignKey("worlds.key"), nullable=False),
    Column("first", BigInteger, nullable=False),
    Column("last", BigInteger, nullable=False),
    Column("version", Integer, nullable=False),
    Column("engine", Text, nullable=False),
    Column("inputs", LargeBinary),
    Index("runs_by_end", "world", "last", "key"),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("world", ForeignKey("worlds.key"), primary_key=True),
    Column("tick", BigInteger, primary_key=True),
    Column("kept", Boolean, nullable=False),
    Column("engine", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Index("checkpoints_by_fate", "world", "kept"),
)

reports = Table(
    "reports",
    metadata,
    Column("key", _Serial, primary_key=True),
    Column("world", ForeignKey("worlds.key"), nullable=False),
    Column("tick", BigInteger, nullable=False),
    Column("creature", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("message", Text, nullable=False),
    Index("reports_in_order", "world", "key"),
)

# The names that designers give to moments.
named_checkpoints = Table(
    "named_checkpoints",
    metadata,
    Column("world", ForeignKey("worlds.key"), primary_key=True),
    Column("folded", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("tick", BigInteger, nullable=False),
    Column("created_ms", BigInteger, nullable=False),
    Column("author", Text),
    Column("note", Text),
    Column("tiles", _Json, nullable=False),
)

# Files of trained weights. A fork reads its ancestors' unless it has its own of the same name.
weights = Table(
    "weights",
    metadata,
    Column("world", ForeignKey("worlds.key"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

# The first answer to each idempotency key. The scope is a world's id, or empty for making or deleting one.
receipts = Table(
    "receipts",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("answer", PackedJson, nullable=False),
    sqlite_with_rowid=False,
)

conversations = Table(
    "conversations",
    metadata,
    Column("world", ForeignKey("worlds.key"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("memory", _Json, nullable=False),
)

previews = Table(
    "previews",
    metadata,
    Column("world", ForeignKey("worlds.key"), primary_key=True),
    Column("id", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("created_ms", BigInteger, nullable=False),
    Column("body", Text, nullable=False),
)

# The processes that watch or could play a world, each with the seats of its own connections. Not part of the record.
attendance = Table(
    "attendance",
    metadata,
    Column("world", Text, primary_key=True),
    Column("process", Text, primary_key=True),
    Column("seen_ms", BigInteger, nullable=False),
    Column("seats", Text),
)

# A server's export jobs and their files, which any of its processes may be asked for. Not part of the record.
exports = Table(
    "exports",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("request", Text),
    Column("state", _Json, nullable=False),
    Column("seen_ms", BigInteger, nullable=False),
    Column("finished", Boolean, nullable=False),
)

export_parts = Table(
    "export_parts",
    metadata,
    Column("export", ForeignKey("exports.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

# A team's additions to the catalogue, in the order made. The last row of a name is in force.
kinds = Table(
    "kinds",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("entry", _Json, nullable=False),
)

# Keyed by what they were made from, never by world, so that versions and forks share them.
plans, answers, height_blocks = (
    Table(name, metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False))
    for name in ("plans", "answers", "height_blocks")
)
