"""Creates idle multi-day matches: plays a few halfway, then clones their Redis keys."""

import secrets
from dataclasses import dataclass
from random import Random
from typing import Any, Final

from goldtower_backend.lineup import generate_id
from goldtower_backend.lobby.keys import Keys as LobbyKeys
from goldtower_backend.matches.keys import ShardKeys, compute_shard
from goldtower_backend.notices.keys import Keys as NoticeKeys
from goldtower_backend.redis.store import Store
from goldtower_game.accounts.codes import generate_code
from goldtower_sdk import Client

HALFWAY_MOVE_COUNT: Final = 80  # A random duel has about 165 moves.

# Copies entry by entry, as real play does: DUMP and RESTORE would pack the stream more tightly.
_COPY_LOG: Final = """
for _, entry in ipairs(redis.call('XRANGE', KEYS[1], '-', '+')) do
  redis.call('XADD', KEYS[2], entry[1], unpack(entry[2]))
end
"""


@dataclass(frozen=True)
class MatchIdentifiers:
    """The identifiers that distinguish a duel from its copies."""

    match_id: str
    room: str
    player_ids: tuple[str, ...]

    @staticmethod
    def generate() -> MatchIdentifiers:
        return MatchIdentifiers(generate_id(), generate_code(6), (generate_id(), generate_id()))

    def list_keys(self, store: Store) -> list[str]:
        """Return the duel's hash keys. Its step log contains no ids, so it is excluded."""
        lobby, notices = LobbyKeys(store), NoticeKeys(store)
        keys = [
            self.get_shard_keys(store).get_match_key(self.match_id),
            lobby.get_room_key(self.room),
        ]
        return keys + [
            key(id_)
            for id_ in self.player_ids
            for key in (lobby.get_player_key, notices.get_inbox_key)
        ]

    def get_shard_keys(self, store: Store) -> ShardKeys:
        return ShardKeys(store, compute_shard(self.match_id))

    def replace_ids(self, stored: bytes, copy: MatchIdentifiers) -> bytes:
        own, others = ((each.match_id, each.room, *each.player_ids) for each in (self, copy))
        for old, new in zip(own, others, strict=True):
            stored = stored.replace(old.encode(), new.encode())
        return stored


async def play_halfway(address: str, rng: Random) -> MatchIdentifiers | None:
    """Play `HALFWAY_MOVE_COUNT` moves of a new duel. Return None if it ends first."""
    async with Client(address) as host, Client(address) as friend:
        for client in (host, friend):
            await client.register(f"Player {secrets.token_hex(6)}", secrets.token_hex(8))
        room = await host.create_room(2, turn_days=14, reserve_days=7)
        match_id = (await friend.join_room(room.code)).match_id
        seated = {(await each.view(match_id)).game.seat: each for each in (host, friend)}
        view = await host.view(match_id)
        while view.seq <= HALFWAY_MOVE_COUNT and not view.game.HasField("result"):
            client = seated[view.decision.seat]
            view = await client.view(match_id)
            seq = await client.play(view, rng.choice(view.game.legal_moves))
            await client.mark_seen(match_id, seq)
            view = await host.view(match_id)
        if view.game.HasField("result"):
            return None
        inbox = seated[view.decision.seat].inbox()
        await anext(inbox)  # Wait until the turn notice is stored.
        await inbox.aclose()
        return MatchIdentifiers(match_id, room.code, tuple(seat.player.id for seat in view.seats))


def clone_match(
    redis: Any, store: Store, original: MatchIdentifiers, count: int
) -> list[MatchIdentifiers]:
    """Clone `original` `count` times. Each copy has two new players: the worst case for memory."""
    shard, copies = (
        original.get_shard_keys(store),
        [MatchIdentifiers.generate() for _ in range(count)],
    )
    due, log = redis.zscore(shard.due, original.match_id), shard.get_steps_key(original.match_id)
    stored = [(redis.hgetall(key), redis.pttl(key)) for key in original.list_keys(store)]
    room_due = redis.zscore(LobbyKeys(store).due_rooms, original.room)
    copy_log, pipeline = redis.register_script(_COPY_LOG), redis.pipeline(transaction=False)
    for number, copy in enumerate(copies, start=1):
        for key, (contents, ttl_ms) in zip(copy.list_keys(store), stored, strict=True):
            pairs = [original.replace_ids(part, copy) for pair in contents.items() for part in pair]
            pipeline.hset(key, items=pairs)
            if ttl_ms > 0:
                pipeline.pexpire(key, ttl_ms)
        copy_log([log, copy.get_shard_keys(store).get_steps_key(copy.match_id)], client=pipeline)
        pipeline.zadd(copy.get_shard_keys(store).due, {copy.match_id: due})
        pipeline.zadd(LobbyKeys(store).due_rooms, {copy.room: room_due})
        pipeline.sadd(LobbyKeys(store).day_matches, copy.match_id)
        if number % 100 == 0 or number == count:
            pipeline.execute()
    return copies
