"""A pool of live matches on one deployment, which move only on demand."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Final

from benchmarks.server.site import BenchmarkDeployment, read_cpu_seconds
from goldtower_cli.load.duel import Duel, start_duel
from goldtower_cli.load.generator import MAX_CONCURRENT_SETUPS

IN_FLIGHT: Final = 100


@dataclass(frozen=True)
class CpuCost:
    """CPU seconds for `count` operations, including any concurrent background work."""

    game: float = 0
    redis: float = 0
    count: int = 0

    def __add__(self, other: CpuCost) -> CpuCost:
        return CpuCost(self.game + other.game, self.redis + other.redis, self.count + other.count)

    def __str__(self) -> str:
        game, redis = (1e6 * seconds / self.count for seconds in (self.game, self.redis))
        return f"{game + redis:.0f} µs (game {game:.0f}, Redis {redis:.0f})"

    @property
    def seconds_per_operation(self) -> float:
        return (self.game + self.redis) / self.count


class MatchPool:
    """A pool of live duels. With two `replicas`, each duel has one player on each replica.

    With `uses_websocket`, they play as a browser does: over WebSocket, with previews.
    """

    def __init__(
        self, site: BenchmarkDeployment, replicas: int = 1, uses_websocket: bool = False
    ) -> None:
        self.site = site
        self._games = dict(islice(site.games.items(), replicas))
        self._addresses = site.socket_urls[:replicas] if uses_websocket else [*self._games]
        self._with_previews = uses_websocket
        self.duels: deque[Duel] = deque()
        self._rng = Random(0)
        self._exit_stacks: list[AsyncExitStack] = []

    async def start_matches(self, matches: int) -> CpuCost:
        return await self._measure_cost(self._start_match, matches, MAX_CONCURRENT_SETUPS)

    async def play_moves(self, moves: int) -> CpuCost:
        """Play `moves` moves per match round-robin, `IN_FLIGHT` at a time. Drops ended matches."""
        return await self._measure_cost(
            self._play_next_move, moves * len(self._exit_stacks), IN_FLIGHT
        )

    async def measure_idle_cost(self, seconds: int) -> CpuCost:
        """Return the CPU cost of `seconds` seconds without moves."""
        return await self._measure_cost(lambda: asyncio.sleep(1, True), seconds, 1)

    async def close_matches(self) -> None:
        await self._measure_cost(self._close_match, len(self._exit_stacks), IN_FLIGHT)
        self.duels.clear()

    async def _start_match(self) -> bool:
        self._exit_stacks.append(seats := AsyncExitStack())
        duel = await seats.enter_async_context(
            start_duel(self._addresses, self._rng, self._with_previews)
        )
        self.duels.append(duel)
        return True

    async def _play_next_move(self) -> bool:
        if not self.duels:
            return False
        duel = self.duels.popleft()
        await duel.play_move()
        if not duel.is_over:
            self.duels.append(duel)
        return True

    async def _close_match(self) -> bool:
        await self._exit_stacks.pop().aclose()
        return True

    async def _measure_cost(
        self, work: Callable[[], Awaitable[bool]], max_count: int, concurrency: int
    ) -> CpuCost:
        remaining, games, redis = (
            iter(range(max_count)),
            self._games.values(),
            self.site.redis_server,
        )

        async def run_worker() -> int:
            done = 0
            while next(remaining, None) is not None and await work():
                done += 1
            return done

        games_before, redis_before = read_cpu_seconds(*games), read_cpu_seconds(redis)
        done = sum(await asyncio.gather(*(run_worker() for _ in range(concurrency))))
        return CpuCost(
            read_cpu_seconds(*games) - games_before, read_cpu_seconds(redis) - redis_before, done
        )


async def measure_interleaved(
    pools: tuple[MatchPool, ...], rounds: int, moves: int
) -> dict[MatchPool, CpuCost]:
    """Measure the pools in `rounds` alternating rounds of `moves` moves per match."""
    costs = dict.fromkeys(pools, CpuCost())
    for pool in pools * rounds:
        costs[pool] += await pool.play_moves(moves)
    return costs
