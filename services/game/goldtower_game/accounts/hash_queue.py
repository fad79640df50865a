"""The bounded queue in front of the thread that runs Argon2."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Final

from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError

MAX_QUEUE_LENGTH: Final = 256
MAX_QUEUE_LENGTH_PER_ADDRESS: Final = 64
# A password change waits twice, and both waits must fit in the SDK's 10-second deadline.
MAX_WAIT_SECONDS: Final = 3.0
RETRY_AFTER_SECONDS: Final = 1


@dataclass
class _AddressQueue:
    length: int = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class HashQueue:
    """Runs one job at a time: a hash takes 64 MiB, and sign-ins must leave a core for play.

    Client addresses are served round-robin, so a flood from one does not starve the others.
    """

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "passwords")
        self._executor_lock = asyncio.Lock()
        self._queues: dict[str, _AddressQueue] = {}
        self._length = 0

    async def run_job[T](
        self, job: Callable[[], T], address: str, *, is_follow_up: bool = False
    ) -> T:
        """Return `job()`, or raise TRY_AGAIN if the queue is full or `MAX_WAIT_SECONDS` pass.

        A follow-up is a call's second job. It bypasses the limits and its address's queue, because
        rejecting it would waste the first job. The rate of first jobs bounds their number.
        """
        if is_follow_up:
            async with self._executor_lock:
                return await self._execute_job(job)
        queue = self._queues.get(address) or _AddressQueue()
        if self._length >= MAX_QUEUE_LENGTH or queue.length >= MAX_QUEUE_LENGTH_PER_ADDRESS:
            raise _build_busy_error()
        self._queues[address] = queue
        queue.length += 1
        self._length += 1
        try:
            async with AsyncExitStack() as locks:
                try:
                    async with asyncio.timeout(MAX_WAIT_SECONDS):
                        await locks.enter_async_context(queue.lock)
                        await locks.enter_async_context(self._executor_lock)
                except TimeoutError:
                    raise _build_busy_error() from None
                return await self._execute_job(job)
        finally:
            queue.length -= 1
            self._length -= 1
            if not queue.length:
                del self._queues[address]

    async def _execute_job[T](self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._executor, job)


def _build_busy_error() -> RequestError:
    message = MessageTemplate("hash_queue_full", "the server is busy checking passwords: try again")
    return RequestError(Reason.TRY_AGAIN, message, retry_after_seconds=str(RETRY_AFTER_SECONDS))
