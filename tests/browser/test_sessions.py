"""A session that ends on another device, or changes in another tab."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.loop import async_fixture
from tests.browser.lossy_link import LossyLink
from tests.support.commands import run_cli
from tests.support.players import PASSWORD, register_client
from tests.support.waiting import wait_until

REASONS = {
    "password": "because the account's password was changed",
    "everywhere": "because the account was signed out everywhere",
    "delete": "because the account was deleted",
    "ban": "because this player is banned",
}
# A notice vanishes after a few seconds, so this keeps the text of each.
RECORD_NOTICES = """() => {
  const notices = document.querySelector(".notices");
  window.noticed = "";
  new MutationObserver(() => (noticed += notices.textContent)).observe(notices, {childList: true});
}"""


@async_fixture
async def account(shared_deployment, connect):
    return await register_client(await connect(shared_deployment.address))


@pytest.fixture
def end_session(open_page, account, shared_deployment, tmp_path):
    """A function that revokes the account's sessions, from another browser or by a ban."""

    async def end_session(cause):
        if cause == "ban":
            player_id = account.session.player.id
            await asyncio.to_thread(
                run_cli, tmp_path, "admin", "ban", player_id, **shared_deployment.settings
            )
            return
        device = await open_page("account", client=account)
        if cause == "password":
            await device.submit_form("Change the password", password=PASSWORD, new_password="x" * 8)
            await device.expect_text("The password is changed.", ".notices")
        elif cause == "everywhere":
            await device.press("Sign out everywhere")
            await device.expect_text("You are signed out everywhere.", ".notices")
        else:
            await device.submit_form("Delete the account", password=PASSWORD)
            await device.confirm("Delete the account")
            await device.expect_text("Your account is deleted.", ".notices")
        await expect(device.page.locator(".signed-out")).to_be_empty()

    return end_session


async def assert_signed_out(user, reason):
    await user.expect_text(reason, ".signed-out")
    await user.expect_text("Sign in", "header")
    await expect(user.page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert not user.list_sent_calls("sign_in_as_guest")


@pytest.mark.parametrize("cause", REASONS)
async def test_other_device_is_signed_out_with_the_cause(open_page, account, end_session, cause):
    watching = await open_page("account", client=account)
    reloading = await open_page("new-room", client=account)
    await end_session(cause)
    await assert_signed_out(watching, REASONS[cause])
    for _ in range(2):
        await reloading.page.reload()
        await assert_signed_out(reloading, REASONS[cause])
    await reloading.assert_accessible()
    await reloading.press("Close")
    await expect(reloading.page.locator(".signed-out")).to_be_empty()


async def test_account_call_never_runs_as_a_guest(open_page, account, end_session):
    user, link = await open_page("account", client=account), LossyLink()
    await link.intercept_socket(user)
    await wait_until(lambda: link.has_result_for("live_match"))
    link.drops_outgoing = link.drops_incoming = lambda message: (
        True
    )  # So the button is pressed before it can know.
    await end_session("password")
    await user.press("Sign out everywhere")
    await link.cut()
    await assert_signed_out(user, REASONS["password"])
    assert "sign_in_as_guest" not in [each.get("call") for each in link.sent]
    await expect(user.page.get_by_text("signed out everywhere")).to_have_count(0)

    await user.submit_form("Sign in", name=account.session.player.name, password="x" * 8)
    await user.expect_text(account.session.player.name, "header")
    await expect(user.page.locator(".signed-out")).to_be_empty()


@pytest.mark.parametrize("reason", ["password", "everywhere", "wrong password"])
async def test_rejected_deletion_retry_is_not_reported_as_success(
    open_page, account, shared_deployment, connect, reason
):
    name = account.session.player.name
    user, link = await open_page("account", client=account), LossyLink()
    await link.intercept_socket(user)
    await wait_until(lambda: link.has_result_for("live_match"))
    link.drops_outgoing = lambda message: True  # The first attempt never reaches the gateway.
    await user.submit_form(
        "Delete the account", password=PASSWORD if reason in REASONS else "y" * 8
    )
    await user.confirm("Delete the account")
    await wait_until(lambda: any(each.get("call") == "delete_account" for each in link.sent))
    if reason == "password":
        await account.change_password(PASSWORD, "x" * 8)
    elif reason == "everywhere":
        await account.sign_out_everywhere()
    await user.page.evaluate(RECORD_NOTICES)
    await link.cut()

    if reason in REASONS:
        await assert_signed_out(user, REASONS[reason])
    else:
        await user.expect_text("The name or the password is wrong.")
    assert any(each.get("call") == "delete_account" and each.get("again") for each in link.sent)
    assert not link.has_result_for("delete_account")
    assert "deleted" not in await user.page.evaluate("noticed")
    assert (await (await connect(shared_deployment.address)).profile(name=name)).player.name == name


async def test_room_tab_follows_a_password_change_and_creates_no_guest(open_page, account):
    room, name = await account.create_room(), account.session.player.name
    waiting = await open_page(f"room/{room.code}", client=account)
    await waiting.expect_text(name, ".seat-list")
    other = await open_page("account", beside=waiting)
    await other.submit_form("Change the password", password=PASSWORD, new_password="x" * 8)
    await other.expect_text("The password is changed.", ".notices")
    await waiting.press("+ Easy bot")
    await waiting.expect_text("[Easy bot]", ".seat-list")

    await other.follow(name)
    await other.press("Sign out")
    await expect(waiting.page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert not waiting.list_sent_calls("sign_in_as_guest")


async def test_guest_registered_on_another_device_is_prompted_to_sign_in(
    open_page, shared_deployment, connect
):
    guest = await connect(shared_deployment.address)
    user = await open_page("account", client=guest)
    await register_client(guest)
    await assert_signed_out(user, "because this guest has become an account")


async def test_guest_with_invalid_tokens_gets_a_new_session(open_page, shared_deployment, connect):
    guest = await connect(shared_deployment.address)
    guest.session.access_token = guest.session.refresh_token = "from.another.server"
    user = await open_page("queue/casual/4", client=guest)
    await user.expect_text("in the queue")
    await user.press("Cancel")
    await user.expect_text("You have left the queue.", ".notices")
    assert (await user.session()).player.id != guest.session.player.id


async def test_guest_with_matches_must_confirm_sign_in(
    open_page, account, shared_deployment, connect
):
    guest, name = await connect(shared_deployment.address), account.session.player.name
    await guest.resign(match_id := await guest.start_bot_match(["easy"]))
    await guest.summary(match_id)
    user = await open_page("account", client=guest)
    await user.submit_form("Sign in", name=name, password=PASSWORD)
    await user.expect_text("lost to you for good", "dialog")
    await user.confirm("Cancel")
    await user.submit_form("Sign in", name=name, password=PASSWORD)
    await user.expect_text("lost to you for good", "dialog")
    assert (await user.session()).player == guest.session.player
    await user.confirm("Sign in")
    await user.expect_text(name, "header")

    newcomer = await open_page("account", client=await connect(shared_deployment.address))
    await newcomer.submit_form("Sign in", name=name, password=PASSWORD)
    await newcomer.expect_text(name, "header")
