"""Full matches, played only through the page."""

import asyncio

import pytest
from playwright.async_api import expect

from goldtower.v1.matches_pb2 import CAUSE_MOVE
from goldtower_engine import Record
from tests.browser.user import PHONE
from tests.support.players import assert_complete_stream, extract_steps

pytestmark = pytest.mark.timeout(1200)  # Hundreds of clicks, perhaps on a crowded machine.


async def assert_match_complete(user, match_id, client):
    """Assert that the server stored each move sent, and that the page shows the final scores."""
    updates = [update async for update in client.watch(match_id, from_start=True)]
    assert_complete_stream(updates)
    game = updates[-1].view.game
    own_moves = [
        step
        for step in extract_steps(updates)
        if (step.cause, step.seat) == (CAUSE_MOVE, game.seat)
    ]
    assert len(own_moves) == len(user.moves_sent)
    scores = await user.page.locator(".podium li > b").all_inner_texts()
    assert sorted(map(int, scores)) == sorted(game.result.scores)
    return game


async def test_guest_plays_bots_and_steps_through_the_replay(open_page, shared_deployment, connect):
    user = await open_page()
    page = user.page
    await user.expect_text("unofficial edition", "footer")
    await page.get_by_label("Table").select_option("4")  # The shortest kind of match.
    await user.press("Play a bot")
    match_id = await user.wait_for_match_id()
    await user.expect_text("be the first to 5000 mos", ".welcome")
    await user.get_move_button("roll").click()
    await user.press("Hint")
    await page.locator(".hints .move", has_text="%").first.click()
    assert await user.play()
    client = await connect(shared_deployment.address, await user.session())
    game = await assert_match_complete(user, match_id, client)

    await user.follow("Replay")
    await expect(page.locator(".open-hands .card")).to_have_count(40)
    await user.press("One move on")
    await user.expect_text("rolled", ".log")
    await user.press("To the end")
    cash = [str(player.money) for player in game.players]
    await expect(page.locator(".cash .figure")).to_have_text(cash)
    await user.press("One move back")
    await expect(page.locator(".podium")).to_have_count(0)
    await page.get_by_role("slider").press("Home")
    await expect(page.locator(".log p")).to_have_count(0)
    await user.assert_accessible()
    async with page.expect_download() as download:
        await user.press("Download the record")
    record = (await (await download.value).path()).read_text()
    assert Record.parse(record).extras["match_id"] == match_id


async def test_two_browsers_play_in_a_room_across_a_reload(open_page, shared_deployment, connect):
    host = await open_page()
    await host.follow("Open a room")
    await host.page.get_by_label("Table").select_option("3")
    await host.page.get_by_label("Goal").select_option("3500")
    await host.page.get_by_label("Time for each decision").select_option("300")
    await host.press("Open a room")
    await host.press("+ Hard bot")
    await host.press("Remove this bot")
    invitation = await host.page.get_by_label("Invitation link").input_value()
    friend = await open_page(invitation.partition("#/")[2].lower(), locale="ja", viewport=PHONE)
    await friend.press("席に着く")
    await friend.expect_text("ホストが対戦を始める")
    await friend.assert_accessible()
    await expect(host.page.locator(".vacant")).to_have_count(1)
    await host.press("+ Normal bot")
    await expect(host.page.locator(".vacant")).to_have_count(0)
    await host.press("Start the match")
    match_id = await host.wait_for_match_id()

    async def play_with_a_reload():
        assert not await friend.play(moves=4)
        await friend.page.locator(".choices button").first.wait_for()
        table = friend.page.locator(".hand, .ring, .log")
        before = await table.all_text_contents()
        await friend.page.reload()
        await expect(table).to_have_text(before)
        return await friend.play()

    assert await asyncio.gather(host.play(), play_with_a_reload()) == [True, True]
    for user in (host, friend):
        client = await connect(shared_deployment.address, await user.session())
        await assert_match_complete(user, match_id, client)

    await host.press("Rematch")
    await host.expect_text("Yet to ask for a rematch")
    await friend.expect_text("再戦を希望しています", ".result-panel")
    await friend.press("再戦する")
    assert await host.wait_for_match_id() == await friend.wait_for_match_id() != match_id
