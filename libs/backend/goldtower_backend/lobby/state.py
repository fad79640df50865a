"""A transaction's copy of some players' records, and the transitions that every way in shares.

Nothing here does I/O. A transition changes the copy and appends events; `Transaction` stores both.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from goldtower_backend.lineup import MAX_LIVE_MATCHES, Lineup, Mode, Player
from goldtower_backend.lobby.records import (
    COMEBACK_MS,
    MatchKind,
    Outcome,
    PlayerRecord,
    QueueOffer,
    SearchStatus,
    Ticket,
)

MAX_DAY_SEATS: Final = 30
MAX_OUTCOMES: Final = 32
OUTCOME_MS: Final = 10 * 60 * 1000
STRIKE_MS: Final = 24 * 3600 * 1000
MAX_HOLD_DOUBLINGS: Final = 6


class Claim(NamedTuple):
    """The event that a match must be dealt, and its players' matches against bots aborted."""

    lineup: Lineup
    displaced_ids: list[str]


@dataclass
class LobbyState:
    """Some players' records at `now`, with the offers that they have and those offers' players."""

    now: int
    players: dict[str, PlayerRecord] = field(default_factory=dict)
    offers: dict[str, QueueOffer] = field(default_factory=dict)
    leases: dict[str, int] = field(default_factory=dict)  # Each ticket's end, by its call id.
    claims: list[Claim] = field(default_factory=list)
    vacated_rooms: set[str] = field(default_factory=set)  # Their members have gone elsewhere.

    def is_free(self, player: Player, beside_bots: bool = False) -> bool:
        """Return whether `player` may start a live match, or with `beside_bots` wait for one."""
        record = self.players[player.id]
        if player.is_bot:
            return len(record.live_match_ids) < MAX_LIVE_MATCHES
        if beside_bots:
            return MatchKind.PEOPLE not in record.matches.values()
        return not record.live_match_ids

    def has_day_capacity(self, player_id: str) -> bool:
        record = self.players[player_id]
        return len(record.day_rooms) + len(record.day_match_ids) < MAX_DAY_SEATS

    def can_play(self, player: Player, over_days: bool) -> bool:
        """Return whether a match with people may claim `player`."""
        return self.has_day_capacity(player.id) if over_days else self.is_free(player, True)

    def is_waiting(self, ticket: Ticket | None) -> bool:
        return ticket is not None and self.leases.get(ticket.call_id, 0) > self.now

    def reserve_match(self, lineup: Lineup) -> None:
        """Claim a match with people. A live one ends its players' other waits and bot matches."""
        displaced_ids = []
        for player in lineup.players:
            record = self.players[player.id]
            if not lineup.over_days:
                self.end_tickets(record.tickets, SearchStatus.REPLACED)
                self.vacate_room(player.id)
                for match_id in () if player.is_bot else record.live_match_ids:
                    displaced_ids.append(match_id)
                    del record.matches[match_id]
            record.matches[lineup.match_id] = (
                MatchKind.DAYS if lineup.over_days else MatchKind.PEOPLE
            )
        self.claims.append(Claim(lineup, displaced_ids))

    def reserve_bot_match(self, lineup: Lineup, request_id: str) -> None:
        """Claim a match against bots. Only waits with `asks_first` go on beside it."""
        assert lineup.mode is Mode.BOTS
        (player,) = lineup.players
        record = self.players[player.id]
        record.matches[lineup.match_id] = MatchKind.BOTS
        may_wait = self.is_free(player, beside_bots=True)
        replaced = [each for each in record.tickets if not (each.asks_first and may_wait)]
        self.end_tickets(replaced, SearchStatus.REPLACED)
        if not (record.room_asks_first and may_wait):
            self.vacate_room(player.id)
        self.record_outcome(player.id, request_id, SearchStatus.FOUND, lineup.match_id)
        self.claims.append(Claim(lineup, []))

    def release_match(self, player_id: str, match_id: str, hold_ms: int = 0) -> None:
        """Free a seat. `hold_ms` bars ranked play, and doubles with each strike in a day."""
        record = self.players[player_id]
        if record.matches.pop(match_id, None) and hold_ms:
            doublings = min(record.strike_count, MAX_HOLD_DOUBLINGS)
            record.strike_count, record.strikes_expire = (
                record.strike_count + 1,
                self.now + STRIKE_MS,
            )
            record.held_until = self.now + hold_ms * 2**doublings

    def vacate_room(self, player_id: str) -> None:
        """End the player's seat in a live room, which drops them at its next transition."""
        record = self.players[player_id]
        if record.room:
            self.vacated_rooms.add(record.room)
        record.room, record.room_asks_first = "", False

    def end_tickets(
        self, tickets: Iterable[Ticket], status: SearchStatus, match_id: str = ""
    ) -> None:
        for ticket in list(tickets):
            self.players[ticket.player.id].tickets.remove(ticket)
            self.record_outcome(ticket.player.id, ticket.request_id, status, match_id)

    def record_outcome(
        self, player_id: str, request_id: str, status: SearchStatus, match_id: str = ""
    ) -> None:
        """Record how a request ended, unless it has ended before."""
        outcomes = self.players[player_id].outcomes
        outcomes.setdefault(request_id, Outcome(status, match_id, self.now + OUTCOME_MS))
        if len(outcomes) > MAX_OUTCOMES:
            del outcomes[next(iter(outcomes))]

    def close_offer(self, offer: QueueOffer) -> None:
        del self.offers[offer.id]
        for player_id in offer.player_ids:
            self.players[player_id].offer_id = ""

    def settle(self) -> None:
        """Drop what has expired, and close each offer that is late or has lost a ticket."""
        for offer in list(self.offers.values()):
            tickets = [self.players[id_].find_ticket(offer.queue) for id_ in offer.player_ids]
            if not all(map(self.is_waiting, tickets)):
                self.close_offer(offer)
            elif offer.ends <= self.now:
                for player_id in offer.unanswered:
                    self.end_tickets(self.players[player_id].tickets, SearchStatus.MISSED)
                self.close_offer(offer)
        for record in self.players.values():
            record.tickets = [
                each
                for each in record.tickets
                if self.leases.get(each.call_id, 0) + COMEBACK_MS > self.now
            ]
            record.outcomes = {
                id_: each for id_, each in record.outcomes.items() if each.expires > self.now
            }
            if record.offer_id not in self.offers:
                record.offer_id = ""
            if record.last_match_expires <= self.now:
                record.last_match, record.last_match_expires = "", 0
            if record.strikes_expire <= self.now:
                record.strike_count = record.strikes_expire = record.held_until = 0
