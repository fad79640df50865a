"""Challenges, head-to-head records, phrases, blocks and reports."""

from playwright.async_api import expect

from tests.browser.one_screen import assert_fits_both_orientations
from tests.browser.user import PHONE
from tests.support.correspondence import create_accounts
from tests.support.players import start_duel, start_match_for
from tests.support.waiting import wait_until


async def send_challenge(user, *, rated=False):
    await user.press("Challenge")
    await user.page.get_by_label("Rated").set_checked(rated)
    await user.press("Send the challenge")


async def test_rated_challenge_reaches_a_bot_match_and_updates_head_to_head(
    open_page, shared_deployment, connect
):
    own_client, rival = await create_accounts(shared_deployment, connect)
    name, route = rival.session.player.name, f"player/{rival.session.player.id}"
    against_bots = await rival.start_bot_match(["easy"])
    invited = await open_page(f"match/{against_bots}", client=rival, viewport=PHONE)
    user = await open_page(route, client=own_client, viewport=PHONE)
    await user.expect_text("You have not played each other yet.")
    await send_challenge(user, rated=True)
    await user.expect_text("Invited", ".held")
    await user.assert_accessible()
    await invited.expect_text("invites you to a match.2 players · Rated", ".invitations")
    await assert_fits_both_orientations(invited)
    await invited.assert_accessible()
    await invited.press("Accept")
    match_id = await user.wait_for_match_id()
    await invited.page.wait_for_url(f"**/{match_id}")

    await rival.resign(match_id)
    await invited.expect_text("Your rating: 1", ".result-panel")
    await expect(user.page.locator(".result-panel")).to_contain_text(f"Challenge {name}")
    await user.follow("Home")
    await user.page.locator(".recent-opponents").get_by_role("link", name=name).click()
    await user.expect_text("1 won, 0 lost, 0 drawn")
    await user.expect_text("Rated room", ".listing")
    await user.assert_accessible()


async def test_invitation_is_declined_withdrawn_and_blocked(open_page, shared_deployment, connect):
    own_client, rival = await create_accounts(shared_deployment, connect)
    name = rival.session.player.name
    invited, host = await open_page(client=rival), await open_page("new-room", client=own_client)
    await host.page.get_by_label("Invite an account").first.fill(name.upper())
    await host.press("Open a room")
    await invited.press("Decline")
    await host.expect_text(f"Declined: {name}")

    async def invite():
        await host.page.get_by_label("An account's name").fill(name)
        await host.press("Invite")
        await invited.expect_text("invites you", ".invitations")

    await invite()
    await host.page.get_by_role("button", name="Free the seat").click()
    await expect(invited.page.locator(".invitations")).to_be_empty()

    await invite()
    await invited.page.get_by_role("button", name="Block or report").click()
    await invited.press("Block")
    await invited.expect_text("You have blocked", ".notices")
    await expect(invited.page.locator(".invitations")).to_be_empty()
    assert await rival.blocked() == [own_client.session.player]
    await invited.follow(name)
    await invited.expect_text(own_client.session.player.name, ".blocked")
    await invited.press("Unblock")
    await expect(invited.page.locator(".blocked")).to_be_hidden()
    assert not await rival.blocked()


async def test_phrase_is_shown_once_in_the_recipient_language_and_can_be_muted(
    open_page, shared_deployment, connect
):
    match_id, (first, second) = await start_duel(
        shared_deployment, connect, shared_deployment.address
    )
    speaker = await open_page(f"match/{match_id}", client=first, viewport=PHONE)
    reader = await open_page(f"match/{match_id}", client=second, viewport=PHONE, locale="ja")
    bubble = reader.page.locator('.player-panel[data-seat="0"] .speech')
    await speaker.press("Say")
    await speaker.assert_accessible()
    await speaker.press("Good luck!")
    await expect(bubble).to_have_text("よろしくお願いします！")
    await assert_fits_both_orientations(reader)

    async def is_speaker_bubble_empty():
        await second.send_phrase(match_id, "oops")  # It arrives after any earlier one.
        await reader.expect_text("しまった！", '.player-panel[data-seat="1"]')
        return await bubble.inner_text() == ""

    await reader.page.reload()
    assert await is_speaker_bubble_empty()
    await reader.press("ひとこと")
    await reader.page.get_by_label("表示しない").check()
    await reader.press("閉じる")
    await first.resign(match_id)
    await speaker.press("Good game!")
    await speaker.expect_text("Good game!", ".player-panels")
    assert await is_speaker_bubble_empty()


async def test_name_and_match_are_reported_from_the_match_screen(
    open_page, shared_deployment, connect
):
    own_client, rival = await create_accounts(shared_deployment, connect)
    match_id, _ = await start_match_for(shared_deployment, own_client, rival)
    user = await open_page(f"match/{match_id}", client=own_client, viewport=PHONE)
    for choice in ("Report the name", "Report stalling or pestering", "Report a fixed match"):
        await user.press("Block or report")
        await user.press(choice)
        await expect(user.page.locator("dialog")).to_have_count(0)
    await wait_until(lambda: len(user.list_call_results("report")) == 3)
    about = {"player_id": rival.session.player.id, "match_id": match_id}
    assert [each["arguments"] for each in user.list_sent_calls("report")] == [
        {"reason": reason, **about} for reason in ("name", "manners", "cheating")
    ]
