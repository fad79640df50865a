import asyncio
from contextlib import AsyncExitStack, nullcontext
from functools import partial

import pytest

from goldtower_cli.stack.data_directory import build_sqlite_url
from goldtower_sdk import Client
from tests.support.containers import provide_shared_redis_url
from tests.support.deployment import Deployment
from tests.support.machine import Machine
from tests.support.notifying import run_notice_receivers, start_game_and_notifier
from tests.support.password_hashing import use_cheap_password_hashes
from tests.support.players import create_token_client
from tests.support.postgres import migrate_database, run_postgres


def pytest_addoption(parser):
    kinds = "redis", "valkey", "cluster"
    parser.addoption("--store", choices=kinds, default="redis", help="The kind of Redis.")


def pytest_configure(config):
    use_cheap_password_hashes()
    config.addinivalue_line("markers", "one_redis: needs the port or files of a single server")


def pytest_runtest_setup(item):
    if item.get_closest_marker("one_redis") and item.config.getoption("store") == "cluster":
        pytest.skip("needs the port or files of a single server")


@pytest.fixture(scope="session")
def store_kind(request):
    return request.config.getoption("store")


def _run_shared_deployment(directory, kind, database_url=None):
    deployment = Deployment(directory, database_url, kind)

    async def start(redis_url):
        await deployment.start_redis(redis_url)
        *deployment.games, deployment.matchmaker = await asyncio.gather(
            deployment.start_game(), deployment.start_game(), deployment.start_matchmaker()
        )
        deployment.address = deployment.games[0].address
        deployment.http_address = deployment.games[0].http_address
        deployment.worker = await deployment.start_worker(deployment.address, review_workers=1)

    redis_context = provide_shared_redis_url() if kind == "redis" else nullcontext("")
    with redis_context as url, asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(start(url))
        yield deployment
        runner.run(deployment.close())


@pytest.fixture(scope="session")
def shared_deployment(tmp_path_factory, store_kind):
    """Two game replicas, a matchmaker and a worker, shared by tests that inject no faults."""
    yield from _run_shared_deployment(tmp_path_factory.mktemp("shared"), store_kind)


@pytest.fixture(scope="session")
def gateway(shared_deployment):
    """The web gateway of `shared_deployment`."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(shared_deployment.start_web(shared_deployment.address))


@pytest.fixture(scope="module")  # Left idle for a whole run, it would cost more than restarts.
def notifying_deployment(tmp_path_factory, store_kind):
    """One game replica, a notifier and a worker, with a `mail` server and a `push` service."""
    deployment = Deployment(tmp_path_factory.mktemp("notifying"), kind=store_kind)

    async def start():
        await deployment.start_redis()
        await start_game_and_notifier(deployment)
        await deployment.start_worker(deployment.address, workers=1, hard_workers=0, hint_workers=0)

    with (
        run_notice_receivers(deployment),
        asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner,
    ):
        runner.run(start())
        yield deployment
        runner.run(deployment.close())


@pytest.fixture(scope="session")
def postgres():
    with run_postgres() as server:
        yield server


@pytest.fixture(scope="module")  # Left idle for a whole run, it would cost more than restarts.
def shared_postgres_deployment(tmp_path_factory, store_kind, postgres):
    directory = tmp_path_factory.mktemp("shared")
    yield from _run_shared_deployment(
        directory, store_kind, migrate_database(postgres.create_database())
    )


@pytest.fixture(
    params=["shared_deployment", "shared_postgres_deployment"], ids=["sqlite", "postgres"]
)
def sql_deployment(request):
    """Like `shared_deployment`, parametrized over SQLite and PostgreSQL."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["sqlite", "postgres"])
def empty_database_url(request, tmp_path):
    if request.param == "sqlite":
        return build_sqlite_url(tmp_path / "a directory?")
    return request.getfixturevalue("postgres").create_database()


@pytest.fixture
async def create_deployment(tmp_path):
    """A factory of deployments, by store kind and Redis options. They close after the test."""
    async with AsyncExitStack() as stack:
        yield partial(start_deployment, stack, tmp_path)


@pytest.fixture
async def isolated_deployment(create_deployment, store_kind):
    """A Redis for this test alone. The test starts the services that it needs."""
    return await create_deployment(store_kind)


@pytest.fixture
async def connect():
    """A factory of signed-in clients, which close after the test."""
    async with AsyncExitStack() as stack:
        yield partial(connect_client, stack)


async def start_deployment(stack, directory, kind, **options):
    deployment = Deployment(directory, kind=kind)
    await deployment.start_redis(**options)
    stack.push_async_callback(deployment.close)
    return deployment


async def connect_client(stack, address, session=None, **options):
    client = await stack.enter_async_context(Client(address, session=session, **options))
    if session is None:
        await client.sign_in_as_guest()
    return client


@pytest.fixture
def machine(shared_deployment, tmp_path):
    return Machine(tmp_path, shared_deployment.address)


@pytest.fixture
async def local_player(shared_deployment, machine, connect):
    client = await create_token_client(shared_deployment, connect, shared_deployment.address)
    machine.save_session(client.session)
    return client


@pytest.fixture
async def rival(shared_deployment, connect):
    return await create_token_client(shared_deployment, connect, shared_deployment.address)
