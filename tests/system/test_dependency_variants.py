"""Non-default dependencies: spawned workers, Redis URL options, PgBouncer and old SQLite."""

import asyncio
import os
import subprocess
import sys

import psutil
import pytest

from goldtower_backend.lineup import Mode
from goldtower_cli.runtime.directories import get_cache_directory
from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.ports import LOOPBACK, is_listening, reserve_free_ports
from tests.support.players import (
    PASSWORD,
    play_to_end,
    play_to_turn,
    register_client,
    start_match_for,
    wait_for_hint,
)
from tests.support.postgres import Postgres, migrate_database
from tests.support.programs import find_program, find_program_directory
from tests.support.tasks import start_match_with_bot_to_act
from tests.support.waiting import wait_for_item

FORCE_SPAWN_SCRIPT = """
from billiard import context
context._default_context._default_context = context.SpawnContext()
"""
QUICK_ONLY = {"workers": 1, "hard_workers": 0, "hint_workers": 0}


async def exercise_sql_queries(deployment, connect, game):
    winner, loser = [await register_client(await connect(game.address)) for _ in range(2)]
    match_id, seated = await start_match_for(deployment, winner, loser, mode=Mode.RANKED)
    await play_to_turn(match_id, seated, 3)
    await loser.resign(match_id)
    await winner.summary(match_id)
    await winner.change_password(PASSWORD, "another password")
    for _ in range(8):  # The driver would prepare a statement that it has run five times.
        assert (await winner.profile()).rating.value == 1531
    await loser.delete_account(PASSWORD)
    assert game.read_metric("goldtower_sql_errors_total") == 0


async def test_spawned_workers_play_and_give_hints(isolated_deployment, connect):
    (isolated_deployment.directory / "sitecustomize.py").write_text(FORCE_SPAWN_SCRIPT)
    game, path = (
        await isolated_deployment.start_game(),
        os.pathsep.join([str(isolated_deployment.directory), os.environ.get("PYTHONPATH", "")]),
    )
    worker = await isolated_deployment.start_worker(
        game.address, {"PYTHONPATH": path}, workers=1, hard_workers=0
    )
    client = await connect(game.address)
    await play_to_end(client, await start_match_with_bot_to_act(client, "random"))
    assert await wait_for_hint(
        client, await wait_for_item(client.decisions(await client.start_bot_match()))
    )
    assert all(line.startswith("{") for line in worker.read_log().splitlines())
    processes = psutil.Process(worker.child.pid).children(recursive=True)
    assert sum("spawn_main" in " ".join(each.cmdline()) for each in processes) == 2


@pytest.mark.one_redis
async def test_redis_url_accepts_redis_py_options(isolated_deployment, connect):
    options = "password=password&db=3&health_check_interval=1&socket_timeout=4&protocol=3"
    url = f"redis://{LOOPBACK}:{isolated_deployment.redis_port}?{options}"
    game = await isolated_deployment.start_game_in_process(redis_url=url)
    await isolated_deployment.start_worker(game.address, redis_url=url, **QUICK_ONLY)
    client = await connect(game.address)
    await play_to_end(client, await start_match_with_bot_to_act(client, "random"))
    assert [*isolated_deployment.redis.info("keyspace")] == ["db3"]


async def test_postgresql_works_behind_pgbouncer(isolated_deployment, connect, postgres):
    program = find_program("pgbouncer")
    (port,), name = reserve_free_ports(1), postgres.create_database().rpartition("/")[2]
    (config := isolated_deployment.directory / "pgbouncer.ini").write_text(
        f"[databases]\n* = host={LOOPBACK} port={postgres.port} user=tests password=tests\n"
        f"[pgbouncer]\nlisten_addr = {LOOPBACK}\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n"
    )
    as_user = ["-u", "nobody"] if os.geteuid() == 0 else []  # It does not run as root.
    command = [program, *as_user, str(config)]
    await isolated_deployment.start_child(
        ChildProcess(
            "pgbouncer",
            command,
            isolated_deployment.directory / "pgbouncer.log",
            lambda: is_listening(LOOPBACK, port),
        )
    )
    isolated_deployment.database_url = migrate_database(Postgres(port).build_database_url(name))
    await exercise_sql_queries(isolated_deployment, connect, await isolated_deployment.start_game())


async def test_sqlite_without_returning_is_supported(isolated_deployment, connect):
    prefix = (
        await find_program_directory(
            "sqlite 3.34", "sqlite", get_cache_directory() / "old", "=3.34"
        )
    ).parent
    # Python was built for a newer one, which must supply the symbols that 3.34 lacks.
    system_libraries = [
        each.path for each in psutil.Process().memory_maps() if "libsqlite3" in each.path
    ]
    old = {"LD_PRELOAD": " ".join([str(prefix / "lib" / "libsqlite3.so"), *system_libraries])}
    asking = [sys.executable, "-c", "import sqlite3; print(sqlite3.sqlite_version)"]
    if not system_libraries:
        pytest.skip("this Python links SQLite statically, so it cannot be replaced")
    assert await asyncio.to_thread(has_output, asking, old, "3.34")
    game = await isolated_deployment.start_game(old)
    assert any(str(prefix) in each.path for each in psutil.Process(game.child.pid).memory_maps())
    await exercise_sql_queries(isolated_deployment, connect, game)


def has_output(command, variables, text):
    return text in subprocess.run(command, env=variables, capture_output=True, text=True).stdout
