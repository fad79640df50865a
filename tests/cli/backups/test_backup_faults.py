"""`backup` and `restore` with mistyped settings, interruptions, a full disk and other versions."""

import asyncio
import json
import os
import shutil
import signal
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile

import psycopg
import pytest

from goldtower_backend import restoring
from goldtower_backend.errors import StartupError
from goldtower_backend.installation import InstallationStore
from goldtower_cli.backups import dump_tools
from goldtower_cli.backups.postgres_script import run_dump_script
from goldtower_cli.backups.scratch import create_scratch_directory
from goldtower_cli.stack.data_directory import DATABASE_FILE, SECRET_FILE, build_sqlite_url
from goldtower_cli.stack.inventory import INVENTORY_FILE, Inventory
from goldtower_cli.stack.redis_server import find_redis
from goldtower_game.sql import installation
from goldtower_game.sql.database import Database
from goldtower_sdk import Client
from tests.support.commands import GOLDTOWER, build_environment, run_cli
from tests.support.deployment import run_forked_stack
from tests.support.fork_server import ForkedProcess
from tests.support.players import PASSWORD
from tests.support.postgres import find_postgres_bin_directory, migrate_database
from tests.support.waiting import TIMEOUT_SECONDS, wait_until


def start_stack(data_directory, **options):
    return run_forked_stack(
        data_directory, "127.0.0.1", 0, print, service_names=("game", "web"), **options
    )


async def run_command(home, *arguments, **settings):
    return await asyncio.to_thread(run_cli, home, *arguments, **settings)


async def register_and_play(data_directory):
    async with start_stack(data_directory) as stack, Client(stack.address) as client:
        await client.register("Aoi", PASSWORD)
        await client.start_bot_match()


async def assert_is_restored(data_directory):
    async with start_stack(data_directory) as stack, Client(stack.address) as client:
        await client.sign_in("Aoi", PASSWORD)
        assert await client.live_match()


def read_installation_id(data_directory):
    with closing(Database(build_sqlite_url(data_directory))) as database:
        return database.transact(False, installation.read_id)


@pytest.fixture(scope="module")
def source_directory(tmp_path_factory):
    """The data directory of a stopped stack. Tests must not modify it."""
    data_directory = tmp_path_factory.mktemp("source") / "data"
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(register_and_play(data_directory))
    return data_directory


@pytest.fixture(scope="module")
def backup_file(source_directory):
    done = run_cli(
        source_directory.parent,
        "backup",
        file := source_directory.with_name("backup.zip"),
        "--data",
        source_directory,
    )
    assert done.returncode == 0, done.stderr
    return file


@pytest.fixture
def temporary_directory(tmp_path, monkeypatch):
    (directory := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(directory))
    return directory


async def interrupt_in_tool(home, tool, script, signal_number, *arguments, **settings):
    """Run a command whose `tool` first runs `script`, which may call `stall`. Signal it there."""
    (directory := home / "bin").mkdir()
    real_tool, stalled = (await find_redis(print)).with_name(tool), directory / "stalled"
    (directory / tool).write_text(
        f'#!/bin/sh\nstall() {{ : > "{stalled}"; exec sleep 600; }}\n{script}\n'
        f'exec "{real_tool}" "$@"\n'
    )
    (directory / tool).chmod(0o700)
    variables = build_environment(home, **settings) | {"PATH": f"{directory}:{os.environ['PATH']}"}
    with TemporaryFile() as output:
        process = ForkedProcess(arguments, variables, [output.fileno()] * 3)
    await wait_until(stalled.exists)
    os.killpg(process.pid, signal_number)
    assert await asyncio.to_thread(process.wait, TIMEOUT_SECONDS) in (130, -signal.SIGKILL)


async def interrupt_restore(home, signal_number, *arguments, flag="--dbfilename", **settings):
    """Interrupt at the first Redis with `flag`. By default, the one that reads the backup."""
    stall = f'case "$*" in *{flag}*) stall; esac'
    await interrupt_in_tool(
        home, "redis-server", stall, signal_number, "restore", *arguments, **settings
    )


@pytest.mark.parametrize(
    ("signal_number", "flag"),
    [(signal.SIGINT, "--dbfilename"), (signal.SIGKILL, "--dbfilename"), (signal.SIGKILL, "--port")],
)
async def test_interrupted_restore_is_refused_by_up_and_starts_over(
    source_directory, backup_file, tmp_path, temporary_directory, signal_number, flag
):
    target = tmp_path / "data"
    await interrupt_restore(tmp_path, signal_number, backup_file, "--data", target, flag=flag)
    await wait_until(lambda: not [*temporary_directory.glob(".goldtower-*")])
    with pytest.raises(StartupError, match=r"restore has not finished.*starts over"):
        async with start_stack(target):
            pass

    done = await run_command(tmp_path, "restore", backup_file, "--data", target)
    assert done.returncode == 0, done.stderr
    for undone in ("Accounts deleted since", "Passwords", "Later bans"):
        assert undone in done.stdout
    assert (target / SECRET_FILE).read_text() == (source_directory / SECRET_FILE).read_text()
    assert read_installation_id(target) == read_installation_id(source_directory)
    await assert_is_restored(target)


async def test_second_restore_erases_only_the_stores_of_the_unfinished_one(
    isolated_deployment, source_directory, backup_file, tmp_path
):
    isolated_deployment.namespace = "goldtower"
    await interrupt_restore(tmp_path, signal.SIGKILL, backup_file, **isolated_deployment.settings)
    with pytest.raises(StartupError, match="restore has not finished"):
        await isolated_deployment.start_game_in_process()
    isolated_deployment.redis.set("goldtower:{0}:partial", "from the first restore")
    shutil.copy(source_directory / DATABASE_FILE, tmp_path / DATABASE_FILE)
    (other := tmp_path / "other").mkdir()
    shutil.copy(source_directory / DATABASE_FILE, other)

    elsewhere = isolated_deployment.settings | {"database_url": build_sqlite_url(other)}
    done = await run_command(tmp_path, "restore", backup_file, **elsewhere)
    assert "database is not empty" in done.stderr
    for flags, is_kept in ((["--dry-run"], True), ([], False)):
        done = await run_command(
            tmp_path, "restore", backup_file, *flags, **isolated_deployment.settings
        )
        assert done.returncode == 0, done.stderr
        assert isolated_deployment.redis.exists("goldtower:{0}:partial") == is_kept
    async with isolated_deployment.create_store() as store:
        record = await InstallationStore(store).read_record()
    assert record == (read_installation_id(source_directory).value, "")


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
async def test_interrupted_backup_leaves_no_file(source_directory, tmp_path, signal_number):
    (output_directory := tmp_path / "out").mkdir()
    stall = 'for last; do :; done; echo partial > "$last"; stall'
    arguments = "backup", output_directory / "backup.zip", "--data", source_directory
    await interrupt_in_tool(tmp_path, "redis-cli", stall, signal_number, *arguments)
    await wait_until(lambda: not [*output_directory.iterdir()])


def test_abandoned_scratch_directory_is_deleted_and_one_in_use_is_kept(tmp_path):
    with create_scratch_directory(tmp_path) as in_use:
        (in_use / "dump").touch()
        abandoned = shutil.copytree(in_use, f"{in_use}-copy")
        with create_scratch_directory(tmp_path):
            assert (in_use.exists(), Path(abandoned).exists()) == (True, False)
    assert [*tmp_path.iterdir()] == []


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_failed_write_is_reported_and_leaves_no_file(
    source_directory, backup_file, tmp_path, temporary_directory, command
):
    arguments = {
        "backup": [temporary_directory / "backup.zip", "--data", source_directory],
        "restore": [backup_file, "--data", tmp_path / "data"],
    }
    limited = ["sh", "-c", 'ulimit -f 128; exec "$@"', "sh", GOLDTOWER, command]
    done = subprocess.run(
        limited + arguments[command],
        env=build_environment(tmp_path),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert "goldtower: cannot " in done.stderr
    assert str(temporary_directory) in done.stderr
    assert [*temporary_directory.iterdir()] == []


@pytest.mark.parametrize("command", ["admin players", "backup backup.zip", "migrate", "status"])
def test_mistyped_data_directory_is_named_and_not_created(tmp_path, command):
    done = run_cli(tmp_path, *command.split(), "--data", tmp_path / "typo")
    assert (done.returncode, f"no directory {tmp_path / 'typo'}" in done.stderr) == (1, True)
    assert [*tmp_path.iterdir()] == []


def test_directory_without_a_site_is_left_empty(tmp_path):
    done = run_cli(tmp_path, "admin", "players", "--data", tmp_path)
    assert (done.returncode, f"no database {tmp_path / DATABASE_FILE}" in done.stderr) == (1, True)
    assert [*tmp_path.iterdir()] == []


async def test_up_and_backup_read_the_same_secrets_directory(tmp_path, monkeypatch):
    data_directory, elsewhere = tmp_path / "data", tmp_path / "elsewhere"
    (tmp_path / "GOLDTOWER_DATABASE_URL").write_text(f"{build_sqlite_url(elsewhere)}\n")
    with monkeypatch.context() as patch:
        patch.setenv("GOLDTOWER_SECRETS_DIR", str(tmp_path))
        await register_and_play(data_directory)
    assert not (data_directory / DATABASE_FILE).exists()
    arguments = "backup", (file := tmp_path / "backup.zip"), "--data", data_directory
    assert (await run_command(tmp_path, *arguments, secrets_dir=tmp_path)).returncode == 0
    assert b"Aoi" in zipfile.ZipFile(file).read("sql.dump")

    with pytest.raises(StartupError, match="the database was lost or replaced"):
        async with start_stack(data_directory):
            pass


def test_previously_ignored_secret_file_requires_accept_loss(
    source_directory, tmp_path, monkeypatch
):
    data_directory = shutil.copytree(source_directory, tmp_path / "data")
    inventory = json.loads((data_directory / INVENTORY_FILE).read_text())
    (data_directory / INVENTORY_FILE).write_text(json.dumps(inventory | {"format": 1}))
    (tmp_path / "GOLDTOWER_DATABASE_URL").write_text(build_sqlite_url(tmp_path))
    monkeypatch.setenv("GOLDTOWER_SECRETS_DIR", str(tmp_path))
    with pytest.raises(StartupError, match=f"DATABASE_URL .* would replace {data_directory}"):
        Inventory(data_directory).check()
    assert len(Inventory(data_directory).check(accepts_loss=True)) == 1
    assert Inventory(data_directory).check() == []


async def test_dump_of_a_later_pg_dump_restores(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{await find_postgres_bin_directory()}:{os.environ['PATH']}")
    original, target = migrate_database(postgres.create_database()), postgres.create_database()
    rows = [("key", "SET later_parameter = 0;\n\\.\n\\restrict 葵")]
    with psycopg.connect(original) as connection:
        connection.execute("INSERT INTO installation VALUES (%s, %s)", rows[0])
    with closing(Database(original)) as database:
        await dump_tools.dump_sql(database.engine.url, script := tmp_path / "dump.sql")
    script.write_bytes(b"\\restrict key\nSET later_parameter = 0;\n" + script.read_bytes())
    run_dump_script(target, script)
    with psycopg.connect(target) as connection:
        assert connection.execute("SELECT * FROM installation").fetchall() == rows


@pytest.mark.one_redis
async def test_keys_are_copied_to_a_redis_that_refuses_their_dumps(isolated_deployment):
    keys = [f"{isolated_deployment.namespace}:{{0}}:{kind}" for kind in range(6)]
    isolated_deployment.redis.set(keys[0], b"\xff", ex=3600)
    isolated_deployment.redis.hset(keys[1], mapping={number: number + 1 for number in range(500)})
    isolated_deployment.redis.sadd(keys[2], "member")
    isolated_deployment.redis.rpush(keys[3], "b", "a")
    isolated_deployment.redis.zadd(
        keys[4], {f"member {number}": 2**52 + number for number in range(500)}
    )
    for entry_id in ("1-0", "7-0"):
        isolated_deployment.redis.xadd(keys[5], {"field": entry_id}, entry_id)

    def read_values():
        return (
            isolated_deployment.redis.get(keys[0]),
            isolated_deployment.redis.hgetall(keys[1]),
            isolated_deployment.redis.smembers(keys[2]),
            isolated_deployment.redis.lrange(keys[3], 0, -1),
            isolated_deployment.redis.zrange(keys[4], 0, -1, withscores=True),
            isolated_deployment.redis.xrange(keys[5]),
            [*map(isolated_deployment.redis.pexpiretime, keys)],
        )

    expected, source_directory = read_values(), isolated_deployment.create_store()
    isolated_deployment.redis.execute_command("ACL", "SETUSER", "default", "-restore")
    isolated_deployment.redis_url += "/1"
    async with source_directory, isolated_deployment.create_store() as target:
        await restoring.copy_keys(source_directory, target)
    isolated_deployment.redis.swapdb(0, 1)
    assert read_values() == expected
