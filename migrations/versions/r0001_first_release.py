"""The schema of the first release."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create_worlds()
    _create_log()
    _create_projection()
    _create_timeline()
    _create_belongings()
    _create_shelves()
    _create_server()
    _create_access()


def _key(sort: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sort, primary_key=True) for name in names]


def _needed(sort: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sort, nullable=False) for name in names]


def _optional(sort: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sort) for name in names]


def _world(name: str = "world", *, is_key: bool = True) -> sa.Column[Any]:
    return sa.Column(name, sa.Integer, sa.ForeignKey("worlds.key"), primary_key=is_key, nullable=False)


def _partial_index(name: str, table: str, where: str, *columns: str) -> None:
    op.create_index(name, table, list(columns), sqlite_where=sa.text(where), postgresql_where=sa.text(where))


def _create_worlds() -> None:
    counters = ("era", "passages", "kept_until_ms", "plays_until_ms", "reserved_until_ms")
    op.create_table(
        "worlds",
        *_key(sa.Integer, "key"),
        *_needed(sa.Text, "id", "name"),
        *_needed(sa.JSON, "recipe"),
        *_optional(sa.Text, "parent"),
        *_optional(sa.Integer, "forked_at"),
        *_needed(sa.Integer, "version"),
        *_needed(sa.BigInteger, "tick", "created_ms"),
        *_needed(sa.Boolean, "hidden"),
        *(sa.Column(name, sa.BigInteger, nullable=False, server_default="0") for name in counters),
        *_optional(sa.Text, "keeper", "wanted_by", "acks", "reserved_by"),
    )
    op.create_index("worlds_by_id", "worlds", ["id"], unique=True)
    op.create_index("worlds_in_play", "worlds", ["plays_until_ms"])
    op.create_table(
        "lineage", _world(), _world("source"), *_needed(sa.Integer, "first", "last"), sqlite_with_rowid=False
    )


def _create_log() -> None:
    op.create_table(
        "entries",
        _world(),
        *_key(sa.Integer, "version"),
        *_needed(sa.BigInteger, "tick", "created_ms"),
        *_optional(sa.Integer, "reverts", "next_undo", "next_redo"),
        *_needed(sa.Boolean, "by_account", "shared"),
        *_needed(sa.Text, "action", "hand", "digest", "text"),
        *_optional(sa.Text, "author", "founder", "model"),
        *_optional(sa.JSON, "stood_at", "context"),
        *_optional(sa.LargeBinary, "decision"),
        *_needed(sa.JSON, "edits", "changes"),
    )
    op.create_index("entries_by_hand", "entries", ["hand", "world", "version"])
    _partial_index("entries_with_position", "entries", "stood_at IS NOT NULL", "world", "version")


def _create_projection() -> None:
    op.create_table(
        "features",
        *_key(_SERIAL, "key"),
        _world(is_key=False),
        *_needed(sa.Text, "id"),
        *_needed(sa.Integer, "since", "until"),
        *_optional(sa.BigInteger, "rank"),
        *_optional(sa.Text, "type", "kind", "name", "parent", "order_action", "body"),
    )
    op.create_index("features_by_id", "features", ["id", "world", "since"], unique=True)
    _partial_index("features_by_type", "features", "type IS NOT NULL", "world", "type", "until", "rank")
    _partial_index("features_by_kind", "features", "kind IS NOT NULL", "world", "kind", "until", "rank")
    _partial_index("features_with_name", "features", "name IS NOT NULL", "world", "type", "until", "rank")
    _partial_index("features_by_parent", "features", "parent IS NOT NULL", "world", "parent", "until")
    _partial_index("features_with_order", "features", "order_action IS NOT NULL", "world", "since")
    op.create_table(
        "cells",
        *_key(sa.Integer, "world", "level", "x", "y", "until"),
        *_key(sa.Text, "feature"),
        *_needed(sa.Integer, "since"),
        sqlite_with_rowid=False,
    )


def _create_timeline() -> None:
    op.create_table(
        "ancestry",
        _world(),
        _world("source"),
        *_needed(sa.BigInteger, "last_tick", "last_run"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "runs",
        *_key(_SERIAL, "key"),
        _world(is_key=False),
        *_needed(sa.BigInteger, "first", "last"),
        *_needed(sa.Integer, "version"),
        *_needed(sa.Text, "engine"),
        *_optional(sa.LargeBinary, "inputs"),
    )
    op.create_index("runs_by_end", "runs", ["world", "last", "key"])
    op.create_table(
        "checkpoints",
        _world(),
        *_key(sa.BigInteger, "tick"),
        *_needed(sa.Boolean, "kept"),
        *_needed(sa.Text, "engine"),
        *_needed(sa.LargeBinary, "body"),
    )
    op.create_index("checkpoints_by_fate", "checkpoints", ["world", "kept"])
    op.create_table(
        "reports",
        *_key(_SERIAL, "key"),
        _world(is_key=False),
        *_needed(sa.BigInteger, "tick"),
        *_needed(sa.Text, "creature", "status", "message"),
    )
    op.create_index("reports_in_order", "reports", ["world", "key"])


def _create_belongings() -> None:
    op.create_table(
        "named_checkpoints",
        _world(),
        *_key(sa.Text, "folded"),
        *_needed(sa.Text, "name"),
        *_needed(sa.Integer, "version"),
        *_needed(sa.BigInteger, "tick", "created_ms"),
        *_optional(sa.Text, "author", "note"),
        *_needed(sa.JSON, "tiles"),
    )
    op.create_table("weights", _world(), *_key(sa.Text, "name"), *_needed(sa.LargeBinary, "body"))
    op.create_table("conversations", _world(), *_key(sa.Text, "name"), *_needed(sa.JSON, "memory"))
    op.create_table(
        "previews",
        _world(),
        *_key(sa.Text, "id"),
        *_needed(sa.Integer, "version"),
        *_needed(sa.BigInteger, "created_ms"),
        *_needed(sa.Text, "body"),
    )


def _create_shelves() -> None:
    op.create_table("kinds", *_key(sa.Integer, "key"), *_needed(sa.Text, "name"), *_needed(sa.JSON, "entry"))
    for name in ("plans", "answers", "height_blocks"):
        op.create_table(name, *_key(sa.Text, "key"), *_needed(sa.Text, "value"))


def _create_server() -> None:
    op.create_table(
        "receipts",
        *_key(sa.Text, "scope", "key"),
        *_needed(sa.Text, "fingerprint"),
        *_needed(sa.LargeBinary, "answer"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "attendance",
        *_key(sa.Text, "world", "process"),
        *_needed(sa.BigInteger, "seen_ms"),
        *_optional(sa.Text, "seats"),
    )
    op.create_table(
        "exports",
        *_key(sa.Text, "id"),
        *_needed(sa.Text, "owner"),
        *_optional(sa.Text, "request"),
        *_needed(sa.JSON, "state"),
        *_needed(sa.BigInteger, "seen_ms"),
        *_needed(sa.Boolean, "finished"),
    )
    op.create_table(
        "export_parts",
        sa.Column("export", sa.Text, sa.ForeignKey("exports.id"), primary_key=True),
        *_key(sa.Integer, "number"),
        *_needed(sa.LargeBinary, "body"),
    )


def _create_access() -> None:
    op.create_table(
        "tokens",
        *_key(sa.Text, "id"),
        *_needed(sa.Text, "digest", "name", "rank"),
        *_needed(sa.BigInteger, "created_ms"),
        *_optional(sa.BigInteger, "expires_ms", "revoked_ms"),
    )
    op.create_index("tokens_by_digest", "tokens", ["digest"], unique=True)
    op.create_table("roles", *_key(sa.Text, "name", "world"), *_optional(sa.Text, "role"))
    op.create_table("model_usage", *_key(sa.Text, "day"), *_needed(sa.BigInteger, "calls", "tokens"))
