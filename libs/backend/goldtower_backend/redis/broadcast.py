"""The pub/sub channel that every replica subscribes to, for changes much rarer than moves.

A message is a topic: the id of the player, the room or the hint that has changed. Messages can be
lost, so each listener also reads its topic again every few seconds.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from goldtower_backend.errors import ShuttingDownError
from goldtower_backend.redis.pubsub import PubSub
from goldtower_backend.redis.store import Store


class Listener:
    """One call's subscription to a topic."""

    def __init__(self, broadcast: Broadcast) -> None:
        self._broadcast = broadcast
        self.changed = asyncio.Event()

    async def wait(self, timeout: float) -> bool:
        """Return True on a change since the last wait, or False after `timeout`."""
        if not self._broadcast.is_closed:
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout):
                    await self.changed.wait()
        has_changed = self.changed.is_set()
        self.changed.clear()
        if self._broadcast.is_closed:
            raise ShuttingDownError
        return has_changed


class Broadcast:
    """Passes the channel's topics on to this process's listeners and callbacks."""

    def __init__(self, store: Store) -> None:
        self._channel = store.broadcast_channel
        self._listeners: defaultdict[str, set[Listener]] = defaultdict(set)
        self._callbacks: list[Callable[[str | None], None]] = []
        self.is_closed = False
        self.pubsub = PubSub(store.servers, sharded=False)
        self.pubsub.subscribe(self._channel, self._receive)

    @property
    def is_subscribed(self) -> bool:
        return self.pubsub.is_subscribed(self._channel)

    def add_callback(self, callback: Callable[[str | None], None]) -> None:
        """`callback` gets every topic, or None when any message may have been lost."""
        self._callbacks.append(callback)

    @contextmanager
    def listen(self, topic: str) -> Iterator[Listener]:
        listener = Listener(self)
        self._listeners[topic].add(listener)
        try:
            yield listener
        finally:
            self._listeners[topic].remove(listener)
            if not self._listeners[topic]:
                del self._listeners[topic]

    def notify_local_listeners(self, topic: str) -> None:
        """Notify this process's listeners of a change, without publishing it."""
        for listener in self._listeners.get(topic, ()):
            listener.changed.set()

    def has_listeners(self, topic: str) -> bool:
        return topic in self._listeners

    def close(self) -> None:
        """Make every current and future `Listener.wait` raise `ShuttingDownError`."""
        self.is_closed = True
        self._receive(None)

    def _receive(self, message: bytes | None) -> None:
        topic = None if message is None else message.decode()
        for callback in self._callbacks:
            callback(topic)
        for each in self._listeners if topic is None else (topic,):
            self.notify_local_listeners(each)
