"""A call that revokes its own token succeeds again when it is retried with its `request_id`."""

import pytest

from goldtower.v1 import accounts_pb2 as pb
from tests.support import raw
from tests.support.players import PASSWORD, register_client
from tests.support.waiting import assert_rpc_error


@pytest.fixture
async def account(shared_deployment, connect):
    return await register_client(await connect(shared_deployment.address))


@pytest.mark.parametrize("request_type", [pb.BecomeBotRequest, pb.NewBotTokenRequest])
async def test_retry_returns_a_working_bot_token(account, request_type):
    if request_type is pb.NewBotTokenRequest:
        await account.become_bot(PASSWORD)
    request = request_type(password=PASSWORD, request_id="first")
    _, reply = [await raw.call_rpc(account, request) for _ in range(2)]
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await raw.call_rpc(account, request_type(password=PASSWORD, request_id="second"))
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
        await raw.call_rpc(account, request_type(password="not the password", request_id="first"))
    assert (await account.sign_in_as_bot(reply.bot_token)).bot


async def test_retried_sign_out_succeeds_and_spares_later_sessions(
    account, shared_deployment, connect
):
    request = pb.SignOutEverywhereRequest(request_id="first")
    await raw.call_rpc(account, request)
    later = await connect(shared_deployment.address)
    await later.sign_in(account.session.player.name, PASSWORD)
    await raw.call_rpc(account, request)
    assert await later.profile()
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await raw.call_rpc(account, pb.SignOutEverywhereRequest(request_id="second"))


async def test_retried_deletion_succeeds_only_if_the_account_is_deleted(
    account, shared_deployment, connect
):
    request = pb.DeleteAccountRequest(password=PASSWORD, request_id="first")
    await raw.call_rpc(account, pb.SignOutEverywhereRequest())
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await raw.call_rpc(account, request)
    await account.sign_in(account.session.player.name, PASSWORD)
    assert [await raw.call_rpc(account, request) for _ in range(2)] == [
        pb.DeleteAccountResponse()
    ] * 2
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await raw.call_rpc(account, pb.DeleteAccountRequest(password=PASSWORD, request_id="other"))
