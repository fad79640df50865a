"""Totals, summaries and indexes that keep each query's cost independent of the archive's size."""

import json
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

DAY_MS = 24 * 3600 * 1000
MEETING_COUNT = 5
IS_RATED = "(rated IS TRUE OR mode IN ('ranked', 'ladder'))"


def upgrade() -> None:
    op.create_index("ix_players_bot_ladder", "players", ["bot", "ladder", "id"])
    op.create_index("ix_reports_player_id", "reports", ["player_id"])
    op.create_index("ix_admin_actions_target", "admin_actions", ["target"])
    _index_seats()
    _total_rivalries()
    _summarize_tournaments()


def _index_seats() -> None:
    op.add_column("seats", sa.Column("public", sa.Boolean))
    op.add_column("seats", sa.Column("rated_at", sa.BigInteger))
    op.execute(f"""
        UPDATE seats SET (public, rated_at) = (
            SELECT {IS_RATED} OR listed IS TRUE OR mode = 'casual',
                CASE WHEN {IS_RATED} THEN ended_at END
            FROM matches WHERE serial = match_serial
        )
    """)
    for name, column, where in (
        ("ix_seats_public", "match_serial", sa.column("public").is_(True)),
        ("ix_seats_rated", "match_serial", sa.text("rated_at IS NOT NULL")),
        ("ix_seats_new_wins", "rated_at", sa.text("new_wins != 0")),
    ):
        columns = ["player_id", column]
        op.create_index(name, "seats", columns, sqlite_where=where, postgresql_where=where)


def _total_rivalries() -> None:
    rivalries = op.create_table(
        "rivalries",
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("rival_id", sa.Text, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("losses", sa.Integer, nullable=False),
        sa.Column("draws", sa.Integer, nullable=False),
        sa.Column("meeting_times", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("player_id", "rival_id", name="pk_rivalries"),
    )
    op.create_index("ix_rivalries_rival_id", "rivalries", ["rival_id"])
    connection = op.get_bind()
    # Python orders ids by code point, which PostgreSQL's default collation may not.
    collation = 'COLLATE "C"' if connection.dialect.name == "postgresql" else ""
    pairs = f"""
        seats own JOIN seats rival
        ON rival.match_serial = own.match_serial AND own.player_id < rival.player_id {collation}
    """
    op.execute(f"""
        INSERT INTO rivalries
        SELECT own.player_id, rival.player_id,
            count(*) FILTER (WHERE own.place < rival.place),
            count(*) FILTER (WHERE own.place > rival.place),
            count(*) FILTER (WHERE own.place = rival.place),
            '[]'
        FROM {pairs} GROUP BY own.player_id, rival.player_id
    """)
    # Only a day's meetings count. The second day covers matches that wait to be archived.
    recent = connection.exec_driver_sql(f"""
        SELECT own.player_id, rival.player_id, own.rated_at FROM {pairs}
        WHERE own.rated_at > (SELECT max(ended_at) FROM matches) - {2 * DAY_MS}
            AND own.quit_early IS NOT TRUE AND rival.quit_early IS NOT TRUE
    """)
    times: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for player_id, rival_id, ended_at in recent:
        times[player_id, rival_id].append(ended_at)
    for (player_id, rival_id), each in times.items():
        update = rivalries.update().filter_by(player_id=player_id, rival_id=rival_id)
        connection.execute(update.values(meeting_times=sorted(each)[-MEETING_COUNT:]))


def _summarize_tournaments() -> None:
    op.add_column("tournaments", sa.Column("summary", sa.Text))
    op.add_column("entrants", sa.Column("status", sa.Text))
    op.create_index("ix_tournaments_listed", "tournaments", ["listed", "serial"])
    connection = op.get_bind()
    read = sa.text("SELECT contents FROM tournaments WHERE serial = :serial")
    set_summary = sa.text("UPDATE tournaments SET summary = :summary WHERE serial = :serial")
    set_status = sa.text(
        "UPDATE entrants SET status = :status WHERE tournament_serial = :serial AND player_id = :id"
    )
    for serial in connection.scalars(sa.text("SELECT serial FROM tournaments")).all():
        stored = json.loads(connection.scalar(read, {"serial": serial}))
        copied = "format", "id", "organiser", "choices", "starts_at", "cancelled", "finished"
        summary = {name: stored[name] for name in copied} | {
            "round": len(stored["rounds"]),
            "next_round_at": 0,
            "entrant_count": len(stored["entrants"]),
        }
        connection.execute(set_summary, {"serial": serial, "summary": json.dumps(summary)})
        if entrants := [
            {"serial": serial, "id": each["player"]["id"], "status": each["status"]}
            for each in stored["entrants"]
        ]:
            connection.execute(set_status, entrants)
