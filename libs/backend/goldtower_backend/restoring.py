"""Copies an installation's keys from a backup into an empty Redis."""

import asyncio
from collections.abc import AsyncIterator
from itertools import batched
from typing import Any, Final

from redis import ResponseError

from goldtower_backend.installation import InstallationStore
from goldtower_backend.lobby.keys import Keys as LobbyKeys
from goldtower_backend.matches.keys import SHARD_COUNT, ShardKeys, compute_shard
from goldtower_backend.redis.pipeline import Command
from goldtower_backend.redis.store import Store, decode_text, translate_redis_errors

BATCH_SIZE: Final = 200
# For each type, the command that reads a whole key and the one that writes what it returns.
_COMMANDS_BY_TYPE: Final = {
    "string": (("GET",), "SET"),
    "hash": (("HGETALL",), "HSET"),
    "set": (("SMEMBERS",), "SADD"),
    "list": (("LRANGE", "0", "-1"), "RPUSH"),
    "zset": (("ZRANGE", "0", "-1", "WITHSCORES"), "ZADD"),
    "stream": (("XRANGE", "-", "+"), "XADD"),
}


async def has_data(store: Store) -> bool:
    """Return whether `store` has any key other than those that a replica writes at start-up."""
    initial_keys = {ShardKeys(store, shard).clock for shard in range(SHARD_COUNT)}
    initial_keys.add(LobbyKeys(store).format)
    async for keys in _scan_key_batches(store):
        if {*keys} - initial_keys:
            return True
    return False


async def delete_keys(store: Store) -> None:
    async for keys in _scan_key_batches(store):
        await asyncio.gather(*(store.execute("UNLINK", key) for key in keys))


async def copy_keys(source: Store, target: Store) -> None:
    """Copy each key with its expiry. With the clocks copied, the gap counts as an outage."""
    async for keys in _scan_key_batches(source):
        await asyncio.gather(*(_copy_key(source, target, key) for key in keys))


async def dump_match(store: Store, match_id: str) -> list[bytes] | None:
    """Return the DUMP of each of a finished match's keys, or None if they have expired."""
    shard = ShardKeys(store, compute_shard(match_id))
    dumps = [
        await store.execute("DUMP", key)
        for key in (shard.get_match_key(match_id), shard.get_steps_key(match_id))
    ]
    return dumps if all(dumps) else None


async def restore_finished_match(
    source: Store, target: Store, match_id: str, dumps: list[bytes]
) -> None:
    """Restore a finished match, with every consumer of its end event pending.

    It passes through `source`, the backup's temporary Redis, which can read `dumps`.
    """
    shard = ShardKeys(target, compute_shard(match_id))
    for key, dump in zip(
        (shard.get_match_key(match_id), shard.get_steps_key(match_id)), dumps, strict=True
    ):
        await source.execute_pipelined(key, ("RESTORE", key, 0, dump, "REPLACE"))
        await _copy_key(source, target, key)
    await target.execute("HDEL", shard.get_match_key(match_id), "pending")
    for key in (shard.due, shard.ended):
        await target.execute("ZADD", key, 0, match_id)


async def _copy_key(source: Store, target: Store, key: str) -> None:
    dump, expiry = await asyncio.gather(
        source.execute("DUMP", key), source.execute("PEXPIRETIME", key)
    )
    if not dump:
        return
    try:
        await target.execute_pipelined(
            key, ("RESTORE", key, max(0, expiry), dump, "REPLACE", "ABSTTL")
        )
    except ResponseError:  # The target is older than the source, or forbids RESTORE.
        await target.execute("UNLINK", key)
        for command in await _build_write_commands(source, key):
            await target.execute_pipelined(key, command)
        if expiry > 0:
            await target.execute("PEXPIREAT", key, expiry)


async def _build_write_commands(source: Store, key: str) -> list[Command]:
    """Return ordinary commands that recreate the key on any version of Redis or Valkey."""
    kind = decode_text(await source.execute("TYPE", key))
    if kind == "none":  # It has just expired.
        return []
    (read, *arguments), write = _COMMANDS_BY_TYPE[kind]
    value = await source.execute(read, key, *arguments)
    if kind == "string":
        return [] if value is None else [(write, key, value)]
    if kind == "stream":
        return [(write, key, entry_id, *fields) for entry_id, fields in value]
    items = value[::-1] if kind == "zset" else value  # ZADD takes the score before the member.
    return [(write, key, *batch) for batch in batched(items, 2 * BATCH_SIZE, strict=False)]


async def _scan_key_batches(store: Store) -> AsyncIterator[list[str]]:
    """Yield every key but the installation record, which a restore writes first and last."""
    keys: list[Any] = []
    record_key = InstallationStore(store).key
    with translate_redis_errors():
        async for key in store.redis.scan_iter(store.all_keys, count=1000):
            if decode_text(key) != record_key:
                keys.append(decode_text(key))
            if len(keys) == BATCH_SIZE:
                yield keys
                keys = []
    yield keys
