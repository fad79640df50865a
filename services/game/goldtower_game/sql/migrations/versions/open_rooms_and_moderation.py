"""The matches of listed and rated rooms, players' reports, and what operators have done."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    for column in ("listed", "rated"):
        op.add_column("matches", sa.Column(column, sa.Boolean))
    op.add_column("players", sa.Column("former_name_key", sa.Text))
    op.create_index("ix_players_former_name_key", "players", ["former_name_key"])
    op.create_table(
        "reports",
        sa.Column("id", serial, nullable=False),
        sa.Column("made_at", sa.BigInteger, nullable=False),
        sa.Column("reporter_id", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("player_name", sa.Text, nullable=False),
        sa.Column("match_id", sa.Text, nullable=False),
        sa.Column("is_open", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_reports"),
    )
    op.create_index("ix_reports_reporter_id", "reports", ["reporter_id"])
    op.create_table(
        "admin_actions",
        sa.Column("id", serial, nullable=False),
        sa.Column("done_at", sa.BigInteger, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_admin_actions"),
    )
