"""Usage: python -m benchmarks.server.idle [PARKED_MATCHES]

Two deployments run the same load in alternating rounds. One also stores the parked (idle) matches.
"""

import asyncio
import gc
import json
import secrets
import sys
from contextlib import aclosing
from random import Random
from typing import Final

from benchmarks.server.match_cloning import (
    HALFWAY_MOVE_COUNT,
    MatchIdentifiers,
    clone_match,
    play_halfway,
)
from benchmarks.server.match_pool import IN_FLIGHT, CpuCost, MatchPool, measure_interleaved
from benchmarks.server.site import BenchmarkDeployment, run_deployment
from goldtower.v1.accounts_pb2 import Session
from goldtower_backend.lineup import Player
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import ServiceSettings
from goldtower_game.accounts.tokens import Identity, Tokens
from goldtower_sdk import Client

ORIGINALS: Final = 10
REPEATS: Final = 3
SECRET: Final = secrets.token_hex(32)


async def play_original_matches(site: BenchmarkDeployment) -> list[MatchIdentifiers]:
    (address,), rng, played = site.games, Random(0), list[MatchIdentifiers]()
    while len(played) < ORIGINALS:
        if names := await play_halfway(address, rng):
            played.append(names)
    return played


async def check_copy_is_playable(site: BenchmarkDeployment, copy: MatchIdentifiers) -> None:
    """Exit unless the copied match's players can list it, are notified of it and can move."""
    (address,), turns = site.games, 0
    for player_id in copy.player_ids:
        identity = Identity(Player(player_id, "Copy", guest=False))
        token = Tokens([SECRET], access_seconds=600).issue_session(identity).access_token
        async with Client(address, session=Session(access_token=token)) as client:
            (mine,), view = await client.my_matches(), await client.view(copy.match_id)
            if mine.your_turn and not turns:
                async with aclosing(client.inbox()) as inbox:
                    turns += (await anext(inbox)).match_id == copy.match_id
                turns += await client.play(view, view.game.legal_moves[0]) > HALFWAY_MOVE_COUNT
    if turns != 2:
        sys.exit(f"the copy {copy.match_id} is not a whole match")


async def store_idle_matches(
    site: BenchmarkDeployment, originals: list[MatchIdentifiers], count: int
) -> tuple[list[MatchIdentifiers], float]:
    """Store `count` copies. Returns one copy per original, and the KiB per copy."""
    store = Store(ServiceSettings())  # Used only to build key names.
    before, each = site.stored_kib, count // len(originals)
    samples = [clone_match(site.redis, store, original, each)[0] for original in originals]
    while site.is_rewriting:  # noqa: ASYNC110  Its CPU would be charged to the moves.
        await asyncio.sleep(0.5)
    return samples, (site.stored_kib - before) / (each * len(originals))


async def run_benchmark(count: int) -> None:
    async with run_deployment(secret=SECRET) as bare, run_deployment(secret=SECRET) as full:
        _, originals = await play_original_matches(bare), await play_original_matches(full)
        samples, kib = await store_idle_matches(full, originals, count)
        print(
            f"{count} matches parked after {HALFWAY_MOVE_COUNT} moves: {kib:.1f} KiB each in Redis"
        )

        pools = MatchPool(bare), MatchPool(full)
        costs = dict.fromkeys(pools, CpuCost())
        for _ in range(REPEATS):
            for pool in pools:
                await pool.start_matches(IN_FLIGHT)
            for pool, cost in (await measure_interleaved(pools, rounds=20, moves=4)).items():
                costs[pool] += cost
            for pool in pools:
                await pool.close_matches()
        for name, pool in zip(("none", count), pools, strict=True):
            print(f"With {name} parked\n  a live move: {costs[pool]}")
            print(f"  the replica: {pool.site.resident_kib / 1024:.1f} MiB")
        results = {
            "kib_per_idle_match": kib,
            "replica_growth": full.resident_kib / bare.resident_kib,
            "live_move_cost": costs[pools[1]].seconds_per_operation
            / costs[pools[0]].seconds_per_operation,
        }
        for copy in samples:
            await check_copy_is_playable(full, copy)
    print(json.dumps({name: round(figure, 2) for name, figure in results.items()}))


if __name__ == "__main__":
    gc.set_threshold(50_000)  # Client-side GC pauses would leave the server idle.
    asyncio.run(run_benchmark(int(sys.argv[1]) if sys.argv[1:] else 50_000))
