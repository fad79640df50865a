"""Measures a move's WebSocket traffic, through a TCP relay that counts bytes."""

import asyncio
from collections import Counter
from contextlib import closing, suppress
from random import Random
from typing import Final
from urllib.parse import urlsplit

from benchmarks.server.site import run_deployment
from goldtower_cli.load.duel import start_duel
from goldtower_cli.stack.ports import LOOPBACK

MATCH_COUNT: Final = 30


async def measure_bytes_per_move() -> float:
    """Return the TCP payload bytes of both players, in both directions, over whole matches."""
    byte_counts, move_count, rng = Counter[str](), 0, Random(0)

    async def copy_stream(
        reader: asyncio.StreamReader, writer: asyncio.StreamWriter, direction: str
    ) -> None:
        with closing(writer), suppress(ConnectionError):
            while data := await reader.read(2**16):
                byte_counts[direction] += len(data)
                writer.write(data)

    async def relay_connection(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        server_reader, server_writer = await asyncio.open_connection(LOOPBACK, server_port)
        await asyncio.gather(
            copy_stream(reader, server_writer, "to the server"),
            copy_stream(server_reader, writer, "to the players"),
        )

    async with (
        run_deployment() as site,
        await asyncio.start_server(relay_connection, LOOPBACK) as relay,
    ):
        server_port = urlsplit(site.socket_urls[0]).port
        relay_url = f"ws://{LOOPBACK}:{relay.sockets[0].getsockname()[1]}"
        for _ in range(MATCH_COUNT):
            async with start_duel([relay_url], rng, with_previews=True) as duel:
                while not duel.is_over:
                    await duel.play_move()
                    move_count += 1
    print(f"{MATCH_COUNT} whole matches over WebSocket, including sign-in and seating")
    for direction, byte_count in byte_counts.items():
        print(f"  a move, {direction}: {byte_count / move_count:.0f} bytes")
    return byte_counts.total() / move_count
