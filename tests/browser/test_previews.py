"""Move previews and seat status on the match screen."""

import re
from contextlib import aclosing

from playwright.async_api import expect

from goldtower_engine import Item
from tests.browser.one_screen import PORTRAIT, assert_fits_both_orientations
from tests.browser.positions import build_busy_table
from tests.support.positions import GameFixture, build_land, build_player

# By item: the seat or the cell to touch, and what the button then says.
USES = {
    "basic-income": (None, "+400 mos"),
    "blessing": (13, "toll 100→800"),
    "dictatorship": (None, "takes effect on You"),
    "dine-and-dash": (None, "takes effect on You"),
    "god-hand": (9, "run of 6) · becomes yours · toll 800"),
    "hacking": (21, "run of 4) · its meld becomes 2 · toll 500→600"),
    "janken": (9, "run of 6) · yours if you win, toll 800"),
    "magic-hand": ("1", "+2 cards"),
    "nitro": (None, "wasted"),
    "one-step": ("0", "takes effect on You"),
    "paralysis": ("3", "wasted"),
    "plunder": (None, "+600 mos"),
    "snack": (None, "+300 mos · +3 cards"),
    "soul-drake": ("2", "+200 mos"),
    "technician": ("3", "+2 cards · +1 item"),
    "toll-dodge": (None, "takes effect on You"),
    "toys": (None, "+2 cards"),
    "tribute": (None, "+100 mos · takes effect on You"),
}
DRAWN_ICONS = (
    """() => [...document.querySelectorAll(".hand use")].map((use) => use.getBBox().width > 0)"""
)


async def expect_move_text(user, move, text):
    await expect(user.page.locator(f'[data-move^="{move}"]').first).to_contain_text(text)


async def test_every_item_shows_a_preview(open_table):
    assert {*USES, "wild"} == set(Item)
    rivals = [
        build_player("F13 F14 F15", money=3400, catapult="N2"),
        build_player("W14"),
        build_player("N7 N8 N10", items="wild", effects="paralysis"),
    ]
    lands = {
        9: build_land(3, "E9 E10 E11 E12 E13 E14", buried="W1 W2"),
        13: build_land(0, "N13"),
        21: build_land(3, "A4 A5 A6 A7", buried="N1"),
    }
    own_player = build_player("F3", " ".join(USES), "nitro", money=2800)
    user = await open_table(GameFixture(own_player, *rivals, lands=lands))
    await expect(user.page.locator(".cell.reached")).to_have_count(11)
    await expect(user.page.locator(".cell.dear .stop")).to_have_text(["−800"])
    await expect_move_text(user, "roll", "11% risk of a toll, up to 800")
    for item, (target, text) in USES.items():
        await user.select_holdings(item)
        if isinstance(target, int):
            await user.get_cell_button(target).click()
        elif target:
            await user.page.locator(f'.player-panel[data-seat="{target}"]').click()
        await expect_move_text(user, f"use {item}", text)


async def test_tolls_tucks_stakes_and_endings_are_previewed(open_table):
    user = await open_table(build_busy_table("roll =2", seats=2, effects="toll-dodge"))
    page = user.page
    await expect_move_text(user, "pay", "nothing, thanks to Toll dodge")
    await expect(page.get_by_role("img", name="4 lands")).to_have_count(2)

    await user.set_position(build_busy_table("roll =2", seats=2))
    await expect_move_text(user, "pay", "−300 mos")
    await expect_move_text(user, "attack", "yours if you win")

    await user.set_position(build_busy_table("roll =2", seats=2, direction=None))
    await expect_move_text(user, "go cw", "2 · toll 300")

    await user.set_position(build_busy_table("roll =1", seats=2))
    await user.select_holdings("F3")
    await user.expect_text("can be tucked under your land", ".selection")
    await expect_move_text(user, "tuck F3", "toll 200→300")

    await user.set_position(build_busy_table("roll =3", "pass", seats=2, catapult="E1"))
    await expect(page.locator(".question").get_by_role("img", name="earth 1")).to_be_visible()
    await user.get_cell_button(7).click()
    await expect_move_text(user, "fire @7", "pair) · its meld becomes 1 · toll 200→300")

    for attack, answer, text in [
        (["roll =2", "attack N16"], "yield", "you lose town 13"),
        (["use janken @13"], "throw", "lose, and town 13 is theirs"),
    ]:
        rival = build_player("N16", "janken", cell=11)
        table = GameFixture(build_player("F3"), rival, lands={13: build_land(0, "N13")})
        table.play("roll =2", "pass", *attack)
        if answer == "throw":
            table.play("throw rock")
        await user.set_position(table)
        await expect_move_text(user, answer, text)
        await expect(page.locator(".at-stake .number")).to_have_text(["13"])

    await user.set_position(
        GameFixture(build_player("F3", "snack"), deck="W1 W2", lands={13: build_land(0, "N13")})
    )
    await user.expect_text("The match ends in 2 cards", ".decks")
    await user.select_holdings("snack")
    await expect_move_text(user, "use snack", "ends the match: you come 1st")
    await user.press("Resign")
    await user.press("Resign")
    await user.expect_text("resigned21002000 + 100 for 1 land", ".podium li:last-child")
    await user.expect_text("Whoever leaves is placed below", ".podium")


async def test_disconnected_rival_is_marked_and_icons_render_offline(open_table):
    table = build_busy_table("roll =4", "pass", items="")
    user = await open_table(table, viewport=PORTRAIT)
    page, match_id = user.page, await user.wait_for_match_id()
    mark = page.locator('[data-seat="1"] .absence')
    async with aclosing(user.rivals[0].watch(match_id)) as stream:
        await anext(stream)
    await expect(mark).to_have_text(re.compile(r"disconnected: 5\d:\d\d left"))
    await user.expect_text("is disconnected. A safe move is played for them in 5", ".prompt")
    await assert_fits_both_orientations(user)
    async with aclosing(user.rivals[0].watch(match_id)) as stream:
        await anext(stream)
        await expect(mark).to_be_hidden()
        await user.expect_text("is playing", ".prompt")

        # The stream stays open, or the prompt would soon report the rival as disconnected again.
        await page.route("**/*", lambda route: route.abort())
        await user.press("日本語")  # It draws the whole table again.
        await user.expect_text("の番です", "main")
    assert await page.evaluate(DRAWN_ICONS) == [True] * 11
    user.ignore_connection_errors()


async def test_late_bot_is_reported(open_page, isolated_deployment, connect, bundle_variables):
    game = await isolated_deployment.start_game()  # With no worker.
    client = await connect(game.address)
    match_id = await client.start_bot_match(guided=True)
    isolated_deployment.set_match_state(
        match_id, GameFixture(build_player("F3")).play("roll =2", "pass").game
    )
    user = await open_page(
        f"match/{match_id}",
        client=client,
        at=await isolated_deployment.start_web(game.address, bundle_variables),
    )
    await user.expect_text("is late", ".prompt")
