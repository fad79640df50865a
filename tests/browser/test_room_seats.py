"""Room seats persist until the member leaves, and are taken only explicitly."""

import pytest
from playwright.async_api import expect

from tests.browser.user import PHONE
from tests.support.players import PASSWORD, create_account_client
from tests.support.waiting import wait_until


@pytest.fixture
def create_room_pages(open_page, shared_deployment, connect):
    """A factory that seats guests in a new room, and returns its code, pages and clients."""

    async def create_room_pages(people, seats=None):
        clients = [await connect(shared_deployment.address) for _ in range(people)]
        code = (await clients[0].create_room(seats or people, ask_first=True)).code
        for client in clients[1:]:
            await client.join_room(code, ask_first=True)
        users = [await open_page(f"room/{code}", client=each, viewport=PHONE) for each in clients]
        for user in users:
            await wait_until(lambda user=user: user.has_reply_to("watch_room"))
        return code, users, clients

    return create_room_pages


async def start_match(host, *others):
    await host.press("Start the match")
    (match_id,) = {await user.wait_for_match_id() for user in (host, *others)}
    return match_id


async def test_room_survives_host_absence_and_reports_closure(open_page, shared_deployment):
    host = await open_page("new-room")
    await host.press("Open a room")
    route = (await host.page.get_by_label("Invitation link").input_value()).partition("#/")[2]
    host_id = (await host.session()).player.id
    await host.page.goto(f"{host.origin}/standard-rules.json")  # A phone drops an unseen page.
    friend = await open_page(route)

    async def is_shown_as_absent():
        # Repeated until the gateway has noticed that the page is gone.
        shared_deployment.expire_lease(route.rpartition("/")[2], host_id)
        return await friend.page.get_by_text("Absent", exact=True).count()

    await wait_until(is_shown_as_absent)
    await friend.take_room_seat()
    await host.open(route)
    await expect(friend.page.locator(".seat-list")).not_to_contain_text("Absent")
    await expect(host.page.locator(".vacant")).to_have_count(2)
    assert not host.list_sent_calls("join_room")

    for user in (host, friend):
        await user.press("Leave")
        await user.expect_text("You have left the room.", ".notices")
    await friend.open(route)
    await friend.expect_text("That room has closed.", "h1")


async def test_guest_rename_or_sign_in_leaves_no_stale_member(
    create_room_pages, shared_deployment, connect
):
    code, (host, friend), _ = await create_room_pages(2)
    await friend.page.get_by_label("Your name").fill("Ann")
    await friend.press("Set")
    await host.expect_text("Ann (guest)", ".seat-list")
    await friend.follow("Sign in")
    await friend.submit_form("Choose a guest's name", name="Bea")
    await host.expect_text("Bea (guest)", ".seat-list")
    await friend.expect_text("The host starts the match")

    name = (await create_account_client(connect, shared_deployment)).session.player.name
    await friend.follow("Sign in")
    await friend.submit_form("Sign in", name=name, password=PASSWORD)
    await friend.page.wait_for_url(f"**/room/{code}")
    await friend.take_room_seat()
    await host.expect_text(name, ".seat-list")
    await start_match(host, friend)


async def test_spectator_takes_no_seat_and_rematch_answers_are_shown(create_room_pages, open_page):
    code, (host, friend), clients = await create_room_pages(2)
    spectator = await open_page(f"room/{code}")
    await spectator.press("Watch")
    match_id = await start_match(host, friend)
    await spectator.expect_text("watching", ".toolbar")
    await clients[1].resign(match_id)
    await host.expect_text("You win!")
    await spectator.open(f"room/{code}")
    await expect(spectator.get_button("Sit down")).to_be_disabled()
    assert not spectator.list_sent_calls("join_room")

    await host.press("Rematch")
    await friend.expect_text("Ready for a rematch: Guest", ".result-panel")
    await friend.assert_accessible()
    await friend.follow("Home")
    await host.expect_text("Declined: Guest", ".seat-list")
    await expect(host.page.locator(".vacant")).to_have_count(1)


async def test_rematch_does_not_await_a_player_who_resigned_and_left(create_room_pages):
    _, (host, quitter, _), clients = await create_room_pages(3)
    match_id = await start_match(host, quitter)
    await clients[1].resign(match_id)
    await quitter.follow("Home")
    await wait_until(lambda: quitter.has_reply_to("leave_room"))
    await clients[2].resign(match_id)
    await host.expect_text("No rematch for Guest", ".result-panel")
    await host.press("Rematch")
    await expect(host.page.locator(".vacant")).to_have_count(1)
    await expect(host.page.locator(".held")).to_have_count(1)


async def test_member_on_the_home_page_gets_an_offer_before_the_match(create_room_pages):
    code, (host, friend), clients = await create_room_pages(2)
    await friend.page.locator(".brand").click()
    await friend.expect_text(f"Room {code} 2/2 seats", ".waits")
    await host.press("Start the match")
    await host.expect_text("Waiting for the others to accept")
    await friend.expect_text("A table is ready", "dialog")
    assert not await clients[1].live_match()
    await friend.press("Accept")
    assert await host.wait_for_match_id() == await friend.wait_for_match_id()


async def test_match_started_without_an_offer_opens_from_any_screen(
    open_page, shared_deployment, connect
):
    host, friend = (
        await connect(shared_deployment.address),
        await connect(shared_deployment.address),
    )
    code = (await host.create_room(2)).code
    await friend.join_room(code)
    user = await open_page("leaderboard", client=friend)
    await wait_until(lambda: user.has_reply_to("watch_inbox"))
    await user.set_hidden(True)
    match_id = await host.start_room(code)
    await expect(user.page).to_have_title("● Your match has begun · Monjan Gold Tower")
    await user.set_hidden(False)
    assert await user.wait_for_match_id() == match_id


async def test_invitation_opened_during_a_bot_match_shows_the_room(create_room_pages, open_page):
    code, (host,), _ = await create_room_pages(1, seats=2)
    friend = await open_page()
    await friend.press("Play a bot")
    against_bots = await friend.wait_for_match_id()
    await friend.open(f"room/{code}")
    await friend.take_room_seat()
    assert await start_match(host, friend) != against_bots


async def test_pasted_link_opens_a_room_with_its_house_rules(open_page, shared_deployment, connect):
    host = await open_page("new-room", viewport=PHONE)
    field = host.page.get_by_label
    await field("Goal").select_option("")
    await field("Cash that wins").fill("lots")
    await host.press("Open a room")
    await host.expect_text("a whole number", ".fault")
    await field("Cash that wins").fill("１２，０００")
    await host.page.get_by_text("More house rules").click()
    await field("Cash at the start").fill("700")
    await field("Locks fix").check()
    await field("must be declared").check()
    await field("The board").select_option("8")
    await host.page.locator("[name=cell_0]").select_option("desert")
    await host.press("Open a room")
    await host.expect_text("must be a tower", ".fault")
    await host.page.locator("[name=cell_0]").select_option("castle")
    await host.assert_accessible()
    await host.press("Open a room")
    link = await field("Invitation link").input_value()

    friend = await open_page(viewport=PHONE)
    await friend.page.get_by_label("Room code").fill(f" {link} ")
    await friend.page.get_by_label("Room code").press("Enter")
    await friend.expect_text(
        "Goal 12000 mos · 30 s a decision · Start with 700 mos · Own board of 8"
    )
    await friend.expect_text("Locks fix only the number of cards · A win must be declared")
    await friend.assert_accessible()


async def test_removed_member_is_notified_and_cannot_rejoin(create_room_pages):
    _, (host, friend), _ = await create_room_pages(2)
    await host.assert_accessible()
    await host.page.get_by_role("button", name="Remove").click()
    await host.confirm("Remove")
    await friend.expect_text("The host has removed you", "h1")
    await friend.page.reload()
    await friend.press("Sit down")
    await friend.expect_text("The host has removed you")
    await expect(host.page.locator(".vacant")).to_have_count(1)
