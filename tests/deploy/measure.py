"""Prints each process's CPU and memory, idle and under load. A run takes a minute.

A third of the players face a bot, and the rest meet each other through the web gateway.

Usage: python -m tests.deploy.measure [PLAYERS]
"""

import asyncio
import random
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

import psutil
from aiohttp import ClientSession

from goldtower_sdk import Client
from tests.support.deployment import Deployment
from tests.support.players import register_client
from tests.support.postgres import migrate_database, run_postgres

WARM_UP_SECONDS = 8
WINDOW_SECONDS = 30
THINKING_SECONDS = (1, 3)


def read_resource_usage(service):
    """Return the CPU seconds and proportional set size (MiB) of `service` and its children."""
    parent = psutil.Process(service.child.pid)
    processes = [parent, *parent.children(recursive=True)]
    seconds = sum(sum(each.cpu_times()[:2]) for each in processes)
    return seconds, sum(each.memory_full_info().pss for each in processes) / 2**20


async def report_usage(title, services, seconds):
    before = {name: read_resource_usage(service)[0] for name, service in services.items()}
    steps, start = services["game"].read_metric("goldtower_steps_total"), time.monotonic()
    await asyncio.sleep(seconds)
    steps = services["game"].read_metric("goldtower_steps_total") - steps
    seconds = time.monotonic() - start
    print(f"{title}: {steps / seconds:.0f} moves a second")
    for name, service in services.items():
        cpu, memory = read_resource_usage(service)
        print(f"  {name:<11}{(cpu - before[name]) / seconds * 1000:5.0f}m {memory:5.0f} MiB")


async def choose_move(legal_moves):
    await asyncio.sleep(random.uniform(*THINKING_SECONDS))
    return random.choice(legal_moves)


async def play_bot_match(address):
    async with Client(address) as client:
        await client.sign_in_as_guest()
        async with client.attend(await client.start_bot_match()) as table:
            async for view in table.decisions():
                await table.play(view, await choose_move(view.game.legal_moves))


async def play_gateway_match(address):
    origin, ids = f"http://{address}", count()
    async with ClientSession() as http, http.ws_connect(f"{origin}/socket", origin=origin) as tab:

        async def send(call, **arguments):
            await tab.send_json({"id": next(ids), "call": call, "arguments": arguments})

        await send("sign_in_as_guest")
        async for frame in tab:
            reply = frame.json()
            assert "error" not in reply, reply
            item = reply.get("item") or {}
            offer = item.get("progress", {}).get("offer")
            if reply.get("id") == 0:
                await send("find_match", seats=2, ranked=False)
            elif offer and offer["needs_answer"]:
                await send("answer_offer", offer_id=offer["id"])
            elif match_id := item.get("match_id"):
                await send("watch", match_id=match_id, cursor="")
            elif (view := item.get("view")) and view["game"]["legal_moves"]:
                move = (await choose_move(view["game"]["legal_moves"]))["text"]
                asked = {"match_id": view["match_id"], "decision_id": view["decision"]["id"]}
                await send("play", move=move, **asked)


async def measure_usage(deployment, players):
    async with AsyncExitStack() as exit_stack:
        await deployment.start_redis()
        exit_stack.push_async_callback(deployment.close)
        game = await deployment.start_game()
        services = {
            "game": game,
            "matchmaker": await deployment.start_matchmaker(),
            "ai": await deployment.start_worker(game.address, review_workers=1),
            "notifier": await deployment.start_notifier(),
            "web": await deployment.start_web(game.address, web_tabs_per_address=players),
            "redis": deployment.redis_server,
        }
        await asyncio.sleep(WARM_UP_SECONDS)
        await report_usage("idle", services, WARM_UP_SECONDS)

        async with Client(game.address) as client:
            await register_client(client)  # A password's hash is the game's peak of memory.
        in_a_tab = partial(play_gateway_match, services["web"].address)
        workloads = cycle([partial(play_bot_match, game.address), in_a_tab, in_a_tab])
        async with asyncio.TaskGroup() as load:
            tasks = [load.create_task(workload()) for workload in islice(workloads, players)]
            await asyncio.sleep(WARM_UP_SECONDS)
            await report_usage(f"{players} players", services, WINDOW_SECONDS)
            for task in tasks:
                task.cancel()
        status = Path(f"/proc/{game.child.pid}/status").read_text()  # noqa: ASYNC240
        print("the game's peak:", status.partition("VmHWM:")[2].partition("\n")[0].strip())


if __name__ == "__main__":
    with run_postgres() as postgres, tempfile.TemporaryDirectory() as directory:
        deployment = Deployment(Path(directory), migrate_database(postgres.create_database()))
        asyncio.run(measure_usage(deployment, int(sys.argv[1]) if sys.argv[1:] else 150))
