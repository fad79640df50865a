"""The ways into a match: queues, rooms, tournaments, reservations and claims.

All these keys share one hash tag, so one transaction can seat a whole table. They change once a
match, not once a move, so one node carries them for many shards of matches.
"""

from goldtower_backend.lobby.claims import ClaimStore
from goldtower_backend.lobby.overview import OverviewStore
from goldtower_backend.lobby.records import QUEUES, Offer, Queue, SearchStatus, Ticket
from goldtower_backend.lobby.state import LobbyState
from goldtower_backend.lobby.store import LobbyStore

__all__ = [
    "QUEUES",
    "ClaimStore",
    "LobbyState",
    "LobbyStore",
    "Offer",
    "OverviewStore",
    "Queue",
    "SearchStatus",
    "Ticket",
]
