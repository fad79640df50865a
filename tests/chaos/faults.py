"""Fault injectors and their seeded schedule. Each fault ends before the next starts."""

import asyncio
import os
import signal
from functools import partial
from itertools import islice
from random import Random

from tests.chaos.topology import TURN_SECONDS

FAULTS_PER_BLACKOUT = 60


async def kill(kind, topology, rng, seconds):
    await _kill_services([rng.choice(topology.services[kind])], seconds)


async def freeze(kind, topology, rng, seconds):
    await _freeze_services([rng.choice(topology.services[kind])], seconds)


async def kill_all_replicas(kind, topology, rng, seconds):
    await _kill_services(topology.services[kind], seconds)


async def freeze_all_replicas(kind, topology, rng, seconds):
    await _freeze_services(topology.services[kind], seconds)


async def flush_scripts(topology, rng, seconds):
    topology.deployment.redis.script_flush()


async def purge_tasks(topology, rng, seconds):
    """Freeze the workers so that tasks accumulate, and then delete the queues."""
    await _freeze_services(topology.services["ai"], seconds, topology.deployment.delete_tasks)


async def lose_sql(topology, rng, seconds):
    topology.sql_proxy.is_refusing = True
    topology.sql_proxy.cut()
    await asyncio.sleep(seconds * 2)
    topology.sql_proxy.is_refusing = False


async def cut(links, topology, rng, seconds):
    for proxy in _choose_proxies(links, topology, rng):
        proxy.cut()


async def lose_replies(links, topology, rng, seconds):
    """Drop replies only, so that callers cannot determine whether a request took effect."""
    proxies = _choose_proxies(links, topology, rng)
    for proxy in proxies:
        proxy.drop_replies()
    await asyncio.sleep(seconds)
    for proxy in proxies:
        proxy.cut()


async def stall(links, topology, rng, seconds):
    """Stall the open connections permanently. Both peers must detect it by timeout."""
    for proxy in _choose_proxies(links, topology, rng):
        if proxy.has_connection(_is_pinged):
            proxy.stall(_is_pinged)
    await asyncio.sleep(seconds)


FAULTS = {
    **{
        f"{harm.__name__} {kind}": partial(harm, kind)
        for harm in (kill, freeze)
        for kind in ("game", "matchmaker", "ai", "web", "notifier", "redis")
    },
    **{
        f"{harm.__name__} {links}": partial(harm, links)
        for harm in (cut, lose_replies, stall)
        for links in ("players", "redis", "sql")
    },
    **{harm.__name__: harm for harm in (flush_scripts, purge_tasks, lose_sql)},
}
BLACKOUTS = {
    "kill_every game": partial(kill_all_replicas, "game"),
    "kill_every redis": partial(kill_all_replicas, "redis"),
    "freeze_every game": partial(freeze_all_replicas, "game"),
    "freeze_every redis": partial(freeze_all_replicas, "redis"),
}


def build_schedule(seed, count, max_seconds):
    """Return `count` (fault name, seconds) pairs. Every kind occurs once before any repeats."""
    rng = Random(seed)
    faults, blackouts = _cycle_shuffled(FAULTS, rng), _cycle_shuffled(BLACKOUTS, rng)
    planned = [(name, rng.uniform(0.1, 1) * max_seconds) for name in islice(faults, count)]
    for index in range(FAULTS_PER_BLACKOUT // 4, count, FAULTS_PER_BLACKOUT):
        if count >= FAULTS_PER_BLACKOUT:
            planned[index] = (next(blackouts), TURN_SECONDS + 5)
    return planned


async def inject_fault(topology, name, seconds, rng):
    await (FAULTS | BLACKOUTS)[name](topology, rng, seconds)


def _cycle_shuffled(names, rng):
    while True:
        yield from rng.sample(sorted(names), len(names))


def _is_pinged(sent):
    """Connect has no ping. The server relies on TCP's acknowledgements, which a proxy sends."""
    return not sent.startswith(b"POST ")


def _choose_proxies(links, topology, rng):
    return {
        "players": rng.choice([*zip(topology.game_proxies, topology.http_proxies, strict=True)]),
        "redis": [topology.redis_proxy],
        "sql": [topology.sql_proxy],
    }[links]


async def _kill_services(services, seconds):
    for service in services:
        service.child.kill()
    await asyncio.sleep(seconds)
    await asyncio.gather(*(service.restart() for service in services))


async def _freeze_services(services, seconds, before_resume=lambda: None):
    """Pause each process group for `seconds`. A worker's searches run in child processes."""
    for service in services:
        os.killpg(service.child.pid, signal.SIGSTOP)
    try:
        await asyncio.sleep(seconds)
        before_resume()
    finally:
        for service in services:
            os.killpg(service.child.pid, signal.SIGCONT)
