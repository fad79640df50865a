"""Leaving a queue or a room: a player is never seated after the page confirms the leave."""

import asyncio

from playwright.async_api import expect

from tests.browser.loop import async_fixture
from tests.browser.lossy_link import LossyLink
from tests.browser.user import extract_offer_ids
from tests.support.players import create_token_client
from tests.support.waiting import assert_rpc_error, wait_until


@async_fixture
async def queued_user(open_page, shared_deployment, connect):
    """A user alone in a ranked queue, whose socket silently drops all messages."""
    client = await create_token_client(shared_deployment, connect, shared_deployment.address)
    user, link = await open_page(client=client), LossyLink()
    await link.intercept_socket(user)
    await user.open("queue/ranked/2")
    await user.expect_text("in the queue")
    link.drops_outgoing = link.drops_incoming = lambda message: True
    return user, link, client


async def assert_ticket_is_cancelled(link, client):
    """Assert that a late retry of the page's search request is rejected."""
    requests = [each["arguments"] for each in link.sent if each.get("call") == "find_match"]
    (request_id,) = {each["request_id"] for each in requests}
    async with assert_rpc_error("ABORTED", "SEARCH_CANCELLED"):
        await client.find_match(ranked=True, request_id=request_id)


async def test_cancel_awaits_server_confirmation_across_a_reload(queued_user):
    user, link, client = queued_user
    await user.press("Cancel")
    await user.expect_text("Leaving…", "h1")
    await user.page.reload()
    await user.expect_text("Leaving…", "h1")
    await user.page.locator(".brand").click()
    await user.expect_text("Play a bot")
    await expect(user.page.locator(".notice", has_text="Leaving…")).to_be_visible()
    await link.cut()
    await user.expect_text("You have left the queue.", ".notices")
    await expect(user.page.get_by_text("Leaving…")).to_have_count(0)
    await assert_ticket_is_cancelled(link, client)


async def test_cancel_from_the_wait_bar_awaits_server_confirmation(queued_user):
    user, link, client = queued_user
    await user.page.go_back()
    await user.press("Stop waiting: Ranked for 2")
    await expect(user.page.locator(".notice", has_text="Leaving…")).to_be_visible()
    await link.cut()
    await user.expect_text("You have left the queue.", ".notices")
    await assert_ticket_is_cancelled(link, client)
    await user.page.go_forward()
    await user.expect_text("Play people")
    await expect(user.page.locator(".wait")).to_have_count(0)


async def test_cancel_that_loses_the_race_opens_the_match(queued_user, shared_deployment, connect):
    user, link, client = queued_user
    await user.press("Cancel")
    rival = await create_token_client(shared_deployment, connect, shared_deployment.address)
    finding = asyncio.create_task(rival.find_match(ranked=True))
    offer_id, *_ = await wait_until(lambda: extract_offer_ids(link.received))
    await client.answer_offer(offer_id)  # As the page would have, just before the cancel.
    match_id = await finding
    await user.expect_text("Leaving…", "h1")
    await link.cut()
    await user.expect_text("Too late to cancel", ".notices")
    assert await user.wait_for_match_id() == match_id
    await rival.resign(match_id)


async def test_leaving_a_room_awaits_confirmation_and_no_tab_rejoins(
    open_page, shared_deployment, connect
):
    host, guest = await connect(shared_deployment.address), await connect(shared_deployment.address)
    code = (await host.create_room()).code
    route = f"room/{code}"
    user, link = await open_page(route, client=guest), LossyLink()
    await link.intercept_socket(user)
    await user.take_room_seat()
    other_tab, other_device = (
        await open_page(route, beside=user),
        await open_page(route, client=guest),
    )
    for each in (user, other_tab, other_device):
        await each.expect_text("The host starts the match")
    await host.set_bots(code, ["easy"])
    await other_device.expect_text("[Easy bot]", ".seat-list")

    link.drops_outgoing = lambda message: True
    await user.press("Leave")
    await user.expect_text("Leaving…", "h1")
    await other_tab.expect_text("You have left the room.", ".notices")
    await other_device.expect_text("You are no longer in that room.")
    await link.cut()
    await user.expect_text("You have left the room.", ".notices")
    await user.expect_text("Play a bot")
    assert list((await host.room()).members) == [host.session.player]
