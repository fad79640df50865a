"""The match screen: move selection, keyboard access and animations."""

import re

from playwright.async_api import expect

from tests.browser.one_screen import PORTRAIT, assert_fits_both_orientations
from tests.browser.positions import PHASES, build_busy_table
from tests.support.players import play_move

COUNT_CHIMES = """() => {
  const start = OscillatorNode.prototype.start;
  window.notes = 0;
  OscillatorNode.prototype.start = function (when) { window.notes++; start.call(this, when); };
}"""
RECORD_PAWN_CELLS = """pawn => {
  window.footsteps = [];
  const note = ({ cell }) => footsteps.includes(cell) || footsteps.push(cell);
  new MutationObserver(() => note(pawn.dataset)).observe(pawn, { attributeFilter: ["data-cell"] });
}"""


async def test_card_selection_is_evaluated_and_battle_shows_both_melds(open_table):
    user = await open_table(build_busy_table("roll =2", seats=2))
    page, match_id = user.page, await user.wait_for_match_id()
    locked = re.compile("locked 7, owner: .*, fire 8 water 8, toll 200, locked to a pair")
    await expect(user.get_cell_button(7)).to_have_accessible_name(locked)
    for cards, verdict in [
        (["F3", "W6"], "Not a meld"),
        (["A9", "N9"], "pair does not win here"),
        (["F3", "W3", "E3"], "triple wins here"),
    ]:
        await user.select_holdings(*cards)
        await user.expect_text(verdict, ".selection")
        await user.press("Put back")

    await user.select_holdings("F4", "F5", "*")
    await page.get_by_label("Which number is the wild?").select_option("6")
    await expect(page.locator(".choices .move")).to_have_count(2)
    await expect(user.get_move_button("attack F4 F5 *6")).to_be_visible()
    await user.press("Put back")
    await user.select_holdings("F3", "W3", "*")
    await expect(page.locator(".choices .move")).to_have_count(2)
    await user.get_move_button("attack F3 W3 *3").click()
    await user.expect_text("triple", ".battle")
    await play_move(user.rivals[0], match_id, "replace @2 F13 F14 F15")
    await expect(page.locator(".battle .cards")).to_have_text(["333", "131415"])
    await user.get_move_button("yield").click()
    await user.expect_text("You paid a toll of 300 mos", ".log")

    await user.set_position(build_busy_table(seats=2, items="god-hand hacking paralysis"))
    await user.select_holdings("paralysis")
    await expect(page.locator(".player-panel.lit")).to_have_count(2)
    await user.select_holdings("god-hand")
    await user.expect_text("take a rival's land", ".selection")
    await expect(page.locator(".cell.lit .number")).to_have_text(["2", "7", "9", "21"])
    await user.get_cell_button(18).click()
    await user.expect_text("toll 1000 · blessed", ".detail")
    await user.get_cell_button(9).click()
    await user.get_move_button("use god-hand @9").click()
    await expect(user.get_cell_button(9)).to_have_accessible_name(re.compile("owner: You"))

    # The second click comes after the next buttons have, as it does on a quick link.
    await user.set_position(build_busy_table(seats=2, effects="one-step", items=""))
    await user.get_move_button("roll").click()
    await user.get_move_button("pass").hover()
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await user.select_holdings("A9")
    await user.get_move_button("tuck A9").dblclick()
    await user.expect_text("You tucked", ".log")
    assert user.moves_sent[-2:] == ["roll", "tuck A9"]


async def test_every_phase_fits_a_phone_and_is_keyboard_accessible(open_table):
    user = await open_table(PHASES["start"](), viewport=PORTRAIT, locale="ja-JP")
    page, prompts = user.page, set()
    for phase, table in PHASES.items():
        await user.set_position(table())
        controls = page.locator(f'[data-phase="{phase}"]')
        await expect(controls.locator(".move").last).to_be_in_viewport()
        await expect(controls.locator(".clock")).to_be_in_viewport()
        await assert_fits_both_orientations(user)
        prompts.add(await page.locator(".prompt").inner_text())
        if phase in ("start", "battle"):
            await user.assert_accessible()
    assert len(prompts) == len(PHASES)
    await expect(page.locator(".pawn").first).to_have_css("transition-duration", "0s")

    await user.set_position(build_busy_table(cell=3, effects="one-step"))
    await expect(user.get_move_button("roll")).to_be_focused()
    await page.keyboard.press("Enter")
    await user.expect_text("空き地です", ".prompt")
    for key in ("Tab", "Space", "Tab", "Space"):
        await page.keyboard.press(key)
    await user.expect_text("ツーカード", ".selection")
    await user.tab_to(user.get_move_button("claim F3 W3"))
    await page.keyboard.press("Enter")
    await user.expect_text("4番の草原を手に入れた", ".log")
    await user.tab_to(user.get_cell_button(0), "Shift+Tab")
    for key in ("ArrowLeft", "Enter"):
        await page.keyboard.press(key)
    await user.expect_text("23番の砂漠", ".detail")

    await user.press("ルール")
    await user.expect_text("続き数字６枚", "dialog")
    await user.assert_accessible()
    await page.keyboard.press("Escape")
    await user.press("English")
    await user.expect_text("You claimed grassland 4", ".log")


async def test_rival_animations_do_not_delay_the_turn_alert_or_input(open_table):
    table = build_busy_table("roll =4", "pass", "roll =6", seats=2, items="", effects="")
    user = await open_table(table, pace="slow", muted=False)
    page, match_id, (rival,) = user.page, await user.wait_for_match_id(), user.rivals
    await page.evaluate(COUNT_CHIMES)
    await expect(page).to_have_title("Monjan Gold Tower")
    await user.get_cell_button(0).click()

    await page.evaluate("() => { window.timer = setTimeout; window.setTimeout = () => {}; }")
    await play_move(rival, match_id, "pass")
    await expect(
        user.get_move_button("roll")
    ).to_be_visible()  # The animation is frozen, and behind.
    await expect(page).to_have_title("● Your move · Monjan Gold Tower")
    assert await page.evaluate("notes") > 0
    await expect(page.locator(".log p").first).to_contain_text("played nothing")
    await user.press("Skip")
    await expect(page.locator(".log p").first).to_have_text("Turn: You")
    await page.evaluate("() => { window.setTimeout = timer; }")

    await page.locator(".pawn").first.evaluate(RECORD_PAWN_CELLS)
    await page.get_by_label("Pace").select_option("fast")
    await user.get_move_button("roll").click()
    await user.expect_text("You stopped on", ".log")
    stop = (await rival.view(match_id)).game.players[0].cell
    assert await page.evaluate("footsteps") == [str(cell) for cell in range(4, stop + 1)]

    # In another's turn, and muted.
    await user.press("Sound")
    table = build_busy_table("roll =4", "pass", "roll =2", seats=2, items="")
    await user.set_position(table)
    await user.expect_text("is playing", ".prompt")
    notes = await page.evaluate("notes")
    await play_move(rival, match_id, "attack N16")
    await user.expect_text("Your land is under attack", ".prompt")
    await expect(page).to_have_title("● Your move · Monjan Gold Tower")
    assert await page.evaluate("notes") == notes

    await user.press("Resign")
    await user.press("Cancel")
    assert not (await rival.view(match_id)).game.resigned
    await user.press("Resign")
    await user.press("Resign")
    await user.expect_text("You came 2nd", ".prompt")
