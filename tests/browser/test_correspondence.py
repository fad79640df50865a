"""Correspondence rooms and matches, the match list, and notices for a returning player."""

import asyncio
import re
import secrets

from playwright.async_api import expect

from tests.browser.one_screen import assert_fits_both_orientations
from tests.browser.user import PHONE
from tests.support.commands import run_cli
from tests.support.correspondence import (
    create_accounts,
    play_turn,
    read_open_notices,
    start_day_match,
    start_match_with_turn,
)
from tests.support.players import (
    PASSWORD,
    create_account_client,
    create_token_client,
    play_move,
    play_moves,
    start_duel,
    start_match_for,
)
from tests.support.waiting import wait_for_item, wait_until

TITLE = "Monjan Gold Tower"


async def finish_turn(user):
    next_match_button = ".next-match .button"
    while True:
        await user.page.locator(
            f"{next_match_button}, .choices :is(.move, .target)"
        ).first.wait_for()
        if await user.page.locator(next_match_button).count():
            return
        await user.play(1)


async def test_day_room_prompts_host_to_register_and_guest_to_sign_in(
    open_page, shared_deployment, connect
):
    name, account = (
        f"Host {secrets.token_hex(3)}",
        await create_account_client(connect, shared_deployment),
    )
    host = await open_page("new-room", viewport=PHONE)
    await expect(host.page.get_by_label("Holiday")).to_be_hidden()
    for label, value in [("Table", "2"), ("Clock", "days"), ("each turn", "14"), ("Holiday", "30")]:
        await host.page.get_by_label(label).select_option(value)
    await host.press("Open a room")
    await host.expect_text("A match over days needs an account")
    await host.assert_accessible()
    await host.submit_form("Make an account", name=name, password=PASSWORD)
    await host.expect_text("14 days a turn · 30 days of holiday")
    await host.expect_text("your seat is kept for 14 days")
    await host.press("I have saved it")
    await host.assert_accessible()
    code = host.page.url.rpartition("/")[2]

    await host.follow("Your matches")
    await host.page.reload()
    await host.expect_text(f"Room {code}", ".my-matches")
    await host.expect_text("1 seat free", ".my-matches")

    friend = await open_page(f"room/{code}", viewport=PHONE)
    await friend.press("Sit down")
    await friend.submit_form("Sign in", name=account.session.player.name, password=PASSWORD)
    match_id = await friend.wait_for_match_id()
    await friend.expect_text("13d 23h + 30d", ".player-panels")
    await friend.assert_accessible()
    await host.expect_text("has begun", ".inbox")
    await host.expect_text(f"against {account.session.player.name}", ".my-matches")
    await host.assert_accessible()
    await host.follow("Open")
    assert await host.wait_for_match_id() == match_id

    await account.resign(match_id)
    for user in (host, friend):
        await user.press("Rematch")
        await expect(user.page).not_to_have_url(f"{user.origin}/#/match/{match_id}")
    assert await host.wait_for_match_id() == await friend.wait_for_match_id() != match_id


async def test_sign_in_preserves_the_new_room_form(open_page, shared_deployment, connect):
    account = await create_account_client(connect, shared_deployment)
    user = await open_page("new-room", client=await connect(shared_deployment.address))
    for label, value in [("Goal", "8000"), ("Clock", "days"), ("each turn", "1"), ("Holiday", "0")]:
        await user.page.get_by_label(label).select_option(value)
    await user.press("Open a room")
    await user.submit_form("Sign in", name=account.session.player.name, password=PASSWORD)
    await user.expect_text("Goal 8000 mos · 1 day a turn")
    (room,) = await account.my_matches()
    assert (room.clock.turn_days, room.clock.reserve_days, room.free_seats) == (1, 0, 3)


async def test_pending_turns_are_counted_and_played_in_sequence(
    open_page, shared_deployment, connect
):
    own_client, rival = await create_accounts(shared_deployment, connect)
    later, sooner = [
        await start_match_with_turn(own_client, rival, turn_days=days) for days in (5, 2)
    ]
    user = await open_page(client=own_client, viewport=PHONE)
    rows = user.page.locator(".my-matches li")
    await expect(user.page).to_have_title(f"(2) {TITLE}")
    await expect(rows).to_contain_text(["Your turn1d 23h left", "Your turn4d 23h left"])
    await rows.first.click()
    assert await user.wait_for_match_id() == sooner
    await expect(user.page).to_have_title(f"(2) ● Your move · {TITLE}")
    await finish_turn(user)
    await user.press("Next match (1 waits)")
    await user.page.wait_for_url(f"**/{later}")
    await expect(user.page).to_have_title(f"(1) ● Your move · {TITLE}")
    await finish_turn(user)
    await expect(user.page).to_have_title(TITLE)

    # A tab that is left on another match still hears of a turn.
    await play_turn(rival, sooner)
    await expect(user.page).to_have_title(f"(1) {TITLE}")
    await user.press("Next match (1 waits)")
    await user.expect_text("Since you last looked", ".recap")
    await user.expect_text(f"{rival.session.player.name} rolled", ".recap")
    await expect(user.page.locator(".recap")).not_to_contain_text("You rolled")
    await user.assert_accessible()
    await user.press("日本語")
    await user.expect_text("の出目は", ".recap")
    await assert_fits_both_orientations(user)
    await user.open("leaderboard")
    await expect(user.page).to_have_title("(1) モンジャンゴールドタワー")
    assert len(user.list_sent_calls("watch_inbox")) == 1
    assert not user.list_sent_calls("come_back")
    assert len(await own_client.my_matches()) == 2


async def test_only_a_visible_tab_marks_steps_seen(open_page, shared_deployment, connect):
    match_id, (rival, own_client) = await start_day_match(
        *await create_accounts(shared_deployment, connect), turn_days=3
    )
    seen = await play_move(rival, match_id, "roll")
    user = await open_page(f"match/{match_id}", client=own_client)
    await user.expect_text("rolled", ".recap")
    await wait_until(lambda: seen in user.list_call_results("mark_seen"))
    await user.page.reload()
    await user.expect_text("rolled", ".log")
    await expect(user.page.locator(".recap")).to_be_hidden()

    await user.set_hidden(True)
    await rival.resign(match_id)
    await user.expect_text("You win!", ".prompt")
    assert [each["arguments"].get("seq") for each in user.list_sent_calls("mark_seen")] == [
        None,
        seen,
        None,
    ]
    await user.set_hidden(False)
    await user.expect_text("resigned", ".recap")
    await expect(user.page.locator(".recap")).not_to_contain_text("rolled")
    await wait_until(lambda: seen + 1 in user.list_call_results("mark_seen"))


async def test_live_match_is_marked_seen_on_entry_and_at_its_end(
    open_page, shared_deployment, connect
):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    user = await open_page(f"match/{match_id}", client=seated[1])
    await user.expect_text("is playing", ".prompt")
    await play_moves(match_id, seated, 12)
    await seated[0].resign(match_id)
    last = (await seated[1].view(match_id)).seq
    await wait_until(lambda: last in user.list_call_results("mark_seen"))
    assert [each["arguments"].get("seq") for each in user.list_sent_calls("mark_seen")] == [
        None,
        1,
        last,
    ]


async def test_thirty_matches_are_listed_and_an_idle_page_makes_no_calls(
    open_page, shared_deployment, connect
):
    visitor = await open_page()
    own_client, rival = await create_accounts(shared_deployment, connect)
    for _ in range(30):
        await start_match_with_turn(own_client, rival)
    user = await open_page(client=own_client, viewport=PHONE)
    await expect(user.page.locator(".my-matches [data-your-turn]")).to_have_count(30)
    await expect(user.page).to_have_title(f"(30) {TITLE}")
    await user.follow("Open a room")
    await user.page.get_by_label("Clock").select_option("days")
    await user.press("Open a room")
    await user.expect_text("30", ".fault")

    live = await own_client.start_bot_match(["easy"])
    await user.open()
    await expect(user.page.locator(".my-matches li")).to_have_count(31)
    await user.expect_text("Back to your match")
    await user.page.clock.install(time=0)
    await user.page.clock.pause_at(86_400)
    await user.page.reload()
    assert await user.wait_for_match_id() == live
    await expect(user.page).to_have_title(re.compile(r"\(30\)"))
    await user.open()
    await user.expect_text("Back to your match")
    await expect(user.page.locator(".my-matches li")).to_have_count(31)
    before = len(user.sent)
    await user.page.clock.run_for(10_000)  # Less than the silence that replaces a socket.
    await user.press("Rules")
    assert user.sent[before:] == []
    assert [each["call"] for each in visitor.sent] == ["watch_lobby"]


async def test_first_missed_turn_warns_and_second_drops_the_seat(
    open_page, shared_deployment, connect
):
    match_id, (own_client, rival) = await start_day_match(
        *await create_accounts(shared_deployment, connect), turn_days=3
    )
    user = await open_page(f"match/{match_id}", client=own_client, viewport=PHONE)
    await user.expect_text("2d 23h", ".heading .clock")
    await expect(user.page.locator(".missed-turn")).to_be_hidden()
    shared_deployment.expire_deadline(match_id)
    await expect(user.page.locator(".missed-turn")).to_be_visible()
    await user.expect_text("missed a turn", ".player-panels")
    await user.assert_accessible()
    await user.page.keyboard.press("Shift")
    await play_turn(rival, match_id)
    shared_deployment.expire_deadline(match_id)
    await user.expect_text("were dropped. You came 2nd.", ".prompt")
    for where in (".player-panels", ".podium"):
        await user.expect_text("dropped", where)
    await expect(user.page.locator(".missed-turn")).to_be_hidden()
    assert not user.list_sent_calls("come_back")


async def test_returning_player_sees_missed_notices(
    open_page, isolated_deployment, connect, bundle_variables, tmp_path
):
    game = await isolated_deployment.start_game(keep_finished_seconds=0.05, away_limit_seconds=0.01)
    web, isolated_deployment.address = (
        await isolated_deployment.start_web(game.address, bundle_variables),
        game.address,
    )
    absent, rival = (
        await create_account_client(connect, isolated_deployment),
        await create_token_client(isolated_deployment, connect, isolated_deployment.address),
    )
    third = await connect(isolated_deployment.address)
    live, seated = await start_match_for(isolated_deployment, absent, rival, third)
    while (view := await rival.view(live)).seats[seated.index(absent)].bot == 0:
        if (to_act := seated[view.decision.seat]) is absent:
            isolated_deployment.expire_deadline(live)
            await wait_for_item(
                rival.watch(live, cursor=view.cursor), lambda update: update.step.seq
            )
        else:
            await play_move(to_act, live)
    user = await open_page(client=absent, at=web, viewport=PHONE)
    await user.expect_text("A bot finishes your seat.", ".inbox")
    await third.resign(live)
    await user.expect_text("It has ended, and you came 3rd.", ".inbox")

    called_off, won = [await start_match_with_turn(absent, rival) for _ in range(2)]
    await asyncio.to_thread(
        run_cli, tmp_path, "admin", "abort", called_off, **isolated_deployment.settings
    )
    await user.expect_text("was called off", ".inbox")
    await rival.resign(won)
    await user.expect_text("has ended. You came 1st.", ".inbox")
    await user.assert_accessible()
    await wait_until(lambda: not isolated_deployment.read_match_fields(won))

    # A mail's link, in a browser where nobody is signed in.
    other = await open_page(f"match/{won}", at=web, viewport=PHONE)
    await other.submit_form("Sign in", name=absent.session.player.name, password=PASSWORD)
    await expect(other.page.locator(".podium")).to_be_visible()
    await expect(user.page.locator(".banner")).to_have_count(2)
    await other.press("Rematch")
    await other.expect_text(f"Yet to ask for a rematch: {rival.session.player.name}")

    await user.follow("Result")
    await expect(user.page.locator(".podium")).to_be_visible()
    for left in (1, 0):
        await user.press("Dismiss")
        await expect(user.page.locator(".banner")).to_have_count(left)
    assert not await read_open_notices(absent)
