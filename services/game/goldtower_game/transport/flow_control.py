"""Bounds what an HTTP connection buffers for a client that reads slowly."""

import asyncio
from typing import Final

from aiohttp import web

from goldtower_game.metrics import HTTP_REJECTIONS
from goldtower_game.rpc.context import CallerDisconnectedError

MAX_BUFFERED_BYTES: Final = 64 * 1024
DRAIN_TIMEOUT_SECONDS: Final = 10.0


class WriteBuffer:
    """A connection's unsent bytes. A writer that finds it full awaits `drain` first."""

    def __init__(self, request: web.BaseRequest) -> None:
        if request.transport is None:
            raise CallerDisconnectedError
        self._transport = request.transport
        self._transport.set_write_buffer_limits(MAX_BUFFERED_BYTES)
        self._writer = request.writer
        self._draining: asyncio.Task[None] | None = None

    def is_full(self) -> bool:
        return self._transport.get_write_buffer_size() > MAX_BUFFERED_BYTES

    async def drain(self) -> None:
        """Wait until the buffer is not full. Disconnect the client if that takes too long."""
        while self.is_full():
            if self._draining is None or self._draining.done():
                self._draining = asyncio.create_task(self._drain_or_abort())
            # aiohttp's waiters share one future, so one call's cancellation would cancel all.
            await asyncio.shield(self._draining)

    def abort(self) -> None:
        """Drop the connection, and whatever is unsent."""
        self._transport.abort()

    def abort_if_undrained(self) -> None:
        """Call after the last write: closing alone would wait for the client for ever."""
        if self._transport.get_write_buffer_size():
            asyncio.get_running_loop().call_later(DRAIN_TIMEOUT_SECONDS, self._abort_if_unsent)

    def _abort_if_unsent(self) -> None:
        if self._transport.get_write_buffer_size():
            self.abort()

    async def _drain_or_abort(self) -> None:
        try:
            async with asyncio.timeout(DRAIN_TIMEOUT_SECONDS):
                await self._writer.drain()
        except TimeoutError:
            HTTP_REJECTIONS.labels("slow_reader").inc()
            self.abort()
        except ConnectionError:
            self.abort()
