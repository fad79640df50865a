"""Runs every scenario on both sites, and prints a table and a last line of JSON."""

import argparse
import asyncio
import json
import re
import sys
import time
from contextlib import aclosing
from statistics import median
from typing import Final, NamedTuple

import grpc
from google.protobuf.descriptor import MethodDescriptor

from benchmarks.calls.contract import list_rpcs
from benchmarks.calls.scenarios import SCENARIOS, Call, Scenario
from benchmarks.calls.seeding import Seed, build_duel_summary, seed_site
from benchmarks.calls.site import Site, generate_address, get_player, run_site
from benchmarks.calls.transports import TRANSPORTS
from benchmarks.server.echo import run_echo_benchmark
from goldtower_backend.lifecycle import raise_open_file_limit
from goldtower_backend.lineup import Mode
from goldtower_game.sql.archive import insert_match
from goldtower_sdk import ServiceError

SIZE_RATIO: Final = 10
ECHO_CALLER_COUNT: Final = 20
ECHOES_PER_CALLER: Final = 100


class Sample(NamedTuple):
    cpu_seconds: float
    blocking_seconds: float
    reply_size: float


class Row(NamedTuple):
    name: str
    small: Sample
    large: Sample

    @property
    def growth(self) -> float:
        """The ratio of the costs, divided by that of the replies if the large site's is larger."""
        size_ratio = max(1, self.large.reply_size / max(1, self.small.reply_size))
        return self.large.cpu_seconds / self.small.cpu_seconds / size_ratio

    @property
    def blocking_seconds(self) -> float:
        return max(self.small.blocking_seconds, self.large.blocking_seconds)


async def send_call(site: Site, rpc: MethodDescriptor, call: Call) -> int:
    """Send the request as bytes, and return the size of the replies."""
    metadata, size = {"x-forwarded-for": generate_address()}, 0
    if session := call.client and call.client.session:
        metadata["authorization"] = f"Bearer {session.access_token}"
    async with aclosing(site.send(rpc, call.request.SerializeToString(), metadata)) as replies:
        async for reply in replies:
            size += len(reply)
            if rpc.server_streaming and not call.reads_to_end:
                break
    return size


async def time_scenario(
    rpc: MethodDescriptor, scenario: Scenario, sites: dict[Site, Seed], sample_count: int
) -> list[Sample]:
    """Return each site's medians. The sites alternate, so a drift in speed affects both."""
    samples: dict[Site, list[Sample]] = {site: [] for site in sites}
    for _ in range(sample_count):
        for site, seed in sites.items():
            call = await scenario(site, seed)
            await site.read_usage("reset")
            await site.read_usage()
            overhead = await site.read_usage()  # The cost of a reading itself.
            reply_size = await send_call(site, rpc, call)
            usage = await site.read_usage()
            cpu_seconds = usage.cpu_seconds - overhead.cpu_seconds
            samples[site].append(Sample(cpu_seconds, usage.blocking_seconds, reply_size))
    return [Sample(*map(median, zip(*each, strict=True))) for each in samples.values()]


def time_rating(site: Site, seed: Seed, sample_count: int) -> Sample:
    """Time the transaction that follows a rated match. It runs on a thread, outside any RPC."""

    def time_once() -> float:
        summary = build_duel_summary([get_player(seed.veteran), seed.accounts[0]], Mode.RANKED)
        started = time.thread_time()
        site.database.transact(True, lambda connection: insert_match(connection, summary, "{}"))
        return time.thread_time() - started

    return Sample(median(time_once() for _ in range(sample_count)), 0, 0)


async def run_benchmark(options: argparse.Namespace) -> None:
    raise_open_file_limit()
    rpcs, rows, timed_rpcs, failed_rpcs = list_rpcs(), [], set(), set()
    if options.transport == "connect":  # It has no client streams.
        rpcs = [rpc for rpc in rpcs if not rpc.client_streaming]
    echo_costs: list[float] = []
    async with (
        run_site(options.scale / SIZE_RATIO, options.transport) as small,
        run_site(options.scale, options.transport) as large,
        run_echo_benchmark(ECHO_CALLER_COUNT) as echoes,
    ):
        sites = {site: await seed_site(site) for site in (small, large)}
        for rpc in filter(lambda rpc: re.search(options.only, rpc.name), rpcs):
            for variant, scenario in SCENARIOS.get(rpc.name, {}).items():
                print(f"Timing {rpc.name} {variant}", file=sys.stderr)
                try:
                    samples = await time_scenario(rpc, scenario, sites, options.samples)
                except (grpc.aio.AioRpcError, ServiceError) as error:
                    print(f"{rpc.name} {variant} failed, and counts as not timed: {error}")
                    failed_rpcs.add(rpc.name)
                    continue
                rows.append(Row(f"{rpc.name} {variant}".strip(), *samples))
                timed_rpcs.add(rpc.name)
            if len(echo_costs) * 8 <= len(timed_rpcs):
                echo_costs.append(await echoes.measure_call_cost(ECHOES_PER_CALLER))
        ratings = [time_rating(*each, options.samples) for each in sites.items()]
        rows.append(Row("(rating a match)", *ratings))

    echo = median(echo_costs)
    print(
        f"One echo call costs {echo * 1e6:.0f} µs of CPU. All but growth and bytes are in echoes."
    )
    print(f"{'':36}{'small':>8}{'large':>8}{'growth':>8}{'blocking':>10}{'bytes':>8}")
    for row in rows:
        print(
            f"{row.name:36}{row.small.cpu_seconds / echo:8.0f}{row.large.cpu_seconds / echo:8.0f}"
            f"{row.growth:8.2f}{row.blocking_seconds / echo:10.1f}{row.large.reply_size:8.0f}"
        )
    result = {
        "transport": options.transport,
        "rpc_count": len(rpcs),
        "timed_rpc_count": len(timed_rpcs - failed_rpcs),
        "max_blocking_echoes": round(max(row.blocking_seconds for row in rows) / echo, 1),
        "max_growth": round(max(row.growth for row in rows), 2),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transport", choices=TRANSPORTS, default="grpc")
    parser.add_argument("--samples", type=int, default=9, help="calls of each scenario on a site")
    parser.add_argument("--scale", type=float, default=1, help="the large site's size, up to 1")
    parser.add_argument("--only", default="", help="a regular expression for the RPCs to time")
    asyncio.run(run_benchmark(parser.parse_args()))
