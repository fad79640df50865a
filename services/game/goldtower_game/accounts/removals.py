"""Delivers each ban or deletion to its consumers, at least once."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Final

import structlog

from goldtower_backend.access import AccessStore, Removal, RemovalStore
from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.event_loop import map_in_batches
from goldtower_backend.formats import UnsupportedFormatError
from goldtower_backend.metrics import LOOP_FAILURES
from goldtower_game.accounts.sessions import REMOVAL_CAUSES

POLL_SECONDS: Final = 0.25
REDELIVERY_SECONDS: Final = 5.0  # A call that was already in flight may still seat the player.

type RemovalConsumer = Callable[[str], Awaitable[None]]

log = structlog.get_logger()


class RemovalDispatcher:
    """Calls every consumer with a removed player's id. Consumers must be idempotent.

    Each replica delivers an event when it first reads it, and then every `REDELIVERY_SECONDS`.
    The event is closed once it is that old and every consumer has succeeded in one delivery.
    """

    def __init__(
        self,
        removals: RemovalStore,
        access: AccessStore,
        consumers: Mapping[str, RemovalConsumer],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._removals = removals
        self._access = access
        self._consumers = consumers
        self._clock = clock
        self._due_times: dict[Removal, float] = {}

    async def dispatch_pending(self) -> None:
        pending = await self._removals.list_pending()
        self._due_times = {each: self._due_times.get(each, 0) for each in pending}
        now = self._clock()
        await map_in_batches(
            self._dispatch, [each for each, due_time in self._due_times.items() if due_time <= now]
        )

    async def _dispatch(self, removal: Removal) -> None:
        player_id, now = removal.player_id, self._clock()
        is_final = now - removal.added_at >= REDELIVERY_SECONDS
        # The event is added before the revocation. Waiting for that lets streams name the cause.
        if (
            not is_final
            and (await self._access.read_revocation(player_id)).cause not in REMOVAL_CAUSES
        ):
            return
        outcomes = await asyncio.gather(
            *(self._deliver(name, player_id) for name in self._consumers)
        )
        self._due_times[removal] = now + REDELIVERY_SECONDS
        if is_final and all(outcomes):
            await self._removals.close(player_id)

    async def _deliver(self, consumer_name: str, player_id: str) -> bool:
        """Return whether the consumer succeeded."""
        context = {"consumer": consumer_name, "player_id": player_id}
        try:
            await self._consumers[consumer_name](player_id)
        except UnsupportedFormatError:
            log.info("removal left to a newer replica", **context)
        except RedisUnavailableError as error:
            LOOP_FAILURES.labels("removals").inc()
            log.warning("removal postponed", error=str(error), **context)
        except Exception:
            LOOP_FAILURES.labels("removals").inc()
            log.exception("removal consumer failed", **context)
        else:
            return True
        return False
