"""The outbox of pending deliveries. Each is retried until a worker finishes it: at-least-once."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import StrEnum
from typing import Final, NamedTuple

from goldtower_backend.background import run_in_background
from goldtower_backend.lifecycle import run_periodically
from goldtower_backend.lineup import generate_id
from goldtower_backend.notices.keys import Keys
from goldtower_backend.redis.store import Script, Store, decode_text

BATCH_SIZE: Final = 100
LOCK_MS: Final = 10_000  # The lock's TTL, which bounds the delay after a worker crashes.
DELIVERY_TASK_SECONDS: Final = 300.0  # By then the outbox has sent another.
RENEW_SECONDS: Final = 2.0


class Channel(StrEnum):
    """A kind of delivery. Each comment gives the outbox member that identifies one."""

    PUSH = "push"  # A player's id.
    MAIL = "mail"  # A player's id.
    CONFIRM = "confirm"  # The id of a mail address.
    RESET = "reset"  # The name or address that was typed.
    UNDO = "undo"  # The id of a mail address that was replaced or erased.


class OutboxBatch(NamedTuple):
    members: list[str]
    backlog: int  # All that are due, whether or not their next try has come.
    max_wait_ms: int


class Outbox:
    def __init__(self, store: Store) -> None:
        self._keys = Keys(store)
        self._add = Script(store, __package__, "add")
        self._take = Script(store, __package__, "take")
        self._lock = Script(store, __package__, "lock")
        self._read_wait = Script(store, __package__, "read_wait")
        self._postpone = Script(store, __package__, "postpone")
        self._finish = Script(store, __package__, "finish")

    async def add(self, channel: Channel, member: str) -> None:
        await self._add(self._keys.get_outbox_keys(channel), [member])

    async def take(self, channel: Channel) -> OutboxBatch:
        members, backlog, max_wait_ms = await self._take(
            self._keys.get_outbox_keys(channel), [BATCH_SIZE]
        )
        return OutboxBatch([decode_text(each) for each in members], backlog, max_wait_ms)

    @asynccontextmanager
    async def acquire_lock(self, channel: Channel, member: str) -> AsyncIterator[bool]:
        """Yield whether the lock was acquired: not if the delivery is locked or is not due."""
        keys, holder = (
            [self._keys.get_outbox_keys(channel)[0], self._keys.get_lock_key(channel, member)],
            generate_id(),
        )

        async def renew() -> None:
            await self._lock(keys, [member, holder, LOCK_MS])

        if not await self._lock(keys, [member, holder, LOCK_MS]):
            yield False
            return
        try:
            async with run_in_background(run_periodically("outbox lock", renew, RENEW_SECONDS)):
                yield True
        finally:
            await self._lock(keys, [member, holder, 0])

    async def read_wait_ms(self, channel: Channel, member: str) -> int:
        """Return how long the delivery has been due."""
        return int(await self._read_wait(self._keys.get_outbox_keys(channel)[:1], [member]))

    async def postpone_retry(self, channel: Channel, member: str, delay_ms: int) -> None:
        """Delay the next attempt. A new notice still brings it forward."""
        await self._postpone(self._keys.get_outbox_keys(channel)[1:], [member, delay_ms])

    async def finish(self, channel: Channel, member: str) -> None:
        await self._finish(self._keys.get_outbox_keys(channel), [member, 0])

    async def finish_notices(
        self, channel: Channel, player_id: str, last_id: int, retry_at: int = 0
    ) -> None:
        """Finish an inbox's delivery up to `last_id`, or reschedule it for `retry_at`."""
        keys = [*self._keys.get_outbox_keys(channel), self._keys.get_inbox_key(player_id)]
        await self._finish(keys, [player_id, retry_at, last_id])
