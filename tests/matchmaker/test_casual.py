from goldtower_backend.lineup import Player
from goldtower_backend.lobby import Ticket
from goldtower_matchmaker.casual import pair_by_arrival


def pair_arrivals(arrivals, seats, now):
    tickets = [Ticket(Player(str(since), ""), since, bots_after=100) for since in arrivals]
    return [[ticket.since for ticket in table] for table in pair_by_arrival(tickets, seats, now)]


def test_the_longest_waiting_are_seated_first():
    assert pair_arrivals([5, 1, 4, 2, 3], seats=2, now=10) == [[1, 2], [3, 4]]


def test_partial_table_is_seated_after_bot_timeout():
    assert pair_arrivals([1, 50], seats=4, now=100) == []
    assert pair_arrivals([1, 50], seats=4, now=101) == [[1, 50]]


def test_lone_ask_first_ticket_is_never_seated_with_bots():
    tickets = [Ticket(Player(str(n), ""), n, bots_after=100, asks_first=True) for n in range(2)]
    assert (pair_by_arrival(tickets[:1], 4, now=999), pair_by_arrival(tickets, 4, now=999)) == (
        [],
        [tickets],
    )
