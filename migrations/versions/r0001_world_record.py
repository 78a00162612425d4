"""Worlds, their log and its projection, time, receipts, conversations, previews, kinds, plans and planning answers."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create_log()
    _create_projection()
    _create_timeline()
    op.create_table(
        "receipts",
        sa.Column("scope", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("answer", sa.JSON, nullable=False),
    )
    op.create_table(
        "conversations",
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("memory", sa.JSON, nullable=False),
    )
    op.create_table(
        "previews",
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("created_ms", sa.BigInteger, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "kinds",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("entry", sa.JSON, nullable=False),
    )
    for name in ("plans", "answers"):
        op.create_table(name, sa.Column("key", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False))


def _create_log() -> None:
    op.create_table(
        "worlds",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("recipe", sa.JSON, nullable=False),
        sa.Column("parent", sa.Text),
        sa.Column("forked_at", sa.Integer),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("tick", sa.BigInteger, nullable=False),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.Column("created_ms", sa.BigInteger, nullable=False),
    )
    op.create_index("worlds_by_id", "worlds", ["id"], unique=True)
    op.create_table(
        "lineage",
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), primary_key=True),
        sa.Column("source", sa.Integer, sa.ForeignKey("worlds.key"), primary_key=True),
        sa.Column("first", sa.Integer, nullable=False),
        sa.Column("last", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "entries",
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("tick", sa.BigInteger, nullable=False),
        sa.Column("created_ms", sa.BigInteger, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("reverts", sa.Integer),
        sa.Column("next_undo", sa.Integer),
        sa.Column("next_redo", sa.Integer),
        sa.Column("author", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("context", sa.JSON),
        sa.Column("model", sa.Text),
        sa.Column("decision", sa.JSON),
        sa.Column("edits", sa.JSON, nullable=False),
        sa.Column("changes", sa.JSON, nullable=False),
    )


def _create_projection() -> None:
    op.create_table(
        "features",
        sa.Column("key", _SERIAL, primary_key=True),
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("since", sa.Integer, nullable=False),
        sa.Column("until", sa.Integer),
        sa.Column("type", sa.Text),
        sa.Column("kind", sa.Text),
        sa.Column("name", sa.Text),
        sa.Column("parent", sa.Text),
        sa.Column("rank", sa.BigInteger),
        sa.Column("body", sa.Text),
    )
    op.create_index("features_by_id", "features", ["id", "world", "since"], unique=True)
    for name, columns, where in (
        ("features_by_type", ["world", "type", "rank"], sa.text("type IS NOT NULL")),
        ("features_by_kind", ["world", "kind", "rank"], sa.text("kind IS NOT NULL")),
        ("features_with_name", ["world", "type", "rank"], sa.text("name IS NOT NULL")),
        ("features_by_parent", ["world", "parent"], sa.text("parent IS NOT NULL")),
    ):
        op.create_index(name, "features", columns, sqlite_where=where, postgresql_where=where)
    op.create_table(
        "cells",
        *(sa.Column(name, sa.Integer, primary_key=True) for name in ("world", "level", "x", "y")),
        sa.Column("feature", _SERIAL, sa.ForeignKey("features.key"), primary_key=True),
        sqlite_with_rowid=False,
    )


def _create_timeline() -> None:
    op.create_table(
        "ancestry",
        *(sa.Column(name, sa.Integer, sa.ForeignKey("worlds.key"), primary_key=True) for name in ("world", "source")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("last_tick", "last_run")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "runs",
        sa.Column("key", _SERIAL, primary_key=True),
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), nullable=False),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("first", "last")),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("engine", sa.Text, nullable=False),
        sa.Column("inputs", sa.LargeBinary),
    )
    op.create_index("runs_by_end", "runs", ["world", "last", "key"])
    op.create_table(
        "checkpoints",
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), primary_key=True),
        sa.Column("tick", sa.BigInteger, primary_key=True),
        sa.Column("kept", sa.Boolean, nullable=False),
        sa.Column("engine", sa.Text, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_index("checkpoints_by_fate", "checkpoints", ["world", "kept"])
    op.create_table(
        "reports",
        sa.Column("key", _SERIAL, primary_key=True),
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), nullable=False),
        sa.Column("tick", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("creature", "status", "message")),
    )
    op.create_index("reports_in_order", "reports", ["world", "key"])
