"""A process of this release does not run beside a game replica of an earlier one."""

import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from goldtower_backend.background import run_in_background
from goldtower_backend.errors import StartupError
from goldtower_backend.upgrades import EARLIER_RELEASE_MESSAGE
from tests.releases.stored_site import StoredSite
from tests.support.commands import run_cli
from tests.support.deployment import SECRET
from tests.support.waiting import wait_until

HEARTBEAT_FIELDS = {"0.1.0": ("beat",), "0.2.0": ("beat", "own_beat")}


@asynccontextmanager
async def write_heartbeats(deployment, fields):
    """Write a shard's clock as an earlier release's sweeper does."""

    async def write_repeatedly():
        while True:
            deployment.write_heartbeat(dict.fromkeys(fields, int(time.time() * 1000)))
            await asyncio.sleep(0.1)

    async with run_in_background(write_repeatedly()):
        await asyncio.sleep(0)
        yield


@pytest.mark.parametrize("release", HEARTBEAT_FIELDS)
async def test_game_starts_only_after_the_earlier_release_has_stopped(
    isolated_deployment, connect, release
):
    async with write_heartbeats(isolated_deployment, HEARTBEAT_FIELDS[release]):
        with pytest.raises(StartupError, match="earlier release"):
            await isolated_deployment.start_game_in_process()
    game = await isolated_deployment.start_game_in_process()
    assert await (await connect(game.address)).start_bot_match()


async def test_serve_and_migrate_refuse_to_run_beside_an_earlier_release(isolated_deployment):
    commands = [("migrate",), *(("serve", each) for each in ("matchmaker", "ai", "notifier"))]
    settings = isolated_deployment.settings | {"secret": SECRET, "metrics_port": 0}
    async with write_heartbeats(isolated_deployment, HEARTBEAT_FIELDS["0.2.0"]):
        results = await asyncio.gather(
            *(
                asyncio.to_thread(run_cli, isolated_deployment.directory, *each, **settings)
                for each in commands
            )
        )
    for done in results:
        assert (done.returncode, EARLIER_RELEASE_MESSAGE in done.stderr) == (1, True), done


async def test_running_game_reports_an_earlier_release_that_never_writes_the_beat(
    isolated_deployment,
):
    await isolated_deployment.start_game_in_process()
    async with write_heartbeats(isolated_deployment, ["own_beat"]):
        (error, *_) = await wait_until(isolated_deployment.error_logs.list_unexpected)
    assert error["event"] == EARLIER_RELEASE_MESSAGE
    isolated_deployment.error_logs.allow(event=EARLIER_RELEASE_MESSAGE)


async def test_game_that_starts_without_redis_migrates_before_it_serves(
    isolated_deployment, connect
):
    site = StoredSite(isolated_deployment, "sqlite", connect)
    site.load()
    isolated_deployment.kill_redis()
    site.address = (await isolated_deployment.start_game_in_process()).address
    await isolated_deployment.restart_redis()
    claimant = await site.resume_session("second claim 0")
    assert await claimant.live_match() == site.ids["second claim"]
