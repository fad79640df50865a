"""Writes what a released version stores, and what it answers, for `test_release_0_1_0.py`.

Usage, in a checkout of that version: PYTHONPATH=. .venv/bin/python path/to/write.py FOLDER
"""

import asyncio
import json
import sqlite3
import sys
import tempfile
from contextlib import AsyncExitStack, closing
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from goldtower_backend.lineup import Mode
from goldtower_sdk import Client
from tests.support.deployment import Deployment
from tests.support.players import PASSWORD, advance, seat_together
from tests.support.waiting import until

NAMES = "北", "South", "Host"


async def play(site, clients):
    """Leaves an archived match, a live one, a room, and a session that has been ended."""
    north, south, host = clients
    for client, name in zip(clients, NAMES, strict=True):
        await client.register(name, PASSWORD)
    await host.change_password(PASSWORD, PASSWORD)
    archived, seated = await seat_together(site, north, south, mode=Mode.RANKED)
    await advance(archived, seated, 4)
    await south.resign(archived)
    await until(lambda: not site.redis.exists(site.key(archived, "match", archived)))
    live, seated = await seat_together(site, north, south, mode=Mode.RANKED)
    await advance(live, seated, 11, choose=lambda legal: legal[-1])
    asked = await seated[(await north.view(live)).decision.seat].view(live)
    await seated[asked.game.seat].play(asked, last := asked.game.legal_moves[-1].text)
    history = north.watch(live, from_start=True)
    return {
        "summary": MessageToDict(await north.summary(archived)),
        "record": json.loads(await north.record(archived)),
        "profile": MessageToDict(await north.profile()),
        "updates": [MessageToDict(await anext(history)) for _ in range(asked.seq + 1)],
        "last_move": [asked.game.seat, asked.decision.id, last],
        "room": MessageToDict(await host.create_room(3, turn_seconds=45)),
    }


def commands_for(redis, key):
    """The commands that make the key again, on any server."""
    match redis.type(key):
        case b"string":
            yield ["SET", key, redis.get(key)]
        case b"hash":
            yield ["HSET", key, *flat(redis.hgetall(key).items())]
        case b"zset":
            scored = redis.zrange(key, 0, -1, withscores=True)
            yield ["ZADD", key, *flat((int(score), member) for member, score in scored)]
        case b"stream":
            yield from (["XADD", key, n, *flat(entry.items())] for n, entry in redis.xrange(key))
    if (left := redis.pttl(key)) > 0:
        yield ["PEXPIRE", key, left]


def flat(pairs):
    return [part for pair in pairs for part in pair]


def lines_of_json(values):
    text = (json.dumps(each, default=lambda raw: raw.decode("latin-1")) for each in values)
    return "".join(f"{line}\n" for line in text)


async def write(site, target):
    site.namespace = "released"
    async with AsyncExitStack() as undo:
        await site.start_redis()
        undo.push_async_callback(site.close)
        game = await site.game(keep_finished_seconds=0.05, room_lease_seconds=3600)
        clients = [await undo.enter_async_context(Client(game.address)) for _ in NAMES]
        answers = await play(site, clients)
        await game.child.stop()
        commands = flat(commands_for(site.redis, key) for key in sorted(site.redis.keys()))
    (target / "answers.json").write_text(lines_of_json([answers]))
    (target / "redis.jsonl").write_text(lines_of_json(commands))
    with closing(sqlite3.connect(site.folder / "goldtower.db")) as database:
        (target / "sqlite.sql").write_text("\n".join(database.iterdump()) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(write(Deployment(Path(folder)), Path(sys.argv[1])))
