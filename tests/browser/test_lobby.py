"""The home page's lobby, background searches, and match offers."""

import asyncio
import re
import secrets

from playwright.async_api import expect

from tests.browser.one_screen import assert_fits_both_orientations
from tests.browser.user import PHONE, extract_offer_ids
from tests.support.players import PASSWORD, create_account_client, create_token_client
from tests.support.waiting import wait_until

RECORD_ERRORS = """() => {
  window.shown = "";
  const note = () => (shown += document.querySelector("h1.plain, .notice")?.innerText ?? "");
  new MutationObserver(note).observe(document.body, {childList: true, subtree: true});
}"""


async def test_player_in_two_queues_and_a_bot_match_is_paired(
    open_page, shared_deployment, connect
):
    client = await create_token_client(shared_deployment, connect, shared_deployment.address)
    waiting = await open_page(client=client, viewport=PHONE)
    newcomer = await open_page(viewport=PHONE)
    await waiting.join_queue("ranked", 3)
    await waiting.follow("See who else waits")
    await waiting.join_queue("casual", 2)
    await waiting.expect_text("You are the only one in the queue.")
    await waiting.press("Play a bot meanwhile")
    against_bots = await waiting.wait_for_match_id()
    await waiting.page.reload()
    rows = ["Ranked for 3 only you so far", "Casual for 2 only you so far"]
    await expect(waiting.page.locator(".wait")).to_have_text(rows)
    await waiting.page.locator(".match").wait_for()
    await assert_fits_both_orientations(waiting)
    await waiting.assert_accessible()

    await newcomer.expect_text("1 waiting", '[data-key="casual-2"]')
    await newcomer.expect_text(re.compile(r"\d+ online"), ".online")
    await newcomer.assert_accessible()
    await newcomer.join_queue("casual", 2)
    await waiting.expect_text(re.compile(r"Casual for 2\d+ s"), "dialog")
    await expect(waiting.page).to_have_title("● A table is ready · Monjan Gold Tower")
    await waiting.page.keyboard.press("Enter")
    await waiting.page.keyboard.press("Escape")
    await waiting.page.evaluate(RECORD_ERRORS)
    await waiting.press("Accept")
    match_id = await newcomer.wait_for_match_id()
    await waiting.page.wait_for_url(f"**/{match_id}")
    await waiting.expect_text("Casual", ".toolbar")
    assert match_id != against_bots
    assert await waiting.page.evaluate("shown") == ""
    await expect(waiting.page.locator(".wait")).to_have_count(0)
    assert len(newcomer.list_sent_calls("watch_lobby")) == 1


async def test_hidden_tab_gets_an_offer_and_declining_keeps_the_rival_queued(open_page):
    patient, hidden = await open_page("queue/casual/2"), await open_page()
    await patient.expect_text("in the queue")
    await hidden.set_hidden(True)
    await hidden.join_queue("casual", 2)
    await patient.expect_text("Waiting for the others to accept")
    await hidden.expect_text("A table is ready", "dialog")
    await hidden.press("Decline")
    await hidden.expect_text("You have left the queue.", ".notices")
    await patient.expect_text("You keep your place.", ".notices")
    await patient.expect_text("You are the only one in the queue.")
    await patient.press("Cancel")
    await patient.expect_text("You have left the queue.", ".notices")


async def test_missed_offer_is_shown_until_dismissed(open_page, shared_deployment, connect):
    user = await open_page("queue/casual/2")
    await user.expect_text("in the queue")
    await user.follow("See who else waits")
    await user.expect_text("only you so far", ".waits")
    rival = await connect(shared_deployment.address)
    finding = asyncio.create_task(rival.find_match())
    await user.expect_text("A table is ready", "dialog")
    shared_deployment.expire_offer(extract_offer_ids(user.received)[0])
    await user.expect_text("you did not answer in time", ".waits")
    await expect(user.page.locator("dialog")).to_have_count(0)
    assert not finding.done()
    finding.cancel()
    await rival.cancel_search()
    await user.press("Dismiss")
    await expect(user.page.locator(".wait")).to_have_count(0)


async def test_queued_player_lists_a_rated_day_room_that_a_visitor_joins(
    open_page, shared_deployment, connect
):
    client = await create_token_client(shared_deployment, connect, shared_deployment.address)
    host = await open_page("queue/ranked/2", client=client, viewport=PHONE)
    await host.press("List a room over days")
    await host.press("Stop waiting: Ranked for 2")
    await host.press("Open a room")
    await host.expect_text("Anyone can join from the home page.")

    visitor = await open_page(viewport=PHONE)
    row = await find_room_row(visitor, client.session.player.name)
    await expect(row).to_contain_text("1500?Rated · Goal 5000 mos · 3 days a turn")
    await expect(row).to_contain_text("1/2 seats")
    await visitor.assert_accessible()
    await host.press("Take it off the list")
    await expect(row).to_have_count(0)
    await host.press("List it")
    await row.get_by_role("button", name="Join").click()
    name = f"Visitor {secrets.token_hex(3)}"
    await visitor.submit_form("Make an account", name=name, password=PASSWORD)
    match_id = await visitor.wait_for_match_id()
    assert await host.wait_for_match_id() == match_id
    await visitor.expect_text("Rated room", ".toolbar")

    # A mail's link, in a browser where nobody is signed in.
    signed_out = await open_page(f"match/{match_id}")
    await signed_out.expect_text("watching", ".toolbar")
    await signed_out.follow("Sign in")
    await signed_out.submit_form("Sign in", name=name, password=PASSWORD)
    await expect(signed_out.get_button("Resign")).to_be_visible()


async def find_room_row(user, host_name):
    """Return the lobby row of `host_name`'s room, expanding the list if needed."""
    row = user.page.locator(".open-rooms li", has_text=host_name)
    more = user.page.locator(".open-rooms").get_by_role("button", name="More")
    await row.or_(more).first.wait_for()
    if not await row.count():
        await more.click()
    return row


async def test_one_click_joins_a_listed_room(open_page, shared_deployment, connect):
    client = await create_account_client(connect, shared_deployment)
    host = await open_page("new-room", client=client)
    await host.page.get_by_label("Table").select_option("2")
    await host.page.get_by_label("List it on the home page").check()
    await host.press("Open a room")
    await wait_until(lambda: host.has_reply_to("watch_room"))
    newcomer = await open_page()
    row = await find_room_row(newcomer, client.session.player.name)
    await row.get_by_role("button", name="Join").click()
    assert await newcomer.wait_for_match_id() == await host.wait_for_match_id()
