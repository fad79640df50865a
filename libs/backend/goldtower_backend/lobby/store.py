"""Reads and commits the lobby's records, renews leases, and takes what is due."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Final

from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lineup import Lineup
from goldtower_backend.lobby.keys import Keys
from goldtower_backend.lobby.records import (
    COMEBACK_MS,
    LEASE_MS,
    PLAYER_CODEC,
    TICKET_CODEC,
    PlayerRecord,
    Queue,
    Ticket,
)
from goldtower_backend.lobby.searches import offer_table
from goldtower_backend.lobby.state import LobbyState
from goldtower_backend.lobby.transaction import LEASE_PREFIX, Record, Transaction
from goldtower_backend.redis.store import Script, Store, decode_text, translate_redis_errors

REQUEST_MS: Final = 24 * 3600 * 1000


class LobbyStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._keys = Keys(store)
        self._read = Script(store, __package__, "read")
        self._commit = Script(store, __package__, "commit")
        self._commit_when_full = Script(store, __package__, "commit", flags="allow-oom")
        self._renew_lease = Script(store, __package__, "renew_lease")
        self._take_due = Script(store, __package__, "take_due")
        self._read_queue = Script(store, __package__, "read_queue")

    async def begin(
        self, player_ids: Iterable[str] = (), code: str = "", offer_id: str = ""
    ) -> Transaction:
        """Read records at one instant, with the room's members, their offers and its players."""
        keys, players, offers = self._keys, {*player_ids}, {offer_id} - {""}
        while True:
            room_key = keys.get_room_key(code)
            now, replies = await self._read(
                [*map(keys.get_player_key, players), *map(keys.get_offer_key, offers), room_key]
            )
            transaction, records = Transaction(keys, now), map(Record.parse, replies)
            for id_, record in zip(players, islice(records, len(players)), strict=True):
                transaction.add_player(id_, record)
            for id_, record in zip(offers, islice(records, len(offers)), strict=True):
                transaction.add_offer(id_, record)
            transaction.room, state = next(records), transaction.state
            transaction.guard(room_key, transaction.room.version)
            linked_offers = {each.offer_id for each in state.players.values()} - {""}
            linked_players = {id_ for each in state.offers.values() for id_ in each.player_ids}
            linked_players.update(transaction.room.leases)
            if linked_players <= players and linked_offers <= offers:
                state.settle()
                return transaction
            players, offers = players | linked_players, offers | linked_offers

    async def commit(self, transaction: Transaction, frees_memory: bool = False) -> bool:
        """Return False on a conflict. With `frees_memory`, it works while Redis is full."""
        if encoded := transaction.encode(self._store.broadcast_channel):
            script = self._commit_when_full if frees_memory else self._commit
            return bool(await script(encoded[0], [encoded[1]]))
        return True

    async def update[T](
        self,
        player_ids: Iterable[str],
        transition: Callable[[LobbyState], T],
        frees_memory: bool = False,
    ) -> T:
        """Apply `transition` to the players' records, and retry on a conflict."""
        player_ids = list(player_ids)
        while True:
            transaction = await self.begin(player_ids)
            result = transition(transaction.state)
            if await self.commit(transaction, frees_memory):
                return result

    async def claim_table(self, tickets: Sequence[Ticket], lineup: Lineup) -> bool:
        """Seat `tickets`, or offer them the table. Return False if one no longer waits."""
        player_ids = (each.player.id for each in tickets)
        return await self.update(player_ids, lambda state: offer_table(state, tickets, lineup))

    async def read_player(self, player_id: str) -> PlayerRecord:
        key = self._keys.get_player_key(player_id)
        stored = await self._store.execute("HGET", key, "contents")
        return PLAYER_CODEC.decode(stored) if stored else PlayerRecord()

    async def renew_ticket(self, ticket: Ticket, lease_ms: int = LEASE_MS) -> int:
        """Renew the lease of a stored `ticket`, or end it with 0. Return the queue's length."""
        keys = self._keys.get_player_key(ticket.player.id), self._keys.get_queue_key(ticket.queue)
        field, member = LEASE_PREFIX + ticket.call_id, TICKET_CODEC.encode(ticket)
        return int(await self._renew_lease(keys, [field, lease_ms, member, lease_ms + COMEBACK_MS]))

    async def renew_presence(self, code: str, player_id: str, lease_ms: int) -> None:
        key = self._keys.get_room_key(code)
        await self._renew_lease([key], [LEASE_PREFIX + player_id, lease_ms])

    async def list_waiting(self, queue: Queue) -> tuple[list[Ticket], int]:
        """Return the live tickets that have no offer, and Redis's time."""
        keys = self._keys.get_queue_key(queue), self._keys.asked
        now, members, asked = await self._read_queue(keys)
        tickets, asked_ids = [], {*map(decode_text, asked)}
        for member in members:
            with suppress(CorruptDataError, UnsupportedFormatError):
                tickets.append(TICKET_CODEC.decode(member))
        return [each for each in tickets if each.player.id not in asked_ids], now

    async def take_due_rooms(self) -> list[str]:
        return [*map(decode_text, await self._take_due([self._keys.due_rooms]))]

    async def take_due_offers(self) -> list[str]:
        return [*map(decode_text, await self._take_due([self._keys.due_offers]))]

    async def mark_room_due(self, code: str) -> None:
        await self._store.execute("ZADD", self._keys.due_rooms, 0, code)

    async def mark_rooms_due(self, player_id: str) -> None:
        for code in (await self.read_player(player_id)).room_codes:
            await self.mark_room_due(code)

    async def forget_room(self, code: str) -> None:
        """Drop the index entries of a room that has no record."""
        keys = self._keys
        await self._store.execute("HDEL", keys.listings, code)
        for key in (keys.listed_rooms, keys.listed_day_rooms, keys.due_rooms):
            await self._store.execute("ZREM", key, code)

    async def is_room_known(self, code: str) -> bool:
        """Return whether the room exists, or closed less than `TOMBSTONE_MS` ago."""
        return bool(await self._store.execute("EXISTS", self._keys.get_room_key(code)))

    async def scan_room_codes(self) -> AsyncIterator[str]:
        """Yield the code of every room that is not a tombstone."""
        with translate_redis_errors():
            async for code, _ in self._store.redis.zscan_iter(self._keys.due_rooms, count=5000):
                yield decode_text(code)

    async def assign_id(self, kind: str, player_id: str, request_id: str, new_id: str) -> str:
        """Return the id of the room or tournament that a request creates: `new_id` at first."""
        key = self._keys.get_request_key(kind, player_id, request_id)
        earlier = await self._store.execute("SET", key, new_id, "NX", "GET", "PX", REQUEST_MS)
        return decode_text(earlier) or new_id

    async def forget_request(self, kind: str, player_id: str, request_id: str) -> None:
        await self._store.execute("DEL", self._keys.get_request_key(kind, player_id, request_id))
