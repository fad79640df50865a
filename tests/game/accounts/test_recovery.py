"""Account recovery by recovery code or by mail."""

import asyncio

from goldtower.v1.accounts_pb2 import RecoverAccountRequest, RequestPasswordResetRequest
from goldtower_backend.lineup import generate_id
from tests.support import raw
from tests.support.keyboards import to_full_width
from tests.support.mail import create_account_with_address, generate_mail_address
from tests.support.players import PASSWORD, create_account_client, register_client
from tests.support.waiting import assert_rpc_error, wait_until

NEW_PASSWORD = "a brand-new password"


async def connect_from_new_address(connect, deployment):
    """Return a client with a unique IP address, so that tests share no rate limit."""
    return await connect(
        deployment.address, forwarded_for=f"2001:db8:{generate_id()[:4]}:{generate_id()[:4]}::1"
    )


async def test_recovery_code_is_single_use_and_revokes_sessions(sql_deployment, connect):
    owner, other = (
        await register_client(await connect(sql_deployment.address)),
        await connect_from_new_address(connect, sql_deployment),
    )
    player, code = owner.session.player, owner.recovery_code
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
        await other.recover_account(player.name, code, "short")
    typed = to_full_width(code.lower().replace("-", " ").replace("0", "o")) + "\r\n"
    assert await other.recover_account(player.name.upper(), typed, NEW_PASSWORD) == player
    assert other.recovery_code not in ("", code)

    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await owner.live_match()
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_RECOVERY_CODE"):
        await other.recover_account(player.name, code, PASSWORD)
    assert await owner.sign_in(player.name, NEW_PASSWORD) == player


async def test_new_recovery_code_requires_the_password_and_replaces_the_old(
    shared_deployment, connect
):
    owner, other = (
        await create_account_client(connect, shared_deployment),
        await connect_from_new_address(connect, shared_deployment),
    )
    name = owner.session.player.name
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_RECOVERY_CODE"):
        await other.recover_account(name, "", NEW_PASSWORD)
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
        await owner.new_recovery_code("a wrong one")
    old, new = [await owner.new_recovery_code(PASSWORD) for _ in range(2)]
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_RECOVERY_CODE"):
        await other.recover_account(name, old, NEW_PASSWORD)

    tries = [
        other.recover_account(name, new, NEW_PASSWORD),
        owner.recover_account(name, new, NEW_PASSWORD),
    ]
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert sorted(isinstance(each, Exception) for each in outcomes) == [False, True]


async def test_recovery_is_idempotent(shared_deployment, connect):
    owner = await create_account_client(connect, shared_deployment)
    name, code = owner.session.player.name, await owner.new_recovery_code(PASSWORD)
    request = RecoverAccountRequest(
        request_id="once", name=name, recovery_code=code, new_password=NEW_PASSWORD
    )
    _, again = [await raw.call_rpc(owner, request) for _ in range(2)]
    request.new_password = "not the one that was set"
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
        await raw.call_rpc(owner, request)
    await owner.recover_account(name, again.recovery_code, PASSWORD)


async def test_recovery_rate_limit_does_not_reveal_account_existence(shared_deployment, connect):
    real = (await create_account_client(connect, shared_deployment)).session.player.name
    guesser, answers = await connect_from_new_address(connect, shared_deployment), []
    for name in (real, generate_id()):
        for _ in range(10):
            async with assert_rpc_error("UNAUTHENTICATED", "WRONG_RECOVERY_CODE") as wrong:
                await guesser.recover_account(name, "0000", NEW_PASSWORD)
        answers.append(str(wrong.value))
        async with assert_rpc_error("RESOURCE_EXHAUSTED", "TOO_MANY_ATTEMPTS"):
            await guesser.recover_account(name, "0000", NEW_PASSWORD)
    assert answers[0] == answers[1]


async def test_reset_link_is_single_use_and_revokes_sessions(notifying_deployment, connect):
    owner, address = await create_account_with_address(connect, notifying_deployment, notices=False)
    player, other = (
        owner.session.player,
        await connect_from_new_address(connect, notifying_deployment),
    )
    for number, typed in enumerate([player.name.upper(), to_full_width(address.upper())], start=1):
        await other.request_password_reset(typed)
        await notifying_deployment.mail.wait_for_link(address, "#/reset/", number)
        await wait_until(lambda: not notifying_deployment.list_deliveries("reset"))
    links = [
        await notifying_deployment.mail.wait_for_link(address, "#/reset/", number)
        for number in (1, 2)
    ]

    assert await other.reset_password(links[0], NEW_PASSWORD) == player
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await owner.live_match()
    for link in links:
        async with assert_rpc_error("INVALID_ARGUMENT", "BAD_LINK"):
            await other.reset_password(link, PASSWORD)
    await other.recover_account(player.name, other.recovery_code, PASSWORD)


async def test_reset_link_is_invalid_after_its_address_is_erased(notifying_deployment, connect):
    owner, address = await create_account_with_address(connect, notifying_deployment)
    await owner.request_password_reset(address)
    link = await notifying_deployment.mail.wait_for_link(address, "#/reset/")
    await owner.set_mail_address("")
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_LINK"):
        await owner.reset_password(link, NEW_PASSWORD)


async def test_reset_request_is_rate_limited_and_reveals_nothing(
    notifying_deployment, shared_deployment, connect
):
    asker, (_, address) = (
        await connect(notifying_deployment.address),
        await create_account_with_address(connect, notifying_deployment),
    )
    for typed in (address, generate_mail_address()):
        request = RequestPasswordResetRequest(name_or_address=typed)
        assert [(await raw.call_rpc(asker, request)).ByteSize() for _ in range(5)] == [0] * 5
        async with assert_rpc_error("RESOURCE_EXHAUSTED", "TOO_MANY_ATTEMPTS"):
            await raw.call_rpc(asker, request)
    async with assert_rpc_error("FAILED_PRECONDITION", "NOT_OFFERED"):
        await (await connect(shared_deployment.address)).request_password_reset(address)
