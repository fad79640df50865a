"""The figures and lists behind a home page."""

from typing import Final, NamedTuple

import msgpack

from goldtower_backend.lineup import generate_id
from goldtower_backend.lobby.keys import Keys
from goldtower_backend.lobby.records import PEOPLES_QUEUES, Queue
from goldtower_backend.redis.store import Script, Store

MAX_LISTED_ROOMS: Final = 50  # With a live clock, and as many again over days.
REPORT_MS: Final = 10_000
LISTING_FORMAT: Final = 1


class Listing(NamedTuple):
    """A room as the lobby shows it. It is stored with the room, so no reader loads that."""

    over_days: bool
    code: str
    hidden_from: str  # The ids of those whom its host has blocked or removed, joined by spaces.
    message: bytes  # A serialized `Room`.

    def encode(self) -> bytes:
        return bytes(msgpack.packb((LISTING_FORMAT, *self)))


class Snapshot(NamedTuple):
    listings: list[Listing]
    online: int
    queue_lengths: dict[Queue, int]


class OverviewStore:
    """Reads the lobby's counts, and reports one replica's share of them."""

    def __init__(self, store: Store) -> None:
        self._keys = Keys(store)
        self._replica = generate_id()
        self._read = Script(store, __package__, "overview")
        self._report = Script(store, __package__, "report_online")

    async def read(self) -> Snapshot:
        keys = self._keys
        lists = keys.listings, keys.listed_rooms, keys.listed_day_rooms, keys.online
        queues = map(keys.get_queue_key, PEOPLES_QUEUES)
        stored, online, lengths = await self._read([*lists, *queues], [MAX_LISTED_ROOMS])
        values = map(msgpack.unpackb, filter(None, stored))
        listings = sorted(Listing(*each[1:]) for each in values if each[0] == LISTING_FORMAT)
        return Snapshot(listings, online, dict(zip(PEOPLES_QUEUES, lengths, strict=True)))

    async def report_online(self, count: int) -> None:
        """Say how many this replica serves. That holds for `REPORT_MS`."""
        await self._report([self._keys.online], [self._replica, count, REPORT_MS])
