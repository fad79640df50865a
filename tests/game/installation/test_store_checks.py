"""A game service and `up` start only on a durable Redis, and on the stores of one installation."""

import asyncio
import secrets
from contextlib import AsyncExitStack, closing

import pytest
from prometheus_client import REGISTRY
from redis import Redis

from goldtower.v1.matches_pb2 import ResignRequest
from goldtower_backend.errors import StartupError
from goldtower_backend.installation import InstallationStore
from goldtower_cli.stack.data_directory import build_sqlite_url
from goldtower_cli.stack.ports import LOOPBACK
from goldtower_cli.stack.redis_server import build_redis_url
from goldtower_game.installation.identity import InstallationIdentity, StoreMismatchError
from goldtower_game.sql import installation as sql
from goldtower_game.sql.database import Database, DatabaseUnavailableError
from tests.support import raw
from tests.support.commands import run_cli
from tests.support.postgres import migrate_database
from tests.support.proxy import Proxy
from tests.support.waiting import assert_rpc_error, wait_until

HIDDEN_CONFIG = "ACL", "SETUSER", "default", "-config"


async def run_command(deployment, *arguments, **settings):
    settings = deployment.settings | settings
    return await asyncio.to_thread(run_cli, deployment.directory, *arguments, **settings)


async def read_status(deployment, game):
    done = await run_command(deployment, "status", f"{LOOPBACK}:{game.metrics_port}")
    return " ".join(done.stdout.split())


@pytest.fixture
async def open_identity(isolated_deployment):
    """A factory of `InstallationIdentity` objects. Each simulates one replica."""
    async with AsyncExitStack() as stack:

        async def open_identity(database_url, accepted=()):
            database = stack.enter_context(closing(Database(database_url)))
            store = await stack.enter_async_context(isolated_deployment.create_store())
            return InstallationIdentity(store, database, accepted)

        yield open_identity


@pytest.mark.parametrize(
    ("name", "unsafe", "safe"),
    [
        ("appendonly", "no", "yes"),
        ("appendfsync", "everysec", "always"),
        ("no-appendfsync-on-rewrite", "yes", "no"),
        ("maxmemory-policy", "volatile-lru", "noeviction"),
    ],
)
async def test_unsafe_setting_is_refused_until_it_is_accepted(
    isolated_deployment, connect, name, unsafe, safe
):
    isolated_deployment.redis.config_set("appendfsync", "always")
    isolated_deployment.redis.config_set(name, unsafe)
    with pytest.raises(StartupError, match=rf"`{name} {safe}` \(now {unsafe}\).*_REDIS={name}$"):
        await isolated_deployment.start_game_in_process(accept_unsafe_redis="")
    game = await isolated_deployment.start_game_in_process(accept_unsafe_redis=name)
    assert await (await connect(game.address)).start_bot_match()


@pytest.mark.one_redis
async def test_up_refuses_a_stock_redis(create_deployment):
    stock = await create_deployment("redis", appendonly="no", appendfsync="everysec")
    done = await run_command(stock, "up", "--port", 0, accept_unsafe_redis="")
    assert done.returncode == 1
    assert "`appendonly yes` (now no), `appendfsync always` (now everysec)" in done.stderr


@pytest.mark.one_redis
async def test_redis_that_hides_config_is_checked_by_info(isolated_deployment):
    isolated_deployment.redis.execute_command(
        "ACL", "SETUSER", "operator", "on", ">password", "+@all"
    )
    isolated_deployment.redis.execute_command(*HIDDEN_CONFIG)
    with Redis(
        LOOPBACK, isolated_deployment.redis_port, username="operator", password="password"
    ) as operator:
        operator.config_set("maxmemory-policy", "allkeys-lru")
        with pytest.raises(StartupError, match=r"`maxmemory-policy noeviction` \(now allkeys-lru"):
            await isolated_deployment.start_game_in_process(accept_unsafe_redis="")
        operator.config_set("maxmemory-policy", "noeviction")
        operator.execute_command("ACL", "SETUSER", "default", "-info")
        with pytest.raises(StartupError, match=r"`appendonly yes` \(now hidden"):
            await isolated_deployment.start_game_in_process(accept_unsafe_redis="")
        operator.execute_command("ACL", "SETUSER", "default", "+info")
    await isolated_deployment.start_game_in_process(accept_unsafe_redis="")


async def test_every_node_of_a_cluster_is_checked(create_deployment):
    cluster = await create_deployment("cluster", copies=True)
    ports = []
    for server in cluster.redis_servers[1:]:
        with Redis.from_url(build_redis_url(server.port, "password")) as node:
            node.config_set("maxmemory-policy", "allkeys-lru")
        ports.append(server.port)
    with pytest.raises(StartupError) as caught:
        await cluster.start_game_in_process()
    assert [port for port in ports if f":{port}, set" in str(caught.value)] == ports


async def test_status_names_a_setting_and_a_store_that_change_while_it_runs(
    isolated_deployment, connect
):
    game = await isolated_deployment.start_game()
    client = await connect(game.address)
    isolated_deployment.error_logs.allow(event="Redis can lose")
    isolated_deployment.error_logs.allow(event="Redis was lost")
    isolated_deployment.redis.config_set("maxmemory-policy", "allkeys-lru")
    isolated_deployment.redis.flushall()
    await wait_until(lambda: game.read_metric("goldtower_store_fault", fault="mismatch"))
    await wait_until(lambda: game.read_metric("goldtower_redis_unsafe_setting", accepted="false"))
    status = await read_status(isolated_deployment, game)
    assert "! Redis can lose data: set `maxmemory-policy noeviction`" in status
    assert "! Redis or the database was lost" in status
    assert "accepted: Redis's appendfsync" in status

    assert (
        "Accepted: Redis was lost"
        in (await run_command(isolated_deployment, "admin", "accept-loss")).stdout
    )
    assert await client.start_bot_match()


@pytest.mark.parametrize(
    ("lost", "message"),
    [("redis", "Redis was lost"), ("sql", "database was lost"), ("swapped", "different install")],
)
async def test_lost_store_is_refused_until_the_loss_is_accepted(
    isolated_deployment, open_identity, connect, lost, message
):
    await (
        await open_identity(migrate_database(isolated_deployment.database_url))
    ).verify_or_adopt()
    if lost != "sql":
        isolated_deployment.redis.flushall()
    if lost != "redis":
        other_url = migrate_database(build_sqlite_url(isolated_deployment.directory / "other"))
        if lost == "swapped":
            await (await open_identity(other_url)).verify_or_adopt()
        else:
            isolated_deployment.database_url = other_url
    for _ in range(2):  # A refusal adopts nothing.
        with pytest.raises(StartupError, match=f"{message}.*goldtower restore.*accept-loss"):
            await isolated_deployment.start_game_in_process()
    for arguments in (
        ("backup", isolated_deployment.directory / "backup.zip"),
        ("admin", "players"),
    ):
        assert message in (await run_command(isolated_deployment, *arguments)).stderr

    assert message in (await run_command(isolated_deployment, "admin", "accept-loss")).stdout
    assert (
        "Nothing was changed"
        in (await run_command(isolated_deployment, "admin", "accept-loss")).stdout
    )
    assert await (
        await connect((await isolated_deployment.start_game_in_process()).address)
    ).start_bot_match()


async def test_concurrent_replicas_adopt_one_id(
    isolated_deployment, open_identity, empty_database_url
):
    migrate_database(empty_database_url)
    replicas = [await open_identity(empty_database_url) for _ in range(6)]
    await asyncio.gather(*(replica.verify_or_adopt() for replica in replicas))
    redis_id, stored = await replicas[0].verify()
    assert redis_id
    assert stored == (redis_id, True)


@pytest.mark.parametrize("is_in_redis", [False, True])
async def test_adoption_resumes_after_a_kill_between_its_writes(
    isolated_deployment, open_identity, is_in_redis
):
    with closing(Database(migrate_database(isolated_deployment.database_url))) as database:
        pending = await database.write(sql.get_or_create_id)
    if is_in_redis:
        async with isolated_deployment.create_store() as store:
            await InstallationStore(store).set_id_if_absent(pending.value)
    await isolated_deployment.start_game_in_process()
    identity = await open_identity(isolated_deployment.database_url)
    assert await identity.verify() == (pending.value, (pending.value, True))


async def test_empty_redis_is_no_mismatch_once_its_lack_of_persistence_is_accepted(
    isolated_deployment, open_identity
):
    identity = await open_identity(
        migrate_database(isolated_deployment.database_url), accepted=["appendonly"]
    )
    await identity.verify_or_adopt()
    ids = await identity.verify()
    isolated_deployment.redis.flushall()
    await identity.verify_or_adopt()
    assert await identity.verify() == ids

    async with isolated_deployment.create_store() as store:
        await InstallationStore(store).replace_id(secrets.token_hex(8))
    with pytest.raises(StoreMismatchError):
        await identity.verify()


async def test_game_plays_while_sql_is_down_at_start_and_checks_it_on_its_return(
    isolated_deployment, open_identity, postgres, connect
):
    await (
        await open_identity(migrate_database(isolated_deployment.database_url))
    ).verify_or_adopt()
    async with Proxy(postgres.port) as proxy:
        proxy.is_refusing = True
        url = migrate_database(postgres.create_database()).replace(
            f":{postgres.port}/", f":{proxy.port}/"
        )
        client = await connect(
            (await isolated_deployment.start_game_in_process(database_url=url)).address
        )
        match_id = await client.start_bot_match()
        proxy.is_refusing = False
        (error,) = await wait_until(isolated_deployment.error_logs.list_unexpected)
        assert "the database was lost" in error["event"]
        isolated_deployment.error_logs.allow(event="the database was lost")
        async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN"):
            await raw.call_rpc(client, ResignRequest(match_id=match_id))


def test_full_database_is_reported_until_a_write_succeeds(tmp_path):
    def write_past_the_limit(connection):
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
        connection.exec_driver_sql("INSERT INTO installation VALUES ('key', zeroblob(1000000))")

    with closing(Database(migrate_database(build_sqlite_url(tmp_path)))) as database:
        with pytest.raises(DatabaseUnavailableError, match="full"):
            database.transact(True, write_past_the_limit)
        assert REGISTRY.get_sample_value("goldtower_sql_disk_full") == 1
        database.transact(True, sql.get_or_create_id)
        assert REGISTRY.get_sample_value("goldtower_sql_disk_full") == 0
