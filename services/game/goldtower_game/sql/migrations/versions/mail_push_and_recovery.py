"""Recovery codes, mail addresses and push subscriptions."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("players", sa.Column("recovery_hash", sa.Text))
    op.create_table(
        "mail_addresses",
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("address_key", sa.Text, nullable=False),
        sa.Column("confirmed", sa.Boolean, nullable=False),
        sa.Column("notices", sa.Boolean, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("player_id", name="pk_mail_addresses"),
        sa.UniqueConstraint("id", name="uq_mail_addresses_id"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_mail_addresses_player_id"),
    )
    op.create_index("ix_mail_addresses_address_key", "mail_addresses", ["address_key"])
    op.create_table(
        "push_subscriptions",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("generation", sa.BigInteger, nullable=False),
        sa.Column("endpoint", sa.Text, nullable=False),
        sa.Column("p256dh", sa.Text, nullable=False),
        sa.Column("auth", sa.Text, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("renewed_at", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_push_subscriptions"),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_push_subscriptions_player_id"
        ),
    )
    op.create_index("ix_push_subscriptions_player_id", "push_subscriptions", ["player_id"])
