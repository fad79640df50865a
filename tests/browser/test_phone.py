"""Whole matches on a small phone, with everything in view at each decision."""

import asyncio
from random import Random

import pytest
from playwright.async_api import expect

from goldtower.v1.matches_pb2 import Lesson
from goldtower_ai.bots import create_bot
from goldtower_engine import Game, RandomChance
from goldtower_sdk import read_view
from tests.browser.one_screen import (
    LANDSCAPE,
    PORTRAIT,
    assert_fits_both_orientations,
    assert_fits_viewport,
)
from tests.browser.positions import build_busy_table, start_match_at_position

pytestmark = pytest.mark.timeout(600)  # Many clicks, perhaps on a crowded machine.


async def play_as_easy_bot(client, match_id, rng):
    bot, answered = create_bot("easy", 0), set()
    async for update in client.watch(match_id):
        view = update.view
        if view.game.legal_moves and view.decision.id not in answered:
            answered.add(view.decision.id)
            await client.play(view, bot(read_view(view.game), rng))


@pytest.mark.parametrize(("viewport", "seed"), [(PORTRAIT, 1), (LANDSCAPE, 2)], ids=["up", "side"])
async def test_every_decision_of_a_four_seat_match_fits_the_viewport(
    open_page, shared_deployment, connect, viewport, seed
):
    rng = Random(seed)
    match_id, (own_client, *rivals) = await start_match_at_position(
        build_busy_table(), shared_deployment, connect, ["名無しの権兵衛"] * 4
    )
    shared_deployment.set_match_state(
        match_id, Game.deal(4, RandomChance(rng)), seed=f"{seed:064x}", drawn=0
    )
    others = asyncio.gather(*(play_as_easy_bot(each, match_id, rng) for each in rivals))
    user = await open_page(f"match/{match_id}", client=own_client, viewport=viewport, locale="ja")
    choice = user.page.locator(".podium, .choices .move:visible").first
    while True:
        await choice.wait_for()
        await assert_fits_viewport(user)
        if await user.page.locator(".podium").count():
            break
        await choice.click()
    await others
    assert len(user.moves_sent) > 20


async def test_targets_wilds_and_a_large_hand_fit(open_table):
    table = build_busy_table(items="god-hand hacking janken paralysis blessing")
    user = await open_table(table, viewport=PORTRAIT, locale="ja")
    for item in ("god-hand", "hacking", "janken", "blessing"):
        await user.select_holdings(item)
        await user.get_cell_button(9).click()
        await user.page.locator(f'[data-move^="use {item}"]').wait_for()
        await assert_fits_both_orientations(user)

    hand = " ".join(f"{element}{number}" for element in "FW" for number in (3, 4, 5, 6, 7, 9, 10))
    await user.set_position(
        build_busy_table("roll =1", hand=f"{hand} E3 E4 E5 E6", items="wild wild nitro")
    )
    await expect(user.page.locator(".hand button")).to_have_count(20)
    await assert_fits_both_orientations(user)
    await user.select_holdings("*", "*")
    await user.page.locator(".question select").select_option(index=5)
    await assert_fits_both_orientations(user)


async def test_guided_match_ends_in_a_win_and_shows_the_score(open_page):
    user = await open_page(viewport=PORTRAIT, locale="ja")
    page, lessons = user.page, []
    await user.press("はじめての方へ：5分で遊び方を覚える")
    pointed_out = page.locator(".podium, .move.guided")
    while True:
        await pointed_out.wait_for()
        await assert_fits_both_orientations(user)
        if await page.locator(".podium").count():
            break
        lessons.append(await page.locator(".lesson").get_attribute("data-lesson"))
        await pointed_out.click()
    assert len(set(filter(None, lessons))) == len(Lesson.values()) - 1
    await user.expect_text("あなたの勝ちです", ".prompt")
    await user.expect_text("5000 + 土地5か所 500", ".podium")
    await user.follow("ホームへ")
    await page.locator(".start button").first.wait_for()
    await expect(page.locator(".learn")).to_have_count(0)


async def test_guide_is_skippable_and_hints_show_reasons(open_page):
    user = await open_page(viewport=PORTRAIT)
    page = user.page
    await user.press("New here? Learn in five minutes")
    await user.expect_text("Roll the die to set off", ".lesson")
    await user.assert_accessible()
    await user.press("Skip the guide")
    await expect(page.locator(".lesson, .guided")).to_have_count(0)
    await user.get_move_button("roll").click()
    await user.get_move_button("go cw").click()
    await user.get_move_button("pass").wait_for()
    await page.reload()
    await user.press("Hint")
    await expect(page.locator(".hints .move small")).to_have_count(3)
    await user.expect_text("toll", ".hints")
    await assert_fits_both_orientations(user)
    await expect(page.locator(".lesson, .guided")).to_have_count(0)
