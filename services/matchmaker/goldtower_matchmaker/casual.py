"""Pairing for a casual queue. Pure: the tickets and the time are arguments."""

from collections.abc import Iterable

from goldtower_backend.lobby import Ticket


def pair_by_arrival(tickets: Iterable[Ticket], seats: int, now: int) -> list[list[Ticket]]:
    """Fill tables in arrival order. A partial table is returned for bots after `bots_after`."""
    ordered = sorted(tickets, key=lambda ticket: ticket.since)
    tables = [ordered[first : first + seats] for first in range(0, len(ordered), seats)]
    return [table for table in tables if len(table) == seats or _should_fill_with_bots(table, now)]


def _should_fill_with_bots(table: list[Ticket], now: int) -> bool:
    if len(table) == 1 and table[0].asks_first:  # They can play a bot while they wait.
        return False
    return any(now - ticket.since >= ticket.bots_after for ticket in table)
