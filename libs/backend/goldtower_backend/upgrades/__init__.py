"""Migrates Redis from an earlier release, whose processes cannot run beside this release's."""

from contextlib import suppress
from typing import Final

from goldtower_backend.errors import RedisUnavailableError, StartupError
from goldtower_backend.heartbeats import HeartbeatProbe
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import ServiceSettings

EARLIER_RELEASE_MESSAGE: Final = (
    "a game replica of an earlier release is running on this Redis. Stop every process of that "
    "release, run `goldtower migrate`, then start this one"
)


async def check_no_earlier_release(probe: HeartbeatProbe) -> None:
    if await probe.is_replica_running(earlier_release_only=True):
        raise StartupError(EARLIER_RELEASE_MESSAGE)


async def refuse_earlier_release(settings: ServiceSettings) -> None:
    """Run `check_no_earlier_release` on a connection of its own. An unreachable Redis passes."""
    with suppress(RedisUnavailableError):
        async with Store(settings) as store:
            await check_no_earlier_release(HeartbeatProbe(store))
