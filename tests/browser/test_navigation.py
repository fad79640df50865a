"""Routing, browser history, keyboard focus and form validation."""

from playwright.async_api import expect

from goldtower_backend.lineup import Mode
from goldtower_game.contract.paging import DEFAULT_PAGE_SIZE
from tests.browser.user import PHONE
from tests.support.players import PASSWORD, create_token_client, start_match_for

INVALID_ROUTES = [
    *("match", "match/", "watch/", "replay/", "match/a b", "match/a/b", "room/%00", "room/---"),
    *("queue/casual/abc", "queue/casual/5", "queue/casual/2.5", "queue/friendly/2", "account/x"),
    *(f"{screen}/{'a' * 9000}" for screen in ("match", "watch", "watch/a", "player", "room")),
    *("%", "constructor"),
]


async def test_invalid_route_shows_not_found(open_page):
    user = await open_page()
    for route in INVALID_ROUTES:
        await user.open(route)
        await expect(user.page.locator("h1"), route[:30]).to_have_text("There is no such page.")
        await user.follow("Home")
        await user.expect_text("Play a bot")


async def test_link_followed_by_punctuation_opens_its_screen(open_page, shared_deployment, connect):
    client = await connect(shared_deployment.address)
    match_id = await client.start_bot_match()
    user = await open_page(f"match/{match_id}).", client=client)
    await user.page.locator(".match").wait_for()
    await user.open(
        f"room/{(await (await connect(shared_deployment.address)).create_room()).code}。"
    )
    await user.get_button("Sit down").wait_for()


async def test_form_errors_name_the_violated_rule(open_page):
    user = await open_page("account")
    fault = user.page.locator(".fault:not(:empty)")
    for name, password, expected in [
        ("", PASSWORD, "Fill in this field: Name"),
        ("x" * 25, PASSWORD, "24 characters."),
        ("a\u202eb", PASSWORD, "direction characters"),
        ("Long password", "x" * 257, "A password has 8 to 256 characters."),
        ("a" + "\u0301" * 9000, PASSWORD, "That is far too long. A name has 1 to 24"),
    ]:
        await user.submit_form("Make an account", name=name, password=password)
        await expect(fault).to_contain_text(expected)

    await user.follow("Sign in")  # The address is already its own.
    await expect(fault).to_have_count(0)


async def test_back_and_language_switch_preserve_leaderboard_position(
    open_page, shared_deployment, connect
):
    for _ in range(DEFAULT_PAGE_SIZE + 1):
        pair = [
            await create_token_client(shared_deployment, connect, shared_deployment.address)
            for _ in range(2)
        ]
        match_id, _ = await start_match_for(shared_deployment, *pair, mode=Mode.RANKED)
        await pair[0].resign(match_id)
    await pair[0].summary(match_id)

    user = await open_page("leaderboard", viewport=PHONE)
    page, links = user.page, user.page.locator("main li a")
    await user.expect_text("Provisional ratings come last.")
    await user.get_button("More").press("Enter")
    await expect(links.nth(DEFAULT_PAGE_SIZE)).to_be_focused()
    names, scroll = await links.all_inner_texts(), await page.evaluate("scrollY")
    await page.keyboard.press("Enter")
    await user.expect_text("Public matches")
    await page.go_back()
    await expect(links.nth(DEFAULT_PAGE_SIZE)).to_be_focused()
    assert await page.evaluate("scrollY") == scroll > 0

    await page.context.set_offline(True)
    await user.press("日本語")
    await user.expect_text("ランキング", "h1")
    await expect(links).to_have_text(names)
    user.ignore_connection_errors()


async def test_focus_stays_in_the_room_when_bots_are_added_or_removed(
    open_page, shared_deployment, connect
):
    host = await connect(shared_deployment.address)
    user = await open_page(f"room/{(await host.create_room(2)).code}", client=host)
    await user.get_button("+ Hard bot").press("Enter")
    await expect(user.get_button("Start the match")).to_be_focused()
    await user.get_button("Remove this bot").press("Enter")
    await expect(user.get_button("+ Easy bot")).to_be_focused()
