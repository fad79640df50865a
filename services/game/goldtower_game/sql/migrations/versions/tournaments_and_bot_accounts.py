"""Finished tournaments, and the mark and the token of a bot account."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.add_column("players", sa.Column("bot", sa.Boolean))
    op.add_column("players", sa.Column("bot_token_hash", sa.Text))
    op.create_table(
        "tournaments",
        sa.Column("serial", serial, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("organiser_id", sa.Text, nullable=False),
        sa.Column("listed", sa.Boolean, nullable=False),
        sa.Column("contents", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("serial", name="pk_tournaments"),
        sa.UniqueConstraint("id", name="uq_tournaments_id"),
    )
    op.create_table(
        "entrants",
        sa.Column("tournament_serial", serial, nullable=False),
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("tournament_serial", "player_id", name="pk_entrants"),
        sa.ForeignKeyConstraint(
            ["tournament_serial"], ["tournaments.serial"], name="fk_entrants_tournament_serial"
        ),
    )
    op.create_index("ix_entrants_player_id", "entrants", ["player_id", "tournament_serial"])
