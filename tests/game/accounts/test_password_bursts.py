"""Bursts of the calls that hash a password."""

import asyncio
import threading

import pytest
from argon2 import PasswordHasher

from goldtower.v1 import accounts_pb2 as pb
from goldtower.v1.notices_pb2 import SetMailAddressRequest
from goldtower_game.accounts import hash_queue
from goldtower_game.accounts.passwords import MAX_ATTEMPTS_PER_NAME
from tests.support import raw
from tests.support.players import PASSWORD, create_bot_client, register_client
from tests.support.waiting import assert_rpc_error, wait_until


@pytest.fixture
async def game_address(isolated_deployment):
    settings = {"smtp_url": "smtp://127.0.0.1:1", "public_url": "https://tower.example"}
    return (await isolated_deployment.start_game_in_process(**settings)).address


@pytest.fixture
def hashing_enabled(monkeypatch):
    """An event. While it is clear, verifying a password blocks the hashing thread."""
    event, verify = threading.Event(), PasswordHasher.verify
    monkeypatch.setattr(PasswordHasher, "verify", lambda *args: event.wait() and verify(*args))
    event.set()
    yield event
    event.set()


async def test_100_concurrent_sign_ins_succeed_after_retries(
    game_address, connect, hashing_enabled, monkeypatch
):
    rejections, build_error = [], hash_queue._build_busy_error
    monkeypatch.setattr(
        hash_queue, "_build_busy_error", lambda: rejections.append(1) or build_error()
    )
    client = await register_client(await connect(game_address, forwarded_for="192.0.2.1"))
    player = client.session.player
    hashing_enabled.clear()
    sign_ins = asyncio.gather(*(client.sign_in(player.name, PASSWORD) for _ in range(100)))
    await wait_until(lambda: len(rejections) >= 100 - hash_queue.MAX_QUEUE_LENGTH_PER_ADDRESS)
    hashing_enabled.set()
    assert await sign_ins == [player] * 100


async def test_rejected_calls_get_try_again_and_count_as_no_wrong_password(
    isolated_deployment, game_address, connect, monkeypatch
):
    isolated_deployment.address = game_address
    client, guest = (
        await create_bot_client(connect, isolated_deployment),
        await connect(game_address),
    )
    name, code = client.session.player.name, await client.new_recovery_code(PASSWORD)
    requests = [
        pb.SignInRequest(name=name, password=PASSWORD),
        pb.ChangePasswordRequest(password=PASSWORD, new_password=PASSWORD),
        pb.NewRecoveryCodeRequest(password=PASSWORD),
        pb.RecoverAccountRequest(name=name, recovery_code=code, new_password=PASSWORD),
        pb.BecomeBotRequest(password=PASSWORD),
        pb.NewBotTokenRequest(password=PASSWORD),
        pb.DeleteAccountRequest(password=PASSWORD),
        SetMailAddressRequest(address="a@example.org", password=PASSWORD),
    ]
    with monkeypatch.context() as patch:
        patch.setattr(hash_queue, "MAX_QUEUE_LENGTH", 0)
        for request in requests * (MAX_ATTEMPTS_PER_NAME + 1):
            async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN", "busy"):
                await raw.call_rpc(client, request)
        async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN", "busy"):
            await raw.call_rpc(guest, pb.RegisterRequest(name="Newcomer", password=PASSWORD))
    await client.recover_account(name, code, PASSWORD)
    await client.new_recovery_code(PASSWORD)
    assert (await guest.sign_in(name, PASSWORD)).name == name


async def test_cancelled_sign_ins_count_as_no_wrong_password(game_address, connect, monkeypatch):
    client = await register_client(await connect(game_address))
    name, started = client.session.player.name, asyncio.Queue()

    async def hang_job(*args):
        started.put_nowait(None)
        await asyncio.Event().wait()

    with monkeypatch.context() as patch:
        patch.setattr(hash_queue.HashQueue, "_execute_job", hang_job)
        for _ in range(MAX_ATTEMPTS_PER_NAME):
            sign_in = asyncio.create_task(client.sign_in(name, PASSWORD))
            await started.get()
            sign_in.cancel()
    assert (await client.sign_in(name, PASSWORD)).name == name
