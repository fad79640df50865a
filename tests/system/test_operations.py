"""The procedures of docs/operators/running.md."""

import asyncio

from tests.support.commands import run_cli
from tests.support.deployment import SECRET
from tests.support.waiting import assert_rpc_error

NEW_SECRET = "the secret that takes its place, 0123"


async def test_secret_rotation_keeps_sessions_valid(isolated_deployment, connect):
    before, ready, after, done = await asyncio.gather(
        isolated_deployment.start_game_in_process(),
        isolated_deployment.start_game_in_process(other_secret=NEW_SECRET),
        isolated_deployment.start_game_in_process(
            secret=NEW_SECRET, other_secret=SECRET, token_seconds=1
        ),
        isolated_deployment.start_game_in_process(secret=NEW_SECRET),
    )
    old = (await connect(before.address)).session
    new = (await connect(after.address)).session
    assert await (await connect(after.address, old)).live_match() is None
    assert await (await connect(ready.address, new)).live_match() is None
    assert await (await connect(done.address, new)).live_match() is None
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await (await connect(done.address, old)).live_match()


async def test_secret_can_be_read_from_a_file(isolated_deployment, connect):
    (isolated_deployment.directory / "GOLDTOWER_SECRET").write_text(f"{SECRET}\n")
    by_variable, by_file = await asyncio.gather(
        isolated_deployment.start_game(),
        isolated_deployment.start_game(secret="", secrets_dir=isolated_deployment.directory),
    )
    session = (await connect(by_variable.address)).session
    assert await (await connect(by_file.address, session)).live_match() is None


def test_migrate_reads_the_database_url_from_a_file(tmp_path):
    (tmp_path / "GOLDTOWER_DATABASE_URL").write_text(f"sqlite:///{tmp_path}/chosen.db")
    assert run_cli(tmp_path, "migrate", secrets_dir=tmp_path).returncode == 0
    assert (tmp_path / "chosen.db").exists()
