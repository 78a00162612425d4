"""The tables of named checkpoints, and of weights that belong to one world."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Integer, LargeBinary, Table, Text

from world_record.store.tables import metadata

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
    Column("tiles", JSON, nullable=False),
)

# Files of trained weights. A fork reads its ancestors' unless it has its own of the same name.
weights = Table(
    "weights",
    metadata,
    Column("world", ForeignKey("worlds.key"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)
