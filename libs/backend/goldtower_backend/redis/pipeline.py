"""Automatic pipelining: concurrent commands share a round trip to a node, and so one fsync."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from typing import Any, Final

import hiredis
from redis import exceptions
from redis.asyncio import Connection

from goldtower_backend.metrics import REDIS_SECONDS, observe_store_latency

type Command = tuple[str | bytes | int, ...]

MAX_BATCH_SIZE: Final = 256


class Pipeline:
    """Sends commands in batches. The next batch accumulates only while one is in flight."""

    def __init__(self, connection: Connection, timeout: float) -> None:
        self._connection = connection
        self._timeout = timeout
        self._waiting: list[tuple[Command, asyncio.Future[Any]]] = []
        self._sender: asyncio.Task[None] | None = None

    def send(self, command: Command) -> Awaitable[Any]:
        loop = asyncio.get_running_loop()
        reply = loop.create_future()
        self._waiting.append((command, reply))
        if self._sender is None or self._sender.done():
            self._sender = loop.create_task(self._send_all(), context=Context())  # No caller's.
        return reply

    async def close(self) -> None:
        if self._sender:
            await self._sender
        await self._connection.disconnect(nowait=True)

    async def _send_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:MAX_BATCH_SIZE], self._waiting[MAX_BATCH_SIZE:]
            started = time.monotonic()
            try:
                async with asyncio.timeout(self._timeout):
                    await self._exchange(batch)
            except Exception as error:
                with suppress(exceptions.RedisError, OSError):
                    await self._connection.disconnect(nowait=True)
                # Fail the queued commands too, which would only hit the same timeout.
                failed, self._waiting = batch + self._waiting, []
                for _, reply in failed:
                    _resolve_future(reply, reply.set_exception, error)
            observe_store_latency("redis", REDIS_SECONDS, started)

    async def _exchange(self, batch: list[tuple[Command, asyncio.Future[Any]]]) -> None:
        connection = self._connection
        packed = [hiredis.pack_command(each) for each, _ in batch]  # type: ignore[arg-type]
        await connection.send_packed_command(b"".join(packed))
        for _, reply in batch:
            try:
                _resolve_future(
                    reply, reply.set_result, await connection.read_response(timeout=math.inf)
                )
            except exceptions.ResponseError as error:
                _resolve_future(reply, reply.set_exception, error)


def _resolve_future(
    reply: asyncio.Future[Any], settle: Callable[[Any], None], outcome: Any
) -> None:
    if not reply.done():  # Its caller may have been cancelled.
        settle(outcome)
