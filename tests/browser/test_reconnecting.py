"""After any connection or service failure, the page resumes the match and loses no move."""

import asyncio
import os
from functools import partial

from playwright.async_api import expect

from tests.browser.lossy_link import LossyLink
from tests.browser.positions import build_busy_table, start_match_at_position
from tests.support.proxy import Proxy
from tests.support.waiting import wait_until


async def test_match_survives_extra_tabs_sleep_timeouts_power_loss_and_restarts(
    open_page, isolated_deployment, connect, bundle_variables
):
    game = await isolated_deployment.start_game()
    web, isolated_deployment.address = (
        await isolated_deployment.start_web(game.address, bundle_variables, web_tabs_per_address=2),
        game.address,
    )
    table = build_busy_table(seats=2, items="basic-income nitro plunder snack", effects="one-step")
    match_id, (client, _) = await start_match_at_position(table, isolated_deployment, connect)

    async def use_item(user, item):
        await user.select_holdings(item)
        await user.get_move_button(f"use {item}").click()

    async with Proxy(web.port) as proxy:
        first = await open_page(client=client, at=proxy)
        second = await open_page(beside=first, at=proxy)
        assert await first.wait_for_match_id() == await second.wait_for_match_id() == match_id
        third = await open_page(beside=first, at=proxy)
        await third.expect_text(
            "Too many tabs are open from your address: the limit is 2.", ".notices"
        )
        await second.page.close()
        await use_item(third, "nitro")
        await expect(third.page.locator(".notice")).to_have_count(0)
        await first.expect_text("You used Nitro", ".log")
        await third.page.close()
        await wait_until(lambda: web.read_metric("goldtower_web_tabs") == 1)

        # Asleep: the socket looks open, the move goes nowhere, and the date jumps.
        proxy.stall(lambda sent: b"GET /socket " in sent)
        await use_item(first, "snack")
        await first.page.clock.set_system_time(await first.page.evaluate("Date.now()") / 1000 + 600)
        await first.expect_text("You used Snack", ".log")

        await first.select_holdings("plunder")
        for service in (game, web):
            service.child.kill()
        await first.expect_text("Reconnecting", ".notices")
        await first.get_move_button("use plunder").click()
        await asyncio.gather(web.restart(), game.restart())
        await first.expect_text("You used Plunder", ".log")
        await expect(first.page.locator(".notice")).to_have_count(0)
        await expect(first.page.locator('.log [data-event="item_used"]')).to_have_count(3)

        # The move is acknowledged, and then Redis loses it before the page has had its step.
        await (link := LossyLink()).intercept_socket(first)
        await first.select_holdings("basic-income")
        synced = {
            log: log.stat().st_size for log in isolated_deployment.directory.rglob("*.incr.aof")
        }
        link.drops_incoming = lambda message: "item" in message
        await first.get_move_button("use basic-income").click()
        await wait_until(lambda: link.has_result_for("play"))
        isolated_deployment.kill_redis()
        for log, size in synced.items():
            os.truncate(log, size)
        await link.cut()  # Or the SDK in the gateway would make the move again.
        await isolated_deployment.restart_redis()
        await first.expect_text("You used Basic income", ".log")

        for expected in ("You rolled 1", "You played nothing"):
            isolated_deployment.expire_deadline(match_id)
            await first.expect_text(expected, ".log")
        await first.expect_text("You are away", ".prompt")
        await first.get_cell_button(0).click()
        await first.expect_text("You came back", ".log")
        await first.page.close()

    for user in (first, third):
        user.ignore_connection_errors()


async def test_tab_with_an_evicted_stream_reports_it_and_does_not_retry(
    open_page, isolated_deployment, connect, bundle_variables
):
    game = await isolated_deployment.start_game(
        streams_per_player=3
    )  # A tab's inbox, its match and the phrases.
    web, isolated_deployment.address = (
        await isolated_deployment.start_web(game.address, bundle_variables),
        game.address,
    )
    match_id, (player, _) = await start_match_at_position(
        build_busy_table(seats=2), isolated_deployment, connect
    )
    host = await connect(game.address)
    code = (await host.create_room()).code
    for client, route, stream, action, outcome in [
        (player, f"match/{match_id}", "watch", '[data-move="roll"]', "You rolled"),
        (host, f"room/{code}", "watch_room", '[data-key="easy"]', "[Easy bot]"),
    ]:
        older = await open_page(route, client=client, at=web)
        await wait_until(partial(older.has_reply_to, stream))
        if stream == "watch_room":  # A room has no phrases, so another inbox makes the third.
            await wait_until(
                partial(
                    (await open_page("account", beside=older, at=web)).has_reply_to, "watch_inbox"
                )
            )
        newer = await open_page(route, beside=older, at=web)
        await older.expect_text("this was the oldest", "h1")
        await newer.page.locator(action).click()
        await newer.expect_text(outcome)
        assert len(older.list_sent_calls(stream)) == len(newer.list_sent_calls(stream)) == 1
