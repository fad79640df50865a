"""Converts the lobby's keys of releases 0.1.0 and 0.2.0 into player, offer and room records."""

import json
from collections import defaultdict
from contextlib import suppress
from functools import partial
from itertools import batched
from typing import Any, Final, NamedTuple

from goldtower_backend.event_loop import map_in_batches
from goldtower_backend.formats import (
    CorruptDataError,
    UnsupportedFormatError,
    decode_versioned_json,
)
from goldtower_backend.lineup import Mode, Player
from goldtower_backend.lobby import LobbyState, LobbyStore, Queue, SearchStatus, Ticket
from goldtower_backend.lobby.keys import Keys
from goldtower_backend.lobby.records import MatchKind, PlayerRecord, QueueOffer, Role
from goldtower_backend.redis.store import Store, decode_text, translate_redis_errors

BATCH_SIZE: Final = 200
_PLAYER_KINDS: Final = ("player", "request", "last", "strikes", "day-seats", "tournaments")
_OLD_KINDS: Final = (*_PLAYER_KINDS, "room", "offer", "queue", "open-rooms", "open-day-rooms")
_OPTIONS: Final = ("seats", "rules", "clock", "hints", "listed", "rated", "bots")
_READ_COMMANDS: Final = {
    "string": ("GET",),
    "hash": ("HGETALL",),
    "set": ("SMEMBERS",),
    "list": ("LRANGE", 0, -1),
    "zset": ("ZRANGE", 0, -1, "WITHSCORES"),
}


class OldKey(NamedTuple):
    value: Any  # A string, a list, or a dict for a hash or a sorted set.
    ttl_ms: int


type OldKeys = dict[str, OldKey]  # By name, without the lobby's prefix.


async def migrate_lobby(store: Store) -> None:
    """Write every new record, then the marker, and only then delete the old keys.

    A record that exists is skipped, and the marker guards each write. So replicas may run this
    at once, and again after a crash.
    """
    keys, lobby = Keys(store), LobbyStore(store)
    if await store.execute("HGET", keys.format, "version") == b"done":
        return
    with translate_redis_errors():
        found = {each.decode() async for each in store.redis.scan_iter(f"{keys.prefix}*", 5000)}
    names = [each.removeprefix(keys.prefix) for each in found]
    names = [each for each in names if each.split(":")[0] in _OLD_KINDS or each == "claims:2"]
    values = await map_in_batches(partial(_read_key, store, keys.prefix), names, BATCH_SIZE)
    old = {name: each for name, each in zip(names, values, strict=True) if each.value}

    await _write_players(store, old)
    codes = {name.split(":")[1] for name in old if name.startswith("room:")}
    await map_in_batches(partial(_write_room, lobby, keys, old), codes, BATCH_SIZE)
    transaction = await lobby.begin()
    transaction.guard(keys.format, "")
    for match_id, lineup in old.get("claims:2", OldKey({}, 0)).value.items():
        transaction.add_command("HSET", keys.claims, match_id, lineup)
    transaction.add_command("HSET", keys.format, "version", "written")
    await lobby.commit(transaction, frees_memory=True)

    await map_in_batches(
        lambda name: store.execute("UNLINK", keys.prefix + name), names, BATCH_SIZE
    )
    transaction = await lobby.begin()
    transaction.add_command("HSET", keys.format, "version", "done")
    await lobby.commit(transaction, frees_memory=True)


async def _read_key(store: Store, prefix: str, name: str) -> OldKey:
    kind = decode_text(await store.execute("TYPE", key := prefix + name))
    command, *arguments = _READ_COMMANDS.get(kind, ("GET",))
    reply = await store.execute(str(command), key, *arguments)
    value: Any = [*map(decode_text, reply)] if isinstance(reply, list) else decode_text(reply)
    if kind in ("hash", "zset"):
        value = dict(batched(value, 2, strict=True))
    return OldKey(value, await store.execute("PTTL", key))


async def _write_players(store: Store, old: OldKeys) -> None:
    keys, lobby = Keys(store), LobbyStore(store)
    names_by_player, offers = defaultdict(list), []
    for name, (value, _) in old.items():
        kind, *parts = name.split(":")
        if kind in _PLAYER_KINDS:
            names_by_player[parts[kind == "tournaments"]].append(name)
        elif kind == "offer":
            offers.append(_convert_offer(json.loads(value)))
    offered = {id_ for each in offers for id_ in each.player_ids}
    others = batched({*names_by_player} - offered, BATCH_SIZE, strict=False)
    for player_ids in (offered, *others):
        while not await store.execute("EXISTS", keys.format):
            transaction = await lobby.begin(player_ids)
            state = transaction.state
            new_ids = {id_ for id_ in player_ids if state.players[id_] == PlayerRecord()}
            for player_id in new_ids:
                for name in names_by_player[player_id]:
                    _convert_player_key(state, player_id, name, old)
            state.offers |= {e.id: e for e in offers if new_ids.issuperset(e.player_ids)}
            transaction.guard(keys.format, "")
            if await lobby.commit(transaction, frees_memory=True):
                break


def _convert_player_key(state: LobbyState, player_id: str, name: str, old: OldKeys) -> None:
    record, (value, ttl_ms) = state.players[player_id], old[name]
    match name.split(":", 2):
        case ["player", _]:
            if "match" in value:
                record.matches[value["match"]] = (
                    MatchKind.BOTS if "bots" in value else MatchKind.PEOPLE
                )
            record.room = value.get("room", record.room)
        case ["player", _, "matches"]:
            record.matches |= dict.fromkeys(value, MatchKind.PEOPLE)
        case ["player", _, "room"] if not record.room:
            record.room, record.room_asks_first = value, True
        case ["player", _, "offer"]:
            record.offer_id = value
        case ["player", _, "ended"]:
            for entry in value:
                status = next(each for each in SearchStatus if entry.startswith(each))
                state.record_outcome(player_id, entry.partition(f":{player_id}:")[2], status)
        case ["request", _, request_id]:
            state.record_outcome(player_id, request_id, SearchStatus.FOUND, value)
        case ["last", _]:
            record.last_match, record.last_match_expires = value, state.now + ttl_ms
        case ["strikes", _]:
            record.strike_count, record.held_until = int(value["count"]), int(float(value["until"]))
            record.strikes_expire = state.now + ttl_ms
        case ["day-seats", _]:
            for kind, id_ in map(str.split, value):
                if kind == "match":
                    record.matches[id_] = MatchKind.DAYS
                elif f"room:{id_}" in old:
                    record.day_rooms.append(id_)
        case ["tournaments", role, _]:
            record.tournaments += [(id_, Role(role)) for id_ in value]
    if isinstance(value, dict) and "ticket" in value:
        since, last_match, details = value["ticket"].split(" ", 2)
        fields, queue = json.loads(details), _parse_queue_key(value["queue"])
        record.tickets.append(
            Ticket(
                Player.from_values(fields["player"]),
                int(since),
                fields["bots_after"],
                fields["rating"],
                last_match,
                fields.get("asks_first", False),
                queue,
                value["request"].partition(f":{player_id}:")[2],
                value["call"],
            )
        )
        leases = old.get(f"queue:{queue.mode}:{queue.seats}", OldKey({}, 0)).value
        state.leases[value["call"]] = int(leases.get(value["ticket"], 0))


def _convert_offer(table: dict[str, Any]) -> QueueOffer:
    return QueueOffer(
        table["match_id"],
        int(table["ends"]),
        [each["id"] for each in table["players"]],
        [each["id"] for each in table["players"] if each["must_answer"]],
        _parse_queue_key(table["queue"]),
        table["lineup"],
    )


def _parse_queue_key(key: str) -> Queue:
    *_, mode, seats = key.split(":")
    return Queue(Mode(mode), int(seats))


async def _write_room(lobby: LobbyStore, keys: Keys, old: OldKeys, code: str) -> None:
    transaction = await lobby.begin(code=code)
    if transaction.room.version:
        return
    now, (fields, ttl_ms) = transaction.state.now, old.get(f"room:{code}", OldKey({}, 0))
    contents, leases = b"", {}  # A tombstone, if the room has expired.
    with (
        suppress(CorruptDataError, UnsupportedFormatError),
        decode_versioned_json(fields.get("contents", ""), 2) as stored,
    ):
        room = stored.get("room", stored)
        for member in room["members"]:
            present_at, lease_ms = old.get(f"player:{member['id']}:present", OldKey("", 0))
            leases[member["id"]] = now + lease_ms if present_at == code else now
        contents = json.dumps(_convert_room(room, now + ttl_ms, old)).encode()
        transaction.schedule_room(code, now)  # The sweep stores its listing.
    transaction.write_room(code, contents, leases)
    transaction.guard(keys.format, "")
    await lobby.commit(transaction, frees_memory=True)


def _convert_room(room: dict[str, Any], expires: int, old: OldKeys) -> dict[str, Any]:
    """Return format 3 of a room in format 1 or 2."""
    participants: dict[str, dict[str, Any]] = {}

    def convert_player(stored: dict[str, Any]) -> dict[str, Any]:
        return {**stored, "is_bot": "bot" in stored}

    def add_participant(player: dict[str, Any], status: str, **fields: object) -> None:
        participants.pop(player["id"], None)
        participants[player["id"]] = {"player": convert_player(player), "status": status, **fields}

    for status in ("uninvited", "removed"):
        for player_id in room.get(status, ()):
            add_participant({"id": player_id, "name": ""}, status)
    for player in room["last_players"]:
        add_participant(player, "seated" if room["match_id"] else "awaited", expires=expires)
    for player in room.get("declined", ()):
        add_participant(player, "declined")
    for player, inviter, ends in room.get("invitations", ()):
        add_participant(player, "invited", inviter=convert_player(inviter), expires=ends)
    for player in room["members"]:
        add_participant(
            player,
            "seated",
            asks_first=f"player:{player['id']}:room" in old,
            wants_rematch=player["id"] in room["ready"],
            rating=room.get("ratings", {}).get(player["id"]),
        )
    kept = *_OPTIONS, "code", "founder", "has_invited", "revision"
    offer = dict(
        zip(("id", "ends", "player_ids", "unanswered"), room.get("offer") or (), strict=False)
    )
    return {name: room[name] for name in kept if name in room} | {
        "format": 3,
        "state": "in_match" if room["match_id"] else "open",
        "participants": participants,
        "offer": offer or None,
        "latest_match_id": room["match_id"] or room.get("last_match_id", ""),
        "table": [each["id"] for each in room["last_players"]],
        "expires": expires if "turn_days" in room["clock"] and not room["match_id"] else 0,
    }
