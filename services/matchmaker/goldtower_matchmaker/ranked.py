"""Pairing for a ranked queue. Pure: the tickets and the time are arguments.

All terms are in rating points. A table's gain is its players' wait bonuses, minus its rating spread
and its rematch cost. Each pass selects the set of tables with the highest total gain.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from math import cbrt, inf
from typing import Final

from goldtower_backend.lobby import Ticket

OVERDUE_MS: Final = 60_000  # After this wait, the oldest ticket is seated regardless of gain.
WAIT_BONUS_AT_ONE_SECOND: Final = 15.0
MODAL_RATING: Final = 1500
RARITY_SCALE_POINTS: Final = 200  # At this distance from `MODAL_RATING`, the bonus doubles.
MAX_RARITY: Final = 5.0
REMATCH_WAIT_MS: Final = 5_000  # Equally rated recent opponents wait this long for others.
REMATCH_GAIN_FACTOR: Final = 0.1  # The multiplier of a positive gain at a table with a rematch.
WINDOW_SIZE: Final = 7  # A table lies within this many consecutive tickets in rating order.

_NO_ASSIGNMENT: Final = (-inf, 0)


def pair_by_rating(tickets: Iterable[Ticket], seats: int, now: int) -> list[list[Ticket]]:
    """Return the full tables to seat now. The result is independent of the order of `tickets`."""
    eligible = [ticket for ticket in tickets if ticket.since <= now]
    if len(eligible) < seats:
        return []
    oldest = min(eligible, key=_get_arrival_key)
    queue = _SortedQueue(_sort_by_rating(eligible), now)
    share_last_match = oldest.last_match and set(queue.last_matches) == {oldest.last_match}
    max_wait_ms = REMATCH_WAIT_MS if share_last_match else OVERDUE_MS
    overdue = queue.tickets.index(oldest) if now - oldest.since >= max_wait_ms else None
    return [
        [queue.tickets[index] for index in table]
        for table in _find_best_assignment(queue, seats, overdue)
    ]


def _get_arrival_key(ticket: Ticket) -> tuple[int, str]:
    return ticket.since, ticket.player.id


def _compute_wait_bonus(rating: int, wait_ms: int) -> float:
    """Return a ticket's wait bonus. It grows as a cube root, so a poor table needs a long wait."""
    # Few tickets arrive near a rare rating, so such a ticket accepts a wider spread sooner.
    rarity = min(1 + ((rating - MODAL_RATING) / RARITY_SCALE_POINTS) ** 2, MAX_RARITY)
    return WAIT_BONUS_AT_ONE_SECOND * rarity * cbrt(wait_ms / 1000)


def _sort_by_rating(tickets: Iterable[Ticket]) -> Iterator[Ticket]:
    tied_tickets: defaultdict[int, list[Ticket]] = defaultdict(list)
    for ticket in tickets:
        tied_tickets[ticket.rating].append(ticket)
    for rating in sorted(tied_tickets):
        yield from _interleave_by_last_match(tied_tickets[rating])


def _interleave_by_last_match(tied_tickets: list[Ticket]) -> list[Ticket]:
    """Order equal ratings oldest first, round-robin by last match to separate recent opponents."""
    if len(tied_tickets) == 1:
        return tied_tickets
    counts_by_match: Counter[str] = Counter()

    def assign_round(ticket: Ticket) -> int:
        counts_by_match[ticket.last_match] += 1
        return counts_by_match[ticket.last_match] if ticket.last_match else 1

    return sorted(sorted(tied_tickets, key=_get_arrival_key), key=assign_round)


class _SortedQueue:
    """The queue sorted by rating. A table is an ascending list of indices into it.

    Fields are stored as parallel lists for CPU cache locality on long queues.
    """

    def __init__(self, tickets: Iterable[Ticket], now: int) -> None:
        self.tickets: list[Ticket] = []
        self.ratings: list[int] = []
        self.wait_bonuses: list[float] = []
        self.last_matches: list[str] = []
        for ticket in tickets:
            self.tickets.append(ticket)
            self.ratings.append(ticket.rating)
            self.wait_bonuses.append(_compute_wait_bonus(ticket.rating, now - ticket.since))
            self.last_matches.append(ticket.last_match)
        self.rematch_window_starts = _find_rematch_window_starts(self.last_matches)

    def compute_gain(self, table: Sequence[int]) -> float:
        """Return the gain of seating `table`, relative to leaving its players waiting."""
        spread = self.ratings[table[-1]] - self.ratings[table[0]]
        gain = sum([self.wait_bonuses[index] for index in table]) - spread
        if table[0] in self.rematch_window_starts and (
            rematches := self._compute_rematch_cost(table)
        ):
            gain -= rematches
            # Scaled down, so that long waits do not rank a rematch above a table of new opponents.
            return gain * REMATCH_GAIN_FACTOR if gain > 0 else gain
        return gain

    def _compute_rematch_cost(self, table: Sequence[int]) -> float:
        """Return the rematch cost: the bonus at `REMATCH_WAIT_MS`, averaged over the opponents."""
        cost = 0.0
        for one, other in combinations(table, 2):
            if self.last_matches[one] and self.last_matches[one] == self.last_matches[other]:
                cost += _compute_wait_bonus(self.ratings[one], REMATCH_WAIT_MS)
                cost += _compute_wait_bonus(self.ratings[other], REMATCH_WAIT_MS)
        return cost / (len(table) - 1)


def _find_rematch_window_starts(last_matches: Sequence[str]) -> set[int]:
    """Return the start indices whose window includes a ticket near its last opponent."""
    indices: set[int] = set()
    for index, last_match in enumerate(last_matches):
        ahead = last_matches[index + 1 : index + WINDOW_SIZE]
        if last_match and last_match in ahead:
            opponent = index + 1 + ahead.index(last_match)
            indices.update(range(index - WINDOW_SIZE + 1, opponent + 1))
    return indices


@cache
def _list_table_shapes(seats: int, window: int) -> list[tuple[int, tuple[int, ...]]]:
    """Return (bit mask, offsets) for each table that can start at an index, within `window`."""
    shapes = [(0, *others) for others in combinations(range(1, window), seats - 1)]
    return [(sum(1 << offset for offset in shape), shape) for shape in shapes]


def _find_best_assignment(
    queue: _SortedQueue, seats: int, overdue: int | None
) -> list[tuple[int, ...]]:
    """Return the tables with the highest total gain, by dynamic programming in one pass.

    Each ticket is already seated, is left waiting, or starts a table. Tables are contiguous, except
    near a rematch, where they may skip tickets and interleave. The state is therefore the bit mask
    of upcoming indices that are taken.
    """
    length = len(queue.tickets)
    # An assignment is its total gain and the index of its last link. A link adds one table to an
    # earlier link. Links are a flat list, since a chain of objects triggers full GC passes.
    links: list[tuple[int, int, tuple[int, ...]]] = [(0, 0, ())]
    best = {0: (0.0, 0)}
    for index in range(length):
        window = min(WINDOW_SIZE if index in queue.rematch_window_starts else seats, length - index)
        options = []
        for mask, shape in _list_table_shapes(seats, window):
            table = tuple([index + offset for offset in shape])
            if (gain := queue.compute_gain(table)) > 0 or overdue in table:
                options.append((mask, shape, gain))
        before, best = best, {}
        for taken, (total, link) in before.items():
            if (taken & 1 or index != overdue) and total > best.get(taken >> 1, _NO_ASSIGNMENT)[0]:
                best[taken >> 1] = total, link
            for mask, shape, gain in options:
                after = (taken | mask) >> 1
                if not taken & mask and total + gain > best.get(after, _NO_ASSIGNMENT)[0]:
                    best[after] = total + gain, len(links)
                    links.append((link, index, shape))

    tables = []
    _, link = best[0]
    while link:
        link, index, shape = links[link]
        tables.append(tuple([index + offset for offset in shape]))
    return tables[::-1]
