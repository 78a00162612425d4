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
    false,
    text,
)

metadata = MetaData(naming_convention={"pk": "pk_%(table_name)s", "fk": "fk_%(table_name)s_%(column_0_name)s"})

# SQLite numbers the rows by itself only for a key of exactly this type.
_Serial = BigInteger().with_variant(Integer(), "sqlite")
_Json = JSON(none_as_null=True)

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
    Column("decision", _Json),
    Column("edits", _Json, nullable=False),
    Column("changes", _Json, nullable=False),
    Column("digest", Text),
    Column("by_account", Boolean, nullable=False, server_default=false()),
    # Whose undo and redo stacks the entry is on; hands.py explains these.
    Column("founder", Text),
    Column("shared", Boolean, nullable=False, server_default=false()),
    Column("hand", Text, nullable=False, server_default=""),
    Index("entries_by_hand", "hand", "world", "version"),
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
    Column("until", Integer),
    Column("type", Text),
    Column("kind", Text),
    Column("name", Text),
    Column("parent", Text),
    Column("rank", BigInteger),
    Column("body", Text),
    # No index can be entered by the world alone: with stale statistics, PostgreSQL would read the whole world that way.
    Index("features_by_id", "id", "world", "since", unique=True),
    *(
        Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))
        for name, columns, where in (
            ("features_by_type", ("world", "type", "rank"), "type IS NOT NULL"),
            ("features_by_kind", ("world", "kind", "rank"), "kind IS NOT NULL"),
            ("features_with_name", ("world", "type", "rank"), "name IS NOT NULL"),
            ("features_by_parent", ("world", "parent"), "parent IS NOT NULL"),
        )
    ),
)

# The squares that each feature row reaches: tiles at level 0, and coarser squares for big features.
cells = Table(
    "cells",
    metadata,
    Column("world", Integer, primary_key=True),
    Column("level", Integer, primary_key=True),
    Column("x", Integer, primary_key=True),
    Column("y", Integer, primary_key=True),
    Column("feature", ForeignKey("features.key"), primary_key=True),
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

# The first answer to each idempotency key. The scope is a world's id, or empty for making or deleting one.
receipts = Table(
    "receipts",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("answer", _Json, nullable=False),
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

# A team's additions to the catalogue, in the order made. The last row of a name is in force.
kinds = Table(
    "kinds",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("entry", _Json, nullable=False),
)

# Keyed by what they were made from, never by world, so that versions and forks share them.
plans, answers = (
    Table(name, metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False))
    for name in ("plans", "answers")
)
