"""A process's subscriptions to Redis channels, on one connection to each node."""

import asyncio
import math
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Final, NoReturn

from redis.asyncio import Connection

from goldtower_backend.background import run_in_background
from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.lifecycle import run_periodically
from goldtower_backend.redis.servers import Node, StandaloneServer
from goldtower_backend.redis.store import translate_redis_errors

PING_SECONDS: Final = 3.0
RETRY_SECONDS: Final = 0.2

# Called with each message, and with None on each (re)subscription, as earlier messages are lost.
type Handler = Callable[[bytes | None], None]


class _NodeState:
    """The channels that belong on one node, and the commands still to be sent to it."""

    def __init__(self) -> None:
        self.channels: set[str] = set()
        self.commands: asyncio.Queue[tuple[str, ...]] = asyncio.Queue()
        self.has_replied = False


class PubSub:
    """Keeps each channel subscribed through restarts and fail-overs, for as long as `run` runs.

    A `sharded` channel is on the node of its hash tag alone. Any other reaches every node.
    """

    def __init__(self, servers: StandaloneServer, *, sharded: bool) -> None:
        self._servers = servers
        self._prefix = "S" if sharded else ""
        self._handlers: dict[str, Handler] = {}
        self._confirmed: set[str] = set()
        self._changed: asyncio.Queue[str] = asyncio.Queue()
        self._nodes: dict[Node, _NodeState] = {}

    def subscribe(self, channel: str, handler: Handler) -> None:
        self._handlers[channel] = handler
        self._changed.put_nowait(channel)

    def unsubscribe(self, channel: str) -> None:
        del self._handlers[channel]
        self._changed.put_nowait(channel)

    def is_subscribed(self, channel: str) -> bool:
        return channel in self._confirmed

    async def run(self) -> None:
        async with AsyncExitStack() as listeners:
            await run_periodically("pubsub", partial(self._route, listeners), RETRY_SECONDS)

    async def _route(self, listeners: AsyncExitStack) -> NoReturn:
        """Queue (un)subscribe commands for each channel that was added, removed or disconnected."""
        while True:
            channel, servers = await self._changed.get(), self._servers
            try:
                with translate_redis_errors():
                    node = await (
                        servers.find_node(channel) if self._prefix else servers.pick_node()
                    )
            except RedisUnavailableError:
                self._changed.put_nowait(channel)
                raise
            if node not in self._nodes:
                self._nodes[node] = _NodeState()
                listener = run_periodically("pubsub", partial(self._listen, node), RETRY_SECONDS)
                await listeners.enter_async_context(run_in_background(listener))
            for each, state in self._nodes.items():
                if each == node and channel in self._handlers:
                    state.channels.add(channel)
                    state.commands.put_nowait((f"{self._prefix}SUBSCRIBE", channel))
                elif channel in state.channels:
                    state.channels.remove(channel)
                    state.commands.put_nowait((f"{self._prefix}UNSUBSCRIBE", channel))

    async def _listen(self, node: Node) -> None:
        """Serve one node until its connection fails. Its channels are then routed again."""
        state = self._nodes[node]
        command, connection = await state.commands.get(), self._servers.create_connection(node)
        with translate_redis_errors():
            try:
                async with asyncio.timeout(PING_SECONDS):
                    await connection.send_command(*command)
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._receive(connection, state))
                    tasks.create_task(_send(connection, state))
                    tasks.create_task(_ping(state))
            except ExceptionGroup as failures:
                raise failures.exceptions[0] from None
            finally:
                self._nodes[node] = _NodeState()
                self._confirmed -= state.channels
                for channel in state.channels:
                    self._changed.put_nowait(channel)
                with suppress(OSError):
                    await connection.disconnect(nowait=True)

    async def _receive(self, connection: Connection, state: _NodeState) -> NoReturn:
        while True:
            reply = await connection.read_response(timeout=math.inf)
            state.has_replied = True
            if isinstance(reply, list) and reply[0] != b"pong":
                self._dispatch(reply[0], reply[1].decode(), reply[2])

    def _dispatch(self, kind: bytes, channel: str, message: bytes) -> None:
        handler = self._handlers.get(channel)
        if kind.endswith(b"unsubscribe"):
            self._confirmed.discard(channel)
            if handler:  # A node ends a subscription by itself when the channel's slot moves.
                self._changed.put_nowait(channel)
        elif handler and kind.endswith(b"subscribe"):
            self._confirmed.add(channel)
            handler(None)
        elif handler:
            handler(message)


async def _send(connection: Connection, state: _NodeState) -> NoReturn:
    while True:
        await connection.send_command(*await state.commands.get())


async def _ping(state: _NodeState) -> NoReturn:
    """Raise if the node stops answering pings. A subscriber cannot otherwise detect a stall."""
    while True:
        state.has_replied = False
        state.commands.put_nowait(("PING",))
        await asyncio.sleep(PING_SECONDS)
        if not state.has_replied:
            raise RedisUnavailableError("the subscription does not answer a ping")
