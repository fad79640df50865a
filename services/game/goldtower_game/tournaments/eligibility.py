"""Who may join a tournament. What a viewer is shown and what `JoinTournament` does share it."""

from enum import StrEnum, auto
from typing import Final

from goldtower_backend.lineup import Player
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.accounts import check_is_account
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.tournaments.model import MAX_ENTRANTS, Status, Tournament, build_finished_error
from goldtower_game.tournaments.summary import TournamentSummary, find_entry, summarize_tournament


class Eligibility(StrEnum):
    """The contract's `JoinEligibility` describes each."""

    ALLOWED = auto()
    ENTERED = auto()
    CLOSED = auto()
    REMOVED = auto()
    FULL = auto()
    ACCOUNTS_ONLY = auto()
    PEOPLE_ONLY = auto()
    LIMIT_REACHED = auto()


_ERRORS: Final = {
    Eligibility.CLOSED: (
        Reason.TOURNAMENT_CLOSED,
        MessageTemplate("last_round_started", "the tournament's last round has begun"),
    ),
    Eligibility.REMOVED: (
        Reason.TOURNAMENT_CLOSED,
        MessageTemplate("tournament_entry_denied", "you cannot join this tournament"),
    ),
    Eligibility.FULL: (
        Reason.TOURNAMENT_CLOSED,
        MessageTemplate(
            "entrant_limit", "a tournament has at most {maximum} entrants", maximum=MAX_ENTRANTS
        ),
    ),
    Eligibility.PEOPLE_ONLY: (
        Reason.PEOPLE_ONLY,
        MessageTemplate("tournament_people_only", "this tournament does not admit bot accounts"),
    ),
}


def compute_eligibility(
    summary: TournamentSummary, player: Player, status: Status | None
) -> Eligibility:
    """Return whether `player` may join. The caller checks for `LIMIT_REACHED`."""
    options = summary.options
    conditions = {  # The first that holds applies.
        Eligibility.ENTERED: status is Status.ACTIVE,
        Eligibility.CLOSED: summary.cancelled or summary.round >= options.round_count,
        Eligibility.REMOVED: status in (Status.REMOVED, Status.DISQUALIFIED),
        Eligibility.FULL: status is None and summary.entrant_count >= MAX_ENTRANTS,
        Eligibility.ACCOUNTS_ONLY: player.guest and (options.rated or options.clock.in_days),
        Eligibility.PEOPLE_ONLY: player.is_bot and not options.bots_admitted,
    }
    return next((each for each, holds in conditions.items() if holds), Eligibility.ALLOWED)


def check_may_join(tournament: Tournament, player: Player) -> None:
    entry = find_entry(tournament, player.id)
    status = entry.status if entry else None
    eligibility = compute_eligibility(summarize_tournament(tournament), player, status)
    if eligibility is Eligibility.CLOSED and tournament.finished:
        raise build_finished_error()
    if eligibility is Eligibility.ACCOUNTS_ONLY:
        check_is_account(player)
    if eligibility in _ERRORS:
        raise RequestError(*_ERRORS[eligibility])


def build_entry_denied_error() -> RequestError:
    return RequestError(*_ERRORS[Eligibility.REMOVED])
