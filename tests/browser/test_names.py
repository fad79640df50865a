"""Guests, accounts and bots have distinct labels, which a player name cannot spoof."""

from playwright.async_api import expect

from tests.browser.positions import build_busy_table, start_match_at_position
from tests.browser.user import PHONE
from tests.support.players import PASSWORD, play_move, register_client, start_match_for

SEAT_NAMES = """async seats => {
  const { seatNames } = await import("./js/names.js");
  return seatNames(seats).map((name) => name.replace(/[\\u2068\\u2069]/g, ""));
}"""
FAMILY = "👩\u200d👩\u200d👧"
# A seat's kind and name, and what it is called in English and in Japanese.
NAMES = [
    ("account", "Alice", "Alice", "Alice"),
    ("guest", "Alice", "Alice (guest)", "Alice（ゲスト）"),
    ("account", "Alice (guest)", "“Alice (guest)”", "「Alice (guest)」"),
    ("account", "Bob (guest)\ufe0f", "“Bob (guest)\ufe0f”", "「Bob (guest)\ufe0f」"),
    ("account", "Eve (guest).", "“Eve (guest).”", "「Eve (guest).」"),
    ("guest", "Sam (1)", "“Sam (1)” (guest)", "「Sam (1)」（ゲスト）"),
    ("guest", "【運営】", "“【運営】” (guest)", "「【運営】」（ゲスト）"),
    ("bot", "Normal bot", "[Normal bot]", "［ふつうのボット］"),
    ("bot", "Normal bot 2", "[Normal bot 2]", "［ふつうのボット 2］"),
    ("account", "[Normal bot]", "“[Normal bot]”", "「[Normal bot]」"),
    ("account", "ふつうのボット", "ふつうのボット", "ふつうのボット"),
    ("deleted", "Deleted player", "[Deleted player]", "［削除されたプレイヤー］"),
    ("guest", "Guest 8d02", "Guest 8d02 (guest)", "ゲスト 8d02（ゲスト）"),
    ("account", "Guest 8d02", "Guest 8d02", "Guest 8d02"),
    ("guest", "Sam", "Sam (1) (guest)", "Sam（1）（ゲスト）"),
    ("guest", "SAM", "SAM (2) (guest)", "SAM（2）（ゲスト）"),
    ("account", "you", "“you”", "you"),
    ("account", "あなた", "あなた", "「あなた」"),
    ("account", FAMILY, FAMILY, FAMILY),
]


async def test_each_seat_kind_has_a_distinct_label(open_page, gateway):
    user = await open_page(at=gateway)  # Unbundled, since it imports a module.
    seats = [
        {"kind": kind, "name": name, "player_id": "" if kind in ("bot", "deleted") else "1"}
        for kind, name, *_ in NAMES
    ]
    await user.expect_text("Play a bot")
    assert await user.page.evaluate(SEAT_NAMES, seats) == [row[2] for row in NAMES]
    await user.press("日本語")
    assert await user.page.evaluate(SEAT_NAMES, seats) == [row[3] for row in NAMES]


async def test_seat_labels_are_not_truncated_and_names_are_bidi_isolated(
    open_page, shared_deployment, connect
):
    names = ["שלום", "W" * 24, "W" * 24, "North"]
    match_id, seated = await start_match_at_position(
        build_busy_table(), shared_deployment, connect, names
    )
    user = await open_page(f"watch/{match_id}", viewport=PHONE)
    labels = user.page.locator(".player-panel .name-label")
    for number in (1, 2):
        await user.expect_text(f"{'W' * 24} ({number}) (guest)", ".player-panels")
    assert await labels.evaluate_all("all => all.every(n => n.scrollWidth <= n.clientWidth)")
    await play_move(seated[0], match_id, "roll")
    rolled = user.page.locator('.log [data-event="rolled"] bdi')
    await expect(rolled).to_have_text(seated[0].session.player.name)
    await user.assert_accessible()


async def test_history_and_replay_show_current_rival_names(open_page, shared_deployment, connect):
    own_client, guest, late, gone = [await connect(shared_deployment.address) for _ in range(4)]
    await guest.sign_in_as_guest("Alice")
    await register_client(gone)
    match_id, _ = await start_match_for(shared_deployment, own_client, guest, late, gone)
    for rival in (guest, late, gone):
        await rival.resign(match_id)
    await own_client.summary(match_id)
    await register_client(late)
    await gone.delete_account(PASSWORD)

    user = await open_page("player", client=own_client)
    for name in ("Alice (guest)", "[Deleted player]", late.session.player.name):
        await user.expect_text(name, ".sheet > .listing")
    await user.follow("Replay")
    for name in ("Alice (guest)", "[Deleted player]", late.session.player.name):
        await expect(user.page.locator(".name-label", has_text=name).first).to_have_text(name)
