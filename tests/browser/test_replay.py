"""The replay screen, for a participant and for an anonymous viewer."""

from playwright.async_api import expect

from tests.support.players import play_move, start_duel
from tests.support.waiting import wait_for_item


async def test_replay_marks_own_seat_shows_a_drop_and_restarts(
    open_page, shared_deployment, connect
):
    match_id, (absent, stayer) = await start_duel(
        shared_deployment, connect, shared_deployment.address
    )
    await play_move(absent, match_id, "roll")
    seats = shared_deployment.read_snapshot(match_id)["seats"]
    shared_deployment.set_match_state(
        match_id, seats=[seats[0] | {"misses": 2, "away_since": 1}, seats[1]]
    )
    shared_deployment.expire_deadline(match_id)
    await wait_for_item(stayer.watch(match_id), lambda update: update.view.game.HasField("result"))

    user = await open_page(f"replay/{match_id}/end", client=stayer)
    players = user.page.get_by_role("region", name="Players")
    log = user.page.get_by_role("log", include_hidden=True)
    await expect(players.get_by_text("You", exact=True)).to_be_visible()
    await expect(players).not_to_contain_text(stayer.session.player.name)
    await expect(user.page.get_by_text("dropped for absence").first).to_be_visible()
    await expect(log).to_contain_text(f"{absent.session.player.name} (guest) stayed away too long.")
    await expect(log).not_to_contain_text("(guest) resigned")

    await user.page.clock.install()
    await user.page.clock.pause_at(await user.page.evaluate("Date.now() / 1000 + 3600"))
    await user.press("Play")
    await expect(user.page.get_by_role("slider")).to_have_value("0")
    await user.page.clock.run_for(1200)
    await expect(user.page.get_by_role("slider")).to_have_value("1")

    stranger = await open_page(f"replay/{match_id}")
    players = stranger.page.get_by_role("region", name="Players")
    await expect(players).to_contain_text(stayer.session.player.name)
    await expect(players.get_by_text("You", exact=True)).to_have_count(0)
