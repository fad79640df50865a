"""The demo: a scripted player joins a queue, and plays the bot that backfills the table."""

import secrets
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

from goldtower.v1 import matches_pb2
from goldtower_ai.bots import BOTS
from goldtower_backend.redis.durability import REQUIRED_SETTINGS
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import ServiceSettings, load_settings
from goldtower_cli.formatting.narration import Narrator
from goldtower_cli.formatting.standings import format_final_standings
from goldtower_cli.runtime.failure import exit_with_error
from goldtower_cli.stack.data_directory import build_sqlite_url
from goldtower_cli.stack.ports import LOOPBACK
from goldtower_cli.stack.settings import load_configured_values
from goldtower_cli.stack.supervisor import SERVICES, run_stack
from goldtower_sdk import Client, read_event, read_view

print_flushed = partial(print, flush=True)


async def run_demo() -> None:
    namespace = f"goldtower-demo-{secrets.token_hex(4)}"
    with tempfile.TemporaryDirectory(prefix="goldtower-demo-") as data_directory:
        async with (
            run_stack(
                Path(data_directory),
                LOOPBACK,
                0,
                print_flushed,
                service_names=[
                    name for name in SERVICES if name != "notifier"
                ],  # No offline players.
                namespace=namespace,
                bot_fill_seconds="1",
                database_url=build_sqlite_url(Path(data_directory)),
                accept_unsafe_redis=",".join(REQUIRED_SETTINGS),  # Its data is temporary.
            ) as stack,
            Client(stack.address) as client,
        ):
            print_flushed(
                f"The page is at {stack.page_url} while this demo runs; `goldtower up` stays."
            )
            print_flushed("Redis, the game service, the matchmaker and a Celery worker are up too.")
            player = await client.sign_in_as_guest("Demo player")
            print_flushed(
                f"{player.name} joins the queue at {stack.address}. Nobody comes, so a bot sits in."
            )
            await _play_and_narrate(client, await client.find_match(seats=2))
    if "redis_url" in load_configured_values():
        store = Store(load_settings(ServiceSettings, namespace=namespace))
        await store.erase()
        await store.close()


async def _play_and_narrate(client: Client, match_id: str) -> None:
    initial_view = await client.view(match_id)
    game = read_view(initial_view.game)
    names = [seat.name for seat in initial_view.seats]
    narrator = Narrator(names, game.rules.board)
    move_counts: Counter[bool] = Counter()
    print_flushed("")
    async for update in client.watch(match_id, from_start=True):
        for event in update.step.events:
            for line in narrator.format_lines(read_event(event)):
                print_flushed(line)
        if update.view.game.HasField("result"):
            print_flushed(*format_final_standings(read_view(update.view.game), names), sep="\n")
        if update.step.cause == matches_pb2.CAUSE_TIME_OUT:
            exit_with_error("a move timed out: a service is not doing its part")
        if update.step.cause == matches_pb2.CAUSE_MOVE:
            move_counts[update.step.seat == game.seat] += 1
        if update.view.game.legal_moves:
            await client.play(update.view, BOTS["normal"](read_view(update.view.game), Random()))
    print_flushed(
        f"\nThe client made {move_counts[True]} moves, and the Celery bot {move_counts[False]}."
    )
