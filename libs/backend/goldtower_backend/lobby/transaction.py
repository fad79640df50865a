"""An optimistic transaction: records as they were read, and the commands that store changes."""

from collections.abc import Mapping
from typing import Final, NamedTuple

import msgpack

from goldtower_backend.lineup import generate_id
from goldtower_backend.lobby.keys import Keys
from goldtower_backend.lobby.overview import Listing
from goldtower_backend.lobby.records import (
    COMEBACK_MS,
    OFFER_CODEC,
    PLAYER_CODEC,
    TICKET_CODEC,
    PlayerRecord,
    Ticket,
)
from goldtower_backend.lobby.state import LobbyState

LEASE_PREFIX: Final = "lease:"
DISPLACED_MS: Final = 24 * 3600 * 1000
TOMBSTONE_MS: Final = 30 * 24 * 3600 * 1000
_EMPTY_PLAYER: Final = PLAYER_CODEC.encode(PlayerRecord())


class Record(NamedTuple):
    """A versioned hash. A lease is renewed without a new version, so it causes no conflict."""

    version: str = ""  # Empty if there is no such record.
    contents: bytes = b""  # Empty in a closed room's tombstone.
    leases: Mapping[str, int] = {}  # Each lease's end, by its holder.

    @staticmethod
    def parse(values: list[bytes]) -> Record:
        fields = {
            name.decode(): value for name, value in zip(values[::2], values[1::2], strict=True)
        }
        version, contents = fields.pop("version", b"").decode(), fields.pop("contents", b"")
        leases = {name.removeprefix(LEASE_PREFIX): int(end) for name, end in fields.items()}
        return Record(version, contents, leases)


class Transaction:
    """Change `state`, then pass this to `LobbyStore.commit`, which stores the difference."""

    def __init__(self, keys: Keys, now: int) -> None:
        self.state = LobbyState(now)
        self.room = Record()
        self.version = generate_id()
        self._keys = keys
        self._players: dict[str, tuple[Record, list[Ticket], str]] = {}
        self._offers: dict[str, Record] = {}
        self._guards: dict[str, str] = {}
        self._commands: list[tuple[str, str, *tuple[str | bytes | int, ...]]] = []
        self._topics: list[str] = []

    def add_player(self, player_id: str, stored: Record) -> None:
        record = PLAYER_CODEC.decode(stored.contents) if stored.contents else PlayerRecord()
        self.state.players[player_id] = record
        self.state.leases |= stored.leases
        self._players[player_id] = stored, [*record.tickets], record.offer_id
        self.guard(self._keys.get_player_key(player_id), stored.version)

    def add_offer(self, offer_id: str, stored: Record) -> None:
        if stored.contents:
            self.state.offers[offer_id] = OFFER_CODEC.decode(stored.contents)
        self._offers[offer_id] = stored
        self.guard(self._keys.get_offer_key(offer_id), stored.version)

    def guard(self, key: str, version: str) -> None:
        self._guards[key] = version

    def add_command(self, name: str, key: str, *arguments: str | bytes | int) -> None:
        self._commands.append((name, key, *arguments))

    def publish(self, topic: str) -> None:
        self._topics.append(topic)

    def write_room(
        self, code: str, contents: bytes, leases: Mapping[str, int], listing: Listing | None = None
    ) -> None:
        """Store a room, or with no `contents` its tombstone."""
        key, keys = self._keys.get_room_key(code), self._keys
        self._write_record(key, self.room, contents, leases, 0 if contents else TOMBSTONE_MS)
        if listing:
            self.add_command("HSET", keys.listings, code, listing.encode())
        else:
            self.add_command("HDEL", keys.listings, code)
        for is_days, list_key in ((False, keys.listed_rooms), (True, keys.listed_day_rooms)):
            if listing and listing.over_days == is_days:
                self.add_command("ZADD", list_key, "NX", self.state.now, code)
            else:
                self.add_command("ZREM", list_key, code)
        self.state.vacated_rooms.discard(code)
        self.publish(code)

    def schedule_room(self, code: str, due: int | None) -> None:
        if due is None:
            self.add_command("ZREM", self._keys.due_rooms, code)
        else:
            self.add_command("ZADD", self._keys.due_rooms, due, code)

    def encode(self, channel: str) -> tuple[list[str], bytes] | None:
        """Return the keys and the argument of commit.lua, or None if nothing has changed."""
        self.state.settle()
        self._write_players()
        self._write_offers()
        self._write_events()
        if not self._commands:
            return None
        keys = [*dict.fromkeys([*self._guards, *(command[1] for command in self._commands)])]
        indexes = {key: index for index, key in enumerate(keys, start=1)}
        commands = [(name, indexes[key], *arguments) for name, key, *arguments in self._commands]
        packed = self.version, [*self._guards.values()], commands, channel, self._topics
        return keys, msgpack.packb(packed, use_bin_type=False)

    def _write_players(self) -> None:
        keys, state = self._keys, self.state
        for player_id, (stored, old_tickets, old_offer_id) in self._players.items():
            record = state.players[player_id]
            if (contents := PLAYER_CODEC.encode(record)) == (stored.contents or _EMPTY_PLAYER):
                continue
            leases = {each.call_id: state.leases[each.call_id] for each in record.tickets}
            ttl_ms = _compute_ttl_ms(record, leases, state.now)
            self._write_record(keys.get_player_key(player_id), stored, contents, leases, ttl_ms)
            for ticket in {*old_tickets} ^ {*record.tickets}:
                queue_key, member = keys.get_queue_key(ticket.queue), TICKET_CODEC.encode(ticket)
                if ticket in old_tickets:
                    self.add_command("ZREM", queue_key, member)
                else:
                    self.add_command("ZADD", queue_key, leases[ticket.call_id], member)
            if record.offer_id:
                self.add_command("ZADD", keys.asked, state.offers[record.offer_id].ends, player_id)
            elif old_offer_id:
                self.add_command("ZREM", keys.asked, player_id)
            if old_tickets:  # Only a search listens for changes to its player.
                self.publish(player_id)

    def _write_offers(self) -> None:
        for offer_id in {*self._offers, *self.state.offers}:
            key, stored = self._keys.get_offer_key(offer_id), self._offers.get(offer_id, Record())
            if (offer := self.state.offers.get(offer_id)) is None:
                self.add_command("DEL", key)
                self.add_command("ZREM", self._keys.due_offers, offer_id)
            elif (contents := OFFER_CODEC.encode(offer)) != stored.contents:
                self._write_record(key, stored, contents, {}, 0)
                self.add_command("ZADD", self._keys.due_offers, offer.ends, offer_id)

    def _write_events(self) -> None:
        for lineup, displaced_ids in self.state.claims:
            self.add_command("HSET", self._keys.claims, lineup.match_id, lineup.to_json())
            if lineup.over_days:
                self.add_command("SADD", self._keys.day_matches, lineup.match_id)
            if displaced_ids:
                key = self._keys.get_displaced_key(lineup.match_id)
                self.add_command("SADD", key, *displaced_ids)
                self.add_command("PEXPIRE", key, DISPLACED_MS)
        for code in self.state.vacated_rooms:
            self.schedule_room(code, self.state.now)
            self.publish(code)

    def _write_record(
        self, key: str, stored: Record, contents: bytes, leases: Mapping[str, int], ttl_ms: int
    ) -> None:
        """Store `contents` and the changed `leases`. A `ttl_ms` of 0 means no expiry."""
        self.add_command("HSET", key, "version", self.version, "contents", contents)
        for holder in {*stored.leases, *leases}:
            if holder not in leases:
                self.add_command("HDEL", key, LEASE_PREFIX + holder)
            elif leases[holder] != stored.leases.get(holder):
                self.add_command("HSET", key, LEASE_PREFIX + holder, leases[holder])
        self.add_command(*(("PEXPIRE", key, ttl_ms) if ttl_ms else ("PERSIST", key)))


def _compute_ttl_ms(record: PlayerRecord, leases: Mapping[str, int], now: int) -> int:
    """Return the time until all of `record` has expired, or 0 while it holds a seat."""
    if record.matches or record.room or record.day_rooms or record.tournaments:
        return 0
    ends = [end + COMEBACK_MS for end in leases.values()]
    ends += [each.expires for each in record.outcomes.values()]
    return max(now + 1, record.last_match_expires, record.strikes_expire, *ends) - now
