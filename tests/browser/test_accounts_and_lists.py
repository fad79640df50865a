"""Accounts, queues, lists and watching."""

import asyncio
import secrets

from playwright.async_api import expect

from goldtower_backend.lineup import Mode
from tests.browser.lossy_link import LossyLink
from tests.browser.user import PHONE
from tests.support.players import (
    PASSWORD,
    order_by_seat,
    play_move,
    play_to_turn,
    register_client,
    start_match_for,
)
from tests.support.waiting import assert_rpc_error, wait_until


async def test_account_plays_ranked_and_its_name_is_escaped(open_page, shared_deployment, connect):
    name = f"<img src=x>{{a}}$& {secrets.token_hex(3)}"
    user = await open_page(viewport=PHONE)
    page = user.page
    await user.join_queue("casual", 4)
    await user.expect_text("in the queue")
    await user.press("Cancel")
    await user.assert_accessible()

    await user.join_queue("ranked", 2)
    await user.submit_form("Make an account", name=name, password="short")
    await user.expect_text("A password has 8 to 256 characters")
    await user.assert_accessible()
    await user.submit_form("Make an account", name=name, password=PASSWORD)
    await page.locator("header").get_by_role("link", name=name).click()
    await user.press("Sign out")
    await user.expect_text("You are signed out.", ".notices")
    await user.follow("Sign in")
    await user.submit_form("Sign in", name=name.upper(), password=PASSWORD)

    rival = await register_client(await connect(shared_deployment.address))
    await user.join_queue("ranked", 2)
    await user.expect_text("in the queue")
    match_id, shown = await asyncio.gather(rival.find_match(ranked=True), user.wait_for_match_id())
    assert shown == match_id
    own_client = await connect(shared_deployment.address, await user.session())
    await play_to_turn(
        match_id, await order_by_seat(match_id, [own_client, rival]), 3
    )  # So that it counts.
    await rival.resign(match_id)
    await user.expect_text("You win!", ".prompt")
    await user.expect_text("Your rating: 15", ".result-panel")

    await user.follow("Home")
    await user.follow("Leaderboard")
    own_line, lines = page.locator("main").get_by_role("link", name=name), page.locator("main li")
    await lines.first.wait_for()
    while (read := await lines.count()) and not await own_line.count():  # Other tests' accounts.
        await user.press("More")
        await lines.nth(read).wait_for()
    await own_line.click()
    await expect(page.get_by_role("heading", level=1)).to_have_text(name)
    await expect(page.locator(".graph circle")).to_have_count(2)
    await user.expect_text(f"against {rival.session.player.name}")
    await user.assert_accessible()

    guests = [await connect(shared_deployment.address) for _ in range(2)]
    await guests[0].sign_in_as_guest(name)
    match_id, seated = await start_match_for(shared_deployment, *guests, mode=Mode.CASUAL)
    await user.open("live")
    await page.locator("li", has_text=name).get_by_role("link", name="Watch").click()
    await user.expect_text(f"{name} (guest)", ".player-panels")
    await play_move(seated[0], match_id, "roll")
    await user.expect_text("rolled", ".log")
    await expect(page.locator(".hand .card, .move, img[src=x]")).to_have_count(0)

    await user.open("room/ＺＺＺＺＺＺ")
    await user.expect_text("No room has that code")


async def test_account_leaves_a_room_changes_password_and_is_deleted(
    open_page, shared_deployment, connect
):
    host, client = (
        await connect(shared_deployment.address),
        await register_client(await connect(shared_deployment.address)),
    )
    room, player = await host.create_room(), client.session.player
    user, link = await open_page(client=client), LossyLink()
    await link.intercept_socket(user)
    await user.open(f"room/{room.code}")
    await user.take_room_seat()
    await user.expect_text(player.name, ".seat-list")
    await user.press("Leave")
    await wait_until(lambda: link.has_result_for("leave_room"))
    assert list((await host.room()).members) == [host.session.player]

    await user.follow(player.name)
    link.drops_incoming = lambda message: True
    await user.submit_form("Change the password", password=PASSWORD, new_password="battery staple")
    await wait_until(lambda: link.has_result_for("change_password"))
    await link.cut()
    await user.expect_text("The password is changed", ".notices")
    await user.press("I have saved it")

    await user.follow(player.name)
    await user.submit_form("Delete the account", password="battery staple")
    await user.confirm("Delete the account")
    await user.expect_text("Your account is deleted.", ".notices")
    await user.expect_text("Sign in", "header")
    async with assert_rpc_error("NOT_FOUND", "PLAYER_NOT_FOUND"):
        await host.profile(name=player.name)
