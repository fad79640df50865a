"""The checks of Redis and SQL that `goldtower up` makes before it starts any service."""

from contextlib import closing, suppress

from redis import ResponseError

from goldtower_backend.errors import RedisUnavailableError, StartupError
from goldtower_backend.redis.durability import check_durability, read_node_statuses
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import PREFIX
from goldtower_cli.stack.redis_server import MIN_REDIS_VERSION
from goldtower_game.installation.identity import InstallationIdentity
from goldtower_game.settings import StorageSettings
from goldtower_game.sql.database import Database, DatabaseUnavailableError


async def check_stores(settings: StorageSettings, accepts_loss: bool) -> str:
    """Raise `StartupError` if the game service would. Return the loss that was accepted, if any."""
    accepted = settings.accepted_redis_settings
    try:
        with closing(Database(settings.database_url.get_secret_value())) as database:
            async with Store(settings) as store:
                await check_redis(store, settings)
                identity = InstallationIdentity(store, database, accepted)
                if accepts_loss:
                    return await identity.accept_loss()
                await identity.verify()
    except RedisUnavailableError as error:
        raise StartupError(f"cannot use the Redis at {PREFIX}REDIS_URL: {error}") from None
    except DatabaseUnavailableError:
        pass  # Matches run without SQL. The game service repeats the check when SQL is back.
    return ""


async def check_redis(store: Store, settings: StorageSettings) -> None:
    """Raise `StartupError` if Redis is too old, or has an unsafe setting that is not accepted."""
    with suppress(ResponseError):  # An ACL may forbid INFO.
        version = await store.read_server_version()
        if int(version.partition(".")[0]) < MIN_REDIS_VERSION:
            raise StartupError(
                f"{PREFIX}REDIS_URL names Redis {version}; {MIN_REDIS_VERSION} is the oldest"
            )
    check_durability(await read_node_statuses(store), settings.accepted_redis_settings)
