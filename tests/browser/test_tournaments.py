"""Organising, entering and following a tournament."""

import re
import secrets
from datetime import UTC, datetime, time, timedelta

from playwright.async_api import expect

from tests.browser.japanese import assert_japanese
from tests.browser.user import PHONE
from tests.support.players import PASSWORD, create_token_client
from tests.support.tournaments import create_entered_tournament, finish_round, wait_for_tournament
from tests.support.waiting import wait_until

REMINDER = timedelta(minutes=15)


async def resign_match(user):
    await user.press("Resign")
    await user.confirm("Resign")


async def test_two_players_organise_and_play_a_tournament(open_page, shared_deployment, connect):
    own_client, name = (
        await create_token_client(shared_deployment, connect, shared_deployment.address),
        f"<b>Cup {secrets.token_hex(3)}",
    )
    host = await open_page(client=own_client, timezone_id="Asia/Tokyo")
    await host.follow("Organise a tournament")
    await host.page.get_by_label("The tournament's name").fill(name)
    await host.page.get_by_label("Table").select_option("2")
    await host.page.get_by_label("Rounds").select_option("2")
    await host.page.get_by_label("Time for each decision").select_option("300")
    await host.page.get_by_label("Start, in your own").fill("2020-01-01T00:00")
    await host.press("Make the tournament")
    await host.expect_text("within the next 90 days", ".fault")
    day = datetime.now(UTC).date() + timedelta(days=3)
    await host.page.get_by_label("Start, in your own").fill(f"{day}T21:30")
    await host.expect_text("9:30 PM Japan Standard Time", ".start-time")
    await host.assert_accessible()
    await host.press("Make the tournament")
    await host.press("Join")
    await expect(host.get_button("Start now")).to_be_disabled()
    link = await host.page.get_by_label("Link to share").input_value()
    made = await own_client.tournament(link)
    assert made.starts_at.ToDatetime(UTC) == datetime.combine(day, time(12, 30), UTC)

    friend = await open_page("tournaments", viewport=PHONE, timezone_id="Asia/Kolkata")
    await friend.expect_text(name)
    await friend.assert_accessible()
    await friend.follow(name)
    await friend.expect_text("6:00 PM India Standard Time", ".start-time")
    await friend.tab_to(friend.get_button("Join"))
    await friend.page.keyboard.press("Enter")
    await expect(friend.get_button("Withdraw")).to_be_focused()
    await friend.page.get_by_label("Your name").fill("=1+1")
    await friend.press("Set")
    await host.expect_text("=1+1 (guest)", ".standings")
    await friend.open("queue/casual/4")
    await friend.expect_text("in the queue")

    await host.press("Start now")
    await host.confirm("Start now")
    first = await host.wait_for_match_id()
    assert await friend.wait_for_match_id() == first
    await expect(friend.page.locator(".wait")).to_have_count(0)
    await resign_match(friend)
    await expect(host.page).to_have_url(re.compile(f"#/match/(?!{first})"))
    await expect(friend.page).to_have_url(host.page.url)
    await host.follow("Standings")
    await host.expect_text("Your place so far: 1 of 2. Points: 1.")
    await host.follow("Go to your table")
    await resign_match(friend)
    await friend.expect_text("Back to the tournament")
    await expect(friend.get_button("Play again")).to_have_count(0)
    await friend.follow("Back to the tournament")
    await friend.expect_text("Your final place: 2 of 2. Points: 0.")
    await friend.assert_accessible()
    async with friend.page.expect_download() as download:
        await friend.press("Download as CSV")
    saved = (await (await download.value).path()).read_bytes()
    assert saved == (await own_client.export_tournament(made.id)).encode()
    await friend.press("Round 1")
    await friend.follow("Replay")
    await expect(friend.page).to_have_url(re.compile(f"#/replay/{first}"))

    await host.page.locator(".brand").click()
    await host.expect_text(f"{name} is over. Your place: 1.", ".inbox")
    await host.page.locator(".banner", has_text="is over").get_by_role("link").click()
    await host.expect_text("Final standings")
    await host.expect_text("ordered by fewer byes", ".standings")

    async def is_archived():
        return made.id in [
            each.id for each in (await own_client.tournaments(finished=True)).tournaments
        ]

    await wait_until(is_archived)
    await host.open("tournaments")
    await host.expect_text(name, ".tournaments")
    await expect(host.page.locator(".inbox")).not_to_contain_text("is over")


async def test_countdown_ignores_the_client_clock_and_visitor_registers_to_join(
    open_page, shared_deployment, connect
):
    organiser = await create_token_client(shared_deployment, connect, shared_deployment.address)
    starts_at = datetime.now(UTC) + timedelta(minutes=14)
    made = await organiser.create_tournament("Cup", rated=True, starts_at=starts_at)
    user = await open_page(viewport=PHONE)
    await user.page.clock.set_fixed_time(starts_at + timedelta(hours=1))
    # Forces a full load. A reload just after a hash change can return to the previous hash.
    await user.page.goto("about:blank")
    await user.open(f"tournament/{made.id.upper()}")
    await expect(user.page.get_by_role("timer")).to_have_text(re.compile(r"starts in 1[0-4]:\d\d"))
    before = await user.page.get_by_role("timer").inner_text()
    await expect(user.page.get_by_role("timer")).not_to_have_text(before)
    await user.press("Join")
    await user.submit_form(
        "Make an account", name=f"Late {secrets.token_hex(4)}", password=PASSWORD
    )
    await user.expect_text("You are entered.")
    await user.page.locator(".brand").click()
    await organiser.cancel_tournament(made.id)
    await user.expect_text("Cup was called off before it began.", ".inbox")
    await user.open(f"tournament/{made.id}")
    await user.expect_text("Its organiser ended it.")


async def join_before_reminder(client):
    """Join a new tournament just before its reminder, retrying with longer margins if late."""
    for margin in (1, 4, 16, 64):
        starts_at = datetime.now(UTC) + REMINDER + timedelta(seconds=margin + 1)
        made = await client.create_tournament("Cup", starts_at=starts_at)
        if (await client.join_tournament(made.id)).next_round_in.ToTimedelta() > REMINDER:
            return made.id
        await client.cancel_tournament(made.id)
    raise AssertionError("joining took over a minute")


async def test_entrant_in_a_bot_match_is_reminded_and_moved_to_the_table(
    open_page, shared_deployment, connect
):
    own_client, rival = (
        await create_token_client(shared_deployment, connect, shared_deployment.address),
        await connect(shared_deployment.address),
    )
    user = await open_page(
        f"match/{await own_client.start_bot_match()}", client=own_client, viewport=PHONE
    )
    tournament_id = await join_before_reminder(own_client)
    await user.expect_text("Cup starts within 15 minutes.", ".invitations")
    await user.assert_accessible()
    await rival.join_tournament(tournament_id)
    match_id = (await own_client.start_tournament(tournament_id)).match_id
    await expect(user.page).to_have_url(re.compile(f"#/match/{match_id}"))
    await user.expect_text("Tournament", ".toolbar")
    await expect(user.page.locator(".invitations")).to_be_empty()
    await own_client.cancel_tournament(tournament_id)
    await rival.resign(match_id)


async def test_organiser_runs_17_entrants_on_a_phone_in_japanese(
    open_page, shared_deployment, connect
):
    tournament_id, clients = await create_entered_tournament(
        shared_deployment, connect, 17, seats=2, rounds=3
    )
    organiser, names = clients[0], [each.session.player.name for each in clients]
    await organiser.leave_tournament(tournament_id)
    await (guest := await connect(shared_deployment.address)).join_tournament(tournament_id)
    user = await open_page(
        f"tournament/{tournament_id}", client=organiser, locale="ja", viewport=PHONE
    )
    await assert_japanese(user, "参加者17人", [*names, "Cup"])
    await organiser.start_tournament(tournament_id)
    await user.expect_text("8卓が対戦中です。")
    await assert_japanese(user, "不戦勝", [*names, "Cup"])
    await expect(user.page.locator("tbody tr")).to_have_count(16)
    await user.press("すべて表示（17件）")
    await expect(user.page.locator("tbody tr")).to_have_count(17)
    await user.assert_accessible()

    await user.press(f"\u2068{names[1]}\u2069を退出させる")
    await user.confirm("退出させる")
    await user.expect_text("除外", "tbody")
    await user.press("途中で終了する")
    await user.confirm("途中で終了する")
    await wait_for_tournament(organiser, tournament_id, lambda each: each.cancelled)
    await user.follow("観戦")
    await user.page.locator(".match").wait_for()
    await finish_round(tournament_id, [*clients, guest], 1)
    await user.follow("大会に戻る")
    await assert_japanese(user, "最終順位", [*names, "Cup"])
    await user.follow("リプレイ")
    await user.expect_text("記録をダウンロード")
