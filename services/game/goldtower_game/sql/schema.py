"""The tables. A change here needs a migration; a test compares the two."""

from typing import Final

import sqlalchemy as sa

METADATA: Final = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)
_SERIAL: Final = sa.BigInteger().with_variant(sa.Integer, "sqlite")  # SQLite counts only these.

# Properties of the installation as a whole, such as the id that Redis also stores.
INSTALLATION: Final = sa.Table(
    "installation",
    METADATA,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

# Every account. A guest has a row, with no name, only once its tokens have been ended.
PLAYERS: Final = sa.Table(
    "players",
    METADATA,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text),
    sa.Column("name_key", sa.Text, unique=True),
    sa.Column("password_hash", sa.Text),
    sa.Column("request_id", sa.Text),
    sa.Column("generation", sa.BigInteger, nullable=False),
    sa.Column("banned", sa.Boolean, nullable=False),
    sa.Column("deleted", sa.Boolean, nullable=False),
    sa.Column("mu", sa.Double, nullable=False),
    sa.Column("sigma", sa.Double, nullable=False),
    sa.Column("rated_matches", sa.Integer, nullable=False),
    sa.Column("ladder", sa.Integer),  # Orders the leaderboard. Null before a first ranked match.
    sa.Column("skeleton", sa.Text),
    sa.Column("folded_skeleton", sa.Text),
    sa.Column("registered_at", sa.BigInteger),  # Unix time, in milliseconds. Null if long ago.
    sa.Column("recovery_hash", sa.Text),
    sa.Column("former_name_key", sa.Text),  # Of a name that an operator replaced.
    sa.Column("bot", sa.Boolean),
    sa.Column("bot_token_hash", sa.Text),  # Each new generation erases it.
    sa.Index("ix_players_former_name_key", "former_name_key"),
    sa.Index("ix_players_ladder", "ladder", "id"),
    sa.Index("ix_players_bot_ladder", "bot", "ladder", "id"),
    sa.Index("ix_players_skeleton", "skeleton"),
    sa.Index("ix_players_folded_skeleton", "folded_skeleton"),
)

MATCHES: Final = sa.Table(
    "matches",
    METADATA,
    sa.Column("serial", _SERIAL, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("mode", sa.Text, nullable=False),
    sa.Column("ending", sa.Text, nullable=False),
    sa.Column("ended_at", sa.BigInteger, nullable=False),  # Unix time, in milliseconds.
    sa.Column("record", sa.Text, nullable=False),  # With no names: those are in `seats`.
    sa.Column("listed", sa.Boolean),  # These two are its room's or its tournament's choices.
    sa.Column("rated", sa.Boolean),
)

SEATS: Final = sa.Table(
    "seats",
    METADATA,
    sa.Column("match_serial", _SERIAL, sa.ForeignKey("matches.serial"), primary_key=True),
    sa.Column("seat", sa.Integer, primary_key=True),
    sa.Column("player_id", sa.Text),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("place", sa.Integer, nullable=False),
    sa.Column("score", sa.Integer, nullable=False),
    sa.Column("resigned", sa.Boolean, nullable=False),
    sa.Column("rating", sa.Integer),
    sa.Column("rating_change", sa.Integer),
    sa.Column("rating_limit", sa.Text),
    sa.Column("quit_early", sa.Boolean),
    sa.Column("new_wins", sa.Integer),  # Rated wins over brand-new accounts, less losses to them.
    # These two are copied from the match, so that an index finds a player's seats by them.
    sa.Column("public", sa.Boolean),
    sa.Column("rated_at", sa.BigInteger),  # Its `ended_at`, or null if it is unrated.
    sa.Index("ix_seats_player_id", "player_id", "match_serial"),
)
# A query uses a partial index only if it repeats the index's condition literally.
IS_PUBLIC_SEAT: Final = SEATS.c.public.is_(True)
IS_RATED_SEAT: Final = SEATS.c.rated_at.is_not(None)
HAS_NEW_WINS: Final = SEATS.c.new_wins != sa.literal_column("0")
for _name, _column, _where in (
    ("ix_seats_public", SEATS.c.match_serial, IS_PUBLIC_SEAT),
    ("ix_seats_rated", SEATS.c.match_serial, IS_RATED_SEAT),
    ("ix_seats_new_wins", SEATS.c.rated_at, HAS_NEW_WINS),
):
    sa.Index(_name, SEATS.c.player_id, _column, sqlite_where=_where, postgresql_where=_where)

# The running totals of each two players who have met. `player_id` sorts before `rival_id`.
RIVALRIES: Final = sa.Table(
    "rivalries",
    METADATA,
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("rival_id", sa.Text, primary_key=True),
    sa.Column("wins", sa.Integer, nullable=False),
    sa.Column("losses", sa.Integer, nullable=False),
    sa.Column("draws", sa.Integer, nullable=False),
    # The end times of their last five rated matches in which neither quit early.
    sa.Column("meeting_times", sa.JSON, nullable=False),
    sa.Index("ix_rivalries_rival_id", "rival_id"),
)

REVIEWS: Final = sa.Table(
    "reviews",
    METADATA,
    sa.Column("match_id", sa.Text, sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("contents", sa.LargeBinary, nullable=False),  # The contract's `Review`.
)

# Those that are finished. The others are in Redis.
TOURNAMENTS: Final = sa.Table(
    "tournaments",
    METADATA,
    sa.Column("serial", _SERIAL, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("organiser_id", sa.Text, nullable=False),
    sa.Column("listed", sa.Boolean, nullable=False),
    sa.Column("contents", sa.Text, nullable=False),  # With no players' names: see `entrants`.
    sa.Column("summary", sa.Text),  # What a list shows of `contents`.
    sa.Index("ix_tournaments_listed", "listed", "serial"),
)

# Each entrant of a finished tournament, and its organiser.
ENTRANTS: Final = sa.Table(
    "entrants",
    METADATA,
    sa.Column("tournament_serial", _SERIAL, sa.ForeignKey("tournaments.serial"), primary_key=True),
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),  # Empty once the account is deleted.
    sa.Column("status", sa.Text),  # Null for an organiser who did not enter.
    sa.Index("ix_entrants_player_id", "player_id", "tournament_serial"),
)

# Each account's confirmed address. An earlier release's replica may add an unconfirmed row.
MAIL_ADDRESSES: Final = sa.Table(
    "mail_addresses",
    METADATA,
    sa.Column("player_id", sa.Text, sa.ForeignKey("players.id"), primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),  # New with each address. Links name it.
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("address_key", sa.Text, nullable=False),
    sa.Column("confirmed", sa.Boolean, nullable=False),
    sa.Column("notices", sa.Boolean, nullable=False),
    sa.Column("language", sa.Text, nullable=False),
    sa.Index("ix_mail_addresses_address_key", "address_key"),
)

# An address whose confirmation link has not been opened yet.
PENDING_MAIL_ADDRESSES: Final = sa.Table(
    "pending_mail_addresses",
    METADATA,
    sa.Column("player_id", sa.Text, sa.ForeignKey("players.id"), primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("notices", sa.Boolean, nullable=False),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("session_id", sa.Text, nullable=False),  # Of the session that requested it.
)

# The recent changes of each account's confirmed address, which can still be reverted.
MAIL_ADDRESS_CHANGES: Final = sa.Table(
    "mail_address_changes",
    METADATA,
    sa.Column("serial", _SERIAL, primary_key=True),
    sa.Column("player_id", sa.Text, sa.ForeignKey("players.id"), nullable=False),
    sa.Column("session_id", sa.Text, nullable=False),  # Of the session that made the change.
    sa.Column("changed_at", sa.BigInteger, nullable=False),  # Unix time, in milliseconds.
    # These four are the address before the change. They are null if there was none.
    sa.Column("id", sa.Text, unique=True),
    sa.Column("address", sa.Text),
    sa.Column("notices", sa.Boolean),
    sa.Column("language", sa.Text),
    sa.Column("notified", sa.Boolean, nullable=False),  # Whether it was mailed its undo link.
    sa.Index("ix_mail_address_changes_player_id", "player_id", "serial"),
    sa.Index("ix_mail_address_changes_changed_at", "changed_at"),
)

PUSH_SUBSCRIPTIONS: Final = sa.Table(
    "push_subscriptions",
    METADATA,
    sa.Column("id", sa.Text, primary_key=True),  # A digest of the endpoint.
    sa.Column("player_id", sa.Text, sa.ForeignKey("players.id"), nullable=False),
    sa.Column("generation", sa.BigInteger, nullable=False),  # Of the session that made it.
    sa.Column("endpoint", sa.Text, nullable=False),
    sa.Column("p256dh", sa.Text, nullable=False),
    sa.Column("auth", sa.Text, nullable=False),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("renewed_at", sa.BigInteger, nullable=False),  # Unix time, in milliseconds.
    sa.Index("ix_push_subscriptions_player_id", "player_id"),
)

REPORTS: Final = sa.Table(
    "reports",
    METADATA,
    sa.Column("id", _SERIAL, primary_key=True),
    sa.Column("made_at", sa.BigInteger, nullable=False),  # Unix time, in milliseconds.
    sa.Column("reporter_id", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("player_id", sa.Text, nullable=False),  # These three are empty if they do not apply.
    sa.Column("player_name", sa.Text, nullable=False),
    sa.Column("match_id", sa.Text, nullable=False),
    sa.Column("is_open", sa.Boolean, nullable=False),
    sa.Index("ix_reports_reporter_id", "reporter_id"),
    sa.Index("ix_reports_player_id", "player_id"),
)

# What operators have done.
ADMIN_ACTIONS: Final = sa.Table(
    "admin_actions",
    METADATA,
    sa.Column("id", _SERIAL, primary_key=True),
    sa.Column("done_at", sa.BigInteger, nullable=False),  # Unix time, in milliseconds.
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("target", sa.Text, nullable=False),  # The id of a player, a match or a report.
    sa.Column("detail", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Index("ix_admin_actions_target", "target"),
)
