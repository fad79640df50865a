"""Pending mail addresses, and the address changes that can still be reverted."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "pending_mail_addresses",
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("notices", sa.Boolean, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("session_id", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("player_id", name="pk_pending_mail_addresses"),
        sa.UniqueConstraint("id", name="uq_pending_mail_addresses_id"),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_pending_mail_addresses_player_id"
        ),
    )
    op.execute(
        "INSERT INTO pending_mail_addresses (player_id, id, address, notices, language, session_id)"
        " SELECT player_id, id, address, notices, language, ''"
        " FROM mail_addresses WHERE NOT confirmed"
    )
    op.execute("DELETE FROM mail_addresses WHERE NOT confirmed")
    op.create_table(
        "mail_address_changes",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("session_id", sa.Text, nullable=False),
        sa.Column("changed_at", sa.BigInteger, nullable=False),
        sa.Column("id", sa.Text),
        sa.Column("address", sa.Text),
        sa.Column("notices", sa.Boolean),
        sa.Column("language", sa.Text),
        sa.Column("notified", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("serial", name="pk_mail_address_changes"),
        sa.UniqueConstraint("id", name="uq_mail_address_changes_id"),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_mail_address_changes_player_id"
        ),
    )
    op.create_index(
        "ix_mail_address_changes_player_id", "mail_address_changes", ["player_id", "serial"]
    )
    op.create_index("ix_mail_address_changes_changed_at", "mail_address_changes", ["changed_at"])
