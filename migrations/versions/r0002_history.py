"""The digests of the log, named checkpoints, and a world's own weights."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("entries", sa.Column("digest", sa.Text))
    op.create_table(
        "named_checkpoints",
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), primary_key=True),
        sa.Column("folded", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("tick", sa.BigInteger, nullable=False),
        sa.Column("created_ms", sa.BigInteger, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("note", sa.Text),
        sa.Column("tiles", sa.JSON, nullable=False),
    )
    op.create_table(
        "weights",
        sa.Column("world", sa.Integer, sa.ForeignKey("worlds.key"), primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
