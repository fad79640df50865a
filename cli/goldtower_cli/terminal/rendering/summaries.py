"""Format finished matches and ratings."""

from collections.abc import Iterable
from datetime import UTC
from typing import Final

from goldtower.v1 import players_pb2 as pb
from goldtower_cli.formatting.narration import PLACE_NAMES
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import join_list, pad_to_width, tr
from goldtower_cli.terminal.rendering.player_names import format_mode_name, format_seat_names

_RATING_LIMIT_KEYS: Final = {
    pb.RATING_LIMIT_EARLY_RESIGNATION: "rating_note.early-resignation",
    pb.RATING_LIMIT_SAME_RIVAL: "rating_note.same-rival",
    pb.RATING_LIMIT_NEW_ACCOUNTS: "rating_note.new-accounts",
    pb.RATING_LIMIT_OTHER_LEADERBOARD: "rating_note.other-leaderboard",
}


def describe_rating(rating: pb.Rating) -> str:
    matches = tr("ranked_matches", count=rating.matches)
    text = tr("players.rating", rating=rating.value, matches=matches)
    return text + tr("provisional") * rating.provisional


def describe_head_to_head(profile: pb.Profile) -> list[str]:
    """Describe the viewer's record against a player. Return [] if they have never played."""
    record = profile.head_to_head
    counts = {"wins": record.wins, "losses": record.losses, "draws": record.draws}
    return [tr("rivals.record", **counts)] * any(counts.values())


def describe_rating_limit(seat: pb.SeatSummary) -> list[str]:
    """Describe why the seat's rating change was limited. Return [] if it was not."""
    return (
        [tr(_RATING_LIMIT_KEYS.get(seat.rating_limit, "rating_note.other"))]
        if seat.rating_limit
        else []
    )


def describe_matches(summaries: Iterable[pb.Summary]) -> list[str]:
    """Return a heading for each match, followed by its seats in order of place."""
    lines = []
    for summary in summaries:
        ended = summary.ended_at.ToDatetime(UTC).astimezone()
        mode = pad_to_width(format_mode_name(summary.mode, summary.rated), 6)
        lines.append(f"{ended:%Y-%m-%d %H:%M}  {mode}  {sanitize_text(summary.match_id)}")
        seats_with_names = zip(summary.seats, format_seat_names(summary.seats), strict=True)
        for seat, name in sorted(seats_with_names, key=lambda each: each[0].place):
            lines.append(_describe_seat(seat, name))
            lines += [f"       {reason}" for reason in describe_rating_limit(seat)]
    return lines


def _describe_seat(seat: pb.SeatSummary, name: str) -> str:
    line = join_list(
        [f"  {PLACE_NAMES[seat.place]}  {name}: {seat.score}", *[tr("resigned")] * seat.resigned]
    )
    rating = tr("players.rated", rating=seat.rating, change=f"{seat.rating_change:+}")
    return line + rating * seat.HasField("rating")
