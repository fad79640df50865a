"""`goldtower backup` and `goldtower restore`."""

import asyncio
import os
import stat
import zipfile
from contextlib import aclosing

import pytest

from goldtower_backend.lineup import Mode
from goldtower_cli.backups import dump_tools
from goldtower_cli.backups.backup import create_backup
from goldtower_cli.stack.data_directory import build_sqlite_url
from goldtower_cli.stack.ports import reserve_free_ports
from tests.support.commands import open_terminal, run_cli, wait_for_exit_status
from tests.support.deployment import Deployment
from tests.support.players import (
    PASSWORD,
    play_move,
    play_moves,
    play_to_turn,
    register_client,
    start_match_for,
)
from tests.support.postgres import find_postgres_bin_directory, migrate_database
from tests.support.tournaments import (
    create_entered_tournament,
    finish_round,
    is_finished,
    wait_for_tournament,
)
from tests.support.waiting import wait_for_item, wait_until


@pytest.fixture(params=["sqlite", "postgres"])
async def deployments(request, isolated_deployment, store_kind, monkeypatch):
    """A running installation, and the stores of an empty one."""
    (directory := isolated_deployment.directory / "restored").mkdir()
    empty = Deployment(directory, build_sqlite_url(directory), store_kind)
    if request.param == "postgres":
        postgres = request.getfixturevalue("postgres")
        isolated_deployment.database_url, empty.database_url = (
            migrate_database(postgres.create_database()) for _ in range(2)
        )
        monkeypatch.setenv("PATH", f"{await find_postgres_bin_directory()}:{os.environ['PATH']}")
    empty.namespace, isolated_deployment.address = (
        isolated_deployment.namespace,
        (await isolated_deployment.start_game()).address,
    )
    await empty.start_redis()
    yield isolated_deployment, empty
    await empty.close()


@pytest.fixture
def started_postgres(postgres):
    """Start PostgreSQL first: an async fixture cannot, because it needs its own event loop."""


async def run_command(deployment, *arguments):
    return await asyncio.to_thread(run_cli, deployment.directory, *arguments, **deployment.settings)


@pytest.mark.usefixtures("started_postgres")
async def test_backup_during_play_resumes_every_match_once(deployments, connect, monkeypatch):
    source_deployment, empty = deployments
    north, south = [
        await register_client(await connect(source_deployment.address)) for _ in range(2)
    ]
    ending, seated = await start_match_for(source_deployment, north, south, mode=Mode.RANKED)
    await play_to_turn(ending, seated, 3)
    tournament_id, entrants = await create_entered_tournament(
        source_deployment, connect, 2, rounds=1
    )
    await entrants[0].start_tournament(tournament_id)
    live, seated = await start_match_for(
        source_deployment, *[await connect(source_deployment.address) for _ in range(2)]
    )
    await play_moves(live, seated, 5)
    view, dump_sql = await seated[0].view(live), dump_tools.dump_sql

    async def dump_sql_after_more_play(*arguments):
        await south.resign(ending)
        await north.summary(ending)
        await finish_round(tournament_id, entrants, 1)
        await wait_until(lambda: source_deployment.is_archived(tournament_id))
        await play_moves(live, seated, 3)
        await dump_sql(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(dump_tools, "dump_sql", dump_sql_after_more_play)
        for name, value in source_deployment.settings.items():
            patch.setenv(f"GOLDTOWER_{name.upper()}", str(value))
        await create_backup(None, file := source_deployment.directory / "backup.zip")
    ahead = await seated[0].view(live)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "not empty" in (await run_command(source_deployment, "restore", file)).stderr

    restored = await run_command(empty, "restore", file)
    assert restored.returncode == 0, restored.stderr
    empty.lengthen_outage(2 * 3600 * 1000)
    address = (await empty.start_game_in_process()).address
    client = await connect(address)
    await client.sign_in(north.session.player.name, PASSWORD)
    assert await client.live_match() is None
    assert [each.match_id for each in (await client.history()).matches] == [ending]
    assert ((await client.profile()).rating.value, (await client.profile()).rating.matches) == (
        1531,
        1,
    )
    assert [
        each.points
        for each in (await wait_for_tournament(client, tournament_id, is_finished)).standings
    ] == [1, 0]

    players = [await connect(address, each.session) for each in seated]
    async with aclosing(players[0].watch(live, cursor=ahead.cursor)) as updates:
        update = await wait_for_item(updates)
    assert update.reset.history_lost
    assert update.view.game == view.game
    assert update.view.decision.time_left.seconds > 3000
    assert await play_move(players[view.decision.seat], live) == view.seq + 1
    await players[0].resign(live)
    await wait_until(lambda: not empty.list_keys_without_ttl())


async def test_data_directory_backup_restores_with_its_secrets(tmp_path, connect):
    (port,), old, new = reserve_free_ports(1), tmp_path / "old", tmp_path / "new"
    running, stopped = tmp_path / "running.zip", tmp_path / "stopped.zip"
    worker_counts = {"hard_workers": 0, "hint_workers": 0, "review_workers": 0, "workers": 1}
    with open_terminal(
        tmp_path, "up", "--port", port, "--web-port", 0, "--data", old, **worker_counts
    ) as up:
        up.expect("goldtower is up")
        guest = await connect(f"127.0.0.1:{port}")
        match_id, push_key = await guest.start_bot_match(), (await guest.delivery()).push_key
        assert "holds the secret" in run_cli(tmp_path, "backup", running, "--data", old).stdout
        up.sendintr()
        assert wait_for_exit_status(up) == 0
    assert run_cli(tmp_path, "backup", stopped, "--data", old).returncode == 0
    assert "is there already" in run_cli(tmp_path, "backup", stopped, "--data", old).stderr
    assert zipfile.ZipFile(running).namelist() == zipfile.ZipFile(stopped).namelist()

    whole = running.read_bytes()
    middle = len(whole) // 2
    for damaged in (whole[:middle], whole[:middle] + bytes(64) + whole[middle + 64 :], b""):
        stopped.write_bytes(damaged)
        refusal = run_cli(tmp_path, "restore", stopped, "--data", new)
        assert (refusal.returncode, "is damaged" in refusal.stderr, new.exists()) == (
            1,
            True,
            False,
        )

    assert run_cli(tmp_path, "restore", running, "--data", new).returncode == 0
    assert "not empty" in run_cli(tmp_path, "restore", running, "--data", new).stderr
    with open_terminal(
        tmp_path, "up", "--port", port, "--web-port", 0, "--data", new, **worker_counts
    ) as up:
        up.expect("goldtower is up")
        assert (await guest.live_match(), (await guest.delivery()).push_key) == (match_id, push_key)
