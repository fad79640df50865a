"""List a player's matches and rooms, and resolve a match id from user input."""

import re
from collections.abc import Iterable, Sequence
from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import join_list, pad_to_width, tr
from goldtower_cli.terminal.rendering.clock import format_duration, to_seconds
from goldtower_cli.terminal.rendering.player_names import format_seat_names
from goldtower_engine.text import extract_link_id, normalize_keyword, quote_text
from goldtower_sdk import Client

ID_LENGTH: Final = 20
HISTORY_SEARCH_LIMIT: Final = 100


def filter_pending_turns(
    matches: Iterable[pb.MyMatch], excluded_match_id: str = ""
) -> list[pb.MyMatch]:
    """Return the correspondence matches in which it is the player's turn, most urgent first."""
    waiting = (each for each in matches if each.your_turn and each.clock.turn_days)
    return [each for each in waiting if each.match_id != excluded_match_id]


async def find_live_tournament_match(client: Client) -> pb.MyMatch | None:
    """Return the player's live tournament match, which takes precedence over other activity."""
    my_matches = await client.my_matches()
    return next(
        (each for each in my_matches if each.tournament_id and not each.clock.turn_days), None
    )


def describe_my_matches(matches: Sequence[pb.MyMatch], player_id: str) -> dict[str, list[str]]:
    """Return one line for each match and room, grouped by heading."""
    groups: dict[str, list[str]] = {}
    for each in matches:
        kind = "rooms" if not each.match_id else "your_turn" if each.your_turn else "their_turn"
        describe = _describe_match if each.match_id else _describe_room
        groups.setdefault(tr(f"matches.{kind}"), []).append(f"  {describe(each, player_id)}")
    return groups


def _describe_match(match: pb.MyMatch, player_id: str) -> str:
    time_left_text = tr("matches.left", time=format_duration(to_seconds(match.decision.time_left)))
    time = time_left_text if match.decision.HasField("time_left") else tr("matches.no_clock")
    live = [] if match.clock.turn_days else [tr("matches.live")]
    labels = live + [tr("matches.of_tournament")] * bool(match.tournament_id)
    return "  ".join(
        [
            sanitize_text(match.match_id),
            pad_to_width(time, 18),
            _format_opponents(match, player_id),
            *labels,
        ]
    )


def _describe_room(room: pb.MyMatch, player_id: str) -> str:
    days = room.clock.turn_days
    facts = [
        sanitize_text(room.room_code),
        tr("matches.free_seats", count=room.free_seats),
        tr("matches.days_a_turn", count=days) if days else tr("matches.live"),
        _format_opponents(room, player_id),
    ]
    return "  ".join(filter(None, facts))


def _format_opponents(match: pb.MyMatch, player_id: str) -> str:
    seats_with_names = zip(match.seats, format_seat_names(match.seats), strict=True)
    return join_list(name for seat, name in seats_with_names if seat.player.id != player_id)


def parse_match_id(user_input: str) -> str:
    """Return the match id or id prefix in `user_input`, which may be a link, or ""."""
    last_part = re.sub("[ -]", "", normalize_keyword(extract_link_id(user_input)))
    return last_part if re.fullmatch(f"[0-9a-f]{{1,{ID_LENGTH}}}", last_part) else ""


async def resolve_match_id(client: Client, user_input: str, known_match_ids: Iterable[str]) -> str:
    """Expand a match id prefix, searching `known_match_ids` and then the player's history."""
    if not (prefix := parse_match_id(user_input)):
        exit_with_error(tr("matches.not_an_id", typed=quote_text(user_input)), EXIT_BAD_INPUT)
    if len(prefix) == ID_LENGTH:
        return prefix
    candidates = {each for each in known_match_ids if each.startswith(prefix)}
    if not candidates:
        finished = (await client.history(HISTORY_SEARCH_LIMIT)).matches
        candidates = {each.match_id for each in finished if each.match_id.startswith(prefix)}
    if len(candidates) > 1:
        exit_with_error(
            tr("matches.ambiguous", start=prefix, ids=join_list(sorted(candidates))), EXIT_BAD_INPUT
        )
    return (
        candidates.pop()
        if candidates
        else exit_with_error(tr("matches.no_such_match", start=prefix))
    )
