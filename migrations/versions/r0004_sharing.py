"""What processes and people that share a database agree on."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("era", "passages", "kept_until_ms", "plays_until_ms", "reserved_until_ms"):
        op.add_column("worlds", sa.Column(name, sa.BigInteger, nullable=False, server_default="0"))
    for name in ("keeper", "wanted_by", "acks", "reserved_by"):
        op.add_column("worlds", sa.Column(name, sa.Text))
    op.create_index("worlds_in_play", "worlds", ["plays_until_ms"])

    for name in ("by_account", "shared"):
        op.add_column("entries", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("entries", sa.Column("founder", sa.Text))
    op.add_column("entries", sa.Column("hand", sa.Text, nullable=False, server_default=""))
    op.create_index("entries_by_hand", "entries", ["hand", "world", "version"])

    op.create_table(
        "attendance",
        sa.Column("world", sa.Text, nullable=False),
        sa.Column("process", sa.Text, nullable=False),
        sa.Column("seen_ms", sa.BigInteger, nullable=False),
        sa.Column("seats", sa.Text),
        sa.PrimaryKeyConstraint("world", "process", name="pk_attendance"),
    )
