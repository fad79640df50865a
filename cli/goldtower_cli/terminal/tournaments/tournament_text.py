"""Format a tournament's settings, standings and rounds."""

from collections.abc import Sequence
from datetime import UTC
from typing import Final

from rich.cells import cell_len

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_cli.formatting.display_names import PlayerKind, fit_name, format_name, format_title
from goldtower_cli.formatting.start_time import format_local_time
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import join_list, tr
from goldtower_cli.terminal.rendering import guide
from goldtower_cli.terminal.rendering.clock import describe_clock, format_duration, to_seconds
from goldtower_cli.terminal.rendering.player_names import format_entrant_names, format_player_name
from goldtower_sdk.pieces import read_rules

MAX_NAME_WIDTH: Final = 34
_STATUS_KEYS: Final = {
    pb.ENTRANT_STATUS_WITHDRAWN: "tournament.withdrawn",
    pb.ENTRANT_STATUS_REMOVED: "tournament.removed",
    pb.ENTRANT_STATUS_DISQUALIFIED: "tournament.disqualified",
}
_CANCEL_REASON_KEYS: Final = {
    pb.CANCEL_REASON_BY_ORGANISER: "tournament.reason.by_organiser",
    pb.CANCEL_REASON_TOO_FEW_ENTRANTS: "tournament.reason.too_few_entrants",
    pb.CANCEL_REASON_NOT_STARTED: "tournament.reason.not_started",
    pb.CANCEL_REASON_ORGANISER_REMOVED: "tournament.reason.organiser_removed",
}


def describe_entry(tournament: pb.Tournament) -> list[str]:
    """Return the lines for `tournament` in a listing."""
    entered = tournament.status == pb.ENTRANT_STATUS_ACTIVE
    return [
        f"{sanitize_text(tournament.id)}  {format_title(tournament.name)}",
        f"  {_describe_format(tournament)}",
        "  " + " ".join([describe_state(tournament), *[tr("tournament.entered")] * entered]),
    ]


def describe_settings(tournament: pb.Tournament) -> list[str]:
    organiser = tournament.organiser
    lines = [
        tr(
            "tournament.organiser",
            name=format_player_name(organiser)
            if organiser.id
            else format_name("", PlayerKind.DELETED),
        ),
        _describe_format(tournament),
        describe_clock(tournament.clock),
        guide.describe_house_rules(read_rules(tournament.rules)),
    ]
    return [line for line in lines if line]


def describe_state(tournament: pb.Tournament) -> str:
    if tournament.cancelled:
        state = tr("tournament.cancelled" if tournament.finished else "tournament.ending")
        reason_key = _CANCEL_REASON_KEYS.get(tournament.cancel_reason)
        return f"{state} {tr(reason_key)}" if reason_key else state
    if tournament.finished:
        return tr("tournament.finished")
    if tournament.HasField("next_round_in"):
        return describe_countdown(tournament, to_seconds(tournament.next_round_in))
    if tournament.round:
        return tr("tournament.under_way", round=tournament.round, rounds=tournament.round_count)
    return tr("tournament.awaits_start")


def describe_countdown(tournament: pb.Tournament, seconds_left: float) -> str:
    span = format_duration(round(seconds_left))
    if tournament.round or not tournament.HasField("starts_at"):
        return tr("tournament.next_round", round=tournament.round + 1, time=span)
    return tr(
        "tournament.starts", at=format_local_time(tournament.starts_at.ToDatetime(UTC)), time=span
    )


def describe_standings(
    tournament: pb.Tournament, player_id: str, top: int | None = None
) -> list[str]:
    """Return the standings table. With `top`, keep only that many rows and the viewer's."""
    names = format_entrant_names(tournament.standings)
    if not tournament.round:
        return [tr("tournament.entrants", names=join_list(names))] if names else []
    headings = [tr(f"tournament.column.{key}") for key in ("place", "points", "rivals", "wins")]
    width = min(MAX_NAME_WIDTH, max(map(cell_len, names), default=0))

    def format_row(name: str, cells: Sequence[str]) -> str:
        place, *rest = (
            " " * (max(5, cell_len(heading)) - cell_len(cell)) + cell
            for heading, cell in zip(headings, cells, strict=True)
        )
        return "  ".join([place, fit_name(name, width), *rest])

    lines = [f" {format_row('', headings)}"]
    for index, (each, name) in enumerate(zip(tournament.standings, names, strict=True)):
        is_own = bool(player_id) and each.player.id == player_id
        if top is None or index < top or is_own:
            cells = [
                str(each.place),
                f"{each.points:.2f}",
                f"{each.rivals_points:.2f}",
                str(each.wins),
            ]
            status = f"  {tr(_STATUS_KEYS[each.status])}" if each.status in _STATUS_KEYS else ""
            lines.append(f"{'>' if is_own else ' '}{format_row(name, cells)}{status}")
    if top is None:
        counts_byes = tournament.tie_break == pb.TIE_BREAK_FEWEST_BYES
        lines.append(
            tr(
                "tournament.tie_break.fewest_byes"
                if counts_byes
                else "tournament.tie_break.rivals_points"
            )
        )
    return lines


def describe_round(tournament: pb.Tournament, round_number: int) -> list[str]:
    """Describe each table's match id and points, then the entrants who had no table."""
    names, round_ = format_entrant_names(tournament.standings), tournament.rounds[round_number - 1]
    lines = []
    for table in round_.tables:
        seats = sorted(table.seats, key=lambda seat: -seat.points)
        seats_text = join_list(_describe_seat(seat, names[seat.standing]) for seat in seats)
        state = (
            "tournament.called_off"
            if table.aborted
            else ""
            if table.ended
            else "tournament.playing"
        )
        lines.append(
            "  ".join(
                [f"  {sanitize_text(table.match_id)}", seats_text, *[state and tr(state)]]
            ).rstrip()
        )
    for key, entrants in (("tournament.byes", round_.byes), ("tournament.busy", round_.busy)):
        if entrants:
            lines.append(f"  {tr(key, names=join_list(names[index] for index in entrants))}")
    return lines


def describe_own_place(tournament: pb.Tournament, player_id: str) -> list[str]:
    """Describe the tournament's final state, and the viewer's place if they have one."""
    own_standings = [
        each for each in tournament.standings if each.player.id == player_id and tournament.round
    ]
    return [describe_state(tournament)] + [
        tr(
            "tournament.your_place",
            place=each.place,
            count=tournament.entrant_count,
            points=f"{each.points:.2f}",
        )
        for each in own_standings
    ]


def _describe_format(tournament: pb.Tournament) -> str:
    days = tournament.clock.turn_days
    return join_list(
        [
            tr("tournament.rounds", count=tournament.round_count, seats=tournament.seats),
            tr("matches.days_a_turn", count=days) if days else tr("tournament.live"),
            *[tr("tournament.rated")] * tournament.rated,
            *[tr("tournament.bots_admitted")] * tournament.bots_admitted,
            tr("tournament.entrant_count", count=tournament.entrant_count),
        ]
    )


def _describe_seat(seat: pb.TableSeat, name: str) -> str:
    points = f" +{seat.points:.2f}" * seat.HasField("points")
    return name + points + tr("tournament.no_show") * seat.no_show
