"""Columns for confusable names, and for the limits on rating farming."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for column in ("skeleton", "folded_skeleton"):
        op.add_column("players", sa.Column(column, sa.Text))
        op.create_index(f"ix_players_{column}", "players", [column])
    op.add_column("players", sa.Column("registered_at", sa.BigInteger))
    op.add_column("seats", sa.Column("rating_limit", sa.Text))
    op.add_column("seats", sa.Column("quit_early", sa.Boolean))
    op.add_column("seats", sa.Column("new_wins", sa.Integer))
