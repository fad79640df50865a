"""What a list shows of a tournament. It is stored apart, so that its size is constant."""

from dataclasses import dataclass
from typing import NamedTuple

from goldtower_backend.lineup import Player
from goldtower_game.tournaments.model import (
    CancelReason,
    Status,
    TieBreak,
    Tournament,
    TournamentOptions,
)


@dataclass(frozen=True)
class TournamentSummary:
    id: str
    organiser: Player
    options: TournamentOptions
    starts_at: int
    cancelled: bool
    cancel_reason: CancelReason | None
    finished: bool
    tie_break: TieBreak
    round: int
    next_round_at: int
    entrant_count: int


class Entry(NamedTuple):
    """One entrant's own state in a tournament."""

    status: Status
    match_id: str = ""  # Of the table at which they are playing.


def summarize_tournament(tournament: Tournament) -> TournamentSummary:
    return TournamentSummary(
        tournament.id,
        tournament.organiser,
        tournament.options,
        tournament.starts_at,
        tournament.cancelled,
        tournament.cancel_reason,
        tournament.finished,
        tournament.tie_break,
        len(tournament.rounds),
        tournament.next_round_at,
        len(tournament.entrants),
    )


def find_entry(tournament: Tournament, player_id: str) -> Entry | None:
    if player_id in tournament.entrants or player_id in tournament.barred:
        return list_entries(tournament).get(player_id)
    return None


def list_entries(tournament: Tournament) -> dict[str, Entry]:
    """Return the entries by player id. Until the end, those removed before the start have one."""
    match_ids = {
        player_id: table.match_id
        for table in tournament.playing
        for player_id in table.player_ids
        if player_id not in table.quits
    }
    barred_ids = [] if tournament.finished else tournament.barred
    return dict.fromkeys(barred_ids, Entry(Status.REMOVED)) | {
        player_id: Entry(entrant.status, match_ids.get(player_id, ""))
        for player_id, entrant in tournament.entrants.items()
    }
