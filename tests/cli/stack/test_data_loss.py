"""`up` detects a missing or corrupt file in its data directory, and requires `--accept-loss`."""

import asyncio
import json
import os
import shutil

import pytest

from goldtower_backend.errors import StartupError
from goldtower_cli.stack.data_directory import DATABASE_FILE, build_sqlite_url
from goldtower_cli.stack.inventory import AOF_DIRECTORY, AOF_MANIFEST, INVENTORY_FILE, Inventory
from goldtower_sdk import Client
from tests.support.commands import run_cli
from tests.support.deployment import run_forked_stack
from tests.support.players import PASSWORD, start_match_for
from tests.support.waiting import wait_until

LOG = f"{AOF_DIRECTORY}/appendonly.aof.1.incr.aof"
PAGE_BYTES = 4096


def start_stack(data_directory, log=print, **options):
    return run_forked_stack(
        data_directory, "127.0.0.1", 0, log, service_names=("game", "web"), **options
    )


@pytest.fixture(scope="module")
def used_directory(tmp_path_factory):
    async def populate_directory(data_directory):
        async with start_stack(data_directory) as stack, Client(stack.address) as client:
            await client.register("Aoi", PASSWORD)
            await client.start_bot_match()

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(populate_directory(data_directory := tmp_path_factory.mktemp("used")))
    return data_directory


@pytest.fixture
def data_directory(used_directory, tmp_path):
    return shutil.copytree(used_directory, tmp_path / "data")


def overwrite_bytes(file, offset, count=PAGE_BYTES):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(b"\xa5" * count)


def build_truncator(size):
    return lambda file: os.truncate(file, size)


def truncate_last_write(file):
    os.truncate(file, file.read_bytes().rindex(b"\r\n*1\r\n$5\r\nMULTI") + 2)


def read_files(data_directory):
    files = (each for each in data_directory.rglob("*") if each.is_file() and each.suffix != ".log")
    return {file: file.read_bytes() for file in files}


@pytest.mark.parametrize(
    ("name", "corrupt_file", "expected"),
    [
        (DATABASE_FILE, build_truncator(0), "empty. It held every account"),
        (DATABASE_FILE, os.remove, "missing. It held every account"),
        (DATABASE_FILE, build_truncator(3 * PAGE_BYTES), "damaged.*accounts"),
        (DATABASE_FILE, lambda file: overwrite_bytes(file, 0, 16), "damaged.*accounts"),
        (DATABASE_FILE, lambda file: overwrite_bytes(file, 5 * PAGE_BYTES), "damaged.*accounts"),
        (AOF_MANIFEST, os.remove, "missing. It held every match"),
        (AOF_MANIFEST, lambda file: shutil.rmtree(file.parents[1]), "missing. It held every match"),
        (LOG, os.remove, "missing. It held every match"),
        (LOG, build_truncator(500), "500 bytes.*newest moves"),
        (LOG, truncate_last_write, "newest moves"),
        ("secret", build_truncator(0), "empty. It held every session"),
        ("secret", os.remove, "missing. It held every session"),
        ("secret", build_truncator(5), "too short"),
        ("push-key", os.remove, "missing. It held every browser"),
    ],
)
async def test_startup_error_names_the_file_the_loss_and_the_remedy(
    data_directory, name, corrupt_file, expected
):
    corrupt_file(data_directory / name)
    before = read_files(data_directory)
    with pytest.raises(
        StartupError, match=f"(?s){data_directory / name} .*{expected}.*--accept-loss"
    ):
        async with start_stack(data_directory):
            pass
    assert read_files(data_directory) == before


async def test_data_directory_without_an_inventory_is_checked(data_directory):
    (data_directory / INVENTORY_FILE).unlink()
    settings = data_directory / "settings.json"
    settings.write_text(
        json.dumps(
            json.loads(settings.read_text()) | {"database_url": build_sqlite_url(data_directory)}
        )
    )
    for name in (DATABASE_FILE, AOF_MANIFEST):
        (data_directory / name).unlink()
    refusal = await asyncio.to_thread(
        run_cli, data_directory, "up", "--port", 0, "--data", data_directory
    )
    assert (refusal.returncode, refusal.stderr.count(" is missing. ")) == (1, 2)


async def test_accept_loss_starts_and_keeps_the_corrupt_file(data_directory):
    overwrite_bytes(data_directory / DATABASE_FILE, 0, 16)
    os.truncate(data_directory / LOG, (data_directory / LOG).stat().st_size - 3)
    messages = []
    async with (
        start_stack(data_directory, messages.append, accepts_loss=True) as stack,
        Client(stack.address) as client,
    ):
        await client.register("Aoi", PASSWORD)
    assert [
        any(words in line for line in messages)
        for words in ("damaged", "newest moves", "power cut")
    ] == [True] * 3
    assert len([*data_directory.glob(f"{DATABASE_FILE}.damaged-*")]) == 1
    assert Inventory(data_directory).check() == []


async def test_status_reports_database_corruption_at_run_time(isolated_deployment, connect):
    game = await isolated_deployment.start_game()
    match_id, (loser, _) = await start_match_for(
        isolated_deployment, *[await connect(game.address) for _ in "ab"]
    )
    file = isolated_deployment.directory / DATABASE_FILE
    overwrite_bytes(file, 24, 4)  # Its change counter, so that no connection trusts its cache.
    overwrite_bytes(file, PAGE_BYTES, file.stat().st_size - PAGE_BYTES)
    await loser.resign(match_id)
    await wait_until(lambda: f"{file} is damaged" in game.read_log())
    status = await asyncio.to_thread(
        run_cli, isolated_deployment.directory, "status", f"127.0.0.1:{game.metrics_port}"
    )
    assert f"{file}isdamaged" in "".join(status.stdout.split())
    assert isolated_deployment.read_match_ttls(match_id) == {-1}
