"""One chaos run: run the workloads, inject the scheduled faults, and check the invariants."""

import asyncio
import time
from contextlib import AsyncExitStack, suppress
from functools import partial
from itertools import cycle, islice
from random import Random
from traceback import format_exception

from tests.chaos.checker import compute_statistics, find_violations
from tests.chaos.faults import inject_fault
from tests.chaos.history import History
from tests.chaos.simulated_players import TIMEOUT_SECONDS, create_player
from tests.chaos.stored_state import list_leaks, read_archive, save_violations
from tests.chaos.topology import TRANSPORTS
from tests.chaos.workloads import (
    ACCOUNT_WORKLOADS,
    WORKLOAD_MIX,
    play_day_match,
    play_ladder_matches,
    play_tournament,
    repeat_workload,
)
from tests.support.players import PASSWORD
from tests.support.waiting import wait_until

SHUTDOWN_TIMEOUT_SECONDS = 300  # Only turns a match that hangs into a violation.


async def run_chaos(topology, seed, planned, matches, crowds=1, thinking_seconds=0.1, log=print):
    """Run until every fault in `planned` is injected and `matches` matches have started."""
    rng, chaos_history, stop_event = Random(seed), History(), asyncio.Event()
    async with AsyncExitStack() as clients:
        groups, transports = [], islice(cycle(TRANSPORTS), seed % len(TRANSPORTS), None)
        for workload, size in WORKLOAD_MIX * crowds:
            workload_rng, players = Random(rng.random()), []
            for _ in range(size):
                transport, needs_account = next(transports), workload in ACCOUNT_WORKLOADS
                client = topology.create_client(transport, rng, patience=TIMEOUT_SECONDS)
                await clients.enter_async_context(client)
                players.append(
                    await create_player(client, chaos_history, workload_rng, needs_account)
                )
                players[-1].can_attend = transport != "connect"
                players[-1].thinking_seconds = thinking_seconds
                players[-1].gateways = topology.services["web"]
                players[-1].attempts_second_matches = workload not in (
                    play_ladder_matches,
                    play_tournament,
                )
            if workload is play_ladder_matches:
                await players[0].client.become_bot(PASSWORD)
            if workload is play_day_match:
                players[0].browser = topology.deployment.push.create_subscriber()
                await players[0].browser.subscribe(players[0].client)
            groups.append((workload, players))
        tasks = [asyncio.create_task(repeat_workload(*group, stop_event)) for group in groups]

        try:
            for number, (name, seconds) in enumerate(planned, start=1):
                # Spreads the faults over the matches, whatever the machine's speed.
                await _wait_for_match_count(chaos_history, matches * number / len(planned), tasks)
                at, begun = time.strftime("%H:%M:%S", time.gmtime()), len(chaos_history.match_ids)
                log(f"{number:4} {at} {name}, {seconds:.1f} s, after {begun} matches")
                await inject_fault(topology, name, seconds, rng)
            stop_event.set()
            for player in (player for _, players in groups for player in players):
                player.is_leaving = True
            ended, stuck = await asyncio.wait(tasks, timeout=SHUTDOWN_TIMEOUT_SECONDS)
            chaos_history.unexpected_errors += [f"a player is stuck: {task}" for task in stuck]
            for error in filter(None, (task.exception() for task in ended)):
                chaos_history.unexpected_errors.append(
                    f"a player gave up: {''.join(format_exception(error))}"
                )
        finally:
            for task in tasks:
                task.cancel()
        # With the clients still connected: a stream must end with its match, not with its caller.
        leaks = partial(
            list_leaks, topology.deployment, [*topology.games, *topology.services["web"]]
        )
        with suppress(TimeoutError):
            await wait_until(lambda: not leaks())
        archive = read_archive(topology.deployment)
        violations = find_violations(chaos_history, archive, leaks())
        save_violations(topology.deployment.directory, violations, chaos_history, archive)
        return violations, len(archive.records), compute_statistics(chaos_history, archive)


async def _wait_for_match_count(chaos_history, count, tasks):
    with suppress(TimeoutError):
        await wait_until(
            lambda: len(chaos_history.match_ids) >= count or all(task.done() for task in tasks)
        )
