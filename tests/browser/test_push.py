"""Web Push, from the switch on the account screen to the service worker."""

import pytest
from playwright.async_api import expect

from tests.browser.loop import async_fixture
from tests.browser.lossy_link import LossyLink
from tests.browser.push_stub import PushStub
from tests.browser.user import PHONE
from tests.support.correspondence import start_match_with_turn
from tests.support.players import PASSWORD, create_account_client, create_token_client
from tests.support.waiting import wait_until

ON, OFF = "They are on for this device.", "They are off for this device."
ON_AN_IPHONE = "delete window.PushManager; navigator.standalone = false;"


@async_fixture
async def account(notifying_deployment, connect):
    return await create_account_client(connect, notifying_deployment)


@async_fixture
async def user(open_page, account, notifying_deployment, notifying_gateway):
    user = await open_page("account", client=account, at=notifying_gateway, viewport=PHONE)
    user.push = await PushStub(user, notifying_deployment.push).install()
    return user


async def enable_push(user):
    await user.press("Turn notifications on")
    await user.expect_text(ON)
    return user.push.subscriptions[-1]


async def wait_for_server_subscriptions(client, *subscriptions):
    async def has_subscriptions():
        endpoints = (await client.delivery()).push_endpoints
        return list(endpoints) == [each.endpoint for each in subscriptions]

    await wait_until(has_subscriptions)


async def wait_until_unsubscribed(user):
    await user.page.wait_for_selector("main")
    await wait_until(lambda: user.page.evaluate("!localStorage.subscription"))


async def test_turn_push_uses_the_page_language_and_opens_its_match(
    user, account, notifying_deployment, connect
):
    rival = await create_token_client(notifying_deployment, connect, notifying_deployment.address)
    room = await account.create_room(2, turn_days=14)
    await user.open()
    await user.follow("Set it up")
    await user.expect_text(OFF)
    assert not user.push.subscriptions
    subscription = await enable_push(user)
    await user.assert_accessible()
    await user.page.reload()
    await wait_until(lambda: len(user.list_sent_calls("subscribe_to_push")) == 2)
    await user.press("日本語")
    await wait_until(lambda: user.list_call_results("subscribe_to_push")[2:])
    await user.open()
    await user.expect_text(room.code, ".my-matches")
    await expect(user.page.locator(".offer .button")).to_have_count(0)

    await user.page.goto(f"{user.origin}/healthz")  # The page is closed.
    match_id = await start_match_with_turn(account, rival)
    message = (await wait_until(lambda: subscription.messages))[0]
    await user.open("leaderboard")
    (shown,) = await user.push.deliver(message)
    assert (shown["title"], shown["body"]) == (message["title"], message["body"])
    assert not shown["title"].isascii()
    await user.push.press_notification()
    assert await user.wait_for_match_id() == match_id
    assert await user.push.deliver(message | {"player_id": rival.session.player.id}) == []


@pytest.mark.parametrize("scenario", ["switch", "sign out", "offline", "elsewhere", "as another"])
async def test_no_push_follows_the_end_of_a_session(
    user, account, notifying_deployment, connect, scenario
):
    await wait_for_server_subscriptions(account, await enable_push(user))
    message = {"title": "Late", "path": "#/", "player_id": account.session.player.id}
    assert await user.push.deliver(message)
    if scenario == "switch":
        await user.press("Turn notifications off")
        await user.expect_text(OFF)
    elif scenario == "sign out":
        await user.press("Sign out")
    elif scenario == "offline":
        await (link := LossyLink()).intercept_socket(user)
        await wait_until(lambda: link.has_result_for("subscribe_to_push"))
        link.drops_outgoing = lambda message: True
        await user.press("Sign out")
        await wait_until_unsubscribed(user)
        assert (await account.delivery()).push_endpoints
        await user.page.goto(f"{user.origin}/healthz")
        link.drops_outgoing = None
        await user.open()
    elif scenario == "elsewhere":
        await account.change_password(PASSWORD, "x" * 8)
    else:
        other = await create_account_client(connect, notifying_deployment)
        name, code = other.session.player.name, await other.new_recovery_code(PASSWORD)
        await user.open("recover")
        await user.submit_form("Use your", name=name, recovery_code=code, new_password=PASSWORD)
        await user.follow(name)
        await user.expect_text(OFF)
    await wait_until_unsubscribed(user)
    await wait_for_server_subscriptions(account)
    assert await user.push.deliver(message) == []


async def test_subscription_survives_a_password_change_and_key_rotation(
    user, account, notifying_deployment, connect
):
    first = await enable_push(user)
    await user.submit_form("Change the password", password=PASSWORD, new_password="x" * 8)
    await user.expect_text("The password is changed.")
    account = await connect(notifying_deployment.address, await user.session())
    await wait_for_server_subscriptions(account, first)

    # As it would be had the server's key been another when the browser subscribed.
    key = (await account.delivery()).push_key
    await wait_until(lambda: user.list_call_results("subscribe_to_push")[1:])
    await user.page.evaluate(
        """(key) => {
          for (const name of ["subscription", "goldtower.push"])
            localStorage[name] = localStorage[name].replace(key, "old");
        }""",
        key,
    )
    await user.page.reload()
    await wait_for_server_subscriptions(
        account, *await wait_until(lambda: user.push.subscriptions[1:])
    )
    assert (await user.push.read_subscription())["key"] == key


async def test_rejected_or_deleted_subscription_shows_as_off(user, account):
    user.push.endpoint = "https://127.0.0.1:1/not-on-the-list"
    await user.press("Turn notifications on")
    await expect(user.page.locator(".notices .brief")).to_be_visible()
    await wait_until_unsubscribed(user)
    await user.expect_text(OFF)

    longest = f"{user.push.subscriptions[0].endpoint}/".ljust(2048, "a")
    user.push.endpoint = longest
    await enable_push(user)
    await account.unsubscribe_from_push(longest)
    await user.page.reload()
    await user.expect_text(OFF)
    await wait_until_unsubscribed(user)
    await wait_for_server_subscriptions(account)


async def test_iphone_gets_home_screen_instructions_and_one_push_prompt(
    open_page, account, notifying_gateway
):
    await account.create_room(2, turn_days=1)
    user = await open_page("account", client=account, at=notifying_gateway, has_touch=True)
    await user.page.add_init_script(ON_AN_IPHONE)
    await user.page.reload()
    await user.expect_text("Add to Home Screen")
    await user.open()
    await user.press("No thanks")
    asked = len(user.list_sent_calls("delivery"))
    await user.page.reload()
    await user.expect_text("1 seat free")
    assert len(user.list_sent_calls("delivery")) == asked
    await expect(user.page.locator(".offer .button")).to_have_count(0)
