"""Background load: six clients that play matches while a test runs."""

import asyncio
from contextlib import asynccontextmanager

from tests.support.players import register_client

MAX_MATCHES = 200
THINKING_SECONDS = 0.1


@asynccontextmanager
async def run_background_players(connect, *replicas):
    """Run two clients against bots, two in the casual queue and two in the ranked queue."""
    clients = [await connect(replicas[n % len(replicas)].address, patience=600) for n in range(6)]
    for client in clients[4:]:
        await register_client(client)
    match_starters = [
        *(client.start_bot_match for client in clients[:2]),
        *(client.find_match for client in clients[2:4]),
        *(lambda client=client: client.find_match(ranked=True) for client in clients[4:]),
    ]
    async with asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(_play_matches(*each))
            for each in zip(clients, match_starters, strict=True)
        ]
        yield
        for task in tasks:
            task.cancel()


async def _play_matches(client, start_match):
    for _ in range(MAX_MATCHES):
        match_id = await start_match()
        async for view in client.decisions(match_id):
            await asyncio.sleep(THINKING_SECONDS)
            if view.seq > 40:
                await client.resign(match_id)
            else:
                await client.play(view, view.game.legal_moves[-1])
