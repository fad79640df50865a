"""The names of the lobby's keys."""

from goldtower_backend.lobby.records import Queue
from goldtower_backend.redis.store import Store


class Keys:
    def __init__(self, store: Store) -> None:
        self.prefix = prefix = store.build_key("lobby", "")
        self.format = f"{prefix}format"
        self.claims = f"{prefix}claims"
        self.day_matches = f"{prefix}day-matches"
        self.listed_rooms = f"{prefix}listed-rooms"
        self.listed_day_rooms = f"{prefix}listed-day-rooms"
        self.listings = f"{prefix}listings"
        self.asked = f"{prefix}asked"
        self.online = f"{prefix}online"
        self.public_matches = f"{prefix}public"
        self.due_rooms = f"{prefix}due-rooms"
        self.due_offers = f"{prefix}due-offers"
        self.due_tournaments = f"{prefix}due-tournaments"
        self.listed_tournaments = f"{prefix}listed-tournaments"

    def get_player_key(self, player_id: str) -> str:
        return f"{self.prefix}players:{player_id}"

    def get_offer_key(self, offer_id: str) -> str:
        return f"{self.prefix}offers:{offer_id}"

    def get_room_key(self, code: str) -> str:
        return f"{self.prefix}rooms:{code}"

    def get_queue_key(self, queue: Queue) -> str:
        return f"{self.prefix}queues:{queue.mode}:{queue.seats}"

    def get_displaced_key(self, match_id: str) -> str:
        return f"{self.prefix}displaced:{match_id}"

    def get_tournament_key(self, tournament_id: str) -> str:
        return f"{self.prefix}tournament:{tournament_id}"

    def get_request_key(self, kind: str, player_id: str, request_id: str) -> str:
        return f"{self.prefix}{kind}-request:{player_id}:{request_id}"
