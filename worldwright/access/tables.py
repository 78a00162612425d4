"""The tables of this package. A change here needs a revision in `migrations/versions`."""

from sqlalchemy import BigInteger, Column, Index, Table, Text

from world_record.store.tables import metadata

# A revoked token keeps its row: that a database has ever had one is what keeps its server closed.
tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("rank", Text, nullable=False),
    Column("created_ms", BigInteger, nullable=False),
    Column("expires_ms", BigInteger),
    Column("revoked_ms", BigInteger),
    Index("tokens_by_digest", "digest", unique=True),
)

# A withdrawn role keeps its row, as null, so that repeating the request that made a world cannot win it back.
roles = Table(
    "roles",
    metadata,
    Column("name", Text, primary_key=True),
    Column("world", Text, primary_key=True),
    Column("role", Text),
)

model_usage = Table(
    "model_usage",
    metadata,
    Column("day", Text, primary_key=True),
    Column("calls", BigInteger, nullable=False),
    Column("tokens", BigInteger, nullable=False),
)
