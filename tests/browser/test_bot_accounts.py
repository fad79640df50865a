"""Bot accounts: tokens, labels and challenges."""

from playwright.async_api import expect

from tests.browser.lossy_link import LossyLink
from tests.browser.user import PHONE
from tests.support.players import (
    PASSWORD,
    create_account_client,
    create_bot_client,
    create_token_client,
)
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


async def read_and_dismiss_token(user):
    token = await user.page.get_by_label("Bot token", exact=True).input_value()
    await user.press("I have saved it")
    return token


async def test_account_becomes_a_bot_and_replaces_its_token(open_page, shared_deployment, connect):
    owner, program = (
        await create_account_client(connect, shared_deployment),
        await connect(shared_deployment.address),
    )
    user, link = await open_page("account", client=owner, viewport=PHONE), LossyLink()
    await link.intercept_socket(user)
    room = await owner.create_room(turn_days=1)
    await user.submit_form("Make this a bot account", password=PASSWORD)
    await user.expect_text("This cannot be undone.", "dialog")
    await user.confirm("Make this a bot account")
    await user.expect_text("leave your rooms and tournaments")
    await owner.leave_room(room.code)
    await user.submit_form("Make this a bot account", password=PASSWORD)
    await user.confirm("Make this a bot account")
    await user.expect_text("(bot)", "h1")
    await user.assert_accessible()
    token = await read_and_dismiss_token(user)
    assert (await program.sign_in_as_bot(token)).bot
    assert token not in await user.page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    link.drops_incoming = lambda message: True
    await user.submit_form("Replace the bot token", password=PASSWORD)
    await user.confirm("Replace the bot token")
    await wait_until(lambda: link.has_result_for("new_bot_token"))
    await link.cut()
    assert (await program.sign_in_as_bot(await read_and_dismiss_token(user))).bot
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await program.sign_in_as_bot(token)


async def test_player_challenges_a_bot_from_the_leaderboard(open_page, shared_deployment, connect):
    bot, person = (
        await create_bot_client(connect, shared_deployment),
        await create_token_client(shared_deployment, connect, shared_deployment.address),
    )
    name = f"{bot.session.player.name} (bot)"
    owner = await open_page(client=bot)
    await owner.expect_text("This is a bot account")
    await expect(owner.page.locator(".queues")).to_have_count(0)
    on_the_ladder = await bot.find_match(ranked=True)
    await owner.expect_text("against", ".my-matches")
    await bot.resign(on_the_ladder)
    await bot.summary(on_the_ladder)

    user = await open_page("leaderboard", client=person, viewport=PHONE)
    await user.follow("Bots")
    built_in = (await person.leaderboard(bots=True)).built_in
    await expect(user.page.locator(".built-in b")).to_have_text([str(b.rating) for b in built_in])
    await user.assert_accessible()
    row, more = user.page.locator("li", has_text=name), user.get_button("More")
    while not await row.count():  # Other tests' bots may fill the first page.
        shown = await user.page.locator("li").count()
        await more.click()
        await expect(user.page.locator("li")).not_to_have_count(shown)
    await row.get_by_role("button", name="Challenge").click()
    await user.expect_text("never rated", "dialog")
    await user.press("Send the challenge")
    await user.expect_text(name, ".seat-list")
    inbox = bot.watch_inbox()
    notices = await wait_for_item(inbox, lambda notices: any(each.room_code for each in notices))
    await inbox.aclose()
    await bot.join_room(notices[-1].room_code)
    match_id = await user.wait_for_match_id()
    await user.expect_text(name, ".match")
    await owner.expect_text(person.session.player.name, ".my-matches")
    await bot.resign(match_id)
    await user.expect_text(name, ".podium")
    await user.follow("Replay")
    await user.expect_text(name, ".open-hands")
    assert owner.page.url.endswith("#/")
