"""The chain of digests through a log. Each covers its entry and all before it, so it names one whole history."""

import json
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, bindparam, select

from world_record.recipe import Recipe
from world_record.store.lineage import IN_LINEAGE, READER
from world_record.store.tables import entries, lineage, worlds

SEALED = (
    "version", "tick", "created_ms", "action", "reverts", "author", "text", "context", "model", "decision", "edits",
    "changes",
)  # fmt: skip

canonical_json = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode

_RECIPE = select(worlds.c.recipe).where(worlds.c.key == READER)
_DIGEST = select(entries.c.digest).where(
    IN_LINEAGE,
    entries.c.world == lineage.c.source,
    entries.c.version <= lineage.c.last,
    entries.c.version == bindparam("version"),
)


def entry_digest(previous: str, row: Mapping[str, Any]) -> str:
    sealed = canonical_json([previous, *(row[column] for column in SEALED)])
    return blake2b(sealed.encode(), digest_size=16).hexdigest()


def read_digest(connection: Connection, world_key: int, version: int) -> str:
    """Version 0 has the digest of the recipe."""
    if version == 0:
        return Recipe.model_validate(connection.scalar(_RECIPE, {"reader": world_key})).digest
    return str(connection.scalar(_DIGEST, {"reader": world_key, "version": version}))
