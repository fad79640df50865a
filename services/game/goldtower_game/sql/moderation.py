"""Players' reports, and the log of what operators have done."""

from dataclasses import asdict, dataclass
from enum import StrEnum, auto

import sqlalchemy as sa

from goldtower_game.sql.players import get_unix_ms
from goldtower_game.sql.schema import ADMIN_ACTIONS, REPORTS


class ReportReason(StrEnum):
    NAME = auto()
    CHEATING = auto()
    MANNERS = auto()


@dataclass(frozen=True)
class Report:
    reporter_id: str
    reason: str
    player_id: str
    player_name: str  # As it was at the time.
    match_id: str


@dataclass(frozen=True)
class StoredReport(Report):
    id: int
    made_at: int
    is_open: bool


@dataclass(frozen=True)
class Action:
    id: int
    done_at: int
    action: str
    target: str
    detail: str
    reason: str


def add_report(connection: sa.Connection, report: Report) -> None:
    """Store a report, unless the same one is open."""
    same = REPORTS.select().filter_by(is_open=True, **asdict(report))
    if connection.execute(same).first() is None:
        connection.execute(
            REPORTS.insert().values(made_at=get_unix_ms(), is_open=True, **asdict(report))
        )


def list_reports(
    connection: sa.Connection, text: str, includes_closed: bool, count: int
) -> list[StoredReport]:
    """Return the newest `count` reports that contain `text`."""
    columns = REPORTS.c
    searched = columns.player_name, columns.player_id, columns.reporter_id, columns.match_id
    query = REPORTS.select().where(
        sa.or_(*(each.icontains(text, autoescape=True) for each in searched))
    )
    query = query if includes_closed else query.where(columns.is_open)
    rows = connection.execute(query.order_by(columns.id.desc()).limit(count))
    return [StoredReport(**row) for row in rows.mappings()]


def close_report(connection: sa.Connection, report_id: int, reason: str) -> bool:
    closing = REPORTS.update().where(REPORTS.c.id == report_id, REPORTS.c.is_open)
    if was_open := bool(connection.execute(closing.values(is_open=False)).rowcount):
        add_action(connection, "close-report", str(report_id), "", reason)
    return was_open


def add_action(
    connection: sa.Connection, action: str, target: str, detail: str, reason: str
) -> None:
    values = {"action": action, "target": target, "detail": detail, "reason": reason}
    connection.execute(ADMIN_ACTIONS.insert().values(done_at=get_unix_ms(), **values))


def list_actions(connection: sa.Connection, text: str, count: int) -> list[Action]:
    """Return the newest `count` actions that contain `text`."""
    columns = ADMIN_ACTIONS.c
    searched = columns.action, columns.target, columns.detail, columns.reason
    found = sa.or_(*(each.icontains(text, autoescape=True) for each in searched))
    query = ADMIN_ACTIONS.select().where(found).order_by(columns.id.desc()).limit(count)
    return [Action(**row) for row in connection.execute(query).mappings()]
