"""Usage: [PEER_SCRIPT=PATH] python -m benchmarks.server [LIVE_MATCHES]

Compared configurations run in alternating rounds, so background load affects both equally.
"""

import asyncio
import gc
import json
import os
import sys
import time
from contextlib import AsyncExitStack
from statistics import mean
from typing import Final, NamedTuple

from benchmarks.server.echo import run_echo_benchmark
from benchmarks.server.match_cloning import HALFWAY_MOVE_COUNT
from benchmarks.server.match_pool import IN_FLIGHT, CpuCost, MatchPool, measure_interleaved
from benchmarks.server.peer import measure_peer
from benchmarks.server.site import read_cpu_seconds, run_deployment
from benchmarks.server.spectators import measure_spectator_delay
from benchmarks.server.traffic import measure_bytes_per_move
from goldtower_backend.lifecycle import raise_open_file_limit

MOVES_PER_ROUND: Final = 10  # For each match.
REPEATS: Final = 2
IDLE_SECONDS: Final = 8  # One heartbeat.
LAPS: Final = 25  # In a lap, each match moves once.
BUSY_CONFIGURATIONS: Final = {  # The replica count, and whether players use WebSocket.
    "echoes_per_move": (1, False),
    "echoes_across_replicas": (2, False),
    "websocket_echoes_per_move": (1, True),
    "websocket_echoes_across_replicas": (2, True),
}


class BusyMatchCosts(NamedTuple):
    echo_seconds: float
    echoes_per_move: dict[str, float]  # By the keys of `BUSY_CONFIGURATIONS`.
    halfway_redis_kib: float


async def measure_busy_matches() -> BusyMatchCosts:
    starts, echoes, halfway, whole = CpuCost(), [], [], []
    async with AsyncExitStack() as exit_stack:
        pools = {}
        for key, (replicas, uses_websocket) in BUSY_CONFIGURATIONS.items():
            site = await exit_stack.enter_async_context(run_deployment(replicas))
            pools[key] = MatchPool(site, replicas, uses_websocket)
        echo = await exit_stack.enter_async_context(run_echo_benchmark(IN_FLIGHT))
        first, *others = pools.values()
        moves = dict.fromkeys(pools, CpuCost())
        for pool in pools.values():  # To warm up.
            await pool.start_matches(IN_FLIGHT)
            await pool.play_moves(MOVES_PER_ROUND)
            await pool.close_matches()
        await echo.measure_call_cost(MOVES_PER_ROUND)
        for _ in range(REPEATS):
            stored, played = first.site.stored_kib, 0
            starts += await first.start_matches(IN_FLIGHT)
            for pool in others:
                await pool.start_matches(IN_FLIGHT)
            while any(pool.duels for pool in pools.values()):
                for key, pool in pools.items():
                    moves[key] += await pool.play_moves(MOVES_PER_ROUND)
                echoes.append(await echo.measure_call_cost(MOVES_PER_ROUND))
                if (played := played + MOVES_PER_ROUND) == HALFWAY_MOVE_COUNT:
                    halfway.append((first.site.stored_kib - stored) / IN_FLIGHT)
            whole.append((first.site.stored_kib - stored) / IN_FLIGHT)
            for pool in pools.values():
                await pool.close_matches()
    print(f"{IN_FLIGHT} busy matches, played to their ends {REPEATS} times")
    print(f"  an echo: {1e6 * mean(echoes):.0f} µs")
    for key, cost in moves.items():
        print(f"  a move, for {key}: {cost}")
    print(f"  signing two guests in and seating them: {starts}")
    print(f"  a match in Redis: {mean(halfway):.1f} KiB halfway, {mean(whole):.1f} KiB finished")
    ratios = {key: cost.seconds_per_operation / mean(echoes) for key, cost in moves.items()}
    return BusyMatchCosts(mean(echoes), ratios, mean(halfway))


async def measure_matches_by_age() -> None:
    """Compare the cost of early moves and late moves, which have more history and more lands."""
    # Two deployments, or closing the old pool's matches would be charged to the next pool.
    async with run_deployment() as first, run_deployment() as second:
        young, old = pools = MatchPool(first), MatchPool(second)
        for pool in pools:
            await pool.start_matches(IN_FLIGHT)
            await pool.play_moves(100)
        await young.close_matches()  # Its replica is now as warm as the other.
        await young.start_matches(IN_FLIGHT)
        costs = await measure_interleaved(pools, rounds=15, moves=2)
        for pool in pools:
            await pool.close_matches()
    print(f"{IN_FLIGHT} busy matches of each age")
    print(f"  moves 1 to 30: {costs[young]}")
    print(f"  moves 101 to 130: {costs[old]}")


async def measure_bystander_share() -> float:
    """Return the share of a move's CPU cost that an uninvolved replica spends above idle."""
    async with run_deployment(replicas=3) as site, run_deployment() as idle_site:
        pool, (*_, bystander), (idle,) = (
            MatchPool(site, 2),
            site.games.values(),
            idle_site.games.values(),
        )
        await pool.start_matches(2 * IN_FLIGHT)
        before = read_cpu_seconds(bystander) - read_cpu_seconds(idle)
        moves = await pool.play_moves(HALFWAY_MOVE_COUNT)
        extra = (read_cpu_seconds(bystander) - read_cpu_seconds(idle) - before) / moves.count
        await pool.close_matches()
    print(f"A replica that serves neither player\n  a move: {1e6 * extra:.1f} µs")
    return extra / moves.seconds_per_operation


async def measure_many_matches(live: int) -> tuple[float, float]:
    """Return the move cost ratio of `live` to `live / 10` matches, and replica KiB per match."""
    async with run_deployment() as small_site, run_deployment() as large_site:
        small, large = MatchPool(small_site), MatchPool(large_site)
        idle, empty_kib = await large.measure_idle_cost(IDLE_SECONDS), large_site.resident_kib
        print(f"No matches\n  a second: {idle}\n  the replica: {empty_kib / 1024:.0f} MiB")
        await small.start_matches(live // 10)
        await large.start_matches(live)
        started = time.monotonic()
        costs = await measure_interleaved((small, large), rounds=LAPS, moves=1)
        pace = (time.monotonic() - started) / LAPS
        kib, young_kib = (large_site.resident_kib - empty_kib) / live, small_site.resident_kib
        for pool, cost in costs.items():
            print(f"{len(pool.duels)} live matches, each moving every {pace:.1f} s")
            print(f"  a move: {cost}")
            print(f"  a second with no move: {await pool.measure_idle_cost(IDLE_SECONDS)}")
            print(f"  connections to Redis: {pool.site.redis_connections}")
        await large.close_matches()
        await small.play_moves(
            HALFWAY_MOVE_COUNT - LAPS
        )  # The large pool would take ten times as long.
        growth = (small_site.resident_kib - young_kib) / (live // 10)
        print(f"  a match in the replica: {kib:.1f} KiB, and {growth:.1f} more by halfway")
        await small.close_matches()
    return costs[large].seconds_per_operation / costs[small].seconds_per_operation, kib + growth


async def measure_websocket_memory(match_count: int) -> float:
    """Return a replica's KiB for each half-played match and its two sockets."""
    async with run_deployment() as site:
        pool, empty_kib = MatchPool(site, uses_websocket=True), site.resident_kib
        await pool.start_matches(match_count)
        await pool.play_moves(HALFWAY_MOVE_COUNT)
        kib = (site.resident_kib - empty_kib) / match_count
        await pool.close_matches()
    print(
        f"{match_count} half-played matches over WebSocket\n  a match in the replica: {kib:.1f} KiB"
    )
    return kib


async def run_benchmarks(live: int, peer_script: str | None) -> None:
    busy = await measure_busy_matches()
    peer_results = await measure_peer(peer_script, busy.echo_seconds) if peer_script else {}
    bytes_per_move = await measure_bytes_per_move()
    websocket_kib = await measure_websocket_memory(live // 5)
    await measure_matches_by_age()
    share = await measure_bystander_share()
    await measure_spectator_delay()
    cost_at_10x, kib_in_replica = await measure_many_matches(live)
    results = {
        **busy.echoes_per_move,
        **peer_results,
        "websocket_bytes_per_move": bytes_per_move,
        "websocket_kib_per_match": websocket_kib + busy.halfway_redis_kib,
        "kib_per_match": kib_in_replica + busy.halfway_redis_kib,
        "cost_at_10x": cost_at_10x,
    }
    rounded = {name: round(figure, 2) for name, figure in results.items()}
    print(json.dumps(rounded | {"bystander_share": round(share, 4)}))


if __name__ == "__main__":
    live_matches = int(sys.argv[1]) if sys.argv[1:] else 5000
    if raise_open_file_limit() < 2.2 * live_matches + 500:
        sys.exit(
            f"{live_matches} matches need more open files: raise `ulimit -Hn`, or ask for fewer"
        )
    gc.set_threshold(50_000)  # Client-side GC pauses would leave the server idle.
    asyncio.run(run_benchmarks(live_matches, os.environ.get("PEER_SCRIPT")))
