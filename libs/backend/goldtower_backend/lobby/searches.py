"""The transitions of a search: join a queue, be offered a table, answer, and cancel."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from goldtower_backend.lineup import Lineup, Mode
from goldtower_backend.lobby.records import (
    LEASE_MS,
    OFFER_MS,
    Offer,
    QueueOffer,
    SearchStatus,
    Ticket,
)
from goldtower_backend.lobby.state import LobbyState

LAST_MATCH_MS: Final = 2 * 3600 * 1000


class SearchState(NamedTuple):
    status: SearchStatus
    match_id: str = ""
    ticket: Ticket | None = None  # While it waits.
    offer: Offer | None = None


def get_search(state: LobbyState, call: Ticket) -> SearchState:
    record = state.players[call.player.id]
    if outcome := record.outcomes.get(call.request_id):
        return SearchState(outcome.status, outcome.match_id)
    ticket, offer = record.find_ticket(call.queue), state.offers.get(record.offer_id)
    if ticket is None or ticket.call_id != call.call_id:
        return SearchState(SearchStatus.OVERTAKEN)
    is_asked = offer and offer.queue == call.queue and call.asks_first
    return SearchState(SearchStatus.WAITING, ticket=ticket, offer=offer if is_asked else None)


def join_queue(state: LobbyState, call: Ticket) -> None:
    """Add a ticket for a free player. Only tickets with `asks_first` stand beside one another."""
    record = state.players[call.player.id]
    earlier = record.find_ticket(call.queue)
    if earlier and earlier.request_id != call.request_id and record.offer_id:
        offer = state.offers[record.offer_id]
        if offer.queue == call.queue:  # The new request has not agreed to that table.
            state.close_offer(offer)
    record.tickets = [each for each in record.tickets if each.request_id != call.request_id]
    replaced = [
        each
        for each in record.tickets
        if each.queue == call.queue or not (each.asks_first and call.asks_first)
    ]
    state.end_tickets(replaced, SearchStatus.REPLACED)
    if not (call.asks_first or record.room_asks_first):
        state.vacate_room(call.player.id)
    held_until = record.held_until if call.queue.mode is Mode.RANKED else 0
    since = earlier.since if earlier else max(state.now, held_until)
    record.tickets.append(replace(call, since=since, last_match=record.last_match))
    state.leases[call.call_id] = state.now + LEASE_MS


def cancel_search(state: LobbyState, player_id: str, request_id: str = "") -> str:
    """End one request, even before it arrives, or else all. Return any match that it led to."""
    record = state.players[player_id]
    cancelled = [each for each in record.tickets if request_id in ("", each.request_id)]
    state.end_tickets(cancelled, SearchStatus.CANCELLED)
    if not request_id:
        return ""
    state.record_outcome(player_id, request_id, SearchStatus.CANCELLED)
    return record.outcomes[request_id].match_id


def offer_table(state: LobbyState, tickets: Sequence[Ticket], lineup: Lineup) -> bool:
    """Offer `lineup` to `tickets`. Return False, and change nothing, if one no longer waits."""
    records = [state.players[each.player.id] for each in tickets]
    if lineup.match_id in (records[0].offer_id, *records[0].matches):
        return True
    for ticket, record in zip(tickets, records, strict=True):
        if record.offer_id or ticket not in record.tickets or not state.is_waiting(ticket):
            return False
    offer = state.offers[lineup.match_id] = QueueOffer(
        lineup.match_id,
        state.now + OFFER_MS,
        [each.player.id for each in tickets],
        [each.player.id for each in tickets if each.asks_first],
        tickets[0].queue,
        lineup.to_json(),
    )
    for record in records:
        record.offer_id = offer.id
    _seat_if_accepted(state, offer)
    return True


def answer_offer(state: LobbyState, player_id: str, offer_id: str, accepts: bool) -> SearchStatus:
    """Return FOUND if the table has started, WAITING while others must answer, or else MISSED."""
    record = state.players[player_id]
    if record.offer_id == offer_id:
        offer = state.offers[offer_id]
        if accepts:
            offer.accept(player_id)
            _seat_if_accepted(state, offer)
        else:
            declined = [each for each in record.tickets if each.queue == offer.queue]
            state.end_tickets(declined, SearchStatus.CANCELLED)
            state.close_offer(offer)
    if offer_id in record.matches:
        return SearchStatus.FOUND
    return SearchStatus.WAITING if record.offer_id == offer_id else SearchStatus.MISSED


def _seat_if_accepted(state: LobbyState, offer: QueueOffer) -> None:
    if offer.unanswered:
        return
    state.close_offer(offer)
    for player_id in offer.player_ids:
        record = state.players[player_id]
        found = [each for each in record.tickets if each.queue == offer.queue]
        state.end_tickets(found, SearchStatus.FOUND, offer.id)
        record.last_match, record.last_match_expires = offer.id, state.now + LAST_MATCH_MS
    state.reserve_match(Lineup.from_json(offer.lineup))
